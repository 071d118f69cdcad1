//! The output directory: a model file, a summary, and the job's tables and images.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use minimax_io::read_file;
use minimax_io::write::{FileWriter, WriteError, check_output_directory, remove_file, write_files};

use super::model_file::{MODEL_FILE_NAME, ModelFile};
use super::paths::check_output_path;
use crate::diagnostics::Error;

/// The name of the summary in an output directory.
pub(crate) const SUMMARY_FILE_NAME: &str = "summary.json";
/// The subdirectory for an incomplete result, which must not replace an earlier model.
const INCOMPLETE_DIRECTORY_NAME: &str = "unfinished";

/// The contents of a result's files, by file name.
pub type FileContents = BTreeMap<String, Vec<u8>>;

/// The files that one job writes beside `model.json` and `summary.json`.
#[derive(Clone, Copy, Debug)]
pub struct OutputLayout {
    /// Lists every file name that any result of the job can have.
    pub list_possible_files: fn() -> Vec<String>,
    /// Lists the file names that were saved with a model, or none if it is another job's.
    pub list_saved_files: fn(&ModelFile) -> Vec<String>,
    /// The headers of the table columns that hold text, even if it looks like a number.
    pub text_columns: &'static [&'static str],
}

/// A file that has not been written yet.
pub(crate) struct PendingFile<'a> {
    /// The path, relative to the output directory.
    pub name: PathBuf,
    pub write: Box<WriteContent<'a>>,
}

type WriteContent<'a> = dyn Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a;

impl<'a> PendingFile<'a> {
    pub fn new(
        name: impl Into<PathBuf>,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), write: Box::new(write) }
    }

    pub fn from_bytes(name: impl Into<PathBuf>, bytes: &'a [u8]) -> Self {
        Self::new(name, |writer| writer.write_all(bytes))
    }
}

impl OutputLayout {
    /// Checks, before a job starts, that its result can be saved in `directory`.
    ///
    /// # Errors
    ///
    /// Fails if an output would replace one of `inputs`, or if the directory is not writable.
    pub fn check_destination(&self, directory: &Path, inputs: &[&Path]) -> Result<(), Error> {
        for file_name in with_standard_files((self.list_possible_files)()) {
            check_output_path(&directory.join(file_name), inputs)?;
        }
        Ok(check_output_directory(directory)?)
    }

    /// Writes a result's `files`, removes those that only an earlier result of the same job had,
    /// and returns the directory that was written.
    pub(crate) fn save_files(
        &self,
        files: &[PendingFile],
        is_complete: bool,
        directory: &Path,
    ) -> Result<PathBuf, Error> {
        let mut directory = directory.to_owned();
        if !is_complete && directory.join(MODEL_FILE_NAME).exists() {
            directory.push(INCOMPLETE_DIRECTORY_NAME);
        }
        let stale_paths = self.find_stale_files(files, &directory);
        write_pending_files(files, &directory)?;
        for path in stale_paths {
            remove_file(&path)?;
        }
        Ok(directory)
    }

    /// Finds the files of an earlier result of this job that `files` would not replace.
    fn find_stale_files(&self, files: &[PendingFile], directory: &Path) -> Vec<PathBuf> {
        let is_stale = |file_name: &String| {
            files.iter().all(|file| file.name != *file_name) && directory.join(file_name).is_file()
        };
        // Parsing a large model is slow, and there is seldom a candidate.
        if !(self.list_possible_files)().iter().any(is_stale) {
            return Vec::new();
        }
        let Ok(earlier_model) = ModelFile::read(directory) else { return Vec::new() };
        let stale_names = (self.list_saved_files)(&earlier_model).into_iter().filter(is_stale);
        stale_names.map(|file_name| directory.join(file_name)).collect()
    }

    /// Reads the files of the result in `directory` that has the model `model_file`.
    pub(crate) fn read_files(
        &self,
        model_file: ModelFile,
        directory: &Path,
    ) -> Result<FileContents, Error> {
        let mut file_names = (self.list_saved_files)(&model_file);
        file_names.push(SUMMARY_FILE_NAME.into());
        let mut contents = FileContents::from([(MODEL_FILE_NAME.into(), model_file.into_json())]);
        for file_name in file_names {
            let path = directory.join(&file_name);
            if path.is_file() {
                contents.insert(file_name, read_file(&path)?);
            }
        }
        Ok(contents)
    }

    /// Returns whether a result of this job can have a file named `file_name`.
    pub(crate) fn is_output_file(&self, file_name: &str) -> bool {
        with_standard_files((self.list_possible_files)()).any(|name| name == file_name)
    }
}

fn with_standard_files(file_names: Vec<String>) -> impl Iterator<Item = String> {
    [MODEL_FILE_NAME.into(), SUMMARY_FILE_NAME.into()].into_iter().chain(file_names)
}

/// Writes all `files` under `directory`. None is replaced unless all are complete.
pub(crate) fn write_pending_files(files: &[PendingFile], directory: &Path) -> Result<(), Error> {
    let writers: Vec<(PathBuf, FileWriter)> =
        files.iter().map(|file| (directory.join(&file.name), &*file.write as FileWriter)).collect();
    Ok(write_files(&writers)?)
}

/// Writes `files` to memory.
pub(crate) fn collect_file_contents(files: &[PendingFile]) -> Result<FileContents, Error> {
    let mut contents = FileContents::new();
    for file in files {
        let mut bytes = Vec::new();
        (file.write)(&mut bytes).map_err(|cause| WriteError { path: file.name.clone(), cause })?;
        contents.insert(file.name.display().to_string(), bytes);
    }
    Ok(contents)
}
