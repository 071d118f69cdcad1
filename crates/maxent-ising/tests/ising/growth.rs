//! Edge insertion and removal in thin and sampled networks.

use std::sync::LazyLock;

use maxent_core::{Accuracy, BinarySamples, Edge, Growable, Monitor, RefitError, Silent};
use maxent_ising::{GrowingNetwork, Moments, fit};

use crate::support::{build_band_graph, generate_pairwise_model};

static EDGES: LazyLock<Vec<Edge>> = LazyLock::new(|| build_band_graph(12, 3));

static SAMPLES: LazyLock<BinarySamples> = LazyLock::new(|| {
    generate_pairwise_model(12, &EDGES, 1.5, 7).solve().unwrap().sample(30_000, 1)
});

static MOMENTS: LazyLock<Moments> = LazyLock::new(|| Moments::new(&SAMPLES, 1.0).unwrap());

/// A monitor that has already requested cancellation.
struct CancelledMonitor;

impl Monitor for CancelledMonitor {
    fn should_stop(&self) -> bool {
        true
    }
}

fn create_thin_network(monitor: &dyn Monitor) -> GrowingNetwork<'_> {
    GrowingNetwork::new_thin(&MOMENTS, &EDGES[..].into(), monitor).unwrap()
}

fn create_sampled_network(monitor: &dyn Monitor) -> GrowingNetwork<'_> {
    GrowingNetwork::new_sampled(&MOMENTS, 1, monitor).unwrap()
}

fn compute_exact_information(edges: &[Edge]) -> f64 {
    MOMENTS.independent_entropy_nats() - fit(&MOMENTS, edges, &Silent).unwrap().entropy.nats()
}

fn get_refit_error(network: &GrowingNetwork, min_information_nats: f64) -> Option<RefitError> {
    network.refit_with_edits(&EDGES[..20], &[], Accuracy::Search, min_information_nats).err()
}

#[test]
fn first_proposal_is_best_edge() {
    let compute_gain = |edge: &Edge| compute_exact_information(&[*edge]);
    let best_edge = EDGES
        .iter()
        .max_by(|left, right| compute_gain(left).total_cmp(&compute_gain(right)))
        .unwrap();
    for network in [create_thin_network(&Silent), create_sampled_network(&Silent)] {
        let proposal = network.propose_additions(2, &|_| true)[0];
        assert_eq!(proposal.edge, *best_edge);
        assert!((proposal.estimate_nats / compute_gain(best_edge) - 1.0).abs() < 0.1);
    }
}

fn assert_information_matches_exact_fit(empty: &GrowingNetwork, tolerance: f64) {
    let grown = empty.refit_with_edits(&EDGES[..20], &[], Accuracy::Search, f64::MIN).unwrap();
    assert!((grown.information_nats() - compute_exact_information(&EDGES[..20])).abs() < tolerance);
    let training_information = grown.compute_held_out_information(&SAMPLES).unwrap();
    assert!((training_information - grown.information_nats()).abs() < 1e-3);
    let edited =
        grown.refit_with_edits(&EDGES[20..], &EDGES[..5], Accuracy::Search, f64::MIN).unwrap();
    assert!((edited.information_nats() - compute_exact_information(&EDGES[5..])).abs() < tolerance);
}

#[test]
fn thin_information_matches_exact_fit() {
    assert_information_matches_exact_fit(&create_thin_network(&Silent), 1e-6);
}

#[test]
fn sampled_information_matches_exact_fit() {
    assert_information_matches_exact_fit(&create_sampled_network(&Silent), 3e-3);
}

#[test]
fn refit_error_below_threshold() {
    let error = get_refit_error(&create_thin_network(&Silent), f64::MAX);
    assert_eq!(error, Some(RefitError::BelowThreshold));
}

#[test]
fn failed_thin_refit_is_infeasible() {
    let error = get_refit_error(&create_thin_network(&CancelledMonitor), f64::MIN);
    assert_eq!(error, Some(RefitError::Infeasible));
}

#[test]
fn failed_sampled_refit_is_not_mixed() {
    let error = get_refit_error(&create_sampled_network(&CancelledMonitor), f64::MIN);
    assert_eq!(error, Some(RefitError::NotMixed));
}
