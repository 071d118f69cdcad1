//! Rejection of invalid columns, weights and targets.

use std::assert_matches;

use maxent_core::states::{StateError, StateTable};

use crate::support::solve_table;

fn make_die_table() -> StateTable<'static> {
    StateTable::from_columns(6, [vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]]).unwrap()
}

/// Returns the table of a die whose state 2 has a prior of 0.
fn make_restricted_table() -> StateTable<'static> {
    make_die_table().with_prior(&[1.0, 1.0, 0.0, 1.0, 1.0, 1.0]).unwrap()
}

#[test]
fn nan_feature_is_rejected() {
    let error = StateTable::from_columns(2, [vec![0.0, f64::NAN]]).unwrap_err();
    assert_eq!(error, StateError::FeatureOutOfRange { feature: 0 });
}

#[test]
fn zero_prior_is_rejected() {
    assert_eq!(make_die_table().with_prior(&[0.0; 6]).unwrap_err(), StateError::ZeroTotalWeight);
}

#[test]
fn negative_count_is_rejected() {
    let result = make_die_table().averages(&[1.0, -1.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(result, Err(StateError::InvalidWeight { state: 1, value: -1.0 }));
}

#[test]
fn count_outside_support_is_rejected() {
    let result = make_restricted_table().averages(&[1.0; 6]);
    assert_eq!(result, Err(StateError::ObservedImpossibleState { state: 2 }));
}

#[test]
fn wrong_target_count_is_rejected() {
    assert_matches!(solve_table(&make_restricted_table(), &[]), Err(StateError::Length(_)));
}

#[test]
fn nan_target_is_infeasible() {
    let result = solve_table(&make_restricted_table(), &[f64::NAN]);
    assert_matches!(result, Err(StateError::Infeasible { .. }));
}
