//! The Monte Carlo sampler and fit.

use std::sync::LazyLock;

use maxent_core::dual::SolverStatus;
use maxent_core::{BinarySamples, Coding, Entropy, Silent, compute_entropy};
use maxent_ising::{EstimationMethod, IsingModel, ModelEstimate, Moments, estimate_model, fit};

use crate::support::{
    Distribution, assert_samples_match_model, build_band_graph, build_complete_graph,
    compute_average, generate_pairwise_model,
};

const MONTE_CARLO: EstimationMethod = EstimationMethod::MonteCarlo { warm_start: None };

/// Computes how many standard errors a sampled `entropy` is from `expected_nats`.
fn compute_z_score(entropy: Entropy, expected_nats: f64) -> f64 {
    let Entropy::Sampled { nats, error_nats } = entropy else { panic!("{entropy:?}") };
    (nats - expected_nats) / error_nats
}

#[test]
fn sampler_matches_distribution() {
    let model = generate_pairwise_model(6, &build_complete_graph(6), 2.0, 2);
    let samples = model.create_sampler(1, &Silent).unwrap().draw_samples(400_001);
    assert_samples_match_model(&samples, &model);
}

#[test]
fn entropy_standard_error_is_calibrated() {
    let z_scores: Vec<f64> = (0..60)
        .map(|seed| {
            let model = generate_pairwise_model(7, &build_complete_graph(7), 1.0, seed);
            let entropy = model.create_sampler(seed, &Silent).unwrap().estimate_entropy(&Silent);
            compute_z_score(
                entropy,
                compute_entropy(&Distribution::from_model(&model).probabilities),
            )
        })
        .collect();
    // The mean square of 60 standard normals is outside these bounds with probability 0.001.
    let mean_square = z_scores.iter().map(|z_score| z_score * z_score).sum::<f64>() / 60.0;
    assert!((0.5..1.72).contains(&mean_square), "{z_scores:?}");
}

#[test]
fn large_model_entropy_matches_exact() {
    let model = generate_pairwise_model(10_000, &build_band_graph(10_000, 2), 0.8, 1);
    let entropy = model.create_sampler(1, &Silent).unwrap().estimate_entropy(&Silent);
    let z_score = compute_z_score(entropy, model.solve().unwrap().entropy_nats());
    assert!(z_score.abs() < 3.5, "{entropy:?}");
    assert!(entropy.error_nats() < Some(0.2), "{entropy:?}");
}

const SAMPLE_COUNT: usize = 20_000;

static SAMPLES: LazyLock<BinarySamples> = LazyLock::new(|| {
    let model = generate_pairwise_model(10, &build_complete_graph(10), 1.2, 6);
    model.solve().unwrap().sample(SAMPLE_COUNT, 1)
});

static SINGLE_THREAD_ESTIMATE: LazyLock<ModelEstimate> = LazyLock::new(|| fit_with_threads(1));

fn fit_with_threads(thread_count: usize) -> ModelEstimate {
    let moments = Moments::new(&SAMPLES, 1.0).unwrap();
    let edges = build_complete_graph(10);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
    pool.install(|| estimate_model(&moments, &edges, MONTE_CARLO, 1, &Silent).unwrap())
}

#[test]
fn fit_is_independent_of_thread_count() {
    let estimate = fit_with_threads(3);
    assert_eq!(estimate.model, SINGLE_THREAD_ESTIMATE.model);
    assert_eq!(estimate.entropy, SINGLE_THREAD_ESTIMATE.entropy);
}

#[test]
fn fit_matches_exact_within_standard_errors() {
    let estimate = &*SINGLE_THREAD_ESTIMATE;
    assert_eq!(estimate.status, SolverStatus::Converged);
    let edges = estimate.model.edges();
    let exact_fit = fit(&Moments::new(&SAMPLES, 1.0).unwrap(), edges, &Silent).unwrap();
    assert!(compute_z_score(estimate.entropy, exact_fit.entropy.nats()).abs() < 3.5);
    let Distribution { probabilities, ln_z } = Distribution::from_model(&estimate.model);
    assert!((estimate.ln_z.value - ln_z).abs() < 3.5 * estimate.ln_z.standard_error);
    for (edge, expected) in edges.iter().zip(exact_fit.exact_model.edge_means()) {
        let actual = compute_average(&probabilities, &edge.ends());
        assert!((actual - expected).abs() < (expected / SAMPLE_COUNT as f64).sqrt());
    }
}

#[test]
fn bimodal_fit_does_not_converge() {
    // All twelve variables are equal, except for one in every twentieth sample.
    let samples = BinarySamples::from_fn(12, 6000, |variable, sample| {
        (sample % 7 < 2) != (sample % 240 == 20 * variable)
    });
    let moments = Moments::new(&samples, 0.0).unwrap();
    let edges = build_complete_graph(12);
    let estimate = estimate_model(&moments, &edges, MONTE_CARLO, 0, &Silent).unwrap();
    assert_eq!(estimate.status, SolverStatus::NoProgress);
    assert!(estimate.rms_constraint_error > 1.0);
    assert_eq!(estimate.entropy.kind(), "approximate");
}

#[test]
fn ferromagnet_sampler_does_not_mix() {
    let edges = build_complete_graph(12);
    let model = IsingModel::from_coded(Coding::SPINS, vec![0.0; 12], edges, vec![1.0; 66]).unwrap();
    assert!(!model.create_sampler(0, &Silent).unwrap().has_mixed());
}
