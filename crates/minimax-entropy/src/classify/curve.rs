//! The entropy of the class as a function of the number of features.

use maxent_conditional::FitMetrics;
use maxent_core::{bits_from_nats, compute_entropy};
use minimax_select::pursuit::PursuitPoint;
use serde::{Deserialize, Serialize};

/// The metrics of a classifier at one size of its selection path. All are per sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassifierPoint {
    /// The number of features.
    #[serde(rename = "features")]
    pub feature_count: usize,
    /// The entropy of the class under the model.
    pub conditional_entropy_bits: f64,
    /// The mean of −log₂ P(class).
    pub description_length_bits: f64,
    /// The decrease of the penalised objective due to the features.
    pub information_bits: f64,
    /// The decrease of the held-out description length due to the features, if it was measured.
    pub held_out_information_bits: Option<f64>,
}

impl ClassifierPoint {
    /// Creates the point of a fit to `sample_count` samples, without held-out information.
    pub(super) fn new(
        feature_count: usize,
        metrics: FitMetrics,
        class_entropy_nats: f64,
        sample_count: usize,
    ) -> Self {
        let information_nats = if feature_count == 0 {
            0.0
        } else {
            class_entropy_nats - metrics.objective_nats / sample_count as f64
        };
        Self {
            feature_count,
            conditional_entropy_bits: bits_from_nats(metrics.conditional_entropy_nats),
            description_length_bits: bits_from_nats(metrics.loss_nats / sample_count as f64),
            information_bits: bits_from_nats(information_nats.max(0.0)),
            held_out_information_bits: None,
        }
    }
}

impl PursuitPoint for ClassifierPoint {
    fn information(&self) -> f64 {
        self.information_bits
    }

    fn held_out_information(&self) -> Option<f64> {
        self.held_out_information_bits
    }
}

/// Returns the marginal entropy of the class, given the number of samples in each class.
pub(super) fn compute_class_entropy_nats(class_counts: &[usize]) -> f64 {
    let sample_count: f64 = class_counts.iter().map(|&count| count as f64).sum();
    let frequencies: Vec<f64> =
        class_counts.iter().map(|&count| count as f64 / sample_count).collect();
    compute_entropy(&frequencies)
}
