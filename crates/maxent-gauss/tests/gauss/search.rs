//! The estimates, bounds and refits that searches use.

use maxent_core::{Accuracy, Anchor, Decomposable, Edge, Growable, RefitError};
use maxent_gauss::{Correlations, MaxDetCompletion};
use proptest::prelude::*;

use crate::support::{
    add_edges, create_path, create_rank_deficient_data, create_triangle, fit_edges, generate_edges,
    generate_samples,
};

fn generate_data(variable_count: usize, sample_count: usize, seed: u64) -> Correlations {
    Correlations::from_samples(&generate_samples(variable_count, sample_count, seed)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn refit_matches_direct_fit(variable_count in 3..14_usize, density in 0.0..0.8, seed: u64) {
        let data = generate_data(variable_count, 60, seed);
        let edges = generate_edges(variable_count, density, seed);
        let actual = add_edges(&MaxDetCompletion::new(&data), &edges).information_nats();
        prop_assert!((actual - fit_edges(&data, &edges).information_nats).abs() < 1e-10);
    }

    /// This covers the bound of each addition, and the bound that lets a refit exit early.
    #[test]
    fn upper_bounds_hold_for_every_absent_edge(
        variable_count in 3..14_usize,
        density in 0.0..0.8,
        seed: u64,
    ) {
        let data = generate_data(variable_count, 60, seed);
        let edges = generate_edges(variable_count, density, seed);
        let completion = add_edges(&MaxDetCompletion::new(&data), &edges);
        let additions = completion.propose_additions(variable_count, &|_edge| true);
        prop_assert_eq!(additions.len() + edges.len(), variable_count * (variable_count - 1) / 2);
        for addition in additions {
            let information = add_edges(&completion, &[addition.edge]).information_nats();
            let gain = information - completion.information_nats();
            prop_assert!(gain <= addition.bound_nats * (1.0 + 1e-4) + 1e-11);
            let threshold = information - 1e-10;
            let refit = completion.refit_with_edits(&[addition.edge], &[], Accuracy::Exact, threshold);
            prop_assert!(refit.is_ok());
        }
    }

    #[test]
    fn gain_estimates_are_exact_on_chordal_networks(seed: u64) {
        let data = generate_data(4, 100, seed);
        let chord = Edge::new(0, 2);
        let before = add_edges(&MaxDetCompletion::new(&data), &create_path());
        let after = add_edges(&before, &[chord]);
        let expected_gain = after.information_nats() - before.information_nats();
        let removals = after.propose_removals();
        for estimate in [
            before.propose_additions(4, &|edge| edge == chord)[0].estimate_nats,
            removals.iter().find(|removal| removal.edge == chord).unwrap().estimate_nats,
            data.gain(0, Anchor::Edge(Edge::new(1, 2))) - data.gain(0, Anchor::Variable(1)),
        ] {
            prop_assert!((estimate - expected_gain).abs() < 1e-6);
        }
    }
}

#[test]
fn refit_error_infeasible() {
    let data = create_rank_deficient_data();
    let completion = MaxDetCompletion::new(&data);
    let result =
        completion.refit_with_edits(&create_triangle(), &[], Accuracy::Exact, f64::NEG_INFINITY);
    assert_eq!(result.err(), Some(RefitError::Infeasible));
}
