//! The by-name API, on which a language binding is built without matching on jobs or families.
//!
//! ```
//! use minimax_entropy::dynamic::JobResult;
//! use minimax_entropy::job::{DataSource, Request};
//! use minimax_entropy::{Population, Registry, Silent, save_samples};
//!
//! let directory = tempfile::tempdir()?;
//! let paths = [directory.path().join("raster.npy")];
//! save_samples(&Population::random(20, 1)?.record(1000, 2)?, &paths[0], &Silent)?;
//! let request = Request { data: DataSource::Files(&paths), ..Request::default() };
//!
//! let fit_request = request.clone().with_option("graph", "tree").with_option("edges", "all");
//! let result = JobResult::run(Registry::built_in(), "fit", &fit_request)?;
//! assert_eq!(result.get_table("edges.csv")?.row_count(), 19);
//! assert_eq!(result.call("score", &request)?.summary.values["samples"], 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::any::Any;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::diagnostics::{Error, StorageError, Syntax};
use crate::job::{FileContent, FittedModel, Request, Response, Saved, Table, create_pending_files};
use crate::registry::{Registry, SavedModel};
pub use crate::storage::directory::FileContents;
use crate::storage::directory::{PendingFile, SUMMARY_FILE_NAME, collect_file_contents};
use crate::storage::model_file::{MODEL_FILE_NAME, ModelFile};

/// The result of any job: either just computed, or restored from its files.
pub struct JobResult(Origin);

enum Origin {
    Computed(Box<dyn Saved>),
    Restored { model: SavedModel, files: FileContents },
}

impl<Concrete: Saved> From<Concrete> for JobResult {
    fn from(result: Concrete) -> Self {
        Self(Origin::Computed(Box::new(result)))
    }
}

impl JobResult {
    /// Runs the job `job_name` of `registry`.
    ///
    /// # Errors
    ///
    /// Fails if there is no such job, or if the job fails.
    pub fn run(registry: &Registry, job_name: &str, request: &Request) -> Result<Self, Error> {
        Ok(Self(Origin::Computed(registry.find_job(job_name)?.run(request)?)))
    }

    /// Loads the output directory at `path`, or only the model if `path` is a model file.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read, or if the model is invalid.
    pub fn load(registry: &Registry, path: &Path) -> Result<Self, Error> {
        let model_file = ModelFile::read(path)?;
        let model = registry.parse_model(&model_file)?;
        let files = if path.is_dir() {
            model.job_info().layout.read_files(model_file, path)?
        } else {
            FileContents::from([(MODEL_FILE_NAME.into(), model_file.into_json())])
        };
        Ok(Self(Origin::Restored { model, files }))
    }

    /// Restores a result from [`Self::to_files`]. Files that its job does not write are dropped.
    ///
    /// # Errors
    ///
    /// Fails if the model file is absent or invalid.
    pub fn from_files(registry: &Registry, mut files: FileContents) -> Result<Self, Error> {
        let json = files.get(MODEL_FILE_NAME).cloned().unwrap_or_default();
        let model = registry.parse_model(&ModelFile::from_json(json, MODEL_FILE_NAME.into())?)?;
        files.retain(|file_name, _| model.job_info().layout.is_output_file(file_name));
        Ok(Self(Origin::Restored { model, files }))
    }

    /// Returns the files that [`Self::save`] would write, for sending to another process.
    ///
    /// # Errors
    ///
    /// Fails if a table cannot be created.
    pub fn to_files(&self, syntax: &dyn Syntax) -> Result<FileContents, Error> {
        match &self.0 {
            Origin::Computed(result) => {
                let summary = result.summarize().to_json(syntax);
                let outputs = result.create_outputs()?;
                collect_file_contents(&create_pending_files(self.model(), summary, outputs))
            }
            Origin::Restored { files, .. } => Ok(files.clone()),
        }
    }

    /// Writes the result into `directory`, and returns the directory that holds it.
    ///
    /// # Errors
    ///
    /// See [`Saved::save`].
    pub fn save(&self, directory: &Path, syntax: &dyn Syntax) -> Result<PathBuf, Error> {
        match &self.0 {
            Origin::Computed(result) => result.save_with_syntax(directory, syntax),
            Origin::Restored { model, files } => {
                let files: Vec<PendingFile> = files
                    .iter()
                    .map(|(name, bytes)| PendingFile::from_bytes(name, bytes))
                    .collect();
                let is_complete = model.stop_reason().is_complete();
                model.job_info().layout.save_files(&files, is_complete, directory)
            }
        }
    }

    /// The model.
    pub fn model(&self) -> &dyn FittedModel {
        match &self.0 {
            Origin::Computed(result) => result.fitted_model(),
            Origin::Restored { model, .. } => &**model,
        }
    }

    /// Returns a computed result as its concrete type, if that is `Concrete`.
    pub fn downcast_ref<Concrete: Saved>(&self) -> Option<&Concrete> {
        match &self.0 {
            Origin::Computed(result) => (&**result as &dyn Any).downcast_ref(),
            Origin::Restored { .. } => None,
        }
    }

    /// Returns the summary as a JSON object, which is empty if only the model was loaded.
    ///
    /// A restored summary keeps the spelling of options that it was saved with.
    ///
    /// # Errors
    ///
    /// Returns [`StorageError::InvalidOutput`] if a restored summary is not a JSON object.
    pub fn get_summary(&self, syntax: &dyn Syntax) -> Result<Value, Error> {
        match &self.0 {
            Origin::Computed(result) => Ok(result.summarize().to_json(syntax)),
            Origin::Restored { files, .. } => {
                let json = files.get(SUMMARY_FILE_NAME).map_or(&b"{}"[..], Vec::as_slice);
                let values = serde_json::from_slice(json)
                    .map_err(|error| make_invalid_output_error(SUMMARY_FILE_NAME, error))?;
                Ok(Value::Object(values))
            }
        }
    }

    /// Returns the table that is saved as `file_name`, such as `edges.csv`.
    ///
    /// # Errors
    ///
    /// Returns [`StorageError::MissingTable`] if the result has no such table, and
    /// [`StorageError::InvalidOutput`] if a restored one cannot be parsed.
    pub fn get_table(&self, file_name: &str) -> Result<Table<'_>, Error> {
        match &self.0 {
            Origin::Computed(result) => {
                let mut outputs = result.create_outputs()?.into_iter();
                if let Some(output) = outputs.find(|output| output.name == file_name)
                    && let FileContent::Table(table) = output.content
                {
                    return Ok(table);
                }
            }
            Origin::Restored { model, files } => {
                if let Some(bytes) = files.get(file_name) {
                    return Table::from_csv(bytes, model.job_info().layout.text_columns)
                        .map_err(|error| make_invalid_output_error(file_name, error));
                }
            }
        }
        Err(StorageError::MissingTable { file_name: file_name.into() }.into())
    }

    /// Runs the model's `operation`: `score`, `predict`, `sample`, `report`, or one of its queries.
    ///
    /// # Errors
    ///
    /// See [`FittedModel::run_score`].
    pub fn call(&self, operation: &str, request: &Request) -> Result<Response<'_>, Error> {
        let model = self.model();
        match operation {
            "score" => model.run_score(request),
            "predict" => model.run_predict(request),
            "sample" => model.run_sample(request),
            "report" => model.run_report(request),
            query => model.run_query(query, request),
        }
    }
}

fn make_invalid_output_error(file_name: &str, cause: impl ToString) -> Error {
    StorageError::InvalidOutput { file_name: file_name.into(), cause: cause.to_string() }.into()
}
