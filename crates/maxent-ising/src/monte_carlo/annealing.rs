//! Estimates of ln Z by annealed importance sampling.
//!
//! Chains move from one model to another along the straight line between their multipliers. For any
//! number of steps, the mean importance weight is the ratio of the two partition functions. More
//! steps only reduce the noise, so the step count grows until the log-weights have a low variance.

use maxent_core::Monitor;
use maxent_core::vector::add_scaled;

use crate::kernels::adjacency::CsrAdjacency;
use crate::logistic::softplus;
use crate::monte_carlo::chains::{Chains, InitialState};
use crate::monte_carlo::streams;

/// Log-weights with at most this variance give a reliable standard error.
const MAX_RELIABLE_VARIANCE: f64 = 0.5;
/// Above this variance a few chains would dominate, so the log-weights are treated as Gaussian.
const MAX_DIRECT_VARIANCE: f64 = 3.0;
/// An estimate is not refined below this standard error.
const TARGET_ERROR_NATS: f64 = 2e-4;
/// The cost of an annealing step, in sweeps.
const SWEEPS_PER_STEP: f64 = 1.3;
const INITIAL_STEP_COUNT: f64 = 16.0;
/// A run is repeated only if the step count would grow by at least this factor.
const MIN_GROWTH_FACTOR: f64 = 2.0;
/// Growth by more than the first factor goes through an intermediate run, longer by at least the
/// second, so that a cancelled estimate soon has a result.
const MAX_GROWTH_FACTOR: f64 = 40.0;
const INTERMEDIATE_GROWTH_FACTOR: f64 = 8.0;
/// Added to both state probabilities, to keep the fields of the initial model finite.
const PROBABILITY_OFFSET: f64 = 1e-6;

/// A value with its standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MonteCarloEstimate {
    /// The estimate.
    pub value: f64,
    /// Its standard error; 0 if the value is exact.
    pub standard_error: f64,
}

/// The number of chains and the cycle limits of one annealing run.
#[derive(Clone, Copy)]
pub(crate) struct AnnealingBudget {
    pub group_count: usize,
    /// The limit for reducing the error of a reliable estimate.
    pub max_refinement_cycles: f64,
    /// The limit for obtaining a reliable estimate.
    pub max_cycles: f64,
}

impl AnnealingBudget {
    pub const THOROUGH: Self =
        Self { group_count: 4, max_refinement_cycles: 3e9, max_cycles: 6e10 };
    pub const QUICK: Self = Self { group_count: 2, max_refinement_cycles: 2e7, max_cycles: 1e10 };
    pub const MINIMAL: Self = Self { max_refinement_cycles: 0.0, max_cycles: 2e7, ..Self::QUICK };
}

/// Estimates ln Z of the model with `multipliers`, by annealing from the independent model with
/// `means`. Overwrites the parameters in `adjacency`.
pub(crate) fn estimate_ln_z(
    adjacency: &mut CsrAdjacency,
    means: &[f64],
    multipliers: &[f64],
    budget: AnnealingBudget,
    seed: u64,
    monitor: &dyn Monitor,
) -> MonteCarloEstimate {
    let mut independent: Vec<f64> = means
        .iter()
        .map(|mean| ((mean + PROBABILITY_OFFSET) / (1.0 - mean + PROBABILITY_OFFSET)).ln())
        .collect();
    let independent_ln_z: f64 = independent.iter().map(|&field| softplus(field)).sum();
    independent.resize(multipliers.len(), 0.0);
    let mut chains = create_annealing_chains(means.len(), budget, seed);
    adjacency.set_multipliers(&independent);
    chains.run_sweeps(adjacency, 1);
    let change =
        estimate_ln_z_change(&mut chains, adjacency, &independent, multipliers, budget, monitor);
    MonteCarloEstimate { value: change.value + independent_ln_z, ..change }
}

/// Creates the chains of an annealing run, with every variable silent.
pub(crate) fn create_annealing_chains(
    variable_count: usize,
    budget: AnnealingBudget,
    seed: u64,
) -> Chains {
    let all_silent = InitialState::Fixed(&|_| false);
    Chains::new(variable_count, budget.group_count, all_silent, seed, streams::ANNEALING)
}

/// Estimates ln Z at `final_multipliers` minus ln Z at `initial_multipliers`.
///
/// `chains` must be samples of the initial model. On return they are approximate samples of the
/// final model, whose parameters are in `adjacency`.
pub(crate) fn estimate_ln_z_change(
    chains: &mut Chains,
    adjacency: &mut CsrAdjacency,
    initial_multipliers: &[f64],
    final_multipliers: &[f64],
    budget: AnnealingBudget,
    monitor: &dyn Monitor,
) -> MonteCarloEstimate {
    let step_cycles =
        SWEEPS_PER_STEP * adjacency.estimate_sweep_cycles() * chains.groups.len() as f64;
    let mut difference = final_multipliers.to_vec();
    add_scaled(&mut difference, -1.0, initial_multipliers);
    let mut step_count = INITIAL_STEP_COUNT;
    loop {
        let mut annealed = chains.clone();
        let mut log_weights = vec![0.0; chains.chain_count()];
        for step in 1..=step_count as usize {
            let energies = annealed.compute_energies(adjacency, &difference);
            add_scaled(&mut log_weights, 1.0 / step_count, &energies);
            let mut multipliers = initial_multipliers.to_vec();
            add_scaled(&mut multipliers, step as f64 / step_count, &difference);
            adjacency.set_multipliers(&multipliers);
            annealed.run_sweeps(adjacency, 1);
        }
        let WeightSummary { log_mean, variance } = WeightSummary::from_log_weights(&log_weights);
        let reliable_step_count = (2.0 * step_count * variance / MAX_RELIABLE_VARIANCE)
            .min(budget.max_cycles / step_cycles);
        let precise_step_count = (step_count
            * (log_mean.standard_error / TARGET_ERROR_NATS).powi(2))
        .min(budget.max_refinement_cycles / step_cycles);
        let mut next_step_count = if variance > MAX_RELIABLE_VARIANCE {
            reliable_step_count.max(precise_step_count)
        } else {
            precise_step_count
        };
        if next_step_count < MIN_GROWTH_FACTOR * step_count
            || !next_step_count.is_finite()
            || monitor.should_stop()
        {
            *chains = annealed;
            return log_mean;
        }
        if next_step_count > MAX_GROWTH_FACTOR * step_count {
            next_step_count = next_step_count.sqrt().max(INTERMEDIATE_GROWTH_FACTOR * step_count);
        }
        step_count = next_step_count.floor();
    }
}

/// The statistics of the importance weights of one run.
struct WeightSummary {
    /// The logarithm of the mean weight.
    log_mean: MonteCarloEstimate,
    /// The variance of the log-weights.
    variance: f64,
}

impl WeightSummary {
    fn from_log_weights(log_weights: &[f64]) -> Self {
        let chain_count = log_weights.len() as f64;
        let mean = log_weights.iter().sum::<f64>() / chain_count;
        let squared_deviations = log_weights.iter().map(|log_weight| (log_weight - mean).powi(2));
        let variance = squared_deviations.sum::<f64>() / (chain_count - 1.0);
        let max_log_weight = log_weights.iter().copied().fold(f64::MIN, f64::max);
        let [first_moment, second_moment] = [1.0, 2.0].map(|order| {
            let powers =
                log_weights.iter().map(|log_weight| (order * (log_weight - max_log_weight)).exp());
            powers.sum::<f64>() / chain_count
        });
        let relative_variance = (second_moment / (first_moment * first_moment) - 1.0).max(0.0);
        let direct = MonteCarloEstimate {
            value: max_log_weight + first_moment.ln(),
            standard_error: (relative_variance / (chain_count - 1.0)).sqrt(),
        };
        if variance <= MAX_DIRECT_VARIANCE {
            return Self { log_mean: direct, variance };
        }
        // Bimodal log-weights are not Gaussian, and their maximum then bounds the result.
        let value = (mean + variance / 2.0).min(max_log_weight);
        let gaussian_error = ((variance + variance * variance / 2.0) / chain_count).sqrt();
        let standard_error = gaussian_error.hypot(value - direct.value);
        Self { log_mean: MonteCarloEstimate { value, standard_error }, variance }
    }
}
