//! The registry's entry for `solve`.

use super::input::read_source;
use super::model::StateModel;
use super::options::SolveOptions;
use super::run::solve;
use super::tables::LAYOUT;
use crate::diagnostics::Error;
use crate::job::{FittedModel, Job, JobInfo, ModelFile, Request, Saved, list_option_names};

pub(super) static JOB_INFO: JobInfo = JobInfo { name: "solve", layout: LAYOUT };

/// The job that runs [`solve()`] with options given by name, and loads a [`StateModel`].
#[derive(Clone, Copy, Debug, Default)]
pub struct SolveJob;

impl Job for SolveJob {
    fn info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn list_option_names(&self) -> &'static [&'static str] {
        list_option_names::<SolveOptions>()
    }

    fn run(&self, request: &Request) -> Result<Box<dyn Saved>, Error> {
        let mut options: SolveOptions = request.parse_options("a table of states")?;
        options.reading = request.reading.clone();
        let data = read_source(request.data, |input| options.read_data(input))?;
        Ok(Box::new(solve(&data, &options, request.monitor)?))
    }

    fn load_model(&self, file: &ModelFile) -> Result<Option<Box<dyn FittedModel>>, Error> {
        if file.family() != StateModel::FAMILY {
            return Ok(None);
        }
        let model: StateModel = file.parse()?;
        model.validate().map_err(|error| file.make_invalid_error(error))?;
        Ok(Some(Box::new(model)))
    }
}
