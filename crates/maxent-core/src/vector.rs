//! Arithmetic on slices of numbers. A function of two slices stops at the end of the shorter one.

use std::ops::{Add, Deref, DerefMut, Mul};

use pulp::Simd;

use crate::bits::CacheLine;

/// A fixed-length `f64` buffer aligned to a cache line, so that no SIMD load spans two lines.
#[derive(Clone, Debug, Default)]
pub struct AlignedVec {
    lines: Vec<CacheLine>,
    length: usize,
}

impl AlignedVec {
    /// Creates a buffer of `length` zeros.
    pub fn zeros(length: usize) -> Self {
        Self { lines: vec![CacheLine::default(); length.div_ceil(8)], length }
    }
}

impl Deref for AlignedVec {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &bytemuck::cast_slice(&self.lines)[..self.length]
    }
}

impl DerefMut for AlignedVec {
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.length]
    }
}

/// Returns the dot product of `left` and `right`.
#[inline(always)]
pub fn dot<T: Copy + Default + Add<Output = T> + Mul<Output = T>>(left: &[T], right: &[T]) -> T {
    let length = left.len().min(right.len());
    let (left_chunks, left_remainder) = left[..length].as_chunks::<8>();
    let (right_chunks, right_remainder) = right[..length].as_chunks::<8>();
    // Independent accumulators let the additions be pipelined.
    let mut sums = [T::default(); 8];
    for (left_chunk, right_chunk) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..8 {
            sums[lane] = sums[lane] + left_chunk[lane] * right_chunk[lane];
        }
    }
    let even_sum = (sums[0] + sums[4]) + (sums[2] + sums[6]);
    let odd_sum = (sums[1] + sums[5]) + (sums[3] + sums[7]);
    left_remainder
        .iter()
        .zip(right_remainder)
        .fold(even_sum + odd_sum, |sum, (&left, &right)| sum + left * right)
}

/// Adds `scale * terms[i]` to each `sums[i]`.
#[inline]
pub fn add_scaled(sums: &mut [f64], scale: f64, terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

/// Returns the maximum absolute value: 0 if `values` is empty, and infinity if it contains NaN.
pub fn max_abs(values: &[f64]) -> f64 {
    values
        .iter()
        .map(|value| if value.is_nan() { f64::INFINITY } else { value.abs() })
        .fold(0.0, f64::max)
}

/// Returns the maximum of `values`, or −∞ if it is empty.
#[inline(always)]
pub fn max_value<S: Simd>(simd: S, values: &[f64]) -> f64 {
    let (vectors, remainder) = S::as_simd_f64s(values);
    let mut maxima = simd.splat_f64s(f64::NEG_INFINITY);
    for &vector in vectors {
        maxima = simd.max_f64s(maxima, vector);
    }
    remainder.iter().copied().fold(simd.reduce_max_f64s(maxima), f64::max)
}

/// Replaces each of `energies` with the weight e^(energy − `max_energy`), and returns their sum.
///
/// No energy may exceed `max_energy`. A weight below e⁻⁷⁰⁰ is flushed to 0.
#[inline(always)]
pub fn exponentiate<S: Simd>(simd: S, energies: &mut [f64], max_energy: f64) -> f64 {
    let (vectors, remainder) = S::as_mut_simd_f64s(energies);
    let shift = simd.splat_f64s(max_energy);
    let mut sums = simd.splat_f64s(0.0);
    for vector in vectors {
        *vector = exp(simd, simd.sub_f64s(*vector, shift));
        sums = simd.add_f64s(sums, *vector);
    }
    let remainder_weights = exp(simd, simd.sub_f64s(simd.partial_load_f64s(remainder), shift));
    simd.partial_store_f64s(remainder, remainder_weights);
    simd.reduce_sum_f64s(sums) + remainder.iter().sum::<f64>()
}

/// Returns e^`x` in each lane, or 0 where `x` is below −700. Overflow is not handled.
///
/// It uses e^x = 2^k · e^r, with k the integer that minimises |r|, and a Taylor series for e^r.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    /// Adding this rounds to an integer k, and leaves the biased exponent of 2^k in the lowest
    /// bits.
    const ROUNDING_OFFSET: f64 = (3_u64 << 51) as f64 + 1023.0;
    /// ln 2 as a sum of two parts. The first has trailing zero bits, so its product with k is
    /// exact.
    const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const UNDERFLOW_THRESHOLD: f64 = -700.0;
    const MANTISSA_BITS: u32 = 52;
    const DEGREE: usize = 13;
    const TAYLOR_COEFFICIENTS: [f64; DEGREE + 1] = {
        let mut coefficients = [1.0; DEGREE + 1];
        let mut power = 1;
        while power <= DEGREE {
            coefficients[power] = coefficients[power - 1] / power as f64;
            power += 1;
        }
        coefficients
    };
    let offset = simd.splat_f64s(ROUNDING_OFFSET);
    let mut scale = simd.mul_add_e_f64s(x, simd.splat_f64s(std::f64::consts::LOG2_E), offset);
    let exponent = simd.sub_f64s(scale, offset);
    let mut remainder = x;
    for part in LN_2_PARTS {
        remainder = simd.mul_add_e_f64s(exponent, simd.splat_f64s(-part), remainder);
    }
    let mut series = simd.splat_f64s(TAYLOR_COEFFICIENTS[DEGREE]);
    for &coefficient in TAYLOR_COEFFICIENTS[..DEGREE].iter().rev() {
        series = simd.mul_add_e_f64s(series, remainder, simd.splat_f64s(coefficient));
    }
    for lane in bytemuck::cast_slice_mut::<S::f64s, u64>(std::slice::from_mut(&mut scale)) {
        *lane <<= MANTISSA_BITS;
    }
    let underflows = simd.less_than_f64s(x, simd.splat_f64s(UNDERFLOW_THRESHOLD));
    simd.select_f64s(underflows, simd.splat_f64s(0.0), simd.mul_f64s(series, scale))
}

#[cfg(test)]
mod tests {
    use pulp::WithSimd;

    use super::*;
    use crate::simd::list_available_archs;

    struct ExponentiateKernel<'a>(&'a mut [f64]);

    impl WithSimd for ExponentiateKernel<'_> {
        type Output = f64;

        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let max_energy = max_value(simd, self.0);
            exponentiate(simd, self.0, max_energy)
        }
    }

    #[test]
    fn exponentiate_matches_std_on_every_arch() {
        const ENERGY_STEP: f64 = -0.034_91;
        let energies: Vec<f64> = (0..20_003)
            .map(|index| ENERGY_STEP * f64::from(index))
            .chain([-1e300, f64::NEG_INFINITY])
            .collect();
        for arch in list_available_archs() {
            let mut weights = energies.clone();
            let sum = arch.dispatch(ExponentiateKernel(&mut weights));
            for (weight, energy) in weights.iter().zip(&energies) {
                assert!((weight - energy.exp()).abs() <= 4e-16 * energy.exp(), "{energy}");
            }
            assert!((sum * (1.0 - ENERGY_STEP.exp()) - 1.0).abs() < 1e-13);
        }
    }
}
