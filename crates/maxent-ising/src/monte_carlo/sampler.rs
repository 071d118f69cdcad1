//! The forward problem by Monte Carlo: samples, ln Z and entropy of any pairwise model.

use maxent_core::stochastic::{average_vectors, compute_rms_error};
use maxent_core::vector::{add_scaled, dot};
use maxent_core::{BinarySamples, Entropy, Monitor};

use crate::error::IsingError;
use crate::kernels::adjacency::CsrAdjacency;
use crate::model::IsingModel;
use crate::monte_carlo::annealing::{AnnealingBudget, MonteCarloEstimate, estimate_ln_z};
use crate::monte_carlo::chains::{Chains, InitialState};
use crate::monte_carlo::streams;

/// The number of chain groups that start all silent, and the number that start all active.
const GROUPS_PER_START: usize = 4;
/// Burn-in runs double in length from the first value, up to the two limits.
const INITIAL_BURN_IN_SWEEPS: usize = 32;
const MAX_BURN_IN_SWEEPS: usize = 1 << 14;
const MAX_BURN_IN_CYCLES: f64 = 3e10;
/// Added to each variance in the mixing test, for nearly constant variables.
const VARIANCE_OFFSET: f64 = 1e-3;
/// The two starts agree if their RMS difference is below this many standard errors, plus 2/√N.
const MIXING_THRESHOLD: f64 = 1.2;
/// The thinning interval doubles until the autocorrelation is below this value, up to the limit.
const MAX_AUTOCORRELATION: f64 = 0.05;
const MAX_THINNING_INTERVAL: usize = 1024;
/// The allowance for noise in a mean Hamming distance.
const DISTANCE_TOLERANCE: f64 = 0.05;
/// The limits on estimating the mean energy: a quarter of the annealing budget, and a round count.
const MAX_ENERGY_CYCLES: f64 = AnnealingBudget::THOROUGH.max_cycles / 4.0;
const MAX_ENERGY_ROUNDS: f64 = 256.0;

/// Markov chains of a pairwise model, after burn-in. All results are for x in {0, 1}.
#[derive(Clone, Debug)]
pub struct Sampler {
    multipliers: Vec<f64>,
    adjacency: CsrAdjacency,
    chains: Chains,
    /// The means of the chains that started silent.
    means: Vec<f64>,
    has_mixed: bool,
    thinning_interval: usize,
    seed: u64,
}

impl IsingModel {
    /// Creates a Monte Carlo sampler, which supports a pairwise model on any network.
    ///
    /// Burn-in runs chains from the all-silent and all-active states until they agree, a work limit
    /// is reached, or `monitor` requests cancellation. The same `seed` gives the same results.
    ///
    /// # Errors
    ///
    /// Returns [`IsingError::NotPairwise`] if the model has higher-order products.
    pub fn create_sampler(&self, seed: u64, monitor: &dyn Monitor) -> Result<Sampler, IsingError> {
        self.require_pairwise()?;
        let variable_count = self.variable_count();
        let multipliers = self.to_multipliers();
        let adjacency = CsrAdjacency::from_multipliers(self.edges(), &multipliers);
        let create_groups = |is_active: bool| {
            let initial_state = InitialState::Fixed(&|_| is_active);
            let stream = streams::SAMPLER + u64::from(is_active);
            Chains::new(variable_count, GROUPS_PER_START, initial_state, seed, stream).groups
        };
        let mut chains = Chains { groups: [create_groups(false), create_groups(true)].concat() };
        let BurnIn { means, has_mixed } = run_burn_in(&mut chains, &adjacency, monitor);
        let thinning_interval = find_thinning_interval(&mut chains, &adjacency, &means);
        Ok(Sampler { multipliers, adjacency, chains, means, has_mixed, thinning_interval, seed })
    }
}

impl Sampler {
    /// Returns whether the chains from the silent and active starts agreed. If not, the model has
    /// metastable modes of unknown weights, and all results describe the mode of the silent start.
    pub fn has_mixed(&self) -> bool {
        self.has_mixed
    }

    /// Returns the number of sweeps after which a chain is nearly independent of its earlier state.
    pub fn thinning_interval(&self) -> usize {
        self.thinning_interval
    }

    /// Runs `sweep_count` sweeps of every chain, and returns the number of single-variable updates.
    pub fn run_sweeps(&mut self, sweep_count: usize) -> usize {
        self.chains.run_sweeps(&self.adjacency, sweep_count);
        sweep_count * self.chains.chain_count() * self.means.len()
    }

    /// Draws `sample_count` samples. Any two come from different chains, or are at least
    /// [`Self::thinning_interval`] sweeps apart.
    pub fn draw_samples(&mut self, sample_count: usize) -> BinarySamples {
        self.chains.draw_samples(&self.adjacency, sample_count, self.thinning_interval)
    }

    /// Estimates the logarithm of the partition function. Cancellation by `monitor` gives a less
    /// precise estimate.
    pub fn estimate_ln_z(&self, monitor: &dyn Monitor) -> MonteCarloEstimate {
        estimate_ln_z(
            &mut self.adjacency.clone(),
            &self.means,
            &self.multipliers,
            AnnealingBudget::THOROUGH,
            self.seed,
            monitor,
        )
    }

    /// Estimates the entropy as ln Z minus the mean energy. It is [`Entropy::Approximate`] if the
    /// chains have not mixed.
    pub fn estimate_entropy(&mut self, monitor: &dyn Monitor) -> Entropy {
        let ln_z = self.estimate_ln_z(monitor);
        let round_cycles = self.adjacency.estimate_sweep_cycles()
            * (self.thinning_interval * self.chains.groups.len()) as f64;
        let round_count = (MAX_ENERGY_CYCLES / round_cycles).clamp(1.0, MAX_ENERGY_ROUNDS) as usize;
        let mut energies = vec![0.0; self.chains.chain_count()];
        for _ in 0..round_count {
            self.run_sweeps(self.thinning_interval);
            let round_energies = self.chains.compute_energies(&self.adjacency, &self.multipliers);
            add_scaled(&mut energies, 1.0 / round_count as f64, &round_energies);
        }
        // The chains are independent of each other, regardless of their autocorrelation.
        let mean_energy = subtract_mean(&mut energies);
        let chain_count = energies.len() as f64;
        let energy_error = (dot(&energies, &energies) / chain_count / (chain_count - 1.0)).sqrt();
        let nats = ln_z.value - mean_energy;
        if self.has_mixed {
            Entropy::Sampled { nats, error_nats: ln_z.standard_error.hypot(energy_error) }
        } else {
            Entropy::Approximate(nats)
        }
    }
}

/// The result of [`run_burn_in`].
struct BurnIn {
    /// The means of the chains that started silent.
    means: Vec<f64>,
    has_mixed: bool,
}

/// Runs `chains` until its silent-start and active-start halves agree. If they never do, only the
/// silent-start half is kept.
fn run_burn_in(chains: &mut Chains, adjacency: &CsrAdjacency, monitor: &dyn Monitor) -> BurnIn {
    let variable_count = adjacency.variable_count();
    let mut sweep_count = INITIAL_BURN_IN_SWEEPS;
    loop {
        chains.run_sweeps(adjacency, sweep_count);
        let group_averages = chains.measure_averages(adjacency, 1);
        let silent_averages = average_vectors(&group_averages[..GROUPS_PER_START]);
        let active_averages = average_vectors(&group_averages[GROUPS_PER_START..]);
        let compute_standard_error = |mean: &f64| {
            (4.0 * (mean * (1.0 - mean) + VARIANCE_OFFSET) / chains.chain_count() as f64).sqrt()
        };
        let standard_errors: Vec<f64> = average_vectors(&group_averages)[..variable_count]
            .iter()
            .map(compute_standard_error)
            .collect();
        let has_mixed = compute_rms_error(&silent_averages, &active_averages, &standard_errors)
            < MIXING_THRESHOLD + 2.0 / (variable_count as f64).sqrt();
        let cycles =
            (2 * GROUPS_PER_START * sweep_count) as f64 * adjacency.estimate_sweep_cycles();
        if has_mixed {
            // The initial bias decays geometrically, so doubling the burn-in makes it negligible.
            chains.run_sweeps(adjacency, 2 * sweep_count);
        } else if sweep_count >= MAX_BURN_IN_SWEEPS
            || cycles > MAX_BURN_IN_CYCLES
            || monitor.should_stop()
        {
            chains.groups.truncate(GROUPS_PER_START);
        } else {
            sweep_count *= 2;
            continue;
        }
        return BurnIn { means: silent_averages[..variable_count].to_vec(), has_mixed };
    }
}

/// Subtracts the mean from `values`, and returns it.
fn subtract_mean(values: &mut [f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    for value in values {
        *value -= mean;
    }
    mean
}

/// Finds the number of sweeps after which both the total activity and a typical variable have an
/// autocorrelation below [`MAX_AUTOCORRELATION`].
fn find_thinning_interval(chains: &mut Chains, adjacency: &CsrAdjacency, means: &[f64]) -> usize {
    let compute_centred_activity = |chains: &Chains| {
        let mut activity = chains.count_active_variables(adjacency);
        subtract_mean(&mut activity);
        activity
    };
    let initial_chains = chains.clone();
    let initial_activity = compute_centred_activity(chains);
    let max_autocovariance = MAX_AUTOCORRELATION * dot(&initial_activity, &initial_activity);
    let independent_distance: f64 = means.iter().map(|mean| 2.0 * mean * (1.0 - mean)).sum();
    let min_distance = (1.0 - MAX_AUTOCORRELATION) * independent_distance - DISTANCE_TOLERANCE;
    let mut interval = 1;
    chains.run_sweeps(adjacency, 1);
    while interval < MAX_THINNING_INTERVAL
        && (dot(&initial_activity, &compute_centred_activity(chains)) > max_autocovariance
            || chains.compute_hamming_distance(&initial_chains) < min_distance)
    {
        chains.run_sweeps(adjacency, interval);
        interval *= 2;
    }
    interval
}
