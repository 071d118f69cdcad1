//! The arguments that control how data is read, which most subcommands take.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use minimax_entropy::Error;
use minimax_entropy::io::{Axis, MissingPolicy, ReadOptions, read_names};

use super::parsers::{create_enum_parser, trim_name};

/// The heading of [`ReadArguments`] in the help.
pub const READING_HEADING: &str = "Reading the data";

/// The flags of [`ReadOptions`].
#[derive(Debug, Args)]
#[command(next_help_heading = READING_HEADING)]
pub struct ReadArguments {
    /// The axis of the variables; required for MAT and HDF5 files, and wide or 3-D arrays
    /// [default: columns]
    #[arg(long, value_parser = create_enum_parser::<Axis>(&["rows", "columns"]))]
    variables: Option<Axis>,
    /// The array to read from a MAT, .npz or HDF5 file, or the sheet of a workbook, if there are
    /// several
    #[arg(long, visible_alias = "sheet", value_name = "NAME")]
    array: Option<String>,
    /// Whether a text table starts with a row of names [default: detected]
    #[arg(long, value_parser = PossibleValuesParser::new(["yes", "no"]).map(|value| value == "yes"))]
    header: Option<bool>,
    /// A file of variable names, one per line
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// Keep the variables that are common to all recordings
    #[arg(long)]
    common: bool,
    /// Keep only these variables; unnamed variables are 0, 1, 2, …
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Exclude these variables
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    drop: Vec<String>,
    /// The column of each sample's subject or trial; folds and resamples never split a group
    #[arg(long, visible_alias = "group", value_name = "COLUMN")]
    groups: Option<String>,
    /// Reject missing values, or drop the samples that have them [default: error]
    #[arg(long, value_parser = create_enum_parser::<MissingPolicy>(&["error", "drop"]))]
    missing: Option<MissingPolicy>,
    /// Treat a value as active if it is more than Z standard deviations above its variable's mean
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    binarize: Option<f64>,
}

impl ReadArguments {
    /// Lists the files that are read along with `data_paths`, and those. No output may replace one.
    pub fn list_inputs<'a>(&'a self, data_paths: &'a [PathBuf]) -> Vec<&'a Path> {
        data_paths.iter().chain(&self.names).map(PathBuf::as_path).collect()
    }

    /// Converts the arguments into options.
    ///
    /// # Errors
    ///
    /// Fails if the file of names cannot be read.
    pub fn to_options(&self) -> Result<ReadOptions, Error> {
        Ok(ReadOptions {
            variables: self.variables,
            names: self.names.as_deref().map(read_names).transpose()?.unwrap_or_default(),
            common: self.common,
            array: self.array.clone(),
            header: self.header,
            columns: self.columns.iter().map(trim_name).collect(),
            drop: self.drop.iter().map(trim_name).collect(),
            groups: self.groups.clone(),
            missing: self.missing.unwrap_or_default(),
            binarize: self.binarize,
        })
    }
}
