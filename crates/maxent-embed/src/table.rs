//! A borrowed table of counts, in which each row is a distribution over the states.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use maxent_core::compute_entropy;
use rayon::prelude::*;

use crate::error::EmbedError;

/// The number of rows that one parallel task sums.
const ROWS_PER_CHUNK: usize = 256;

/// The count of each state in each row. The counts are borrowed, never copied.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// The counts, indexed by state and then by row.
    pub(crate) counts: Vec<&'a [f64]>,
    /// The reciprocal of each row's sum, which converts its counts to probabilities.
    pub(crate) row_scales: Vec<f64>,
    entropies_nats: Vec<f64>,
}

impl<'a> Table<'a> {
    /// Creates a table from `counts`, which holds one slice of `row_count` values per state.
    /// A count may be any finite, non-negative weight.
    ///
    /// # Errors
    ///
    /// Fails if `row_count` is 0, a slice has another length, a count is negative or not finite, or
    /// a row's sum is 0 or too large to normalise.
    pub fn new(row_count: usize, counts: Vec<&'a [f64]>) -> Result<Self, EmbedError> {
        validate_counts(row_count, &counts)?;
        let row_sums = sum_by_row(row_count, &counts, |_, count| count);
        let row_scales: Vec<f64> = row_sums.into_iter().map(f64::recip).collect();
        if let Some(row) = row_scales.iter().position(|scale| !scale.is_normal()) {
            return Err(if row_scales[row] > 1.0 {
                EmbedError::EmptyRow { row }
            } else {
                EmbedError::RowSumOverflow { row }
            });
        }
        let entropies_nats = sum_by_row(row_count, &counts, |row, count| {
            compute_entropy(&[count * row_scales[row]])
        });
        Ok(Self { counts, row_scales, entropies_nats })
    }

    /// Returns the number of rows.
    pub fn row_count(&self) -> usize {
        self.row_scales.len()
    }

    /// Returns the entropy of each row's distribution.
    pub fn entropies_nats(&self) -> &[f64] {
        &self.entropies_nats
    }

    pub(crate) fn state_count(&self) -> usize {
        self.counts.len()
    }

    /// Iterates over the probabilities of the states in `row`.
    pub(crate) fn iter_probabilities(&self, row: usize) -> impl Iterator<Item = f64> {
        self.counts.iter().map(move |state_counts| state_counts[row] * self.row_scales[row])
    }

    /// Counts the rows whose distributions differ at `f32` precision, up to `max_count`.
    pub(crate) fn count_distinct_rows(&self, max_count: usize) -> usize {
        let mut hashes = BTreeSet::new();
        for row in 0..self.row_count() {
            let mut hasher = DefaultHasher::new();
            for probability in self.iter_probabilities(row) {
                // Adding 0 converts -0 to +0.
                (probability as f32 + 0.0).to_bits().hash(&mut hasher);
            }
            if hashes.insert(hasher.finish()) && hashes.len() == max_count {
                break;
            }
        }
        hashes.len()
    }
}

/// Validates the shape of `counts`, and reports the first invalid count in row order.
fn validate_counts(row_count: usize, counts: &[&[f64]]) -> Result<(), EmbedError> {
    if row_count == 0 {
        return Err(EmbedError::NoRows);
    }
    if let Some(state) = counts.iter().position(|state_counts| state_counts.len() != row_count) {
        let actual = counts[state].len();
        return Err(EmbedError::RowCountMismatch { state, expected: row_count, actual });
    }
    let find_invalid_count = |(state, state_counts): (usize, &&[f64])| {
        let row = state_counts.iter().position(|count| !(0.0..f64::INFINITY).contains(count))?;
        Some((row, state))
    };
    match counts.par_iter().enumerate().filter_map(find_invalid_count).min() {
        Some((row, state)) => {
            Err(EmbedError::InvalidCount { row, state, value: counts[state][row] })
        }
        None => Ok(()),
    }
}

/// Sums `compute_term(row, count)` over the positive counts of each row.
fn sum_by_row(
    row_count: usize,
    counts: &[&[f64]],
    compute_term: impl Fn(usize, f64) -> f64 + Sync,
) -> Vec<f64> {
    let mut sums = vec![0.0; row_count];
    sums.par_chunks_mut(ROWS_PER_CHUNK).enumerate().for_each(|(chunk, chunk_sums)| {
        let first_row = chunk * ROWS_PER_CHUNK;
        for state_counts in counts {
            for ((sum, &count), row) in
                chunk_sums.iter_mut().zip(&state_counts[first_row..]).zip(first_row..)
            {
                if count > 0.0 {
                    *sum += compute_term(row, count);
                }
            }
        }
    });
    sums
}
