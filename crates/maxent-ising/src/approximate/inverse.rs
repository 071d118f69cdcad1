//! Mean-field theories in the inverse direction: from moments to parameters, in closed form.
//!
//! By linear response, each theory relates an edge's coupling to its entry in the inverse
//! covariance matrix. In a sparse network most of that matrix is unconstrained, so the entry is
//! computed from the pair alone, which is exact on a tree.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};
use maxent_core::{Edge, Variable};
use rayon::prelude::*;

use crate::approximate::theory::Theory;
use crate::statistics::moments::Moments;
use crate::statistics::tables::build_pair_table;

/// Added to the diagonal of the correlation matrix, which duplicate variables make singular.
const RIDGE: f64 = 1e-9;
/// The minimum pseudocount with which a Bethe table's cells are kept positive.
const MIN_BETHE_PSEUDOCOUNT: f64 = 1e-3;
/// Keeps the logarithm of a cell finite.
const MIN_PROBABILITY: f64 = 1e-300;

/// An edge's coupling, and its contribution to the effective field of each endpoint.
#[derive(Default)]
struct EdgeSolution {
    coupling: f64,
    messages: [f64; 2],
}

/// Computes the multipliers of the flipped variables and `edges` from their `targets`.
pub(crate) fn fit_mean_field(
    moments: &Moments,
    edges: &[Edge],
    targets: &[f64],
    theory: Theory,
) -> Vec<f64> {
    let mut multipliers = moments.compute_independent_multipliers(edges.len());
    let (fields, couplings) = multipliers.split_at_mut(moments.variable_count());
    let responses = compute_responses(moments, edges, targets);
    for ((&edge, response), coupling) in edges.iter().zip(responses).zip(couplings) {
        let means = edge.ends().map(|end| targets[end]);
        let solution = match theory {
            Theory::Naive => EdgeSolution {
                coupling: response,
                messages: [response * means[1], response * means[0]],
            },
            Theory::Tap => solve_tap_edge(means, response),
            Theory::Bethe => solve_bethe_edge(moments, edge, means, response),
        };
        *coupling = solution.coupling;
        for (end, message) in edge.ends().into_iter().zip(solution.messages) {
            fields[end] -= message;
        }
    }
    multipliers
}

/// Solves `response` = J + J²·skew/2 for the coupling J. Without a root, J is the vertex of the
/// parabola, which is the nearest point.
fn solve_tap_edge(means: [f64; 2], response: f64) -> EdgeSolution {
    let [first, second] = means;
    let skew = (1.0 - 2.0 * first) * (1.0 - 2.0 * second);
    let discriminant = 1.0 + 2.0 * response * skew;
    let coupling =
        if discriminant < 0.0 { -1.0 / skew } else { 2.0 * response / (1.0 + discriminant.sqrt()) };
    let compute_message = |receiver_mean: f64, sender_mean: f64| {
        let sender_variance = sender_mean * (1.0 - sender_mean);
        coupling * sender_mean + coupling * coupling * sender_variance * (0.5 - receiver_mean)
    };
    EdgeSolution {
        coupling,
        messages: [compute_message(first, second), compute_message(second, first)],
    }
}

/// Finds the table with which an isolated pair has `response`, and reads the parameters from it.
fn solve_bethe_edge(moments: &Moments, edge: Edge, means: [f64; 2], response: f64) -> EdgeSolution {
    let [first, second] = means;
    let variance_product = first * (1.0 - first) * (second * (1.0 - second));
    let joint = first * second
        + 2.0 * response * variance_product
            / (1.0 + (1.0 + 4.0 * response * response * variance_product).sqrt());
    // That may leave a cell empty, so each gets at least about its weight from smoothing.
    let min_cell = 0.5 * first * second * moments.statistics.pseudocount.max(MIN_BETHE_PSEUDOCOUNT)
        / moments.statistics.total_weight();
    let joint = joint.min(first.min(second) - min_cell).max(min_cell);
    let log_table = build_pair_table(means, joint).map(|cell| cell.max(MIN_PROBABILITY).ln());
    let compute_message = |side: usize| {
        moments.compute_independent_field(edge.ends()[side]) - (log_table[1 + side] - log_table[0])
    };
    if variance_product > 0.0 {
        EdgeSolution {
            coupling: log_table[3] + log_table[0] - log_table[1] - log_table[2],
            messages: [compute_message(0), compute_message(1)],
        }
    } else {
        EdgeSolution::default()
    }
}

/// Computes the negated entry of each edge in the inverse covariance matrix.
fn compute_responses(moments: &Moments, edges: &[Edge], targets: &[f64]) -> Vec<f64> {
    let (means, edge_means) = targets.split_at(moments.variable_count());
    let scales: Vec<f64> = means
        .iter()
        .map(|&mean| if mean > 0.0 { 1.0 / (mean * (1.0 - mean)).sqrt() } else { 0.0 })
        .collect();
    let compute_correlation = |[first, second]: [Variable; 2], joint: f64| {
        (joint - means[first] * means[second]) * scales[first] * scales[second]
    };
    let mut endpoints: Vec<Variable> = edges.iter().flat_map(|edge| edge.ends()).collect();
    endpoints.sort_unstable();
    endpoints.dedup();
    // Dense means that more than half of the pairs of endpoints are edges, and there is a cycle.
    let is_dense = 4 * edges.len() > endpoints.len() * endpoints.len().saturating_sub(1)
        && edges.len() >= endpoints.len();
    let inverse = if is_dense {
        invert_correlation_matrix(&endpoints, |pair| {
            compute_correlation(pair, moments.compute_pair_table(pair)[3])
        })
    } else {
        None
    };
    let compute_response = |(edge, &joint): (&Edge, &f64)| {
        let entry = if let Some(inverse) = &inverse {
            let [row, column] =
                edge.ends().map(|end| endpoints.partition_point(|&variable| variable < end));
            -inverse[(row, column)]
        } else {
            let correlation = compute_correlation(edge.ends(), joint);
            correlation / ((1.0 + RIDGE).powi(2) - correlation * correlation)
        };
        let [first, second] = edge.ends();
        entry * scales[first] * scales[second]
    };
    edges.iter().zip(edge_means).map(compute_response).collect()
}

/// Inverts the correlation matrix of `variables`. Returns `None` if it is not positive definite.
fn invert_correlation_matrix(
    variables: &[Variable],
    compute_correlation: impl Fn([Variable; 2]) -> f64 + Sync,
) -> Option<Mat<f64>> {
    let compute_lower_column = |(index, &column): (usize, &Variable)| {
        let compute_entry = |&row: &Variable| {
            if row == column { 1.0 + RIDGE } else { compute_correlation([row, column]) }
        };
        variables[index..].iter().map(compute_entry).collect::<Vec<f64>>()
    };
    let lower_columns: Vec<_> =
        variables.par_iter().enumerate().map(compute_lower_column).collect();
    let matrix = Mat::from_fn(variables.len(), variables.len(), |row, column| {
        lower_columns[row.min(column)][row.abs_diff(column)]
    });
    Some(matrix.llt(Side::Lower).ok()?.inverse())
}
