//! The result of `solve`.

use super::curve::StatePoint;
use super::model::StateModel;
use super::summary::SolveSummary;
use super::tables::{
    CURVE_FILE_NAME, FEATURES_FILE_NAME, STATES_FILE_NAME, WEIGHTS_FILE_NAME, create_curve_table,
    create_feature_table, create_state_table, create_weight_table,
};
use crate::diagnostics::Error;
use crate::job::{FittedModel, OutputFile, Saved, Summary};

/// The result of [`crate::solve()`].
#[derive(Clone, Debug, PartialEq)]
pub struct Solved {
    /// The model.
    pub model: StateModel,
    /// The metrics and warnings.
    pub summary: SolveSummary,
    /// Each feature's contribution to the information, in the model's order. Empty unless a search
    /// selected the features.
    pub gains_bits: Vec<f64>,
    /// Entropy and information against the number of features.
    pub curve: Vec<StatePoint>,
}

impl Saved for Solved {
    fn fitted_model(&self) -> &dyn FittedModel {
        &self.model
    }

    fn summarize(&self) -> Summary {
        self.summary.to_summary(&self.model)
    }

    fn create_outputs(&self) -> Result<Vec<OutputFile<'_>>, Error> {
        let model = &self.model;
        let has_bounds = self.summary.information_bound_bits.is_some();
        let mut outputs = vec![
            OutputFile::from_table(STATES_FILE_NAME, create_state_table(model)),
            OutputFile::from_table(
                FEATURES_FILE_NAME,
                create_feature_table(model, &self.gains_bits),
            ),
            OutputFile::from_table(CURVE_FILE_NAME, create_curve_table(&self.curve, has_bounds)),
        ];
        if !model.column_names.is_empty() {
            outputs.push(OutputFile::from_table(WEIGHTS_FILE_NAME, create_weight_table(model)));
        }
        Ok(outputs)
    }
}
