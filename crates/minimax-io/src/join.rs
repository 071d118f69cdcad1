//! Concatenates several recordings, matching their variables by name.

use std::path::Path;

use maxent_core::diagnostic::Warning;
use maxent_core::transform::Binarization;
use maxent_core::{
    BinarySamples, Coding, Dataset, RealSamples, SampleMetadata, Values, bits, message,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::kind::ReadErrorKind;
use crate::error::{ReadError, with_path};
use crate::input::{Input, InputSource};
use crate::memory::check_memory;
use crate::name_index::NameIndex;
use crate::options::{Expected, ReadOptions};
use crate::read::read_input;
use crate::request::ReadRequest;
use crate::warning::ReadWarning;

/// The data of one input.
struct Recording<'a> {
    path: &'a Path,
    data: Dataset,
}

/// The values of a binary recording.
struct BinaryPart<'a> {
    samples: &'a BinarySamples,
    coding: Coding,
}

/// The variables that all recordings have.
#[derive(Default)]
struct SharedVariables {
    names: Vec<String>,
    /// `indices[v][r]` is the index of shared variable `v` in recording `r`.
    indices: Vec<Vec<usize>>,
    /// The number of variables that some recording lacks.
    excluded_count: usize,
}

/// Reads each of `inputs` as [`read_dataset`](crate::read_dataset) does, and concatenates them.
///
/// The variables are matched by name, and ordered as in the first input. Each input is binarized
/// separately, and becomes one segment of the metadata. A variable in `options.drop` must occur in
/// at least one input.
///
/// # Errors
///
/// Fails if `inputs` is empty, if an input cannot be read, if the variables differ and
/// `options.common` is not set, or if binary inputs have more than two values in total.
pub fn read_recordings(
    inputs: &[impl Input],
    options: &ReadOptions,
    expected: Expected,
) -> Result<Dataset, ReadError> {
    read_concatenated(inputs, ReadRequest::new(options, expected))
}

/// Implements [`read_recordings`] for any `request`.
pub(crate) fn read_concatenated(
    inputs: &[impl Input],
    request: ReadRequest,
) -> Result<Dataset, ReadError> {
    let inputs: Vec<InputSource> = inputs.iter().map(Input::as_source).collect();
    let recordings = match inputs[..] {
        [] => return Err(ReadError::new(Path::new(""), ReadErrorKind::NoTable)),
        [input] => return read_input(input, request),
        _ => read_separately(&inputs, request)?,
    };
    let shared = match_variables(&recordings, request.options.common)?;
    with_path(recordings[0].path, || {
        let values = concatenate_values(&recordings, &shared.indices)?;
        let mut data = Dataset::new(shared.names, values)?;
        data.has_names = recordings[0].data.has_names;
        data.metadata = concatenate_metadata(&recordings);
        data.binarizations = collect_binarizations(&recordings, &shared.indices);
        data.warnings = collect_warnings(&recordings);
        if shared.excluded_count > 0 {
            let variable_count = shared.excluded_count;
            data.warnings.push(ReadWarning::UnsharedVariables { variable_count }.into());
        }
        Ok(data)
    })
}

/// Reads each input. A variable in `drop` may be absent from some inputs, but not from all.
fn read_separately<'a>(
    inputs: &[InputSource<'a>],
    request: ReadRequest,
) -> Result<Vec<Recording<'a>>, ReadError> {
    let mut recordings = Vec::new();
    let mut absence_counts = FxHashMap::<String, usize>::default();
    for &input in inputs {
        let mut options = request.options.clone();
        let data = loop {
            match read_input(input, ReadRequest { options: &options, ..request }) {
                Err(ReadError { kind: ReadErrorKind::UnknownVariable { name, .. }, .. })
                    if options.drop.contains(&name)
                        && absence_counts.get(&name).unwrap_or(&0) + 1 < inputs.len() =>
                {
                    options.drop.retain(|dropped_name| *dropped_name != name);
                    *absence_counts.entry(name).or_default() += 1;
                }
                result => break result?,
            }
        };
        recordings.push(Recording { path: input.get_display_path(), data });
    }
    Ok(recordings)
}

/// Matches variables by name. Fails if a recording lacks one, unless `keeps_common` is set.
fn match_variables(
    recordings: &[Recording],
    keeps_common: bool,
) -> Result<SharedVariables, ReadError> {
    let name_indices: Vec<NameIndex> =
        recordings.iter().map(|recording| NameIndex::new(recording.data.names())).collect();
    let mut shared = SharedVariables::default();
    for name in recordings[0].data.names() {
        if let Some(indices) = name_indices.iter().map(|name_index| name_index.find(name)).collect()
        {
            shared.names.push(name.clone());
            shared.indices.push(indices);
        }
    }
    // Default names are indices, which do not identify a variable across recordings.
    let has_common_variables =
        !shared.names.is_empty() && recordings.iter().all(|recording| recording.data.has_names);
    let mut excluded_names = FxHashSet::default();
    for name in recordings.iter().flat_map(|recording| recording.data.names()) {
        let Some(index) = name_indices.iter().position(|name_index| !name_index.contains(name))
        else {
            continue;
        };
        if !(keeps_common && has_common_variables) {
            let kind = ReadErrorKind::UnsharedVariable { name: name.clone(), has_common_variables };
            return Err(ReadError::new(recordings[index].path, kind));
        }
        excluded_names.insert(name);
    }
    shared.excluded_count = excluded_names.len();
    Ok(shared)
}

/// Concatenates the shared variables. The result is binary if every recording is.
fn concatenate_values(
    recordings: &[Recording],
    variable_indices: &[Vec<usize>],
) -> Result<Values, ReadErrorKind> {
    let sample_count = recordings.iter().map(|recording| recording.data.sample_count()).sum();
    let binary_parts: Option<Vec<BinaryPart>> = recordings
        .iter()
        .map(|recording| match recording.data.values() {
            Values::Binary(samples, coding) => Some(BinaryPart { samples, coding: *coding }),
            Values::Real(_) => None,
        })
        .collect();
    if let Some(parts) = binary_parts {
        return concatenate_binary(&parts, variable_indices, sample_count);
    }
    let variable_count = variable_indices.len();
    check_memory(16.0 * variable_count as f64 * sample_count as f64)?;
    let parts: Vec<_> =
        recordings.iter().map(|recording| recording.data.values().to_real()).collect();
    Ok(Values::Real(RealSamples::from_rows(variable_count, sample_count, |variable, row| {
        let mut start = 0;
        for (part, &index) in parts.iter().zip(&variable_indices[variable]) {
            row[start..][..part.samples()].copy_from_slice(part.row(index));
            start += part.samples();
        }
    })))
}

fn concatenate_binary(
    parts: &[BinaryPart],
    variable_indices: &[Vec<usize>],
    sample_count: usize,
) -> Result<Values, ReadErrorKind> {
    let mut levels: Vec<f64> =
        parts.iter().flat_map(|part| [part.coding.silent, part.coding.active]).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    if levels.len() > 2 {
        return Err(ReadErrorKind::InconsistentCoding { levels });
    }
    let coding = Coding { silent: levels[0], active: levels[levels.len() - 1] };
    let samples =
        BinarySamples::from_rows(variable_indices.len(), sample_count, |variable, row| {
            let mut start = 0;
            for (part, &index) in parts.iter().zip(&variable_indices[variable]) {
                let words = part.samples.row(index);
                let length = part.samples.samples();
                // A constant recording has no set bits, even if its value is the active level.
                if part.coding.silent > coding.silent {
                    bits::copy_bits(&vec![u64::MAX; words.len()], 0..length, row, start);
                } else {
                    bits::copy_bits(words, 0..length, row, start);
                }
                start += length;
            }
        });
    Ok(Values::Binary(samples, coding))
}

/// Concatenates the metadata, with one segment per recording. A list is kept only if every
/// recording has it.
fn concatenate_metadata(recordings: &[Recording]) -> SampleMetadata {
    let concatenate_lists = |get_list: fn(&SampleMetadata) -> &[String]| {
        let lists: Vec<&[String]> =
            recordings.iter().map(|recording| get_list(&recording.data.metadata)).collect();
        if lists.iter().any(|list| list.is_empty()) { Vec::new() } else { lists.concat() }
    };
    let mut segments = Vec::new();
    let mut start = 0;
    for recording in recordings {
        let end = start + recording.data.sample_count();
        segments.push(start..end);
        start = end;
    }
    SampleMetadata {
        groups: concatenate_lists(|metadata| &metadata.groups),
        row_names: concatenate_lists(|metadata| &metadata.row_names),
        state_labels: concatenate_lists(|metadata| &metadata.state_labels),
        segments,
    }
}

/// Returns each recording's thresholds for the shared variables, or no entries if no recording
/// was binarized.
fn collect_binarizations(
    recordings: &[Recording],
    variable_indices: &[Vec<usize>],
) -> Vec<Binarization> {
    if recordings.iter().all(|recording| recording.data.binarizations.is_empty()) {
        return Vec::new();
    }
    let mut binarizations = Vec::new();
    for (recording_index, recording) in recordings.iter().enumerate() {
        let binarization = recording.data.binarizations.first();
        let thresholds = variable_indices
            .iter()
            .map(|indices| binarization?.thresholds[indices[recording_index]])
            .collect();
        binarizations.push(Binarization { thresholds });
    }
    binarizations
}

/// Returns the warnings of all recordings, each prefixed with its path.
fn collect_warnings(recordings: &[Recording]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for recording in recordings {
        let path = recording.path.display();
        warnings.extend(recording.data.warnings.iter().map(|warning| Warning {
            code: warning.code.clone(),
            message: message!["{path}: ", warning.message.clone()],
        }));
    }
    warnings
}
