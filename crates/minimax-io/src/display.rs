//! Formats names, shapes and file contents for error and warning messages.

use std::collections::BTreeMap;

use maxent_core::diagnostic::format::format_names;

/// The maximum number of characters that a message quotes from a file.
const MAX_EXCERPT_LENGTH: usize = 60;

/// Truncates `text` and replaces its control characters, so that it prints on one terminal line.
pub(crate) fn format_excerpt(text: &str) -> String {
    let mut characters = text.chars();
    let mut excerpt: String = characters
        .by_ref()
        .take(MAX_EXCERPT_LENGTH)
        .map(|character| if character.is_control() { ' ' } else { character })
        .collect();
    if characters.next().is_some() {
        excerpt.push('…');
    }
    excerpt
}

/// Lists excerpts of the first few `names`, followed by the number of remaining names.
pub(crate) fn format_name_excerpts(names: &[String]) -> String {
    format_names(names.iter().map(|name| format_excerpt(name)))
}

/// Formats an array shape as `2 × 3`, or as a list if it has fewer than two axes.
pub(crate) fn format_shape(shape: &[usize]) -> String {
    match shape {
        [] | [_] => format!("{shape:?}"),
        _ => shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × "),
    }
}

/// Formats the number of units with each label, as in "3 `good`, 1 `noise`".
pub(crate) fn format_label_counts(label_counts: &BTreeMap<String, usize>) -> String {
    label_counts
        .iter()
        .map(|(label, unit_count)| format!("{unit_count} `{}`", format_excerpt(label)))
        .collect::<Vec<_>>()
        .join(", ")
}
