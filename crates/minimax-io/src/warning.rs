//! The warnings that readers attach to their results.

use std::collections::BTreeMap;

use maxent_core::diagnostic::{Diagnostic, Message, Warning, option, option_value};
use maxent_core::message;

use crate::array_entry::{ArrayEntry, format_entries};
use crate::display::{format_excerpt, format_label_counts};

/// An assumption or conversion that a reader made. It converts into a [`Warning`], whose code is
/// the variant's name in snake_case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's documentation describes its fields")]
pub enum ReadWarning {
    /// The array `selected` was chosen automatically from a file that also has `unreadable` ones.
    UnreadableArrays { selected: ArrayEntry, unreadable: Vec<ArrayEntry> },
    /// `dropped_count` of `sample_count` samples had missing values.
    DroppedSamples { dropped_count: usize, sample_count: usize },
    /// The first line holds consecutive integers, so it could be a header, but it was read as data.
    PossibleHeader,
    /// The leading `column` was read as timestamps, and excluded.
    TimeColumn { column: String },
    /// The leading `column` was read as row identifiers, and excluded.
    IdentifierColumn { column: String },
    /// The leading numeric `column` of a classifier's table was read as row names, and excluded.
    RowNameColumn { column: String },
    /// `variable_count` variables were excluded because some recording lacks them.
    UnsharedVariables { variable_count: usize },
    /// A colour image was converted to greyscale.
    ColorConverted,
    /// An image has more bits per channel than the output images.
    BitDepthReduced,
    /// Transparent pixels were composited over the image's mean grey.
    TransparencyFilled,
    /// Units were excluded by label; `label_counts` has the number with each excluded label.
    ExcludedUnits { label_counts: BTreeMap<String, usize> },
    /// An NWB file's observation intervals were not applied.
    ObservationIntervals,
    /// The spike times of `trial_count` trials overlap, so they are relative to each trial.
    OverlappingTrials { trial_count: usize },
}

impl ReadWarning {
    /// Returns the stable identifier of this kind of warning.
    pub fn get_code(&self) -> &'static str {
        match self {
            Self::UnreadableArrays { .. } => "unreadable_arrays",
            Self::DroppedSamples { .. } => "dropped_samples",
            Self::PossibleHeader => "possible_header",
            Self::TimeColumn { .. } => "time_column",
            Self::IdentifierColumn { .. } => "identifier_column",
            Self::RowNameColumn { .. } => "row_name_column",
            Self::UnsharedVariables { .. } => "unshared_variables",
            Self::ColorConverted => "color_converted",
            Self::BitDepthReduced => "bit_depth_reduced",
            Self::TransparencyFilled => "transparency_filled",
            Self::ExcludedUnits { .. } => "excluded_units",
            Self::ObservationIntervals => "observation_intervals",
            Self::OverlappingTrials { .. } => "overlapping_trials",
        }
    }
}

impl Diagnostic for ReadWarning {
    fn to_message(&self) -> Message {
        match self {
            Self::UnreadableArrays { selected, unreadable } => message![
                "the data is {selected}; the file also contains ",
                format_entries(unreadable)
            ],
            Self::DroppedSamples { dropped_count, sample_count } => message![
                "{dropped_count} of {sample_count} samples had missing values and were dropped"
            ],
            Self::PossibleHeader => {
                let fix = message!["if it names the columns, set ", option_value("header", "yes")];
                message!["the first line holds consecutive integers, and was read as a sample"]
                    .with_fix(fix)
            }
            Self::TimeColumn { column } => {
                let column = format_excerpt(column);
                message![
                    "the column `{column}` is strictly increasing, so it was read as timestamps \
                     and is not a variable"
                ]
            }
            Self::IdentifierColumn { column } => {
                let column = format_excerpt(column);
                message![
                    "the column `{column}` holds distinct integers, so it was read as row names \
                     and is not a variable"
                ]
            }
            Self::RowNameColumn { column } => {
                let column = format_excerpt(column);
                message!["the column `{column}` was read as row names"]
                    .with_fix(message!["to use it as a variable, list it in ", option("columns")])
            }
            Self::UnsharedVariables { variable_count } => {
                message!["{variable_count} variables are not in every recording, and were excluded"]
            }
            Self::ColorConverted => "the image's colours were converted to greyscale".into(),
            Self::BitDepthReduced => {
                "the image has 16 bits per channel, and the results are written with 8".into()
            }
            Self::TransparencyFilled => {
                "the image's transparent pixels were filled with its mean grey".into()
            }
            Self::ExcludedUnits { label_counts } => {
                message!["units were excluded by their labels: ", format_label_counts(label_counts)]
            }
            Self::ObservationIntervals => {
                message!["the units have observation intervals, outside which they count as silent"]
                    .with_fix(message![
                        "select a time range in which all were observed with ",
                        option("start"),
                        " and ",
                        option("end")
                    ])
            }
            Self::OverlappingTrials { trial_count } => message![
                "the times of the {trial_count} trials overlap, so the trials were binned \
                 separately and concatenated"
            ],
        }
    }
}

impl From<ReadWarning> for Warning {
    fn from(warning: ReadWarning) -> Self {
        Self::new(warning.get_code(), warning.to_message())
    }
}
