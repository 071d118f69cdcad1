//! Products with the covariance matrix of the features in a set of samples, for Newton steps.
//!
//! The covariance of the chains is the correct Hessian while they are in equilibrium. Chains that
//! enter a metastable mode inflate it, which would shrink the steps that should bring them back.
//! A fit therefore uses the covariance of the data whenever the total activity of the chains has a
//! higher variance than that of the data.

use maxent_core::BinarySamples;
use maxent_core::bits::{self, CacheLine};
use maxent_core::vector::{dot, max_abs};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::kernels::lanes::{self, LANE_COUNT, LaneValues, Summands};

/// The approximate size of the subsample.
const SUBSAMPLE_SIZE: usize = 8192;
/// The number of fixed-point iterations for the subsampling rate.
const RATE_ITERATION_COUNT: usize = 3;
const FEATURES_PER_TASK: usize = 512;

/// The feature covariance of an importance-weighted subsample, as a linear operator.
#[derive(Debug)]
pub(crate) struct SampleCovariance {
    blocks: Vec<Vec<CacheLine>>,
    /// One weight per lane of each block. They sum to 1.
    weights: Vec<f64>,
    /// The variance of the number of active variables.
    pub activity_variance: f64,
}

impl SampleCovariance {
    /// Subsamples `samples`. Those with many active variables are rare but dominate the covariance,
    /// so they have the highest inclusion probability.
    pub fn new(samples: &BinarySamples) -> Self {
        let mut activities = vec![0.0_f64; samples.samples()];
        for variable in 0..samples.variables() {
            bits::for_each_set_bit(samples.row(variable), |sample| activities[sample] += 1.0);
        }
        let compute_moment = |order: i32| {
            activities.iter().map(|activity| activity.powi(order)).sum::<f64>()
                / activities.len() as f64
        };
        let activity_variance = compute_moment(2) - compute_moment(1).powi(2);

        // Systematic sampling: a sample is selected whenever the accumulator reaches 1.
        let rate = find_subsampling_rate(&activities);
        let mut indices = Vec::new();
        let mut weights = Vec::new();
        let mut accumulator = 0.5;
        for (sample, &activity) in activities.iter().enumerate() {
            let probability = compute_inclusion_probability(rate, activity);
            accumulator += probability;
            if accumulator >= 1.0 {
                accumulator -= 1.0;
                indices.push(sample);
                weights.push(1.0 / probability);
            }
        }
        let total_weight: f64 = weights.iter().sum();
        for weight in &mut weights {
            *weight /= total_weight;
        }
        weights.resize(indices.len().next_multiple_of(LANE_COUNT), 0.0);
        let blocks = if indices.len() < samples.samples() {
            let is_active = |variable, index: usize| samples.is_active(variable, indices[index]);
            let subsample = BinarySamples::from_fn(samples.variables(), indices.len(), is_active);
            lanes::split_into_blocks(&subsample)
        } else {
            lanes::split_into_blocks(samples)
        };
        Self { blocks, weights, activity_variance }
    }

    /// Multiplies `direction` by the covariance of the features with `factors`.
    pub fn multiply_vector(&self, factors: &[[u32; 2]], direction: &[f64]) -> Vec<f64> {
        let mut energies =
            lanes::compute_energies(self.blocks.par_iter().map(Vec::as_slice), factors, direction);
        let mean_energy = dot(&energies, &self.weights);
        for (energy, weight) in energies.iter_mut().zip(&self.weights) {
            *energy = weight * (*energy - mean_energy);
        }
        let scale = max_abs(&energies).max(f64::MIN_POSITIVE);
        let to_summands =
            |block: &[f64]| Summands::new(LaneValues::from_fn(|lane| (block[lane] / scale) as f32));
        let summands: Vec<Summands> = energies.chunks(LANE_COUNT).map(to_summands).collect();
        let mut product = vec![0.0; factors.len()];
        let tasks =
            product.par_chunks_mut(FEATURES_PER_TASK).zip(factors.par_chunks(FEATURES_PER_TASK));
        tasks.for_each(|(sums, factors)| {
            Arch::new().dispatch(FeatureSumKernel {
                blocks: &self.blocks,
                summands: &summands,
                factors,
                scale,
                sums,
            });
        });
        product
    }
}

/// Returns the probability that a sample with `activity` active variables is in the subsample.
fn compute_inclusion_probability(rate: f64, activity: f64) -> f64 {
    (rate * (1.0 + activity * activity)).min(1.0)
}

/// Finds the rate at which the inclusion probabilities sum to about [`SUBSAMPLE_SIZE`].
fn find_subsampling_rate(activities: &[f64]) -> f64 {
    if activities.len() <= SUBSAMPLE_SIZE {
        return 1.0;
    }
    // This is too low if some probabilities are capped at 1, and each iteration raises it.
    let mut rate = SUBSAMPLE_SIZE as f64
        / activities.iter().map(|activity| 1.0 + activity * activity).sum::<f64>();
    for _ in 0..RATE_ITERATION_COUNT {
        let expected_size: f64 =
            activities.iter().map(|&activity| compute_inclusion_probability(rate, activity)).sum();
        rate *= SUBSAMPLE_SIZE as f64 / expected_size;
    }
    rate
}

/// The SIMD kernel that adds to `sums`, for each feature, `scale` times the summands of the lanes
/// in which it is 1.
struct FeatureSumKernel<'a> {
    blocks: &'a [Vec<CacheLine>],
    summands: &'a [Summands],
    factors: &'a [[u32; 2]],
    scale: f64,
    sums: &'a mut [f64],
}

impl WithSimd for FeatureSumKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for (block, summands) in self.blocks.iter().zip(self.summands) {
            for (sum, &pair) in self.sums.iter_mut().zip(self.factors) {
                let partial_sums = summands.sum_masked(
                    simd,
                    #[inline(always)]
                    |vector_index| lanes::load_product(simd, block, pair, vector_index),
                );
                *sum += self.scale * f64::from(simd.reduce_sum_f32s(partial_sums));
            }
        }
    }
}
