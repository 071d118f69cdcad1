//! Estimates the change in information from adding or removing an edge, without refitting.
//!
//! Let v(j|i) be the variance of j under the model, given the neighbours of i. Adding the edge ij
//! gains about −½ ln(1 − r²), where r = (S − W)ᵢⱼ / √(v(j|i) v(i|j)). This is exact if the common
//! neighbours separate i from j, as in a forest or any chordal network, and is close otherwise.
//! With v(i|i) instead of v(i|j), it is the gain from refitting only row i, which is an upper
//! bound.
//!
//! Removing an edge loses about −½ ln(1 − r²), where r = Kᵢⱼ √(u(j|i) u(i|j)), and u(j|i) is the
//! variance of j given i and the other neighbours of i.

use maxent_core::simd::Arch;
use maxent_core::{Addition, Edge, Removal, Variable};
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use crate::completion::MaxDetCompletion;
use crate::regression::{NeighbourRegression, RegressionProblem, RegressionSolver};

/// The target number of multiplications in one parallel task.
const TASK_COST: f64 = 2e5;
/// An estimate of r² can exceed 1, and is clamped to this.
const MAX_SQUARED_CORRELATION: f64 = 0.999_999;
/// Conditional variances are clamped to at least this, since they are divisors.
const MIN_CONDITIONAL_VARIANCE: f64 = 1e-300;

/// Returns −½ ln(1 − r²), the information of a partial correlation r, or infinity if r² ≥ 1.
fn compute_information(squared_correlation: f64) -> f64 {
    if squared_correlation < 1.0 { -0.5 * (-squared_correlation).ln_1p() } else { f64::INFINITY }
}

/// Returns the information of an estimated r². The result is always finite.
fn estimate_information(squared_correlation: f64) -> f64 {
    compute_information(squared_correlation.min(MAX_SQUARED_CORRELATION))
}

/// Returns the minimum number of variables in one parallel task.
fn compute_min_task_length(completion: &MaxDetCompletion) -> usize {
    let variable_count = completion.variable_count() as f64;
    (TASK_COST * variable_count / completion.estimate_sweep_cost()).ceil().max(1.0) as usize
}

/// Returns each variable's best `max_per_variable` absent edges that are feasible and satisfy
/// `is_allowed`, without duplicates, in descending order of estimated gain.
pub(crate) fn estimate_additions(
    completion: &MaxDetCompletion,
    max_per_variable: usize,
    is_allowed: &(dyn Fn(Edge) -> bool + Sync),
) -> Vec<Addition> {
    let scorer = &AdditionScorer::new(completion);
    let mut additions: Vec<Addition> = (0..completion.variable_count())
        .into_par_iter()
        .with_min_len(compute_min_task_length(completion))
        .flat_map_iter(|variable| {
            let candidates = scorer.select_candidates(variable, max_per_variable, is_allowed);
            candidates.into_iter().map(move |candidate| scorer.create_addition(variable, candidate))
        })
        .collect();
    additions.sort_unstable_by(|left, right| {
        right.estimate_nats.total_cmp(&left.estimate_nats).then(left.edge.cmp(&right.edge))
    });
    additions.dedup_by_key(|addition| addition.edge);
    additions
}

/// The second endpoint of an absent edge, with the edge's estimated r².
#[derive(Clone, Copy)]
struct Candidate {
    partner: Variable,
    squared_correlation: f64,
}

/// A completion with the conditional variances v(j|i) of all pairs.
struct AdditionScorer<'a> {
    completion: &'a MaxDetCompletion<'a>,
    /// v(j|i) is at the index i × `stride` + j.
    variances: Vec<f64>,
    stride: usize,
}

impl<'a> AdditionScorer<'a> {
    fn new(completion: &'a MaxDetCompletion) -> Self {
        let stride = completion.matrix.stride();
        let arch = Arch::new();
        let mut variances = vec![0.0; completion.variable_count() * stride];
        variances
            .par_chunks_mut(stride.max(1))
            .with_min_len(compute_min_task_length(completion))
            .enumerate()
            .for_each_init(RegressionSolver::default, |solver, (variable, row)| {
                let problem = completion.get_regression_problem(variable);
                arch.dispatch(ConditionalVarianceKernel { solver, problem, variances: row });
            });
        Self { completion, variances, stride }
    }

    /// Returns v(`target` | `source`), the variance of `target` given the neighbours of `source`.
    #[inline]
    fn get_variance(&self, target: Variable, source: Variable) -> f64 {
        self.variances[source * self.stride + target].max(MIN_CONDITIONAL_VARIANCE)
    }

    /// Returns the best `max_count` absent edges of `variable`, in descending order of r².
    fn select_candidates(
        &self,
        variable: Variable,
        max_count: usize,
        is_allowed: &(dyn Fn(Edge) -> bool + Sync),
    ) -> Vec<Candidate> {
        let MaxDetCompletion { data, matrix, neighbours, .. } = self.completion;
        let data_row = data.matrix.row(variable);
        let model_row = matrix.row(variable);
        let mut candidates: Vec<Candidate> = Vec::new();
        // The lowest r² in `candidates`.
        let mut threshold = f64::INFINITY;
        for partner in 0..neighbours.len() {
            let squared_error = (data_row[partner] - model_row[partner]).powi(2);
            let scale = self.get_variance(partner, variable) * self.get_variance(variable, partner);
            if (squared_error > threshold * scale || candidates.len() < max_count)
                && partner != variable
                && neighbours[variable].binary_search(&partner).is_err()
                && data.is_feasible_pair(variable, partner)
                && is_allowed(Edge::new(variable, partner))
            {
                let squared_correlation = squared_error / scale;
                let index = candidates.partition_point(|candidate| {
                    candidate.squared_correlation >= squared_correlation
                });
                candidates.insert(index, Candidate { partner, squared_correlation });
                candidates.truncate(max_count);
                threshold = candidates.last().map_or(threshold, |last| last.squared_correlation);
            }
        }
        candidates
    }

    /// Converts a `candidate` of `variable` to an addition, with the tighter of its endpoints'
    /// bounds.
    fn create_addition(&self, variable: Variable, candidate: Candidate) -> Addition {
        let Candidate { partner, squared_correlation } = candidate;
        let error = self.completion.data.matrix.row(variable)[partner]
            - self.completion.matrix.row(variable)[partner];
        let compute_scale = |source: Variable, target: Variable| {
            self.get_variance(source, source) * self.get_variance(target, source)
        };
        let max_scale = compute_scale(variable, partner).max(compute_scale(partner, variable));
        Addition {
            edge: Edge::new(variable, partner),
            estimate_nats: estimate_information(squared_correlation),
            bound_nats: compute_information(error.powi(2) / max_scale),
        }
    }
}

/// Returns every edge, in ascending order of the estimated loss from its removal.
pub(crate) fn estimate_removals(completion: &MaxDetCompletion) -> Vec<Removal> {
    let arch = Arch::new();
    let factors: Vec<Vec<f64>> = (0..completion.variable_count())
        .into_par_iter()
        .with_min_len(compute_min_task_length(completion))
        .map_init(RegressionSolver::default, |solver, variable| {
            let problem = completion.get_regression_problem(variable);
            arch.dispatch(RemovalFactorKernel { solver, problem })
        })
        .collect();
    let get_factor = |source: Variable, target: Variable| {
        let search_result = completion.neighbours[source].binary_search(&target);
        search_result.map_or(0.0, |index| factors[source][index])
    };
    let create_removal = |edge: Edge| {
        let [low, high] = edge.ends();
        let squared_correlation = get_factor(low, high) * get_factor(high, low);
        Removal { edge, estimate_nats: estimate_information(squared_correlation) }
    };
    let mut removals: Vec<Removal> =
        completion.collect_edges().into_iter().map(create_removal).collect();
    removals.sort_by(|left, right| left.estimate_nats.total_cmp(&right.estimate_nats));
    removals
}

/// Computes v(j|i) for one variable i and every variable j.
struct ConditionalVarianceKernel<'a> {
    solver: &'a mut RegressionSolver,
    problem: RegressionProblem<'a>,
    variances: &'a mut [f64],
}

impl WithSimd for ConditionalVarianceKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        self.solver.fill_conditional_variances(simd, self.problem, self.variances);
    }
}

/// Computes |Kᵢⱼ| u(j|i) for one variable i and each of its neighbours j. The r² of an edge is the
/// product of this factor over its two directions.
struct RemovalFactorKernel<'a> {
    solver: &'a mut RegressionSolver,
    problem: RegressionProblem<'a>,
}

impl WithSimd for RemovalFactorKernel<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        let Some(NeighbourRegression { coefficients, residual_variance }) =
            self.solver.regress_with_simd(simd, self.problem)
        else {
            return vec![1.0; self.problem.neighbours.len()];
        };
        coefficients
            .into_iter()
            .zip(self.solver.compute_inverse_diagonal(simd))
            .map(|(coefficient, inverse_entry)| {
                coefficient.abs() / (residual_variance * inverse_entry + coefficient * coefficient)
            })
            .collect()
    }
}
