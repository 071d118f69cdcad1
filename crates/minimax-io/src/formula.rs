//! Protection against formula injection in CSV files.

use std::borrow::Cow;

/// Prefixes `text` with an apostrophe if a spreadsheet program would evaluate it as a formula.
///
/// Finite numbers such as `-1` are not escaped. The function is idempotent.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { Cow::Owned(format!("'{text}")) } else { Cow::Borrowed(text) }
}
