//! A fitted classifier, and its predictions for a table.

use std::ops::Range;

use maxent_core::vector::add_scaled;
use maxent_core::{Column, Frame, RealSamples};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::categories::{CategoryIndex, group_rows_by_category};
use crate::error::ConditionalError;
use crate::input::{Input, ScaledColumn, Scaling};
use crate::sparse::{CompressedMatrix, SparseVector};

/// The initial capacity of a feature name, in bytes.
const FEATURE_NAME_CAPACITY: usize = 64;

/// The model P(class | row) ∝ exp(intercept + Σ multiplier·feature).
///
/// With two classes, only the second has multipliers and an intercept. With more, every class has
/// them, and they sum to 0 over the classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    /// The class names.
    pub classes: Vec<String>,
    /// The factors that the features use.
    pub inputs: Vec<Input>,
    /// For each feature, the indices of the inputs whose product it is.
    pub features: Vec<Vec<u32>>,
    /// The multipliers, with `intercepts.len()` consecutive values per feature.
    pub multipliers: Vec<f64>,
    /// One intercept per class, or a single intercept if there are two classes.
    pub intercepts: Vec<f64>,
}

/// One feature of a [`Classifier`], with its multipliers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<'a> {
    /// The indices into [`Classifier::inputs`] of the feature's factors.
    pub factors: &'a [u32],
    /// One multiplier per intercept.
    pub multipliers: &'a [f64],
}

impl Classifier {
    /// Validates the shapes and indices of a deserialised classifier.
    ///
    /// # Errors
    ///
    /// Fails if there are fewer than two classes, if the number of intercepts or multipliers is
    /// wrong, or if a feature has no inputs or an out-of-range input index.
    pub fn validate(&self) -> Result<(), ConditionalError> {
        let width = match self.classes.len() {
            class_count @ ..2 => return Err(ConditionalError::TooFewClasses { class_count }),
            2 => 1,
            class_count => class_count,
        };
        if self.intercepts.len() != width {
            let actual = self.intercepts.len();
            return Err(ConditionalError::InterceptCountMismatch { expected: width, actual });
        }
        let expected = width * self.features.len();
        if self.multipliers.len() != expected {
            let actual = self.multipliers.len();
            return Err(ConditionalError::MultiplierCountMismatch { expected, actual });
        }
        let input_count = self.inputs.len();
        for (feature, factors) in self.features.iter().enumerate() {
            if factors.is_empty() {
                return Err(ConditionalError::EmptyFeature { feature });
            }
            if let Some(&index) = factors.iter().find(|&&index| index as usize >= input_count) {
                return Err(ConditionalError::InputOutOfRange { feature, index, input_count });
            }
        }
        Ok(())
    }

    /// Iterates over the features with their multipliers.
    pub fn iter_terms(&self) -> impl ExactSizeIterator<Item = Term<'_>> {
        self.features
            .iter()
            .zip(self.multipliers.chunks(self.intercepts.len().max(1)))
            .map(|(factors, multipliers)| Term { factors, multipliers })
    }

    /// Returns the name of the product of the inputs at the indices `factors`, such as
    /// `verb=join & preposition=as`. Out-of-range indices are skipped.
    pub fn format_feature_name(&self, factors: &[u32]) -> String {
        let mut name = String::with_capacity(FEATURE_NAME_CAPACITY);
        for input in factors.iter().filter_map(|&factor| self.inputs.get(factor as usize)) {
            if !name.is_empty() {
                name.push_str(" & ");
            }
            match &input.category {
                Some(category) => name.extend([&input.column, "=", category]),
                None if factors.len() == 1 || input.origin == 0.0 => name.push_str(&input.column),
                None => {
                    // Round to four significant digits.
                    let magnitude: f64 =
                        format!("{:.3e}", input.origin.abs()).parse().unwrap_or_default();
                    let sign = if input.origin < 0.0 { '+' } else { '-' };
                    name += &format!("({} {sign} {magnitude})", input.column);
                }
            }
        }
        name
    }

    /// Returns the contribution of the single-input features to the scores, at their origins.
    pub(crate) fn compute_origin_offsets(&self) -> Vec<f64> {
        let mut offsets = vec![0.0; self.intercepts.len()];
        for term in self.iter_terms() {
            if let &[input] = term.factors {
                add_scaled(&mut offsets, self.inputs[input as usize].origin, term.multipliers);
            }
        }
        offsets
    }

    /// Returns ln P(class | row), with one variable per class and one sample per row of `frame`.
    ///
    /// `find_column` maps a column name of the model to its index in `frame`. For a category that
    /// the model does not know, all indicators of the column are 0.
    ///
    /// # Errors
    ///
    /// Fails if [`Self::validate`] fails, if a column is missing or is categorical where the model
    /// requires numbers, or if a score overflows.
    pub fn log_probabilities(
        &self,
        frame: &Frame,
        find_column: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<RealSamples, ConditionalError> {
        self.validate()?;
        let input_values = self.evaluate_inputs(frame, find_column)?;
        let row_count = frame.row_count();
        let class_count = self.classes.len();
        let mut base_scores = vec![0.0; class_count - self.intercepts.len()];
        let mut offsets = self.compute_origin_offsets();
        add_scaled(&mut offsets, 1.0, &self.intercepts);
        base_scores.extend(offsets);
        let mut scores = base_scores.repeat(row_count);
        let rows_per_task = row_count.div_ceil(rayon::current_num_threads());
        scores.par_chunks_mut(rows_per_task * class_count).enumerate().for_each(
            |(task, scores)| {
                let rows = task * rows_per_task..(task + 1) * rows_per_task;
                self.add_feature_scores(&input_values, rows, scores);
                for row_scores in scores.chunks_mut(class_count) {
                    apply_log_softmax(row_scores);
                }
            },
        );
        if let Some(index) = scores.iter().position(|score| !score.is_finite()) {
            return Err(ConditionalError::ScoreOverflow { row: index / class_count });
        }
        Ok(RealSamples::from_fn(class_count, row_count, |class, row| {
            scores[row * class_count + class]
        }))
    }

    /// Adds each feature's contribution to `scores`, which holds the class scores of `rows`.
    fn add_feature_scores(
        &self,
        input_values: &CompressedMatrix,
        rows: Range<usize>,
        scores: &mut [f64],
    ) {
        let class_count = self.classes.len();
        let first_class = class_count - self.intercepts.len();
        for term in self.iter_terms() {
            let factors = term.factors.iter().map(|&input| input_values.get_vector(input as usize));
            let sparsest =
                factors.clone().min_by_key(|factor| factor.indices.len()).unwrap_or_default();
            let first_entry = sparsest.indices.partition_point(|&row| (row as usize) < rows.start);
            for (entry, &row) in sparsest.indices.iter().enumerate().skip(first_entry) {
                if row as usize >= rows.end {
                    break;
                }
                let values = factors.clone().map(|factor| find_value(factor, row, entry));
                if let Some(value) = values.product() {
                    let offset = (row as usize - rows.start) * class_count + first_class;
                    add_scaled(&mut scores[offset..], value, term.multipliers);
                }
            }
        }
    }

    /// Returns the values of each input in `frame`, relative to the input's origin.
    fn evaluate_inputs(
        &self,
        frame: &Frame,
        find_column: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<CompressedMatrix, ConditionalError> {
        let row_count = frame.row_count();
        let mut input_values = CompressedMatrix::new(row_count);
        let mut categorical_columns = FxHashMap::default();
        let zero_column = Column::Sparse(Vec::new(), Vec::new());
        for input in &self.inputs {
            let column = match find_column(&input.column)
                .and_then(|index| frame.columns().get(index))
            {
                Some(column) => column,
                None if frame.omits_zeros => &zero_column,
                None => {
                    return Err(ConditionalError::MissingColumn { column: input.column.clone() });
                }
            };
            let Some(category) = &input.category else {
                ScaledColumn::new(column, row_count, Scaling::from_origin(input.origin))
                    .ok_or_else(|| ConditionalError::NonNumericColumn {
                        column: input.column.clone(),
                    })?
                    .append_to(&mut input_values);
                continue;
            };
            let indicators = categorical_columns
                .entry(&input.column)
                .or_insert_with(|| CategoryIndicators::new(column, row_count));
            input_values.push_vector(indicators.find_indicator(category));
        }
        Ok(input_values)
    }
}

/// The indicator vectors of the categories of one column.
struct CategoryIndicators {
    index: CategoryIndex,
    indicators: CompressedMatrix,
}

impl CategoryIndicators {
    fn new(column: &Column, row_count: usize) -> Self {
        let (names, codes) = column.to_categories(row_count);
        let indicators = group_rows_by_category(&codes, names.len());
        Self { index: CategoryIndex::new(&names), indicators }
    }

    /// Returns the indicator of `category`, which is empty if the category does not occur.
    fn find_indicator(&self, category: &str) -> SparseVector<'_> {
        let code = self.index.find_category(category);
        code.map(|code| self.indicators.get_vector(code)).unwrap_or_default()
    }
}

/// Returns the stored value of `vector` at `row`, if any. Tries the offset `entry_hint` first.
fn find_value(vector: SparseVector, row: u32, entry_hint: usize) -> Option<f64> {
    let entry = if vector.indices.get(entry_hint) == Some(&row) {
        entry_hint
    } else {
        vector.indices.binary_search(&row).ok()?
    };
    Some(vector.get_value(entry))
}

/// Converts the class `scores` of one row to log probabilities in place.
fn apply_log_softmax(scores: &mut [f64]) {
    let max_score = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let log_partition = scores.iter().map(|score| (score - max_score).exp()).sum::<f64>().ln();
    for score in scores {
        *score = *score - max_score - log_partition;
    }
}
