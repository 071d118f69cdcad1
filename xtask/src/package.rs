//! The release check: the packaged crates must work outside the checkout.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Result;
use crate::tools::{create_cargo_command, resolve_checkout_path, run_command};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const CLI_CRATE_NAME: &str = "minimax-cli";

/// Packages the crates, runs each library's examples against its package, and installs the command
/// from the packages and from the last commit.
///
/// # Errors
///
/// Fails at the first step that does.
pub fn check_release() -> Result<()> {
    let checkout_directory = resolve_checkout_path("");
    let temporary_directory = tempfile::tempdir()?;
    let staging_directory = temporary_directory.path();
    run_command(
        create_cargo_command(&checkout_directory)
            .args(["package", "--locked", "--allow-dirty", "--no-verify"])
            .args(["--workspace", "--exclude", "xtask", "--exclude", "minimax-py"])
            .arg("--target-dir")
            .arg(staging_directory),
    )?;
    for crate_name in unpack_crates(staging_directory)? {
        if crate_name != CLI_CRATE_NAME {
            run_examples(staging_directory, &crate_name)?;
        }
    }

    let cli_directory = resolve_crate_directory(staging_directory, CLI_CRATE_NAME);
    // The packaged lock file takes the other crates from a registry, which lacks them.
    fs::remove_file(cli_directory.join("Cargo.lock"))?;
    let path_arguments = ["--path", &cli_directory.to_string_lossy()];
    check_installation(staging_directory, "the packaged crates", &path_arguments)?;

    let repository_url = format!("file://{}", checkout_directory.display());
    let git_arguments = ["--locked", "--git", &repository_url, CLI_CRATE_NAME];
    check_installation(staging_directory, "the last commit", &git_arguments)
}

fn resolve_crate_directory(staging_directory: &Path, crate_name: &str) -> PathBuf {
    staging_directory.join(format!("{crate_name}-{VERSION}"))
}

/// Unpacks every package into `staging_directory`, configures Cargo there to use them in place of
/// the registry's, and returns their sorted names.
fn unpack_crates(staging_directory: &Path) -> Result<Vec<String>> {
    let mut crate_names = Vec::new();
    let mut configuration = "[patch.crates-io]\n".to_owned();
    for entry in fs::read_dir(staging_directory.join("package"))? {
        let entry = entry?;
        let file_name = entry.file_name().to_string_lossy().into_owned();
        let Some(crate_name) = file_name.strip_suffix(&format!("-{VERSION}.crate")) else {
            continue;
        };
        run_command(
            Command::new("tar").arg("-xzf").arg(entry.path()).current_dir(staging_directory),
        )?;
        configuration += &format!("{crate_name}.path = \"{crate_name}-{VERSION}\"\n");
        crate_names.push(crate_name.to_owned());
    }
    fs::create_dir(staging_directory.join(".cargo"))?;
    fs::write(staging_directory.join(".cargo/config.toml"), configuration)?;
    crate_names.sort();
    Ok(crate_names)
}

/// Creates a Cargo command for a `working_directory` outside the checkout. Only its build cache is
/// in the checkout, to speed up the next run.
fn create_external_cargo_command(working_directory: &Path) -> Command {
    let mut command = create_cargo_command(working_directory);
    command.env("CARGO_TARGET_DIR", resolve_checkout_path("target/outside")).arg("--quiet");
    command
}

/// Runs each example of `crate_name` in a new project that has no other dependency.
fn run_examples(staging_directory: &Path, crate_name: &str) -> Result<()> {
    let project_directory = staging_directory.join(format!("uses-{crate_name}"));
    fs::create_dir_all(project_directory.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"uses-{crate_name}\"\nedition = \"2024\"\n\n\
         [dependencies]\n{crate_name} = \"{VERSION}\"\n"
    );
    fs::write(project_directory.join("Cargo.toml"), manifest)?;
    let examples =
        fs::read_dir(resolve_crate_directory(staging_directory, crate_name).join("examples"))
            .map_err(|cause| format!("{crate_name} has no examples: {cause}"))?;
    let run_cargo = |arguments: &[&str]| {
        run_command(create_external_cargo_command(&project_directory).args(arguments))
    };
    for example in examples {
        fs::write(project_directory.join("src/main.rs"), fs::read(example?.path())?)?;
        let example_output = run_cargo(&["run"])?;
        let dependency_tree = run_cargo(&["tree", "--prefix", "none"])?;
        let workspace_dependencies: BTreeSet<&str> = dependency_tree
            .lines()
            .filter_map(|line| line.split(' ').next())
            .filter(|name| name.starts_with("maxent-") || name.starts_with("minimax-"))
            .collect();
        println!("{crate_name}, which compiles {workspace_dependencies:?}:\n{example_output}");
    }
    Ok(())
}

/// Runs `cargo install` with `install_arguments`, and then the demo in an empty directory.
fn check_installation(
    staging_directory: &Path,
    source_description: &str,
    install_arguments: &[&str],
) -> Result<()> {
    let install_root = tempfile::tempdir()?;
    run_command(
        create_external_cargo_command(staging_directory)
            .args(["install", "--root"])
            .arg(install_root.path())
            .args(install_arguments),
    )?;
    let demo_output = run_command(
        Command::new(install_root.path().join("bin/minimax"))
            .args(["demo", "-o", "demo"])
            .current_dir(install_root.path()),
    )?;
    fs::metadata(install_root.path().join("demo/report.html"))?;
    println!("The demo, installed from {source_description}:\n{demo_output}");
    Ok(())
}
