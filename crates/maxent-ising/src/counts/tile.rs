//! A kernel that counts one variable against 512 others at once.
//!
//! A [`Tile`] stores each sample as a cache line of 512 bits, one per variable. The counts of any
//! variable against the tile are the sum of the lines of the samples in which it is active.
//! Carry-save adders keep the 512 sums in bit planes, at about two instructions per line, so the
//! work is proportional to the number of active samples.

use std::ops::Range;

use maxent_core::bits::{self, CacheLine};
use maxent_core::simd::{self, Arch};
use maxent_core::{BinarySamples, Variable};
use pulp::{Simd, WithSimd};

/// The number of variables in a tile.
pub(crate) const TILE_WIDTH: usize = 512;
/// The number of lines that the adder tree sums at once.
const GROUP_LENGTH: usize = 16;
/// The number of groups whose sum fits in 16 bit planes, which count to 65,535.
const MAX_GROUPS_PER_RUN: usize = 255 * 16;

/// One count per variable of a tile.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct TileCounts(pub [u32; TILE_WIDTH]);

impl TileCounts {
    pub const ZERO: Self = Self([0; TILE_WIDTH]);
}

/// The indices of the samples in which a variable is active. They are padded to a multiple of
/// [`GROUP_LENGTH`] with the index of an all-zero line.
#[derive(Clone, Debug)]
pub(crate) struct ActiveSamples(Vec<u32>);

impl ActiveSamples {
    /// Lists the set bits of `row`.
    pub fn new(row: &[u64]) -> Self {
        /// Writing this many indices unconditionally avoids a mispredicted branch per word.
        const UNROLL_LENGTH: usize = 8;
        simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || {
                let active_count: usize = row.iter().map(|word| word.count_ones() as usize).sum();
                let mut indices = vec![0; active_count + GROUP_LENGTH];
                let mut offset = 0;
                for (word_index, mut word) in row.iter().copied().enumerate() {
                    let end = offset + word.count_ones() as usize;
                    while offset < end {
                        for slot in &mut indices[offset..offset + UNROLL_LENGTH] {
                            *slot = 64 * word_index as u32 + word.trailing_zeros();
                            word &= word.wrapping_sub(1);
                        }
                        offset += UNROLL_LENGTH;
                    }
                    offset = end;
                }
                indices[active_count..].fill(64 * row.len() as u32);
                indices.truncate(active_count.next_multiple_of(GROUP_LENGTH));
                Self(indices)
            },
        )
    }
}

/// Up to [`TILE_WIDTH`] variables in sample-major order.
#[derive(Debug, Default)]
pub(crate) struct Tile {
    /// One block per word of 64 samples, then an all-zero block for padding.
    blocks: Vec<[CacheLine; 64]>,
}

impl Tile {
    /// Replaces the contents with `variables`, over the samples in `word_range` of their rows.
    pub fn pack_variables(
        &mut self,
        arch: Arch,
        samples: &BinarySamples,
        variables: &[Variable],
        word_range: Range<usize>,
    ) {
        /// Reading this many words at a time consumes a whole cache line of each row.
        const WORDS_PER_LINE: usize = 8;
        let word_count = word_range.len();
        self.blocks.resize(word_count + 1, [CacheLine::default(); 64]);
        self.blocks[word_count] = [CacheLine::default(); 64];
        let mut buffers = vec![[0; TILE_WIDTH]; WORDS_PER_LINE];
        let block_chunks = self.blocks[..word_count].chunks_mut(WORDS_PER_LINE);
        for (blocks, first_word) in block_chunks.zip(word_range.step_by(WORDS_PER_LINE)) {
            for (slot, &variable) in variables.iter().enumerate() {
                // With this bit order, the counts come out in slot order.
                let bit = slot % 32 * 16 + slot / 32 % 16;
                for (buffer, &word) in buffers.iter_mut().zip(&samples.row(variable)[first_word..])
                {
                    buffer[bit] = word;
                }
            }
            for (block, buffer) in blocks.iter_mut().zip(&buffers) {
                bits::transpose_words(arch, buffer, block);
            }
        }
    }

    /// Loads the tile into the cache if `lists` will access most of it, because sequential reads
    /// are several times faster than random ones.
    pub fn prefetch_lines<'a>(&self, lists: impl Iterator<Item = &'a ActiveSamples>) {
        let lines = self.blocks.as_flattened();
        if lists.map(|list| list.0.len()).sum::<usize>() > lines.len() {
            std::hint::black_box(lines.iter().fold(0, |checksum, line| checksum ^ line.0[0]));
        }
    }

    /// Writes to `counts`, for each variable of the tile, the number of `samples` in which it is
    /// active.
    pub fn count_active(&self, arch: Arch, samples: &ActiveSamples, counts: &mut TileCounts) {
        arch.dispatch(CountKernel {
            lines: self.blocks.as_flattened(),
            index_groups: samples.0.as_chunks().0,
            counts,
        });
    }
}

/// The SIMD kernel of [`Tile::count_active`].
struct CountKernel<'a> {
    lines: &'a [CacheLine],
    index_groups: &'a [[u32; GROUP_LENGTH]],
    counts: &'a mut TileCounts,
}

impl WithSimd for CountKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut runs = self.index_groups.chunks(MAX_GROUPS_PER_RUN);
        let mut sums = [CacheLine::default(); 16];
        sum_lines(simd, self.lines, runs.next().unwrap_or_default(), &mut sums);
        for (count, &sum) in self.counts.0.iter_mut().zip(bytemuck::cast_slice::<_, u16>(&sums)) {
            *count = sum.into();
        }
        for run in runs {
            sum_lines(simd, self.lines, run, &mut sums);
            for (count, &sum) in self.counts.0.iter_mut().zip(bytemuck::cast_slice::<_, u16>(&sums))
            {
                *count += u32::from(sum);
            }
        }
    }
}

/// Sums the `lines` listed in `index_groups` into 512 16-bit integers, one SIMD vector at a time.
#[inline(always)]
fn sum_lines<S: Simd>(
    simd: S,
    lines: &[CacheLine],
    index_groups: &[[u32; GROUP_LENGTH]],
    sums: &mut [CacheLine; 16],
) {
    let zero = simd.splat_u32s(0);
    for vector_index in 0..size_of::<CacheLine>() / size_of::<S::u32s>() {
        // Bits 0 to 3, 4 to 7 and 8 to 15 of the sums.
        let mut low_planes = [zero; 4];
        let mut middle_planes = [zero; 4];
        let mut high_planes = [zero; 8];
        for groups in index_groups.chunks(GROUP_LENGTH) {
            let mut carries = [zero; GROUP_LENGTH];
            for (carry, group) in carries.iter_mut().zip(groups) {
                *carry = add_sixteen_vectors(
                    simd,
                    &mut low_planes,
                    #[inline(always)]
                    |index| bytemuck::cast_slice(&lines[group[index] as usize].0)[vector_index],
                );
            }
            let mut carry = add_sixteen_vectors(
                simd,
                &mut middle_planes,
                #[inline(always)]
                |index| carries[index],
            );
            for plane in &mut high_planes {
                carry = add_two_vectors(simd, plane, carry, zero);
            }
        }
        let mut planes = [zero; 16];
        planes[..4].copy_from_slice(&low_planes);
        planes[4..8].copy_from_slice(&middle_planes);
        planes[8..].copy_from_slice(&high_planes);
        bits::transpose_blocks(simd, &mut planes);
        for (sum, plane) in sums.iter_mut().zip(planes) {
            bytemuck::cast_slice_mut(&mut sum.0)[vector_index] = plane;
        }
    }
}

/// Adds `get_vector(0..16)` into four bit planes, and returns the carry out of the last.
#[inline(always)]
fn add_sixteen_vectors<S: Simd>(
    simd: S,
    planes: &mut [S::u32s; 4],
    get_vector: impl Fn(usize) -> S::u32s,
) -> S::u32s {
    let [ones, twos, fours, eights] = planes;
    let first_carry = add_four_vectors(simd, ones, twos, &get_vector, 0);
    let second_carry = add_four_vectors(simd, ones, twos, &get_vector, 4);
    let first_half_carry = add_two_vectors(simd, fours, first_carry, second_carry);
    let third_carry = add_four_vectors(simd, ones, twos, &get_vector, 8);
    let fourth_carry = add_four_vectors(simd, ones, twos, &get_vector, 12);
    let second_half_carry = add_two_vectors(simd, fours, third_carry, fourth_carry);
    add_two_vectors(simd, eights, first_half_carry, second_half_carry)
}

/// Adds `get_vector(start..start + 4)` into two bit planes, and returns the carry out of `twos`.
#[inline(always)]
fn add_four_vectors<S: Simd>(
    simd: S,
    ones: &mut S::u32s,
    twos: &mut S::u32s,
    get_vector: &impl Fn(usize) -> S::u32s,
    start: usize,
) -> S::u32s {
    let first_carry = add_two_vectors(simd, ones, get_vector(start), get_vector(start + 1));
    let second_carry = add_two_vectors(simd, ones, get_vector(start + 2), get_vector(start + 3));
    add_two_vectors(simd, twos, first_carry, second_carry)
}

/// A bitwise full adder: adds `left` and `right` into `sum`, and returns the carry.
#[inline(always)]
fn add_two_vectors<S: Simd>(simd: S, sum: &mut S::u32s, left: S::u32s, right: S::u32s) -> S::u32s {
    // AVX-512 has an instruction for any function of three bits. The test resolves at compile time.
    #[cfg(target_arch = "x86_64")]
    if let Some(pulp::x86::V4 { avx512f, .. }) = (&simd as &dyn std::any::Any).downcast_ref() {
        const MAJORITY: i32 = 0b1110_1000;
        const PARITY: i32 = 0b1001_0110;
        let previous = bytemuck::cast(*sum);
        let left = bytemuck::cast(left);
        let right = bytemuck::cast(right);
        *sum = bytemuck::cast(avx512f._mm512_ternarylogic_epi32::<PARITY>(previous, left, right));
        return bytemuck::cast(
            avx512f._mm512_ternarylogic_epi32::<MAJORITY>(previous, left, right),
        );
    }
    let parity = simd.xor_u32s(left, right);
    let carry = simd.or_u32s(simd.and_u32s(left, right), simd.and_u32s(*sum, parity));
    *sum = simd.xor_u32s(*sum, parity);
    carry
}

#[cfg(test)]
mod tests {
    use maxent_core::create_rng;
    use rand::RngExt;

    use super::*;

    #[test]
    fn tile_counts_match_reference_on_every_arch() {
        for (variable_count, sample_count) in [(1, 1), (512, 700), (77, 4099), (5, 140_000)] {
            // The first variable is always active, and the last never is.
            let samples =
                BinarySamples::from_fn(variable_count, sample_count, |variable, sample| {
                    let probability = 1.0 - variable as f64 / (variable_count.max(2) - 1) as f64;
                    create_rng(variable as u64, sample as u64).random_bool(probability)
                });
            let variables: Vec<Variable> = (0..variable_count).collect();
            for arch in simd::list_available_archs() {
                let mut tile = Tile::default();
                tile.pack_variables(arch, &samples, &variables, 0..sample_count.div_ceil(64));
                for &query in variables.iter().step_by(variable_count / 20 + 1) {
                    let mut counts = TileCounts([9; TILE_WIDTH]);
                    tile.count_active(arch, &ActiveSamples::new(samples.row(query)), &mut counts);
                    for &member in &variables {
                        let is_coincidence = |&sample: &usize| {
                            samples.is_active(query, sample) && samples.is_active(member, sample)
                        };
                        let expected = (0..sample_count).filter(is_coincidence).count();
                        assert_eq!(counts.0[member] as usize, expected);
                    }
                }
            }
        }
    }
}
