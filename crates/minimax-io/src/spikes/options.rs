//! The user's options for reading spike times.

use serde::Deserialize;

/// The user's options for reading spike times. Deserialisation rejects unknown keys.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpikeOptions {
    /// The positive, finite rate in Hz of times that are sample counts. The default is the rate in
    /// a spike sorter's directory, or the unit in the name of a table's time column, or seconds.
    pub sample_rate: Option<f64>,
    /// The labels of the units to keep, such as `good`. Empty, the default, keeps all but `noise`.
    pub labels: Vec<String>,
    /// The name of a table's unit column. The default is to detect it.
    pub unit_column: Option<String>,
    /// The name of a table's time column. The default is to detect it.
    pub time_column: Option<String>,
    /// The name of the sheet in a workbook. The default is the only table.
    pub sheet: Option<String>,
}

impl SpikeOptions {
    /// Returns whether units with `label` are kept. Letter case is ignored.
    pub(super) fn is_label_selected(&self, label: &str) -> bool {
        if self.labels.is_empty() {
            !label.eq_ignore_ascii_case("noise")
        } else {
            self.labels.iter().any(|selected| selected.eq_ignore_ascii_case(label))
        }
    }
}

pub(super) fn is_valid_sample_rate(sample_rate: f64) -> bool {
    sample_rate > 0.0 && sample_rate.is_finite()
}
