//! The trait that is registered for a network family.

use maxent_core::Values;
use serde::de::DeserializeOwned;

use super::info::FamilyInfo;
use super::model::NetworkModel;
use super::statistics::NetworkStatistics;
use crate::diagnostics::Error;
use crate::network::error::FitError;
use crate::network::options::ResolvedOptions;
use crate::network::sums::SufficientStatistics;

/// A family of maximum entropy models on networks, such as Ising models or Gaussians.
///
/// With only the required items, a family gets tree and GSP searches, cross-validation, the
/// bootstrap, saving, scoring, export and a report.
pub trait NetworkFamily: 'static {
    /// The family's names and properties.
    const INFO: &'static FamilyInfo;

    /// The statistics of some samples, which may borrow them.
    type Statistics<'data>: NetworkStatistics + 'data;

    /// The keys of the model file that only this family has.
    type Parameters: NetworkModel + DeserializeOwned;

    /// Computes the statistics of `values`.
    ///
    /// # Errors
    ///
    /// Fails if the values or the options are invalid for the family.
    fn compute_statistics<'data>(
        values: &'data Values,
        options: &ResolvedOptions,
    ) -> Result<Self::Statistics<'data>, Error>;

    /// Computes the statistics of one fold's training samples. The default treats them as any data.
    ///
    /// # Errors
    ///
    /// See [`Self::compute_statistics`].
    fn compute_fold_statistics<'data>(
        values: &'data Values,
        options: &ResolvedOptions,
    ) -> Result<Self::Statistics<'data>, Error> {
        Self::compute_statistics(values, options)
    }

    /// Estimates the bytes that one search of `values` needs. It is called before any other work.
    ///
    /// # Errors
    ///
    /// Fails if the job exceeds a limit of the family. The driver checks the available memory.
    fn estimate_search_bytes(values: &Values, _options: &ResolvedOptions) -> Result<f64, Error> {
        Ok(8.0 * values.variable_count() as f64 * values.sample_count() as f64)
    }

    /// Computes the sums from which [`Self::with_sum_statistics`] fits without the samples.
    ///
    /// # Errors
    ///
    /// Fails if the values are invalid for the family. The default always fails.
    fn compute_sums(_values: &Values) -> Result<SufficientStatistics, Error> {
        Err(FitError::UnsupportedSums.into())
    }

    /// Calls `run` with the statistics that `sums` give for `variable_count` variables.
    ///
    /// # Errors
    ///
    /// Fails if the sums are invalid or do not suffice for the search. The default always fails.
    fn with_sum_statistics<Output>(
        _sums: &SufficientStatistics,
        _variable_count: usize,
        _options: &ResolvedOptions,
        _run: impl FnOnce(&Self::Statistics<'_>) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        Err(FitError::UnsupportedSums.into())
    }
}
