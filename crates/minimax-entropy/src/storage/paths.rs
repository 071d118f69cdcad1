//! Validation of output paths.

use std::path::Path;

use crate::diagnostics::{Error, StorageError};

/// Checks that writing `output` would replace none of `inputs`.
///
/// # Errors
///
/// Returns [`StorageError::OutputIsInput`] if it would, also through a symbolic link.
pub fn check_output_path(output: &Path, inputs: &[&Path]) -> Result<(), Error> {
    let Ok(canonical_output) = output.canonicalize() else { return Ok(()) };
    let is_output =
        |input: &&Path| input.canonicalize().is_ok_and(|input| input == canonical_output);
    if inputs.iter().any(is_output) {
        return Err(StorageError::OutputIsInput { path: output.into() }.into());
    }
    Ok(())
}

/// Returns whether `path` has `extension`, ignoring case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// Checks that `path` has one of the `expected` extensions, ignoring case.
pub(crate) fn check_extension(path: &Path, expected: &'static [&'static str]) -> Result<(), Error> {
    if expected.iter().any(|extension| has_extension(path, extension)) {
        Ok(())
    } else {
        Err(StorageError::UnknownExtension { path: path.into(), expected }.into())
    }
}
