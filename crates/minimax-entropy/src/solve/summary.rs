//! The metrics of `solve`, and their text form.

use maxent_core::diagnostic::format::format_count;
use minimax_select::{Guarantee, Search, Submodularity};
use serde::Serialize;

use super::model::StateModel;
use super::settings::SolveSettings;
use crate::diagnostics::Warning;
use crate::job::{StopReason, Summary, serialize_warnings};

/// The maximum number of features or states on one line. The tables list all of them.
const MAX_LISTED_COUNT: usize = 12;

/// The metrics of [`crate::solve()`], saved as `summary.json`. An unknown value is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SolveSummary {
    /// Always [`StateModel::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: &'static str,
    /// The number of states.
    #[serde(rename = "states")]
    pub state_count: usize,
    /// The number of candidate columns.
    #[serde(rename = "candidates")]
    pub candidate_count: usize,
    /// The names of the model's features, in the order of selection.
    #[serde(rename = "selected")]
    pub selected_features: Vec<String>,
    /// The model's entropy, −Σ P log P, with or without a prior.
    pub entropy_bits: f64,
    /// `exact`, or `approximate` if the solver did not converge.
    pub entropy_kind: &'static str,
    /// The Kullback–Leibler divergence of the model from the prior, which is uniform by default.
    pub information_bits: f64,
    /// The mean of −log P over the observed counts.
    pub description_length_bits: Option<f64>,
    /// The Kullback–Leibler divergence of the observed counts from the model.
    pub divergence_bits: Option<f64>,
    /// The logarithm of the partition function.
    pub ln_z: f64,
    /// What is proven about the selection of features.
    pub guarantee: Guarantee,
    /// A lower bound on the ratio of this selection's information to the optimal one's.
    pub guarantee_factor: Option<f64>,
    /// An upper bound on the information of any selection of this size.
    pub information_bound_bits: Option<f64>,
    /// The result of the submodularity test, if it was run.
    pub submodularity: Option<Submodularity>,
    /// The maximum error of a feature's average, as a fraction of that feature's range.
    pub max_constraint_error: f64,
    /// Why the job stopped.
    pub stop_reason: StopReason,
    /// The warnings about the table and the solution.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl SolveSummary {
    /// Returns the metrics with their lines of text, which also list the parameters of `model`.
    pub(super) fn to_summary(&self, model: &StateModel) -> Summary {
        let states = format_count(self.state_count, "state");
        let candidates = format_count(self.candidate_count, "feature");
        let feature_count = self.selected_features.len();
        let selection = describe_selection(&model.settings, self.guarantee)
            .map(|method| format!("{feature_count}, {method}"));
        let baseline =
            if model.settings.prior.is_some() { "the prior" } else { "the uniform distribution" };
        let divergence = self.divergence_bits.map(|bits| format!("{bits:.6} bits from the counts"));
        Summary::new(self, &self.warnings)
            .with_stop_reason(self.stop_reason)
            .with_line("data", format!("{states} × {candidates}"))
            .with_line("features", selection)
            .with_line("multipliers", format_multipliers(model))
            .with_line("probabilities", format_probabilities(model))
            .with_line("entropy", format!("{:.6} bits, {}", self.entropy_bits, self.entropy_kind))
            .with_line(
                "information",
                format!("{:.6} bits beyond {baseline}", self.information_bits),
            )
            .with_line("divergence", divergence)
            .with_guarantee_lines(
                self.guarantee_factor,
                self.information_bound_bits,
                self.submodularity.as_ref(),
            )
    }
}

/// Describes how the features were selected. Returns `None` if they were given.
fn describe_selection(settings: &SolveSettings, guarantee: Guarantee) -> Option<&'static str> {
    let Some(search) = settings.search else {
        return settings.family.map(|_| "tuned (not proven optimal)");
    };
    Some(match search {
        _ if guarantee == Guarantee::Optimal => "proven optimal",
        Search::Greedy => "greedy (not proven optimal)",
        Search::Refine => "refined (not proven optimal)",
        Search::Exact => "the best so far (not proven optimal)",
        Search::Random => "at random",
    })
}

/// Lists the first features of `model` with their multipliers. Returns `None` if it has none.
fn format_multipliers(model: &StateModel) -> Option<String> {
    let listed_features = model.features.iter().take(MAX_LISTED_COUNT);
    let entries: Vec<String> = listed_features
        .map(|feature| format!("{} {}", feature.name, format_parameter(feature.multiplier)))
        .collect();
    match model.features.len() - entries.len() {
        _ if entries.is_empty() => None,
        0 => Some(entries.join(", ")),
        omitted_count => Some(format!("{} and {omitted_count} more", entries.join(", "))),
    }
}

/// Lists the probability of each state of `model`. Returns `None` if there are too many.
fn format_probabilities(model: &StateModel) -> Option<String> {
    if !(1..=MAX_LISTED_COUNT).contains(&model.probabilities.len()) {
        return None;
    }
    let entries = model.probabilities.iter().enumerate().map(|(state, &probability)| {
        let probability = format_parameter(probability);
        match model.state_labels.get(state) {
            Some(label) => format!("{label} {probability}"),
            None => probability,
        }
    });
    Some(entries.collect::<Vec<_>>().join(", "))
}

/// Formats `value` to six decimal places, or with an exponent if it is very large or small.
fn format_parameter(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        0.001..10_000.0 => format!("{value:.6}"),
        _ => format!("{value:.3e}"),
    }
}
