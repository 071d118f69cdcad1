//! SIMD kernels over a block of states, sized so that its second traversal hits the cache.

use std::borrow::Cow;
use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use crate::vector::{exponentiate, max_value};

/// The number of states in a block.
pub(super) const BLOCK_SIZE: usize = 1024;
/// Work on fewer table elements than this runs on one thread.
pub(super) const MIN_PARALLEL_ELEMENTS: usize = 1 << 18;
/// The number of columns that a kernel reads together. Ten saturate the memory bandwidth, and
/// their accumulators still fit in registers.
const WIDE_GROUP: usize = 10;
/// The group size for the columns that remain after the wide groups.
const NARROW_GROUP: usize = 3;

/// A feature in the solver's coordinates, (value − centre) × scale, where its target is 0.
#[derive(Clone, Debug)]
pub(super) struct ScaledColumn<'a> {
    pub values: Cow<'a, [f64]>,
    pub centre: f64,
    pub scale: f64,
}

/// The minimum and maximum of a feature.
#[derive(Clone, Copy, Debug)]
pub(super) struct ValueRange {
    pub min: f64,
    pub max: f64,
}

impl ValueRange {
    pub fn width(self) -> f64 {
        self.max - self.min
    }

    pub fn is_constant(self) -> bool {
        self.min == self.max
    }

    /// Returns the maximum absolute value in the range.
    pub fn max_abs(self) -> f64 {
        self.max.max(-self.min)
    }
}

/// Returns the range of the non-empty `values`. Both limits are NaN if any value is not finite.
pub(super) fn compute_range(values: &[f64]) -> ValueRange {
    struct RangeKernel<'a> {
        values: &'a [f64],
    }

    impl WithSimd for RangeKernel<'_> {
        type Output = ValueRange;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> ValueRange {
            let (vectors, remainder) = S::as_simd_f64s(self.values);
            let mut minima = simd.splat_f64s(self.values[0]);
            let mut maxima = minima;
            // Σ 0 × value is NaN if any value is not finite, and 0 otherwise.
            let mut nan_flags = simd.splat_f64s(0.0);
            for &vector in vectors {
                minima = simd.min_f64s(minima, vector);
                maxima = simd.max_f64s(maxima, vector);
                nan_flags = simd.mul_add_e_f64s(vector, simd.splat_f64s(0.0), nan_flags);
            }
            let nan_flag = simd.reduce_sum_f64s(nan_flags)
                + remainder.iter().map(|value| 0.0 * value).sum::<f64>();
            let min = remainder.iter().copied().fold(simd.reduce_min_f64s(minima), f64::min);
            let max = remainder.iter().copied().fold(simd.reduce_max_f64s(maxima), f64::max);
            ValueRange { min: min + nan_flag, max: max + nan_flag }
        }
    }

    Arch::new().dispatch(RangeKernel { values })
}

/// Returns Σ weight × (value − `centre`).
pub(super) fn compute_centred_dot(values: &[f64], centre: f64, weights: &[f64]) -> f64 {
    struct DotKernel<'a> {
        values: &'a [f64],
        centre: f64,
        weights: &'a [f64],
    }

    impl WithSimd for DotKernel<'_> {
        type Output = f64;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let mut sum = 0.0;
            let blocks = self.values.chunks(BLOCK_SIZE).zip(self.weights.chunks(BLOCK_SIZE));
            for (values, weights) in blocks {
                sum += compute_centred_dots(simd, [values], [self.centre], weights)[0];
            }
            sum
        }
    }

    Arch::new().dispatch(DotKernel { values, centre, weights })
}

/// The function that converts the energies of a block to the weights of its states.
#[derive(Clone, Copy)]
pub(super) enum Weighting<'a> {
    /// Keeps the energies, and skips the weighted sums.
    EnergiesOnly,
    /// Adds the block's log prior, if any, and exponentiates.
    Boltzmann(Option<&'a [f64]>),
    /// Multiplies element-wise by the given factors.
    Multiply(&'a [f64]),
}

/// One pass over a block. It writes the energies Σ multiplier × feature to `weights`, applies
/// `weighting` to them, and writes Σ weight × feature for each column to `sums`.
pub(super) struct BlockKernel<'a> {
    pub columns: &'a [ScaledColumn<'a>],
    pub states: Range<usize>,
    pub multipliers: &'a [f64],
    pub weighting: Weighting<'a>,
    pub weights: &'a mut [f64],
    pub sums: &'a mut [f64],
}

/// The scalar results of a [`BlockKernel`].
#[derive(Clone, Copy, Default)]
pub(super) struct BlockTotals {
    /// The maximum energy, excluding the prior.
    pub max_energy: f64,
    /// The value subtracted from each exponent of the Boltzmann weights.
    pub shift: f64,
    /// The sum of the shifted Boltzmann weights.
    pub total_weight: f64,
}

impl WithSimd for BlockKernel<'_> {
    type Output = BlockTotals;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> BlockTotals {
        let Self { columns, states, multipliers, weighting, weights, sums } = self;
        let wide_end = columns.len() / WIDE_GROUP * WIDE_GROUP;
        let narrow_end = columns.len() - columns.len() % WIDE_GROUP % NARROW_GROUP;
        let wide = &columns[..wide_end];
        let narrow = &columns[wide_end..narrow_end];
        let single = &columns[narrow_end..];

        weights.fill(0.0);
        add_energies::<S, WIDE_GROUP>(simd, weights, wide, multipliers, &states);
        add_energies::<S, NARROW_GROUP>(simd, weights, narrow, &multipliers[wide_end..], &states);
        add_energies::<S, 1>(simd, weights, single, &multipliers[narrow_end..], &states);

        let mut totals =
            BlockTotals { max_energy: max_value(simd, weights), ..BlockTotals::default() };
        match weighting {
            Weighting::EnergiesOnly => return totals,
            Weighting::Multiply(factors) => {
                for (weight, factor) in weights.iter_mut().zip(factors) {
                    *weight *= factor;
                }
            }
            Weighting::Boltzmann(ln_prior) => {
                totals.shift = totals.max_energy;
                if let Some(ln_prior) = ln_prior {
                    for (energy, ln_probability) in weights.iter_mut().zip(ln_prior) {
                        *energy += ln_probability;
                    }
                    totals.shift = max_value(simd, weights);
                }
                totals.total_weight = exponentiate(simd, weights, totals.shift);
            }
        }

        sum_columns::<S, WIDE_GROUP>(simd, sums, wide, weights, &states);
        sum_columns::<S, NARROW_GROUP>(simd, &mut sums[wide_end..], narrow, weights, &states);
        sum_columns::<S, 1>(simd, &mut sums[narrow_end..], single, weights, &states);
        totals
    }
}

/// Adds Σ multiplier × feature to the `energies` of `states`, reading `GROUP` columns at a time.
#[inline(always)]
fn add_energies<S: Simd, const GROUP: usize>(
    simd: S,
    energies: &mut [f64],
    columns: &[ScaledColumn],
    multipliers: &[f64],
    states: &Range<usize>,
) {
    let (energy_vectors, energy_remainder) = S::as_mut_simd_f64s(energies);
    let (groups, _) = columns.as_chunks::<GROUP>();
    for (group, multipliers) in groups.iter().zip(multipliers.chunks(GROUP)) {
        let splits = group.each_ref().map(|column| S::as_simd_f64s(&column.values[states.clone()]));
        let vectors = splits.map(|(vectors, _)| &vectors[..energy_vectors.len()]);
        let remainders = splits.map(|(_, remainder)| remainder);
        let centres = group.each_ref().map(|column| column.centre);
        let factors: [f64; GROUP] =
            std::array::from_fn(|column| multipliers[column] * group[column].scale);
        for (index, energy) in energy_vectors.iter_mut().enumerate() {
            for column in 0..GROUP {
                let centred =
                    simd.sub_f64s(vectors[column][index], simd.splat_f64s(centres[column]));
                *energy = simd.mul_add_e_f64s(centred, simd.splat_f64s(factors[column]), *energy);
            }
        }
        for (index, energy) in energy_remainder.iter_mut().enumerate() {
            *energy += (0..GROUP)
                .map(|column| (remainders[column][index] - centres[column]) * factors[column])
                .sum::<f64>();
        }
    }
}

/// Writes Σ weight × feature over `states` to `sums`, reading `GROUP` columns at a time.
#[inline(always)]
fn sum_columns<S: Simd, const GROUP: usize>(
    simd: S,
    sums: &mut [f64],
    columns: &[ScaledColumn],
    weights: &[f64],
    states: &Range<usize>,
) {
    let (groups, _) = columns.as_chunks::<GROUP>();
    for (group, sums) in groups.iter().zip(sums.chunks_mut(GROUP)) {
        let values = group.each_ref().map(|column| &column.values[states.clone()]);
        let centres = group.each_ref().map(|column| column.centre);
        let totals = compute_centred_dots(simd, values, centres, weights);
        for ((sum, total), column) in sums.iter_mut().zip(totals).zip(group) {
            *sum = total * column.scale;
        }
    }
}

/// Returns Σ weight × (value − centre) for each of `GROUP` columns.
#[inline(always)]
fn compute_centred_dots<S: Simd, const GROUP: usize>(
    simd: S,
    columns: [&[f64]; GROUP],
    centres: [f64; GROUP],
    weights: &[f64],
) -> [f64; GROUP] {
    let (weight_vectors, weight_remainder) = S::as_simd_f64s(weights);
    let splits = columns.map(S::as_simd_f64s);
    let vectors = splits.map(|(vectors, _)| &vectors[..weight_vectors.len()]);
    let mut sums = [simd.splat_f64s(0.0); GROUP];
    for (index, &weight) in weight_vectors.iter().enumerate() {
        for column in 0..GROUP {
            let centred = simd.sub_f64s(vectors[column][index], simd.splat_f64s(centres[column]));
            sums[column] = simd.mul_add_e_f64s(centred, weight, sums[column]);
        }
    }
    let mut totals = [0.0; GROUP];
    for column in 0..GROUP {
        let (_, remainder) = splits[column];
        let remainder_terms = weight_remainder
            .iter()
            .zip(remainder)
            .map(|(weight, value)| weight * (value - centres[column]));
        totals[column] = simd.reduce_sum_f64s(sums[column]) + remainder_terms.sum::<f64>();
    }
    totals
}
