//! A maximum entropy solver for models whose feature averages can only be sampled.
//!
//! Damped Newton steps use noisy estimates from persistent Markov chains. The multipliers then
//! fluctuate about the solution, so they are averaged over a *stage* of steps. When the error of a
//! stage is comparable to its noise, the next stage takes more sweeps and shorter steps. The solver
//! does not check that the chains mix: the caller must validate the result on new chains.

use crate::monitor::Monitor;
use crate::vector::{add_scaled, dot};

/// The initial fraction of the Newton step that is taken.
const INITIAL_STEP_SIZE: f64 = 0.5;
/// The factor that reduces the step size after a noise-limited stage or an increase in the error.
/// It also limits how fast the damping and the noise estimate decrease.
const DECAY_FACTOR: f64 = 0.6;
/// The default ratio of the initial damping to the minimum damping.
const MAX_DAMPING_REDUCTION: f64 = 6.0;
/// A stage is noise-limited if its error is below this multiple of its noise.
const NOISE_LIMITED_RATIO: f64 = 1.5;

/// An engine that estimates the feature averages of a model by Monte Carlo.
pub trait Sampling {
    /// Runs the chains for `sweep_count` sweeps under `multipliers`, and returns two independent
    /// estimates of the feature averages.
    fn sample_averages(&mut self, multipliers: &[f64], sweep_count: usize) -> [Vec<f64>; 2];

    /// Returns the approximate change in the multipliers that cancels `residual`, the targets
    /// minus the averages. `damping` is in units of a typical feature's variance.
    fn compute_newton_step(&mut self, residual: &[f64], damping: f64) -> Vec<f64>;
}

/// The state of a stochastic Newton fit.
#[derive(Clone, Debug, PartialEq)]
pub struct StochasticNewtonSolver {
    multipliers: Vec<f64>,
    /// The number of sweeps per step.
    sweep_count: usize,
    /// The fraction of the Newton step that the next step takes. Initially 0.5.
    pub step_size: f64,
    damping: f64,
    /// The lower limit of the damping. By default, a sixth of the initial damping.
    pub min_damping: f64,
    max_divergence_nats: f64,
    previous_error: f64,
    previous_noise: f64,
}

/// The averages over the steps of one stage. Errors are in the caller's units.
#[derive(Clone, Debug, PartialEq)]
pub struct StageResult {
    /// The mean multipliers.
    pub multipliers: Vec<f64>,
    /// The root mean square difference between the sampled averages and the targets.
    pub rms_error: f64,
    /// The root mean square standard error of the sampled averages.
    pub rms_noise: f64,
}

/// Returns the root mean square of `(left[i] − right[i]) / units[i]`, or 0 if they are empty.
pub fn compute_rms_error(left: &[f64], right: &[f64], units: &[f64]) -> f64 {
    let squared_errors = left
        .iter()
        .zip(right)
        .zip(units)
        .map(|((left, right), unit)| ((left - right) / unit).powi(2));
    (squared_errors.sum::<f64>() / units.len().max(1) as f64).sqrt()
}

/// Returns the element-wise mean of `vectors`, which have equal lengths.
pub fn average_vectors(vectors: &[Vec<f64>]) -> Vec<f64> {
    let mut mean = vec![0.0; vectors.first().map_or(0, Vec::len)];
    for vector in vectors {
        add_scaled(&mut mean, 1.0 / vectors.len() as f64, vector);
    }
    mean
}

impl StochasticNewtonSolver {
    /// Creates a solver at the multipliers `start`.
    ///
    /// `sweep_count` and `damping` are the initial values passed to the [`Sampling`] engine. Each
    /// step is shortened so that it changes the model by a Kullback–Leibler divergence of at most
    /// about `max_divergence_nats`.
    pub fn new(
        start: Vec<f64>,
        sweep_count: usize,
        damping: f64,
        max_divergence_nats: f64,
    ) -> Self {
        Self {
            multipliers: start,
            sweep_count,
            step_size: INITIAL_STEP_SIZE,
            damping,
            min_damping: damping / MAX_DAMPING_REDUCTION,
            max_divergence_nats,
            previous_error: f64::INFINITY,
            previous_noise: 0.0,
        }
    }

    /// Takes `step_count` steps toward `targets`, then adapts the schedule for the next stage.
    ///
    /// `units` has the scale of each feature's error. `monitor` can cancel the stage after its
    /// first step.
    pub fn run_stage(
        &mut self,
        engine: &mut dyn Sampling,
        targets: &[f64],
        units: &[f64],
        step_count: usize,
        monitor: &dyn Monitor,
    ) -> StageResult {
        let mut mean_multipliers = vec![0.0; targets.len()];
        let mut mean_estimates = [vec![0.0; targets.len()], vec![0.0; targets.len()]];
        for step in 0..step_count {
            if step > 0 && monitor.should_stop() {
                break;
            }
            let estimates = engine.sample_averages(&self.multipliers, self.sweep_count);
            update_running_mean(&mut mean_multipliers, &self.multipliers, step + 1);
            for (mean, estimate) in mean_estimates.iter_mut().zip(&estimates) {
                update_running_mean(mean, estimate, step + 1);
            }
            let mut residual = targets.to_vec();
            add_scaled(&mut residual, -1.0, &average_vectors(&estimates));
            let direction = engine.compute_newton_step(&residual, self.damping);
            let max_step_size =
                (2.0 * self.max_divergence_nats / dot(&direction, &residual)).sqrt();
            add_scaled(&mut self.multipliers, self.step_size.min(max_step_size), &direction);
        }
        let rms_error = compute_rms_error(&average_vectors(&mean_estimates), targets, units);
        let measured_noise = compute_rms_error(&mean_estimates[0], &mean_estimates[1], units) / 2.0;
        // One slow mode can dominate the noise, and the two estimates can then agree by chance.
        let rms_noise = measured_noise.max(DECAY_FACTOR * self.previous_noise);
        self.previous_noise = measured_noise;
        self.adapt_schedule(rms_error, rms_noise);
        StageResult { multipliers: mean_multipliers, rms_error, rms_noise }
    }

    /// Sets the sweep count, step size and damping of the next stage.
    fn adapt_schedule(&mut self, rms_error: f64, rms_noise: f64) {
        if rms_error < NOISE_LIMITED_RATIO * rms_noise {
            self.sweep_count *= 2;
            self.step_size *= DECAY_FACTOR;
            // Less damping preserves the step length in low-variance directions, which converge
            // slowest.
            self.damping = self.min_damping.max(DECAY_FACTOR * self.damping);
        } else if rms_error > self.previous_error {
            self.sweep_count += self.sweep_count.div_ceil(2);
            self.step_size *= DECAY_FACTOR;
        }
        self.previous_error = rms_error.max(2.0 * rms_noise);
    }
}

/// Updates `means` with `values`, the last of `observation_count` observations.
fn update_running_mean(means: &mut [f64], values: &[f64], observation_count: usize) {
    for (mean, value) in means.iter_mut().zip(values) {
        *mean += (value - *mean) / observation_count as f64;
    }
}
