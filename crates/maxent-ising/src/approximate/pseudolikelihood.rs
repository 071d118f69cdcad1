//! Maximum pseudolikelihood: the parameters that best predict each variable from the others.
//!
//! The sum of the conditional log-likelihoods is concave and needs no ln Z. Each coupling appears
//! in the conditionals of both of its endpoints. The pseudo-observations enter to second order:
//! they shrink each variable's mean local field toward its log-odds, and each coupling toward 0.

use maxent_core::bits::CacheLine;
use maxent_core::dual::SolverStatus;
use maxent_core::minimise::minimise;
use maxent_core::vector::{add_scaled, max_abs};
use maxent_core::{BinarySamples, Edge, Monitor, Variable};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::kernels::adjacency::CsrAdjacency;
use crate::kernels::lanes::{self, LANE_COUNT, LaneValues, SIGN_BIT, Summands};
use crate::logistic::{logistic, softplus};
use crate::statistics::moments::Moments;
use crate::statistics::smoothing::SmoothedStatistics;
use crate::whitening::Whitening;

const MAX_STEP_COUNT: u64 = 1000;
/// Minimisation ends when no gradient component exceeds this fraction of its standard error.
const RELATIVE_GRADIENT_TOLERANCE: f64 = 0.1;
/// The smallest gradient tolerance that single precision allows.
const MIN_GRADIENT_TOLERANCE: f64 = 2e-5;
/// A run that rounding stops within this factor of the tolerance counts as converged.
const CONVERGENCE_FACTOR: f64 = 10.0;
/// A conservative bound on the rounding error that each multiplier adds to the loss.
const ROUNDING_ERROR_PER_MULTIPLIER: f64 = 1e-6;
/// The samples are summed in this many chunks, at any thread count.
const CHUNK_COUNT: usize = 16;

/// The result of [`fit_pseudolikelihood`].
pub(crate) struct PseudolikelihoodFit {
    /// The multipliers of the flipped variables and the edges.
    pub multipliers: Vec<f64>,
    pub status: SolverStatus,
}

/// A negative log-pseudolikelihood with its gradient.
struct Loss {
    value: f64,
    gradient: Vec<f64>,
}

/// Fits `edges` to the flipped `samples` of `moments`, whose smoothed averages are `targets`.
pub(crate) fn fit_pseudolikelihood(
    moments: &Moments,
    samples: &BinarySamples,
    edges: &[Edge],
    targets: &[f64],
    monitor: &dyn Monitor,
) -> PseudolikelihoodFit {
    let total_weight = moments.statistics.total_weight();
    let origin = moments.compute_independent_multipliers(edges.len());
    let blocks = lanes::split_into_blocks(samples);
    let chunk_length = blocks.len().div_ceil(CHUNK_COUNT);
    let adjacency = CsrAdjacency::new(moments.variable_count(), edges);
    let whitening = Whitening::new(edges, targets, 0.5 / total_weight);
    let to_multipliers = |point: &[f64]| {
        let mut multipliers = whitening.unwhiten_step(point);
        add_scaled(&mut multipliers, 1.0, &origin);
        multipliers
    };
    let evaluate_loss = |point: &[f64]| {
        let multipliers = to_multipliers(point);
        let mut adjacency = adjacency.clone();
        adjacency.set_multipliers(&multipliers);
        let evaluate_chunk = |(chunk_index, blocks): (usize, _)| {
            let remaining_sample_count =
                samples.samples() - chunk_index * chunk_length * LANE_COUNT;
            Arch::new().dispatch(LossKernel {
                adjacency: &adjacency,
                blocks,
                remaining_sample_count,
            })
        };
        let mut loss = compute_smoothing_loss(&moments.statistics, edges, &multipliers);
        let chunk_losses: Vec<Loss> =
            blocks.par_chunks(chunk_length).enumerate().map(evaluate_chunk).collect();
        for chunk_loss in chunk_losses {
            loss.value += chunk_loss.value;
            add_scaled(&mut loss.gradient, 1.0, &chunk_loss.gradient);
        }
        for component in &mut loss.gradient {
            *component /= total_weight;
        }
        monitor.advance_progress(1);
        if monitor.should_stop() {
            return None;
        }
        Some((loss.value / total_weight, whitening.whiten_gradient(&loss.gradient)))
    };
    monitor.begin_stage("fitting by pseudolikelihood", MAX_STEP_COUNT / 10);
    let gradient_tolerance =
        (RELATIVE_GRADIENT_TOLERANCE / total_weight.sqrt()).max(MIN_GRADIENT_TOLERANCE);
    let minimum = minimise(
        evaluate_loss,
        vec![0.0; origin.len()],
        gradient_tolerance,
        ROUNDING_ERROR_PER_MULTIPLIER * (origin.len() as f64).sqrt(),
        MAX_STEP_COUNT,
    );
    let status = if monitor.should_stop() {
        SolverStatus::Interrupted
    } else if max_abs(&minimum.gradient) <= CONVERGENCE_FACTOR * gradient_tolerance {
        SolverStatus::Converged
    } else {
        SolverStatus::NoProgress
    };
    PseudolikelihoodFit { multipliers: to_multipliers(&minimum.point), status }
}

/// Computes the loss on the pseudo-observations.
fn compute_smoothing_loss(
    statistics: &SmoothedStatistics,
    edges: &[Edge],
    multipliers: &[f64],
) -> Loss {
    let pseudocount = statistics.pseudocount;
    let get_prior = |variable: Variable| statistics.marginals[variable].prior;
    let (fields, couplings) = multipliers.split_at(statistics.marginals.len());
    let mut mean_fields = fields.to_vec();
    for (edge, coupling) in edges.iter().zip(couplings) {
        let [first, second] = edge.ends();
        mean_fields[first] += coupling * get_prior(second);
        mean_fields[second] += coupling * get_prior(first);
    }
    let mut value: f64 = (mean_fields.iter().enumerate())
        .map(|(variable, &field)| pseudocount * (softplus(field) - get_prior(variable) * field))
        .sum();
    let mut gradient: Vec<f64> = (mean_fields.iter().enumerate())
        .map(|(variable, &field)| pseudocount * (logistic(field) - get_prior(variable)))
        .collect();
    for (edge, coupling) in edges.iter().zip(couplings) {
        let [first, second] = edge.ends();
        let [first_prior, second_prior] = edge.ends().map(get_prior);
        let ridge =
            pseudocount * first_prior * (1.0 - first_prior) * second_prior * (1.0 - second_prior);
        value += ridge * coupling * coupling;
        gradient.push(
            2.0 * ridge * coupling
                + gradient[first] * second_prior
                + gradient[second] * first_prior,
        );
    }
    Loss { value, gradient }
}

/// The SIMD kernel that sums the loss over `blocks`.
struct LossKernel<'a> {
    adjacency: &'a CsrAdjacency,
    blocks: &'a [Vec<CacheLine>],
    /// The number of samples from the first of `blocks` to the end of the data.
    remaining_sample_count: usize,
}

impl WithSimd for LossKernel<'_> {
    type Output = Loss;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Loss {
        let adjacency = self.adjacency;
        let ones = simd.splat_f32s(1.0);
        let zeros = simd.splat_f32s(0.0);
        // Holds the local fields of a variable, which are then overwritten with its residuals.
        let mut values = LaneValues::ZERO;
        let mut loss = 0.0;
        let mut gradient = vec![0.0; adjacency.factors.len()];
        for (block_index, block) in self.blocks.iter().enumerate() {
            // The weight is 0 in padding lanes.
            let lane_weights = LaneValues::from_fn(|lane| {
                f32::from(block_index * LANE_COUNT + lane < self.remaining_sample_count)
            });
            for variable in 0..block.len() {
                adjacency.compute_local_fields(simd, variable, block, &mut values);
                // For the log-odds z of the unobserved state, −ln P = max(z, 0) + ln(1 + e^−|z|).
                // The normalisers 1 + e^−|z| are multiplied, so that one logarithm serves them all.
                let mut hinge_sums = zeros;
                let mut residual_sums = zeros;
                let mut normaliser_product = 1.0_f64;
                for vector_index in 0..lanes::get_vector_count::<S>() {
                    let states = lanes::load_vector::<S>(&block[variable], vector_index);
                    let mut partial_products = ones;
                    for bit in 0..32 {
                        let sign = simd.and_u32s(
                            simd.wrapping_dyn_shl_u32s(states, simd.splat_u32s(31 - bit as u32)),
                            simd.splat_u32s(SIGN_BIT),
                        );
                        let log_odds =
                            apply_sign(simd, values.load_vector::<S>(bit, vector_index), sign);
                        let weight = lane_weights.load_vector::<S>(bit, vector_index);
                        let odds = lanes::compute_negative_exp(simd, simd.abs_f32s(log_odds));
                        let normaliser = simd.mul_add_e_f32s(odds, weight, ones);
                        let numerator =
                            simd.select_f32s(simd.greater_than_f32s(log_odds, zeros), ones, odds);
                        let residual = apply_sign(
                            simd,
                            simd.div_f32s(simd.mul_f32s(numerator, weight), normaliser),
                            sign,
                        );
                        hinge_sums =
                            simd.mul_add_e_f32s(simd.max_f32s(log_odds, zeros), weight, hinge_sums);
                        partial_products = simd.mul_f32s(partial_products, normaliser);
                        residual_sums = simd.add_f32s(residual_sums, residual);
                        values.store_vector::<S>(bit, vector_index, residual);
                    }
                    normaliser_product *= bytemuck::cast_slice::<_, f32>(&[partial_products])
                        .iter()
                        .map(|&factor| f64::from(factor))
                        .product::<f64>();
                }
                loss += f64::from(simd.reduce_sum_f32s(hinge_sums)) + normaliser_product.ln();
                gradient[variable] += f64::from(simd.reduce_sum_f32s(residual_sums));
                let residuals = Summands::new(values);
                let entries = adjacency.get_entries(variable);
                for (entry, &feature) in entries.iter().zip(adjacency.get_feature_indices(variable))
                {
                    let partial_sums = residuals.sum_masked(
                        simd,
                        #[inline(always)]
                        |index| lanes::load_vector::<S>(&block[entry.neighbour as usize], index),
                    );
                    gradient[feature as usize] += f64::from(simd.reduce_sum_f32s(partial_sums));
                }
            }
        }
        Loss { value: loss, gradient }
    }
}

/// Negates the elements of `values` for which the top bit of `sign` is set.
#[inline(always)]
fn apply_sign<S: Simd>(simd: S, values: S::f32s, sign: S::u32s) -> S::f32s {
    simd.transmute_f32s_u32s(simd.xor_u32s(simd.transmute_u32s_f32s(values), sign))
}
