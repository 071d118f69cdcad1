//! The subcommands. Each reads its inputs, calls the library, and writes the outputs.

mod context;
mod destination;
mod jobs;
mod result;
mod saved;

use minimax_entropy::Error;

pub use self::context::Context;
pub use self::result::CommandResult;
use crate::arguments::Operation;

/// Runs `operation`, and returns what is to be printed.
///
/// # Errors
///
/// Fails if an input or an option is invalid, or if an output cannot be written.
pub fn run_operation(operation: &Operation, context: &Context) -> Result<CommandResult, Error> {
    match operation {
        Operation::Fit(arguments) => jobs::run_fit(arguments, context),
        Operation::Solve(arguments) => jobs::run_solve(arguments, context),
        Operation::Classify(arguments) => jobs::run_classify(arguments, context),
        Operation::Texture(arguments) => jobs::run_texture(arguments, context),
        Operation::Embed(arguments) => jobs::run_embed(arguments, context),
        Operation::Geodesic(arguments) => saved::run_geodesic(arguments, context),
        Operation::Score(arguments) => saved::run_score(arguments, context),
        Operation::Sample(arguments) => saved::run_sample(arguments, context),
        Operation::Predict(arguments) => saved::run_predict(arguments, context),
        Operation::Report(arguments) => saved::run_report(arguments, context),
        Operation::Export(arguments) => saved::run_export(arguments, context),
        Operation::Bin(arguments) => jobs::run_bin(arguments, context),
        Operation::Demo(arguments) => jobs::run_demo(arguments, context),
    }
}
