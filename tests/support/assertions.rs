//! Assertions on numbers and text.

/// Asserts that `actual` is within `tolerance` of `expected`. NaN fails.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Asserts that `actual` and `expected` have the same length, and agree within `tolerance`.
#[track_caller]
pub fn assert_all_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len(), "{actual:?} and {expected:?} differ in length");
    for (&actual_value, &expected_value) in actual.iter().zip(expected) {
        assert_close(actual_value, expected_value, tolerance);
    }
}

/// Asserts that `text` contains `expected`.
#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in: {text:.2000}");
}

/// Asserts that `text` does not contain `unexpected`.
#[track_caller]
pub fn assert_not_contains(text: &str, unexpected: &str) {
    assert!(!text.contains(unexpected), "{unexpected:?} is in: {text:.2000}");
}
