//! The project's maintenance tasks. See `cargo xtask --help`.
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a front end prints")]

mod compare;
mod error;
mod figures;
mod manual;
mod package;
mod sources;
mod sweep;
mod synthetic;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};

use crate::error::Result;
use crate::sources::DataSources;

/// Regenerates the figures and the measurements of the manual, and checks a release.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Draw Figures 1 to 6 of the paper, and compare their values with the paper's
    Figures {
        /// The directory of real data sets; without it, synthetic data is used
        #[arg(long = "data", value_name = "DIR")]
        data_directory: Option<PathBuf>,
        /// The output directory
        #[arg(long = "out", value_name = "DIR", default_value = "target/figures")]
        output_directory: PathBuf,
        /// Use small synthetic data sets, and two filters
        #[arg(long = "quick")]
        is_quick: bool,
    },
    /// Install the fastest peers, time them against minimax, and write the table of
    /// docs/performance.md
    Compare {
        /// The directory of real data sets; without it, only the jobs on synthetic data run
        #[arg(long = "data", value_name = "DIR", env = "MINIMAX_DATA")]
        data_directory: Option<PathBuf>,
        /// The number of runs of each program; the median is reported
        #[arg(long = "rounds", value_name = "K", default_value_t = 3)]
        #[arg(value_parser = clap::value_parser!(u8).range(1..))]
        round_count: u8,
        #[command(flatten)]
        filter: JobFilter,
    },
    /// Time every command and Python call at three sizes, and write the table of docs/scaling.md
    Sweep(JobFilter),
    /// Package the crates, and use each of them and the command from outside the workspace
    Package,
}

/// The selection of the jobs to time.
#[derive(Args)]
struct JobFilter {
    /// Run only the jobs whose names contain this text, and do not update the manual
    #[arg(long = "only", value_name = "TEXT")]
    name_substring: Option<String>,
}

fn run_task(task: Task) -> Result<()> {
    match task {
        Task::Figures { data_directory, output_directory, is_quick } => {
            figures::write_figures(&DataSources { data_directory, is_quick }, &output_directory)
        }
        Task::Compare { data_directory, round_count, filter } => {
            let sources = DataSources { data_directory, is_quick: false };
            compare::run_comparison(&sources, round_count, filter.name_substring.as_deref())
        }
        Task::Sweep(filter) => sweep::run_sweep(filter.name_substring.as_deref()),
        Task::Package => package::check_release(),
    }
}

fn main() -> ExitCode {
    match run_task(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
