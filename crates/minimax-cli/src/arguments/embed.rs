//! The arguments of `minimax embed`.

use std::path::PathBuf;

use clap::Args;
use minimax_entropy::{EmbedOptions, Error};

use super::parsers::trim_name;
use super::reading::ReadArguments;
use super::shared::OutputArguments;

/// The paths of `minimax embed`, and the flags of [`EmbedOptions`].
#[derive(Debug, Args)]
pub struct EmbedArguments {
    /// Counts, with a row for each distribution and a column for each state; - reads standard input
    #[arg(required = true, value_name = "TABLE")]
    pub table_paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: OutputArguments,
    /// The number of features to learn
    #[arg(long, value_name = "M", default_value_t = EmbedOptions::default().features)]
    features: usize,
    /// Add R/2 times the squared features and multipliers to the summed divergence [default:
    /// 0.002·√(rows/states)]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    ridge: Option<f64>,
    /// Also learn a baseline that all rows share
    #[arg(long)]
    baseline: bool,
    /// The column of labels, which colours the map and is not a state
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Treat the states as an image's pixels in row-major order, so the report draws the features
    #[arg(long, value_name = "HEIGHTxWIDTH", value_parser = parse_shape)]
    shape: Option<[usize; 2]>,
    /// Keep the best of K random starts [default: up to 12, for a small table]
    #[arg(long, value_name = "K")]
    starts: Option<usize>,
    #[command(flatten)]
    pub reading: ReadArguments,
}

impl EmbedArguments {
    /// Converts the arguments into options with `seed`.
    ///
    /// # Errors
    ///
    /// Fails if the file of names cannot be read.
    pub fn to_options(&self, seed: u64) -> Result<EmbedOptions, Error> {
        Ok(EmbedOptions {
            features: self.features,
            ridge: self.ridge,
            baseline: self.baseline,
            starts: self.starts,
            label: self.label.as_ref().map(trim_name),
            shape: self.shape,
            seed,
            reading: self.reading.to_options()?,
        })
    }
}

/// Parses `text`, such as `28x28`, into a height and a width.
fn parse_shape(text: &str) -> Result<[usize; 2], &'static str> {
    if let Some((height, width)) = text.split_once(['x', 'X', '×', ','])
        && let Ok(height) = height.trim().parse()
        && let Ok(width) = width.trim().parse()
    {
        Ok([height, width])
    } else {
        Err("expected a height and a width, such as 28x28")
    }
}
