//! Paths in the checkout, and the external programs that several tasks run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::Result;

/// Resolves `relative_path` against the root of the checkout.
pub fn resolve_checkout_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(relative_path)
}

/// Runs `command`, and returns its standard output. Its standard error is inherited.
///
/// # Errors
///
/// Fails if the command cannot start, exits with a nonzero status, or prints invalid UTF-8.
pub fn run_command(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|cause| format!("cannot start {command:?}: {cause}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Creates a Cargo command that runs in `working_directory`.
pub fn create_cargo_command(working_directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(working_directory);
    command
}

/// Builds `minimax` with the release profile, and returns the path of the executable.
///
/// # Errors
///
/// Fails if the build does.
pub fn build_minimax() -> Result<PathBuf> {
    let arguments = ["build", "--release", "--locked", "--package", "minimax-cli"];
    run_command(create_cargo_command(&resolve_checkout_path("")).args(arguments))?;
    let xtask_path = std::env::current_exe()?;
    let profile_directory = xtask_path.parent().ok_or("xtask is not in a target directory")?;
    Ok(profile_directory.with_file_name("release/minimax"))
}

/// Runs `pip install` with `pip_arguments` in the virtual environment `target/{environment_name}`,
/// which is created if necessary, and returns the path of its interpreter.
///
/// # Errors
///
/// Fails if the environment cannot be created, or if the installation fails.
pub fn prepare_python(environment_name: &str, pip_arguments: &[&str]) -> Result<PathBuf> {
    let environment_directory = resolve_checkout_path("target").join(environment_name);
    let interpreter_path = environment_directory.join("bin/python");
    if !interpreter_path.exists() {
        run_command(Command::new("python3").args(["-m", "venv"]).arg(&environment_directory))?;
    }
    run_command(
        Command::new(&interpreter_path)
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
            .args(pip_arguments)
            .current_dir(resolve_checkout_path("")),
    )?;
    Ok(interpreter_path)
}
