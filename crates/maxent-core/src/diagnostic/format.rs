//! Formatting of counts, lists and numbers in messages.

use std::fmt::Display;
use std::ops::Range;

/// The maximum number of items that a formatted list shows.
const MAX_LISTED_ITEMS: usize = 10;
/// The magnitudes that are written without an exponent.
const FIXED_NOTATION_RANGE: Range<f64> = 1e-5..1e15;

/// Formats `count` with the singular `noun`, adding an "s" unless `count` is 1: "1 edge", "2
/// edges".
pub fn format_count(count: usize, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}

/// Formats `names` in backquotes, separated by commas, and truncated as in [`format_list`].
pub fn format_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format_list(names.into_iter().map(|name| format!("`{}`", name.as_ref())), ", ")
}

/// Joins the first 10 `items` with `separator`, and appends " and N more" if there are others.
pub fn format_list(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut items = items.into_iter().fuse();
    let listed: Vec<String> =
        items.by_ref().take(MAX_LISTED_ITEMS).map(|item| item.to_string()).collect();
    let list = listed.join(separator);
    match items.count() {
        0 => list,
        omitted_count => format!("{list} and {omitted_count} more"),
    }
}

/// Formats `value` at full precision, with an exponent if its magnitude is below 1e-5 or at least
/// 1e15. Both zeros are written as "0".
pub fn format_number(value: f64) -> String {
    if value == 0.0 || FIXED_NOTATION_RANGE.contains(&value.abs()) {
        // Adding 0 converts −0 to +0.
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

/// Formats `value` to seven significant digits, without trailing zeros.
pub fn format_rounded(value: f64) -> String {
    format_number(format!("{value:.6e}").parse().unwrap_or(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn count_pluralises_noun() {
        let formatted = [0, 1, 2].map(|count| format_count(count, "edge"));
        assert_eq!(formatted, ["0 edges", "1 edge", "2 edges"]);
    }

    #[test]
    fn names_are_backquoted() {
        assert_eq!(format_names(["a", "b c"]), "`a`, `b c`");
    }

    #[test]
    fn list_is_truncated_after_ten_items() {
        assert_eq!(format_list(0..0, ";"), "");
        assert_eq!(format_list(0..10, ";"), "0;1;2;3;4;5;6;7;8;9");
        assert_eq!(format_list(0..12, ";"), "0;1;2;3;4;5;6;7;8;9 and 2 more");
    }

    #[test]
    fn number_has_exponent_only_at_extreme_magnitudes() {
        let formatted = [1e-5, -9e-6, 1234.5, 1e15].map(format_number);
        assert_eq!(formatted, ["0.00001", "-9e-6", "1234.5", "1e15"]);
    }

    #[test]
    fn negative_zero_has_no_sign() {
        assert_eq!(format_number(-0.0), "0");
    }

    #[test]
    fn rounded_keeps_seven_significant_digits() {
        let formatted = [1.0 / 3.0, 20.499_999_999, f64::INFINITY].map(format_rounded);
        assert_eq!(formatted, ["0.3333333", "20.5", "inf"]);
    }
}
