//! The candidate features of a table: its inputs, and their conjunctions that occur in the data.

use std::ops::Range;

use maxent_core::{Column, Frame};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::categories::group_rows_by_category;
use crate::error::ConditionalError;
use crate::input::{Input, ScaledColumn, Scaling};
use crate::sparse::{CompressedMatrix, SparseVector};

/// The maximum number of nonzero conjunction values, summed over the rows.
const MAX_ENTRY_COUNT: f64 = 3e8;
/// The magnitudes of a scale whose square neither overflows nor underflows.
const VALID_SCALES: Range<f64> = 1e-140..1e140;
/// The maximum number of parallel tasks that generate the conjunctions of one order.
const MAX_TASK_COUNT: usize = 64;

/// A candidate as the product of an earlier candidate, if any, and an input.
#[derive(Clone, Copy, Debug)]
struct Factorization {
    parent: Option<u32>,
    input: u32,
}

/// The conjunctions that one parallel task generates.
struct ConjunctionBatch {
    factorizations: Vec<Factorization>,
    values: CompressedMatrix,
}

/// One nonzero value of the product of a parent candidate and `input`.
struct ConjunctionEntry {
    input: u32,
    row: u32,
    value: f64,
}

/// The candidate features of a table, with their values in each row.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// The inputs, which are also the first candidates.
    pub(crate) inputs: Vec<Input>,
    factorizations: Vec<Factorization>,
    /// One vector per candidate, divided by its scale.
    pub(crate) values: CompressedMatrix,
    pub(crate) scales: Vec<f64>,
    /// For each candidate, the first candidate with the same `values`.
    pub(crate) representatives: Vec<usize>,
}

impl Candidates {
    /// Creates the inputs of the `columns` of `frame`, given by index, and the products of up to
    /// `order` inputs from different columns that are nonzero in some row. An `order` of 0 or 1
    /// gives only the inputs.
    ///
    /// # Errors
    ///
    /// Fails if a column index is out of range, if the conjunctions would have more than 3·10⁸
    /// nonzero values, or if the scale of a candidate is outside 10⁻¹⁴⁰..10¹⁴⁰.
    pub fn new(frame: &Frame, columns: &[usize], order: usize) -> Result<Self, ConditionalError> {
        let row_count = frame.row_count();
        let mut candidates = Self {
            inputs: Vec::new(),
            factorizations: Vec::new(),
            values: CompressedMatrix::new(row_count),
            scales: Vec::new(),
            representatives: Vec::new(),
        };
        let scale_column = |&index: &usize| {
            let column = frame.columns().get(index)?;
            let scaling = Scaling::from_column(column);
            Some((scaling, ScaledColumn::new(column, row_count, scaling)))
        };
        let scaled_columns: Vec<_> = columns.par_iter().map(scale_column).collect();
        let column_count = frame.columns().len();
        for (&index, scaled) in columns.iter().zip(scaled_columns) {
            let (scaling, scaled_column) =
                scaled.ok_or(ConditionalError::ColumnOutOfRange { index, column_count })?;
            let name = &frame.names()[index];
            candidates.add_inputs(name, &frame.columns()[index], scaling, scaled_column)?;
        }
        candidates.factorizations = (0..candidates.inputs.len() as u32)
            .map(|input| Factorization { parent: None, input })
            .collect();
        if order > 1 {
            let inputs_by_row =
                CompressedMatrix::from_transpose(candidates.values.iter_vectors(), row_count);
            check_entry_count(&inputs_by_row, order)?;
            let mut parents = 0..candidates.len();
            for _ in 1..order.min(columns.len()) {
                candidates.add_conjunctions(parents.clone(), &inputs_by_row);
                parents = parents.end..candidates.len();
            }
        }
        candidates.check_scales()?;
        candidates.representatives = find_representatives(&candidates.values);
        Ok(candidates)
    }

    /// Returns the number of candidates.
    pub fn len(&self) -> usize {
        self.values.vector_count()
    }

    /// Returns whether there are no candidates.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the number of rows in the table.
    pub(crate) fn row_count(&self) -> usize {
        self.values.vector_length()
    }

    /// Returns the indices of the inputs whose product is `candidate`, in ascending order.
    pub(crate) fn list_factors(&self, candidate: usize) -> Vec<u32> {
        let ancestors = std::iter::successors(Some(self.factorizations[candidate]), |child| {
            Some(self.factorizations[child.parent? as usize])
        });
        let mut factors: Vec<u32> = ancestors.map(|ancestor| ancestor.input).collect();
        factors.reverse();
        factors
    }

    /// Adds one input for a numeric `column`, or one for each category that occurs in it.
    fn add_inputs(
        &mut self,
        name: &str,
        column: &Column,
        scaling: Scaling,
        scaled_column: Option<ScaledColumn>,
    ) -> Result<(), ConditionalError> {
        let create_input =
            |category| Input { column: name.into(), category, origin: scaling.origin };
        if let Column::Categories(categories, codes) = column {
            let indicators = group_rows_by_category(codes, categories.len());
            for (category, indicator) in categories.iter().zip(indicators.iter_vectors()) {
                if !indicator.indices.is_empty() {
                    self.inputs.push(create_input(Some(category.clone())));
                    self.values.push_vector(indicator);
                }
            }
        } else if let Some(scaled_column) = scaled_column
            && scaling.origin.is_finite()
        {
            self.inputs.push(create_input(None));
            scaled_column.append_to(&mut self.values);
        } else {
            return Err(ConditionalError::InvalidScale { column: name.into() });
        }
        self.scales.resize(self.inputs.len(), scaling.scale);
        Ok(())
    }

    /// Adds the product of each of `parents` with every later input that is nonzero in one of the
    /// parent's rows.
    fn add_conjunctions(&mut self, parents: Range<usize>, inputs_by_row: &CompressedMatrix) {
        let parents: Vec<usize> = parents.collect();
        let batches: Vec<_> = parents
            .par_chunks(parents.len().div_ceil(MAX_TASK_COUNT).max(1))
            .map(|parents| self.generate_conjunctions(parents, inputs_by_row))
            .collect();
        for ConjunctionBatch { factorizations, values } in batches {
            for (factorization, vector) in factorizations.into_iter().zip(values.iter_vectors()) {
                let Factorization { parent, input } = factorization;
                let parent_scale = parent.map_or(1.0, |parent| self.scales[parent as usize]);
                self.scales.push(parent_scale * self.scales[input as usize]);
                self.factorizations.push(factorization);
                self.values.push_vector(vector);
            }
        }
    }

    fn generate_conjunctions(
        &self,
        parents: &[usize],
        inputs_by_row: &CompressedMatrix,
    ) -> ConjunctionBatch {
        let mut batch = ConjunctionBatch {
            factorizations: Vec::new(),
            values: CompressedMatrix::new(self.row_count()),
        };
        let mut entries = Vec::new();
        let mut rows = Vec::new();
        let mut values = Vec::new();
        for &parent in parents {
            let last_input = self.factorizations[parent].input as usize;
            entries.clear();
            for (row, parent_value) in self.values.get_vector(parent).iter_entries() {
                let row_inputs = inputs_by_row.get_vector(row);
                let later_inputs =
                    row_inputs.iter_entries().filter(|&(input, _)| input > last_input);
                entries.extend(later_inputs.map(|(input, input_value)| ConjunctionEntry {
                    input: input as u32,
                    row: row as u32,
                    value: parent_value * input_value,
                }));
            }
            entries.sort_unstable_by_key(|entry| (entry.input, entry.row));
            for child in entries.chunk_by(|left, right| left.input == right.input) {
                rows.clear();
                values.clear();
                rows.extend(child.iter().map(|entry| entry.row));
                if child.iter().any(|entry| entry.value != 1.0) {
                    values.extend(child.iter().map(|entry| entry.value));
                }
                let input = child[0].input;
                batch.factorizations.push(Factorization { parent: Some(parent as u32), input });
                batch.values.push_vector(SparseVector { indices: &rows, values: &values });
            }
        }
        batch
    }

    fn check_scales(&self) -> Result<(), ConditionalError> {
        match self.scales.iter().position(|scale| !VALID_SCALES.contains(&scale.abs())) {
            Some(candidate) => {
                let input = &self.inputs[self.factorizations[candidate].input as usize];
                Err(ConditionalError::InvalidScale { column: input.column.clone() })
            }
            None => Ok(()),
        }
    }
}

/// Checks the number of nonzero conjunction values against [`MAX_ENTRY_COUNT`].
///
/// A row with n nonzero inputs has C(n, k) nonzero conjunctions of order k.
fn check_entry_count(
    inputs_by_row: &CompressedMatrix,
    order: usize,
) -> Result<(), ConditionalError> {
    let count_conjunctions = |row_inputs: SparseVector| {
        let input_count = row_inputs.indices.len();
        let binomials = (0..order.min(input_count)).scan(1.0, |binomial, k| {
            *binomial *= (input_count - k) as f64 / (k + 1) as f64;
            Some(*binomial)
        });
        binomials.skip(1).sum::<f64>()
    };
    let entry_count: f64 = inputs_by_row.iter_vectors().map(count_conjunctions).sum();
    if entry_count > MAX_ENTRY_COUNT {
        let max_entry_count = MAX_ENTRY_COUNT;
        return Err(ConditionalError::TooManyConjunctions { order, entry_count, max_entry_count });
    }
    Ok(())
}

/// Returns, for each vector of `matrix`, the index of the first equal vector.
fn find_representatives(matrix: &CompressedMatrix) -> Vec<usize> {
    // Most conjunctions occur in one row, and indexing by that row is faster than hashing.
    let mut first_by_row = vec![None; matrix.vector_length()];
    let mut first_by_vector = FxHashMap::default();
    matrix
        .iter_vectors()
        .enumerate()
        .map(|(index, vector)| match vector {
            SparseVector { indices: &[row], values: [] } => {
                *first_by_row[row as usize].get_or_insert(index)
            }
            _ => *first_by_vector.entry(vector).or_insert(index),
        })
        .collect()
}
