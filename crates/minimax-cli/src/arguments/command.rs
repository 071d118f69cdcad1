//! The top-level command and its subcommands.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;

use super::bin::BinArguments;
use super::classify::ClassifyArguments;
use super::embed::EmbedArguments;
use super::fit::FitArguments;
use super::saved::{
    ExportArguments, GeodesicArguments, PredictArguments, ReportArguments, SampleArguments,
    ScoreArguments,
};
use super::shared::GlobalArguments;
use super::solve::SolveArguments;
use super::texture::TextureArguments;
use crate::syntax::PROGRAM_NAME;

/// Find the few statistics that explain the most, by the minimax entropy principle.
#[derive(Debug, Parser)]
#[command(name = PROGRAM_NAME, version, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: GlobalArguments,
}

/// Any subcommand.
#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Operation(Box<Operation>),
    /// Print a shell completion script
    Completions {
        /// The shell to generate the script for
        shell: Shell,
    },
}

/// A subcommand that calls the library and prints a summary.
#[derive(Debug, Subcommand)]
pub enum Operation {
    /// Select a network of correlations and fit its maximum entropy model
    Fit(Box<FitArguments>),
    /// Find the maximum entropy distribution over a table of states, and select its features
    Solve(Box<SolveArguments>),
    /// Select the features that predict a class, and fit its conditional probability
    Classify(Box<ClassifyArguments>),
    /// Select the filters that describe a texture, and synthesise it
    Texture(TextureArguments),
    /// Learn the features that all rows of a table of counts share, and embed the rows
    Embed(Box<EmbedArguments>),
    /// Find the shortest path between two rows of an embedding, and its length
    Geodesic(GeodesicArguments),
    /// Compute the likelihood of data under a saved model
    Score(ScoreArguments),
    /// Draw samples from a saved model
    Sample(SampleArguments),
    /// Write a model's correlations or, given data, its predictions for each row
    Predict(PredictArguments),
    /// Check a model against its data, and write an HTML report with figures
    Report(ReportArguments),
    /// Write a model's network as GraphML, or its coupling matrix
    Export(ExportArguments),
    /// Convert spike times into a raster
    Bin(BinArguments),
    /// Simulate a population of neurons and recover its network
    Demo(DemoArguments),
}

impl Operation {
    /// Returns whether the operation uses a model whose fitting options it does not take.
    pub fn lacks_fitting_options(&self) -> bool {
        matches!(
            self,
            Self::Geodesic(_)
                | Self::Score(_)
                | Self::Sample(_)
                | Self::Predict(_)
                | Self::Report(_)
                | Self::Export(_)
                | Self::Demo(_)
        )
    }
}

/// The arguments of `minimax demo`.
#[derive(Debug, Args)]
pub struct DemoArguments {
    /// The directory for the recording, its fit and its report
    #[arg(short, long = "output", value_name = "DIR", default_value = "minimax-demo")]
    pub output_directory: PathBuf,
}
