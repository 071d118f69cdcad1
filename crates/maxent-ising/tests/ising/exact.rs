//! Exact inference, fits and gains of pairwise models.

use maxent_core::dual::SolverStatus;
use maxent_core::{
    Anchor, BinarySamples, Coding, Decomposable, Edge, Silent, compute_entropy, create_rng,
};
use maxent_ising::{Fit, IsingModel, Moments, fit};
use proptest::prelude::*;
use rand::RngExt;

use crate::support::{
    Distribution, assert_samples_match_model, build_complete_graph, compute_average,
    compute_constraint_error, compute_histogram, compute_max_difference,
};

/// Generates a random 2-tree, and keeps each edge with `keep_probability`. Dropping edges leaves
/// long cycles, trees and isolated variables.
fn generate_partial_two_tree(variable_count: usize, keep_probability: f64, seed: u64) -> Vec<Edge> {
    let mut rng = create_rng(seed, 0);
    let mut edges = vec![Edge::new(0, 1)];
    for variable in 2..variable_count {
        let ends = edges[rng.random_range(0..edges.len())].ends();
        edges.extend(ends.map(|end| Edge::new(variable, end)));
    }
    edges.retain(|_| rng.random_bool(keep_probability));
    edges
}

/// Generates fields and couplings from −2 to 2.
fn generate_model(variable_count: usize, edges: Vec<Edge>, seed: u64) -> IsingModel {
    let mut rng = create_rng(seed, 1);
    let mut draw_parameters = |count| (0..count).map(|_| rng.random_range(-2.0..2.0)).collect();
    let fields = draw_parameters(variable_count);
    let couplings = draw_parameters(edges.len());
    IsingModel::new(fields, edges, couplings).unwrap()
}

#[derive(Debug)]
struct Network {
    variable_count: usize,
    edges: Vec<Edge>,
}

fn generate_network() -> impl Strategy<Value = Network> {
    let sparse = (2..11_usize, prop::sample::select(&[0.4, 0.75, 1.0]), any::<u64>()).prop_map(
        |(variable_count, keep_probability, seed)| Network {
            variable_count,
            edges: generate_partial_two_tree(variable_count, keep_probability, seed),
        },
    );
    let complete = (4..8_usize).prop_map(|variable_count| Network {
        variable_count,
        edges: build_complete_graph(variable_count),
    });
    prop_oneof![5 => sparse, 1 => complete]
}

fn draw_triangle_samples(model_seed: u64, sample_count: usize, seed: u64) -> BinarySamples {
    generate_model(3, build_complete_graph(3), model_seed)
        .solve()
        .unwrap()
        .sample(sample_count, seed)
}

/// Fits the first 0, 1, 2 and 3 edges of a triangle.
fn fit_triangle_prefixes(moments: &Moments) -> [Fit; 4] {
    let edges = build_complete_graph(3);
    [0, 1, 2, 3].map(|edge_count| fit(moments, &edges[..edge_count], &Silent).unwrap())
}

proptest! {
    #[test]
    fn forward_solution_matches_enumeration(network in generate_network(), seed: u64) {
        let model = generate_model(network.variable_count, network.edges, seed);
        let exact_model = model.solve().unwrap();
        let Distribution { probabilities, ln_z } = Distribution::from_model(&model);
        prop_assert!((exact_model.ln_z() - ln_z).abs() < 1e-12);
        prop_assert!((exact_model.entropy_nats() - compute_entropy(&probabilities)).abs() < 1e-12);
        let compute_mean = |variable| compute_average(&probabilities, &[variable]);
        for row in 0..network.variable_count {
            prop_assert!((exact_model.means()[row] - compute_mean(row)).abs() < 1e-12);
            let covariances = exact_model.compute_covariances(row).unwrap();
            for (column, covariance) in covariances.into_iter().enumerate() {
                let joint = compute_average(&probabilities, &[row, column]);
                let expected = joint - compute_mean(row) * compute_mean(column);
                prop_assert!((covariance - expected).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn log_likelihood_matches_enumeration(network in generate_network(), seed: u64) {
        let model = generate_model(network.variable_count, network.edges, seed);
        let exact_model = model.solve().unwrap();
        let samples = exact_model.sample(50, seed);
        let expected: f64 = (compute_histogram(&samples).iter())
            .zip(Distribution::from_model(&model).probabilities)
            .map(|(frequency, probability)| frequency * probability.ln())
            .sum();
        let actual = exact_model.compute_mean_log_likelihood(&samples).unwrap();
        prop_assert!((actual - expected).abs() < 1e-11);
    }

    /// An Ising model that meets the constraints is the maximum entropy model. The small sample
    /// counts put most of these fits on the boundary.
    #[test]
    fn fit_meets_constraints(
        network in generate_network(),
        sample_count in prop_oneof![2..40_usize, Just(3000)],
        seed: u64,
    ) {
        let Network { variable_count, edges } = network;
        let true_model = generate_model(variable_count, build_complete_graph(variable_count), seed);
        let samples = true_model.solve().unwrap().sample(sample_count, seed);
        let fitted = fit(&Moments::new(&samples, 0.0).unwrap(), &edges, &Silent).unwrap();
        prop_assert!(compute_constraint_error(&fitted.model, &samples) < 1e-8);
        prop_assert!(fitted.max_constraint_error < 1e-8);
        prop_assert_eq!(fitted.entropy.kind(), "exact");
        let expected = compute_entropy(&Distribution::from_model(&fitted.model).probabilities);
        prop_assert!((fitted.entropy.nats() - expected).abs() < 1e-7);
    }

    #[test]
    fn gain_equals_entropy_reduction(pseudocount in 0.01..20.0, seed: u64) {
        let samples = draw_triangle_samples(seed, 60, 1);
        let moments = Moments::new(&samples, pseudocount).unwrap();
        let entropies = fit_triangle_prefixes(&moments).map(|fit| fit.exact_model.entropy_nats());
        prop_assert!((moments.independent_entropy_nats() - entropies[0]).abs() < 1e-10);
        let pair_gain = moments.gain(1, Anchor::Variable(0));
        prop_assert!((pair_gain - (entropies[0] - entropies[1])).abs() < 1e-10);
        let triangle_gain = moments.gain(2, Anchor::Edge(Edge::new(0, 1)));
        prop_assert!((triangle_gain - (entropies[1] - entropies[3])).abs() < 1e-10);
    }

    #[test]
    fn held_out_gain_equals_likelihood_increase(pseudocount in 0.01..20.0, seed: u64) {
        let samples = draw_triangle_samples(seed, 60, 1);
        let test_samples = draw_triangle_samples(seed, 40, 2);
        let moments = Moments::new(&samples, pseudocount).unwrap();
        let likelihoods = fit_triangle_prefixes(&moments)
            .map(|fit| fit.exact_model.compute_mean_log_likelihood(&test_samples).unwrap());
        let pair_gain = moments.compute_held_out_gain(Edge::new(0, 1), None, &test_samples);
        prop_assert!((pair_gain - (likelihoods[1] - likelihoods[0])).abs() < 1e-10);
        let closing_gain = moments.compute_held_out_gain(Edge::new(1, 2), Some(0), &test_samples);
        prop_assert!((closing_gain - (likelihoods[3] - likelihoods[2])).abs() < 1e-10);
    }

    #[test]
    fn recoding_preserves_distribution(silent in -3.0..3.0, range in 0.5..3.0, seed: u64) {
        let coding = Coding { silent, active: silent + range };
        let model = generate_model(5, generate_partial_two_tree(5, 1.0, seed), seed);
        let expected = Distribution::from_model(&model);
        let coded = model.coded(coding);
        let recoded =
            Distribution::from_parameters(&coded.fields, model.terms(), &coded.couplings, coding);
        prop_assert!((recoded.ln_z - expected.ln_z - coded.ln_z_shift).abs() < 1e-10);
        let edges = model.edges().to_vec();
        let restored = IsingModel::from_coded(coding, coded.fields, edges, coded.couplings);
        for actual in [recoded, Distribution::from_model(&restored.unwrap())] {
            let error = compute_max_difference(&actual.probabilities, &expected.probabilities);
            prop_assert!(error < 1e-11);
        }
    }
}

#[test]
fn exact_samples_match_distribution() {
    let networks = [
        generate_partial_two_tree(6, 1.0, 1),
        generate_partial_two_tree(6, 0.6, 2),
        build_complete_graph(6),
    ];
    for (seed, edges) in (0..).zip(networks) {
        let model = generate_model(6, edges, seed);
        assert_samples_match_model(&model.solve().unwrap().sample(400_001, 5), &model);
    }
}

const RING_LENGTH: usize = 5000;

/// Builds a ring of spins with a coupling of 2 and no fields.
fn build_ring_model() -> IsingModel {
    let ring = (0..RING_LENGTH).map(|spin| Edge::new(spin, (spin + 1) % RING_LENGTH)).collect();
    IsingModel::from_coded(Coding::SPINS, vec![0.0; RING_LENGTH], ring, vec![2.0; RING_LENGTH])
        .unwrap()
}

#[test]
fn long_ring_matches_transfer_matrix() {
    let model = build_ring_model();
    let exact_model = model.solve().unwrap();
    let expected_ln_z = RING_LENGTH as f64 * (2.0 * 2_f64.cosh()).ln()
        + 2_f64.tanh().powi(RING_LENGTH as i32).ln_1p();
    let ln_z = exact_model.ln_z() + model.coded(Coding::SPINS).ln_z_shift;
    assert!((ln_z - expected_ln_z).abs() < 1e-8);
    let spin_covariance = 4.0 * exact_model.compute_covariances(0).unwrap()[30];
    assert!((spin_covariance - 2_f64.tanh().powi(30)).abs() < 1e-12);
}

#[test]
fn long_ring_fit_converges() {
    let model = build_ring_model();
    let samples = model.solve().unwrap().sample(2000, 1);
    let fitted = fit(&Moments::new(&samples, 1.0).unwrap(), model.edges(), &Silent).unwrap();
    assert_eq!(fitted.status, SolverStatus::Converged);
    assert!(fitted.max_constraint_error < 1e-8);
}

#[test]
fn frustrated_triangle_is_on_boundary() {
    // The three variables are never all equal.
    let samples =
        BinarySamples::from_fn(3, 60, |variable, sample| (1 + sample % 6) >> variable & 1 == 1);
    let moments = Moments::new(&samples, 0.0).unwrap();
    let fitted = fit(&moments, &build_complete_graph(3), &Silent).unwrap();
    assert_eq!(fitted.status, SolverStatus::Boundary);
    assert!((fitted.entropy.nats() - 6_f64.ln()).abs() < 1e-14);
}

#[test]
fn scan_is_exact_beyond_single_precision_counts() {
    const SAMPLE_COUNT: usize = (1 << 25) + 3;
    // Variable 1 equals variable 0, except for one sample in which it is silent.
    let samples = BinarySamples::from_rows(3, SAMPLE_COUNT, |variable, row| {
        row.fill(0x5555_5555_5555_5555);
        row[0] ^= 1 << variable >> 1;
    });
    let moments = Moments::new(&samples, 0.0).unwrap();
    let half_count = (SAMPLE_COUNT / 2) as f64;
    let compute_count_entropy = |counts: &[f64]| {
        compute_entropy(&counts.iter().map(|count| count / SAMPLE_COUNT as f64).collect::<Vec<_>>())
    };
    let expected = 2.0 * compute_count_entropy(&[half_count, half_count + 1.0])
        - compute_count_entropy(&[half_count, half_count, 1.0]);
    let mut scanner = moments.create_scanner(&[1]);
    let gains = scanner.scan_anchors(&[Anchor::Variable(0)], &[expected - 1e-12; 3]);
    assert!((gains[0][0].gain_nats - expected).abs() < 1e-14);
}
