//! Builds a data set from a raw array: orientation, selection, missing values and coding.

mod axes;
mod coding;
mod transpose;
mod variable_matrix;

use maxent_core::diagnostic::Warning;
use maxent_core::{Dataset, SampleMetadata};

use self::axes::Axes;
use self::coding::{ElementLocator, encode_values};
use self::variable_matrix::VariableMatrix;
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::error::location::CellLocation;
use crate::limits::{MAX_SAMPLES, MAX_VARIABLES};
use crate::memory::check_memory;
use crate::options::{Axis, MissingPolicy};
use crate::raw_array::{RawArray, Storage, VariableNames, make_index_names};
use crate::request::ReadRequest;
use crate::warning::ReadWarning;

/// A sparse array with more elements per stored entry than this is treated as corrupt.
const MAX_ELEMENTS_PER_ENTRY: f64 = 1e6;

/// The sparsity check assumes at least this many entries, so that it accepts small empty arrays.
const MIN_ASSUMED_ENTRIES: usize = 16;

/// Converts `array` to a data set, as `request` specifies.
pub(crate) fn build_dataset(
    mut array: RawArray,
    request: ReadRequest,
) -> Result<Dataset, ReadErrorKind> {
    let variable_axis = resolve_orientation(&array, request)?;
    let axes = Axes::new(&array.shape, array.column_major, variable_axis);
    let variable_count = axes.variable_count();
    let sample_count = axes.sample_count();
    if variable_count > MAX_VARIABLES {
        return Err(ReadErrorKind::TooManyVariables { variable_count });
    }
    if sample_count > MAX_SAMPLES {
        return Err(ReadErrorKind::TooManySamples { sample_count });
    }
    let mut variables = match array.variable_names {
        Some(variables) if variables.axis == variable_axis => variables,
        _ => VariableNames {
            names: make_index_names(variable_count),
            axis: variable_axis,
            is_explicit: false,
            is_selected: false,
        },
    };
    let sparse_entry_count = match &array.storage {
        Storage::Sparse { entries, .. } => Some(entries.len()),
        Storage::Dense(_) => None,
    };

    let mut matrix = VariableMatrix::new(array.storage, axes)?;
    let mut group_variable = None;
    if !variables.is_selected {
        request.override_names(&mut variables.names)?;
        matrix.selected_variables =
            request.select_variables(&variables.names, &array.column_headers)?;
        group_variable = request.find_group_column(&variables.names)?;
        matrix.selected_variables.retain(|&variable| Some(variable) != group_variable);
    }
    let element_count = matrix.selected_variables.len().max(1) as f64 * sample_count as f64;
    check_memory(element_count / 8.0)?;
    if let Some(entry_count) = sparse_entry_count
        && element_count > MAX_ELEMENTS_PER_ENTRY * entry_count.max(MIN_ASSUMED_ENTRIES) as f64
    {
        return Err(Corruption::ExcessiveSparsity { shape: array.shape, entry_count }.into());
    }
    if let Some(variable) = group_variable {
        array.sample_labels = format_groups(&matrix, variable)?;
    }
    let names: Vec<String> = matrix
        .selected_variables
        .iter()
        .map(|&variable| std::mem::take(&mut variables.names[variable]))
        .collect();

    let mut metadata = build_metadata(array.sample_labels, array.row_names, request);
    let coded = match matrix.detect_stored_coding() {
        Some(coding) if request.options.binarize.is_none() => matrix.into_binary(coding).into(),
        _ => {
            // Each thread, and this one, can hold one row of `f64`.
            check_memory(8.0 * sample_count as f64 * (1 + rayon::current_num_threads()) as f64)?;
            if request.options.missing == MissingPolicy::Drop {
                matrix.drop_incomplete_samples();
            }
            if let Some(samples) = &matrix.selected_samples {
                select_metadata(&mut metadata, samples, request);
                let dropped_count = sample_count - samples.len();
                array.warnings.push(ReadWarning::DroppedSamples { dropped_count, sample_count });
            }
            let locator =
                ElementLocator { variable_axis, names: &names, line_numbers: &array.line_numbers };
            encode_values(matrix, request, &locator)?
        }
    };
    let mut dataset = Dataset::new(names, coded.values)?;
    dataset.has_names = variables.is_explicit || !request.options.names.is_empty();
    dataset.metadata = metadata;
    dataset.binarizations.extend(coded.binarization);
    dataset.warnings = array.warnings.into_iter().map(Warning::from).collect();
    Ok(dataset)
}

/// Returns the axis of the variables: the one in the options, or columns if that is unambiguous.
fn resolve_orientation(array: &RawArray, request: ReadRequest) -> Result<Axis, ReadErrorKind> {
    if let Some(axis) = request.options.variables {
        return Ok(axis);
    }
    // A header of column indices, which pandas writes by default, does not imply an orientation.
    let has_names = array.variable_names.as_ref().is_some_and(|variables| {
        variables.is_explicit && variables.names != make_index_names(variables.names.len())
    });
    let known_counts = [request.expected.variable_names.len(), request.options.names.len()];
    if let [row_count, column_count] = array.shape[..]
        && !array.requires_orientation
        && (has_names || column_count <= row_count || known_counts.contains(&column_count))
    {
        return Ok(Axis::Columns);
    }
    Err(ReadErrorKind::AmbiguousOrientation { shape: array.shape.clone() })
}

/// Formats the values of `group_variable` as group names. Fails if one is missing.
fn format_groups(
    matrix: &VariableMatrix,
    group_variable: usize,
) -> Result<Vec<String>, ReadErrorKind> {
    check_memory(64.0 * matrix.sample_count() as f64)?;
    let mut scratch = Vec::new();
    let values = matrix.get_row(group_variable, &mut scratch);
    if let Some(sample) = values.iter().position(|value| value.is_nan()) {
        return Err(ReadErrorKind::MissingGroup { location: CellLocation::ArraySample { sample } });
    }
    Ok(values.iter().map(|value| (value + 0.0).to_string()).collect())
}

/// Stores `sample_labels` as groups, as state labels, or as both if a group column labels states.
fn build_metadata(
    sample_labels: Vec<String>,
    row_names: Vec<String>,
    request: ReadRequest,
) -> SampleMetadata {
    let mut metadata = SampleMetadata { row_names, ..SampleMetadata::default() };
    if request.expected.rows_are_states {
        metadata.state_labels.clone_from(&sample_labels);
    }
    if request.options.groups.is_some() {
        metadata.groups = sample_labels;
    }
    metadata
}

/// Restricts `metadata` to `samples`. Unnamed states and rows are named by their original indices,
/// so that results can be traced to the input.
fn select_metadata(metadata: &mut SampleMetadata, samples: &[usize], request: ReadRequest) {
    let select_labels = |labels: &mut Vec<String>| {
        *labels = samples
            .iter()
            .map(|&sample| labels.get(sample).cloned().unwrap_or_else(|| sample.to_string()))
            .collect();
    };
    if metadata.has_groups() {
        select_labels(&mut metadata.groups);
    }
    if request.expected.rows_are_states {
        select_labels(&mut metadata.state_labels);
    }
    if request.expected.keeps_row_names {
        select_labels(&mut metadata.row_names);
    }
}
