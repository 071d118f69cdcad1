//! Diagnosis of infeasible targets: a small conflicting subset, and one feature's feasible range.

use super::basis::Contradiction;
use super::blocks::compute_centred_dot;
use super::error::StateError;
use super::options::SolveOptions;
use super::problem::DualProblem;
use super::table::StateTable;
use crate::dual::SolverStatus;
use crate::monitor::Monitor;

/// A full diagnosis takes thousands of passes over the table, so it runs only if one pass takes at
/// most this many multiplications.
const MAX_PASS_COST: usize = 2_000_000;
/// For a larger table, a feature is reported if its energy range is at least this fraction of the
/// largest.
const MIN_RELATIVE_ENERGY_RANGE: f64 = 0.01;
const BISECTION_STEPS: usize = 30;

/// Builds the error for a dependent feature whose target contradicts the other `targets`.
pub(super) fn make_contradiction_error(
    contradiction: Contradiction,
    targets: &[f64],
) -> StateError {
    let Contradiction { feature, conflicting_features, implied_average } = contradiction;
    StateError::Infeasible {
        feature,
        target: targets[feature],
        conflicting_features,
        feasible_range: Some([implied_average; 2]),
    }
}

/// Builds the error for jointly infeasible `targets`. `multipliers` is the certificate of
/// infeasibility.
pub(super) fn diagnose_infeasibility(
    table: &StateTable,
    targets: &[f64],
    multipliers: &[f64],
    options: SolveOptions,
    monitor: &dyn Monitor,
) -> StateError {
    let solver = FeasibilitySolver { table, options, monitor };
    let feature_count = targets.len();
    let pass_cost = (table.support_size + feature_count) * feature_count * (feature_count + 8);
    let is_small = pass_cost <= MAX_PASS_COST;
    let mut conflicting_features = if is_small {
        solver.find_irreducible_conflict(targets)
    } else {
        find_dominant_features(table, multipliers)
    };
    let feature = conflicting_features.pop().unwrap_or(0);
    let feasible_range = if is_small {
        solver.find_feasible_range(feature, &conflicting_features, targets)
    } else {
        None
    };
    StateError::Infeasible {
        feature,
        target: targets[feature],
        conflicting_features,
        feasible_range,
    }
}

/// Returns the features that contribute significantly to the energy under `multipliers`.
fn find_dominant_features(table: &StateTable, multipliers: &[f64]) -> Vec<usize> {
    let energy_ranges: Vec<f64> = multipliers
        .iter()
        .zip(&table.ranges)
        .map(|(multiplier, range)| multiplier.abs() * range.width())
        .collect();
    let threshold = MIN_RELATIVE_ENERGY_RANGE * energy_ranges.iter().copied().fold(0.0, f64::max);
    (0..energy_ranges.len()).filter(|&feature| energy_ranges[feature] >= threshold).collect()
}

/// Tests the feasibility of subsets of the targets by solving them.
struct FeasibilitySolver<'a> {
    table: &'a StateTable<'a>,
    options: SolveOptions,
    monitor: &'a dyn Monitor,
}

impl FeasibilitySolver<'_> {
    /// Returns the state probabilities of the model of `features`, or `None` if there is no model.
    fn fit_probabilities(&self, features: &[usize], targets: &[f64]) -> Option<Vec<f64>> {
        let problem = DualProblem::new(self.table, features, targets, self.options).ok()?;
        let fit = problem.solve(None, self.monitor);
        (fit.solution.status == SolverStatus::Converged)
            .then(|| fit.engine.distribution.into_probabilities())
    }

    /// Removes each feature, from last to first, whose removal leaves the `targets` infeasible.
    fn find_irreducible_conflict(&self, targets: &[f64]) -> Vec<usize> {
        let mut conflict: Vec<usize> = (0..targets.len()).collect();
        for candidate in (0..targets.len()).rev() {
            let reduced: Vec<usize> =
                conflict.iter().copied().filter(|&feature| feature != candidate).collect();
            if self.fit_probabilities(&reduced, targets).is_none() {
                conflict = reduced;
            }
        }
        conflict
    }

    /// Bisects for the minimum and maximum average of `feature`, when `fixed_features`, which have
    /// lower indices, equal their `targets`.
    fn find_feasible_range(
        &self,
        feature: usize,
        fixed_features: &[usize],
        targets: &[f64],
    ) -> Option<[f64; 2]> {
        let probabilities = self.fit_probabilities(fixed_features, targets)?;
        let unconstrained_average =
            compute_centred_dot(&self.table.columns[feature], 0.0, &probabilities);
        let features = [fixed_features, &[feature]].concat();
        let mut trial_targets = targets.to_vec();
        let range = self.table.ranges[feature];
        Some([range.min, range.max].map(|limit| {
            let mut inner_bound = unconstrained_average;
            let mut outer_bound = limit;
            for _ in 0..BISECTION_STEPS {
                let midpoint = (inner_bound + outer_bound) / 2.0;
                trial_targets[feature] = midpoint;
                if self.fit_probabilities(&features, &trial_targets).is_some() {
                    inner_bound = midpoint;
                } else {
                    outer_bound = midpoint;
                }
            }
            outer_bound
        }))
    }
}
