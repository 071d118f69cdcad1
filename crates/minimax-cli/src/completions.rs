//! Shell completion scripts.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::Arguments;

/// Generates the completion script for `shell`.
pub fn generate_script(shell: Shell) -> String {
    let mut command = Arguments::command();
    let program_name = command.get_name().to_owned();
    // `generate` panics if a write fails, as on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, program_name, &mut script);
    String::from_utf8_lossy(&script).into()
}
