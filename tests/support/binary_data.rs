//! Generated binary data, and reference computations on its states.

use maxent_core::create_rng;
use minimax_entropy::{BinarySamples, Coding, Dataset, Population, Values};
use rand::RngExt;

/// The cells for the silent and the active state in 0/1 coding.
pub const ZERO_ONE: [&str; 2] = ["0", "1"];
/// The cells for the silent and the active state in spin coding.
pub const SPINS: [&str; 2] = ["-1", "1"];

/// The seed of the simulated population's network.
const NETWORK_SEED: u64 = 1;
/// The seed of the samples of [`sample_population`].
const DEFAULT_SAMPLE_SEED: u64 = 2;

/// Draws independent samples of a simulated population with a planted GSP network.
pub fn sample_population(variable_count: usize, sample_count: usize) -> BinarySamples {
    sample_population_with_seed(variable_count, sample_count, DEFAULT_SAMPLE_SEED)
}

/// Draws samples of the same population as [`sample_population`], from `seed`.
pub fn sample_population_with_seed(
    variable_count: usize,
    sample_count: usize,
    seed: u64,
) -> BinarySamples {
    let population = Population::random(variable_count, NETWORK_SEED).unwrap();
    population.true_model.solve().unwrap().sample(sample_count, seed)
}

/// Simulates independent neurons, each with an autocorrelation time of about 10 frames.
pub fn sample_autocorrelated_neurons(neuron_count: usize, frame_count: usize) -> BinarySamples {
    const REDRAW_PROBABILITY: f64 = 0.1;
    const ACTIVE_PROBABILITY: f64 = 0.05;
    BinarySamples::from_rows(neuron_count, frame_count, |neuron, words| {
        let mut rng = create_rng(8, neuron as u64);
        let mut is_active = false;
        for frame in 0..frame_count {
            if rng.random_bool(REDRAW_PROBABILITY) {
                is_active = rng.random_bool(ACTIVE_PROBABILITY);
            }
            words[frame / 64] |= u64::from(is_active) << (frame % 64);
        }
    })
}

/// Wraps `samples` in a data set with 0/1 coding and no variable names.
pub fn create_binary_dataset(samples: BinarySamples) -> Dataset {
    Dataset::with_index_names(Values::Binary(samples, Coding::ZERO_ONE)).unwrap()
}

/// Returns the index of the state of `sample`, in which bit `v` is variable `v`.
pub fn get_state_index(samples: &BinarySamples, sample: usize) -> usize {
    (0..samples.variables())
        .map(|variable| usize::from(samples.is_active(variable, sample)) << variable)
        .sum()
}

/// Sums `probabilities`, by state index, over the states in which every bit of `mask` is active.
pub fn compute_active_probability(probabilities: &[f64], mask: usize) -> f64 {
    let states = (0..probabilities.len()).filter(|state| state & mask == mask);
    states.map(|state| probabilities[state]).sum()
}

/// Computes the Pearson correlation of two variables from `probabilities`, by state index.
pub fn compute_correlation(probabilities: &[f64], first: usize, second: usize) -> f64 {
    let first_mean = compute_active_probability(probabilities, 1 << first);
    let second_mean = compute_active_probability(probabilities, 1 << second);
    let joint_mean = compute_active_probability(probabilities, 1 << first | 1 << second);
    let variance_product = first_mean * (1.0 - first_mean) * second_mean * (1.0 - second_mean);
    (joint_mean - first_mean * second_mean) / variance_product.sqrt()
}

/// Computes the entropy of a distribution, in bits.
pub fn compute_entropy_bits(probabilities: impl IntoIterator<Item = f64>) -> f64 {
    probabilities
        .into_iter()
        .filter(|&probability| probability > 0.0)
        .map(|probability| -probability * probability.log2())
        .sum()
}
