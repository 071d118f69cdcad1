//! Reads the table of a classifier, whose columns may be sparse or categorical.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use maxent_core::transform::Binarization;
use maxent_core::{Column, Frame, ShapeError};
use rustc_hash::FxHashMap;

use crate::categories::CategoryRegistry;
use crate::error::kind::ReadErrorKind;
use crate::error::{ReadError, with_path};
use crate::input::{Input, InputSource};
use crate::join::read_concatenated;
use crate::libsvm;
use crate::options::{Axis, ColumnRoles, Expected, ReadOptions};
use crate::read::read_source;
use crate::request::ReadRequest;
use crate::source::{FormatKind, Source};

/// Reads one libsvm file, or any `inputs` that [`read_recordings`](crate::read_recordings) accepts,
/// as a frame in which text columns are categorical. `roles` identifies special columns.
///
/// `options.binarize` computes its thresholds over all inputs together. It skips two-valued and
/// categorical columns, and an integer target.
///
/// # Errors
///
/// Fails as [`read_recordings`](crate::read_recordings) does, if a numeric column contains text, or
/// if `roles.categorical` names a column that the table lacks.
pub fn read_frame(
    inputs: &[impl Input],
    options: &ReadOptions,
    roles: ColumnRoles,
) -> Result<Frame, ReadError> {
    let path = inputs.first().map_or(Path::new(""), |input| input.as_source().get_display_path());
    let has_model = !roles.model_columns.is_empty();
    let categories = CategoryRegistry::new(roles);
    let mut table_options = ReadOptions { binarize: None, ..options.clone() };
    if !table_options.columns.is_empty() {
        table_options.columns.extend(roles.target.map(String::from));
    }
    let request = ReadRequest {
        options: &table_options,
        expected: Expected {
            variable_names: roles.model_columns,
            keeps_row_names: has_model,
            ..Expected::default()
        },
        categories: Some(&categories),
    };
    let can_declare_categorical = !has_model && options.variables != Some(Axis::Rows);
    let frame = read_encoded_frame(inputs, path, request).map_err(|error| match error.kind {
        ReadErrorKind::NonNumericCell { location, text, variable: Some(column) }
            if can_declare_categorical =>
        {
            ReadError { kind: ReadErrorKind::NonNumericFeature { location, text, column }, ..error }
        }
        _ => error,
    })?;
    with_path(path, || {
        options.validate()?;
        if !has_model
            && let Some(name) = roles.categorical.iter().find(|name| !frame.names().contains(name))
        {
            return Err(ReadErrorKind::from_unknown_variable(name, frame.names()));
        }
        let frame = decode_categories(frame, &categories)?;
        Ok(match options.binarize {
            Some(standard_deviations) => binarize_frame(frame, standard_deviations, &categories)?,
            None => frame,
        })
    })
}

/// Reads a frame whose text columns hold category codes. `first_path` identifies it in errors.
fn read_encoded_frame(
    inputs: &[impl Input],
    first_path: &Path,
    request: ReadRequest,
) -> Result<Frame, ReadError> {
    if let [input] = inputs
        && let InputSource::Path(path) = input.as_source()
    {
        return with_path(path, || {
            let source = Source::open(path, request.get_array_name())?;
            if source.format.kind == FormatKind::Libsvm {
                libsvm::read_frame(source.into_text()?, request)
            } else {
                Ok(Frame::try_from(&read_source(source, request)?)?)
            }
        });
    }
    let data = read_concatenated(inputs, request)?;
    Frame::try_from(&data).map_err(|error| ReadError::new(first_path, error))
}

/// Converts the columns of category codes, and those declared categorical, to categorical columns.
fn decode_categories(frame: Frame, categories: &CategoryRegistry) -> Result<Frame, ShapeError> {
    let row_count = frame.row_count();
    frame.map_columns(|name, column| {
        if let Some(category_names) = categories.take_categories(name) {
            let codes = column.to_numbers(row_count).unwrap_or_default();
            Column::Categories(category_names, codes.into_iter().map(|code| code as u32).collect())
        } else if categories.is_declared_categorical(name) {
            let (category_names, codes) = column.to_categories(row_count);
            Column::Categories(category_names, codes)
        } else {
            column
        }
    })
}

/// Binarizes the real-valued columns, except an integer target, and records the thresholds.
fn binarize_frame(
    frame: Frame,
    standard_deviations: f64,
    categories: &CategoryRegistry,
) -> Result<Frame, ShapeError> {
    let row_count = frame.row_count();
    let thresholds_by_name = Mutex::new(FxHashMap::<String, f64>::default());
    let mut frame = frame.map_columns(|name, column| {
        if !matches!(column, Column::Dense(_) | Column::Sparse(..)) {
            return column;
        }
        let values = column.to_numbers(row_count).unwrap_or_default();
        if categories.is_target(name) && values.iter().all(|value| value.fract() == 0.0) {
            return column;
        }
        let threshold = Binarization::compute_threshold(&values, standard_deviations);
        thresholds_by_name
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(name.into(), threshold);
        let states: Vec<f64> = values.iter().map(|&value| f64::from(value > threshold)).collect();
        Column::numbers(&states)
    })?;
    let thresholds_by_name =
        thresholds_by_name.into_inner().unwrap_or_else(PoisonError::into_inner);
    let thresholds =
        frame.names().iter().map(|name| thresholds_by_name.get(name).copied()).collect();
    let segment_count = frame.metadata.segments.len().max(1);
    frame.binarizations = vec![Binarization { thresholds }; segment_count];
    Ok(frame)
}
