//! Converts sparse matrices in CSR, CSC or COO format to raw arrays.

use crate::buffer::{ElementBuffer, PackedBits};
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::memory::check_memory;
use crate::raw_array::{RawArray, SparseEntry, Storage, count_elements};

/// A two-valued matrix with at most this many elements is always bit-packed.
const SMALL_MATRIX_ELEMENTS: usize = 1 << 24;

/// A larger one is bit-packed if that takes at most this many bits per entry, as a list does.
const MAX_BITS_PER_ENTRY: usize = 128;

/// The shape and stored values of a sparse matrix, without their indices.
pub(crate) struct SparseValues {
    pub shape: [usize; 2],
    pub values: ElementBuffer,
    /// Whether duplicate entries are combined by maximum; otherwise they are summed.
    pub is_logical: bool,
}

/// Converts `elements` to indices. Fails unless each is an integer in the range of `Index`.
pub(crate) fn convert_indices<Index: TryFrom<u64>>(
    elements: &ElementBuffer,
) -> Result<Vec<Index>, ReadErrorKind> {
    let to_index = |value: f64| {
        let integer = value as u64;
        if integer as f64 == value { Index::try_from(integer).ok() } else { None }
    };
    let indices: Option<_> =
        (0..elements.len()).map(|position| to_index(elements.get(position))).collect();
    Ok(indices.ok_or(Corruption::SparseIndices)?)
}

impl SparseValues {
    /// Builds the array from CSC indices if `column_major`, and otherwise from CSR indices.
    pub fn build_compressed(
        self,
        column_major: bool,
        indptr: &[usize],
        indices: &[u32],
    ) -> Result<RawArray, ReadErrorKind> {
        count_elements(&self.shape)?;
        let outer_size = self.shape[usize::from(column_major)];
        let inner_size = self.shape[usize::from(!column_major)];
        let entry_count = indptr.last().copied().unwrap_or(0);
        let is_valid = indptr.len().checked_sub(1) == Some(outer_size)
            && indptr[0] == 0
            && indptr.is_sorted()
            && indices.get(..entry_count).is_some_and(|indices| are_in_range(indices, inner_size))
            && entry_count <= self.values.len();
        if !is_valid {
            return Err(Corruption::SparseIndices.into());
        }
        let linear_indices =
            indptr.array_windows().enumerate().flat_map(|(outer, &[start, end])| {
                indices[start..end].iter().map(move |&inner| outer * inner_size + inner as usize)
            });
        self.build_array(linear_indices, column_major)
    }

    /// Builds the array from COO indices: the row and the column of each entry.
    pub fn build_coordinate(
        self,
        rows: &[u32],
        columns: &[u32],
    ) -> Result<RawArray, ReadErrorKind> {
        count_elements(&self.shape)?;
        let is_valid = |indices: &[u32], size: usize| {
            indices.len() == self.values.len() && are_in_range(indices, size)
        };
        let [row_count, column_count] = self.shape;
        if !(is_valid(rows, row_count) && is_valid(columns, column_count)) {
            return Err(Corruption::SparseIndices.into());
        }
        let linear_indices = rows
            .iter()
            .zip(columns)
            .map(|(&row, &column)| row as usize * column_count + column as usize);
        self.build_array(linear_indices, false)
    }

    fn build_array(
        self,
        linear_indices: impl Iterator<Item = usize> + Clone,
        column_major: bool,
    ) -> Result<RawArray, ReadErrorKind> {
        let storage = match self.try_pack_bits(linear_indices.clone()) {
            Some(packed) => Storage::Dense(ElementBuffer::Bits(packed)),
            None => {
                check_memory(32.0 * self.values.len() as f64)?;
                let entries = linear_indices
                    .enumerate()
                    .map(|(position, index)| SparseEntry {
                        index,
                        value: self.values.get(position),
                    })
                    .collect();
                Storage::Sparse { entries, is_logical: self.is_logical }
            }
        };
        Ok(RawArray::new(storage, self.shape.into(), column_major))
    }

    /// The fast path for a typical raster, whose entries have one value and distinct indices.
    fn try_pack_bits(&self, linear_indices: impl Iterator<Item = usize>) -> Option<PackedBits> {
        let length = self.shape[0] * self.shape[1];
        let ElementBuffer::Bits(PackedBits { levels: [level, second_level], .. }) = self.values
        else {
            return None;
        };
        let max_length = SMALL_MATRIX_ELEMENTS.max(MAX_BITS_PER_ENTRY * self.values.len());
        if level != second_level || length > max_length {
            return None;
        }
        let mut words = vec![0_u64; length.div_ceil(64)];
        let mut duplicate_bits = 0;
        // An explicit 0 is equivalent to an implicit one.
        if level != 0.0 {
            // Unlike `for`, `fold` runs a flattened iterator as nested loops.
            duplicate_bits = linear_indices.fold(0, |duplicate_bits, index| {
                let mask = 1 << (index % 64);
                let previous_bit = words[index / 64] & mask;
                words[index / 64] |= mask;
                duplicate_bits | previous_bit
            });
        }
        (duplicate_bits == 0).then_some(PackedBits { words, length, levels: [0.0, level] })
    }
}

fn are_in_range(indices: &[u32], size: usize) -> bool {
    indices.iter().all(|&index| (index as usize) < size)
}
