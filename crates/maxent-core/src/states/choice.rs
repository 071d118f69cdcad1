//! The features of a table of states as the candidates of a subset search.

use super::error::StateError;
use super::options::SolveOptions;
use super::problem::DualProblem;
use super::table::StateTable;
use crate::dual::{Curvature, SolverStatus};
use crate::monitor::Monitor;
use crate::selectable::{Selectable, Subset};
use crate::vector::max_abs;

/// The constraint tolerance. The error of the information is about its square in the interior, and
/// about equal to it on the boundary.
const TOLERANCE: f64 = 1e-10;
/// A fit with a larger whitened multiplier is near the boundary, and so far from the solution of
/// any other subset.
const MAX_WARM_START_MULTIPLIER: f64 = 12.0;

/// The subset objective of a table and its targets: the information of any set of its features.
///
/// With a prior, the information is the Kullback–Leibler divergence from it.
pub struct FeatureChoice<'a> {
    table: &'a StateTable<'a>,
    targets: Vec<f64>,
    monitor: &'a dyn Monitor,
}

/// The state that a [`FeatureChoice`] keeps from a fit.
#[derive(Clone, Debug)]
pub struct ChoiceFit {
    /// The curvature in the independent features, in units of their ranges.
    curvature: Curvature,
    /// Whether another fit can start from this one.
    is_valid_warm_start: bool,
}

impl<'a> FeatureChoice<'a> {
    /// Creates the objective over the features of `table`, with one entry of `targets` for each.
    ///
    /// A subset has no fit if its targets are jointly infeasible, or if `monitor` cancels the fit.
    ///
    /// # Errors
    ///
    /// Fails if `targets` has the wrong length, or if a target is outside its feature's range.
    pub fn new(
        table: &'a StateTable,
        targets: &[f64],
        monitor: &'a dyn Monitor,
    ) -> Result<Self, StateError> {
        Ok(Self { table, targets: table.clamp_targets(targets)?, monitor })
    }
}

impl Selectable for FeatureChoice<'_> {
    type Fit = ChoiceFit;

    fn candidate_count(&self) -> usize {
        self.table.feature_count()
    }

    fn fit_subset(
        &self,
        features: &[usize],
        warm_start: Option<&Subset<ChoiceFit>>,
    ) -> Option<Subset<ChoiceFit>> {
        let options = SolveOptions { tolerance: TOLERANCE, ..SolveOptions::default() };
        let problem = DualProblem::new(self.table, features, &self.targets, options).ok()?;
        let basis = &problem.basis;
        let is_well_conditioned = basis.whitening.is_some() && !basis.has_residuals();
        let start = match warm_start {
            Some(Subset { fit, .. }) if is_well_conditioned && fit.is_valid_warm_start => {
                let column_multipliers = fit.curvature.compute_warm_start(&basis.features);
                Some(basis.to_whitened_multipliers(&column_multipliers))
            }
            _ => None,
        };
        let is_warm_started = start.is_some();
        let dual_fit = problem.solve(start, self.monitor);
        let solution = &dual_fit.solution;
        if solution.status != SolverStatus::Converged {
            return if is_warm_started { self.fit_subset(features, None) } else { None };
        }
        let fit = ChoiceFit {
            is_valid_warm_start: is_well_conditioned
                && max_abs(&solution.multipliers) < MAX_WARM_START_MULTIPLIER,
            curvature: Curvature::new(
                basis.features.clone(),
                basis.to_column_multipliers(&solution.multipliers),
                dual_fit.take_column_covariance(),
            ),
        };
        Some(Subset {
            features: features.to_vec(),
            information_nats: problem.compute_information_nats(solution),
            fit,
        })
    }

    fn estimate_losses(&self, subset: &Subset<ChoiceFit>) -> Vec<f64> {
        subset.fit.curvature.estimate_losses(&subset.features)
    }
}
