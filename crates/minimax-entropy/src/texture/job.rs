//! The registry's entry for `texture`.

use super::model::TextureModel;
use super::options::TextureOptions;
use super::run::texture;
use super::tables::LAYOUT;
use crate::diagnostics::Error;
use crate::job::{FittedModel, Job, JobInfo, ModelFile, Request, Saved, list_option_names};

pub(super) static JOB_INFO: JobInfo = JobInfo { name: "texture", layout: LAYOUT };
/// How the error about an unknown option refers to the job and its model.
pub(super) const SUBJECT: &str = "a texture";

/// The job that runs [`texture()`] with options given by name, and loads a [`TextureModel`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TextureJob;

impl Job for TextureJob {
    fn info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn list_option_names(&self) -> &'static [&'static str] {
        list_option_names::<TextureOptions>()
    }

    fn run(&self, request: &Request) -> Result<Box<dyn Saved>, Error> {
        let options: TextureOptions = request.parse_options(SUBJECT)?;
        let image = request.data.read_image()?;
        Ok(Box::new(texture(&image, &options, request.monitor)?))
    }

    fn load_model(&self, file: &ModelFile) -> Result<Option<Box<dyn FittedModel>>, Error> {
        if file.family() != TextureModel::FAMILY {
            return Ok(None);
        }
        let model: TextureModel = file.parse()?;
        model.validate().map_err(|error| file.make_invalid_error(error))?;
        Ok(Some(Box::new(model)))
    }
}
