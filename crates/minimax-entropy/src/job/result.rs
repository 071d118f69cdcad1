//! The interface of a job's result, and how it becomes an output directory.

use std::any::Any;
use std::path::{Path, PathBuf};

use minimax_io::GreyImage;

use super::model::FittedModel;
use super::summary::Summary;
use crate::diagnostics::{Error, FieldSyntax, Syntax};
use crate::storage::directory::{PendingFile, SUMMARY_FILE_NAME};
use crate::storage::model_file::MODEL_FILE_NAME;
use crate::storage::table::Table;

/// One file of a result, other than the model and the summary.
#[derive(Clone, Debug, PartialEq)]
pub struct OutputFile<'a> {
    /// The file name, which the job's [`super::OutputLayout`] must list.
    pub name: String,
    /// The content.
    pub content: FileContent<'a>,
}

/// The content of an [`OutputFile`].
#[derive(Clone, Debug, PartialEq)]
pub enum FileContent<'a> {
    /// A table, saved as CSV.
    Table(Table<'a>),
    /// An image, saved as PNG.
    Image(&'a GreyImage),
}

impl<'a> OutputFile<'a> {
    /// Creates the CSV file `name`.
    pub fn from_table(name: impl Into<String>, table: Table<'a>) -> Self {
        Self { name: name.into(), content: FileContent::Table(table) }
    }
}

/// The result of a job, which is saved as `model.json`, `summary.json` and the job's own files.
pub trait Saved: Any + Send + Sync {
    /// The model.
    fn fitted_model(&self) -> &dyn FittedModel;

    /// Returns the metrics and warnings of the job.
    fn summarize(&self) -> Summary;

    /// Creates the job's own tables and images.
    ///
    /// # Errors
    ///
    /// Fails if a derived column cannot be computed.
    fn create_outputs(&self) -> Result<Vec<OutputFile<'_>>, Error>;

    /// Writes the result into `directory`, and returns the directory that holds it.
    ///
    /// An incomplete result does not replace an earlier model: it goes in `directory/unfinished`.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be written. No earlier file is replaced then.
    fn save(&self, directory: &Path) -> Result<PathBuf, Error> {
        self.save_with_syntax(directory, &FieldSyntax)
    }

    /// Like [`Self::save`], with the options in the summary's warnings spelled in `syntax`.
    ///
    /// # Errors
    ///
    /// See [`Self::save`].
    fn save_with_syntax(&self, directory: &Path, syntax: &dyn Syntax) -> Result<PathBuf, Error> {
        let model = self.fitted_model();
        let summary = self.summarize();
        let is_complete = summary.stop_reason.unwrap_or(model.stop_reason()).is_complete();
        let files = create_pending_files(model, summary.to_json(syntax), self.create_outputs()?);
        model.job_info().layout.save_files(&files, is_complete, directory)
    }
}

/// Lists every file of a result, each with the function that writes it.
pub(crate) fn create_pending_files<'a>(
    model: &'a dyn FittedModel,
    summary: serde_json::Value,
    outputs: Vec<OutputFile<'a>>,
) -> Vec<PendingFile<'a>> {
    let mut files = vec![
        PendingFile::new(MODEL_FILE_NAME, |writer| {
            writer.write_all(&model.to_json_bytes()?)?;
            writer.write_all(b"\n")
        }),
        PendingFile::new(SUMMARY_FILE_NAME, move |writer| writeln!(writer, "{summary:#}")),
    ];
    for OutputFile { name, content } in outputs {
        files.push(PendingFile::new(name, move |writer| match &content {
            FileContent::Table(table) => table.write_csv(writer),
            FileContent::Image(image) => image.write_png(writer),
        }));
    }
    files
}
