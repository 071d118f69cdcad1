//! The errors that are specific to reading spike times.

use std::collections::BTreeMap;

use maxent_core::diagnostic::{Diagnostic, Message, option};
use maxent_core::message;

use crate::display::{format_excerpt, format_label_counts, format_name_excerpts};

/// Why spike times could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's documentation describes its fields")]
pub enum SpikeError {
    /// The option `sample_rate` is not positive and finite.
    InvalidSampleRate { sample_rate: f64 },
    /// Units are selected by label, but the input has no labels.
    NoLabels,
    /// Every unit is excluded; `label_counts` has the number of units with each label.
    NoUnitsSelected { label_counts: BTreeMap<String, usize> },
    /// An HDF5 file has no NWB units table.
    NoUnitsTable,
    /// A sample rate is given for an NWB file, whose times are in seconds.
    SampleRateForNwb,
    /// A spike sorter's directory lacks the required file `file_name`.
    MissingFile { file_name: String },
    /// A spike sorter's directory has `time_count` spike times but `cluster_count` cluster ids.
    LengthMismatch { time_count: usize, cluster_count: usize },
    /// A spike sorter's spike times or cluster ids are not integers.
    NonIntegerValues,
    /// No sample rate is given, and a spike sorter's directory has no `params.py`.
    MissingSampleRate,
    /// `params.py` assigns `expression`, which is not a positive literal, to `sample_rate`.
    UnparsableSampleRate { expression: String },
    /// A table has no row with a unit and a time.
    NoSpikeRows,
    /// The unit and time columns cannot be identified among `column_names`.
    AmbiguousColumns { column_names: Vec<String> },
    /// The name of the time `column` implies a unit that needs a sample rate.
    UnknownTimeUnit { column: String },
}

impl Diagnostic for SpikeError {
    fn to_message(&self) -> Message {
        let set_sample_rate = message!["set the sample rate in Hz with ", option("sample_rate")];
        match self {
            Self::InvalidSampleRate { sample_rate } => {
                message![option("sample_rate"), " is {sample_rate}, but must be finite and above 0"]
            }
            Self::NoLabels => {
                message!["its units have no labels"].with_fix(message!["omit ", option("labels")])
            }
            Self::NoUnitsSelected { label_counts } => {
                message!["no unit is selected; the labels are ", format_label_counts(label_counts)]
                    .with_fix(message!["select some with ", option("labels")])
            }
            Self::NoUnitsTable => "it has no NWB units table with spike times, at /units".into(),
            Self::SampleRateForNwb => message!["NWB times are in seconds"]
                .with_fix(message!["omit ", option("sample_rate")]),
            Self::MissingFile { file_name } => {
                message!["it has no {file_name}"].with_fix("pass the output directory of Kilosort")
            }
            Self::LengthMismatch { time_count, cluster_count } => {
                message!["it has {time_count} spike times but {cluster_count} cluster ids"]
                    .with_fix("copy it again")
            }
            Self::NonIntegerValues => "its spike times and cluster ids must be integers".into(),
            Self::MissingSampleRate => message!["it has no params.py"].with_fix(set_sample_rate),
            Self::UnparsableSampleRate { expression } => {
                let expression = format_excerpt(expression);
                message!["it sets sample_rate to `{expression}`, which is not a positive number"]
                    .with_fix(set_sample_rate)
            }
            Self::NoSpikeRows => "it has no rows with a unit and a time".into(),
            Self::AmbiguousColumns { column_names } => {
                message!["its columns are ", format_name_excerpts(column_names)].with_fix(message![
                    "name the unit and time columns with ",
                    option("unit_column"),
                    " and ",
                    option("time_column")
                ])
            }
            Self::UnknownTimeUnit { column } => {
                let column = format_excerpt(column);
                message!["the column `{column}` is not in seconds"].with_fix(set_sample_rate)
            }
        }
    }
}
