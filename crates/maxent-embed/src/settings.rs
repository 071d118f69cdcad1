//! The settings of a fit, and their validation.

use crate::error::EmbedError;
use crate::family::MAX_FEATURES;
use crate::table::Table;

/// The settings of [`learn`](crate::learn()).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The number of features, at most [`MAX_FEATURES`]. Default: 2.
    pub features: usize,
    /// The weight of the penalty ½·(‖λ‖² + ‖f‖²) that is added to the summed divergence. It must be
    /// finite and non-negative. Default: 0.01.
    pub ridge: f64,
    /// Whether to learn an unpenalised baseline that is common to all rows. Default: `false`.
    pub baseline: bool,
    /// The number of random starts, of which the best is kept. 0 is treated as 1. Default: 1.
    pub start_count: usize,
    /// The seed of the random starts. Default: 0.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { features: 2, ridge: 0.01, baseline: false, start_count: 1, seed: 0 }
    }
}

impl Settings {
    /// Validates the ridge, and that `table` determines the requested number of finite features.
    pub(crate) fn validate(self, table: &Table) -> Result<(), EmbedError> {
        validate_ridge(self.ridge)?;
        let is_empty = |state_counts: &&[f64]| state_counts.iter().all(|&count| count == 0.0);
        if let Some(state) = table.counts.iter().position(is_empty) {
            return Err(EmbedError::EmptyState { state });
        }
        let distinct_row_count = table.count_distinct_rows(MAX_FEATURES + 1);
        let state_count = table.state_count();
        let max_features = (distinct_row_count - usize::from(self.baseline))
            .min(state_count - 1)
            .min(MAX_FEATURES);
        if self.features > max_features {
            let is_count_truncated = distinct_row_count > MAX_FEATURES;
            return Err(EmbedError::TooManyFeatures {
                requested: self.features,
                max_features,
                distinct_row_count: if is_count_truncated {
                    table.row_count()
                } else {
                    distinct_row_count
                },
                state_count,
            });
        }
        Ok(())
    }
}

/// Validates that `ridge` is finite and non-negative.
pub(crate) fn validate_ridge(ridge: f64) -> Result<(), EmbedError> {
    if (0.0..f64::INFINITY).contains(&ridge) {
        Ok(())
    } else {
        Err(EmbedError::InvalidRidge { ridge })
    }
}
