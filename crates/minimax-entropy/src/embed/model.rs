//! The schema of a saved embedding, its validation, and the reading of data for it.

use maxent_core::Dataset;
use maxent_embed::Family;
use minimax_io::{Expected, Input, ReadError, ReadErrorKind, ReadOptions, read_recordings};
use serde::{Deserialize, Serialize};

use super::error::EmbeddingModelError;
use super::options::EmbedSettings;
use super::warnings::EmbedWarning;
use crate::diagnostics::{CommonWarning, Error, Warning};
use crate::job::StopReason;

/// The learned features and the training rows' coordinates, as saved in `model.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbeddingModel {
    /// See [`crate::FORMAT_VERSION`].
    pub format_version: u64,
    /// Always [`Self::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: String,
    /// The options that affected the result, with their defaults resolved.
    pub settings: EmbedSettings,
    /// Why the fit stopped.
    pub stop_reason: StopReason,
    /// The names of all states, including the excluded ones.
    #[serde(rename = "states")]
    pub state_names: Vec<String>,
    /// The ascending indices of the states that were 0 in every row. They have probability 0.
    #[serde(rename = "set_aside")]
    pub excluded_states: Vec<usize>,
    /// The features and the baseline of the included states.
    pub family: Family,
    /// The name of each training row, or empty if they have no names.
    pub row_names: Vec<String>,
    /// The multipliers of each training row.
    pub coordinates: Vec<Vec<f64>>,
    /// The mean divergence with 0, 1, 2, … features.
    pub curve_nats: Vec<f64>,
}

impl EmbeddingModel {
    /// The name of this family in a model file.
    pub const FAMILY: &'static str = "embedding";

    /// Validates a deserialised model.
    pub(super) fn validate(&self) -> Result<(), EmbeddingModelError> {
        self.family.validate(&self.list_points())?;
        if self.family.features.is_empty() {
            return Err(EmbeddingModelError::NoFeatures);
        }
        if !self.excluded_states.is_sorted() {
            return Err(EmbeddingModelError::UnsortedExcludedStates);
        }
        let expected = self.iter_included_states().count();
        let actual = self.family.baseline.len();
        if actual != expected {
            return Err(EmbeddingModelError::StateCountMismatch { expected, actual });
        }
        let state_count = self.state_names.len();
        if let Some([height, width]) = self.settings.shape
            && height.checked_mul(width) != Some(state_count)
        {
            return Err(EmbeddingModelError::ShapeMismatch { height, width, state_count });
        }
        Ok(())
    }

    /// Returns the warnings that apply to every use of the model.
    pub fn collect_warnings(&self) -> Vec<Warning> {
        if !self.stop_reason.is_complete() {
            vec![CommonWarning::IncompleteModel.into()]
        } else if self.stop_reason == StopReason::Boundary {
            vec![EmbedWarning::UnboundedParameters.into()]
        } else {
            Vec::new()
        }
    }

    /// Returns the number of features.
    pub fn feature_count(&self) -> usize {
        self.family.features.len()
    }

    /// Expands `values`, which has one value per included state, to all states. The excluded states
    /// get 0.
    pub fn expand_to_all_states(&self, values: &[f64]) -> Vec<f64> {
        let mut expanded = vec![0.0; self.state_names.len()];
        for (state, &value) in self.iter_included_states().zip(values) {
            expanded[state] = value;
        }
        expanded
    }

    /// Reads the model's states from `inputs`. If `includes_labels` is set and the table has the
    /// model's column of labels, that becomes the rows' groups.
    ///
    /// `reading.binarize` defaults to the threshold that the model was fitted with.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Read`] if an input cannot be read.
    pub fn read_data(
        &self,
        inputs: &[impl Input],
        reading: &ReadOptions,
        includes_labels: bool,
    ) -> Result<Dataset, Error> {
        let read_table = |label_column: Option<&String>| {
            let reading = ReadOptions {
                groups: label_column.cloned(),
                binarize: reading.binarize.or(self.settings.reading.binarize),
                ..reading.clone()
            };
            let requirements = Expected {
                variable_names: &self.state_names,
                keeps_row_names: true,
                ..Expected::default()
            };
            read_recordings(inputs, &reading, requirements)
        };
        let label_column = if includes_labels { self.settings.label.as_ref() } else { None };
        match read_table(label_column) {
            Err(ReadError { kind: ReadErrorKind::UnknownVariable { name, .. }, .. })
                if Some(&name) == label_column =>
            {
                Ok(read_table(None)?)
            }
            result => Ok(result?),
        }
    }

    pub(super) fn is_excluded_state(&self, state: usize) -> bool {
        self.excluded_states.binary_search(&state).is_ok()
    }

    /// Iterates over the indices of the states that have features.
    pub(super) fn iter_included_states(&self) -> impl Iterator<Item = usize> {
        (0..self.state_names.len()).filter(|&state| !self.is_excluded_state(state))
    }

    /// Lists the training rows' coordinates as slices.
    pub(super) fn list_points(&self) -> Vec<&[f64]> {
        self.coordinates.iter().map(Vec::as_slice).collect()
    }
}
