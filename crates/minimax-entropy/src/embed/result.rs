//! The result of `embed`, and the files that it is saved as.

use super::model::EmbeddingModel;
use super::summary::EmbedSummary;
use super::tables::{
    COORDINATES_FILE_NAME, CURVE_FILE_NAME, FEATURES_FILE_NAME, create_coordinate_table,
    create_curve_table, create_feature_table,
};
use crate::diagnostics::Error;
use crate::job::{FittedModel, OutputFile, Saved, Summary};

/// The result of [`embed()`](super::embed()).
#[derive(Clone, Debug, PartialEq)]
pub struct Embedded {
    /// The model, which includes the rows' coordinates.
    pub model: EmbeddingModel,
    /// The metrics of the fit.
    pub summary: EmbedSummary,
    /// The label of each row, or empty if the data has no labels.
    pub labels: Vec<String>,
    /// KL(row ‖ model) of each row.
    pub divergences_nats: Vec<f64>,
}

impl Saved for Embedded {
    fn fitted_model(&self) -> &dyn FittedModel {
        &self.model
    }

    fn summarize(&self) -> Summary {
        Summary::from(&self.summary)
    }

    fn create_outputs(&self) -> Result<Vec<OutputFile<'_>>, Error> {
        let coordinates =
            create_coordinate_table(&self.model, &self.labels, &self.divergences_nats)?;
        Ok(vec![
            OutputFile::from_table(FEATURES_FILE_NAME, create_feature_table(&self.model)),
            OutputFile::from_table(COORDINATES_FILE_NAME, coordinates),
            OutputFile::from_table(CURVE_FILE_NAME, create_curve_table(&self.model)),
        ])
    }
}
