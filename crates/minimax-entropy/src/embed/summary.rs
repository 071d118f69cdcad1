//! The metrics of a fit and of a score, and their text lines.

use serde::Serialize;

use crate::diagnostics::Warning;
use crate::job::{StopReason, Summary, serialize_warnings};

/// The metrics of an embedding, as saved in `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EmbedSummary {
    /// Always [`super::EmbeddingModel::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: &'static str,
    /// The number of distributions.
    #[serde(rename = "rows")]
    pub row_count: usize,
    /// The number of states, including the excluded ones.
    #[serde(rename = "states")]
    pub state_count: usize,
    /// The number of features.
    #[serde(rename = "features")]
    pub feature_count: usize,
    /// The weight of the ridge penalty.
    pub ridge: f64,
    /// The mean of KL(row ‖ model) over the rows.
    pub mean_divergence_nats: f64,
    /// The mean divergence with no features: from the baseline if there is one, and otherwise from
    /// the uniform distribution.
    pub baseline_divergence_nats: f64,
    /// The mean divergence, plus the ridge penalty divided by the number of rows.
    pub objective_nats: f64,
    /// The maximum difference between a feature's mean in a row and in its model, excluding the
    /// bias that the ridge introduces.
    pub max_constraint_error: f64,
    /// Why the fit stopped.
    pub stop_reason: StopReason,
    /// The warnings.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

/// The result of [`super::EmbeddingModel::score`], for rows projected onto the model's features.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EmbedScore {
    /// Always [`super::EmbeddingModel::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: &'static str,
    /// The number of rows that were scored.
    #[serde(rename = "rows")]
    pub row_count: usize,
    /// The mean of KL(row ‖ model) over the rows.
    pub mean_divergence_nats: f64,
    /// The mean of Σ p ln P over the rows: the log-likelihood of one count.
    pub mean_log_likelihood_nats: f64,
    /// The negative of that log-likelihood, in bits.
    pub description_length_bits: f64,
    /// The warnings.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl From<&EmbedSummary> for Summary {
    fn from(summary: &EmbedSummary) -> Self {
        let shape = format!("{} distributions × {} states", summary.row_count, summary.state_count);
        let divergence = format!(
            "{:.6} nats a row, from {:.6} with no features",
            summary.mean_divergence_nats, summary.baseline_divergence_nats
        );
        let objective = format!(
            "{:.6} nats a row, with a ridge of {:.3e}",
            summary.objective_nats, summary.ridge
        );
        Self::new(summary, &summary.warnings)
            .with_stop_reason(summary.stop_reason)
            .with_line("data", shape)
            .with_line("features", format!("{} (not proven optimal)", summary.feature_count))
            .with_line("divergence", divergence)
            .with_line("objective", objective)
    }
}

impl From<&EmbedScore> for Summary {
    fn from(score: &EmbedScore) -> Self {
        Self::new(score, &score.warnings)
            .with_line("data", format!("{} distributions", score.row_count))
            .with_line("divergence", format!("{:.6} nats a row", score.mean_divergence_nats))
            .with_likelihood_lines(score.mean_log_likelihood_nats, score.description_length_bits)
    }
}
