//! The result of an expensive command, kept in memory so that several tests can share one run.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::directory::TestDirectory;
use super::paths::list_files;

/// The summary of a successful run, and the files of its working directory.
///
/// Keep one in a `static LazyLock`. A static [`TestDirectory`] would never be deleted, and tests
/// would overwrite each other's files in it.
pub struct RecordedRun {
    /// The JSON summary.
    pub summary: Value,
    files: Vec<RecordedFile>,
}

struct RecordedFile {
    relative_path: PathBuf,
    content: Vec<u8>,
}

impl RecordedRun {
    /// Runs the command with `arguments` in `directory`, and records the result.
    pub fn new(directory: &TestDirectory, arguments: &str) -> Self {
        let summary = directory.run_json(arguments);
        let record_file = |path: PathBuf| RecordedFile {
            relative_path: path.strip_prefix(directory.root()).unwrap().into(),
            content: fs::read(&path).unwrap(),
        };
        Self { summary, files: list_files(directory.root()).into_iter().map(record_file).collect() }
    }

    /// Creates a directory with the inputs and outputs of the run.
    pub fn restore_directory(&self) -> TestDirectory {
        let directory = TestDirectory::new();
        for file in &self.files {
            let path = directory.get_path(&file.relative_path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &file.content).unwrap();
        }
        directory
    }
}
