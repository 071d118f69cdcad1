//! Escaping, truncation and width estimates for the text in figures.

/// The numbers of characters that a truncated label keeps from its start and from its end.
const PREFIX_LENGTH: usize = 7;
const SUFFIX_LENGTH: usize = 12;
/// The width of a wide character, relative to the font size.
const CHARACTER_WIDTH_RATIO: f64 = 0.72;

/// Escapes `text` for the plotting library, which otherwise parses `$…$` as mathematics.
///
/// Control characters, U+FFFE and U+FFFF become spaces, since XML forbids most of them. The SVG
/// backend escapes markup itself.
pub(crate) fn escape_text(text: &str) -> String {
    let is_unprintable =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unprintable, " ").replace('$', "\\$")
}

/// Replaces the middle of a long `label` by an ellipsis.
pub(crate) fn truncate_label(label: &str) -> String {
    let character_count = label.chars().count();
    if character_count <= PREFIX_LENGTH + 1 + SUFFIX_LENGTH {
        return label.into();
    }
    let prefix = label.chars().take(PREFIX_LENGTH);
    let suffix = label.chars().skip(character_count - SUFFIX_LENGTH);
    prefix.chain(['…']).chain(suffix).collect()
}

/// Estimates the width of the longest of `labels` at `font_size`, assuming wide characters.
pub(crate) fn estimate_max_width(
    labels: impl IntoIterator<Item = impl AsRef<str>>,
    font_size: u32,
) -> f64 {
    let max_length = labels.into_iter().map(|label| label.as_ref().chars().count()).max();
    CHARACTER_WIDTH_RATIO * f64::from(font_size) * max_length.unwrap_or(0) as f64
}
