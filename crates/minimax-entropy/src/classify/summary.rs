//! The metrics of a classifier's fit and of its score, as values and as lines of text.

use minimax_select::Guarantee;
use serde::Serialize;

use super::model::ClassifierModel;
use super::options::FeatureCount;
use crate::diagnostics::Warning;
use crate::job::{StopReason, Summary, serialize_warnings};

/// The maximum number of feature names in the text of a summary.
const MAX_LISTED_FEATURE_COUNT: usize = 5;

/// The metrics of a classifier's fit, as they are saved in `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassifySummary {
    /// Always [`ClassifierModel::FAMILY`].
    #[serde(rename = "model")]
    pub family: &'static str,
    /// The number of rows.
    #[serde(rename = "samples")]
    pub sample_count: usize,
    /// The number of columns, excluding the target.
    #[serde(rename = "variables")]
    pub variable_count: usize,
    /// The number of classes.
    #[serde(rename = "classes")]
    pub class_count: usize,
    /// The number of candidate features.
    #[serde(rename = "candidates")]
    pub candidate_count: usize,
    /// The number of selected features.
    #[serde(rename = "features")]
    pub feature_count: usize,
    /// The sum of −ln P(class) over the rows, plus the ridge penalty.
    pub objective_nats: f64,
    /// The entropy of the class under the model, averaged over the rows.
    pub conditional_entropy_bits: f64,
    /// The mean of −log₂ P(class). Without a ridge it equals the conditional entropy.
    pub description_length_bits: f64,
    /// The marginal entropy of the class.
    pub class_entropy_bits: f64,
    /// The decrease of the objective due to the features, per row.
    pub information_bits: f64,
    /// The decrease of the held-out description length due to the features, if it was measured.
    pub held_out_information_bits: Option<f64>,
    /// The optimality guarantee of the selection.
    pub guarantee: Guarantee,
    /// The maximum difference between a feature's model mean and its data mean, in units of its
    /// scale, excluding the difference due to the ridge.
    pub max_constraint_error: f64,
    /// Why the job stopped.
    pub stop_reason: StopReason,
    /// The warnings of reading and fitting.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl ClassifySummary {
    /// Converts these metrics of `model` to the form that front ends display.
    pub(super) fn to_summary(&self, model: &ClassifierModel) -> Summary {
        let candidate_count = self.candidate_count;
        let method = match model.settings.features {
            FeatureCount::All => String::new(),
            FeatureCount::Auto => {
                format!(" of {candidate_count}, chosen greedily and sized on held-out rows")
            }
            FeatureCount::Exactly(_) => format!(" of {candidate_count}, chosen greedily"),
        };
        let features = model.classifier.features.iter();
        let first_features: Vec<String> = features
            .take(MAX_LISTED_FEATURE_COUNT.min(model.gains_bits.len()))
            .map(|factors| model.classifier.format_feature_name(factors))
            .collect();
        let first_features = (!first_features.is_empty()).then(|| first_features.join(", "));
        let penalty_note =
            if model.settings.ridge == Some(0.0) { "" } else { ", net of the ridge penalty" };
        let target = format!(
            "{}: {} classes, {:.4} bits",
            model.target, self.class_count, self.class_entropy_bits
        );
        let entropy = format!("{:.4} bits given the features", self.conditional_entropy_bits);
        let held_out = self.held_out_information_bits.map(|bits| format!("{bits:.4} bits"));
        Summary::new(self, &self.warnings)
            .with_stop_reason(self.stop_reason)
            .with_shape_line(self.variable_count, Some(self.sample_count))
            .with_line("target", target)
            .with_line("features", format!("{}{method}", self.feature_count))
            .with_line("first added", first_features)
            .with_line("entropy", entropy)
            .with_line("information", format!("{:.4} bits{penalty_note}", self.information_bits))
            .with_line("held out", held_out)
            .with_line("objective", format!("{:.6} nats", self.objective_nats))
    }
}

/// The result of [`ClassifierModel::score`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassScore {
    /// Always [`ClassifierModel::FAMILY`].
    #[serde(rename = "model")]
    pub family: &'static str,
    /// The number of scored rows.
    #[serde(rename = "samples")]
    pub sample_count: usize,
    /// The mean of ln P(class), or `None` if a row has a class that the model does not have.
    pub mean_log_likelihood_nats: Option<f64>,
    /// The negative of that mean, in bits.
    pub description_length_bits: Option<f64>,
    /// The fraction of rows whose class is the most probable one.
    pub accuracy: f64,
    /// The warnings of the data and of the model.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl ClassScore {
    /// Converts the score to the form that front ends display.
    pub(super) fn to_summary(&self) -> Summary {
        let summary = Summary::new(self, &self.warnings)
            .with_line("data", format!("{} samples", self.sample_count))
            .with_line("accuracy", format!("{:.2}%", 100.0 * self.accuracy));
        match self.mean_log_likelihood_nats.zip(self.description_length_bits) {
            Some((nats, bits)) => summary.with_likelihood_lines(nats, bits),
            None => summary,
        }
    }
}
