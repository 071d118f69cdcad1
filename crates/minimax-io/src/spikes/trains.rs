//! The spike times of a set of units.

use std::collections::BTreeMap;

use maxent_core::diagnostic::Warning;

use super::options::SpikeOptions;
use crate::error::spike::SpikeError;
use crate::warning::ReadWarning;

/// The spike trains of named units.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpikeTrains {
    /// The name of each unit.
    pub unit_names: Vec<String>,
    /// The spikes of each unit, in any order.
    pub trains: Vec<Vec<Spike>>,
    /// The assumptions and exclusions that the reader made.
    pub warnings: Vec<Warning>,
}

/// One spike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    /// The spike time, in seconds.
    pub time_seconds: f64,
    /// The index of the trial that the time is relative to, or 0 if all spikes share one time base.
    pub trial_index: usize,
}

impl SpikeTrains {
    /// Keeps the units that `options` select. `unit_labels` has one label per unit, or is empty.
    pub(super) fn filter_by_label(
        mut self,
        unit_labels: &[String],
        options: &SpikeOptions,
    ) -> Result<Self, SpikeError> {
        if unit_labels.is_empty() {
            return if options.labels.is_empty() { Ok(self) } else { Err(SpikeError::NoLabels) };
        }
        let mut filtered = Self { warnings: std::mem::take(&mut self.warnings), ..Self::default() };
        let mut label_counts = BTreeMap::<String, usize>::new();
        for ((name, train), label) in self.unit_names.into_iter().zip(self.trains).zip(unit_labels)
        {
            if options.is_label_selected(label) {
                filtered.unit_names.push(name);
                filtered.trains.push(train);
            } else {
                *label_counts.entry(label.clone()).or_default() += 1;
            }
        }
        if filtered.trains.is_empty() {
            return Err(SpikeError::NoUnitsSelected { label_counts });
        }
        if !label_counts.is_empty() {
            filtered.warnings.push(ReadWarning::ExcludedUnits { label_counts }.into());
        }
        Ok(filtered)
    }
}
