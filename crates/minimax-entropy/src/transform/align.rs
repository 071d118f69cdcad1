//! Alignment of data to a model's variables: their order and, for binary data, their coding.

use std::borrow::Cow;
use std::slice;

use maxent_core::{BinarySamples, Coding, Dataset, RealSamples, Values};
use minimax_io::NameIndex;

use crate::diagnostics::{CommonWarning, DataError, Error, Warning};

/// Returns the index in `data` of each of a model's `variable_names`.
///
/// Variables are matched by name, or by position if the counts are equal and one side has no names.
/// A match by position of named data is added to `warnings`.
///
/// # Errors
///
/// Returns [`DataError::MissingVariables`] if `data` lacks any.
pub fn match_variables(
    variable_names: &[String],
    data: &Dataset,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<usize>, Error> {
    let name_index = NameIndex::new(data.names());
    let indices: Vec<Option<usize>> =
        variable_names.iter().map(|name| name_index.find(name)).collect();
    let missing_count = indices.iter().filter(|index| index.is_none()).count();
    if data.variable_count() == variable_names.len() {
        let has_index_names =
            variable_names.iter().enumerate().all(|(index, name)| *name == index.to_string());
        let is_positional_model = has_index_names && missing_count == indices.len();
        if data.has_names && is_positional_model {
            warnings.push(CommonWarning::MatchedByPosition.into());
        }
        if !data.has_names || is_positional_model {
            return Ok((0..indices.len()).collect());
        }
    }
    match indices.iter().position(Option::is_none) {
        Some(first) => {
            let first_name = variable_names[first].clone();
            Err(DataError::MissingVariables { first_name, missing_count }.into())
        }
        None => Ok(indices.into_iter().flatten().collect()),
    }
}

/// Returns the samples of `variable_names`, for a binary model with the values `coding`.
///
/// # Errors
///
/// Returns [`Error::Data`] if `data` is not binary, lacks a variable, or has a single value that is
/// not in `coding`.
pub fn align_binary<'a>(
    variable_names: &[String],
    coding: Coding,
    data: &'a Dataset,
    warnings: &mut Vec<Warning>,
) -> Result<Cow<'a, BinarySamples>, Error> {
    let &Values::Binary(ref samples, data_coding) = data.values() else {
        return Err(DataError::NotBinary.into());
    };
    let indices = match_variables(variable_names, data, warnings)?;
    let sample_count = samples.samples();
    // Data with a single value has no set bits, whichever of the model's values that is.
    if data_coding.silent == data_coding.active {
        let value = data_coding.silent;
        if value != coding.silent && value != coding.active {
            return Err(DataError::UnknownBinaryValue { value, coding }.into());
        }
        let is_active = value == coding.active;
        return Ok(Cow::Owned(BinarySamples::from_fn(indices.len(), sample_count, |_, _| {
            is_active
        })));
    }
    if data_coding != coding {
        warnings
            .push(CommonWarning::DifferentCoding { actual: data_coding, expected: coding }.into());
    }
    if is_identity(&indices, samples.variables()) {
        return Ok(Cow::Borrowed(samples));
    }
    Ok(Cow::Owned(samples.select(&indices, slice::from_ref(&(0..sample_count)))))
}

/// Returns the samples of `variable_names`, as real numbers.
///
/// # Errors
///
/// Returns [`DataError::MissingVariables`] if `data` lacks any.
pub fn align_real<'a>(
    variable_names: &[String],
    data: &'a Dataset,
    warnings: &mut Vec<Warning>,
) -> Result<Cow<'a, RealSamples>, Error> {
    let indices = match_variables(variable_names, data, warnings)?;
    let samples = data.values().to_real();
    if is_identity(&indices, samples.variables()) {
        return Ok(samples);
    }
    Ok(Cow::Owned(samples.select(&indices, slice::from_ref(&(0..samples.samples())))))
}

fn is_identity(indices: &[usize], variable_count: usize) -> bool {
    indices.iter().copied().eq(0..variable_count)
}
