//! Test tables, reference computations and assertions.

use maxent_core::states::{SolveOptions, StateError, StateSolution, StateTable};
use maxent_core::{Silent, create_rng};
use rand::RngExt;

/// One list of state values per feature.
pub type Columns = Vec<Vec<f64>>;

/// The multiplier of the face value for a die with mean 4.5.
pub const JAYNES_DIE_MULTIPLIER: f64 = 0.371_048_938_081_033;

pub fn build_table(columns: &Columns) -> StateTable<'_> {
    StateTable::from_columns(columns[0].len(), columns.iter().map(Vec::as_slice)).unwrap()
}

pub fn solve_table(table: &StateTable, targets: &[f64]) -> Result<StateSolution, StateError> {
    table.solve(targets, SolveOptions::default(), &Silent)
}

pub fn fit_targets(columns: &Columns, targets: &[f64]) -> StateSolution {
    solve_table(&build_table(columns), targets).unwrap()
}

/// Fits the model whose targets are the feature averages under `counts`.
pub fn fit_counts(columns: &Columns, counts: &[f64]) -> StateSolution {
    fit_targets(columns, &build_table(columns).averages(counts).unwrap())
}

/// Returns the powers of `points` from 1 to `max_power`.
pub fn make_power_columns(points: impl Iterator<Item = f64> + Clone, max_power: i32) -> Columns {
    (1..=max_power).map(|power| points.clone().map(|point| point.powi(power)).collect()).collect()
}

/// Returns the powers of a die's face value from 1 to `max_power`.
pub fn make_die_columns(max_power: i32) -> Columns {
    make_power_columns((1..=6).map(f64::from), max_power)
}

/// Returns columns of uniform random values in [−1, 1).
pub fn make_random_columns(state_count: usize, feature_count: usize, seed: u64) -> Columns {
    let mut rng = create_rng(seed, 0);
    (0..feature_count)
        .map(|_| (0..state_count).map(|_| rng.random_range(-1.0..1.0)).collect())
        .collect()
}

/// Returns the value, ±1, of each spin in each of the 2^`spin_count` states.
pub fn make_spin_columns(spin_count: usize) -> Columns {
    let make_column = |spin: usize| {
        (0..1 << spin_count).map(|state: i32| f64::from(state >> spin & 1) * 2.0 - 1.0).collect()
    };
    (0..spin_count).map(make_column).collect()
}

pub fn normalise_weights(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// The Boltzmann distribution, computed by direct summation.
pub struct ReferenceModel {
    pub probabilities: Vec<f64>,
    pub ln_z: f64,
}

impl ReferenceModel {
    pub fn new(columns: &Columns, multipliers: &[f64], prior: &[f64]) -> Self {
        let compute_energy = |state: usize| -> f64 {
            let terms = columns.iter().zip(multipliers);
            terms.map(|(column, multiplier)| multiplier * column[state]).sum()
        };
        let weights: Vec<f64> =
            (0..prior.len()).map(|state| prior[state] * compute_energy(state).exp()).collect();
        Self { probabilities: normalise_weights(&weights), ln_z: weights.iter().sum::<f64>().ln() }
    }
}

pub fn compute_weighted_sum(values: &[f64], weights: &[f64]) -> f64 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

pub fn compute_averages(columns: &Columns, probabilities: &[f64]) -> Vec<f64> {
    columns.iter().map(|column| compute_weighted_sum(column, probabilities)).collect()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} differs from {expected} by more than {tolerance}"
    );
}

#[track_caller]
pub fn assert_all_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_close(actual, expected, tolerance);
    }
}
