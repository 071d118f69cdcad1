//! The options of `solve`, with their defaults and validation.

use maxent_core::Dataset;
use minimax_io::{Input, ReadOptions};
use minimax_select::Search;
use serde::Deserialize;

use super::error::SolveError;
use super::input::read_state_table;
use super::settings::{ParametricFamily, SolveSettings, Target};
use crate::diagnostics::{Error, OptionError};
use crate::job::resolve_time_limit;
use crate::storage::model_file::to_saved_read_options;

/// The options of [`crate::solve()`].
///
/// Exactly one of `targets` and `counts` must be set, and at most one of `features`, `max_entropy`
/// and `min_information`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SolveOptions {
    /// The features, with their required averages.
    pub targets: Vec<Target>,
    /// The column of observed counts. Every other column is then a feature, and its target is its
    /// average over those observations.
    pub counts: Option<String>,
    /// The column of prior weights. Default: a uniform prior.
    pub prior: Option<String>,
    /// The number of features to select or tune, at most the number of candidate columns.
    /// Default: all candidates, or 1 with `family`.
    pub features: Option<usize>,
    /// Selects the fewest features whose model has at most this entropy, in bits. Not negative.
    pub max_entropy: Option<f64>,
    /// Selects the fewest features that have at least this information, in bits. Not negative.
    pub min_information: Option<f64>,
    /// The search strategy. Default: greedy.
    pub search: Search,
    /// The time limit of an exact search, in seconds. Positive. Default:
    /// [`minimax_select::DEFAULT_TIME_LIMIT`].
    pub time_limit: Option<f64>,
    /// Whether to fit every subset, to test submodularity and bound the search's result.
    pub certify: bool,
    /// Tunes features of this family instead of selecting columns. Requires `counts`.
    pub family: Option<ParametricFamily>,
    /// Whether the columns remain features beside the tuned ones. Requires `family`.
    pub keep_means: bool,
    /// The seed of every random draw. Default: 0.
    pub seed: u64,
    /// How the table is read.
    pub reading: ReadOptions,
}

/// The options of the operation `score` on a [`super::StateModel`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct StateScoreOptions {
    /// The column of observed counts. Default: the one that the model was solved with.
    pub counts: Option<String>,
}

impl SolveOptions {
    /// Reads `input` as the table of states for these options.
    ///
    /// # Errors
    ///
    /// Fails if the options are invalid, or if `input` cannot be read or lacks a target's column.
    pub fn read_data(&self, input: &impl Input) -> Result<Dataset, Error> {
        let settings = self.resolve_settings()?;
        let column_names: Vec<String> =
            settings.iter_column_roles().map(|role| role.column_name.into()).collect();
        let mut reading = self.reading.clone();
        if !reading.columns.is_empty() {
            reading.columns.extend_from_slice(&column_names);
        }
        // With `counts`, every column is a candidate, so all are read.
        let required_names = if self.targets.is_empty() { &[][..] } else { &column_names };
        read_state_table(input, &reading, required_names)
    }

    /// Validates the options, and resolves their defaults.
    pub(super) fn resolve_settings(&self) -> Result<SolveSettings, Error> {
        let time_limit = resolve_time_limit(self.time_limit, self.search)?;
        if self.targets.is_empty() && self.counts.is_none() {
            return Err(SolveError::NoTargets.into());
        }
        if !self.targets.is_empty() && self.counts.is_some() {
            let reason = "the counts determine the target of every column";
            return Err(OptionError::conflict("counts", "target", reason, &[]).into());
        }
        self.validate_size()?;
        self.validate_tuning()?;
        self.validate_reading()?;
        Ok(SolveSettings {
            targets: self.targets.clone(),
            counts: self.counts.clone(),
            prior: self.prior.clone(),
            features: self.features,
            max_entropy: self.max_entropy,
            min_information: self.min_information,
            search: self.needs_search().then_some(self.search),
            time_limit,
            family: self.family,
            keep_means: self.keep_means,
            seed: self.seed,
            reading: to_saved_read_options(&self.reading),
        })
    }

    /// Returns whether any proper subset of the candidates must be fitted.
    fn needs_search(&self) -> bool {
        let has_size =
            self.features.is_some() || self.max_entropy.is_some() || self.min_information.is_some();
        self.family.is_none() && (has_size || self.certify || self.search == Search::Exact)
    }

    /// Validates the options that determine the number of features.
    fn validate_size(&self) -> Result<(), OptionError> {
        let size_options = [
            self.features.map(|_| "features"),
            self.max_entropy.map(|_| "max_entropy"),
            self.min_information.map(|_| "min_information"),
        ];
        let mut given_options = size_options.into_iter().flatten();
        if let Some(first_option) = given_options.next()
            && let Some(second_option) = given_options.next()
        {
            let reason = "each determines the number of features";
            return Err(OptionError::conflict(second_option, first_option, reason, &[]));
        }
        validate_bits("max_entropy", self.max_entropy)?;
        validate_bits("min_information", self.min_information)?;
        if self.max_entropy.is_some() && self.prior.is_some() {
            return Err(OptionError::conflict(
                "max_entropy",
                "prior",
                "under a prior, a feature can increase the entropy",
                &["min_information".into()],
            ));
        }
        Ok(())
    }

    /// Validates `family` and `keep_means`.
    fn validate_tuning(&self) -> Result<(), OptionError> {
        if self.family.is_none() {
            if self.keep_means {
                return Err(OptionError::missing_dependency(
                    "keep_means",
                    "it adds the means to tuned features",
                    &["family".into()],
                ));
            }
            return Ok(());
        }
        if self.counts.is_none() {
            return Err(OptionError::missing_dependency(
                "family",
                "the target of a tuned feature is recomputed from the counts at each step",
                &["counts".into()],
            ));
        }
        let search_options = [
            self.max_entropy.map(|_| "max_entropy"),
            self.min_information.map(|_| "min_information"),
            self.certify.then_some("certify"),
            (self.search != Search::Greedy).then_some("search"),
        ];
        match search_options.into_iter().flatten().next() {
            Some(search_option) => Err(OptionError::conflict(
                search_option,
                "family",
                "a fixed number of features is tuned, so there is no search",
                &[],
            )),
            None => Ok(()),
        }
    }

    /// Rejects the read options that apply only to samples.
    fn validate_reading(&self) -> Result<(), OptionError> {
        let sample_options = [
            self.reading.groups.is_some().then_some("groups"),
            self.reading.binarize.is_some().then_some("binarize"),
        ];
        match sample_options.into_iter().flatten().next() {
            Some(sample_option) => Err(OptionError::NotApplicable {
                option: sample_option.into(),
                subject: "a table of states, whose rows are not samples".into(),
            }),
            None => Ok(()),
        }
    }
}

/// Checks that the value of the option `option_name` is finite and not negative, if it is set.
fn validate_bits(option_name: &'static str, value: Option<f64>) -> Result<(), OptionError> {
    match value {
        Some(bits) if !(0.0..f64::INFINITY).contains(&bits) => Err(OptionError::out_of_range(
            option_name,
            bits,
            "a finite, non-negative number of bits",
        )),
        _ => Ok(()),
    }
}
