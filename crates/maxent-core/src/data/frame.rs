//! A table whose columns can be dense, sparse, binary or categorical.

use rayon::prelude::*;

use super::column::Column;
use super::dataset::Dataset;
use super::metadata::SampleMetadata;
use super::shape::{ShapeError, check_shape};
use super::values::Values;
use crate::bits;
use crate::diagnostic::Warning;
use crate::transform::Binarization;

/// Row indices are stored in 32 bits.
const MAX_ROW_COUNT: usize = i32::MAX as usize;

/// Named columns of equal length. It has at least one column and one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    row_count: usize,
    names: Vec<String>,
    columns: Vec<Column>,
    /// Whether the names come from the input. If false, they are the column indices.
    pub has_names: bool,
    /// Whether an absent column is implicitly all 0, as in a libsvm file.
    pub omits_zeros: bool,
    /// The annotations of the rows.
    pub metadata: SampleMetadata,
    /// The thresholds that were applied to each segment. Empty if the data was not binarized.
    pub binarizations: Vec<Binarization>,
    /// The warnings from reading the table.
    pub warnings: Vec<Warning>,
}

impl Frame {
    /// Creates a frame from `columns` of `row_count` rows, and one unique name per column.
    ///
    /// # Errors
    ///
    /// Fails if there are no rows or no columns, if `row_count` exceeds 2³¹ − 1, if `names` has
    /// the wrong length or repeats a name, or if a column lacks a finite value or a category for
    /// some row.
    pub fn new(
        row_count: usize,
        names: Vec<String>,
        columns: Vec<Column>,
    ) -> Result<Self, ShapeError> {
        let frame = Self {
            row_count,
            names,
            columns,
            has_names: true,
            omits_zeros: false,
            metadata: SampleMetadata::default(),
            binarizations: Vec::new(),
            warnings: Vec::new(),
        };
        frame.check_columns()?;
        Ok(frame)
    }

    /// Replaces each column, in parallel, with `transform(name, column)`.
    ///
    /// # Errors
    ///
    /// Returns [`ShapeError::InvalidColumn`] if a new column lacks a finite value or a category
    /// for some row.
    pub fn map_columns(
        mut self,
        transform: impl Fn(&str, Column) -> Column + Sync,
    ) -> Result<Self, ShapeError> {
        self.columns = self
            .columns
            .into_par_iter()
            .zip(&self.names)
            .map(|(column, name)| transform(name, column))
            .collect();
        self.check_columns()?;
        Ok(self)
    }

    /// Appends `column` under `name`. Each binarization gets a `None` threshold for it.
    ///
    /// # Errors
    ///
    /// Fails if `name` is already used, or if `column` lacks a finite value or a category for some
    /// row.
    pub fn with_column(mut self, name: String, column: Column) -> Result<Self, ShapeError> {
        self.names.push(name);
        self.columns.push(column);
        for binarization in &mut self.binarizations {
            binarization.thresholds.push(None);
        }
        self.check_columns()?;
        Ok(self)
    }

    /// Returns the number of rows.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Returns the name of each column.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns the columns.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn check_columns(&self) -> Result<(), ShapeError> {
        let row_count = self.row_count;
        check_shape(&self.names, self.columns.len(), row_count)?;
        if row_count > MAX_ROW_COUNT {
            return Err(ShapeError::TooManyRows { row_count, max_row_count: MAX_ROW_COUNT });
        }
        match self.columns.par_iter().position_first(|column| !column.is_valid(row_count)) {
            Some(index) => {
                Err(ShapeError::InvalidColumn { name: self.names[index].clone(), row_count })
            }
            None => Ok(()),
        }
    }
}

impl TryFrom<&Dataset> for Frame {
    type Error = ShapeError;

    fn try_from(dataset: &Dataset) -> Result<Self, ShapeError> {
        let build_column = |variable: usize| match dataset.values() {
            Values::Real(samples) => Column::numbers(samples.row(variable)),
            Values::Binary(samples, coding) => {
                let mut active_rows = Vec::with_capacity(samples.count_active([variable]));
                bits::for_each_set_bit(samples.row(variable), |row| active_rows.push(row as u32));
                Column::Binary(*coding, active_rows)
            }
        };
        let columns = (0..dataset.variable_count()).into_par_iter().map(build_column).collect();
        Ok(Self {
            has_names: dataset.has_names,
            metadata: dataset.metadata.clone(),
            binarizations: dataset.binarizations.clone(),
            warnings: dataset.warnings.clone(),
            ..Self::new(dataset.sample_count(), dataset.names().into(), columns)?
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_frame() -> Frame {
        Frame::new(2, vec!["x".into()], vec![Column::numbers(&[0.0, 1.0])]).unwrap()
    }

    #[test]
    fn with_column_extends_binarizations() {
        let mut frame = make_frame();
        frame.binarizations = vec![Binarization { thresholds: vec![Some(0.5)] }];
        let frame = frame.with_column("y".into(), Column::Dense(vec![2.0, 3.0])).unwrap();
        assert_eq!(frame.binarizations[0].thresholds, [Some(0.5), None]);
    }

    #[test]
    fn map_columns_rejects_wrong_length() {
        let result = make_frame().map_columns(|_, _| Column::Dense(vec![1.0]));
        assert_eq!(result, Err(ShapeError::InvalidColumn { name: "x".into(), row_count: 2 }));
    }
}
