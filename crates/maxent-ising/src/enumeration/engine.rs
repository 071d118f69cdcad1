//! Exact averages by a sum over all states.
//!
//! A product of variables is a mask with one bit per variable. The energy of a state is the sum of
//! the multipliers of its submasks, and the average of a product is the sum of the probabilities of
//! the states that contain it. Each is one zeta transform of N·2^N additions. The second gives the
//! average of every product at once, and so all covariances too.

use faer::Mat;
use maxent_core::Variable;
use maxent_core::dual::Inference;

use crate::kernels::zeta_transform::{exponentiate_energies, sum_over_subsets, sum_over_supersets};
use crate::limits::MAX_ENUMERATED_VARIABLES;

/// Returns the mask of the product of `variables`.
pub(crate) fn to_mask(variables: &[Variable]) -> usize {
    variables.iter().fold(0, |mask, variable| mask | 1 << variable)
}

/// Returns the variables of `mask`, in increasing order.
pub(super) fn to_variables(mask: usize) -> Vec<Variable> {
    (0..MAX_ENUMERATED_VARIABLES).filter(|variable| mask >> variable & 1 == 1).collect()
}

/// The state table of a model whose features are products of variables.
#[derive(Clone, Debug)]
pub(crate) struct EnumerationEngine {
    pub feature_masks: Vec<usize>,
    /// For each mask, the total weight of the states that contain it.
    superset_sums: Vec<f64>,
}

impl EnumerationEngine {
    pub fn new(variable_count: usize, feature_masks: Vec<usize>) -> Self {
        Self { feature_masks, superset_sums: vec![0.0; 1 << variable_count] }
    }

    /// Returns the average of the product `mask` under the model last inferred.
    pub fn get_average(&self, mask: usize) -> f64 {
        self.superset_sums[mask] / self.superset_sums[0]
    }

    /// Returns the covariance of two products under the model last inferred.
    pub fn get_covariance(&self, left_mask: usize, right_mask: usize) -> f64 {
        self.get_average(left_mask | right_mask)
            - self.get_average(left_mask) * self.get_average(right_mask)
    }

    /// Builds the covariance matrix of the features.
    pub fn build_covariance_matrix(&self) -> Mat<f64> {
        let feature_count = self.feature_masks.len();
        Mat::from_fn(feature_count, feature_count, |row, column| {
            self.get_covariance(self.feature_masks[row], self.feature_masks[column])
        })
    }
}

impl Inference for EnumerationEngine {
    fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64 {
        let table = &mut self.superset_sums;
        table.fill(0.0);
        for (&mask, multiplier) in self.feature_masks.iter().zip(multipliers) {
            table[mask] += multiplier;
        }
        sum_over_subsets(table);
        let max_energy = exponentiate_energies(table);
        sum_over_supersets(table);
        for (average, &mask) in averages.iter_mut().zip(&self.feature_masks) {
            *average = self.get_average(mask);
        }
        max_energy + self.superset_sums[0].ln()
    }

    fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
        let multiply_row = |&row_mask: &usize| {
            (self.feature_masks.iter().zip(direction))
                .map(|(&mask, component)| component * self.get_covariance(row_mask, mask))
                .sum()
        };
        self.feature_masks.iter().map(multiply_row).collect()
    }

    fn compute_covariance(&self) -> Option<Mat<f64>> {
        Some(self.build_covariance_matrix())
    }
}
