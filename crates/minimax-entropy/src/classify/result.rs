//! The result of the job `classify`.

use super::model::ClassifierModel;
use super::summary::ClassifySummary;
use super::tables::create_output_files;
use crate::diagnostics::Error;
use crate::job::{FittedModel, OutputFile, Saved, Summary};

/// The result of [`crate::classify()`].
#[derive(Clone, Debug, PartialEq)]
pub struct Classified {
    /// The fitted model.
    pub model: ClassifierModel,
    /// The metrics of the fit.
    pub summary: ClassifySummary,
}

impl Saved for Classified {
    fn fitted_model(&self) -> &dyn FittedModel {
        &self.model
    }

    fn summarize(&self) -> Summary {
        self.summary.to_summary(&self.model)
    }

    fn create_outputs(&self) -> Result<Vec<OutputFile<'_>>, Error> {
        Ok(create_output_files(&self.model))
    }
}
