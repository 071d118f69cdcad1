//! Held-out scores against the log-likelihoods of fitted models.

use maxent_core::{Edge, RealSamples};
use maxent_gauss::{Correlations, HeldOutScorer, MaxDetCompletion};
use proptest::prelude::*;

use crate::support::{add_edges, create_path, fit_edges, generate_samples};

/// Training and test data of four variables.
struct DataSplit {
    train: Correlations,
    test: RealSamples,
}

impl DataSplit {
    fn new(seed: u64) -> Self {
        let samples = generate_samples(4, 160, seed);
        let [train, test] = [0..100, 100..160].map(|range| samples.select(&[0, 1, 2, 3], &[range]));
        Self { train: Correlations::from_samples(&train).unwrap(), test }
    }

    fn create_scorer(&self) -> HeldOutScorer<'_> {
        HeldOutScorer::new(&self.train, &self.test).unwrap()
    }

    /// Computes the mean test log-likelihood of `edges` minus that of `baseline_edges`.
    fn compute_log_likelihood_ratio(&self, edges: &[Edge], baseline_edges: &[Edge]) -> f64 {
        let compute_log_likelihood = |edges: &[Edge]| {
            let model = fit_edges(&self.train, edges).model;
            model.solve().unwrap().compute_mean_log_likelihood(&self.test).unwrap()
        };
        compute_log_likelihood(edges) - compute_log_likelihood(baseline_edges)
    }
}

/// Returns the path 0–1–2–3 with the chord 0–2.
fn create_chordal_network() -> Vec<Edge> {
    create_path().into_iter().chain([Edge::new(0, 2)]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn fit_score_matches_likelihood(seed: u64) {
        let split = DataSplit::new(seed);
        let edges = create_path();
        let actual = split.create_scorer().score_fit(&fit_edges(&split.train, &edges));
        prop_assert!((actual - split.compute_log_likelihood_ratio(&edges, &[])).abs() < 1e-9);
    }

    #[test]
    fn completion_score_matches_likelihood(seed: u64) {
        let split = DataSplit::new(seed);
        let path = add_edges(&MaxDetCompletion::new(&split.train), &create_path());
        let actual = split.create_scorer().score_completion(&add_edges(&path, &[Edge::new(0, 2)]));
        let expected = split.compute_log_likelihood_ratio(&create_chordal_network(), &[]);
        prop_assert!((actual - expected).abs() < 1e-6);
    }

    #[test]
    fn chord_score_matches_likelihood(seed: u64) {
        let split = DataSplit::new(seed);
        let actual = split.create_scorer().score_edge(Edge::new(0, 2), Some(1));
        let expected = split.compute_log_likelihood_ratio(&create_chordal_network(), &create_path());
        prop_assert!((actual - expected).abs() < 1e-7);
    }

    #[test]
    fn bridge_score_matches_likelihood(seed: u64) {
        let split = DataSplit::new(seed);
        let edge = Edge::new(0, 1);
        let actual = split.create_scorer().score_edge(edge, None);
        prop_assert!((actual - split.compute_log_likelihood_ratio(&[edge], &[])).abs() < 1e-9);
    }
}
