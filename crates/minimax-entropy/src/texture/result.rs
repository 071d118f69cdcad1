//! The result of `texture`, and the files that it is saved as.

use minimax_io::GreyImage;

use super::model::TextureModel;
use super::summary::{FilterDistance, TextureSummary};
use super::tables::{
    BANK_FILE_NAME, FILTERS_FILE_NAME, create_bank_table, create_filter_table,
    format_step_file_name,
};
use crate::diagnostics::Error;
use crate::job::{FileContent, FittedModel, OutputFile, Saved, Summary};

/// The result of [`texture()`](super::texture()).
#[derive(Clone, Debug, PartialEq)]
pub struct Textured {
    /// The model.
    pub model: TextureModel,
    /// The metrics of the fit.
    pub summary: TextureSummary,
    /// A sample of the model with 0, 1, 2, … filters. The first is uniform noise.
    pub step_images: Vec<GreyImage>,
    /// Each selected filter's histogram distance just before it was added.
    pub initial_distances: Vec<f64>,
    /// Each selected filter's histogram distance in the final model.
    pub final_distances: Vec<f64>,
    /// The final histogram distance of every filter of the bank.
    pub bank_distances: Vec<FilterDistance>,
}

impl Saved for Textured {
    fn fitted_model(&self) -> &dyn FittedModel {
        &self.model
    }

    fn summarize(&self) -> Summary {
        Summary::from(&self.summary)
    }

    fn create_outputs(&self) -> Result<Vec<OutputFile<'_>>, Error> {
        let filter_table = create_filter_table(
            &self.model.texture,
            &self.initial_distances,
            &self.final_distances,
        );
        let mut outputs = vec![
            OutputFile::from_table(FILTERS_FILE_NAME, filter_table),
            OutputFile::from_table(BANK_FILE_NAME, create_bank_table(&self.bank_distances)),
        ];
        for (step, image) in self.step_images.iter().enumerate() {
            let name = format_step_file_name(step);
            outputs.push(OutputFile { name, content: FileContent::Image(image) });
        }
        Ok(outputs)
    }
}
