//! The closed-form fit of a chordal network whose cliques are edges and triangles.
//!
//! Its model is the product of P(variable | parents), each read from a pair or triple table of the
//! data.

use maxent_core::dual::SolverStatus;
use rayon::prelude::*;

use crate::exact::elimination::{Clique, EliminationPlan};
use crate::statistics::data_source::DataSource;
use crate::statistics::moments::Moments;
use crate::statistics::smoothing::{BOUNDARY_SMOOTHING_FRACTION, SmoothedStatistics};

/// A table with a cell of at most this probability lies on the boundary.
const BOUNDARY_PROBABILITY: f64 = 1e-40;

/// An exact fit of the flipped variables.
pub(super) struct FlippedSolution {
    pub multipliers: Vec<f64>,
    pub entropy_nats: f64,
    pub status: SolverStatus,
}

/// Fits a `plan` that has a closed form. On the boundary, the multipliers come from slightly
/// smoothed statistics, so that they are finite.
pub(super) fn fit_closed_form(moments: &Moments, plan: &EliminationPlan) -> FlippedSolution {
    let statistics = &moments.statistics;
    let mut conditionals = compute_conditionals(statistics, &moments.data, plan);
    let entropy_nats = conditionals.iter().map(|conditional| conditional.entropy).sum();
    let mut status = SolverStatus::Converged;
    if !conditionals.iter().all(|conditional| conditional.is_interior) {
        let min_pseudocount = BOUNDARY_SMOOTHING_FRACTION * statistics.total_weight();
        let smoothed = statistics.with_pseudocount(statistics.pseudocount.max(min_pseudocount));
        conditionals = compute_conditionals(&smoothed, &moments.data, plan);
        status = SolverStatus::Boundary;
    }
    FlippedSolution { multipliers: collect_multipliers(plan, &conditionals), entropy_nats, status }
}

/// The distribution of one variable given its parents.
struct Conditional {
    /// ln P(variable | parents) as a polynomial, with one coefficient per subset of the clique.
    coefficients: [f64; 8],
    entropy: f64,
    is_interior: bool,
}

impl Conditional {
    /// Conditions the joint `table` of a clique on its parents.
    fn from_table(table: &[f64]) -> Self {
        let mut coefficients = [0.0; 8];
        let mut entropy = 0.0;
        for (cell, &probability) in table.iter().enumerate() {
            if probability > 0.0 {
                coefficients[cell] = (probability / (probability + table[cell ^ 1])).ln();
                entropy -= probability * coefficients[cell];
            }
        }
        for bit in [1, 2, 4] {
            for cell in (0..table.len()).filter(|cell| cell & bit != 0) {
                coefficients[cell] -= coefficients[cell ^ bit];
            }
        }
        let is_interior = table.iter().all(|&probability| probability > BOUNDARY_PROBABILITY);
        Self { coefficients, entropy, is_interior }
    }
}

fn compute_conditionals(
    statistics: &SmoothedStatistics,
    data: &DataSource,
    plan: &EliminationPlan,
) -> Vec<Conditional> {
    let compute_conditional = |clique: &Clique| match *plan.get_parents(clique) {
        [first, second] => {
            let triple = [clique.variable, first, second];
            let pair_counts = data.count_triangle_pairs(triple);
            Conditional::from_table(&statistics.compute_triple_table(triple, pair_counts))
        }
        [parent] => {
            let pair = [clique.variable, parent];
            let pair_count = data.count_pair(clique.variable, parent);
            Conditional::from_table(&statistics.compute_pair_table(pair, pair_count))
        }
        _ => {
            let mean = statistics.marginals[clique.variable].mean;
            Conditional::from_table(&[1.0 - mean, mean])
        }
    };
    plan.cliques.par_iter().map(compute_conditional).collect()
}

/// Sums the coefficients of all conditionals. Those of products that exclude a clique's variable
/// are passed to the next clique.
fn collect_multipliers(plan: &EliminationPlan, conditionals: &[Conditional]) -> Vec<f64> {
    let mut sums: Vec<[f64; 8]> =
        conditionals.iter().map(|conditional| conditional.coefficients).collect();
    for (index, clique) in plan.cliques.iter().enumerate() {
        let Some(next) = clique.next else { continue };
        for mask in 1..plan.cliques[next].cell_range.len() {
            if clique.has_as_parents(mask) {
                sums[next][mask] += sums[index][(plan.get_projection(clique)[mask] as usize) << 1];
            }
        }
    }
    plan.feature_locations
        .iter()
        .map(|location| sums[location.clique_index][location.mask])
        .collect()
}
