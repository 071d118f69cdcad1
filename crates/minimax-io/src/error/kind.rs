//! The causes of read errors, and their messages.

use std::{fmt, io};

use maxent_core::diagnostic::format::format_count;
use maxent_core::diagnostic::{Diagnostic, Message, command, option, option_value};
use maxent_core::{ShapeError, message};
use zip::result::ZipError;

use super::corruption::Corruption;
use super::line::LineError;
use super::location::CellLocation;
use super::spike::SpikeError;
use super::unsupported::UnsupportedInput;
use crate::array_entry::{ArrayEntry, format_entries};
use crate::display::{format_excerpt, format_name_excerpts, format_shape};
use crate::limits::{MAX_IMAGE_SIDE, MAX_SAMPLES, MAX_VARIABLES};
use crate::memory::OutOfMemory;

/// The cause of a [`ReadError`](crate::ReadError). Line numbers start at 1.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's documentation describes its fields")]
pub enum ReadErrorKind {
    /// The operating system reported an error.
    Io(io::Error),
    /// The names and values do not form a data set.
    Shape(#[from] ShapeError),
    /// The data does not fit in memory.
    Memory(#[from] OutOfMemory),
    /// The file ends before its data does.
    Truncated,
    /// The file violates its format.
    Corrupt(#[from] Corruption),
    /// The format, or a feature of it, is not supported.
    Unsupported(#[from] UnsupportedInput),
    /// The HDF5 library failed, with the message `reason`.
    Hdf5 { reason: String },
    /// Spike times could not be read.
    Spikes(#[from] SpikeError),
    /// The path is a directory.
    IsDirectory,
    /// The file holds spike times, and not samples.
    UnbinnedSpikes,
    /// The input contains no numeric table.
    NoTable,
    /// A name list is empty.
    NoNames,
    /// The options select no single numeric array among `entries`.
    AmbiguousArray { entries: Vec<ArrayEntry> },
    /// The options select no single table among the sheets `sheet_names`.
    AmbiguousSheet { sheet_names: Vec<String> },
    /// Either axis of an array of `shape` could index the variables.
    AmbiguousOrientation { shape: Vec<usize> },
    /// An array of `shape` has neither two nor three axes.
    InvalidAxisCount { shape: Vec<usize> },
    /// A covariance matrix has `row_count` rows but `column_count` columns.
    NotSquare { row_count: usize, column_count: usize },
    /// `variable_count` exceeds [`MAX_VARIABLES`].
    TooManyVariables { variable_count: usize },
    /// `sample_count` exceeds [`MAX_SAMPLES`].
    TooManySamples { sample_count: usize },
    /// An image's `width` or `height` exceeds [`MAX_IMAGE_SIDE`].
    ImageTooLarge { width: u32, height: u32 },
    /// The used range of a sheet, `row_count` × `column_count`, is almost empty.
    SparseSheet { row_count: usize, column_count: usize },
    /// An option refers to the variable `name`, which is not among `known_names`.
    UnknownVariable { name: String, known_names: Vec<String> },
    /// The option `names` has `name_count` names for `variable_count` variables.
    NameCountMismatch { name_count: usize, variable_count: usize },
    /// The option `binarize` is not finite.
    InvalidThreshold { binarize: f64 },
    /// The `line` is invalid, for the reason `cause`.
    InvalidLine { line: usize, cause: LineError },
    /// The `line` has `cell_count` cells in a table of `column_count` columns.
    RaggedRow { line: usize, cell_count: usize, column_count: usize },
    /// The `line` has a value in a leading column that is empty in the first lines.
    ValueInMargin { line: usize },
    /// A number on `comma_line` has a comma, and one on `point_line` has a decimal point.
    MixedDecimalSeparators { comma_line: usize, point_line: usize },
    /// A comma on `line` could be a decimal separator or a thousands separator.
    AmbiguousComma { line: usize },
    /// The cell at `location` holds `text`. Excluding `variable`, if it is named, avoids the cell.
    NonNumericCell { location: CellLocation, text: String, variable: Option<String> },
    /// The cell at `location` holds `text`, in the mostly numeric `column` of a classifier's table.
    NonNumericFeature { location: CellLocation, text: String, column: String },
    /// The value at `location` is missing or NaN.
    MissingValue { location: CellLocation },
    /// The sample at `location` has no value in the group column.
    MissingGroup { location: CellLocation },
    /// Every sample has a missing value.
    NoCompleteSamples,
    /// The value at `location` is infinite.
    InfiniteValue { location: CellLocation },
    /// The `value` of `variable` at `location` is a third value in data that must be binary.
    NotBinary { location: CellLocation, value: f64, variable: String },
    /// The recording lacks the variable `name`, which another has. `has_common_variables` is
    /// whether all recordings have names, and some variable is in all of them.
    UnsharedVariable { name: String, has_common_variables: bool },
    /// Each recording is binary, but together they have more than two `levels`.
    InconsistentCoding { levels: Vec<f64> },
}

impl ReadErrorKind {
    /// Wraps the `error` of a decoding library.
    pub(crate) fn from_decoder_error(error: impl fmt::Display) -> Self {
        Corruption::Decoder { reason: error.to_string() }.into()
    }

    /// Reports that `name` is not among `known_names`.
    pub(crate) fn from_unknown_variable(name: &str, known_names: &[String]) -> Self {
        Self::UnknownVariable { name: name.into(), known_names: known_names.into() }
    }
}

impl From<ZipError> for ReadErrorKind {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                UnsupportedInput::ZipFeature { reason: error.to_string() }.into()
            }
            _ => Corruption::IncompleteZip.into(),
        }
    }
}

impl From<io::Error> for ReadErrorKind {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
                Self::from_decoder_error(error)
            }
            _ => Self::Io(error),
        }
    }
}

/// Returns the fix of excluding `variable`, or an unnamed variable if it is `None`.
fn suggest_drop(variable: Option<&str>) -> Message {
    let setting = match variable {
        Some(variable) => option_value("drop", format_excerpt(variable)),
        None => option("drop"),
    };
    message!["exclude the variable with ", setting]
}

/// Returns the cause and the basic fix for `text` in a numeric cell.
fn describe_non_numeric_cell(location: &CellLocation, text: &str) -> Message {
    let text = format_excerpt(text);
    message!["{location}: found the text `{text}`, but expected a number"].with_fix("correct it")
}

impl Diagnostic for ReadErrorKind {
    fn to_message(&self) -> Message {
        let check_orientation = message!["check ", option("variables")];
        match self {
            Self::Io(error) => error.to_string().into(),
            Self::Shape(error) => error.to_string().into(),
            Self::Memory(error) => error.to_string().into(),
            Self::Truncated => message!["the file is truncated"].with_fix("copy or save it again"),
            Self::Corrupt(corruption) => {
                message!["the file is corrupt: {corruption}"].with_fix("copy or save it again")
            }
            Self::Unsupported(input) => input.to_message(),
            Self::Hdf5 { reason } => message!["it cannot be read as HDF5: {reason}"].with_fix(
                "if the file is complete, save it again in the default format version, with gzip \
                 compression or none",
            ),
            Self::Spikes(error) => error.to_message(),
            Self::IsDirectory => message!["it is a directory"]
                .with_fix("pass a file")
                .with_fix(message!["convert Kilosort's output with ", command("bin"), " first"]),
            Self::UnbinnedSpikes => message!["it lists spike times"]
                .with_fix(message!["convert them to a raster with ", command("bin")])
                .with_fix(message!["select another array with ", option("array")])
                .with_fix(message!["select columns with ", option("columns")]),
            Self::NoTable => "it contains no table of numbers".into(),
            Self::NoNames => "it contains no names".into(),
            Self::AmbiguousArray { entries } => message!["it contains ", format_entries(entries)]
                .with_fix(message!["select a numeric matrix with ", option("array")]),
            Self::AmbiguousSheet { sheet_names } => {
                message!["it has the sheets ", format_name_excerpts(sheet_names)]
                    .with_fix(message!["select one with ", option("sheet")])
            }
            Self::AmbiguousOrientation { shape } => {
                message!["the array is ", format_shape(shape), ", and its orientation is ambiguous"]
                    .with_fix(message![
                        "set ",
                        option_value("variables", "rows"),
                        " or ",
                        option_value("variables", "columns")
                    ])
            }
            Self::InvalidAxisCount { shape } => message![
                "the array has shape ",
                format_shape(shape),
                ", but must have two axes, or three as trials × variables × time"
            ],
            Self::NotSquare { row_count, column_count } => message![
                "a covariance matrix must be square, but this has {row_count} rows and \
                 {column_count} columns"
            ]
            .with_fix(message!["for samples, omit ", option("covariance")]),
            Self::TooManyVariables { variable_count } => {
                message!["there are {variable_count} variables, and the limit is {MAX_VARIABLES}"]
                    .with_fix(check_orientation)
                    .with_fix("use fewer variables")
            }
            Self::TooManySamples { sample_count } => {
                message!["there are {sample_count} samples, and the limit is {MAX_SAMPLES}"]
                    .with_fix(check_orientation)
            }
            Self::ImageTooLarge { width, height } => message![
                "the image is {width} × {height} pixels, and the limit is {MAX_IMAGE_SIDE} per side"
            ]
            .with_fix("crop or downscale it"),
            Self::SparseSheet { row_count, column_count } => message![
                "the sheet extends to row {row_count} and column {column_count}, but is almost empty"
            ]
            .with_fix("remove the cells outside the table"),
            Self::UnknownVariable { name, known_names } => {
                let known_names = format_name_excerpts(known_names);
                message!["there is no variable named `{name}`; the variables are {known_names}"]
            }
            Self::NameCountMismatch { name_count, variable_count } => message![
                option("names"),
                " gives {name_count} names, but there are {variable_count} variables"
            ]
            .with_fix("give one name per variable")
            .with_fix(check_orientation),
            Self::InvalidThreshold { binarize } => message![
                option("binarize"),
                " is {binarize}, but must be a finite number of standard deviations"
            ],
            Self::InvalidLine { line, cause } => message!["line {line}: {cause}"],
            Self::RaggedRow { line, cell_count, column_count } => message![
                "line {line} has ", format_count(*cell_count, "cell"), ", but the table has {column_count} columns"
            ]
            .with_fix("correct or remove the line"),
            Self::ValueInMargin { line } => {
                message!["line {line} has a value in a column that is empty in the first lines"]
                    .with_fix("fill that column in")
                    .with_fix("add a header")
            }
            Self::MixedDecimalSeparators { comma_line, point_line } => message![
                "line {comma_line} has a number with a comma, and line {point_line} has one with a \
                 decimal point"
            ]
            .with_fix("save the table without thousands separators"),
            Self::AmbiguousComma { line } => message![
                "line {line}: the comma in a number could be a decimal or thousands separator"
            ]
            .with_fix("save the table with decimal points and no thousands separators"),
            Self::NonNumericCell { location, text, variable } => {
                let fix = suggest_drop(variable.as_deref());
                describe_non_numeric_cell(location, text).with_fix(fix)
            }
            Self::NonNumericFeature { location, text, column } => {
                describe_non_numeric_cell(location, text).with_fix(message![
                    "if the column is categorical, set ",
                    option_value("categorical", format_excerpt(column))
                ])
            }
            Self::MissingValue { location } => message!["{location}: the value is missing or NaN"]
                .with_fix("fill it in")
                .with_fix(message!["drop such samples with ", option_value("missing", "drop")]),
            Self::MissingGroup { location } => {
                message!["{location}: the sample has no group or label"]
                    .with_fix("fill it in")
                    .with_fix("remove the sample")
            }
            Self::NoCompleteSamples => message!["every sample has a missing value or NaN"]
                .with_fix(message!["exclude the least complete variables with ", option("drop")]),
            Self::InfiniteValue { location } => {
                message!["{location}: the value is infinite"].with_fix("correct it")
            }
            Self::NotBinary { location, value, variable } => message![
                "{location}: found {value}, but an Ising model needs two values, such as 0/1 or \
                 -1/+1"
            ]
            .with_fix(message!["try ", option_value("binarize", 2)])
            .with_fix(suggest_drop(Some(variable))),
            Self::UnsharedVariable { name, has_common_variables } => {
                let name = format_excerpt(name);
                let fix = if *has_common_variables {
                    message!["keep only the variables that all have with ", option("common")]
                } else {
                    message!["give the recordings the same variables, or name them"]
                };
                message!["it lacks the variable `{name}`, which another recording has"]
                    .with_fix(fix)
            }
            Self::InconsistentCoding { levels } => {
                message!["each recording has two values, but together they have {levels:?}"]
                    .with_fix("use the same two values in all")
                    .with_fix(message!["set ", option_value("binarize", 0)])
            }
        }
    }
}
