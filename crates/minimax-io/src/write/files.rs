//! Creates, replaces and removes output files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::NamedTempFile;

const TEMPORARY_FILE_PREFIX: &str = ".minimax-";
const WRITE_BUFFER_BYTES: usize = 1 << 16;

/// The error for a file that could not be written or removed.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    /// The path of the file or directory.
    pub path: PathBuf,
    /// The error from the operating system, or from the file's [`FileWriter`].
    pub cause: io::Error,
}

impl WriteError {
    fn new(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self { path: path.into(), cause: cause.into() }
    }
}

/// A function that writes the content of one file.
pub type FileWriter<'a> = &'a (dyn Fn(&mut dyn Write) -> io::Result<()> + Sync);

/// Writes `files` to temporary files in parallel, then renames each to its path atomically.
///
/// Missing parent directories are created, and a replaced file's permissions are kept.
///
/// # Errors
///
/// Fails if a path is a directory, or if writing or renaming fails. No file is replaced unless all
/// were written.
pub fn write_files(files: &[(PathBuf, FileWriter)]) -> Result<(), WriteError> {
    // Collecting the results before checking them makes the reported error deterministic.
    let results: Vec<_> = files
        .par_iter()
        .with_max_len(1)
        .map(|(path, writer)| {
            write_temporary_file(path, *writer).map_err(|cause| WriteError::new(path, cause))
        })
        .collect();
    let temporary_files: Vec<NamedTempFile> = results.into_iter().collect::<Result<_, _>>()?;
    for (temporary_file, (path, _)) in temporary_files.into_iter().zip(files) {
        temporary_file.persist(path).map_err(|cause| WriteError::new(path, cause))?;
    }
    Ok(())
}

/// Removes the obsolete output file at `path`.
///
/// # Errors
///
/// Fails if the file does not exist or cannot be removed.
pub fn remove_file(path: &Path) -> Result<(), WriteError> {
    fs::remove_file(path).map_err(|cause| WriteError::new(path, cause))
}

/// Checks that `directory` is writable or can be created, so that a long job fails early.
///
/// # Errors
///
/// Fails if no file can be created in `directory` or, if it does not exist, in its nearest existing
/// ancestor.
pub fn check_output_directory(directory: &Path) -> Result<(), WriteError> {
    let ancestor =
        directory.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
    // Only the kind is kept, because the full error names the temporary file.
    NamedTempFile::new_in(ancestor).map_err(|error| WriteError::new(directory, error.kind()))?;
    Ok(())
}

/// Runs `writer` on a new temporary file in the directory of `path`.
fn write_temporary_file(path: &Path, writer: FileWriter) -> io::Result<NamedTempFile> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let directory = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(directory)?;
    // `File::create_new` gives default permissions, where `tempfile` would give owner-only ones.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_FILE_PREFIX)
        .make_in(directory, |path| File::create_new(path))?;
    if let Ok(existing_metadata) = path.metadata() {
        file.as_file().set_permissions(existing_metadata.permissions())?;
    }
    let mut output = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file.as_file_mut());
    writer(&mut output)?;
    output.into_inner()?;
    Ok(file)
}
