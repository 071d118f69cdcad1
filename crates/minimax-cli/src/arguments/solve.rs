//! The arguments of `minimax solve`.

use std::path::PathBuf;

use clap::Args;
use minimax_entropy::solve::{ParametricFamily, Target};
use minimax_entropy::{Error, SolveOptions};

use super::parsers::{DiagnosticParser, create_enum_parser};
use super::reading::ReadArguments;
use super::shared::SearchArguments;

/// The paths of `minimax solve`, and the flags of [`SolveOptions`].
#[derive(Debug, Args)]
pub struct SolveArguments {
    /// A table with a row for each state and a column for each feature; - reads standard input
    #[arg(value_name = "STATES")]
    pub state_path: PathBuf,
    /// Further targets, so that one --target can be followed by several
    #[arg(hide = true, value_name = "NAME=VALUE", requires = "targets")]
    #[arg(value_parser = DiagnosticParser::<Target>::new())]
    positional_targets: Vec<Target>,
    /// The output directory, for the model, the summary and the tables of states, features and
    /// entropy
    #[arg(short, long = "output", value_name = "DIR")]
    pub output_directory: Option<PathBuf>,
    /// A feature and its target average, such as face=4.5; give one for each feature
    #[arg(long = "target", value_name = "NAME=VALUE")]
    #[arg(value_parser = DiagnosticParser::<Target>::new())]
    targets: Vec<Target>,
    /// The column of observed counts or weights; every other column is then a feature
    #[arg(long, value_name = "COLUMN")]
    counts: Option<String>,
    /// The column of prior weights [default: uniform]
    #[arg(long, value_name = "COLUMN")]
    prior: Option<String>,
    /// Select the M features that minimise the entropy [default: all]
    #[arg(long, value_name = "M")]
    features: Option<usize>,
    /// Select the fewest features that give at most this entropy
    #[arg(long, value_name = "BITS", allow_negative_numbers = true)]
    max_entropy: Option<f64>,
    /// Select the fewest features that give at least this information
    #[arg(long, value_name = "BITS", allow_negative_numbers = true)]
    min_information: Option<f64>,
    #[command(flatten)]
    selection: SearchArguments,
    /// Tune the weights w of features w·x or (w·x)² of the columns x; --features sets their
    /// number, by default 1
    #[arg(long, value_parser = create_enum_parser::<ParametricFamily>(&["linear", "squared"]))]
    family: Option<ParametricFamily>,
    /// With --family, also match the average of each column
    #[arg(long)]
    keep_means: bool,
    #[command(flatten)]
    pub reading: ReadArguments,
}

impl SolveArguments {
    /// Converts the arguments into options with `seed`.
    ///
    /// # Errors
    ///
    /// Fails if the file of names cannot be read.
    pub fn to_options(&self, seed: u64) -> Result<SolveOptions, Error> {
        Ok(SolveOptions {
            targets: [self.targets.as_slice(), &self.positional_targets].concat(),
            counts: self.counts.clone(),
            prior: self.prior.clone(),
            features: self.features,
            max_entropy: self.max_entropy,
            min_information: self.min_information,
            search: self.selection.search.unwrap_or_default(),
            time_limit: self.selection.time_limit,
            certify: self.selection.certify,
            family: self.family,
            keep_means: self.keep_means,
            seed,
            reading: self.reading.to_options()?,
        })
    }
}
