//! The `minimax` command as a library, so that other front ends can offer it.
//!
//! ```
//! assert_eq!(minimax_cli::run(["minimax", "--version"]), 0);
//! assert_eq!(minimax_cli::run(["minimax", "fit", "no-such-file.csv"]), 2);
//! ```

mod arguments;
mod commands;
mod completions;
mod exit_status;
mod printing;
mod progress;
mod syntax;

use std::ffi::OsString;

use minimax_entropy::diagnostics::{Diagnostic, Syntax};

use crate::arguments::{Command, GlobalArguments, Invocation, Operation};
use crate::commands::{Context, run_operation};
use crate::completions::generate_script;
use crate::exit_status::{FAILURE, INVALID_INPUT, SUCCESS};
use crate::printing::{print_error, print_result, print_script};

/// Runs the command, and returns its exit status: 0 for success, 2 for invalid input or options,
/// and 1 for any other failure, including an incomplete result.
///
/// The first of `arguments` is the program name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let Invocation { command, global, syntax } = match Invocation::parse(arguments) {
        Ok(invocation) => invocation,
        Err(error) => {
            // A failure to print cannot be reported either.
            let _ = error.print();
            return if error.use_stderr() { INVALID_INPUT } else { SUCCESS };
        }
    };
    match command {
        Command::Operation(operation) => run_in_thread_pool(&operation, &global, &syntax),
        Command::Completions { shell } => print_script(&generate_script(shell), shell, global.json),
    }
}

/// Runs `operation` on the requested number of threads, prints its result or error, and returns
/// the exit status.
fn run_in_thread_pool(operation: &Operation, global: &GlobalArguments, syntax: &dyn Syntax) -> u8 {
    // Rayon uses every core for a count of 0.
    let thread_count = global.threads.map_or(0, usize::from);
    let pool = match rayon::ThreadPoolBuilder::new().num_threads(thread_count).build() {
        Ok(pool) => pool,
        Err(error) => {
            print_error(&format!("cannot start the thread pool: {error}"));
            return FAILURE;
        }
    };
    let context = Context { seed: global.seed, is_quiet: global.quiet, syntax };
    match pool.install(|| run_operation(operation, &context)) {
        Ok(result) => print_result(&result, global, syntax),
        Err(error) => {
            print_error(&error.to_message().render(syntax));
            if error.is_bad_input() { INVALID_INPUT } else { FAILURE }
        }
    }
}
