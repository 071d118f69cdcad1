//! The typed entry point of the job.

use std::collections::BTreeMap;

use maxent_core::{Dataset, Monitor};

use super::assembly::assemble_result;
use super::candidates::find_candidate_columns;
use super::columns::StateColumns;
use super::error::SolveError;
use super::options::SolveOptions;
use super::problem::StateProblem;
use super::result::Solved;
use super::selection::select_features;
use super::settings::{SolveSettings, Target};
use super::tuning::tune_features;
use crate::diagnostics::Error;

/// The labels, in lower case, that mark the last row as a spreadsheet's total.
const TOTAL_LABELS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// Finds the distribution over the rows of `data` with the maximum entropy, or the minimum
/// divergence from a prior, among those with the averages that `options` gives. The features may
/// first be selected or tuned.
///
/// If `monitor` cancels the job, the result is the best so far, and its summary says so.
///
/// # Errors
///
/// Returns [`Error::Option`] if an option is invalid, and [`Error::Selection`] if there are too
/// many candidates for the search. Fails with a [`SolveError`] if a column is absent or invalid,
/// or if the targets are infeasible.
pub fn solve(
    data: &Dataset,
    options: &SolveOptions,
    monitor: &dyn Monitor,
) -> Result<Solved, Error> {
    let settings = options.resolve_settings()?;
    let state_labels = &data.metadata.state_labels;
    reject_total_row(state_labels)?;
    let columns = StateColumns::new(data);
    let mut warnings = data.warnings.clone();
    let candidates = find_candidate_columns(&columns, &settings, &mut warnings)?;
    let problem = build_problem(&columns, &candidates, settings)?;
    let fit = if let Some(family) = problem.settings.family
        && let Some(counts) = problem.counts
    {
        tune_features(&problem, family, &columns.build_table(&candidates)?, counts, monitor)?
    } else {
        select_features(&problem, options.certify, monitor)?
    };
    Ok(assemble_result(problem, fit, state_labels, warnings))
}

/// Fails if the last of `state_labels` marks a total, which would be treated as a state.
fn reject_total_row(state_labels: &[String]) -> Result<(), SolveError> {
    if let Some(label) = state_labels.last()
        && TOTAL_LABELS.contains(&label.trim_end_matches(':').to_lowercase().as_str())
    {
        return Err(SolveError::TotalRow { label: label.clone() });
    }
    Ok(())
}

/// Builds the table of the columns `candidates`, and determines their targets.
fn build_problem<'a>(
    columns: &'a StateColumns,
    candidates: &[usize],
    settings: SolveSettings,
) -> Result<StateProblem<'a>, Error> {
    let table = columns.apply_prior(columns.build_table(candidates)?, settings.prior.as_deref())?;
    let counts_name = settings.counts.as_deref();
    let counts = counts_name.map(|name| columns.find_values(name)).transpose()?;
    let targets = match counts_name.zip(counts) {
        Some((name, counts)) => {
            table.averages(counts).map_err(|error| columns.convert_weight_error(error, name))?
        }
        None => sort_targets_by_column(columns, &settings.targets)?,
    };
    Ok(StateProblem { table, names: columns.list_names(candidates), targets, counts, settings })
}

/// Returns the values of `targets` in the order of their columns.
fn sort_targets_by_column(
    columns: &StateColumns,
    targets: &[Target],
) -> Result<Vec<f64>, SolveError> {
    let mut values_by_column = BTreeMap::new();
    for target in targets {
        values_by_column.insert(columns.find_column(&target.name)?, target.value);
    }
    Ok(values_by_column.into_values().collect())
}
