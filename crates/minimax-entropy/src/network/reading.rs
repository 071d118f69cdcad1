//! Reading data for use with a fitted network.

use maxent_core::Dataset;
use minimax_io::{
    Expected, Input, MissingPolicy, ReadError, ReadErrorKind, ReadOptions, read_matrix,
    read_recordings,
};

use super::error::FitError;
use super::family::DataKind;
use super::model::Model;
use super::warnings::FitWarning;
use crate::diagnostics::{DataError, Error};

/// Reads a covariance or correlation matrix. Matrices cannot be joined.
pub(super) fn read_single_matrix(
    inputs: &[impl Input],
    options: &ReadOptions,
) -> Result<Dataset, Error> {
    match inputs {
        [input] => Ok(read_matrix(input.as_source(), options)?),
        [] => Err(DataError::NoInput.into()),
        _ => Err(FitError::MultipleMatrices { input_count: inputs.len() }.into()),
    }
}

impl Model {
    /// Reads data for use with this model. Columns that the model lacks are skipped, and data that
    /// is not binary is binarized as the model's training data was.
    ///
    /// # Errors
    ///
    /// Fails if an input cannot be read, or if a binary model's data has a third value.
    pub fn read_data(
        &self,
        inputs: &[impl Input],
        options: &ReadOptions,
    ) -> Result<Dataset, Error> {
        let saved_threshold = self.settings.reading.binarize;
        let expected = Expected {
            requires_binary: self.family().data_kind == DataKind::Binary,
            fallback_binarize: saved_threshold,
            variable_names: &self.list_names(),
            ..Expected::default()
        };
        let mut data = read_recordings(inputs, options, expected)?;
        if let (Some(actual), Some(expected)) = (options.binarize, saved_threshold)
            && actual != expected
        {
            data.warnings.push(FitWarning::DifferentThreshold { actual, expected }.into());
        }
        Ok(data)
    }

    /// Reads data for a report. What `options` leave ambiguous is read as the training data was.
    ///
    /// # Errors
    ///
    /// See [`Self::read_data`].
    pub fn read_report_data(
        &self,
        inputs: &[impl Input],
        options: &ReadOptions,
    ) -> Result<Dataset, Error> {
        let saved = &self.settings.reading;
        let mut attempt = options.clone();
        if saved.missing == MissingPolicy::Drop {
            attempt.missing = MissingPolicy::Drop;
        }
        if attempt.groups.is_none() {
            attempt.groups.clone_from(&saved.groups);
        }
        loop {
            let result = if self.settings.covariance {
                read_single_matrix(inputs, &attempt)
            } else {
                self.read_data(inputs, &attempt)
            };
            let Err(Error::Read(ReadError { kind, .. })) = &result else { return result };
            match kind {
                ReadErrorKind::AmbiguousOrientation { .. }
                    if attempt.variables.is_none() && saved.variables.is_some() =>
                {
                    attempt.variables = saved.variables;
                }
                ReadErrorKind::AmbiguousArray { .. } | ReadErrorKind::AmbiguousSheet { .. }
                    if attempt.array.is_none() && saved.array.is_some() =>
                {
                    attempt.array.clone_from(&saved.array);
                }
                ReadErrorKind::UnknownVariable { name, .. }
                    if options.groups.is_none() && attempt.groups.as_ref() == Some(name) =>
                {
                    attempt.groups = None;
                }
                _ => return result,
            }
        }
    }
}
