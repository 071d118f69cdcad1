//! The registry's entry for the job `classify`.

use maxent_core::Frame;

use super::model::ClassifierModel;
use super::options::ClassifyOptions;
use super::run::classify;
use super::source::{append_target, convert_table, has_column_transforms};
use super::tables::OUTPUT_LAYOUT;
use crate::diagnostics::Error;
use crate::job::{
    DataSource, FittedModel, Job, JobInfo, MemoryTable, ModelFile, Request, Saved,
    list_option_names,
};

pub(super) static JOB_INFO: JobInfo = JobInfo { name: "classify", layout: OUTPUT_LAYOUT };

/// How errors about options refer to this job and its models.
pub(super) const OPTION_SUBJECT: &str = "a classifier";

/// The job `classify`, which runs [`classify()`] with [`ClassifyOptions`].
///
/// The separate target of a table in memory overrides the option `target`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClassifyJob;

impl Job for ClassifyJob {
    fn info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn list_option_names(&self) -> &'static [&'static str] {
        list_option_names::<ClassifyOptions>()
    }

    fn run(&self, request: &Request) -> Result<Box<dyn Saved>, Error> {
        let mut options: ClassifyOptions = request.parse_options(OPTION_SUBJECT)?;
        options.reading = request.reading.clone();
        let data = match request.data {
            DataSource::Table(table) => match table.target {
                Some(target) => {
                    options.target = None;
                    let inputs = read_training_table(table, &options)?;
                    options.target = Some(target.name.into());
                    append_target(inputs, table, target.name)?
                }
                None => read_training_table(table, &options)?,
            },
            source => options.read_data(&source.list_tables()?)?,
        };
        Ok(Box::new(classify(&data, &options, request.monitor)?))
    }

    fn load_model(&self, file: &ModelFile) -> Result<Option<Box<dyn FittedModel>>, Error> {
        if file.family() != ClassifierModel::FAMILY {
            return Ok(None);
        }
        let model: ClassifierModel = file.parse()?;
        model.validate().map_err(|error| file.make_invalid_error(error))?;
        Ok(Some(Box::new(model)))
    }
}

fn read_training_table(table: &MemoryTable, options: &ClassifyOptions) -> Result<Frame, Error> {
    let requires_reader = has_column_transforms(&options.reading, &options.categorical);
    convert_table(table, requires_reader, |arrays| {
        // Category codes are declared categorical so that the reader does not binarize them.
        let categorical = options.categorical.iter().chain(table.categories.keys()).cloned();
        ClassifyOptions { categorical: categorical.collect(), ..options.clone() }.read_data(arrays)
    })
}
