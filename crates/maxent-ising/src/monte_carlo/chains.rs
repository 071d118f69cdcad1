//! Bit-parallel Gibbs sampling, with 512 chains per cache line.
//!
//! A sweep redraws each variable in turn, given the others, in all chains at once. It has no
//! branches, so its cost does not depend on how many variables are active.

use maxent_core::bits::{self, CacheLine};
use maxent_core::{BinarySamples, Variable, create_rng, simd};
use pulp::{Arch, Simd, WithSimd};
use rand::RngExt;
use rayon::prelude::*;

use crate::kernels::adjacency::CsrAdjacency;
use crate::kernels::lanes::{self, LANE_COUNT, LaneValues, SIGN_BIT};

/// The number of 64-bit words in a cache line.
const WORDS_PER_LINE: usize = 8;
/// Consecutive sweeps are strongly correlated, so runs of at least this many are measured only at
/// every second sweep.
const MIN_THINNED_SWEEP_COUNT: usize = 16;

/// The initial state of a set of chains.
#[derive(Clone, Copy)]
pub(crate) enum InitialState<'a> {
    /// Each variable is active if the function returns true for it.
    Fixed(&'a (dyn Fn(Variable) -> bool + Sync)),
    /// The chains start at evenly spaced runs of these samples.
    Data(&'a BinarySamples),
}

/// A group of 512 chains.
#[derive(Clone, Debug)]
pub(crate) struct ChainGroup {
    /// One line per variable.
    states: Vec<CacheLine>,
    /// Sixteen interleaved xoshiro128+ generators. Each serves the 32 chains of one word.
    rng_state: [CacheLine; 4],
}

/// Groups of chains. Each has separate generators, so results do not depend on the thread count.
#[derive(Clone, Debug)]
pub(crate) struct Chains {
    pub groups: Vec<ChainGroup>,
}

impl Chains {
    /// Creates `group_count` groups. `stream` distinguishes them from other chains under `seed`.
    pub fn new(
        variable_count: usize,
        group_count: usize,
        initial_state: InitialState,
        seed: u64,
        stream: u64,
    ) -> Self {
        let create_group = |group_index: usize| {
            let create_line = |variable: Variable| match initial_state {
                InitialState::Fixed(is_active) => {
                    CacheLine([u64::from(is_active(variable)).wrapping_neg(); WORDS_PER_LINE])
                }
                // Copying words of 64 consecutive samples is much faster than copying single ones.
                InitialState::Data(samples) => CacheLine(std::array::from_fn(|word| {
                    let offset_count = samples.samples().saturating_sub(63);
                    let offset = (word * group_count + group_index) * offset_count
                        / (WORDS_PER_LINE * group_count);
                    bits::read_word(samples.row(variable), offset)
                })),
            };
            let mut rng = create_rng(seed, stream << 16 | group_index as u64);
            ChainGroup {
                states: (0..variable_count).map(create_line).collect(),
                rng_state: std::array::from_fn(|_| CacheLine(rng.random())),
            }
        };
        Self { groups: (0..group_count).into_par_iter().map(create_group).collect() }
    }

    pub fn chain_count(&self) -> usize {
        LANE_COUNT * self.groups.len()
    }

    /// Runs `sweep_count` sweeps of every chain under the model in `adjacency`.
    pub fn run_sweeps(&mut self, adjacency: &CsrAdjacency, sweep_count: usize) {
        self.groups.par_iter_mut().for_each(|group| group.run_sweeps(adjacency, sweep_count));
    }

    /// Runs `sweep_count` sweeps, and returns each group's feature averages over them.
    pub fn measure_averages(
        &mut self,
        adjacency: &CsrAdjacency,
        sweep_count: usize,
    ) -> Vec<Vec<f64>> {
        let stride = if sweep_count >= MIN_THINNED_SWEEP_COUNT { 2 } else { 1 };
        let measurement_count = sweep_count.div_ceil(stride);
        let measure_group = |group: &mut ChainGroup| {
            let mut averages = vec![0.0; adjacency.factors.len()];
            for _ in 0..measurement_count {
                group.run_sweeps(adjacency, stride);
                group.add_feature_counts(&adjacency.factors, &mut averages);
            }
            for average in &mut averages {
                *average /= (LANE_COUNT * measurement_count) as f64;
            }
            averages
        };
        self.groups.par_iter_mut().map(measure_group).collect()
    }

    /// Computes Σ weight × feature in each chain.
    pub fn compute_energies(&self, adjacency: &CsrAdjacency, weights: &[f64]) -> Vec<f64> {
        let blocks = self.groups.par_iter().map(|group| group.states.as_slice());
        lanes::compute_energies(blocks, &adjacency.factors, weights)
    }

    /// Counts the active variables of each chain.
    pub fn count_active_variables(&self, adjacency: &CsrAdjacency) -> Vec<f64> {
        self.compute_energies(adjacency, &vec![1.0; adjacency.variable_count()])
    }

    /// Computes the mean Hamming distance between each chain and its counterpart in `reference`.
    pub fn compute_hamming_distance(&self, reference: &Self) -> f64 {
        let distances = (self.iter_words().zip(reference.iter_words()))
            .map(|(word, reference_word)| f64::from((word ^ reference_word).count_ones()));
        distances.sum::<f64>() / self.chain_count() as f64
    }

    fn iter_words(&self) -> impl Iterator<Item = u64> {
        self.groups.iter().flat_map(|group| &group.states).flat_map(|line| line.0)
    }

    /// Draws `sample_count` samples: the state of every chain, every `thinning_interval` sweeps.
    pub fn draw_samples(
        &mut self,
        adjacency: &CsrAdjacency,
        sample_count: usize,
        thinning_interval: usize,
    ) -> BinarySamples {
        let round_count = sample_count.div_ceil(self.chain_count());
        let group_count = self.groups.len();
        let record_group = |group: &mut ChainGroup| {
            let take_snapshot = |_| {
                group.run_sweeps(adjacency, thinning_interval);
                group.states.clone()
            };
            (0..round_count).map(take_snapshot).collect::<Vec<_>>()
        };
        let snapshots: Vec<_> = self.groups.par_iter_mut().map(record_group).collect();
        BinarySamples::from_rows(adjacency.variable_count(), sample_count, |variable, row| {
            for (block, words) in row.chunks_mut(WORDS_PER_LINE).enumerate() {
                let line = &snapshots[block % group_count][block / group_count][variable];
                words.copy_from_slice(&line.0[..words.len()]);
            }
        })
    }
}

impl ChainGroup {
    fn run_sweeps(&mut self, adjacency: &CsrAdjacency, sweep_count: usize) {
        for _ in 0..sweep_count {
            self.run_sweep(Arch::new(), adjacency);
        }
    }

    fn run_sweep(&mut self, arch: Arch, adjacency: &CsrAdjacency) {
        arch.dispatch(SweepKernel { group: self, adjacency });
    }

    /// Adds to `counts` the number of chains in which each feature is 1.
    fn add_feature_counts(&self, factors: &[[u32; 2]], counts: &mut [f64]) {
        simd::run_with_popcount(
            #[inline(always)]
            || {
                for (count, &[first, second]) in counts.iter_mut().zip(factors) {
                    let first_words = &self.states[first as usize].0;
                    let second_words = &self.states[second as usize].0;
                    let active_count: u64 = (first_words.iter().zip(second_words))
                        .map(|(left, right)| u64::from((left & right).count_ones()))
                        .sum();
                    *count += active_count as u32 as f64;
                }
            },
        );
    }
}

/// The SIMD kernel of one Gibbs sweep.
struct SweepKernel<'a> {
    group: &'a mut ChainGroup,
    adjacency: &'a CsrAdjacency,
}

impl WithSimd for SweepKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let ChainGroup { states, rng_state } = self.group;
        let mut fields = LaneValues::ZERO;
        for variable in 0..states.len() {
            self.adjacency.compute_local_fields(simd, variable, states, &mut fields);
            for vector_index in 0..lanes::get_vector_count::<S>() {
                let mut rng = rng_state.each_ref().map(
                    #[inline(always)]
                    |line| lanes::load_vector::<S>(line, vector_index),
                );
                let mut new_state = simd.splat_u32s(0);
                for bit in 0..32 {
                    // The variable is active if u(1 + e^−field) − 1 < 0, so the sign is its state.
                    let uniform = draw_uniform(simd, &mut rng);
                    let field = fields.load_vector::<S>(bit, vector_index);
                    let margin = simd.mul_add_e_f32s(
                        uniform,
                        lanes::compute_negative_exp(simd, field),
                        simd.sub_f32s(uniform, simd.splat_f32s(1.0)),
                    );
                    let sign =
                        simd.and_u32s(simd.transmute_u32s_f32s(margin), simd.splat_u32s(SIGN_BIT));
                    new_state = simd.or_u32s(shift_right(simd, new_state, 1), sign);
                }
                lanes::store_vector::<S>(&mut states[variable], vector_index, new_state);
                for (line, vector) in rng_state.iter_mut().zip(rng) {
                    lanes::store_vector::<S>(line, vector_index, vector);
                }
            }
        }
    }
}

/// Advances Blackman and Vigna's xoshiro128+, and returns uniform numbers: the midpoints of 2²³
/// equal subintervals of (0, 1).
#[inline(always)]
fn draw_uniform<S: Simd>(simd: S, state: &mut [S::u32s; 4]) -> S::f32s {
    let output = simd.add_u32s(state[0], state[3]);
    let shifted = shift_left(simd, state[1], 9);
    state[2] = simd.xor_u32s(state[2], state[0]);
    state[3] = simd.xor_u32s(state[3], state[1]);
    state[1] = simd.xor_u32s(state[1], state[2]);
    state[0] = simd.xor_u32s(state[0], state[3]);
    state[2] = simd.xor_u32s(state[2], shifted);
    state[3] = simd.or_u32s(shift_left(simd, state[3], 11), shift_right(simd, state[3], 21));
    // The top 23 bits become the mantissa of a number in [1, 2).
    let float_bits = simd.or_u32s(shift_right(simd, output, 9), simd.splat_u32s(1_f32.to_bits()));
    simd.sub_f32s(simd.transmute_f32s_u32s(float_bits), simd.splat_f32s(1.0 - f32::EPSILON / 2.0))
}

#[inline(always)]
fn shift_left<S: Simd>(simd: S, words: S::u32s, bit_count: u32) -> S::u32s {
    simd.wrapping_dyn_shl_u32s(words, simd.splat_u32s(bit_count))
}

#[inline(always)]
fn shift_right<S: Simd>(simd: S, words: S::u32s, bit_count: u32) -> S::u32s {
    simd.wrapping_dyn_shr_u32s(words, simd.splat_u32s(bit_count))
}

#[cfg(test)]
mod tests {
    use maxent_core::Edge;

    use super::*;

    #[test]
    fn coupled_pair_matches_closed_form_on_every_arch() {
        const SWEEP_COUNT: usize = 4000;
        let adjacency = CsrAdjacency::from_multipliers(&[Edge::new(0, 1)], &[-3.0, 0.5, 1.5]);
        let [first, second, both] = [-3.0, 0.5, -1.0_f64].map(f64::exp);
        let partition_function = 1.0 + first + second + both;
        for arch in simd::list_available_archs() {
            let mut chains = Chains::new(2, 1, InitialState::Fixed(&|_| true), 1, 0);
            let mut counts = [0.0; 3];
            for _ in 0..SWEEP_COUNT {
                chains.groups[0].run_sweep(arch, &adjacency);
                chains.groups[0].add_feature_counts(&adjacency.factors, &mut counts);
            }
            for (count, weight) in counts.into_iter().zip([first + both, second + both, both]) {
                let average = count / (SWEEP_COUNT * LANE_COUNT) as f64;
                assert!((average - weight / partition_function).abs() < 1.5e-3);
            }
        }
    }
}
