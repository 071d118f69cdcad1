//! Reads the directory that Kilosort writes and phy edits: each spike's sample index and cluster
//! id, and each cluster's label.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::options::{SpikeOptions, is_valid_sample_rate};
use super::trains::{Spike, SpikeTrains};
use crate::error::kind::ReadErrorKind;
use crate::error::line::LineError;
use crate::error::spike::SpikeError;
use crate::error::{ReadError, with_path};
use crate::numpy::npy::NpyReader;
use crate::source::Source;
use crate::text::records::{RecordReader, Separator};
use crate::text::token;

const PARAMETERS_FILE: &str = "params.py";
const TIMES_FILE: &str = "spike_times.npy";

/// The files of cluster ids, in order of priority: after curation, then before it.
const CLUSTER_FILES: [&str; 2] = ["spike_clusters.npy", "spike_templates.npy"];

/// The files of labels, in order of priority: phy's, phy's legacy file, then Kilosort's.
const LABEL_FILES: [&str; 3] = ["cluster_group.tsv", "cluster_groups.csv", "cluster_KSLabel.tsv"];

/// The label of a cluster that the label file omits.
const DEFAULT_LABEL: &str = "unsorted";

/// Returns the spike sorter's directory, if `path` is a directory or one of its main files.
pub(super) fn find_directory(path: &Path) -> Option<&Path> {
    if path.file_name().is_some_and(|name| name == PARAMETERS_FILE || name == TIMES_FILE) {
        path.parent()
    } else {
        path.is_dir().then_some(path)
    }
}

/// Lists the files in `directory` that [`read_spikes`] may read.
pub(super) fn list_files(directory: &Path) -> Vec<PathBuf> {
    [PARAMETERS_FILE, TIMES_FILE]
        .iter()
        .chain(&CLUSTER_FILES)
        .chain(&LABEL_FILES)
        .map(|file_name| directory.join(file_name))
        .collect()
}

/// Reads one spike train per cluster, in order of cluster id.
pub(super) fn read_spikes(
    directory: &Path,
    options: &SpikeOptions,
) -> Result<SpikeTrains, ReadError> {
    let sample_indices = read_vector(directory, &[TIMES_FILE])?;
    let cluster_ids = read_vector(directory, &CLUSTER_FILES)?;
    let time_count = sample_indices.len();
    let cluster_count = cluster_ids.len();
    if time_count != cluster_count {
        return Err(ReadError::new(
            directory,
            SpikeError::LengthMismatch { time_count, cluster_count },
        ));
    }
    if sample_indices.iter().chain(&cluster_ids).any(|value| value.fract() != 0.0) {
        return Err(ReadError::new(directory, SpikeError::NonIntegerValues));
    }
    let sample_rate = match options.sample_rate {
        Some(sample_rate) => sample_rate,
        None => read_sample_rate(directory)?,
    };
    let mut trains_by_id = FxHashMap::<i64, Vec<Spike>>::default();
    for (sample_index, cluster_id) in sample_indices.into_iter().zip(cluster_ids) {
        let spike = Spike { time_seconds: sample_index / sample_rate, trial_index: 0 };
        trains_by_id.entry(cluster_id as i64).or_default().push(spike);
    }
    let mut spikes = SpikeTrains::default();
    for (cluster_id, train) in BTreeMap::from_iter(trains_by_id) {
        spikes.unit_names.push(cluster_id.to_string());
        spikes.trains.push(train);
    }
    let unit_labels = read_unit_labels(directory, &spikes.unit_names)?;
    spikes.filter_by_label(&unit_labels, options).map_err(|error| ReadError::new(directory, error))
}

/// Returns the path of the first of `file_names` that exists in `directory`.
fn find_file(directory: &Path, file_names: &[&str]) -> Option<PathBuf> {
    file_names.iter().map(|file_name| directory.join(file_name)).find(|path| path.exists())
}

/// Reads the first of `file_names` that exists as a `.npy` vector.
fn read_vector(directory: &Path, file_names: &[&str]) -> Result<Vec<f64>, ReadError> {
    let path = find_file(directory, file_names).ok_or_else(|| {
        ReadError::new(directory, SpikeError::MissingFile { file_name: file_names[0].into() })
    })?;
    with_path(&path, || Ok(NpyReader::new(File::open(&path)?)?.read_vector()?.into_reals()))
}

fn read_sample_rate(directory: &Path) -> Result<f64, ReadError> {
    let path = find_file(directory, &[PARAMETERS_FILE])
        .ok_or_else(|| ReadError::new(directory, SpikeError::MissingSampleRate))?;
    with_path(&path, || {
        let script = Source::open(&path, None)?.read_text()?;
        Ok(parse_sample_rate(&String::from_utf8_lossy(&script))?)
    })
}

/// Parses the last assignment to `sample_rate` in a Python `script`, which must be a literal.
fn parse_sample_rate(script: &str) -> Result<f64, SpikeError> {
    let expression = script
        .lines()
        .rev()
        .find_map(|line| {
            let value = line.trim().strip_prefix("sample_rate")?.trim_start().strip_prefix('=')?;
            Some(value.split('#').next()?.trim())
        })
        .unwrap_or_default();
    match expression.replace('_', "").parse() {
        Ok(sample_rate) if is_valid_sample_rate(sample_rate) => Ok(sample_rate),
        _ => Err(SpikeError::UnparsableSampleRate { expression: expression.into() }),
    }
}

/// Reads the label of each of `unit_names`, or no labels if `directory` has no label file.
fn read_unit_labels(directory: &Path, unit_names: &[String]) -> Result<Vec<String>, ReadError> {
    let Some(path) = find_file(directory, &LABEL_FILES) else { return Ok(Vec::new()) };
    let labels_by_id = with_path(&path, || parse_labels(&Source::open(&path, None)?.read_text()?))?;
    let get_label = |name| labels_by_id.get(name).map_or(DEFAULT_LABEL, String::as_str).to_owned();
    Ok(unit_names.iter().map(get_label).collect())
}

/// Parses a table of cluster ids and labels, with a header. Empty labels are skipped.
fn parse_labels(text: &[u8]) -> Result<FxHashMap<String, String>, ReadErrorKind> {
    let mut records = RecordReader::new(text, Separator::detect(text));
    let header = records.next().map(|record| record.parse_names()).unwrap_or_default();
    let find_column =
        |names: &[&str]| names.iter().find_map(|name| header.iter().position(|cell| cell == name));
    let make_error =
        || ReadErrorKind::InvalidLine { line: 1, cause: LineError::ClusterLabelHeader };
    let id_column = find_column(&["cluster_id", "id"]).ok_or_else(make_error)?;
    let label_column = find_column(&["group", "KSLabel"]).ok_or_else(make_error)?;
    let mut labels_by_id = FxHashMap::default();
    for record in records {
        if let Some(id) = record.cells.get(id_column)
            && let Some(label) = record.cells.get(label_column).map(token::parse_name)
            && !label.is_empty()
        {
            labels_by_id.insert(token::parse_name(id), label);
        }
    }
    Ok(labels_by_id)
}
