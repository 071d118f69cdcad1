//! Arithmetic on 512 samples or chains at once, whose states are the bits of a [`CacheLine`].
//!
//! A line is 16 words of 32 bits. One bit of every word, shifted into the exponent of a float,
//! gives a vector whose elements are 0 or a power of two. Adding a weight to the active lanes
//! therefore takes one AND and one fused multiply-add on any instruction set, and the power of two
//! is divided out at the end.

use maxent_core::BinarySamples;
use maxent_core::bits::CacheLine;
use pulp::Simd;
use rayon::prelude::*;

/// The number of lanes in a cache line.
pub(crate) const LANE_COUNT: usize = 512;
/// The sign bit of an `f32`.
pub(crate) const SIGN_BIT: u32 = 1 << 31;
/// The position of the lowest exponent bit of an `f32`.
const EXPONENT_SHIFT: usize = 23;
/// Weights are scaled by this factor to keep their products with all eight powers of two in range.
const WEIGHT_SCALE: f32 = (1_u64 << 60) as f32;
/// Far above any weight that changes a probability, and far below overflow after scaling.
const MAX_WEIGHT: f64 = 1e9;
/// Energies are summed in runs of this many features, to limit single-precision rounding.
const FEATURES_PER_RUN: usize = 256;

/// One number per lane. Lane `32·word + bit` is at `[bit][word]`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct LaneValues(pub [[f32; 16]; 32]);

impl LaneValues {
    pub const ZERO: Self = Self([[0.0; 16]; 32]);

    pub fn from_fn(get_value: impl Fn(usize) -> f32) -> Self {
        Self(std::array::from_fn(|bit| std::array::from_fn(|word| get_value(32 * word + bit))))
    }

    #[inline(always)]
    pub fn load_vector<S: Simd>(&self, bit: usize, vector_index: usize) -> S::f32s {
        bytemuck::cast_slice(&self.0[bit])[vector_index]
    }

    #[inline(always)]
    pub fn store_vector<S: Simd>(&mut self, bit: usize, vector_index: usize, vector: S::f32s) {
        bytemuck::cast_slice_mut(&mut self.0[bit])[vector_index] = vector;
    }
}

/// Returns the number of SIMD vectors in a cache line.
#[inline(always)]
pub(crate) const fn get_vector_count<S: Simd>() -> usize {
    16 / S::F32_LANES
}

/// Reads one SIMD vector of `line`.
#[inline(always)]
pub(crate) fn load_vector<S: Simd>(line: &CacheLine, vector_index: usize) -> S::u32s {
    bytemuck::cast_slice(&line.0)[vector_index]
}

/// Writes one SIMD vector of `line`.
#[inline(always)]
pub(crate) fn store_vector<S: Simd>(line: &mut CacheLine, vector_index: usize, vector: S::u32s) {
    bytemuck::cast_slice_mut(&mut line.0)[vector_index] = vector;
}

/// Reads one SIMD vector of the mask of the lanes of `block` in which both `factors` are active.
#[inline(always)]
pub(crate) fn load_product<S: Simd>(
    simd: S,
    block: &[CacheLine],
    factors: [u32; 2],
    vector_index: usize,
) -> S::u32s {
    simd.and_u32s(
        load_vector::<S>(&block[factors[0] as usize], vector_index),
        load_vector::<S>(&block[factors[1] as usize], vector_index),
    )
}

/// A weight multiplied by [`WEIGHT_SCALE`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScaledWeight(f32);

impl ScaledWeight {
    pub fn new(weight: f64) -> Self {
        Self(weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) as f32 * WEIGHT_SCALE)
    }
}

/// One SIMD vector of the lanes in which a term is active, with the term's weight.
pub(crate) struct WeightedMask<Mask> {
    pub mask: Mask,
    pub weight: ScaledWeight,
}

/// A product of two variables, with its weight.
#[derive(Clone, Copy)]
struct WeightedFeature {
    factors: [u32; 2],
    weight: ScaledWeight,
}

/// Splits one `byte` of each of `words` into eight bit planes. An element of plane `bit` is 0 or
/// `get_plane_value(bit)`.
#[inline(always)]
fn extract_planes<S: Simd>(simd: S, words: S::u32s, byte: usize) -> [S::f32s; 8] {
    let low_byte = simd.wrapping_dyn_shr_u32s(words, simd.splat_u32s(8 * byte as u32));
    let exponents = simd.wrapping_dyn_shl_u32s(low_byte, simd.splat_u32s(EXPONENT_SHIFT as u32));
    // `array::from_fn` is not always inlined, and would then lack the kernel's target features.
    let mut planes = [simd.splat_f32s(0.0); 8];
    for (bit, plane) in planes.iter_mut().enumerate() {
        let bit_mask = simd.splat_u32s(1 << (EXPONENT_SHIFT + bit));
        *plane = simd.transmute_f32s_u32s(simd.and_u32s(exponents, bit_mask));
    }
    planes
}

/// Returns the power of two that represents a set `bit` in its plane.
#[inline(always)]
fn get_plane_value(bit: usize) -> f32 {
    f32::from_bits(1 << (EXPONENT_SHIFT + bit % 8))
}

/// Writes to `sums`, for each lane, `bias` plus the weights of the `items` that are active in it.
/// `load_term` takes an item and a vector index.
#[inline(always)]
pub(crate) fn compute_weighted_sums<S: Simd, Item>(
    simd: S,
    bias: f32,
    items: &[Item],
    load_term: impl Fn(&Item, usize) -> WeightedMask<S::u32s>,
    sums: &mut LaneValues,
) {
    for vector_index in 0..get_vector_count::<S>() {
        for byte in 0..4 {
            let mut totals = [simd.splat_f32s(0.0); 8];
            for item in items {
                let WeightedMask { mask, weight } = load_term(item, vector_index);
                for (total, plane) in totals.iter_mut().zip(extract_planes(simd, mask, byte)) {
                    *total = simd.mul_add_e_f32s(plane, simd.splat_f32s(weight.0), *total);
                }
            }
            for (bit, total) in totals.into_iter().enumerate() {
                let scale = simd.splat_f32s(1.0 / (get_plane_value(bit) * WEIGHT_SCALE));
                sums.store_vector::<S>(
                    8 * byte + bit,
                    vector_index,
                    simd.mul_add_e_f32s(total, scale, simd.splat_f32s(bias)),
                );
            }
        }
    }
}

/// Lane values from −1 to 1, scaled for [`Summands::sum_masked`].
#[derive(Clone, Copy)]
pub(crate) struct Summands(LaneValues);

impl Summands {
    #[inline(always)]
    pub fn new(mut values: LaneValues) -> Self {
        for (bit, row) in values.0.iter_mut().enumerate() {
            for value in row {
                *value *= 1.0 / get_plane_value(bit);
            }
        }
        Self(values)
    }

    /// Sums the values of the lanes that are set in a mask, and returns a vector of partial sums.
    /// `load_mask` takes a vector index.
    #[inline(always)]
    pub fn sum_masked<S: Simd>(&self, simd: S, load_mask: impl Fn(usize) -> S::u32s) -> S::f32s {
        let mut totals = [simd.splat_f32s(0.0); 4];
        for vector_index in 0..get_vector_count::<S>() {
            let mask = load_mask(vector_index);
            for (byte, total) in totals.iter_mut().enumerate() {
                for (bit, plane) in extract_planes(simd, mask, byte).into_iter().enumerate() {
                    *total = simd.mul_add_e_f32s(
                        plane,
                        self.0.load_vector::<S>(8 * byte + bit, vector_index),
                        *total,
                    );
                }
            }
        }
        simd.add_f32s(simd.add_f32s(totals[0], totals[1]), simd.add_f32s(totals[2], totals[3]))
    }
}

/// Computes e^−`argument` to single precision, after clamping `argument` to the range −60 to 60.
#[inline(always)]
pub(crate) fn compute_negative_exp<S: Simd>(simd: S, argument: S::f32s) -> S::f32s {
    const MAX_ARGUMENT: f32 = 60.0;
    /// Adding this rounds to an integer n, and leaves the biased exponent of 2ⁿ in the lowest bits.
    const ROUNDING_BIAS: f32 = (3 << 22) as f32 + 127.0;
    /// ln 2 as a sum of two parts. The product of the high part and n is exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    let argument = simd.max_f32s(
        simd.min_f32s(argument, simd.splat_f32s(MAX_ARGUMENT)),
        simd.splat_f32s(-MAX_ARGUMENT),
    );
    let rounded = simd.mul_add_e_f32s(
        argument,
        simd.splat_f32s(-std::f32::consts::LOG2_E),
        simd.splat_f32s(ROUNDING_BIAS),
    );
    let exponent = simd.sub_f32s(rounded, simd.splat_f32s(ROUNDING_BIAS));
    let remainder = simd.mul_add_e_f32s(exponent, simd.splat_f32s(LN_2_HIGH), argument);
    let remainder = simd.mul_add_e_f32s(exponent, simd.splat_f32s(LN_2_LOW), remainder);
    let mut series = simd.splat_f32s(1.0 / 720.0);
    for coefficient in [-1.0 / 120.0, 1.0 / 24.0, -1.0 / 6.0, 0.5, -1.0, 1.0] {
        series = simd.mul_add_e_f32s(series, remainder, simd.splat_f32s(coefficient));
    }
    let power = simd.wrapping_dyn_shl_u32s(
        simd.transmute_u32s_f32s(rounded),
        simd.splat_u32s(EXPONENT_SHIFT as u32),
    );
    simd.mul_f32s(series, simd.transmute_f32s_u32s(power))
}

/// Splits `samples` into blocks of 512, each with one line per variable. Padding lanes are silent.
pub(crate) fn split_into_blocks(samples: &BinarySamples) -> Vec<Vec<CacheLine>> {
    let read_line = |variable: usize, block_index: usize| {
        CacheLine(std::array::from_fn(|word| {
            samples.row(variable).get(8 * block_index + word).copied().unwrap_or(0)
        }))
    };
    let read_block = |block_index: usize| {
        (0..samples.variables()).map(|variable| read_line(variable, block_index)).collect()
    };
    (0..samples.samples().div_ceil(LANE_COUNT)).into_par_iter().map(read_block).collect()
}

/// Computes Σ weight × feature in each lane of `block`.
#[inline(always)]
fn compute_block_energies<S: Simd>(
    simd: S,
    block: &[CacheLine],
    features: &[WeightedFeature],
) -> [f64; LANE_COUNT] {
    let mut energies = [[0.0; 16]; 32];
    let mut sums = LaneValues::ZERO;
    for run in features.chunks(FEATURES_PER_RUN) {
        compute_weighted_sums(
            simd,
            0.0,
            run,
            #[inline(always)]
            |feature, vector_index| WeightedMask {
                mask: load_product(simd, block, feature.factors, vector_index),
                weight: feature.weight,
            },
            &mut sums,
        );
        for (energy, &sum) in energies.as_flattened_mut().iter_mut().zip(sums.0.as_flattened()) {
            *energy += f64::from(sum);
        }
    }
    std::array::from_fn(|lane| energies[lane % 32][lane / 32])
}

/// Pairs `factors` with `weights`. The result has the length of the shorter list.
fn zip_features(factors: &[[u32; 2]], weights: &[f64]) -> Vec<WeightedFeature> {
    (factors.iter().zip(weights))
        .map(|(&factors, &weight)| WeightedFeature { factors, weight: ScaledWeight::new(weight) })
        .collect()
}

/// Computes Σ weight × feature in each lane of `blocks`. Features without a weight are omitted.
pub(crate) fn compute_energies<'a>(
    blocks: impl IndexedParallelIterator<Item = &'a [CacheLine]>,
    factors: &[[u32; 2]],
    weights: &[f64],
) -> Vec<f64> {
    struct EnergyKernel<'a> {
        block: &'a [CacheLine],
        features: &'a [WeightedFeature],
    }

    impl pulp::WithSimd for EnergyKernel<'_> {
        type Output = [f64; LANE_COUNT];

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
            compute_block_energies(simd, self.block, self.features)
        }
    }

    let features = zip_features(factors, weights);
    blocks
        .map(|block| pulp::Arch::new().dispatch(EnergyKernel { block, features: &features }))
        .collect::<Vec<_>>()
        .into_flattened()
}

#[cfg(test)]
mod tests {
    use maxent_core::{bits, create_rng, simd};
    use rand::RngExt;

    use super::*;

    /// Defines a test whose body runs once per available instruction set.
    macro_rules! test_on_every_arch {
        ($name:ident, |$simd:ident: $simd_type:ident| $body:block) => {
            #[test]
            fn $name() {
                struct TestKernel;

                impl pulp::WithSimd for TestKernel {
                    type Output = ();

                    fn with_simd<$simd_type: Simd>(self, $simd: $simd_type) $body
                }

                for arch in simd::list_available_archs() {
                    arch.dispatch(TestKernel);
                }
            }
        };
    }

    test_on_every_arch!(energies_match_reference, |simd: S| {
        let mut rng = create_rng(1, 0);
        let block: Vec<CacheLine> = (0..30).map(|_| CacheLine(rng.random())).collect();
        let factors: Vec<[u32; 2]> = (0..700).map(|index| [index % 30, index / 30]).collect();
        let weights: Vec<f64> = (0..700).map(|_| rng.random_range(-3.0..3.0)).collect();
        let energies = compute_block_energies(simd, &block, &zip_features(&factors, &weights));
        for (lane, energy) in energies.iter().enumerate() {
            let is_active = |&variable: &u32| bits::get_bit(&block[variable as usize].0, lane);
            let expected: f64 = (factors.iter().zip(&weights))
                .filter(|(pair, _)| pair.iter().all(is_active))
                .map(|(_, weight)| weight)
                .sum();
            assert!((energy - expected).abs() < 1e-4);
        }
    });

    test_on_every_arch!(masked_sum_matches_reference, |simd: S| {
        let mask = CacheLine(create_rng(1, 0).random());
        let summands = Summands::new(LaneValues::from_fn(|lane| (lane as f32).sin()));
        let partial_sums = summands.sum_masked(simd, |index| load_vector::<S>(&mask, index));
        let expected: f32 = (0..LANE_COUNT)
            .filter(|&lane| bits::get_bit(&mask.0, lane))
            .map(|lane| (lane as f32).sin())
            .sum();
        assert!((simd.reduce_sum_f32s(partial_sums) - expected).abs() < 1e-4);
    });

    test_on_every_arch!(negative_exp_matches_reference, |simd: S| {
        for argument in (-2000..2000).map(|step| step as f32 * 0.01) {
            let actual =
                simd.reduce_max_f32s(compute_negative_exp(simd, simd.splat_f32s(argument)));
            assert!((actual * argument.exp() - 1.0).abs() < 1e-6, "{argument}");
        }
    });
}
