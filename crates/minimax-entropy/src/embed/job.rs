//! The registry's entry for `embed`.

use super::model::EmbeddingModel;
use super::options::EmbedOptions;
use super::run::embed;
use super::tables::LAYOUT;
use crate::diagnostics::Error;
use crate::job::{FittedModel, Job, JobInfo, ModelFile, Request, Saved, list_option_names};

pub(super) static JOB_INFO: JobInfo = JobInfo { name: "embed", layout: LAYOUT };
/// How the error about an unknown option refers to the job and its model.
pub(super) const SUBJECT: &str = "an embedding";

/// The job that runs [`embed()`] with options given by name, and loads an [`EmbeddingModel`].
#[derive(Clone, Copy, Debug, Default)]
pub struct EmbedJob;

impl Job for EmbedJob {
    fn info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn list_option_names(&self) -> &'static [&'static str] {
        list_option_names::<EmbedOptions>()
    }

    fn run(&self, request: &Request) -> Result<Box<dyn Saved>, Error> {
        let mut options: EmbedOptions = request.parse_options(SUBJECT)?;
        options.reading = request.reading.clone();
        let data = request.data.read_dataset(|inputs| options.read_data(inputs))?;
        Ok(Box::new(embed(&data, &options, request.monitor)?))
    }

    fn load_model(&self, file: &ModelFile) -> Result<Option<Box<dyn FittedModel>>, Error> {
        if file.family() != EmbeddingModel::FAMILY {
            return Ok(None);
        }
        let model: EmbeddingModel = file.parse()?;
        model.validate().map_err(|error| file.make_invalid_error(error))?;
        Ok(Some(Box::new(model)))
    }
}
