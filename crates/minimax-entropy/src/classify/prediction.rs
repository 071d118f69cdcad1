//! A classifier's class probabilities for a table, and its score against the table's target.

use maxent_conditional::CategoryIndex;
use maxent_core::{Column, Dataset, Frame, RealSamples, Values, bits_from_nats};
use minimax_io::{NameIndex, check_memory};

use super::error::ClassifyError;
use super::model::ClassifierModel;
use super::summary::ClassScore;
use super::target::find_target_column;
use super::warnings::ClassifyWarning;
use crate::diagnostics::{Error, Warning};

/// The peak memory per row and class: the scores, their transpose and the probabilities.
const BYTES_PER_PROBABILITY: f64 = 24.0;
/// With fewer rows, a column can plausibly lack all of the model's categories.
const MIN_ROW_COUNT_FOR_CATEGORY_WARNING: usize = 10;

/// A class index with its log probability in one row.
#[derive(Clone, Copy)]
pub(super) struct ClassProbability {
    pub class: usize,
    pub log_probability: f64,
}

/// The predicted and the actual class of one row.
pub(super) struct RowPrediction {
    /// The most probable class. Ties go to the lowest index.
    pub predicted: ClassProbability,
    /// The row's class, or `None` if the model does not have it.
    pub actual: Option<ClassProbability>,
}

impl RowPrediction {
    /// Returns whether the row's actual class is `class`.
    pub fn has_actual_class(&self, class: usize) -> bool {
        self.actual.is_some_and(|actual| actual.class == class)
    }

    /// Returns whether the predicted class is the actual class.
    pub fn is_correct(&self) -> bool {
        self.has_actual_class(self.predicted.class)
    }
}

/// The score of a table, with the predictions that it summarises.
pub(super) struct Evaluation {
    pub score: ClassScore,
    pub predictions: Vec<RowPrediction>,
}

impl ClassifierModel {
    /// Returns the class probabilities, with one variable per class and one sample per row of
    /// `data`.
    ///
    /// # Errors
    ///
    /// Fails if `data` lacks a column of the model or has one of another type, if a score
    /// overflows, or if the result would exceed the available memory.
    pub fn predict(&self, data: &Frame) -> Result<Dataset, Error> {
        let log_probabilities = self.compute_log_probabilities(data)?;
        let classes = self.classifier.classes.clone();
        let probabilities = RealSamples::from_fn(classes.len(), data.row_count(), |class, row| {
            log_probabilities.row(class)[row].exp()
        });
        let mut predictions = Dataset::new(classes, Values::Real(probabilities))?;
        predictions.metadata.row_names = data.metadata.row_names.clone();
        predictions.warnings = self.collect_data_warnings(data);
        Ok(predictions)
    }

    /// Returns the accuracy and the log-likelihood of the model on the target column of `data`.
    ///
    /// # Errors
    ///
    /// Fails if `data` lacks the target, and in the cases of [`Self::predict`].
    pub fn score(&self, data: &Frame) -> Result<ClassScore, Error> {
        Ok(self.evaluate_rows(data)?.score)
    }

    /// Compares the prediction for each row of `data` with its target.
    pub(super) fn evaluate_rows(&self, data: &Frame) -> Result<Evaluation, Error> {
        let column_count = data.names().len();
        if self.is_target_omitted(data)? {
            let expected = column_count + 1;
            return Err(
                ClassifyError::MissingTargetColumn { expected, actual: column_count }.into()
            );
        }
        let log_probabilities = self.compute_log_probabilities(data)?;
        let sample_count = data.row_count();
        let target_column = &data.columns()[find_target_column(data, &self.target)?];
        let (class_names, codes) = target_column.to_categories(sample_count);
        let model_classes = CategoryIndex::new(&self.classifier.classes);
        let class_indices: Vec<Option<usize>> =
            class_names.iter().map(|name| model_classes.find_category(name)).collect();
        let predictions: Vec<RowPrediction> = codes
            .iter()
            .enumerate()
            .map(|(row, &code)| predict_row(&log_probabilities, row, class_indices[code as usize]))
            .collect();

        let mut warnings = self.collect_data_warnings(data);
        let unknown_classes: Vec<String> = class_names
            .into_iter()
            .zip(&class_indices)
            .filter(|(_, index)| index.is_none())
            .map(|(name, _)| name)
            .collect();
        if !unknown_classes.is_empty() {
            let warning = ClassifyWarning::UnknownClasses {
                classes: unknown_classes,
                sample_count: predictions.iter().filter(|row| row.actual.is_none()).count(),
            };
            warnings.push(warning.into());
        }
        let mean_log_likelihood_nats: Option<f64> = predictions
            .iter()
            .map(|row| Some(row.actual?.log_probability / sample_count as f64))
            .sum();
        let correct_count = predictions.iter().filter(|row| row.is_correct()).count();
        let score = ClassScore {
            family: Self::FAMILY,
            sample_count,
            mean_log_likelihood_nats,
            // Subtraction from 0, unlike negation, never gives −0.
            description_length_bits: mean_log_likelihood_nats
                .map(|nats| 0.0 - bits_from_nats(nats)),
            accuracy: correct_count as f64 / sample_count as f64,
            warnings,
        };
        Ok(Evaluation { score, predictions })
    }

    /// Returns the warnings of `data`, of the model, and of their combination.
    fn collect_data_warnings(&self, data: &Frame) -> Vec<Warning> {
        let mut warnings = data.warnings.clone();
        warnings.extend(self.collect_warnings());
        let has_categories = self.classifier.inputs.iter().any(|input| input.category.is_some());
        if has_categories && data.row_count() >= MIN_ROW_COUNT_FOR_CATEGORY_WARNING {
            for (name, column) in data.names().iter().zip(data.columns()) {
                // This is more likely a spelling difference than a change in the distribution.
                if self.has_only_unknown_categories(name, column, data.row_count()) {
                    warnings
                        .push(ClassifyWarning::UnknownCategories { column: name.clone() }.into());
                }
            }
        }
        warnings
    }

    /// Returns whether the model uses categories of the column `name`, and `column` has none of
    /// them.
    fn has_only_unknown_categories(&self, name: &str, column: &Column, row_count: usize) -> bool {
        let mut model_categories = self
            .classifier
            .inputs
            .iter()
            .filter(|input| input.column == name)
            .filter_map(|input| input.category.as_ref())
            .peekable();
        if model_categories.peek().is_none() {
            return false;
        }
        let (category_names, _) = column.to_categories(row_count);
        let data_categories = CategoryIndex::new(&category_names);
        model_categories.all(|category| data_categories.find_category(category).is_none())
    }

    /// Returns whether columns are matched by index and `data` has all except the target.
    ///
    /// Fails if columns are matched by index and `data` has any other number than those two.
    fn is_target_omitted(&self, data: &Frame) -> Result<bool, ClassifyError> {
        let actual = data.names().len();
        match self.unnamed_column_count {
            Some(expected) if !data.has_names && expected != actual => {
                if expected == actual + 1 {
                    Ok(true)
                } else {
                    Err(ClassifyError::ColumnCountMismatch { expected, actual })
                }
            }
            _ => Ok(false),
        }
    }

    fn compute_log_probabilities(&self, data: &Frame) -> Result<RealSamples, Error> {
        let class_count = self.classifier.classes.len();
        check_memory(BYTES_PER_PROBABILITY * data.row_count() as f64 * class_count as f64)?;
        let is_target_omitted = self.is_target_omitted(data)?;
        let target_index = self.target.parse().unwrap_or(usize::MAX);
        let column_names = NameIndex::new(data.names());
        let find_column = |name: &str| match name.parse::<usize>() {
            Ok(index) if is_target_omitted => Some(index - usize::from(index > target_index)),
            _ => column_names.find(name),
        };
        Ok(self.classifier.log_probabilities(data, &find_column)?)
    }
}

fn predict_row(
    log_probabilities: &RealSamples,
    row: usize,
    actual_class: Option<usize>,
) -> RowPrediction {
    let get_probability = |class: usize| ClassProbability {
        class,
        log_probability: log_probabilities.row(class)[row],
    };
    let mut predicted = get_probability(0);
    for candidate in (1..log_probabilities.variables()).map(get_probability) {
        if candidate.log_probability > predicted.log_probability {
            predicted = candidate;
        }
    }
    RowPrediction { predicted, actual: actual_class.map(get_probability) }
}
