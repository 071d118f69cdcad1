//! Numeric samples with variable names: the output of a reader and the input of a job.

use std::ops::Range;

use super::metadata::SampleMetadata;
use super::shape::{ShapeError, check_shape};
use super::values::Values;
use crate::diagnostic::Warning;
use crate::transform::Binarization;

/// Samples of named numeric variables. It has at least one variable and one sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    names: Vec<String>,
    values: Values,
    /// Whether the names come from the input. If false, they are the variable indices.
    pub has_names: bool,
    /// The annotations of the samples.
    pub metadata: SampleMetadata,
    /// The thresholds that were applied to each segment. Empty if the data was not binarized.
    pub binarizations: Vec<Binarization>,
    /// The warnings from reading the data.
    pub warnings: Vec<Warning>,
}

impl Dataset {
    /// Creates a data set from `values` and one unique name per variable.
    ///
    /// # Errors
    ///
    /// Fails if `values` has no variables or no samples, or if `names` has the wrong length or
    /// repeats a name.
    pub fn new(names: Vec<String>, values: Values) -> Result<Self, ShapeError> {
        check_shape(&names, values.variable_count(), values.sample_count())?;
        Ok(Self {
            names,
            values,
            has_names: true,
            metadata: SampleMetadata::default(),
            binarizations: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// Creates a data set whose variables are named by their zero-based indices.
    ///
    /// # Errors
    ///
    /// Returns [`ShapeError::Empty`] if `values` has no variables or no samples.
    pub fn with_index_names(values: Values) -> Result<Self, ShapeError> {
        let names = (0..values.variable_count()).map(|index| index.to_string()).collect();
        Ok(Self { has_names: false, ..Self::new(names, values)? })
    }

    /// Returns the name of each variable.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns the samples.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Returns the number of variables.
    pub fn variable_count(&self) -> usize {
        self.values.variable_count()
    }

    /// Returns the number of samples.
    pub fn sample_count(&self) -> usize {
        self.values.sample_count()
    }

    /// Returns the samples in `ranges`, concatenated in that order, with their metadata.
    ///
    /// Each segment of the result keeps the binarization of the segment that it came from. The
    /// names and warnings are copied.
    ///
    /// # Errors
    ///
    /// Fails if `ranges` contains no sample, or if `metadata` fails [`SampleMetadata::validate`].
    ///
    /// # Panics
    ///
    /// Panics if a range ends after the last sample.
    pub fn select_rows(&self, ranges: &[Range<usize>]) -> Result<Self, ShapeError> {
        self.metadata.validate(self.sample_count())?;
        let selected = Self::new(self.names.clone(), self.values.select_rows(ranges))?;
        let binarizations = self
            .metadata
            .select_segments(ranges)
            .iter()
            .filter_map(|segment| self.binarizations.get(segment.source_index).cloned())
            .collect();
        Ok(Self {
            has_names: self.has_names,
            metadata: self.metadata.select_rows(ranges),
            binarizations,
            warnings: self.warnings.clone(),
            ..selected
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::real::RealSamples;

    fn make_values(variable_count: usize) -> Values {
        Values::Real(RealSamples::from_fn(variable_count, 6, |_, sample| sample as f64))
    }

    #[test]
    fn new_rejects_duplicate_name() {
        let result = Dataset::new(vec!["x".into(), "x".into()], make_values(2));
        assert_eq!(result, Err(ShapeError::DuplicateName { name: "x".into() }));
    }

    #[test]
    fn new_rejects_wrong_name_count() {
        let result = Dataset::new(vec!["x".into()], make_values(2));
        assert_eq!(result, Err(ShapeError::NameCount { name_count: 1, variable_count: 2 }));
    }

    #[test]
    fn select_rows_keeps_one_binarization_per_segment() {
        let [first, second] =
            [0.5, 1.5].map(|threshold| Binarization { thresholds: vec![Some(threshold)] });
        let mut dataset = Dataset::with_index_names(make_values(1)).unwrap();
        dataset.metadata.segments = vec![0..3, 3..6];
        dataset.binarizations = vec![first.clone(), second.clone()];

        let selected = dataset.select_rows(&[5..6, 2..4]).unwrap();
        assert!(!selected.has_names);
        assert_eq!(selected.values().to_real().row(0), [5.0, 2.0, 3.0]);
        assert_eq!(selected.metadata.segments, [0..1, 1..2, 2..3]);
        assert_eq!(selected.binarizations, [second.clone(), first, second]);
    }

    #[test]
    fn select_rows_rejects_empty_selection() {
        let result = Dataset::with_index_names(make_values(1)).unwrap().select_rows(&[]);
        assert_eq!(result, Err(ShapeError::Empty { variable_count: 1, sample_count: 0 }));
    }
}
