//! The numeric values of a data set, either binary or real.

use std::borrow::Cow;
use std::ops::Range;
use std::slice;

use super::coding::Coding;
use crate::network::Variable;
use crate::samples::binary::BinarySamples;
use crate::samples::real::RealSamples;

/// The numeric values of a data set.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// At most two distinct values, bit-packed, with the numbers that the bits encode.
    Binary(BinarySamples, Coding),
    /// Any finite values.
    Real(RealSamples),
}

impl Values {
    /// Returns the values as real numbers. Binary values are decoded into a copy.
    pub fn to_real(&self) -> Cow<'_, RealSamples> {
        match self {
            Self::Real(samples) => Cow::Borrowed(samples),
            Self::Binary(samples, coding) => {
                let decode_value = |variable, sample| {
                    if samples.is_active(variable, sample) { coding.active } else { coding.silent }
                };
                Cow::Owned(RealSamples::from_fn(
                    samples.variables(),
                    samples.samples(),
                    decode_value,
                ))
            }
        }
    }

    /// Returns the number of variables.
    pub fn variable_count(&self) -> usize {
        match self {
            Self::Binary(samples, _) => samples.variables(),
            Self::Real(samples) => samples.variables(),
        }
    }

    /// Returns the number of samples.
    pub fn sample_count(&self) -> usize {
        match self {
            Self::Binary(samples, _) => samples.samples(),
            Self::Real(samples) => samples.samples(),
        }
    }

    /// Returns `(variable_count, sample_count)`.
    pub fn shape(&self) -> (usize, usize) {
        (self.variable_count(), self.sample_count())
    }

    /// Returns the samples in `ranges`, concatenated in that order, of all variables.
    ///
    /// # Panics
    ///
    /// Panics if a range ends after the last sample.
    #[must_use]
    pub fn select_rows(&self, ranges: &[Range<usize>]) -> Self {
        let sample_count = self.sample_count();
        for range in ranges {
            assert!(range.end <= sample_count, "rows {range:?} exceed {sample_count} samples");
        }
        let variables: Vec<Variable> = (0..self.variable_count()).collect();
        self.select(&variables, ranges)
    }

    /// Returns all samples of `variables`, in that order.
    ///
    /// # Panics
    ///
    /// Panics if a variable index is out of bounds.
    #[must_use]
    pub fn select_variables(&self, variables: &[Variable]) -> Self {
        self.select(variables, slice::from_ref(&(0..self.sample_count())))
    }

    fn select(&self, variables: &[Variable], ranges: &[Range<usize>]) -> Self {
        match self {
            Self::Binary(samples, coding) => {
                Self::Binary(samples.select(variables, ranges), *coding)
            }
            Self::Real(samples) => Self::Real(samples.select(variables, ranges)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the same two variables in binary and in real form.
    fn make_both_forms() -> [Values; 2] {
        let samples = BinarySamples::from_fn(2, 4, |variable, sample| sample > variable);
        let binary = Values::Binary(samples, Coding::SPINS);
        let real = Values::Real(binary.to_real().into_owned());
        [binary, real]
    }

    #[test]
    fn select_rows_concatenates_ranges() {
        for values in make_both_forms() {
            let selected = values.select_rows(&[3..4, 0..2]);
            assert_eq!(selected.shape(), (2, 3));
            assert_eq!(selected.to_real().row(0), [1.0, -1.0, 1.0]);
        }
    }

    #[test]
    fn select_variables_keeps_all_samples() {
        for values in make_both_forms() {
            let selected = values.select_variables(&[1]);
            assert_eq!(selected.shape(), (1, 4));
            assert_eq!(selected.to_real().row(0), [-1.0, -1.0, 1.0, 1.0]);
        }
    }
}
