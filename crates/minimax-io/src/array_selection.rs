//! Selects one array of a container file.

use crate::array_entry::{ArrayContent, ArrayEntry};
use crate::error::kind::ReadErrorKind;
use crate::warning::ReadWarning;

/// The result of [`select_array`].
pub(crate) struct ArraySelection {
    /// The index of the selected entry.
    pub index: usize,
    pub warnings: Vec<ReadWarning>,
}

/// Selects the entry called `name`, or the only matrix if `name` is `None`.
///
/// An automatic selection warns about entries of unsupported types, because one of them may hold
/// the data that the user intended.
pub(crate) fn select_array(
    entries: &[ArrayEntry],
    name: Option<&str>,
) -> Result<ArraySelection, ReadErrorKind> {
    if entries.is_empty() {
        return Err(ReadErrorKind::NoTable);
    }
    let is_match = |entry: &ArrayEntry| match name {
        Some(name) => entry.name == name,
        None => entry.content.is_matrix(),
    };
    let matches: Vec<usize> =
        (0..entries.len()).filter(|&index| is_match(&entries[index])).collect();
    let [index] = matches[..] else {
        return Err(ReadErrorKind::AmbiguousArray { entries: entries.into() });
    };
    let selected = &entries[index];
    if !selected.content.is_numeric() {
        return Err(ReadErrorKind::AmbiguousArray { entries: vec![selected.clone()] });
    }
    let unreadable: Vec<ArrayEntry> = entries
        .iter()
        .filter(|entry| matches!(entry.content, ArrayContent::Unsupported(_)))
        .cloned()
        .collect();
    let mut warnings = Vec::new();
    if name.is_none() && !unreadable.is_empty() {
        warnings.push(ReadWarning::UnreadableArrays { selected: selected.clone(), unreadable });
    }
    Ok(ArraySelection { index, warnings })
}
