//! The projection of a row onto a family: the maximum entropy model that matches its feature means.

use faer::Mat;
use maxent_core::dual::{self, Inference, SolverStatus};
use maxent_core::vector::{add_scaled, dot};
use maxent_core::{Monitor, Silent};
use rayon::prelude::*;

use crate::error::EmbedError;
use crate::family::Family;
use crate::settings::validate_ridge;
use crate::table::Table;

/// The dual solver's tolerance on the error of each feature mean.
const CONSTRAINT_TOLERANCE: f64 = 1e-9;
const MIN_ROWS_PER_TASK: usize = 8;

/// The projection of one row onto a [`Family`].
#[derive(Clone, Debug, PartialEq)]
pub struct RowProjection {
    /// The row's multipliers, one per feature.
    pub coordinates: Vec<f64>,
    /// KL(row ‖ model).
    pub divergence_nats: f64,
    /// The maximum difference between a feature's mean in the row and in the model, excluding the
    /// bias that the ridge introduces.
    pub max_constraint_error: f64,
    /// The termination status of the solver.
    pub status: SolverStatus,
}

impl Family {
    /// Finds, for each row of `table`, the coordinates that minimise
    /// KL(row ‖ model) + `ridge`·½·‖coordinates‖².
    ///
    /// # Errors
    ///
    /// Fails if `ridge` is negative or not finite, if the family is invalid (see
    /// [`Self::validate`]), or if `table` has a different number of states.
    pub fn project_rows(
        &self,
        table: &Table,
        ridge: f64,
    ) -> Result<Vec<RowProjection>, EmbedError> {
        validate_ridge(ridge)?;
        self.validate(&[])?;
        if table.state_count() != self.baseline.len() {
            return Err(EmbedError::StateCountMismatch {
                expected: self.baseline.len(),
                actual: table.state_count(),
            });
        }
        Ok(self.project_rows_from(table, ridge, &|_| vec![0.0; self.features.len()], &Silent))
    }

    /// Projects each row from the initial coordinates `get_start(row)`, without validation.
    pub(crate) fn project_rows_from(
        &self,
        table: &Table,
        ridge: f64,
        get_start: &(dyn Fn(usize) -> Vec<f64> + Sync),
        monitor: &dyn Monitor,
    ) -> Vec<RowProjection> {
        let project_row = |row: usize| {
            let observed: Vec<f64> = table.iter_probabilities(row).collect();
            let targets = self.compute_weighted_sums(&observed);
            let mut inference = RowInference { family: self, ridge, probabilities: Vec::new() };
            let solution = dual::solve(
                &mut inference,
                &targets,
                get_start(row),
                CONSTRAINT_TOLERANCE,
                monitor,
            );
            let penalty = ridge * dot(&solution.multipliers, &solution.multipliers) / 2.0;
            let cross_entropy = solution.entropy_nats - penalty - dot(&observed, &self.baseline);
            RowProjection {
                coordinates: solution.multipliers,
                divergence_nats: (cross_entropy - table.entropies_nats()[row]).max(0.0),
                max_constraint_error: solution.max_constraint_error,
                status: match solution.status {
                    // With a ridge the optimum is always finite.
                    SolverStatus::Boundary if ridge > 0.0 => SolverStatus::Converged,
                    status => status,
                },
            }
        };
        (0..table.row_count())
            .into_par_iter()
            .with_min_len(MIN_ROWS_PER_TASK)
            .map(project_row)
            .collect()
    }
}

/// Exact inference for one row, with the ridge penalty included in ln Z.
struct RowInference<'a> {
    family: &'a Family,
    ridge: f64,
    /// The model's distribution at the most recent multipliers.
    probabilities: Vec<f64>,
}

impl Inference for RowInference<'_> {
    fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64 {
        let distribution = self.family.compute_distribution(multipliers);
        self.probabilities = distribution.probabilities;
        averages.copy_from_slice(&self.family.compute_weighted_sums(&self.probabilities));
        add_scaled(averages, self.ridge, multipliers);
        distribution.ln_z + self.ridge * dot(multipliers, multipliers) / 2.0
    }

    fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
        let hessian = self.compute_hessian();
        (0..direction.len()).map(|column| dot(hessian.col_as_slice(column), direction)).collect()
    }

    fn compute_covariance(&self) -> Option<Mat<f64>> {
        Some(self.compute_hessian())
    }
}

impl RowInference<'_> {
    /// Computes the covariance of the features, with the ridge added to its diagonal.
    fn compute_hessian(&self) -> Mat<f64> {
        let mut hessian = self.family.compute_covariance(&self.probabilities);
        for entry in hessian.diagonal_mut().column_vector_mut().iter_mut() {
            *entry += self.ridge;
        }
        hessian
    }
}
