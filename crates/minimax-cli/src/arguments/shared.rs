//! Groups of arguments that several subcommands take.

use std::path::PathBuf;

use clap::Args;
use minimax_entropy::Search;
use minimax_entropy::select::DEFAULT_TIME_LIMIT;

use super::parsers::create_enum_parser;

/// The maximum value of `--threads`.
const MAX_THREAD_COUNT: i64 = 1024;

/// The arguments that every subcommand takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Global options", next_display_order = 100)]
pub struct GlobalArguments {
    /// Print the summary as one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// The seed of every random draw
    #[arg(long, global = true, default_value_t = 0)]
    pub seed: u64,
    /// The number of threads; results never depend on it [default: all cores]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(0..=MAX_THREAD_COUNT))]
    pub threads: Option<u16>,
    /// Print only errors, and the summary if --json is given
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

/// The destination of a job's result and its report.
#[derive(Debug, Args)]
pub struct OutputArguments {
    /// The output directory, for the model, the summary and the tables
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    pub output_directory: Option<PathBuf>,
    /// Also write report.html, with every check and figure, to the output directory
    #[arg(long, requires = "output_directory")]
    pub report: bool,
}

/// The options of subset selection.
#[derive(Debug, Args)]
pub struct SearchArguments {
    /// The search strategy: refine improves the greedy selection, and exact proves the optimum
    /// [default: greedy]
    #[arg(long, value_parser = create_enum_parser::<Search>(&["greedy", "refine", "exact", "random"]))]
    pub search: Option<Search>,
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, help = format!(
        "The time limit of an exact search, which then returns its best selection and a bound \
         [default: {DEFAULT_TIME_LIMIT}]"
    ))]
    pub time_limit: Option<f64>,
    /// Fit every subset of up to 16 candidates, to test submodularity and bound the result
    #[arg(long)]
    pub certify: bool,
}
