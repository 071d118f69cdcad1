//! Boundary and infeasible targets, and dependent or ill-conditioned features.

use maxent_core::dual::SolverStatus;
use maxent_core::states::StateError;

use crate::support::{
    Columns, JAYNES_DIE_MULTIPLIER, assert_all_close, assert_close, build_table, fit_counts,
    fit_targets, make_die_columns, make_power_columns, make_random_columns, normalise_weights,
    solve_table,
};

#[test]
fn extreme_target_has_exact_boundary_solution() {
    let solution = fit_targets(&make_die_columns(1), &[6.0]);
    assert_eq!(solution.status, SolverStatus::Boundary);
    assert_eq!(solution.entropy_nats, 0.0);
    assert_eq!(solution.probabilities, [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn target_near_boundary_is_interior() {
    let solution = fit_targets(&make_die_columns(1), &[6.0 - 1e-9]);
    assert_eq!(solution.status, SolverStatus::Converged);
    assert!((solution.probabilities[4] / 1e-9 - 1.0).abs() < 0.01);
}

/// Neither target is at a limit of its feature's range.
#[test]
fn joint_boundary_is_detected() {
    let solution = fit_targets(&make_die_columns(2), &[4.25, 18.25]);
    assert_eq!(solution.status, SolverStatus::Boundary);
    assert_eq!(solution.probabilities.iter().filter(|&&probability| probability == 0.0).count(), 4);
    assert_all_close(&solution.probabilities[3..5], &[0.75, 0.25], 1e-12);
}

#[test]
fn underflowing_gaussian_tails_are_not_boundary() {
    let columns = make_power_columns((-5000..=5000).map(f64::from), 2);
    let solution = fit_targets(&columns, &[0.0, 25.0]);
    assert_eq!(solution.status, SolverStatus::Converged);
    assert!((solution.multipliers[1] + 1.0 / 50.0).abs() < 1e-7);
}

/// The fields of a [`StateError::Infeasible`] that has a feasible range.
struct Infeasibility {
    feature: usize,
    conflicting_features: Vec<usize>,
    feasible_range: [f64; 2],
}

#[track_caller]
fn expect_infeasible(columns: &Columns, targets: &[f64]) -> Infeasibility {
    match solve_table(&build_table(columns), targets) {
        Err(StateError::Infeasible {
            feature,
            conflicting_features,
            feasible_range: Some(feasible_range),
            ..
        }) => Infeasibility { feature, conflicting_features, feasible_range },
        result => panic!("expected an infeasibility with a range, got {result:?}"),
    }
}

/// Returns an unrelated indicator feature, followed by a die's face value and its square.
fn make_conflict_columns() -> Columns {
    let mut columns = make_die_columns(2);
    columns.insert(0, vec![0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    columns
}

#[test]
fn out_of_range_target_reports_feature_range() {
    let error = expect_infeasible(&make_die_columns(1), &[6.5]);
    assert_eq!(error.feature, 0);
    assert!(error.conflicting_features.is_empty());
    assert_eq!(error.feasible_range, [1.0, 6.0]);
}

#[test]
fn conflicting_targets_report_conditional_range() {
    let error = expect_infeasible(&make_conflict_columns(), &[0.5, 4.5, 15.0]);
    assert_eq!(error.feature, 2);
    assert_eq!(error.conflicting_features, [1]);
    assert_all_close(&error.feasible_range, &[20.5, 25.5], 1e-6);
}

#[test]
fn contradictory_dependent_target_reports_implied_average() {
    let mut columns = make_conflict_columns();
    columns[2] = columns[1].iter().map(|face| 7.0 - face).collect();
    let error = expect_infeasible(&columns, &[0.5, 4.5, 2.6]);
    assert_eq!(error.feature, 2);
    assert_eq!(error.conflicting_features, [1]);
    assert_all_close(&error.feasible_range, &[2.5; 2], 1e-12);
}

#[test]
fn dependent_features_are_reported() {
    let mut columns = make_die_columns(1);
    columns.extend([
        vec![3.0; 6],
        columns[0].clone(),
        columns[0].iter().map(|face| 0.1 * face - 7.0).collect(),
    ]);
    let solution = fit_targets(&columns, &[4.5, 3.0, 4.5, -6.55]);
    assert_eq!(solution.dependent_features, [1, 2, 3]);
    assert_all_close(&solution.multipliers, &[JAYNES_DIE_MULTIPLIER, 0.0, 0.0, 0.0], 1e-12);
}

/// The covariance of twelve powers has a condition number of 1e17, and their averages determine
/// all 13 probabilities.
#[test]
fn ill_conditioned_features_are_not_dependent() {
    let columns = make_power_columns((0..=12).map(|state| f64::from(state) / 12.0), 12);
    let counts: Vec<f64> = (3..16).map(f64::from).collect();
    let solution = fit_counts(&columns, &counts);
    assert!(solution.dependent_features.is_empty());
    assert_eq!(solution.status, SolverStatus::Converged);
    assert_all_close(&solution.probabilities, &normalise_weights(&counts), 1e-6);
}

/// Each Gaussian is almost explained by the preceding ones, and the set is numerically
/// rank-deficient.
#[test]
fn overlapping_gaussian_features_converge_in_any_order() {
    let make_gaussian = |centre: usize| {
        (0..200)
            .map(|state| (-((state as f64 - 5.0 * centre as f64) / 20.0).powi(2)).exp())
            .collect()
    };
    let counts: Vec<f64> =
        make_random_columns(200, 1, 4)[0].iter().map(|value| 1.5 + value).collect();
    let [ordered_entropy, shuffled_entropy] = [1, 17].map(|stride| {
        let columns: Columns = (0..40).map(|index| make_gaussian(index * stride % 40)).collect();
        let solution = fit_counts(&columns, &counts);
        assert_eq!(solution.status, SolverStatus::Converged);
        assert!(solution.max_constraint_error < 1e-10);
        let description_length = solution.compute_description_length_nats(&counts).unwrap();
        assert_close(description_length, solution.entropy_nats, 1e-7);
        solution.entropy_nats
    });
    assert_close(ordered_entropy, shuffled_entropy, 2e-3);
}
