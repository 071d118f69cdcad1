//! The matrix of all pair counts, computed in cache-sized passes over the samples.

use std::ops::Range;

use maxent_core::simd::{self, Arch};
use maxent_core::{BinarySamples, Variable};
use rayon::prelude::*;

use crate::counts::tile::{ActiveSamples, TILE_WIDTH, Tile, TileCounts};

/// The symmetric matrix of pair counts, in row-major order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CountMatrix {
    pub variable_count: usize,
    pub counts: Vec<u32>,
}

impl CountMatrix {
    /// Returns whether the matrix of `samples` is small enough to store.
    pub fn should_store(samples: &BinarySamples) -> bool {
        /// At this ratio, the matrix is twice the size of the packed samples.
        const MIN_SAMPLES_PER_VARIABLE: usize = 16;
        samples.variables() <= TILE_WIDTH.max(samples.samples() / MIN_SAMPLES_PER_VARIABLE)
    }

    /// Counts all pairs with the kernel that has the lower estimated cost for `samples`.
    pub fn new(samples: &BinarySamples) -> Self {
        let variable_count = samples.variables();
        let sample_count = samples.samples();
        let active_count: usize =
            (0..variable_count).map(|variable| samples.count_active([variable])).sum();
        let tile_count = variable_count.div_ceil(TILE_WIDTH);
        let popcount_cycles = variable_count * variable_count / 2 * sample_count.div_ceil(256);
        let row_sum_cycles = active_count * (4 + tile_count) + 30 * tile_count * sample_count;
        if popcount_cycles < row_sum_cycles {
            Self::count_by_popcount(samples)
        } else {
            Self::count_by_row_sums(samples)
        }
    }

    /// Returns the counts of `variable` against every variable.
    pub fn row(&self, variable: Variable) -> &[u32] {
        &self.counts[variable * self.variable_count..][..self.variable_count]
    }

    /// Returns the number of samples in which `variable` is active.
    pub fn get_active_count(&self, variable: Variable) -> u32 {
        self.row(variable)[variable]
    }

    /// The kernel for dense data or few variables: the population count of the AND of two rows.
    fn count_by_popcount(samples: &BinarySamples) -> Self {
        const ROWS_PER_TASK: usize = 8;
        const WORDS_PER_PASS: usize = 512;
        let variable_count = samples.variables();
        let mut counts = vec![0; variable_count * variable_count];
        let tasks = counts.par_chunks_mut(ROWS_PER_TASK * variable_count.max(1)).with_max_len(1);
        tasks.enumerate().for_each(|(task_index, count_rows)| {
            let first_row = ROWS_PER_TASK * task_index;
            for word_range in split_into_passes(samples, WORDS_PER_PASS) {
                let get_words = |variable: Variable| {
                    &samples.row(variable.min(variable_count - 1))[word_range.clone()]
                };
                let bit_rows: [&[u64]; ROWS_PER_TASK] =
                    std::array::from_fn(|offset| get_words(first_row + offset));
                simd::run_with_popcount(
                    #[inline(always)]
                    || {
                        for column in first_row..variable_count {
                            let mut sums = [0_u64; ROWS_PER_TASK];
                            for (index, word) in get_words(column).iter().enumerate() {
                                for (sum, bit_row) in sums.iter_mut().zip(bit_rows) {
                                    *sum += u64::from((bit_row[index] & word).count_ones());
                                }
                            }
                            for (row, sum) in count_rows.chunks_mut(variable_count).zip(sums) {
                                row[column] += sum as u32;
                            }
                        }
                    },
                );
            }
        });
        Self::from_upper_triangle(variable_count, counts)
    }

    /// The kernel for sparse data or many variables: the sum of each variable's active samples.
    fn count_by_row_sums(samples: &BinarySamples) -> Self {
        const ROWS_PER_TASK: usize = 64;
        const WORDS_PER_PASS: usize = 128;
        let arch = Arch::new();
        let variable_count = samples.variables();
        let variables: Vec<Variable> = (0..variable_count).collect();
        let mut tiles: Vec<Tile> = variables.chunks(TILE_WIDTH).map(|_| Tile::default()).collect();
        let mut counts = vec![0; variable_count * variable_count];
        for word_range in split_into_passes(samples, WORDS_PER_PASS) {
            tiles.par_iter_mut().zip(variables.par_chunks(TILE_WIDTH)).for_each(
                |(tile, members)| tile.pack_variables(arch, samples, members, word_range.clone()),
            );
            let tasks = counts
                .par_chunks_mut(ROWS_PER_TASK * variable_count)
                .zip(variables.par_chunks(ROWS_PER_TASK));
            tasks.with_max_len(1).for_each(|(count_rows, members)| {
                let active_samples: Vec<ActiveSamples> = members
                    .iter()
                    .map(|&member| ActiveSamples::new(&samples.row(member)[word_range.clone()]))
                    .collect();
                let mut sums = TileCounts::ZERO;
                for (tile_index, tile) in tiles.iter().enumerate().skip(members[0] / TILE_WIDTH) {
                    for (row, list) in count_rows.chunks_mut(variable_count).zip(&active_samples) {
                        tile.count_active(arch, list, &mut sums);
                        for (count, sum) in row[TILE_WIDTH * tile_index..].iter_mut().zip(&sums.0) {
                            *count += sum;
                        }
                    }
                }
            });
        }
        Self::from_upper_triangle(variable_count, counts)
    }

    /// Mirrors the upper triangle of `counts` into the lower one.
    fn from_upper_triangle(variable_count: usize, mut counts: Vec<u32>) -> Self {
        /// Strips of this many columns keep the reads within a few cache lines.
        const STRIP_WIDTH: usize = 16;
        for strip_start in (0..variable_count).step_by(STRIP_WIDTH) {
            for row in strip_start..variable_count {
                for column in strip_start..row.min(strip_start + STRIP_WIDTH) {
                    counts[row * variable_count + column] = counts[column * variable_count + row];
                }
            }
        }
        Self { variable_count, counts }
    }
}

/// Splits the words of a row into consecutive ranges of at most `words_per_pass`.
fn split_into_passes(
    samples: &BinarySamples,
    words_per_pass: usize,
) -> impl Iterator<Item = Range<usize>> {
    let word_count = samples.samples().div_ceil(64);
    (0..word_count)
        .step_by(words_per_pass)
        .map(move |start| start..word_count.min(start + words_per_pass))
}

#[cfg(test)]
mod tests {
    use maxent_core::create_rng;
    use rand::RngExt;

    use super::*;

    #[test]
    fn kernels_match_reference_counts() {
        for (variable_count, sample_count) in [(1, 3), (13, 40_001), (530, 8300)] {
            let samples =
                BinarySamples::from_rows(variable_count, sample_count, |variable, row| {
                    let mut rng = create_rng(2, variable as u64);
                    row.fill_with(|| rng.random::<u64>() & rng.random::<u64>());
                });
            let counts = (0..variable_count * variable_count)
                .map(|cell| [cell / variable_count, cell % variable_count])
                .map(|pair| samples.count_active(pair) as u32)
                .collect();
            let expected = CountMatrix { variable_count, counts };
            assert!(CountMatrix::count_by_popcount(&samples) == expected);
            assert!(CountMatrix::count_by_row_sums(&samples) == expected);
        }
    }
}
