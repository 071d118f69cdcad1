//! Tests of learned features and their geometry against closed forms, and of input validation.

use std::assert_matches;
use std::sync::LazyLock;

use maxent_core::dual::SolverStatus;
use maxent_core::{RealSamples, Silent, create_rng};
use maxent_embed::{EmbedError, Family, LearnResult, Settings, Table, learn};
use rand::RngExt;

/// Returns a reproducible uniform value in [-1, 1).
fn draw_uniform(seed: usize, stream: usize) -> f64 {
    create_rng(seed as u64, stream as u64).random_range(-1.0..1.0)
}

fn learn_from_counts(counts: &RealSamples, settings: Settings) -> LearnResult {
    let columns = (0..counts.variables()).map(|state| counts.row(state)).collect();
    let table = Table::new(counts.samples(), columns).unwrap();
    learn(&table, settings, &Silent).unwrap()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn normalise_weights(weights: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

/// Fits, from two seeds, rows that belong to a family with a baseline and two features.
static EXACT_FITS: LazyLock<[LearnResult; 2]> = LazyLock::new(|| {
    let counts = RealSamples::from_fn(23, 70, |state, row| {
        let logit = 2.0 * draw_uniform(1, state)
            + 2.0 * draw_uniform(2, state) * draw_uniform(3, row)
            + draw_uniform(4, state) * draw_uniform(5, row);
        (row + 1) as f64 * logit.exp()
    });
    [0, 1].map(|seed| {
        let settings = Settings { ridge: 0.0, baseline: true, seed, ..Settings::default() };
        learn_from_counts(&counts, settings)
    })
});

#[test]
fn learn_recovers_exact_family() {
    assert!(EXACT_FITS[0].objective_nats < 1e-9);
}

#[test]
fn divergence_curve_decreases() {
    let curve = &EXACT_FITS[0].curve_nats;
    assert!(curve.is_sorted_by(|previous, next| previous > next), "{curve:?}");
}

#[test]
fn features_have_canonical_form() {
    let features = &EXACT_FITS[0].family.features;
    assert!(dot(&features[0], &features[1]).abs() < 1e-9);
    assert!(dot(&features[0], &features[0]) > dot(&features[1], &features[1]));
}

#[test]
fn features_are_independent_of_seed() {
    let [first, second] = EXACT_FITS.each_ref().map(|fit| fit.family.features.concat());
    assert!(first.iter().zip(second).all(|(left, right)| (left - right).abs() < 1e-4));
}

/// A fit of noisy counts, with the gradient that a reference implementation computes.
struct NoisyFit {
    status: SolverStatus,
    feature_gradient: Vec<f64>,
}

/// Fits three features to noisy counts of at least `min_count`. Asserts that each row is
/// stationary, and that the objective matches the reference implementation.
fn fit_noisy_counts(min_count: f64, settings: Settings) -> NoisyFit {
    const STATE_COUNT: usize = 17;
    const ROW_COUNT: usize = 131;
    let counts = RealSamples::from_fn(STATE_COUNT, ROW_COUNT, |state, row| {
        let count = 3.0
            + 3.0 * draw_uniform(state, row)
            + 2.0 * draw_uniform(100, state) * draw_uniform(101, row);
        count.max(min_count).floor()
    });
    let ridge = settings.ridge;
    let result = learn_from_counts(&counts, Settings { features: 3, ..settings });
    let Family { baseline, features } = &result.family;

    let compute_penalty = |values: &[f64]| ridge * dot(values, values) / 2.0;
    let mut objective = compute_penalty(&features.concat());
    let mut feature_gradient: Vec<f64> =
        features.iter().flatten().map(|value| ridge * value).collect();
    for (row, projection) in result.rows.iter().enumerate() {
        let coordinates = &projection.coordinates;
        let compute_logit = |state: usize| {
            let values: Vec<f64> = features.iter().map(|feature| feature[state]).collect();
            baseline[state] + dot(coordinates, &values)
        };
        let logits = (0..STATE_COUNT).map(compute_logit);
        let max_logit = logits.clone().fold(f64::MIN, f64::max);
        let modelled = normalise_weights(logits.map(|logit| (logit - max_logit).exp()));
        let observed = normalise_weights((0..STATE_COUNT).map(|state| counts.row(state)[row]));

        let divergence: f64 = (0..STATE_COUNT)
            .filter(|&state| observed[state] > 0.0)
            .map(|state| observed[state] * (observed[state] / modelled[state]).ln())
            .sum();
        objective += divergence + compute_penalty(coordinates);
        for ((feature, gradient), multiplier) in
            features.iter().zip(feature_gradient.chunks_mut(STATE_COUNT)).zip(coordinates)
        {
            let error = dot(feature, &modelled) - dot(feature, &observed) + ridge * multiplier;
            assert!(error.abs() < 1e-8, "{error} at ridge {ridge}: {projection:?}");
            for (state, component) in gradient.iter_mut().enumerate() {
                *component += multiplier * (modelled[state] - observed[state]);
            }
        }
    }
    assert!((objective / ROW_COUNT as f64 - result.objective_nats).abs() < 1e-12);
    NoisyFit { status: result.status, feature_gradient }
}

fn assert_stationary(fit: &NoisyFit) {
    assert_eq!(fit.status, SolverStatus::Converged);
    let gradient = &fit.feature_gradient;
    assert!(gradient.iter().all(|component| component.abs() < 1e-3), "{gradient:?}");
}

#[test]
fn optimum_is_stationary_for_positive_counts() {
    assert_stationary(&fit_noisy_counts(1.0, Settings { ridge: 0.0, ..Settings::default() }));
}

#[test]
fn optimum_is_stationary_with_ridge() {
    assert_stationary(&fit_noisy_counts(0.0, Settings { ridge: 0.02, ..Settings::default() }));
}

#[test]
fn optimum_is_stationary_with_baseline() {
    let settings = Settings { ridge: 0.02, baseline: true, ..Settings::default() };
    assert_stationary(&fit_noisy_counts(0.0, settings));
}

#[test]
fn zero_counts_without_ridge_reach_boundary() {
    // The features can separate the zero counts, so the optimum is at infinity.
    let fit = fit_noisy_counts(0.0, Settings { ridge: 0.0, ..Settings::default() });
    assert_eq!(fit.status, SolverStatus::Boundary);
}

/// Returns the family of all distributions over four states.
fn create_simplex_family() -> Family {
    let create_indicator = |feature| (0..4).map(|state| f64::from(feature == state)).collect();
    Family { baseline: vec![0.0; 4], features: (0..3).map(create_indicator).collect() }
}

/// Iterates over five random pairs of points in the simplex family.
fn iter_point_pairs() -> impl Iterator<Item = [[f64; 3]; 2]> {
    (0..5).map(|seed| {
        [0, 1].map(|point| [0, 1, 2].map(|feature| 4.0 * draw_uniform(seed, 3 * point + feature)))
    })
}

#[test]
fn simplex_geodesic_matches_great_circle() {
    let family = create_simplex_family();
    for [from, to] in iter_point_pairs() {
        let [start, end] = [from, to].map(|point| family.compute_probabilities(&point).unwrap());
        let overlap: f64 = start.iter().zip(&end).map(|(left, right)| (left * right).sqrt()).sum();
        let expected = 2.0 * overlap.acos();
        let path = family.geodesic(&from, &to).unwrap();
        assert!((path.length - expected).abs() < 1e-7, "{} {expected}", path.length);
        assert!(path.length < path.straight_length);
    }
}

#[test]
fn simplex_volume_element_matches_closed_form() {
    let family = create_simplex_family();
    for [point, _] in iter_point_pairs() {
        let expected = family.compute_probabilities(&point).unwrap().iter().product::<f64>().sqrt();
        let actual = family.compute_volume_elements(&[&point]).unwrap()[0];
        assert!((actual - expected).abs() < 1e-12);
    }
}

#[test]
fn simplex_metric_matches_closed_form() {
    let family = create_simplex_family();
    for [point, _] in iter_point_pairs() {
        let probabilities = family.compute_probabilities(&point).unwrap();
        let actual = family.compute_metric(&point).unwrap()[0][1];
        assert!((actual + probabilities[0] * probabilities[1]).abs() < 1e-14);
    }
}

/// Returns the family of two independent binary variables.
fn create_independent_family() -> Family {
    Family {
        baseline: vec![0.0; 4],
        features: vec![vec![0.0, 1.0, 0.0, 1.0], vec![0.0, 0.0, 1.0, 1.0]],
    }
}

#[test]
fn independent_variables_have_euclidean_geodesic() {
    let to_angle = |log_odds: f64| 2.0 * (log_odds / 2.0).exp().atan();
    let expected = (to_angle(2.0) - to_angle(-3.0)).hypot(to_angle(5.0) - to_angle(0.5));
    let path = create_independent_family().geodesic(&[-3.0, 0.5], &[2.0, 5.0]).unwrap();
    assert!((path.length - expected).abs() < 1e-5);
}

#[test]
fn geodesic_between_equal_points_has_zero_length() {
    let path = create_independent_family().geodesic(&[1.0, 2.0], &[1.0, 2.0]).unwrap();
    assert_eq!(path.length.round(), 0.0);
}

#[test]
fn family_error_coordinate_count() {
    assert_eq!(
        create_independent_family().compute_metric(&[1.0]),
        Err(EmbedError::CoordinateCountMismatch { expected: 2, actual: 1 })
    );
}

#[test]
fn family_error_nan_coordinate() {
    assert_matches!(
        create_independent_family().compute_metric(&[1.0, f64::NAN]),
        Err(EmbedError::ValueOutOfRange { .. })
    );
}

#[test]
fn table_error_negative_count() {
    assert_matches!(
        Table::new(2, vec![&[1.0, -2.0], &[1.0, 1.0]]),
        Err(EmbedError::InvalidCount { row: 1, state: 0, value: -2.0 })
    );
}

#[test]
fn table_error_row_sum_overflow() {
    assert_matches!(
        Table::new(1, vec![&[f64::MAX], &[f64::MAX]]),
        Err(EmbedError::RowSumOverflow { row: 0 })
    );
}

#[test]
fn learn_error_too_many_features() {
    let table = Table::new(2, vec![&[1.0, 2.0], &[2.0, 1.0]]).unwrap();
    assert_matches!(
        learn(&table, Settings::default(), &Silent),
        Err(EmbedError::TooManyFeatures { requested: 2, max_features: 1, .. })
    );
}
