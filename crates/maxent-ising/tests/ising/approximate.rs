//! Mean-field theories and pseudolikelihood.

use maxent_core::{BinarySamples, Edge, Entropy, Silent, Variable, create_rng};
use maxent_ising::{
    EstimationMethod, IsingModel, ModelEstimate, Moments, Theory, estimate_model, fit,
};
use proptest::prelude::*;
use rand::RngExt;

use crate::support::{
    Distribution, build_complete_graph, compute_average, compute_constraint_error,
    compute_max_difference, generate_pairwise_model,
};

fn generate_tree_model(seed: u64) -> IsingModel {
    let edges: Vec<Edge> = (1..9).map(|child| Edge::new(child, child / 3)).collect();
    generate_pairwise_model(9, &edges, 2.0, seed)
}

fn estimate_complete_model(
    samples: &BinarySamples,
    pseudocount: f64,
    method: EstimationMethod,
) -> ModelEstimate {
    let moments = Moments::new(samples, pseudocount).unwrap();
    let edges = build_complete_graph(samples.variables());
    estimate_model(&moments, &edges, method, 0, &Silent).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(30))]

    #[test]
    fn forward_bethe_is_exact_on_tree(seed: u64) {
        let model = generate_tree_model(seed);
        let expected = model.solve().unwrap();
        let actual = model.mean_field(Theory::Bethe).unwrap();
        prop_assert!((actual.ln_z - expected.ln_z()).abs() < 1e-9);
        prop_assert!(compute_max_difference(&actual.edge_means, expected.edge_means()) < 1e-9);
    }

    #[test]
    fn inverse_bethe_is_exact_on_tree(seed: u64) {
        let model = generate_tree_model(seed);
        let samples = model.solve().unwrap().sample(5000, seed);
        let moments = Moments::new(&samples, 2.0).unwrap();
        let method = EstimationMethod::MeanField(Theory::Bethe);
        let estimate = estimate_model(&moments, model.edges(), method, 0, &Silent).unwrap();
        prop_assert!(estimate.max_constraint_error < 1e-7);
        prop_assert_eq!(estimate.entropy.kind(), "approximate");
    }
}

/// Halving the couplings divides an error of order k by 2^k.
#[test]
fn mean_field_error_has_expected_order() {
    for (theory, order) in [(Theory::Naive, 2), (Theory::Tap, 3), (Theory::Bethe, 3)] {
        let compute_error = |max_coupling: f64| {
            let model = generate_pairwise_model(8, &build_complete_graph(8), max_coupling, 3);
            let solution = model.mean_field(theory).unwrap();
            assert!(solution.residual < 1e-10);
            let probabilities = Distribution::from_model(&model).probabilities;
            let expected: Vec<f64> =
                (0..8).map(|variable| compute_average(&probabilities, &[variable])).collect();
            compute_max_difference(&solution.means, &expected)
        };
        let ratio = compute_error(0.04) / compute_error(0.02);
        assert!((ratio / 2_f64.powi(order) - 1.0).abs() < 0.15, "{theory:?}");
    }
}

#[test]
fn naive_ln_z_is_lower_bound() {
    for max_coupling in [0.02, 0.04] {
        let model = generate_pairwise_model(8, &build_complete_graph(8), max_coupling, 3);
        let ln_z = model.mean_field(Theory::Naive).unwrap().ln_z;
        assert!(ln_z < Distribution::from_model(&model).ln_z);
    }
}

/// Each approximate method, with its maximum coupling error on the weakly coupled samples.
const METHOD_TOLERANCES: [(EstimationMethod, f64); 4] = [
    (EstimationMethod::MeanField(Theory::Naive), 0.02),
    (EstimationMethod::MeanField(Theory::Tap), 0.004),
    (EstimationMethod::MeanField(Theory::Bethe), 0.004),
    (EstimationMethod::Pseudolikelihood, 0.003),
];

fn draw_weakly_coupled_samples() -> BinarySamples {
    generate_pairwise_model(8, &build_complete_graph(8), 0.25, 4)
        .solve()
        .unwrap()
        .sample(300_000, 1)
}

#[test]
fn approximations_match_exact_fit_at_weak_coupling() {
    let samples = draw_weakly_coupled_samples();
    let moments = Moments::new(&samples, 0.0).unwrap();
    let exact_fit = fit(&moments, &build_complete_graph(8), &Silent).unwrap();
    for (method, tolerance) in METHOD_TOLERANCES {
        let estimate = estimate_complete_model(&samples, 0.0, method);
        let error = compute_max_difference(estimate.model.couplings(), exact_fit.model.couplings());
        assert!(error < tolerance, "{method:?}");
        let Entropy::Approximate(nats) = estimate.entropy else { panic!("{:?}", estimate.entropy) };
        assert!((0.0..1e-3).contains(&(nats - exact_fit.entropy.nats())), "{method:?}");
    }
}

#[test]
fn approximations_report_exact_errors() {
    let samples = draw_weakly_coupled_samples();
    for (method, _) in METHOD_TOLERANCES {
        let estimate = estimate_complete_model(&samples, 0.0, method);
        let expected_error = compute_constraint_error(&estimate.model, &samples);
        assert!((estimate.max_constraint_error - expected_error).abs() < 1e-10, "{method:?}");
        let expected_ln_z = Distribution::from_model(&estimate.model).ln_z;
        assert!((estimate.ln_z.value - expected_ln_z).abs() < 1e-10, "{method:?}");
    }
}

#[test]
fn pseudolikelihood_gradient_vanishes() {
    const SAMPLE_COUNT: usize = 1300;
    /// In counts. The sampling error is about 10.
    const TOLERANCE: f64 = 2.0;
    let true_model = generate_pairwise_model(6, &build_complete_graph(6), 2.0, 5);
    let samples = true_model.solve().unwrap().sample(SAMPLE_COUNT, 1);
    let model = estimate_complete_model(&samples, 0.0, EstimationMethod::Pseudolikelihood).model;
    let predictions = model.compute_conditional_probabilities(&samples).unwrap();
    let sum_residuals = |variable: Variable, predictor: Option<Variable>| {
        (0..SAMPLE_COUNT)
            .filter(|&sample| {
                predictor.is_none_or(|predictor| samples.is_active(predictor, sample))
            })
            .map(|sample| {
                f64::from(samples.is_active(variable, sample)) - predictions.row(variable)[sample]
            })
            .sum::<f64>()
    };
    for variable in 0..6 {
        assert!(sum_residuals(variable, None).abs() < TOLERANCE);
    }
    for [first, second] in model.edges().iter().map(|edge| edge.ends()) {
        let gradient = sum_residuals(first, Some(second)) + sum_residuals(second, Some(first));
        assert!(gradient.abs() < TOLERANCE);
    }
}

#[test]
fn ln_z_includes_metastable_mode() {
    // A common input correlates every pair weakly, and the fitted couplings add up.
    let draw_uniform =
        |stream: usize, sample: usize| create_rng(stream as u64, sample as u64).random::<f64>();
    let samples = BinarySamples::from_fn(60, 20_000, |variable, sample| {
        draw_uniform(variable + 1, sample) < 0.25 * draw_uniform(0, sample).powi(6)
    });
    let estimate = estimate_complete_model(&samples, 1.0, EstimationMethod::Pseudolikelihood);
    let all_active = BinarySamples::from_fn(60, 1, |_, _| true);
    let energy = estimate.model.compute_mean_energy(&all_active).unwrap();
    assert!(!estimate.has_mixed);
    assert!(energy > 20.0, "{energy}");
    assert!(estimate.ln_z.value > energy - 1.0, "{energy} {:?}", estimate.ln_z);
}
