//! Interprets one cell of a text table.

/// The spellings of a missing number, in any letter case. The float parser also accepts `nan`.
const MISSING_VALUES: [&str; 10] = ["", "na", "n/a", "#n/a", "<na>", "null", "none", ".", "?", "-"];

/// Returns the number in `cell`, NaN if it is missing, or `None` if it is text.
#[inline]
pub(crate) fn parse_value(cell: &[u8], allows_decimal_comma: bool) -> Option<f64> {
    match *cell {
        [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        _ => fast_float2::parse(cell)
            .ok()
            .or_else(|| parse_nonstandard_value(cell, allows_decimal_comma)),
    }
}

/// Parses booleans, missing values, and numbers with padding, a Unicode minus or a decimal comma.
fn parse_nonstandard_value(cell: &[u8], allows_decimal_comma: bool) -> Option<f64> {
    let text = std::str::from_utf8(cell).ok()?.trim();
    let matches_any = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if matches_any(&["true", "yes"]) {
        Some(1.0)
    } else if matches_any(&["false", "no"]) {
        Some(0.0)
    } else if matches_any(&MISSING_VALUES) {
        Some(f64::NAN)
    } else {
        let normalize_character = |character| match character {
            '−' => '-',
            ',' if allows_decimal_comma => '.',
            _ => character,
        };
        fast_float2::parse(text.chars().map(normalize_character).collect::<String>()).ok()
    }
}

/// Returns whether `cell` is a number, possibly formatted for display, as in `$1,200.50` or `12%`.
pub(crate) fn is_formatted_number(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let is_number_character = |character: char| {
        character.is_ascii_digit() || character.is_whitespace() || ",.'%$€£¥".contains(character)
    };
    text.contains(|character: char| character.is_ascii_digit())
        && text.trim().trim_start_matches(['-', '+']).chars().all(is_number_character)
}

/// Returns whether a categorical `cell` is missing. Words such as `None` are valid categories.
pub(crate) fn is_missing_category(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii(), b"" | b"NA" | b"NaN" | b"nan" | b"N/A" | b"#N/A" | b"<NA>")
}

/// Returns `cell` as a string, without surrounding whitespace.
pub(crate) fn parse_name(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().to_owned()
}

pub(super) fn is_blank(cell: &[u8]) -> bool {
    cell.trim_ascii().is_empty()
}

/// Returns whether a line that starts with `first_cell` is a comment. Spreadsheet errors such as
/// `#N/A` and `#DIV/0!` do not start comments.
pub(super) fn is_comment(first_cell: &[u8]) -> bool {
    let cell = first_cell.trim_ascii();
    let is_spreadsheet_error =
        matches!(cell, [b'#', b'A'..=b'Z', .., b'!' | b'?']) && !cell.contains(&b' ');
    matches!(cell, [b'#' | b'%', ..]) && !is_spreadsheet_error && parse_value(cell, false).is_none()
}
