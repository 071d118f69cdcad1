//! Sufficient statistics, which can be computed on separate machines and merged.

use maxent_core::Coding;
use maxent_core::vector::add_scaled;

use super::error::FitError;
use crate::diagnostics::{DataError, Error};

/// The pairwise sums over some samples, from which a network can be fitted without the samples.
#[derive(Clone, Debug, PartialEq)]
pub struct SufficientStatistics {
    /// The number of samples.
    pub sample_count: usize,
    /// The two values of binary data. Both are the same until a second value is seen.
    pub coding: Option<Coding>,
    /// The mean of each variable of continuous data.
    pub means: Vec<f64>,
    /// For each pair, in row-major order: the number of samples in which both are active, or the
    /// sum of the products of their deviations from the means.
    pub pair_sums: Vec<f64>,
}

impl SufficientStatistics {
    /// Returns the statistics of the samples of `self` and `other` together.
    ///
    /// # Errors
    ///
    /// Fails if they differ in shape or kind, or if binary parts have more than two values in all.
    pub fn merge(mut self, mut other: Self) -> Result<Self, Error> {
        if self.pair_sums.len() != other.pair_sums.len()
            || self.means.len() != other.means.len()
            || self.coding.is_some() != other.coding.is_some()
        {
            return Err(FitError::InconsistentSums.into());
        }
        if let (Some(left), Some(right)) = (self.coding, other.coding) {
            let coding = Coding {
                silent: left.silent.min(right.silent),
                active: left.active.max(right.active),
            };
            self.convert_coding(left, coding)?;
            other.convert_coding(right, coding)?;
        }
        let sample_count = self.sample_count + other.sample_count;
        let other_fraction = other.sample_count as f64 / sample_count as f64;
        let mean_shifts: Vec<f64> =
            other.means.iter().zip(&self.means).map(|(right, left)| right - left).collect();
        // The scatter between the two means. Binary data has no means, and so none.
        let between_terms = mean_shifts.iter().flat_map(|row_shift| {
            mean_shifts.iter().map(move |column_shift| {
                row_shift * column_shift * other_fraction * self.sample_count as f64
            })
        });
        let terms = other.pair_sums.iter().zip(between_terms.chain(std::iter::repeat(0.0)));
        for (sum, (other_sum, between)) in self.pair_sums.iter_mut().zip(terms) {
            *sum += other_sum + between;
        }
        add_scaled(&mut self.means, other_fraction, &mean_shifts);
        Ok(Self { sample_count, ..self })
    }

    /// Converts counts in the coding `current` to `merged`.
    fn convert_coding(&mut self, current: Coding, merged: Coding) -> Result<(), DataError> {
        let is_single_known_value = current.silent == current.active
            && [merged.silent, merged.active].contains(&current.silent);
        if current != merged && !is_single_known_value {
            return Err(DataError::NotBinary);
        }
        // A part with one value has counted nothing, even if that value is the active one.
        if current.silent > merged.silent {
            self.pair_sums.fill(self.sample_count as f64);
        }
        self.coding = Some(merged);
        Ok(())
    }
}
