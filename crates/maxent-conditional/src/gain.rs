//! The gain of one additional feature with all other multipliers fixed (Berger, Della Pietra and
//! Della Pietra, 1996). It depends only on the rows where the feature is nonzero.

use maxent_core::simd::{self, Arch};
use maxent_core::vector::{add_scaled, dot};

use crate::likelihood::VARIANCE_EPSILON;
use crate::softmax::{LogAccumulator, SoftmaxLoss};
use crate::sparse::SparseVector;
use crate::tilt::Tilt;

/// The maximum number of steps in [`GainObjective::maximize_gain`].
const MAX_STEP_COUNT: usize = 8;
/// The maximum length of the first step in each multiplier. Later steps may be longer by up to 1.
const MAX_INITIAL_STEP: f64 = 2.0;
/// The search ends when a step's first-order improvement is at most this fraction of the gain.
const RELATIVE_TOLERANCE: f64 = 0.02;

/// The gain of a candidate feature on a fitted model, as a function of the feature's multipliers.
pub(crate) struct GainObjective<'a> {
    pub feature: SparseVector<'a>,
    /// The feature's ridge penalty.
    pub penalty: f64,
    pub loss: &'a SoftmaxLoss<'a>,
    /// The class probabilities of the fitted model.
    pub probabilities: &'a [f64],
}

/// The gain at `multipliers`, with its derivatives.
pub(crate) struct GainEvaluation {
    pub multipliers: Vec<f64>,
    pub gain: f64,
    gradient: Vec<f64>,
    /// The diagonal of the negated Hessian.
    curvatures: Vec<f64>,
}

impl GainObjective<'_> {
    /// Returns approximately optimal multipliers. Their gain is exact, so it is a lower bound on
    /// the maximum.
    pub fn maximize_gain(&self) -> GainEvaluation {
        let mut best = self.evaluate_gain(vec![0.0; self.loss.stride]);
        let mut step_scale = 1.0;
        for _ in 0..MAX_STEP_COUNT {
            let max_step = MAX_INITIAL_STEP + best.gain.min(1.0);
            let steps =
                best.gradient.iter().zip(&best.curvatures).map(|(derivative, curvature)| {
                    // Far from its target a probability grows exponentially, so Newton's step
                    // overshoots.
                    let newton_step = derivative.abs() / (curvature + VARIANCE_EPSILON);
                    step_scale * newton_step.ln_1p().min(max_step).copysign(*derivative)
                });
            let step: Vec<f64> = steps.collect();
            if dot(&step, &best.gradient) <= RELATIVE_TOLERANCE * best.gain {
                break;
            }
            let mut multipliers = step;
            add_scaled(&mut multipliers, 1.0, &best.multipliers);
            let next = self.evaluate_gain(multipliers);
            if next.gain > best.gain {
                best = next;
            } else {
                step_scale /= 2.0;
            }
        }
        best
    }

    fn evaluate_gain(&self, multipliers: Vec<f64>) -> GainEvaluation {
        let SoftmaxLoss { stride, labels, weights, .. } = self.loss;
        let mut log_partition_change = LogAccumulator::ZERO;
        let mut gradient: Vec<f64> =
            multipliers.iter().map(|multiplier| -self.penalty * multiplier).collect();
        let mut curvatures = vec![self.penalty; *stride];
        // The sum of the feature over the rows of each class.
        let mut observed_sums = vec![0.0; *stride];
        let mut tilt = Tilt::new(&multipliers);
        for chunk in self.feature.iter_chunks(tilt.chunk_row_count()) {
            tilt.tilt_chunk(chunk, self.probabilities);
            simd::run_kernel(
                Arch::new(),
                #[inline(always)]
                || {
                    // With one score per row, these accumulators stay in registers.
                    let mut binary_derivative = 0.0;
                    let mut binary_curvature = 0.0;
                    let mut binary_observed_sum = 0.0;
                    for ((row, value), tilted) in chunk.iter_entries().zip(tilt.iter_rows()) {
                        let weight = weights[row];
                        let ratio = if weight > 0.0 { tilted.partition_ratio } else { 1.0 };
                        log_partition_change.add_log(ratio);
                        let value = weight * value;
                        if let [probability] = tilted.probabilities {
                            binary_derivative -= value * probability;
                            binary_curvature += value * value * probability * (1.0 - probability);
                            binary_observed_sum += value * f64::from(labels[row]);
                            continue;
                        }
                        for ((derivative, curvature), probability) in
                            gradient.iter_mut().zip(&mut curvatures).zip(tilted.probabilities)
                        {
                            *derivative -= value * probability;
                            *curvature += value * value * probability * (1.0 - probability);
                        }
                        observed_sums[labels[row] as usize] += value;
                    }
                    gradient[0] += binary_derivative;
                    curvatures[0] += binary_curvature;
                    observed_sums[0] += binary_observed_sum;
                },
            );
        }
        add_scaled(&mut gradient, 1.0, &observed_sums);
        let gain = dot(&observed_sums, &multipliers)
            - log_partition_change.compute_total()
            - self.penalty * dot(&multipliers, &multipliers) / 2.0;
        GainEvaluation { multipliers, gain, gradient, curvatures }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::softmax::choose_stride;

    fn check_evaluation(class_count: usize, row_count: u32, has_values: bool, seed: u64) {
        let mut rng = maxent_core::create_rng(seed, 0);
        let stride = choose_stride(class_count);
        let labels: Vec<u32> =
            (0..row_count).map(|_| rng.random_range(0..class_count as u32)).collect();
        let rows: Vec<u32> = (0..row_count).filter(|_| rng.random_bool(0.7)).collect();
        let mut sample_uniform = |count: usize| -> Vec<f64> {
            (0..count).map(|_| rng.random_range(-1.0..1.0)).collect()
        };
        let weights =
            sample_uniform(labels.len()).iter().map(|&value| f64::from(value > -0.6)).collect();
        let values = sample_uniform(if has_values { rows.len() } else { 0 });
        let multipliers = sample_uniform(stride);
        let loss = SoftmaxLoss { class_count, stride, labels: &labels, weights };
        let feature = SparseVector { indices: &rows, values: &values };

        // These hold scores until the softmax converts them to probabilities.
        let mut base = sample_uniform(labels.len() * stride);
        let mut tilted = base.clone();
        for (row, value) in feature.iter_entries() {
            add_scaled(&mut tilted[row * stride..][..stride], value, &multipliers);
        }
        let expected_gain = loss.apply_softmax(0, &mut base).training_nats
            - loss.apply_softmax(0, &mut tilted).training_nats;
        let objective = GainObjective { feature, penalty: 0.0, loss: &loss, probabilities: &base };
        let evaluation = objective.evaluate_gain(multipliers);
        assert!((evaluation.gain - expected_gain).abs() < 1e-8);

        let mut residuals = vec![0.0; tilted.len()];
        loss.compute_residuals(0, &tilted, &mut residuals);
        let mut expected_gradient = vec![0.0; stride];
        for (row, value) in feature.iter_entries() {
            add_scaled(&mut expected_gradient, -value, &residuals[row * stride..][..stride]);
        }
        for (actual, expected) in evaluation.gradient.iter().zip(expected_gradient) {
            assert!((actual - expected).abs() < 1e-8);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn gain_evaluation_matches_reference_loss(
            class_count in 2..11_usize,
            row_count in 1..2500_u32,
            has_values: bool,
            seed: u64,
        ) {
            check_evaluation(class_count, row_count, has_values, seed);
        }
    }
}
