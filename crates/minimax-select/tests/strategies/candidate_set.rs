//! Selection from an explicit list of candidates, for networks and for plain subsets.

use std::assert_matches;

use maxent_core::{Edge, Growable, RefitError, Selectable, Silent, Subset};
use minimax_select::network::{CandidateSet, SearchContext, SelectedNetwork};
use minimax_select::subsets::{EdgeChoice, SubsetSearchOptions, SubsetSelection};
use minimax_select::{
    DEFAULT_TIME_LIMIT, Guarantee, Search, SelectionError, Termination, has_width_at_most,
};

use crate::engines::{
    AdditiveNetwork, forbid_cross_validation, make_held_out_curve, make_names, require_edges,
};

/// Returns a model in which the two weakest edges are the optimal pair, which greedy search misses.
fn make_synergistic_model() -> AdditiveNetwork {
    AdditiveNetwork { synergy_nats: 2.0, ..AdditiveNetwork::default() }
}

/// Selects a network of `model`. Cross-validation gives each edge 1 nat.
fn select_network(
    model: AdditiveNetwork,
    context: &SearchContext,
) -> Result<SelectedNetwork, SelectionError> {
    let candidate_set = CandidateSet::new(context, |_| true)?;
    let base = AdditiveNetwork { edges: context.constraints.required().to_vec(), ..model };
    let required_nats = base.information_nats();
    let engine = EdgeChoice::new(base, candidate_set.to_edges());
    candidate_set
        .select_network(&engine, required_nats, &Silent, || make_held_out_curve(&[0.0, 1.0, 2.0]))
}

fn select_features(
    search: Search,
    max_size: usize,
    min_information_nats: Option<f64>,
) -> SubsetSelection {
    let options = SubsetSearchOptions {
        search,
        seed: 0,
        time_limit_seconds: DEFAULT_TIME_LIMIT,
        certify: false,
        is_feasible: None,
        format_feature: &|feature| feature.to_string(),
    };
    let engine = EdgeChoice::new(make_synergistic_model(), AdditiveNetwork::list_ranked_edges());
    options.select_features(&engine, max_size, min_information_nats, &Silent).unwrap()
}

#[test]
fn exact_search_finds_synergistic_pair() {
    let names = make_names(5);
    let context =
        SearchContext { search: Search::Exact, fixed_size: Some(2), ..SearchContext::new(&names) };
    let network = select_network(make_synergistic_model(), &context).unwrap();
    assert_eq!(network.edges, AdditiveNetwork::list_ranked_edges()[8..]);
    assert!(network.certificate.is_optimal);
    assert_eq!(network.termination, Termination::SizeReached);
}

#[test]
fn held_out_information_applies_only_to_greedy_network() {
    let names = make_names(5);
    let held_out_values = [Search::Greedy, Search::Exact].map(|search| {
        let context = SearchContext {
            search,
            fixed_size: Some(2),
            measure_held_out: true,
            ..SearchContext::new(&names)
        };
        select_network(make_synergistic_model(), &context).unwrap().held_out_nats
    });
    assert_eq!(held_out_values, [Some(2.0), None]);
}

#[test]
fn exact_search_reports_time_limit() {
    let names = make_names(5);
    let context = SearchContext {
        search: Search::Exact,
        fixed_size: Some(2),
        time_limit_seconds: f64::MIN_POSITIVE,
        ..SearchContext::new(&names)
    };
    let network = select_network(make_synergistic_model(), &context).unwrap();
    assert_eq!(network.termination, Termination::TimeLimit);
    assert_eq!(network.certificate.resolve_guarantee(0.75).guarantee, Guarantee::Factor);
}

#[test]
fn exact_search_satisfies_treewidth_limit() {
    let names = make_names(5);
    let context = SearchContext {
        search: Search::Exact,
        max_treewidth: Some(2),
        ..SearchContext::new(&names)
    };
    let network = select_network(AdditiveNetwork::default(), &context).unwrap();
    assert_eq!(network.edges.len(), 7);
    assert!(has_width_at_most(network.edges, 2));
    assert_eq!(network.termination, Termination::Saturated);
}

#[test]
fn required_edges_offset_path() {
    let names = make_names(5);
    let edges = AdditiveNetwork::list_ranked_edges();
    let context = SearchContext {
        constraints: require_edges(&edges[1..3]),
        search: Search::Exact,
        fixed_size: Some(3),
        ..SearchContext::new(&names)
    };
    let network = select_network(AdditiveNetwork::default(), &context).unwrap();
    assert_eq!(network.edges, [edges[1], edges[2], edges[0]]);
    assert_eq!(network.gains_nats, [0.1875, 0.1875, 0.5]);
    assert!(network.points.iter().map(|point| point.size).eq([0, 2, 3]));
    assert_eq!(network.certificate.bound_nats, Some(0.875));
}

#[test]
fn fold_curve_starts_with_required_edges() {
    let names = make_names(5);
    let required = &AdditiveNetwork::list_ranked_edges()[..2];
    let context = SearchContext {
        constraints: require_edges(required),
        fixed_size: Some(3),
        ..SearchContext::new(&names)
    };
    let candidate_set = CandidateSet::new(&context, |_| true).unwrap();
    let base = AdditiveNetwork { edges: required.to_vec(), ..AdditiveNetwork::default() };
    let engine = EdgeChoice::new(base, candidate_set.to_edges());
    let curve =
        candidate_set.compute_fold_curve(&engine, &Silent, |subset| subset.fit.information_nats());
    assert_eq!(curve.held_out_nats, [0.0, 0.375, 0.75, 0.875]);
}

#[test]
fn certificate_names_counterexample() {
    let names = make_names(5);
    let context =
        SearchContext { certify: true, fixed_size: Some(2), ..SearchContext::new(&names) };
    let certificate = select_network(make_synergistic_model(), &context).unwrap().certificate;
    assert!(!certificate.is_optimal);
    assert_eq!(certificate.bound_nats, Some(2.0 + 3.0 / 1024.0));
    let counterexample = certificate.submodularity.unwrap().counterexample.unwrap();
    assert_eq!([counterexample.feature, counterexample.other_feature], ["v2–v4", "v3–v4"]);
}

#[test]
fn certification_rejects_infeasible_subset() {
    let names = make_names(5);
    let context = SearchContext { certify: true, ..SearchContext::new(&names) };
    let model =
        AdditiveNetwork { refit_error: Some(RefitError::Infeasible), ..AdditiveNetwork::default() };
    assert_eq!(
        select_network(model, &context),
        Err(SelectionError::InfeasibleSubset { candidate_count: 10 })
    );
}

#[test]
fn certification_rejects_too_many_candidates() {
    let names = make_names(7);
    let context = SearchContext { certify: true, ..SearchContext::new(&names) };
    assert_matches!(
        CandidateSet::new(&context, |_| true),
        Err(SelectionError::TooManyCandidatesToCertify { candidate_count: 21, max_count: 16 })
    );
}

#[test]
fn exact_search_rejects_too_many_candidates() {
    let names = make_names(33);
    let context = SearchContext { search: Search::Exact, ..SearchContext::new(&names) };
    assert_matches!(
        CandidateSet::new(&context, |_| true),
        Err(SelectionError::TooManyCandidatesForExactSearch {
            candidate_count: 528,
            max_count: 500
        })
    );
}

#[test]
fn required_edges_over_treewidth_are_rejected() {
    let names = make_names(5);
    let constraints = require_edges(&AdditiveNetwork::list_ranked_edges());
    let context =
        SearchContext { constraints, max_treewidth: Some(3), ..SearchContext::new(&names) };
    assert_matches!(
        CandidateSet::new(&context, |_| true),
        Err(SelectionError::RequiredEdgesInfeasible { required_count: 10 })
    );
}

/// An engine of four candidates, in which candidate i has a gain of i + 1.
struct IncreasingGainEngine;

impl Selectable for IncreasingGainEngine {
    type Fit = ();

    fn candidate_count(&self) -> usize {
        4
    }

    fn fit_subset(&self, features: &[usize], _: Option<&Subset<()>>) -> Option<Subset<()>> {
        let information_nats = features.iter().map(|&feature| feature as f64 + 1.0).sum();
        Some(Subset { features: features.to_vec(), information_nats, fit: () })
    }
}

#[test]
fn product_gains_follow_edge_gains() {
    let names = make_names(3);
    let context =
        SearchContext { product_order: 3, fixed_size: Some(3), ..SearchContext::new(&names) };
    let candidate_set = CandidateSet::new(&context, |_| true).unwrap();
    let network = candidate_set
        .select_network(&IncreasingGainEngine, 0.0, &Silent, forbid_cross_validation)
        .unwrap();
    assert_eq!(network.edges, [Edge::new(1, 2), Edge::new(0, 2)]);
    assert_eq!(network.products, [[0, 1, 2]]);
    assert_eq!(network.gains_nats, [3.0, 2.0, 4.0]);
}

#[test]
fn greedy_selection_stops_at_target() {
    let selection = select_features(Search::Greedy, 10, Some(0.8));
    assert_eq!(selection.path.features, [0, 1, 2]);
    assert!(selection.is_on_initial_path);
}

#[test]
fn exact_selection_finds_smallest_subset() {
    let selection = select_features(Search::Exact, 10, Some(0.8));
    assert_eq!(selection.path.features, [8, 9]);
    assert!(!selection.is_on_initial_path);
}

#[test]
fn exact_selection_of_all_candidates_bounds_every_size() {
    let points = select_features(Search::Exact, 10, None).path.points;
    assert_eq!(points.len(), 11);
    assert!(points.iter().all(|point| point.bound_nats == Some(point.information_nats)));
    assert!(points[2].information_nats > 2.0);
}
