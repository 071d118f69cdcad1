//! Paths in the repository, and recursive directory listings.

use std::path::{Path, PathBuf};

/// Returns the root of the workspace.
pub fn get_workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Lists the files under `directory` at any depth, sorted by path. Hidden entries are skipped.
pub fn list_files(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in directory.read_dir().unwrap() {
        let entry = entry.unwrap();
        if entry.file_name().to_string_lossy().starts_with('.') {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            files.extend(list_files(&entry.path()));
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    files
}
