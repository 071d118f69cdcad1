//! The arguments of `minimax classify`.

use std::path::PathBuf;

use clap::Args;
use minimax_entropy::classify::FeatureCount;
use minimax_entropy::{ClassifyOptions, Error};

use super::parsers::trim_name;
use super::reading::ReadArguments;
use super::shared::OutputArguments;

/// The paths of `minimax classify`, and the flags of [`ClassifyOptions`].
#[derive(Debug, Args)]
pub struct ClassifyArguments {
    /// A table, a raster or a libsvm file; - reads standard input
    #[arg(required = true, value_name = "DATA")]
    pub data_paths: Vec<PathBuf>,
    /// The column of classes; not required for a libsvm file
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    #[command(flatten)]
    pub output: OutputArguments,
    /// The number of features; auto selects it on held-out rows [default: auto]
    #[arg(long, value_name = "auto|all|M")]
    features: Option<FeatureCount>,
    /// The maximum number of columns in one feature [default: 1]
    #[arg(long, value_name = "K")]
    conjunctions: Option<usize>,
    /// Add R/2 times the squared multipliers to the summed loss [default: 1, in each feature's
    /// scale]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    ridge: Option<f64>,
    /// Numeric columns to treat as categorical
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Measure held-out information even if it does not select the size
    #[arg(long)]
    held_out: bool,
    #[command(flatten)]
    pub reading: ReadArguments,
}

impl ClassifyArguments {
    /// Converts the arguments into options.
    ///
    /// # Errors
    ///
    /// Fails if the file of names cannot be read.
    pub fn to_options(&self) -> Result<ClassifyOptions, Error> {
        let defaults = ClassifyOptions::default();
        Ok(ClassifyOptions {
            target: self.target.as_ref().map(trim_name),
            categorical: self.categorical.iter().map(trim_name).collect(),
            conjunctions: self.conjunctions.unwrap_or(defaults.conjunctions),
            features: self.features.unwrap_or(defaults.features),
            ridge: self.ridge,
            held_out: self.held_out,
            reading: self.reading.to_options()?,
        })
    }
}
