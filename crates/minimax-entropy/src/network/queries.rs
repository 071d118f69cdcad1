//! The likelihood, samples and predictions of a fitted network.

use maxent_core::{Dataset, Values, bits_from_nats};
use minimax_io::check_memory;
use serde::Serialize;

use super::model::Model;
use crate::diagnostics::{Error, OptionError, Warning};
use crate::job::serialize_warnings;

/// The result of [`Model::score`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NetworkScore {
    /// The name of the model's family.
    #[serde(rename = "model")]
    pub family: &'static str,
    /// The number of variables scored.
    #[serde(rename = "variables")]
    pub variable_count: usize,
    /// The number of samples scored.
    #[serde(rename = "samples")]
    pub sample_count: usize,
    /// The mean of ln P over the samples.
    pub mean_log_likelihood_nats: f64,
    /// Its standard error from a sampled ln Z: 0 if that is exact, and `None` if the chains did
    /// not mix.
    pub log_likelihood_error_nats: Option<f64>,
    /// The mean of −log₂ P: the code length of a sample.
    pub description_length_bits: f64,
    /// The warnings about the data and the model.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl Model {
    /// Computes the likelihood of `data`. Variables are matched by name, or by position where one
    /// side has no names.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Data`] if `data` lacks a variable, or is not binary for a binary model.
    pub fn score(&self, data: &Dataset) -> Result<NetworkScore, Error> {
        let mut warnings = [data.warnings.clone(), self.collect_warnings()].concat();
        let likelihood =
            self.parameters.compute_log_likelihood(self.as_view(), data, &mut warnings)?;
        Ok(NetworkScore {
            family: self.family().name,
            variable_count: self.variables.len(),
            sample_count: data.sample_count(),
            mean_log_likelihood_nats: likelihood.mean_nats,
            log_likelihood_error_nats: likelihood.error_nats,
            description_length_bits: -bits_from_nats(likelihood.mean_nats),
            warnings,
        })
    }

    /// Draws `count` samples, with the names and the coding of the training data. They are exact
    /// and independent if the model can be solved, and otherwise come from Markov chains.
    ///
    /// # Errors
    ///
    /// Fails if `count` is 0, or if the samples do not fit in memory.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Dataset, Error> {
        if count == 0 {
            return Err(OptionError::out_of_range("count", count, "at least 1").into());
        }
        let mut warnings = self.collect_warnings();
        let values = self.parameters.draw_samples(self.as_view(), count, seed, &mut warnings)?;
        self.create_dataset(values, warnings)
    }

    /// Predicts each variable of each sample of `data` from the sample's other variables: its
    /// expected value under a Gaussian, and its probability of being active under an Ising model.
    ///
    /// # Errors
    ///
    /// As [`Self::score`], and also if the predictions do not fit in memory.
    pub fn predict(&self, data: &Dataset) -> Result<Dataset, Error> {
        check_memory(16.0 * self.variables.len() as f64 * data.sample_count() as f64)?;
        let mut warnings = [data.warnings.clone(), self.collect_warnings()].concat();
        let predictions =
            self.parameters.predict_conditionals(self.as_view(), data, &mut warnings)?;
        self.create_dataset(Values::Real(predictions), warnings)
    }

    fn create_dataset(&self, values: Values, warnings: Vec<Warning>) -> Result<Dataset, Error> {
        let mut data = Dataset::new(self.list_names(), values)?;
        data.warnings = warnings;
        Ok(data)
    }
}
