//! The statistics of the data, and fits on a given network.

use std::f64::consts::{E, TAU};

use maxent_core::{Anchor, Decomposable, Edge};
use maxent_gauss::{Correlations, RankAnalysis};
use proptest::prelude::*;

use crate::support::{
    Inversion, compute_covariance, create_rank_deficient_data, create_triangle, fit_edges,
    generate_edges, generate_samples, invert_precision,
};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    /// The maximum entropy model is the unique Gaussian that satisfies the constraints and whose
    /// precision matrix is zero off the network.
    #[test]
    fn fit_matches_dense_inversion(
        variable_count in 1..40_usize,
        density in prop::sample::select(&[0.03, 0.15, 0.5, 1.0]),
        allows_rank_deficiency: bool,
        seed: u64,
    ) {
        let is_rank_deficient = allows_rank_deficiency && density < 0.2 && variable_count > 25;
        let samples = generate_samples(variable_count, if is_rank_deficient { 20 } else { 120 }, seed);
        let edges = generate_edges(variable_count, density, seed);
        let data = Correlations::from_samples(&samples).unwrap();
        let result = fit_edges(&data, &edges);
        prop_assert!(result.converged);

        let Inversion { covariance, ln_determinant } = invert_precision(&result.model, &edges);
        let diagonal = (0..variable_count).map(|variable| [variable; 2]);
        for [low, high] in diagonal.chain(edges.iter().map(|edge| edge.ends())) {
            let variances = [low, high].map(|variable| compute_covariance(&samples, variable, variable));
            let error = covariance[low][high] - compute_covariance(&samples, low, high);
            prop_assert!(error.abs() < 1e-8 * (variances[0] * variances[1]).sqrt());
        }

        let expected_entropy = 0.5 * (variable_count as f64 * (TAU * E).ln() - ln_determinant);
        let solved = result.model.solve().unwrap();
        for actual in [
            data.compute_independent_entropy_nats() - result.information_nats,
            solved.compute_entropy_nats(),
            -solved.compute_mean_log_likelihood(&samples).unwrap(),
        ] {
            prop_assert!((actual - expected_entropy).abs() < 1e-6, "{actual} != {expected_entropy}");
        }
        prop_assert!((result.ln_z - solved.ln_z()).abs() < 1e-9);

        let last = variable_count - 1;
        let expected_correlation =
            covariance[0][last] / (covariance[0][0] * covariance[last][last]).sqrt();
        prop_assert!((solved.correlations()[0][last] - expected_correlation).abs() < 1e-9);
    }
}

#[test]
fn blocked_correlations_match_direct_sums() {
    let samples = generate_samples(300, 4200, 1);
    let data = Correlations::from_samples(&samples).unwrap();
    for [low, high] in [Edge::new(3, 299), Edge::new(257, 280), Edge::new(0, 1)].map(Edge::ends) {
        let squared_correlation = compute_covariance(&samples, low, high).powi(2)
            / (compute_covariance(&samples, low, low) * compute_covariance(&samples, high, high));
        let expected_gain = -0.5 * (1.0 - squared_correlation).ln();
        assert!((data.gain(low, Anchor::Variable(high)) - expected_gain).abs() < 1e-12);
    }
}

#[test]
fn moments_match_direct_sums() {
    let samples = generate_samples(3, 50, 1);
    let moments = Correlations::from_samples(&samples).unwrap().to_moments();
    assert_eq!(moments.covariances.len(), 9);
    for (index, actual) in moments.covariances.into_iter().enumerate() {
        assert!((actual / compute_covariance(&samples, index / 3, index % 3) - 1.0).abs() < 1e-10);
    }
}

#[test]
fn rank_analysis_reports_dependent_variable() {
    assert_eq!(
        create_rank_deficient_data().analyze_rank(),
        RankAnalysis { dependent_variables: vec![2], total_information_nats: None }
    );
}

#[test]
fn tree_on_rank_deficient_data_converges() {
    assert!(fit_edges(&create_rank_deficient_data(), &create_triangle()[..2]).converged);
}
