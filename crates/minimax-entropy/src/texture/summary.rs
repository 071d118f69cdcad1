//! The metrics of a texture's fit, and their text lines.
//!
//! A distance is the total variation distance between a filter's histogram in the target and in a
//! sample of the model.

use serde::Serialize;

use crate::diagnostics::Warning;
use crate::job::{StopReason, Summary, serialize_warnings};

/// A filter's histogram distance from the target in a sample of the final model.
#[derive(Clone, Debug, PartialEq)]
pub struct FilterDistance {
    /// The name of the filter.
    pub name: String,
    /// The total variation distance, from 0 to 1.
    pub distance: f64,
}

/// The metrics of a texture, as saved in `summary.json`. A distance is the total variation distance
/// between a filter's histogram in the target and in a sample.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextureSummary {
    /// Always [`super::TextureModel::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: &'static str,
    /// The width of the target, in pixels.
    pub width: usize,
    /// The height of the target, in pixels.
    pub height: usize,
    /// The number of grey levels that the target was quantised to.
    #[serde(rename = "levels")]
    pub level_count: usize,
    /// The number of selected filters.
    #[serde(rename = "filters")]
    pub filter_count: usize,
    /// The names of the selected filters, in order.
    #[serde(rename = "selected")]
    pub selected_names: Vec<String>,
    /// The mean distance of the selected filters.
    pub histogram_distance: f64,
    /// The maximum distance of the selected filters.
    pub max_histogram_distance: f64,
    /// The mean distance of the bank's other filters, which do not constrain the model.
    pub unused_histogram_distance: f64,
    /// The mean distance of the selected filters after five times a sample's sweeps. If it is far
    /// above `histogram_distance`, samples are not in equilibrium.
    pub long_run_histogram_distance: f64,
    /// Why the selection stopped.
    pub stop_reason: StopReason,
    /// The warnings.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl From<&TextureSummary> for Summary {
    fn from(metrics: &TextureSummary) -> Self {
        let shape = format!(
            "{} × {} pixels, in {} grey levels",
            metrics.width, metrics.height, metrics.level_count
        );
        let format_mean = |distance: f64| format!("{distance:.3} on average");
        let mut summary = Self::new(metrics, &metrics.warnings)
            .with_stop_reason(metrics.stop_reason)
            .with_line("data", shape);
        if metrics.filter_count == 0 {
            summary = summary.with_line("filters", String::from("none"));
        } else {
            let distances = format!(
                "{:.3} from the target's on average, and {:.3} at most",
                metrics.histogram_distance, metrics.max_histogram_distance
            );
            summary = summary
                .with_line("filters", metrics.selected_names.join("; "))
                .with_line("their histograms", distances)
                .with_line("in a longer chain", format_mean(metrics.long_run_histogram_distance));
        }
        summary.with_line("unused filters", format_mean(metrics.unused_histogram_distance))
    }
}
