//! Kernels on bit strings, stored in 64-bit words with the least significant bit first.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

#[cfg(target_endian = "big")]
compile_error!("the bit kernels reinterpret words as smaller integers, in little-endian order");

/// 512 aligned bits: one cache line, and one register of the widest instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub [u64; 8]);

/// Transposes a 512 × 64 bit matrix with the instruction set `arch`: bit `k` of `lines[b]` is set
/// to bit `b` of `words[k]`.
pub fn transpose_words(arch: Arch, words: &[u64; 512], lines: &mut [CacheLine; 64]) {
    struct TransposeKernel<'a> {
        words: &'a [u64; 512],
        lines: &'a mut [CacheLine; 64],
    }

    impl WithSimd for TransposeKernel<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            // The low and high halves of the words form two sets of 32 × 32 blocks.
            let halves: &mut [[[u32; 16]; 32]; 2] = bytemuck::cast_mut(self.lines);
            for (lane, words) in self.words.as_chunks::<32>().0.iter().enumerate() {
                for (row, &word) in words.iter().enumerate() {
                    halves[0][row][lane] = word as u32;
                    halves[1][row][lane] = (word >> 32) as u32;
                }
            }
            for half in halves {
                let vectors: &mut [S::u32s] = bytemuck::cast_slice_mut(half);
                let vectors_per_row = vectors.len() / 32;
                for column in 0..vectors_per_row {
                    let mut rows: [S::u32s; 32] =
                        std::array::from_fn(|row| vectors[row * vectors_per_row + column]);
                    transpose_blocks(simd, &mut rows);
                    for (row, vector) in rows.into_iter().enumerate() {
                        vectors[row * vectors_per_row + column] = vector;
                    }
                }
            }
        }
    }

    arch.dispatch(TransposeKernel { words, lines });
}

/// Transposes every `SIZE` × `SIZE` bit block of `rows` in place: within a block, bit `b` of row
/// `a` is swapped with bit `a` of row `b`. `SIZE` is a power of two, at most 32.
#[inline(always)]
pub fn transpose_blocks<S: Simd, const SIZE: usize>(simd: S, rows: &mut [S::u32s; SIZE]) {
    swap_quadrants::<S, SIZE, 1>(simd, rows);
    swap_quadrants::<S, SIZE, 2>(simd, rows);
    swap_quadrants::<S, SIZE, 4>(simd, rows);
    swap_quadrants::<S, SIZE, 8>(simd, rows);
    swap_quadrants::<S, SIZE, 16>(simd, rows);
}

/// Swaps the two off-diagonal quadrants of every block that is `2 * HALF` bits wide.
#[inline(always)]
fn swap_quadrants<S: Simd, const SIZE: usize, const HALF: usize>(
    simd: S,
    rows: &mut [S::u32s; SIZE],
) {
    let shift = simd.splat_u32s(HALF as u32);
    let low_half_mask = simd.splat_u32s(u32::MAX / ((1 << HALF) + 1));
    for pair in 0..SIZE / (2 * HALF) * HALF {
        let upper_index = pair / HALF * 2 * HALF + pair % HALF;
        let upper = rows[upper_index];
        let lower = rows[upper_index + HALF];
        let shifted_upper = simd.wrapping_dyn_shr_u32s(upper, shift);
        let difference = simd.and_u32s(simd.xor_u32s(shifted_upper, lower), low_half_mask);
        rows[upper_index] = simd.xor_u32s(upper, simd.wrapping_dyn_shl_u32s(difference, shift));
        rows[upper_index + HALF] = simd.xor_u32s(lower, difference);
    }
}

/// Returns the 64 bits of `words` that begin at bit index `start`. Bits past the end read as 0.
#[inline(always)]
pub fn read_word(words: &[u64], start: usize) -> u64 {
    let load_word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((load_word(start / 64 + 1) << 64 | load_word(start / 64)) >> (start % 64)) as u64
}

/// Returns whether bit `index` of `words` is set.
///
/// # Panics
///
/// Panics if `index` is past the last word.
#[inline(always)]
pub fn get_bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

/// Returns a word whose lowest `bit_count` bits are set: all of them if `bit_count` is 64 or more.
#[inline(always)]
pub fn make_low_mask(bit_count: usize) -> u64 {
    if bit_count < 64 { (1 << bit_count) - 1 } else { u64::MAX }
}

/// Copies the bits of `source` in `source_range` to `target`, from bit index `target_start`. The
/// destination bits must be 0.
///
/// # Panics
///
/// Panics if `target` is too short.
#[inline]
pub fn copy_bits(
    source: &[u64],
    source_range: Range<usize>,
    target: &mut [u64],
    target_start: usize,
) {
    let mut copied_count = 0;
    while copied_count < source_range.len() {
        let word_index = (target_start + copied_count) / 64;
        let shift = (target_start + copied_count) % 64;
        let bit_count = (64 - shift).min(source_range.len() - copied_count);
        let word = read_word(source, source_range.start + copied_count);
        target[word_index] |= (word & make_low_mask(bit_count)) << shift;
        copied_count += bit_count;
    }
}

/// Inverts the first `bit_count` bits of `words`.
pub fn invert_bits(words: &mut [u64], bit_count: usize) {
    for (index, word) in words.iter_mut().enumerate() {
        *word ^= make_low_mask(bit_count.saturating_sub(64 * index));
    }
}

/// Calls `visit` with the index of each set bit of `words`, in increasing order.
#[inline(always)]
pub fn for_each_set_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            visit(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::random::create_rng;
    use crate::simd::list_available_archs;

    #[test]
    fn transpose_matches_definition_on_every_arch() {
        let words: [u64; 512] = create_rng(1, 0).random();
        for arch in list_available_archs() {
            let mut lines = [CacheLine([7; 8]); 64];
            transpose_words(arch, &words, &mut lines);
            for word_index in 0..512 {
                for (bit_index, line) in lines.iter().enumerate() {
                    let expected = get_bit(&words, 64 * word_index + bit_index);
                    assert_eq!(get_bit(&line.0, word_index), expected);
                }
            }
        }
    }

    proptest! {
        #[test]
        fn copy_bits_writes_only_target_range(
            source: [u64; 5],
            source_start in 0..100_usize,
            bit_count in 0..220_usize,
            target_start in 0..100_usize,
        ) {
            let mut target = [0; 5];
            copy_bits(&source, source_start..source_start + bit_count, &mut target, target_start);
            for index in 0..320 {
                let expected = (target_start..target_start + bit_count).contains(&index)
                    && get_bit(&source, index - target_start + source_start);
                prop_assert_eq!(get_bit(&target, index), expected);
            }
        }
    }
}
