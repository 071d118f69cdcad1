//! The rules of `docs/architecture.md` that can be checked from the manifests and the sources.

mod flags;
mod imports;

use std::fs;
use std::path::PathBuf;

use cargo_metadata::{DependencyKind, MetadataCommand};

use self::flags::find_flags;
use self::imports::ImportGraph;
use crate::support::paths::{get_workspace_root, list_files};

/// The extensions of the source files that are searched for flags.
const SOURCE_EXTENSIONS: [&str; 3] = ["rs", "py", "pyi"];

/// Lists the directory of every crate under `crates/`, except the command's.
fn list_library_crates() -> Vec<PathBuf> {
    let entries = get_workspace_root().join("crates").read_dir().unwrap();
    let mut directories: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    directories.retain(|path| path.join("Cargo.toml").exists() && !path.ends_with("minimax-cli"));
    directories.sort();
    assert!(directories.iter().any(|path| path.ends_with("minimax-py")), "{directories:?}");
    directories
}

/// Only the job crate and the front ends may depend on a workspace crate other than the core.
#[test]
fn crate_dependencies_follow_layers() {
    let metadata = MetadataCommand::new().no_deps().exec().unwrap();
    let workspace_names: Vec<&str> =
        metadata.packages.iter().map(|package| package.name.as_str()).collect();
    assert!(workspace_names.contains(&"maxent-ising"));
    assert!(workspace_names.contains(&"minimax-select"));
    for package in &metadata.packages {
        let expected: &[&str] = match package.name.as_str() {
            "maxent-core" | "minimax-report" => &[],
            "minimax-entropy" => continue,
            "minimax-cli" | "xtask" => &["minimax-entropy"],
            "minimax-py" => &["minimax-cli", "minimax-entropy"],
            _ => &["maxent-core"],
        };
        let actual: Vec<&str> = package
            .dependencies
            .iter()
            .filter(|dependency| dependency.kind == DependencyKind::Normal)
            .map(|dependency| dependency.name.as_str())
            .filter(|name| workspace_names.contains(name))
            .collect();
        assert_eq!(actual, expected, "dependencies of {}", package.name);
    }
}

#[test]
fn libraries_contain_no_command_line_flags() {
    let root = get_workspace_root();
    // These tests run the command, to compare the Python package with it.
    let exempt_directory = root.join("crates/minimax-py/tests");
    let mut violations = Vec::new();
    for path in list_library_crates().iter().flat_map(|directory| list_files(directory)) {
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or("");
        if !SOURCE_EXTENSIONS.contains(&extension) || path.starts_with(&exempt_directory) {
            continue;
        }
        let relative_path = path.strip_prefix(root).unwrap().display();
        for (line_number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
            for flag in find_flags(line) {
                violations.push(format!("{relative_path}:{line_number}: {flag}"));
            }
        }
    }
    assert!(
        violations.is_empty(),
        "name options through `maxent_core::diagnostic`, not as flags:\n{}",
        violations.join("\n")
    );
}

#[test]
fn libraries_have_no_import_cycles() {
    let mut cycles = Vec::new();
    for crate_directory in list_library_crates() {
        let crate_name = crate_directory.file_name().unwrap().display();
        let graph = ImportGraph::from_directory(&crate_directory.join("src"));
        for cycle in graph.find_cycles() {
            cycles.push(format!("{crate_name}: {}", cycle.join(" -> ")));
        }
    }
    assert!(
        cycles.is_empty(),
        "move a shared item to a leaf file to break each import cycle:\n{}",
        cycles.join("\n")
    );
}
