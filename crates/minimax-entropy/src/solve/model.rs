//! The model of a table of states: its file schema, and its typed operations.

use std::borrow::Cow;

use maxent_core::states::StateTable;
use maxent_core::vector::add_scaled;
use maxent_core::{Dataset, RealSamples, Values, bits_from_nats, create_rng};
use minimax_io::{Input, ReadOptions, check_memory};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use serde::{Deserialize, Serialize};

use super::columns::StateColumns;
use super::error::{SolveError, StateModelError, convert_feature_error};
use super::input::read_state_table;
use super::settings::{ParametricFamily, SolveSettings};
use super::warnings::SolveWarning;
use crate::diagnostics::{CommonWarning, Error, OptionError, Warning};
use crate::job::{StopReason, serialize_warnings};

/// An estimate of the memory for one sampled state, including its label.
const BYTES_PER_SAMPLE: f64 = 64.0;

/// The distribution P = prior · exp(Σ multiplier·feature − ln Z) over a table of states.
///
/// The prior is normalised to sum to 1. If there is none, it is 1 in every state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateModel {
    /// See [`crate::FORMAT_VERSION`].
    pub format_version: u64,
    /// Always [`Self::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: String,
    /// The options that affected the result.
    pub settings: SolveSettings,
    /// Why the job stopped.
    pub stop_reason: StopReason,
    /// Whether some multipliers are finite approximations of infinite ones.
    #[serde(rename = "boundary")]
    pub is_on_boundary: bool,
    /// The logarithm of the partition function.
    pub ln_z: f64,
    /// The columns that the weights of tuned features refer to. Empty if none is tuned.
    #[serde(rename = "columns")]
    pub column_names: Vec<String>,
    /// The features, in the order of selection.
    pub features: Vec<FeatureRecord>,
    /// The label of each state. Empty if they have none.
    #[serde(rename = "labels")]
    pub state_labels: Vec<String>,
    /// The probability of each state.
    pub probabilities: Vec<f64>,
}

/// One feature of a [`StateModel`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureRecord {
    /// The name of its column, or a generated name such as `linear_1` if it was tuned.
    pub name: String,
    /// Its Lagrange multiplier.
    pub multiplier: f64,
    /// The average that it was constrained to.
    pub target: f64,
    /// If it was tuned, its weight for each of [`StateModel::column_names`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<Vec<f64>>,
}

/// The result of [`StateModel::score`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StateScore {
    /// Always [`StateModel::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: &'static str,
    /// The number of states in the scored table.
    #[serde(rename = "states")]
    pub state_count: usize,
    /// The mean of ln P over the observations.
    pub mean_log_likelihood_nats: f64,
    /// The mean of −log₂ P over the observations.
    pub description_length_bits: f64,
    /// The warnings about the table and the model.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl StateModel {
    /// The name of this family in a model file.
    pub const FAMILY: &'static str = "states";

    /// Validates a deserialised model.
    pub(super) fn validate(&self) -> Result<(), StateModelError> {
        self.create_distribution()?;
        let state_count = self.probabilities.len();
        let label_count = self.state_labels.len();
        if label_count != 0 && label_count != state_count {
            return Err(StateModelError::LabelCount { label_count, state_count });
        }
        for FeatureRecord { name, weights, .. } in &self.features {
            let Some(weights) = weights else { continue };
            if weights.len() != self.column_names.len() {
                return Err(StateModelError::WeightCount {
                    name: name.clone(),
                    weight_count: weights.len(),
                    column_count: self.column_names.len(),
                });
            }
            if self.settings.family.is_none() {
                return Err(StateModelError::MissingFamily { name: name.clone() });
            }
        }
        Ok(())
    }

    /// Returns the warnings that apply to every use of the model.
    pub fn collect_warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if !self.stop_reason.is_complete() {
            warnings.push(CommonWarning::IncompleteModel.into());
        }
        if self.is_on_boundary {
            warnings.push(SolveWarning::BoundaryModel.into());
        }
        warnings
    }

    /// Reads the columns of `input` that the model needs, and the column `counts_name` if given.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Read`] if `input` cannot be read with `reading`, or lacks one of them.
    pub fn read_data(
        &self,
        input: &impl Input,
        reading: &ReadOptions,
        counts_name: Option<&str>,
    ) -> Result<Dataset, Error> {
        let column_features = self.features.iter().filter(|feature| feature.weights.is_none());
        let mut names: Vec<String> = column_features.map(|feature| feature.name.clone()).collect();
        names.extend_from_slice(&self.column_names);
        names.extend(self.settings.prior.clone());
        names.extend(counts_name.map(String::from));
        read_state_table(input, reading, &names)
    }

    /// Returns the probability of each row of `data`, normalised over those rows, as the column
    /// `probability`.
    ///
    /// # Errors
    ///
    /// Fails with a [`SolveError`] if a feature or the prior is absent from `data`, or is invalid.
    pub fn predict(&self, data: &Dataset) -> Result<Dataset, Error> {
        let probabilities = self.compute_probabilities(&StateColumns::new(data))?;
        let mut predictions = create_column_dataset("probability", &probabilities)?;
        predictions.metadata.state_labels = data.metadata.state_labels.clone();
        predictions.warnings = [data.warnings.clone(), self.collect_warnings()].concat();
        Ok(predictions)
    }

    /// Returns the column of counts to score: `requested_name`, or else the one in the settings.
    ///
    /// # Errors
    ///
    /// Returns [`OptionError::Missing`] if neither is set.
    pub fn resolve_counts_column<'a>(
        &'a self,
        requested_name: Option<&'a str>,
    ) -> Result<&'a str, Error> {
        let missing_error =
            OptionError::Missing { option: "counts", meaning: "the column of observed counts" };
        Ok(requested_name.or(self.settings.counts.as_deref()).ok_or(missing_error)?)
    }

    /// Computes the likelihood of the observations in the column `counts_name`, with the
    /// probabilities normalised over the rows of `data`.
    ///
    /// # Errors
    ///
    /// Fails with a [`SolveError`] if a column is absent or invalid, or if an observed state has
    /// probability 0.
    pub fn score(&self, data: &Dataset, counts_name: &str) -> Result<StateScore, Error> {
        let columns = StateColumns::new(data);
        let counts = columns.find_values(counts_name)?;
        let probabilities = self.compute_probabilities(&columns)?;
        let impossible_state = probabilities
            .iter()
            .zip(counts)
            .position(|(&probability, &count)| probability == 0.0 && count > 0.0);
        if let Some(state) = impossible_state {
            let label = columns.get_state_label(state);
            return Err(SolveError::ZeroLikelihood { state, label }.into());
        }
        let log_probabilities: Vec<f64> = probabilities
            .into_iter()
            .map(|probability| probability.max(f64::MIN_POSITIVE).ln())
            .collect();
        let averages = StateTable::from_columns(log_probabilities.len(), [log_probabilities])
            .and_then(|table| table.averages(counts))
            .map_err(|error| columns.convert_weight_error(error, counts_name))?;
        let mean_log_likelihood_nats = averages[0];
        Ok(StateScore {
            family_name: Self::FAMILY,
            state_count: columns.state_count(),
            mean_log_likelihood_nats,
            // Negation would give -0.0 for a certain observation.
            description_length_bits: 0.0 - bits_from_nats(mean_log_likelihood_nats),
            warnings: [data.warnings.clone(), self.collect_warnings()].concat(),
        })
    }

    /// Draws `count` independent states with the random `seed`. The column `row` has the 0-based
    /// index of each in `states.csv`, and the metadata has its label if there is one.
    ///
    /// # Errors
    ///
    /// Fails if `count` is 0, if the samples exceed the memory limit, or if the model's
    /// probabilities are not a distribution.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Dataset, Error> {
        if count == 0 {
            return Err(OptionError::out_of_range("count", count, "at least 1").into());
        }
        check_memory(BYTES_PER_SAMPLE * count as f64)?;
        let distribution = self.create_distribution().map_err(Error::from_engine)?;
        let states = distribution.sample_iter(create_rng(seed, 0)).take(count);
        let rows: Vec<f64> = states.map(|state| state as f64).collect();
        let mut samples = create_column_dataset("row", &rows)?;
        samples.metadata.state_labels =
            rows.iter().filter_map(|&row| self.state_labels.get(row as usize).cloned()).collect();
        samples.warnings = self.collect_warnings();
        Ok(samples)
    }

    /// Creates the distribution of state indices.
    fn create_distribution(&self) -> Result<WeightedIndex<f64>, StateModelError> {
        WeightedIndex::new(&self.probabilities).map_err(|_| StateModelError::InvalidProbabilities)
    }

    /// Computes the probability of each state of `columns`, normalised over those states.
    fn compute_probabilities(&self, columns: &StateColumns) -> Result<Vec<f64>, Error> {
        let feature_values = self
            .features
            .iter()
            .map(|feature| self.compute_feature_values(feature, columns))
            .collect::<Result<Vec<_>, _>>()?;
        let names: Vec<String> = self.features.iter().map(|feature| feature.name.clone()).collect();
        let multipliers: Vec<f64> =
            self.features.iter().map(|feature| feature.multiplier).collect();
        let table = StateTable::from_columns(columns.state_count(), feature_values)
            .map_err(|error| convert_feature_error(error, &names))?;
        columns
            .apply_prior(table, self.settings.prior.as_deref())?
            .probabilities(&multipliers)
            .map_err(|error| convert_feature_error(error, &names))
    }

    /// Computes the value of `feature` in each state of `columns`.
    fn compute_feature_values<'a>(
        &self,
        feature: &FeatureRecord,
        columns: &'a StateColumns,
    ) -> Result<Cow<'a, [f64]>, SolveError> {
        let Some(weights) = &feature.weights else {
            return Ok(columns.find_values(&feature.name)?.into());
        };
        let mut values = vec![0.0; columns.state_count()];
        for (name, &weight) in self.column_names.iter().zip(weights) {
            add_scaled(&mut values, weight, columns.find_values(name)?);
        }
        if self.settings.family == Some(ParametricFamily::Squared) {
            for value in &mut values {
                *value *= *value;
            }
        }
        Ok(values.into())
    }
}

/// Creates a data set whose only variable is `name`.
fn create_column_dataset(name: &str, values: &[f64]) -> Result<Dataset, Error> {
    let column = RealSamples::from_rows(1, values.len(), |_, row| row.copy_from_slice(values));
    Ok(Dataset::new(vec![name.into()], Values::Real(column))?)
}
