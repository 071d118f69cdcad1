//! The schema of a saved classifier, its validation, and reading the data that it uses.

use std::collections::BTreeSet;

use maxent_conditional::Classifier;
use maxent_core::Frame;
use minimax_io::{ColumnRoles, Input, ReadOptions, read_frame};
use serde::{Deserialize, Serialize};

use super::curve::ClassifierPoint;
use super::error::ClassifyError;
use super::options::ClassifyOptions;
use super::warnings::ClassifyWarning;
use crate::diagnostics::{CommonWarning, Error, Warning};
use crate::job::StopReason;

/// A fitted classifier, as it is saved in `model.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassifierModel {
    /// See [`crate::FORMAT_VERSION`].
    pub format_version: u64,
    /// Always [`Self::FAMILY`].
    #[serde(rename = "model")]
    pub family: String,
    /// The options of the fit.
    pub settings: ClassifyOptions,
    /// Why the job stopped.
    pub stop_reason: StopReason,
    /// The name of the column of classes.
    pub target: String,
    /// The number of columns in the training data, including the target, if they had no names and
    /// all were read.
    #[serde(rename = "unnamed_columns")]
    pub unnamed_column_count: Option<usize>,
    /// The number of training samples in each class.
    pub class_counts: Vec<usize>,
    /// The features, in selection order, and their multipliers.
    pub classifier: Classifier,
    /// Each feature's contribution to the information. Empty if there was no search.
    pub gains_bits: Vec<f64>,
    /// The metrics at each size of the selection path.
    pub curve: Vec<ClassifierPoint>,
}

impl ClassifierModel {
    /// The family's name in a model file.
    pub const FAMILY: &'static str = "classifier";

    /// Validates a deserialised model.
    pub(super) fn validate(&self) -> Result<(), Error> {
        self.classifier.validate()?;
        let expected = self.classifier.classes.len();
        let actual = self.class_counts.len();
        if actual != expected {
            return Err(ClassifyError::ClassCountsMismatch { expected, actual }.into());
        }
        Ok(())
    }

    /// Returns the warnings that apply to every use of the model.
    pub fn collect_warnings(&self) -> Vec<Warning> {
        if !self.stop_reason.is_complete() {
            vec![CommonWarning::IncompleteModel.into()]
        } else if self.stop_reason == StopReason::Boundary {
            vec![ClassifyWarning::SeparableClasses.into()]
        } else {
            Vec::new()
        }
    }

    /// Reads the columns that the model uses from `inputs`, and the target if `includes_target`.
    ///
    /// `reading.binarize` defaults to the value that the model was fitted with.
    ///
    /// # Errors
    ///
    /// Fails if an input cannot be read.
    pub fn read_data(
        &self,
        inputs: &[impl Input],
        reading: &ReadOptions,
        includes_target: bool,
    ) -> Result<Frame, Error> {
        let mut model_columns = self.list_columns(|_| true);
        let mut categorical = self.list_columns(|input| input.category.is_some());
        if includes_target {
            model_columns.push(self.target.clone());
            if self.classifier.classes.iter().any(|class| class.parse::<f64>().is_err()) {
                categorical.push(self.target.clone());
            }
        }
        let target = includes_target.then_some(self.target.as_str());
        // Unnamed columns are all read, because their count determines what each index means.
        let roles = if self.unnamed_column_count.is_some() {
            ColumnRoles { target, ..ColumnRoles::default() }
        } else {
            ColumnRoles { target, categorical: &categorical, model_columns: &model_columns }
        };
        let binarize = reading.binarize.or(self.settings.reading.binarize);
        Ok(read_frame(inputs, &ReadOptions { binarize, ..reading.clone() }, roles)?)
    }

    /// Lists the distinct columns of the inputs that satisfy `predicate`, in sorted order.
    fn list_columns(&self, predicate: fn(&maxent_conditional::Input) -> bool) -> Vec<String> {
        let inputs = self.classifier.inputs.iter().filter(|input| predicate(input));
        let columns: BTreeSet<&String> = inputs.map(|input| &input.column).collect();
        columns.into_iter().cloned().collect()
    }
}
