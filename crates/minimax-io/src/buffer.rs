//! The elements of an array in storage order, bit-packed while they have at most two values.

use std::ops::Range;

use maxent_core::bits;
use maxent_core::simd::{self, Arch};
use rayon::prelude::*;

use crate::error::kind::ReadErrorKind;
use crate::memory::{OutOfMemory, check_memory};

/// The approximate number of array elements that one thread reads at a time.
pub(crate) const CHUNK_LENGTH: usize = 1 << 21;

/// The number of values that [`pack_bits`] compares before it checks for a third value.
const PACK_BLOCK_LENGTH: usize = 4096;

/// A product with this moves the lowest bit of each of eight bytes into the top byte.
const BIT_GATHER_MULTIPLIER: u64 = 0x0102_0408_1020_4080;

/// A sequence of numbers, in which NaN marks a missing value.
#[derive(Clone, Debug)]
pub(crate) enum ElementBuffer {
    Bits(PackedBits),
    Reals(Vec<f64>),
}

/// A two-valued sequence: element `k` is `levels[bit k of words]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackedBits {
    pub words: Vec<u64>,
    /// The number of elements.
    pub length: usize,
    /// The two values. They are equal if the sequence is constant.
    pub levels: [f64; 2],
}

impl Default for ElementBuffer {
    fn default() -> Self {
        Self::Bits(PackedBits::default())
    }
}

impl ElementBuffer {
    /// Converts `values` with `to_real`, and packs them if they have at most two finite values.
    pub fn from_values<T: Copy + PartialEq>(values: &[T], to_real: impl Fn(T) -> f64) -> Self {
        let Some(&first) = values.first() else { return Self::default() };
        let second = values.iter().copied().find(|&value| value != first).unwrap_or(first);
        // Adding 0 converts −0 to 0.
        let levels = [to_real(first) + 0.0, to_real(second) + 0.0];
        let words = simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || pack_bits(values, first, second),
        );
        match words {
            Some(words) if levels.iter().all(|level| level.is_finite()) => {
                Self::Bits(PackedBits { words, length: values.len(), levels })
            }
            _ => Self::Reals(values.iter().map(|&value| to_real(value)).collect()),
        }
    }

    /// Reads `element_count` elements in parallel, by calling `read_chunk` on index ranges of at
    /// most `chunk_length` elements.
    pub fn from_chunks(
        element_count: usize,
        chunk_length: usize,
        read_chunk: impl Fn(Range<usize>) -> Result<Self, ReadErrorKind> + Sync,
    ) -> Result<Self, ReadErrorKind> {
        let mut buffer = Self::default();
        // Batches bound the number of chunks that are in memory at once.
        let batch_length = chunk_length.saturating_mul(2 * rayon::current_num_threads());
        for batch_start in (0..element_count).step_by(batch_length) {
            let batch_end = element_count.min(batch_start.saturating_add(batch_length));
            let chunk_starts: Vec<usize> = (batch_start..batch_end).step_by(chunk_length).collect();
            let chunks: Vec<_> = chunk_starts
                .par_iter()
                .map(|&start| read_chunk(start..element_count.min(start + chunk_length)))
                .collect();
            for chunk in chunks {
                buffer.append(chunk?, element_count)?;
            }
        }
        Ok(buffer)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Bits(packed) => packed.length,
            Self::Reals(reals) => reals.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        match self {
            Self::Bits(PackedBits { words, levels, .. }) => {
                levels[usize::from(bits::get_bit(words, index))]
            }
            Self::Reals(reals) => reals[index],
        }
    }

    /// Appends `tail`. `final_length` is the expected length after all appends, or 0 if unknown.
    pub fn append(&mut self, mut tail: Self, final_length: usize) -> Result<(), OutOfMemory> {
        if let Self::Bits(packed) = self
            && let Self::Bits(packed_tail) = &mut tail
            && packed.try_append(packed_tail)
        {
            return Ok(());
        }
        let length = self.len() + tail.len();
        if !matches!(self, Self::Reals(reals) if reals.capacity() >= length) {
            let capacity = final_length.max(length);
            check_memory(9.0 * capacity as f64)?;
            let mut reals = std::mem::take(self).into_reals();
            reals.reserve(capacity - reals.len());
            *self = Self::Reals(reals);
        }
        if let Self::Reals(reals) = self {
            // A parallel copy distributes the page faults of a large chunk over the threads.
            reals.par_extend(tail.into_reals().into_par_iter().with_min_len(CHUNK_LENGTH / 4));
        }
        Ok(())
    }

    pub fn into_reals(self) -> Vec<f64> {
        match self {
            Self::Reals(reals) => reals,
            Self::Bits(_) => (0..self.len()).map(|index| self.get(index)).collect(),
        }
    }

    /// Formats each element as a string.
    pub fn into_strings(self) -> Vec<String> {
        self.into_reals().iter().map(f64::to_string).collect()
    }
}

impl PackedBits {
    /// Swaps the two levels and complements the bits, which leaves the elements unchanged.
    pub fn swap_levels(&mut self) {
        bits::invert_bits(&mut self.words, self.length);
        self.levels.reverse();
    }

    /// Appends `tail`, or returns `false` if the result would have more than two values.
    fn try_append(&mut self, tail: &mut Self) -> bool {
        if tail.length == 0 {
            return true;
        }
        if self.length == 0 {
            self.levels = tail.levels;
        }
        let first = self.levels[0];
        let second = self.levels.iter().chain(&tail.levels).find(|&&level| level != first);
        let levels = [first, *second.unwrap_or(&first)];
        if !tail.levels.iter().all(|level| levels.contains(level)) {
            return false;
        }
        if tail.levels[0] != first {
            tail.swap_levels();
        }
        if self.length.is_multiple_of(64) {
            self.words.extend_from_slice(&tail.words);
        } else {
            self.words.resize((self.length + tail.length).div_ceil(64), 0);
            bits::copy_bits(&tail.words, 0..tail.length, &mut self.words, self.length);
        }
        self.length += tail.length;
        self.levels = levels;
        true
    }
}

/// Sets a bit for each value that differs from `first`. Returns `None` if a value equals neither
/// `first` nor `second`.
#[inline(always)]
fn pack_bits<T: Copy + PartialEq>(values: &[T], first: T, second: T) -> Option<Vec<u64>> {
    let mut words = Vec::with_capacity(values.len().div_ceil(64));
    for block in values.chunks(PACK_BLOCK_LENGTH) {
        let mut flags = [0_u8; PACK_BLOCK_LENGTH];
        let mut third_value_flag = 0;
        for (flag, &value) in flags.iter_mut().zip(block) {
            *flag = u8::from(value != first);
            third_value_flag |= *flag & u8::from(value != second);
        }
        if third_value_flag != 0 {
            return None;
        }
        let mut bytes = [0_u8; PACK_BLOCK_LENGTH / 8];
        for (byte, byte_flags) in bytes.iter_mut().zip(flags.as_chunks().0) {
            *byte =
                (u64::from_le_bytes(*byte_flags).wrapping_mul(BIT_GATHER_MULTIPLIER) >> 56) as u8;
        }
        let block_words = &bytes.as_chunks().0[..block.len().div_ceil(64)];
        words.extend(block_words.iter().map(|&word| u64::from_le_bytes(word)));
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Generates a chunk with at most two distinct values from 0, 1 and 2.
    fn generate_chunk() -> impl Strategy<Value = Vec<u8>> {
        let levels = prop::array::uniform2(0..3_u8);
        let level_indices = prop::collection::vec(0..2_usize, 0..150);
        (levels, level_indices)
            .prop_map(|(levels, indices)| indices.iter().map(|&index| levels[index]).collect())
    }

    fn concatenate_chunks(chunks: &[Vec<u8>]) -> ElementBuffer {
        let mut buffer = ElementBuffer::default();
        for chunk in chunks {
            buffer.append(ElementBuffer::from_values(chunk, f64::from), 0).unwrap();
        }
        buffer
    }

    proptest! {
        #[test]
        fn append_preserves_values(chunks in prop::collection::vec(generate_chunk(), 0..5)) {
            let expected: Vec<f64> = chunks.concat().into_iter().map(f64::from).collect();
            prop_assert_eq!(concatenate_chunks(&chunks).into_reals(), expected);
        }

        #[test]
        fn append_unpacks_only_for_third_value(
            chunks in prop::collection::vec(generate_chunk(), 0..5),
        ) {
            let values = chunks.concat();
            let has_three_values = [0, 1, 2].iter().all(|value| values.contains(value));
            let is_unpacked = matches!(concatenate_chunks(&chunks), ElementBuffer::Reals(_));
            prop_assert_eq!(is_unpacked, has_three_values);
        }
    }
}
