//! Preprocessing steps whose parameters are fitted to data and can be serialised.

use serde::{Deserialize, Serialize};

use crate::statistics::SummaryStatistics;

/// The thresholds that convert real variables to binary. A value above its threshold is active.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binarization {
    /// One threshold per variable, or `None` for a column that is not binarized.
    pub thresholds: Vec<Option<f64>>,
}

impl Binarization {
    /// Returns the mean of `values` plus `standard_deviations` times their population standard
    /// deviation. `standard_deviations` can be negative. The result is NaN if `values` is empty.
    pub fn compute_threshold(values: &[f64], standard_deviations: f64) -> f64 {
        let statistics = SummaryStatistics::from_values(values);
        statistics.mean + standard_deviations * statistics.standard_deviation
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threshold_uses_population_standard_deviation() {
        let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
        assert_eq!(Binarization::compute_threshold(&values, 1.5), 8.0);
    }

    #[test]
    fn threshold_of_constant_variable_is_exact() {
        assert_eq!(Binarization::compute_threshold(&[0.1; 11], 2.0), 0.1);
    }
}
