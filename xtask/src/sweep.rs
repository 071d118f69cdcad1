//! Runs `xtask/sweep/run.py` on release builds of the command and the Python package.

use std::process::Command;

use crate::error::Result;
use crate::manual::{describe_machine, write_measured_section};
use crate::tools::{build_minimax, prepare_python, resolve_checkout_path, run_command};

/// Times the workloads whose titles contain `title_substring`. Without one, times them all and
/// updates `docs/scaling.md`.
///
/// # Errors
///
/// Fails if a build or the script fails, or if the page cannot be updated.
pub fn run_sweep(title_substring: Option<&str>) -> Result<()> {
    let minimax_path = build_minimax()?;
    let python_path = prepare_python("sweep", &["./crates/minimax-py[networkx]", "pillow"])?;
    let table = run_command(
        Command::new(python_path)
            .arg(resolve_checkout_path("xtask/sweep/run.py"))
            .arg(minimax_path)
            .args(title_substring),
    )?;
    if title_substring.is_some() {
        return Ok(());
    }
    let machine = describe_machine()?;
    write_measured_section("docs/scaling.md", &format!("Measured on {machine}.\n\n{table}"))
}
