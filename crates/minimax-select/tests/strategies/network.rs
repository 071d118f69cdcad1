//! Network selection by chordal search and by greedy growth, and its cross-validation.

use maxent_core::{Edge, Growable, RefitError, Silent};
use minimax_select::network::{SearchContext, SelectedNetwork, chordal, growth};
use minimax_select::{
    Constraints, Criterion, Fold, FoldCost, FoldCurve, Graph, HeldOutCurve, KTree, Search,
    SelectionError, Termination, cross_validate,
};

use crate::engines::{
    AdditiveNetwork, CancelAfterPolls, GaussianEngine, forbid_cross_validation,
    make_held_out_curve, make_names, require_edges,
};

const FOLD_COST: FoldCost = FoldCost { work: 0, bytes: 0.0 };
/// A held-out curve whose maximum is at size 2.
const PEAKED_CURVE: [f64; 5] = [0.0, 0.4, 0.6, 0.5, 0.3];

fn grow_network(model: AdditiveNetwork, context: &SearchContext) -> SelectedNetwork {
    growth::select_network(model, context, None, &Silent, forbid_cross_validation).unwrap().network
}

fn make_failing_model(error: RefitError, min_batch_size: Option<usize>) -> AdditiveNetwork {
    AdditiveNetwork { refit_error: Some(error), min_batch_size, ..AdditiveNetwork::default() }
}

#[test]
fn growth_stops_at_fixed_size() {
    let names = make_names(5);
    let context = SearchContext { fixed_size: Some(3), ..SearchContext::new(&names) };
    let network = grow_network(AdditiveNetwork::default(), &context);
    assert_eq!(network.edges, AdditiveNetwork::list_ranked_edges()[..3]);
    assert_eq!(network.gains_nats, [0.5, 0.25, 0.125]);
    assert_eq!(network.termination, Termination::SizeReached);
}

#[test]
fn growth_saturates_within_k_tree() {
    let names = make_names(5);
    let k_tree = KTree::build_random(&[true; 5], 3, 0);
    let context = SearchContext { max_treewidth: Some(3), ..SearchContext::new(&names) };
    let model = AdditiveNetwork::default();
    let grown =
        growth::select_network(model, &context, Some(&k_tree), &Silent, forbid_cross_validation)
            .unwrap();
    assert_eq!(grown.network.edges, k_tree.edges);
    assert_eq!(grown.network.elimination_order, k_tree.elimination_order);
    assert_eq!(grown.network.termination, Termination::Saturated);
}

#[test]
fn growth_satisfies_constraints() {
    let names = make_names(5);
    let edges = AdditiveNetwork::list_ranked_edges();
    let constraints = Constraints::new(vec![edges[9]], vec![edges[0]], &[edges[1]]).unwrap();
    let context = SearchContext { constraints, fixed_size: Some(2), ..SearchContext::new(&names) };
    assert_eq!(grow_network(AdditiveNetwork::default(), &context).edges, [edges[9], edges[2]]);
}

#[test]
fn parameters_per_edge_reduces_bic_size() {
    let names = make_names(5);
    // The penalty is 0.023 nats per parameter.
    let sizes = [1, 4].map(|parameters_per_edge| {
        let context = SearchContext {
            criterion: Some(Criterion::Bic),
            sample_count: Some(100),
            parameters_per_edge,
            ..SearchContext::new(&names)
        };
        grow_network(AdditiveNetwork::default(), &context).edges.len()
    });
    assert_eq!(sizes, [5, 3]);
}

#[test]
fn growth_refinement_finds_synergy() {
    let names = make_names(5);
    let context =
        SearchContext { search: Search::Refine, fixed_size: Some(5), ..SearchContext::new(&names) };
    let network =
        grow_network(AdditiveNetwork { synergy_nats: 2.0, ..AdditiveNetwork::default() }, &context);
    assert_eq!(network.edges.len(), 5);
    assert!(network.gains_nats.iter().sum::<f64>() > 2.0);
}

#[test]
fn refit_error_determines_termination() {
    let names = make_names(5);
    let context = SearchContext::new(&names);
    for min_batch_size in [None, Some(2)] {
        for (error, expected) in [
            (RefitError::Infeasible, Termination::RankLimit),
            (RefitError::NotMixed, Termination::MixingLimit),
        ] {
            let model = make_failing_model(error, min_batch_size);
            let network = grow_network(model.clone(), &context);
            assert_eq!(network.edges.len(), AdditiveNetwork::FEASIBLE_EDGE_COUNT);
            assert_eq!(network.termination, expected);
            let curve = growth::compute_fold_curve(model, &context, None, &Silent, |_| 0.0);
            assert_eq!(curve.refit_limit, Some(expected));
        }
    }
}

#[test]
fn growth_rejects_infeasible_required_edges() {
    let names = make_names(5);
    let constraints = require_edges(&AdditiveNetwork::list_ranked_edges()[..5]);
    let context = SearchContext { constraints, ..SearchContext::new(&names) };
    let model = make_failing_model(RefitError::Infeasible, None);
    let result = growth::select_network(model, &context, None, &Silent, forbid_cross_validation);
    assert_eq!(result.unwrap_err(), SelectionError::RequiredEdgesInfeasible { required_count: 5 });
}

#[test]
fn cancelled_growth_returns_partial_network() {
    let names = make_names(5);
    let monitor = CancelAfterPolls::new(2);
    let model = AdditiveNetwork::default();
    let grown = growth::select_network(
        model,
        &SearchContext::new(&names),
        None,
        &monitor,
        forbid_cross_validation,
    )
    .unwrap();
    assert_eq!(grown.network.edges.len(), 2);
    assert_eq!(grown.network.termination, Termination::Interrupted);
}

#[test]
fn only_cheap_growth_continues_past_best_size() {
    let names = make_names(5);
    let context =
        SearchContext { criterion: Some(Criterion::HeldOut), ..SearchContext::new(&names) };
    let path_sizes = [None, Some(1)].map(|min_batch_size| {
        let model = AdditiveNetwork { min_batch_size, ..AdditiveNetwork::default() };
        let grown = growth::select_network(model, &context, None, &Silent, || {
            make_held_out_curve(&PEAKED_CURVE)
        })
        .unwrap();
        assert_eq!(grown.network.edges.len(), 2);
        assert_eq!(grown.network.held_out_nats, Some(0.6));
        assert_eq!(grown.network.termination, Termination::BestSize);
        grown.warm_start.edges.len()
    });
    assert_eq!(path_sizes, [4, 2]);
}

#[test]
fn only_fold_mixing_limit_replaces_best_size() {
    let names = make_names(5);
    let context =
        SearchContext { criterion: Some(Criterion::HeldOut), ..SearchContext::new(&names) };
    let terminations = [RefitError::NotMixed, RefitError::Infeasible].map(|error| {
        let compute_held_out = || {
            cross_validate(&Fold::split_blocks(2), FOLD_COST, &Silent, |_| {
                let model = make_failing_model(error, Some(1));
                let curve = growth::compute_fold_curve(
                    model,
                    &context,
                    None,
                    &Silent,
                    Growable::information_nats,
                );
                Ok::<_, SelectionError>(curve)
            })
        };
        let grown = growth::select_network(
            AdditiveNetwork::default(),
            &context,
            None,
            &Silent,
            compute_held_out,
        );
        grown.unwrap().network.termination
    });
    assert_eq!(terminations, [Termination::MixingLimit, Termination::BestSize]);
}

#[test]
fn fold_curve_interpolates_batches() {
    let names = make_names(5);
    let context = SearchContext { fixed_size: Some(4), ..SearchContext::new(&names) };
    let model = AdditiveNetwork { min_batch_size: Some(2), ..AdditiveNetwork::default() };
    let curve = growth::compute_fold_curve(model, &context, None, &Silent, |model| {
        model.edges.len().pow(2) as f64
    });
    assert_eq!(curve, FoldCurve::from(vec![0.0, 2.0, 4.0, 10.0, 16.0]));
}

#[test]
fn cancelled_cross_validation_returns_none() {
    let monitor = CancelAfterPolls::new(1);
    let result = cross_validate(&Fold::split_blocks(10), FOLD_COST, &monitor, |_| {
        Ok::<_, SelectionError>(FoldCurve::from(vec![0.0]))
    });
    assert_eq!(result, Ok(None));
}

#[test]
fn cross_validation_returns_first_error() {
    let result = cross_validate(&Fold::split_blocks(5), FOLD_COST, &Silent, |fold| {
        if fold.test[0].start < 2 { Ok(FoldCurve::default()) } else { Err(fold.test[0].start) }
    });
    assert_eq!(result, Err(2));
}

#[test]
fn tree_size_maximises_held_out_information() {
    let names = make_names(5);
    let context =
        SearchContext { criterion: Some(Criterion::HeldOut), ..SearchContext::new(&names) };
    let engine = GaussianEngine::from_seed(5, 0);
    let network = chordal::select_network(&engine, Graph::Tree, &context, &Silent, || {
        make_held_out_curve(&PEAKED_CURVE)
    })
    .unwrap();
    assert_eq!(network.edges.len(), 2);
    assert_eq!(network.points.len(), 5);
    assert_eq!(network.termination, Termination::BestSize);
    assert!(network.certificate.is_optimal);
    assert_eq!(context.score_network(&network), 0.6);
}

#[test]
fn cancelled_folds_fall_back_to_mdl() {
    let names = make_names(12);
    let engine = GaussianEngine::from_seed(12, 0);
    let [held_out_network, mdl_network] = [Criterion::HeldOut, Criterion::Mdl].map(|criterion| {
        let context = SearchContext {
            criterion: Some(criterion),
            sample_count: Some(20),
            ..SearchContext::new(&names)
        };
        let cancel_folds = || Ok::<Option<HeldOutCurve>, SelectionError>(None);
        chordal::select_network(&engine, Graph::Gsp, &context, &Silent, cancel_folds).unwrap()
    });
    assert_eq!(
        held_out_network,
        SelectedNetwork { termination: Termination::Interrupted, ..mdl_network }
    );
}

#[test]
fn tree_rejects_required_cycle() {
    let names = make_names(5);
    let constraints = require_edges(&[Edge::new(0, 1), Edge::new(1, 2), Edge::new(0, 2)]);
    let context = SearchContext { constraints, ..SearchContext::new(&names) };
    let engine = GaussianEngine::from_seed(5, 0);
    let result =
        chordal::select_network(&engine, Graph::Tree, &context, &Silent, forbid_cross_validation);
    assert_eq!(result, Err(SelectionError::RequiredEdgesInfeasible { required_count: 3 }));
}

#[test]
fn chordal_fold_curve_is_constant_past_last_edge() {
    let names = make_names(4);
    let isolating_edges = (0..3).map(|variable| Edge::new(variable, 3)).collect();
    let constraints = Constraints::new(Vec::new(), isolating_edges, &[]).unwrap();
    let context = SearchContext { constraints, ..SearchContext::new(&names) };
    let engine = GaussianEngine::from_seed(4, 0);
    let curve =
        chordal::compute_fold_curve(&engine, Graph::Tree, &context, &Silent, |_| 1.0).unwrap();
    assert_eq!(curve.held_out_nats, [0.0, 1.0, 2.0, 2.0]);
}

#[test]
fn given_network_without_held_out_value_is_interrupted() {
    let names = make_names(2);
    let context = SearchContext { measure_held_out: true, ..SearchContext::new(&names) };
    let terminations = [Some(0.1), None].map(|held_out_nats| {
        SelectedNetwork::from_given_edges(vec![Edge::new(0, 1)], held_out_nats, &context)
            .termination
    });
    assert_eq!(terminations, [Termination::Given, Termination::Interrupted]);
}
