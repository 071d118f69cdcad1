//! Validation of the length of a list.

/// A list has the wrong length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} {item_name}, but got {actual}")]
pub struct LengthError {
    /// The plural noun for the list's items, such as "couplings".
    pub item_name: &'static str,
    /// The required length.
    pub expected: usize,
    /// The actual length.
    pub actual: usize,
}

/// Checks the length of a list. `item_name` is the plural noun for its items.
///
/// # Errors
///
/// Fails if `actual` differs from `expected`.
pub fn check_length(
    item_name: &'static str,
    expected: usize,
    actual: usize,
) -> Result<(), LengthError> {
    if expected == actual { Ok(()) } else { Err(LengthError { item_name, expected, actual }) }
}
