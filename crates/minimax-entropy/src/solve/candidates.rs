//! Determines which columns of a table of states are candidate features.

use super::columns::StateColumns;
use super::error::SolveError;
use super::settings::SolveSettings;
use super::warnings::SolveWarning;
use crate::diagnostics::Warning;

/// A column of increasing integers is an index if its name ends in one of these words.
const INDEX_WORDS: [&str; 13] =
    ["", "#", "cell", "frame", "i", "id", "idx", "index", "no", "row", "sample", "site", "state"];
/// Up to this many states, a first column of consecutive integers is assumed to hold levels, such
/// as the faces of a die, and causes no warning.
const MAX_LEVEL_COUNT: usize = 20;

/// Returns the indices of the candidate columns, in the table's order.
///
/// They are the columns of the targets, or else all but the counts, the prior and any row indices.
/// Excluded and suspected row indices are added to `warnings`.
pub(super) fn find_candidate_columns(
    columns: &StateColumns,
    settings: &SolveSettings,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<usize>, SolveError> {
    let named_columns = find_named_columns(columns, settings)?;
    let is_candidate = |column: &usize| match settings.targets.len() {
        0 => !named_columns.contains(column),
        target_count => named_columns[..target_count].contains(column),
    };
    let mut candidates: Vec<usize> = (0..columns.names().len()).filter(is_candidate).collect();
    if settings.targets.is_empty() && settings.reading.columns.is_empty() {
        candidates = exclude_index_columns(columns, candidates, warnings);
    }
    if candidates.is_empty() {
        return Err(SolveError::NoFeatureColumns);
    }
    Ok(candidates)
}

/// Returns the distinct indices of the columns that `settings` names, with the targets first.
fn find_named_columns(
    columns: &StateColumns,
    settings: &SolveSettings,
) -> Result<Vec<usize>, SolveError> {
    let roles: Vec<_> = settings.iter_column_roles().collect();
    let mut named_columns = Vec::new();
    for role in &roles {
        let column = columns.find_column(role.column_name)?;
        if let Some(index) = named_columns.iter().position(|&earlier| earlier == column) {
            return Err(SolveError::DuplicateColumnRole {
                name: role.column_name.into(),
                first_option: roles[index].option_name,
                second_option: role.option_name,
            });
        }
        named_columns.push(column);
    }
    Ok(named_columns)
}

/// Removes the row indices from `candidates`, unless no candidate would remain.
fn exclude_index_columns(
    columns: &StateColumns,
    mut candidates: Vec<usize>,
    warnings: &mut Vec<Warning>,
) -> Vec<usize> {
    let (index_columns, data_columns): (Vec<usize>, Vec<usize>) = candidates
        .iter()
        .partition(|&&column| is_index(&columns.names()[column], columns.get_values(column)));
    if !index_columns.is_empty() && !data_columns.is_empty() {
        let names = columns.list_names(&index_columns);
        warnings.push(SolveWarning::IndexColumns { names }.into());
        candidates = data_columns;
    }
    if matches!(candidates[..], [0, _, ..])
        && is_consecutive(columns.get_values(0))
        && columns.state_count() > MAX_LEVEL_COUNT
    {
        let name = columns.names()[0].clone();
        warnings.push(SolveWarning::PossibleIndexColumn { name }.into());
    }
    candidates
}

/// Returns whether `values` is 0, 1, 2, … or 1, 2, 3, …, with at least three elements.
fn is_consecutive(values: &[f64]) -> bool {
    matches!(values, [0.0 | 1.0, _, _, ..])
        && values.array_windows().all(|&[previous, next]| next == previous + 1.0)
}

/// Returns whether the `name` and `values` of a column indicate that it only identifies the rows.
fn is_index(name: &str, values: &[f64]) -> bool {
    let lowercase_name = name.to_lowercase();
    let last_word =
        lowercase_name.rsplit([' ', '_', '.', '-']).find(|word| !word.is_empty()).unwrap_or("");
    let is_increasing = values.len() > 2
        && values.array_windows().all(|&[previous, next]| previous < next && next.fract() == 0.0);
    // R gives the name `X` to an index that it wrote and read back.
    is_increasing
        && (INDEX_WORDS.contains(&last_word)
            || name.ends_with("ID")
            || (is_consecutive(values) && (lowercase_name.ends_with("id") || name == "X")))
}
