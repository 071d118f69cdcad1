//! Solutions for targets in the interior of the feasible set.

use maxent_core::dual::SolverStatus;
use maxent_core::states::{NewtonMethod, SolveOptions, StateTable};
use maxent_core::{Silent, compute_entropy};
use proptest::prelude::*;

use crate::support::{
    Columns, JAYNES_DIE_MULTIPLIER, ReferenceModel, assert_all_close, assert_close, build_table,
    compute_averages, fit_counts, fit_targets, make_die_columns, make_random_columns,
    make_spin_columns, normalise_weights, solve_table,
};

#[test]
fn jaynes_die_matches_known_solution() {
    let solution = fit_targets(&make_die_columns(1), &[4.5]);
    assert_close(solution.multipliers[0], JAYNES_DIE_MULTIPLIER, 1e-12);
    assert_close(solution.entropy_nats, 1.613_581_098_153_829, 1e-12);
    assert_close(solution.probabilities[0], 0.054_353_167_826_492, 1e-12);
    assert_close(solution.probabilities[5], 0.347_494_065_774_061, 1e-12);
}

/// Five translations of a word, with the total probability of two overlapping pairs constrained.
#[test]
fn translation_model_matches_known_solution() {
    let make_indicator = |words: [u8; 2]| move |word: &u8| f64::from(words.contains(word));
    let table = StateTable::from_closures(
        &[1, 2, 3, 4, 5],
        &[&make_indicator([1, 2]), &make_indicator([1, 3])],
    )
    .unwrap();
    let solution = solve_table(&table, &[0.3, 0.5]).unwrap();
    assert_close(solution.probabilities[0], (9.0 - 51_f64.sqrt()) / 10.0, 1e-12);
    assert_close(solution.entropy_nats, 1.559_132_167_274_112, 1e-12);
}

#[test]
fn second_prior_is_normalised_over_remaining_support() {
    let columns = make_die_columns(1);
    let restricted = build_table(&columns).with_prior(&[0.0, 1.0, 2.0, 3.0, 4.0, 0.0]).unwrap();
    let solution = solve_table(&restricted.with_prior(&[1.0; 6]).unwrap(), &[3.5]).unwrap();
    assert_all_close(&solution.probabilities, &[0.0, 0.25, 0.25, 0.25, 0.25, 0.0], 1e-12);
    assert_close(solution.information_nats, 0.0, 1e-12);
    assert_close(solution.ln_z, 0.0, 1e-12);
}

#[test]
fn subsampled_solve_is_independent_of_thread_count() {
    const STATE_COUNT: usize = 150_001;
    const MULTIPLIERS: [f64; 5] = [0.9, -0.5, 2.0, 0.1, 9.0];
    let mut all_columns = make_random_columns(STATE_COUNT, 5, 3);
    // This feature is constant on the subsample.
    all_columns[4] = (0..STATE_COUNT).map(|state| f64::from(state == 1500)).collect();
    for feature_count in [4, 5] {
        let columns = all_columns[..feature_count].to_vec();
        let expected = &MULTIPLIERS[..feature_count];
        let reference = ReferenceModel::new(&columns, expected, &vec![1.0; STATE_COUNT]);
        let targets = compute_averages(&columns, &reference.probabilities);
        let [sequential, parallel] = [1, 5].map(|thread_count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            pool.install(|| fit_targets(&columns, &targets))
        });
        assert!(sequential == parallel);
        assert_all_close(&sequential.multipliers, expected, 1e-9);
    }
}

/// Returns the marginal entropy of the spins in `spin_mask`.
fn compute_marginal_entropy(probabilities: &[f64], spin_mask: usize) -> f64 {
    let mut marginal = vec![0.0; spin_mask + 1];
    for (state, probability) in probabilities.iter().enumerate() {
        marginal[state & spin_mask] += probability;
    }
    compute_entropy(&marginal)
}

/// Returns random positive counts for the 16 states of four spins.
fn make_spin_counts(seed: u64) -> Vec<f64> {
    make_random_columns(16, 1, seed)[0].iter().map(|value| (2.0 * value).exp()).collect()
}

/// Returns the columns of four spins, followed by the product of the first two.
fn make_pair_columns() -> Columns {
    let mut columns = make_spin_columns(4);
    columns.push(columns[0].iter().zip(&columns[1]).map(|(left, right)| left * right).collect());
    columns
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn each_method_recovers_planted_multipliers(
        state_count in prop_oneof![40..90_usize, 1000..3000_usize],
        feature_count in 1..25_usize,
        has_prior: bool,
        seed: u64,
    ) {
        let mut columns = make_random_columns(state_count, feature_count + 2, seed);
        let multipliers = columns.pop().unwrap()[..feature_count].to_vec();
        let prior_noise = columns.pop().unwrap();
        let mut table = build_table(&columns);
        let mut prior = vec![1.0; state_count];
        if has_prior {
            let weights: Vec<f64> = prior_noise.iter().map(|value| (value + 0.8).max(0.0)).collect();
            table = table.with_prior(&weights).unwrap();
            prior = normalise_weights(&weights);
        }
        let expected = ReferenceModel::new(&columns, &multipliers, &prior);
        let probabilities = table.probabilities(&multipliers).unwrap();
        assert_all_close(&probabilities, &expected.probabilities, 1e-14);
        let targets = compute_averages(&columns, &expected.probabilities);
        for method in [NewtonMethod::Factorised, NewtonMethod::MatrixFree] {
            let options = SolveOptions { method, ..SolveOptions::default() };
            let actual = table.solve(&targets, options, &Silent).unwrap();
            prop_assert_eq!(actual.status, SolverStatus::Converged);
            assert_all_close(&actual.multipliers, &multipliers, 1e-8);
            assert_all_close(&actual.probabilities, &expected.probabilities, 1e-10);
            assert_close(actual.ln_z, expected.ln_z, 1e-8);
            assert_close(actual.entropy_nats, compute_entropy(&expected.probabilities), 1e-8);
        }
    }

    // The next three tests cover equations 11, 15 and 20 of the paper.
    #[test]
    fn description_length_equals_entropy(seed: u64) {
        let counts = make_spin_counts(seed);
        let model = fit_counts(&make_pair_columns(), &counts);
        let description_length = model.compute_description_length_nats(&counts).unwrap();
        assert_close(description_length, model.entropy_nats, 1e-10);
    }

    #[test]
    fn divergence_equals_excess_entropy(seed: u64) {
        let counts = make_spin_counts(seed);
        let frequencies = normalise_weights(&counts);
        let model = fit_counts(&make_pair_columns(), &counts);
        let expected: f64 = frequencies
            .iter()
            .zip(&model.probabilities)
            .map(|(frequency, probability)| frequency * (frequency / probability).ln())
            .sum();
        assert_close(model.compute_divergence_nats(&counts).unwrap(), expected, 1e-10);
        assert_close(model.entropy_nats - compute_entropy(&frequencies), expected, 1e-10);
    }

    #[test]
    fn pair_gain_equals_mutual_information(seed: u64) {
        let counts = make_spin_counts(seed);
        let frequencies = normalise_weights(&counts);
        let independent = fit_counts(&make_spin_columns(4), &counts);
        let model = fit_counts(&make_pair_columns(), &counts);
        let expected = compute_marginal_entropy(&frequencies, 0b01)
            + compute_marginal_entropy(&frequencies, 0b10)
            - compute_marginal_entropy(&frequencies, 0b11);
        assert_close(independent.entropy_nats - model.entropy_nats, expected, 1e-10);
        assert_close(model.information_nats - independent.information_nats, expected, 1e-10);
    }

    #[test]
    fn probabilities_are_invariant_under_affine_rescaling(
        exponents in prop::array::uniform3(-200..200_i32),
        seed: u64,
    ) {
        let mut columns = make_random_columns(30, 3, seed);
        let counts: Vec<f64> = (1..=30).map(f64::from).collect();
        let original = fit_counts(&columns, &counts);
        for (column, exponent) in columns.iter_mut().zip(exponents) {
            for value in column {
                *value = (*value + 2000.0) * 10_f64.powi(exponent);
            }
        }
        let rescaled = fit_counts(&columns, &counts);
        prop_assert_eq!(rescaled.status, SolverStatus::Converged);
        prop_assert!(rescaled.dependent_features.is_empty());
        assert_all_close(&rescaled.probabilities, &original.probabilities, 1e-11);
    }
}
