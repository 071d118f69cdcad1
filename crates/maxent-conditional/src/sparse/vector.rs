//! A borrowed sparse vector, and its product with a dense matrix.

use std::hash::{Hash, Hasher};

use super::real::Real;

/// The hash of a vector covers at most this many entries.
const MAX_HASHED_ENTRY_COUNT: usize = 256;

/// The nonzero entries of one row or column of a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SparseVector<'a> {
    /// The indices of the entries, in ascending order.
    pub indices: &'a [u32],
    /// The values of the entries. An empty slice means that all are 1.
    pub values: &'a [f64],
}

/// Equality is reflexive because the values are finite.
impl Eq for SparseVector<'_> {}

impl Hash for SparseVector<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.indices[..self.indices.len().min(MAX_HASHED_ENTRY_COUNT)].hash(state);
        for value in self.values.iter().take(MAX_HASHED_ENTRY_COUNT) {
            value.to_bits().hash(state);
        }
    }
}

impl<'a> SparseVector<'a> {
    /// Returns the indicator vector that is 1 at `indices`.
    #[inline(always)]
    pub fn from_indices(indices: &'a [u32]) -> Self {
        Self { indices, values: &[] }
    }

    /// Returns whether no values are stored, so that every entry is 1.
    #[inline(always)]
    pub fn is_indicator(&self) -> bool {
        self.values.is_empty()
    }

    /// Returns the value of the stored entry at offset `entry`.
    #[inline(always)]
    pub fn get_value(&self, entry: usize) -> f64 {
        self.values.get(entry).copied().unwrap_or(1.0)
    }

    /// Iterates over the index and value of each entry.
    pub fn iter_entries(&self) -> impl Iterator<Item = (usize, f64)> {
        self.indices
            .iter()
            .enumerate()
            .map(|(entry, &index)| (index as usize, self.get_value(entry)))
    }

    /// Iterates over consecutive chunks of at most `chunk_length` entries.
    pub fn iter_chunks(&self, chunk_length: usize) -> impl Iterator<Item = SparseVector<'_>> {
        let mut values = self.values.chunks(chunk_length);
        self.indices
            .chunks(chunk_length)
            .map(move |indices| SparseVector { indices, values: values.next().unwrap_or_default() })
    }

    /// Sets `sums` to this vector, or its elementwise square if `SQUARED`, times `matrix`.
    ///
    /// `matrix` is row-major with `sums.len()` columns, which must be 1 or a multiple of 4.
    #[inline(always)]
    pub fn multiply_matrix<const SQUARED: bool, T: Real>(&self, matrix: &[T], sums: &mut [T]) {
        let width = sums.len();
        if width == 1 {
            sums[0] = self.multiply_column::<SQUARED, T>(matrix);
            return;
        }
        // Each pass keeps its accumulators in registers.
        let mut first_lane = 0;
        while first_lane < width {
            let matrix = &matrix[first_lane..];
            let sums = &mut sums[first_lane..];
            first_lane += match sums.len() {
                80.. if size_of::<T>() == size_of::<f32>() => {
                    self.multiply_lanes::<SQUARED, 80, T>(matrix, width, sums)
                }
                40.. => self.multiply_lanes::<SQUARED, 40, T>(matrix, width, sums),
                16.. => self.multiply_lanes::<SQUARED, 16, T>(matrix, width, sums),
                8.. => self.multiply_lanes::<SQUARED, 8, T>(matrix, width, sums),
                _ => self.multiply_lanes::<SQUARED, 4, T>(matrix, width, sums),
            };
        }
    }

    /// Computes the first `LANES` elements of the product with `matrix`, and returns `LANES`.
    #[inline(always)]
    fn multiply_lanes<const SQUARED: bool, const LANES: usize, T: Real>(
        &self,
        matrix: &[T],
        width: usize,
        sums: &mut [T],
    ) -> usize {
        let mut lanes = [T::default(); LANES];
        let get_row = |index: u32| &matrix[index as usize * width..][..LANES];
        if self.is_indicator() {
            for &index in self.indices {
                for (lane, &element) in lanes.iter_mut().zip(get_row(index)) {
                    *lane += element;
                }
            }
        }
        for (&index, &value) in self.indices.iter().zip(self.values) {
            let coefficient = to_coefficient::<SQUARED, T>(value);
            for (lane, &element) in lanes.iter_mut().zip(get_row(index)) {
                *lane += coefficient * element;
            }
        }
        sums[..LANES].copy_from_slice(&lanes);
        LANES
    }

    /// Returns the dot product with `column`, using four accumulators.
    #[inline(always)]
    fn multiply_column<const SQUARED: bool, T: Real>(&self, column: &[T]) -> T {
        let mut sums = [T::default(); 4];
        if self.values.len() == column.len() {
            let (value_chunks, remaining_values) = self.values.as_chunks::<4>();
            let (column_chunks, remaining_elements) = column.as_chunks::<4>();
            for (values, elements) in value_chunks.iter().zip(column_chunks) {
                for lane in 0..4 {
                    sums[lane] += elements[lane] * to_coefficient::<SQUARED, T>(values[lane]);
                }
            }
            for (&value, &element) in remaining_values.iter().zip(remaining_elements) {
                sums[0] += element * to_coefficient::<SQUARED, T>(value);
            }
        } else if self.is_indicator() {
            let (index_chunks, remaining_indices) = self.indices.as_chunks::<4>();
            for indices in index_chunks {
                for lane in 0..4 {
                    sums[lane] += column[indices[lane] as usize];
                }
            }
            for &index in remaining_indices {
                sums[0] += column[index as usize];
            }
        } else {
            for (&index, &value) in self.indices.iter().zip(self.values) {
                sums[0] += column[index as usize] * to_coefficient::<SQUARED, T>(value);
            }
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}

/// Returns `value`, or its square if `SQUARED`, rounded to `T`.
#[inline(always)]
fn to_coefficient<const SQUARED: bool, T: Real>(value: f64) -> T {
    T::from_f64(if SQUARED { value * value } else { value })
}
