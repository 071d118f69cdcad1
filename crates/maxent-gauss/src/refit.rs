//! Refits a completion after its edges change, warm-started from the previous fit.

use maxent_core::{Accuracy, Edge, RefitError, Silent, Variable};

use crate::completion::MaxDetCompletion;
use crate::convergence::StoppingCriteria;
use crate::dense::{AlignedMatrix, Cholesky};
use crate::newton::refine_by_newton;
use crate::sparse::build_sparsity_pattern;

/// The sweep limit of one refit, if the network is too large for Newton's method.
const MAX_SWEEP_COUNT: usize = 3000;
/// The sweep tolerances of [`Accuracy::Search`] and [`Accuracy::Exact`].
const SEARCH_TOLERANCE: f64 = 1e-3;
const EXACT_TOLERANCE: f64 = 1e-7;
/// Each refit multiplies the relaxation factor's excess over 1 by this, since tuning only raises
/// it.
const RELAXATION_DECAY: f64 = 0.9;
/// The cost of a refit that falls back to Newton's method, relative to the estimate for that
/// method.
const NEWTON_FALLBACK_COST_FACTOR: usize = 3;

/// The termination options of [`maxent_core::Growable::refit_with_edits`].
#[derive(Clone, Copy)]
pub(crate) struct RefitOptions {
    pub accuracy: Accuracy,
    /// The refit may fail as soon as the information is provably below this.
    pub min_information_nats: f64,
}

/// Fits the network of `previous` with the edges `added` and without the edges `removed`.
///
/// It uses sweeps, and if they fail, Newton's method or sweeps from a cold start.
pub(crate) fn refit_completion<'a>(
    previous: &MaxDetCompletion<'a>,
    added: &[Edge],
    removed: &[Edge],
    options: RefitOptions,
) -> Result<MaxDetCompletion<'a>, RefitError> {
    let mut completion = previous.clone();
    completion.insert_edges(added);
    completion.remove_edges(removed);
    let newton_cost = completion.estimate_newton_cost_in_sweeps();
    let max_sweep_count = newton_cost.unwrap_or(MAX_SWEEP_COUNT);
    let endpoints = added.iter().chain(removed).flat_map(|edge| edge.ends()).collect();
    match refit_by_sweeps(&mut completion, endpoints, max_sweep_count, options) {
        Ok(true) => Ok(completion),
        Err(RefitError::BelowThreshold) => Err(RefitError::BelowThreshold),
        _ if let Some(newton_cost) = newton_cost => {
            completion.sweep_count = NEWTON_FALLBACK_COST_FACTOR * newton_cost;
            refit_by_newton(completion, previous).ok_or(RefitError::Infeasible)
        }
        // With full rank, every network is feasible, and S is a valid starting point.
        _ if previous.data.has_full_rank() => {
            let edges = completion.collect_edges();
            let mut restarted = MaxDetCompletion::from_shrunk_data(previous.data, &edges, 1.0);
            refit_by_sweeps(&mut restarted, Vec::new(), max_sweep_count, options)?;
            Ok(restarted)
        }
        _ => Err(RefitError::Infeasible),
    }
}

/// Updates the rows near the `endpoints` of the edited edges, and then sweeps all rows unless the
/// accuracy is [`Accuracy::Coarse`]. Returns whether the accuracy was reached.
fn refit_by_sweeps(
    completion: &mut MaxDetCompletion,
    endpoints: Vec<Variable>,
    max_sweep_count: usize,
    RefitOptions { accuracy, min_information_nats }: RefitOptions,
) -> Result<bool, RefitError> {
    // Most of the change is in the rows of the endpoints and of their neighbours.
    let neighbours = endpoints.iter().flat_map(|&endpoint| &completion.neighbours[endpoint]);
    let neighbourhood = sort_unique(neighbours.chain(&endpoints).copied().collect());
    let endpoints = sort_unique(endpoints);
    completion.update_rows(&endpoints, 1.0)?;
    if 2 * neighbourhood.len() < completion.variable_count() || accuracy == Accuracy::Coarse {
        completion.update_rows(&neighbourhood, 1.0)?;
        completion.update_rows(&endpoints, 1.0)?;
    }
    let tolerance = match accuracy {
        Accuracy::Coarse => return Ok(true),
        Accuracy::Search => SEARCH_TOLERANCE,
        Accuracy::Exact => EXACT_TOLERANCE,
    };
    completion.relaxation_factor = 1.0 + RELAXATION_DECAY * (completion.relaxation_factor - 1.0);
    completion.iterate_to_convergence(StoppingCriteria {
        tolerance,
        max_sweep_count,
        min_information_nats,
        monitor: &Silent,
    })
}

fn sort_unique(mut variables: Vec<Variable>) -> Vec<Variable> {
    variables.sort_unstable();
    variables.dedup();
    variables
}

/// Fits the network of `completion` by Newton's method, starting from the model of `warm_start`.
/// Returns `None` if the network is infeasible.
fn refit_by_newton<'a>(
    mut completion: MaxDetCompletion<'a>,
    warm_start: &MaxDetCompletion,
) -> Option<MaxDetCompletion<'a>> {
    let data = completion.data;
    let pattern = build_sparsity_pattern(data.variable_count(), &completion.collect_edges());
    let initial_precision = warm_start.compute_precision(&pattern)?;
    let precision =
        refine_by_newton(initial_precision, data, &pattern, &completion.variance_bounds, &Silent)?;
    let inverse = precision.factor.compute_inverse();
    completion.matrix = AlignedMatrix::from_fn(data.variable_count(), |row, column| {
        inverse[(row.max(column), row.min(column))]
    });
    // Sweeps test the constraints with exact equality.
    for [row, column] in pattern.iter().flat_map(|&[low, high]| [[low, high], [high, low]]) {
        completion.matrix.row_mut(row)[column] = data.matrix.row(row)[column];
    }
    completion.information_nats = precision.compute_information_nats(data, &pattern);
    let is_positive_definite = Cholesky::new(completion.matrix.as_faer()).is_some();
    is_positive_definite.then_some(completion)
}
