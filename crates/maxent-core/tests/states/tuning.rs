//! The parameterised feature families, and the optimisation of their parameters.

use maxent_core::Silent;
use maxent_core::states::{
    FeatureFamily, LinearProjection, SquaredProjection, TuningOptions, TuningResult,
};
use proptest::prelude::*;

use crate::support::{
    Columns, assert_all_close, build_table, compute_weighted_sum, make_random_columns,
    make_spin_columns,
};

/// Tunes one feature of `family` on the states of `columns`, with no other features in the model.
fn tune_single_feature(
    columns: &Columns,
    family: &dyn FeatureFamily,
    counts: &[f64],
) -> TuningResult {
    let table = build_table(columns);
    table
        .select_features(&[])
        .tune_features(family, counts, TuningOptions::default(), &Silent)
        .unwrap()
}

#[test]
fn optimal_linear_feature_gives_independent_model() {
    let columns = make_spin_columns(5);
    let counts: Vec<f64> =
        make_random_columns(32, 1, 8)[0].iter().map(|value| (3.0 * value).exp()).collect();
    let family = LinearProjection::new(&build_table(&columns)).unwrap();
    let result = tune_single_feature(&columns, &family, &counts);
    let means = build_table(&columns).averages(&counts).unwrap();
    let expected: Vec<f64> = (0..32)
        .map(|state| (0..5).map(|spin| (1.0 + means[spin] * columns[spin][state]) / 2.0).product())
        .collect();
    assert_all_close(&result.solution.probabilities, &expected, 1e-8);
}

#[test]
fn planted_squared_projection_is_recovered() {
    const PLANTED_WEIGHTS: [f64; 6] = [0.5, -0.3, 0.2, 0.4, -0.1, 0.25];
    let columns = make_spin_columns(6);
    let compute_energy = |state: usize| {
        (0..6).map(|spin| PLANTED_WEIGHTS[spin] * columns[spin][state]).sum::<f64>().powi(2)
    };
    let counts: Vec<f64> = (0..64).map(|state| compute_energy(state).exp()).collect();
    let family = SquaredProjection::new(&build_table(&columns)).unwrap();
    let result = tune_single_feature(&columns, &family, &counts);
    let weights = family.compute_weights(&result.parameters[0]);
    let scale = result.solution.multipliers[0].sqrt().copysign(weights[0]);
    let actual: Vec<f64> = weights.iter().map(|weight| scale * weight).collect();
    assert_all_close(&actual, &PLANTED_WEIGHTS, 1e-6);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn family_gradients_match_finite_differences(seed: u64) {
        const STEP_SIZE: f64 = 1e-4;
        let mut columns = make_random_columns(20, 5, seed);
        let weights = columns.pop().unwrap();
        let parameters = columns.pop().unwrap()[..3].to_vec();
        let linear = LinearProjection::new(&build_table(&columns)).unwrap();
        let squared = SquaredProjection::new(&build_table(&columns)).unwrap();
        for family in [&linear as &dyn FeatureFamily, &squared] {
            let evaluate_shifted = |index: usize, shift: f64| {
                let mut shifted = parameters.clone();
                shifted[index] += shift;
                compute_weighted_sum(&family.compute_values(&shifted), &weights)
            };
            let expected = [0, 1, 2].map(|index| {
                let change = evaluate_shifted(index, STEP_SIZE) - evaluate_shifted(index, -STEP_SIZE);
                change / (2.0 * STEP_SIZE)
            });
            let actual = family.compute_weighted_gradient(&parameters, &weights);
            assert_all_close(&actual, &expected, 1e-8);
        }
    }
}
