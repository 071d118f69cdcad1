//! The options of `embed`, and the resolved form that the model file records.

use maxent_core::Dataset;
use minimax_io::{Expected, Input, ReadOptions, read_recordings};
use serde::{Deserialize, Serialize};

use super::error::EmbedJobError;
use crate::diagnostics::{Error, OptionError};
use crate::storage::model_file::to_saved_read_options;

/// The default ridge is this factor times √(rows/states).
const DEFAULT_RIDGE_FACTOR: f64 = 0.002;
/// The default number of starts is this value divided by rows × states, within its limits.
const DEFAULT_START_CELL_BUDGET: usize = 400_000;
const MAX_DEFAULT_STARTS: usize = 12;
const MAX_STARTS: usize = 1000;

/// The options of [`embed()`](super::embed()).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EmbedOptions {
    /// The number of features, from 1 to 100. Default: 2.
    pub features: usize,
    /// The non-negative weight of the penalty ½·(‖λ‖² + ‖f‖²) that is added to the summed
    /// divergence. Default: 0.002·√(rows/states), whose effect does not change when rows are
    /// repeated or states are split.
    pub ridge: Option<f64>,
    /// Whether to learn a baseline that is common to all rows. Default: `false`.
    pub baseline: bool,
    /// The number of random starts, from 1 to 1,000, of which the best is kept. Default:
    /// 400,000 / (rows × states), limited to the range from 1 to 12.
    pub starts: Option<usize>,
    /// The column of labels, which colours the map and is not a state. Default: none.
    pub label: Option<String>,
    /// The height and the width, if the states are the pixels of an image in row-major order.
    pub shape: Option<[usize; 2]>,
    /// The seed of the random starts. Default: 0.
    pub seed: u64,
    /// How to read the table. Its `groups` must not be set.
    pub reading: ReadOptions,
}

/// The validated [`EmbedOptions`], with their defaults resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbedSettings {
    /// The number of features.
    #[serde(rename = "features")]
    pub feature_count: usize,
    /// The weight of the ridge penalty.
    pub ridge: f64,
    /// Whether a baseline was learned.
    #[serde(rename = "baseline")]
    pub has_baseline: bool,
    /// The number of random starts.
    #[serde(rename = "starts")]
    pub start_count: usize,
    /// The column of labels.
    pub label: Option<String>,
    /// The height and the width, if the states are pixels.
    pub shape: Option<[usize; 2]>,
    /// The seed of the random starts.
    pub seed: u64,
    /// How the table was read.
    #[serde(default)]
    pub reading: ReadOptions,
}

impl Default for EmbedOptions {
    fn default() -> Self {
        Self {
            features: 2,
            ridge: None,
            baseline: false,
            starts: None,
            label: None,
            shape: None,
            seed: 0,
            reading: ReadOptions::default(),
        }
    }
}

impl EmbedOptions {
    /// Reads the tables of counts in `inputs`, with the column `label` as the rows' groups.
    ///
    /// # Errors
    ///
    /// Fails if an option is invalid, or if an input cannot be read.
    pub fn read_data(&self, inputs: &[impl Input]) -> Result<Dataset, Error> {
        self.validate()?;
        let reading = ReadOptions { groups: self.label.clone(), ..self.reading.clone() };
        let requirements = Expected { keeps_row_names: true, ..Expected::default() };
        Ok(read_recordings(inputs, &reading, requirements)?)
    }

    /// Validates the options that do not depend on the data.
    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.features == 0 {
            return Err(OptionError::out_of_range("features", self.features, "at least 1").into());
        }
        if let Some(start_count) = self.starts
            && !(1..=MAX_STARTS).contains(&start_count)
        {
            let expected = format!("from 1 to {MAX_STARTS}");
            return Err(OptionError::out_of_range("starts", start_count, expected).into());
        }
        if let Some(column_name) = self.reading.groups.clone() {
            return Err(EmbedJobError::GroupsNotSupported { column_name }.into());
        }
        Ok(())
    }

    /// Resolves the defaults for a non-empty table. `state_count` omits the excluded states.
    pub(super) fn resolve_settings(&self, row_count: usize, state_count: usize) -> EmbedSettings {
        let default_ridge = DEFAULT_RIDGE_FACTOR * (row_count as f64 / state_count as f64).sqrt();
        let default_start_count =
            (DEFAULT_START_CELL_BUDGET / (row_count * state_count)).clamp(1, MAX_DEFAULT_STARTS);
        EmbedSettings {
            feature_count: self.features,
            ridge: self.ridge.unwrap_or(default_ridge),
            has_baseline: self.baseline,
            start_count: self.starts.unwrap_or(default_start_count),
            label: self.label.clone(),
            shape: self.shape,
            seed: self.seed,
            reading: to_saved_read_options(&self.reading),
        }
    }
}
