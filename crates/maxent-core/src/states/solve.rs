//! Solves a table of states, for targets in the interior or on the boundary of the feasible set.
//!
//! On the boundary the multipliers diverge along a direction in which no state's energy increases,
//! and the states whose energy decreases have probability 0. That direction is detected from the
//! model's zero variance along it. Those states are then removed, and the table is solved again.

use faer::{ColRef, Side};

use super::basis::Basis;
use super::blocks::{ScaledColumn, compute_centred_dot};
use super::error::StateError;
use super::infeasibility::{diagnose_infeasibility, make_contradiction_error};
use super::options::SolveOptions;
use super::problem::{DualFit, DualProblem};
use super::solution::StateSolution;
use super::table::StateTable;
use super::tilted::TiltedDistribution;
use crate::dual::{Inference, SolverStatus};
use crate::length::check_length;
use crate::monitor::Monitor;
use crate::vector::{dot, max_abs};

/// A whitened direction with less variance than this can be normal to the boundary.
const NULL_VARIANCE_THRESHOLD: f64 = 1e-8;
/// Along an outward normal of the boundary, every state has a lower energy than this.
const MAX_FACE_ENERGY: f64 = 1e-4;
/// Along that normal, the states on the boundary face have a higher energy than this.
const MIN_FACE_ENERGY: f64 = -1.0;
/// A solve that made no progress is tested for the boundary if its error is below this.
const MAX_NEAR_BOUNDARY_ERROR: f64 = 1e-8;
/// A feature is nearly dependent if its residual is below this fraction of its range.
const NEAR_DEPENDENCE_TOLERANCE: f64 = 1e-7;
/// A target can exceed its feature's range by this fraction of the feature's magnitude.
const TARGET_ROUNDING_TOLERANCE: f64 = 1e-14;

impl StateTable<'_> {
    /// Fits the model whose feature averages equal `targets`, which has one entry per feature.
    ///
    /// Check [`StateSolution::status`]: a solve that `monitor` cancels, or that does not converge,
    /// also returns `Ok`.
    ///
    /// # Errors
    ///
    /// Returns [`StateError::Length`] if `targets` has the wrong length, and
    /// [`StateError::Infeasible`] if no distribution has those averages.
    pub fn solve(
        &self,
        targets: &[f64],
        options: SolveOptions,
        monitor: &dyn Monitor,
    ) -> Result<StateSolution, StateError> {
        let targets = self.clamp_targets(targets)?;
        let features: Vec<usize> = (0..self.feature_count()).collect();
        let problem = DualProblem::new(self, &features, &targets, options)
            .map_err(|contradiction| make_contradiction_error(contradiction, &targets))?;
        let basis = &problem.basis;
        let fit = problem.solve(None, monitor);
        let status = fit.solution.status;
        let column_multipliers = basis.to_column_multipliers(&fit.solution.multipliers);
        let multipliers = basis.to_feature_multipliers(&column_multipliers, &features);
        if status == SolverStatus::NoProgress && fit.engine.has_infeasible_targets() {
            return Err(diagnose_infeasibility(self, &targets, &multipliers, options, monitor));
        }
        // Very slow convergence toward the boundary can stop the solver just before it.
        let is_near_solution = status == SolverStatus::Converged
            || (status == SolverStatus::NoProgress
                && max_abs(&fit.engine.distribution.averages) < MAX_NEAR_BOUNDARY_ERROR);
        let face_mask = if is_near_solution { find_boundary_face(basis, &fit) } else { None };
        let mut solution = self.build_solution(basis, fit, multipliers, &targets);

        if let Some(face_mask) = face_mask
            && let Ok(face) = self.restrict_support(&face_mask)
            && let Ok(face_solution) = face.solve(&targets, options, monitor)
            && matches!(face_solution.status, SolverStatus::Converged | SolverStatus::Boundary)
        {
            let probabilities = self.gather_support(&face_solution.probabilities);
            let error = self.compute_max_error(&features, &probabilities, &targets);
            // A target just inside the boundary is matched more closely with the removed states.
            if error <= options.tolerance + 2.0 * solution.max_constraint_error {
                solution.information_nats =
                    self.compute_prior_divergence(&probabilities, face_solution.entropy_nats);
                solution.probabilities = face_solution.probabilities;
                solution.entropy_nats = face_solution.entropy_nats;
                solution.max_constraint_error = error;
                solution.status = SolverStatus::Boundary;
            }
        }
        Ok(solution)
    }

    /// Computes the probability of each state under `multipliers`, one per feature.
    ///
    /// # Errors
    ///
    /// Returns [`StateError::Length`] if `multipliers` has the wrong length.
    pub fn probabilities(&self, multipliers: &[f64]) -> Result<Vec<f64>, StateError> {
        check_length("multipliers", self.feature_count(), multipliers.len())?;
        let columns: Vec<ScaledColumn> = self
            .columns
            .iter()
            .zip(&self.ranges)
            .map(|(values, range)| ScaledColumn {
                values: values.as_ref().into(),
                centre: range.min,
                scale: 1.0,
            })
            .collect();
        let mut distribution =
            TiltedDistribution::new(&columns, self.ln_prior.as_deref(), self.support_size, 1);
        distribution.set_multipliers(multipliers);
        Ok(self.scatter_support(distribution.into_probabilities()))
    }

    /// Clamps each target to its feature's range. Fails if one is outside by more than rounding
    /// error.
    pub(super) fn clamp_targets(&self, targets: &[f64]) -> Result<Vec<f64>, StateError> {
        check_length("targets", self.feature_count(), targets.len())?;
        let clamp_target = |feature: usize| {
            let target = targets[feature];
            let range = self.ranges[feature];
            let clamped = target.clamp(range.min, range.max);
            if (target - clamped).abs() <= TARGET_ROUNDING_TOLERANCE * range.max_abs() {
                Ok(clamped)
            } else {
                Err(StateError::Infeasible {
                    feature,
                    target,
                    conflicting_features: Vec::new(),
                    feasible_range: Some([range.min, range.max]),
                })
            }
        };
        (0..targets.len()).map(clamp_target).collect()
    }

    /// Converts `fit` from the coordinates of `basis` to a solution with the feature `multipliers`.
    fn build_solution(
        &self,
        basis: &Basis,
        fit: DualFit,
        multipliers: Vec<f64>,
        targets: &[f64],
    ) -> StateSolution {
        let DualFit { solution, engine } = fit;
        let averages = engine.distribution.averages.clone();
        let mean_energy = dot(&basis.to_column_multipliers(&solution.multipliers), &averages);
        let probabilities = engine.distribution.into_probabilities();
        let mean_ln_prior = self
            .ln_prior
            .as_ref()
            .map_or(0.0, |ln_prior| compute_centred_dot(ln_prior, 0.0, &probabilities));
        let entropy_nats = (solution.ln_z - mean_energy - mean_ln_prior).max(0.0);

        let dependent_features: Vec<usize> = (0..self.feature_count())
            .filter(|feature| basis.features.binary_search(feature).is_err())
            .collect();
        let residuals = basis.collect_residual_features();
        // The solver has no average for a feature that is dependent or replaced by its residual.
        let indirect_features: Vec<usize> = residuals
            .iter()
            .map(|residual| residual.feature)
            .chain(dependent_features.iter().copied())
            .collect();
        let direct_errors: Vec<f64> = basis
            .features
            .iter()
            .enumerate()
            .filter(|(_, feature)| !indirect_features.contains(feature))
            .map(|(column, &feature)| {
                averages[column] / basis.columns[column].scale / self.ranges[feature].width()
            })
            .collect();
        let max_indirect_error =
            self.compute_max_error(&indirect_features, &probabilities, targets);
        StateSolution {
            ln_z: solution.ln_z + dot(&multipliers, targets),
            multipliers,
            entropy_nats,
            information_nats: self.compute_prior_divergence(&probabilities, entropy_nats),
            max_constraint_error: max_abs(&direct_errors).max(max_indirect_error),
            probabilities: self.scatter_support(probabilities),
            status: solution.status,
            dependent_features,
            nearly_dependent_features: residuals
                .iter()
                .filter(|residual| residual.relative_deviation < NEAR_DEPENDENCE_TOLERANCE)
                .map(|residual| residual.feature)
                .collect(),
        }
    }

    /// Returns the divergence from the prior of `probabilities` on the support, given their
    /// entropy.
    fn compute_prior_divergence(&self, probabilities: &[f64], entropy_nats: f64) -> f64 {
        let cross_entropy_nats = match &self.ln_prior {
            Some(ln_prior) => -compute_centred_dot(ln_prior, 0.0, probabilities),
            None => (self.support_size as f64).ln(),
        };
        (cross_entropy_nats - entropy_nats).max(0.0)
    }

    /// Returns the maximum constraint error of `features` under `probabilities` on the support, as
    /// a fraction of each feature's range.
    fn compute_max_error(&self, features: &[usize], probabilities: &[f64], targets: &[f64]) -> f64 {
        let errors: Vec<f64> = features
            .iter()
            .filter(|&&feature| !self.ranges[feature].is_constant())
            .map(|&feature| {
                compute_centred_dot(&self.columns[feature], targets[feature], probabilities)
                    / self.ranges[feature].width()
            })
            .collect();
        max_abs(&errors)
    }
}

/// If `fit` appears to be on the boundary, returns for each state of the support whether it keeps a
/// positive probability.
fn find_boundary_face(basis: &Basis, fit: &DualFit) -> Option<Vec<bool>> {
    let whitening = basis.whitening.as_ref()?;
    let covariance = whitening.transform_covariance(&fit.take_column_covariance());
    let eigen = covariance.self_adjoint_eigen(Side::Lower).ok()?;
    let variances = eigen.S().column_vector();
    let nullity =
        variances.iter().take_while(|&&variance| variance < NULL_VARIANCE_THRESHOLD).count();
    if nullity == 0 {
        return None;
    }
    let null_space = eigen.U().subcols(0, nullity);
    let multipliers = ColRef::from_slice(&fit.solution.multipliers);
    let outward_normal: Vec<f64> =
        (null_space * (null_space.transpose() * multipliers)).iter().copied().collect();
    let energies =
        fit.engine.distribution.compute_energies(&basis.to_column_multipliers(&outward_normal));
    let face_mask: Vec<bool> = energies.iter().map(|&energy| energy > MIN_FACE_ENERGY).collect();
    let is_proper_face =
        energies.iter().all(|&energy| energy < MAX_FACE_ENERGY) && face_mask.contains(&false);
    is_proper_face.then_some(face_mask)
}
