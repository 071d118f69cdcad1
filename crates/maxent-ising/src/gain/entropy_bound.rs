//! The second screen: a single-precision bound on the joint entropy, for 16 candidates at once.
//!
//! Any feasible triple coincidence gives no more entropy than the optimal one, and so overstates
//! the gain. A few Newton steps therefore give a nearly tight upper bound on the gain.

use crate::gain::single_precision::{FeasibleInterval, select_max};
use crate::statistics::tables::ValueWithDerivative;

/// The number of candidates in a batch.
pub(super) const BATCH_SIZE: usize = 16;

/// Covers rounding: each of 8 cells has an error of up to 2e-7, where |d(p ln p)/dp| is about 16.
pub(super) const ROUNDING_MARGIN_NATS: f32 = 3e-5;

const NEWTON_STEP_COUNT: usize = 3;

/// A batch of candidate attachments, as a structure of arrays.
#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct CandidateBatch {
    /// The tables of the parent cliques.
    pub cells: [[f32; BATCH_SIZE]; 4],
    /// The means of the targets.
    pub means: [f32; BATCH_SIZE],
    /// For each clique member, the probability that it and the target are both active.
    pub joints: [[f32; BATCH_SIZE]; 2],
}

impl CandidateBatch {
    /// Computes a lower bound, up to [`ROUNDING_MARGIN_NATS`], on the joint entropy of each target
    /// and its clique.
    #[inline(always)]
    pub fn bound_joint_entropies(&self) -> [f32; BATCH_SIZE] {
        let mut entropies = [0.0; BATCH_SIZE];
        for (lane, entropy) in entropies.iter_mut().enumerate() {
            let cells = [
                self.cells[0][lane],
                self.cells[1][lane],
                self.cells[2][lane],
                self.cells[3][lane],
            ];
            let joint = [self.joints[0][lane], self.joints[1][lane]];
            *entropy = bound_joint_entropy(cells, self.means[lane], joint);
        }
        entropies
    }
}

#[inline(always)]
fn bound_joint_entropy(cells: [f32; 4], mean: f32, joint: [f32; 2]) -> f32 {
    // The eight cells at a triple coincidence of 0, grouped by how they change with it.
    let target_only = mean - joint[0] - joint[1];
    let increasing_cells = [0.0, target_only, cells[1] - joint[0], cells[2] - joint[1]];
    let decreasing_cells = [joint[0], joint[1], cells[3], cells[0] - target_only];
    let interval = FeasibleInterval::new(cells, mean, joint);
    let mut triple = 0.5 * (interval.lower_bound + interval.upper_bound);
    for _ in 0..NEWTON_STEP_COUNT {
        let increasing = multiply_shifted_cells(increasing_cells, triple);
        let decreasing = multiply_shifted_cells(decreasing_cells, -triple);
        let step =
            (increasing.value - decreasing.value) / (increasing.derivative + decreasing.derivative);
        triple = interval.clamp_value(triple - step);
    }
    let mut entropy = 0.0;
    for index in 0..4 {
        entropy -= compute_p_ln_p(increasing_cells[index] + triple)
            + compute_p_ln_p(decreasing_cells[index] - triple);
    }
    entropy
}

/// Computes the product of `cell + shift` over four cells, and its derivative by `shift`.
#[inline(always)]
fn multiply_shifted_cells(cells: [f32; 4], shift: f32) -> ValueWithDerivative<f32> {
    let [a, b, c, d] = [cells[0] + shift, cells[1] + shift, cells[2] + shift, cells[3] + shift];
    ValueWithDerivative { value: a * b * (c * d), derivative: (a + b) * (c * d) + a * b * (c + d) }
}

/// Computes p ln p without a branch or a call, using ln m = 2 artanh((m − 1)/(m + 1)) for the
/// mantissa m.
#[inline(always)]
fn compute_p_ln_p(probability: f32) -> f32 {
    const MIN_PROBABILITY: f32 = 1e-30;
    const MANTISSA_BITS: u32 = 23;
    let bits = select_max(probability, MIN_PROBABILITY).to_bits() as i32;
    let exponent =
        bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS) as u32);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    let ln_mantissa =
        ratio * (2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0))));
    f32::from_bits(bits as u32) * (exponent as f32 * std::f32::consts::LN_2 + ln_mantissa)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p_ln_p_has_single_precision_accuracy() {
        for step in 0..20_000 {
            let probability = (-f64::from(step) / 1000.0).exp() as f32;
            let expected = f64::from(probability) * f64::from(probability).ln();
            assert!((f64::from(compute_p_ln_p(probability)) - expected).abs() < 1e-7);
        }
    }

    #[test]
    fn p_ln_p_clamps_negative_input() {
        assert!(compute_p_ln_p(-1e-8).abs() < 1e-20);
    }
}
