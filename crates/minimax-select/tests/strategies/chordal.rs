//! The tree and GSP searches, compared with reference algorithms and petgraph.

use std::collections::BTreeSet;

use maxent_core::{Anchor, Decomposable, Edge, Silent, Variable};
use minimax_select::{
    Constraints, Frontier, Graph, Guarantee, Search, Step, build_ranked_path, search,
    search_constrained,
};
use petgraph::algo::{has_path_connecting, min_spanning_tree};
use petgraph::data::Element;
use petgraph::graph::UnGraph;
use proptest::prelude::*;

use crate::engines::{CancelAfterPolls, GaussianEngine, iterate_pairs};

fn collect_edges(steps: &[Step]) -> BTreeSet<Edge> {
    steps.iter().map(|step| step.edge).collect()
}

fn run_search(engine: &GaussianEngine, graph: Graph, algorithm: Search) -> Frontier {
    search(engine, graph, algorithm, 1, &Silent)
}

/// Returns the minimum spanning tree of `edges` by petgraph's Kruskal algorithm, in order of
/// increasing cost.
fn run_kruskal(edges: impl Iterator<Item = Edge>, compute_cost: impl Fn(Edge) -> f64) -> Vec<Edge> {
    let graph = UnGraph::<(), f64>::from_edges(
        edges.map(|edge| (edge.ends()[0] as u32, edge.ends()[1] as u32, compute_cost(edge))),
    );
    let to_edge = |element| match element {
        Element::Edge { source, target, .. } => Some(Edge::new(source, target)),
        Element::Node { .. } => None,
    };
    min_spanning_tree(&graph).filter_map(to_edge).collect()
}

/// Runs the published greedy GSP algorithm, which evaluates every variable and edge at every step.
fn run_reference_greedy(engine: &GaussianEngine) -> BTreeSet<Edge> {
    let root = iterate_pairs(engine.variables())
        .max_by(|&left, &right| {
            engine
                .compute_mutual_information(left)
                .total_cmp(&engine.compute_mutual_information(right))
        })
        .unwrap();
    let mut edges = BTreeSet::from([root]);
    let mut unattached: BTreeSet<Variable> =
        (0..engine.variables()).filter(|&variable| !root.has_endpoint(variable)).collect();
    let compute_gain =
        |&(variable, edge): &(Variable, Edge)| engine.gain(variable, Anchor::Edge(edge));
    while let Some((variable, edge)) = unattached
        .iter()
        .flat_map(|&variable| edges.iter().map(move |&edge| (variable, edge)))
        .max_by(|left, right| compute_gain(left).total_cmp(&compute_gain(right)))
    {
        unattached.remove(&variable);
        edges.extend(edge.ends().map(|endpoint| Edge::new(variable, endpoint)));
    }
    edges
}

/// Asserts that each step joins two components, or closes a triangle whose apex separates its
/// endpoints. The network then stays chordal with treewidth 2, and the gain has a closed form,
/// which is also checked.
fn assert_valid_steps(engine: &GaussianEngine, steps: &[Step]) {
    for (index, step) in steps.iter().enumerate() {
        let [low, high] = step.edge.ends();
        let earlier_edges = collect_edges(&steps[..index]);
        let mut graph = UnGraph::<(), ()>::default();
        let nodes: Vec<_> = (0..engine.variables()).map(|_| graph.add_node(())).collect();
        for edge in &earlier_edges {
            if step.apex.is_none_or(|apex| !edge.has_endpoint(apex)) {
                graph.add_edge(nodes[edge.ends()[0]], nodes[edge.ends()[1]], ());
            }
        }
        assert!(!has_path_connecting(&graph, nodes[low], nodes[high], None));
        let expected_nats =
            step.apex.map_or(engine.compute_mutual_information(step.edge), |apex| {
                assert!(earlier_edges.contains(&Edge::new(low, apex)));
                assert!(earlier_edges.contains(&Edge::new(high, apex)));
                engine.gain(low, Anchor::Edge(Edge::new(high, apex)))
                    - engine.gain(low, Anchor::Variable(apex))
            });
        assert!((step.gain_nats - expected_nats).abs() < 1e-10);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn tree_matches_kruskal(variable_count in 2..120_usize, seed: u64) {
        let engine = GaussianEngine::from_seed(variable_count, seed);
        let expected =
            run_kruskal(iterate_pairs(variable_count), |edge| -engine.compute_mutual_information(edge));
        let frontier = run_search(&engine, Graph::Tree, Search::Greedy);
        prop_assert!(frontier.network(variable_count).iter().map(|step| step.edge).eq(expected));
        prop_assert_eq!(frontier.guarantee, Guarantee::Optimal);
    }

    // With fewer variables, the triangulated tree can have more information than the greedy
    // network.
    #[test]
    fn speculative_growth_matches_reference(variable_count in 30..120_usize, seed: u64) {
        let engine = GaussianEngine::from_seed(variable_count, seed);
        let frontier = run_search(&engine, Graph::Gsp, Search::Greedy);
        prop_assert_eq!(collect_edges(frontier.network(usize::MAX)), run_reference_greedy(&engine));
    }

    #[test]
    fn every_search_returns_valid_steps(variable_count in 1..30_usize, seed: u64) {
        let engine = GaussianEngine::from_seed(variable_count, seed);
        for graph in [Graph::Tree, Graph::Gsp] {
            for algorithm in [Search::Greedy, Search::Refine, Search::Random] {
                let frontier = run_search(&engine, graph, algorithm);
                prop_assert_eq!(frontier.max_edges(), graph.max_edges(variable_count));
                for size in [variable_count / 2, variable_count, usize::MAX] {
                    assert_valid_steps(&engine, frontier.network(size));
                }
            }
        }
    }

    #[test]
    fn larger_search_space_dominates_at_every_size(variable_count in 2..80_usize, seed: u64) {
        let engine = GaussianEngine::from_seed(variable_count, seed);
        let frontiers = [
            run_search(&engine, Graph::Tree, Search::Greedy),
            run_search(&engine, Graph::Gsp, Search::Greedy),
            run_search(&engine, Graph::Gsp, Search::Refine),
        ];
        let curves = frontiers.map(|frontier| frontier.information_curve());
        for [lower_curve, upper_curve] in curves.array_windows() {
            prop_assert!(lower_curve.iter().zip(upper_curve).all(|(lower, upper)| lower <= upper));
            prop_assert!(upper_curve.is_sorted());
        }
    }
}

#[test]
fn constrained_tree_matches_kruskal() {
    let engine = GaussianEngine::from_seed(40, 2);
    let forbidden = collect_edges(run_search(&engine, Graph::Tree, Search::Greedy).network(10));
    let required = vec![Edge::new(0, 1), Edge::new(1, 2), Edge::new(30, 7)];
    let expected =
        run_kruskal(iterate_pairs(40).filter(|edge| !forbidden.contains(edge)), |edge| {
            if required.contains(&edge) {
                f64::MIN
            } else {
                -engine.compute_mutual_information(edge)
            }
        });
    let constraints = Constraints::new(required, forbidden.into_iter().collect(), &[]).unwrap();
    let frontier =
        search_constrained(&engine, Graph::Tree, Search::Greedy, 0, &constraints, &Silent).unwrap();
    assert_eq!(frontier.min_edges(), 3);
    assert_eq!(collect_edges(frontier.network(20)), expected.into_iter().take(20).collect());
    assert_valid_steps(&engine, frontier.network(39));
}

#[test]
fn refinement_increases_information() {
    let engine = GaussianEngine::from_seed(150, 4);
    let greedy_curve = run_search(&engine, Graph::Gsp, Search::Greedy).information_curve();
    let refined_curve = run_search(&engine, Graph::Gsp, Search::Refine).information_curve();
    assert!(refined_curve.last() > greedy_curve.last());
}

#[test]
fn refined_leaves_have_optimal_base() {
    let engine = GaussianEngine::from_seed(150, 4);
    let edges = collect_edges(run_search(&engine, Graph::Gsp, Search::Refine).network(usize::MAX));
    for leaf in 0..150 {
        let neighbours: Vec<Variable> = edges
            .iter()
            .filter(|edge| edge.has_endpoint(leaf))
            .flat_map(|edge| edge.ends())
            .filter(|&endpoint| endpoint != leaf)
            .collect();
        if let [first_parent, second_parent] = neighbours[..] {
            let compute_gain = |base: Edge| engine.gain(leaf, Anchor::Edge(base));
            let current_nats = compute_gain(Edge::new(first_parent, second_parent));
            let mut alternatives = edges.iter().filter(|edge| !edge.has_endpoint(leaf));
            assert!(alternatives.all(|&base| compute_gain(base) <= current_nats + 1e-11));
        }
    }
}

#[test]
fn cancelled_search_returns_valid_steps() {
    let engine = GaussianEngine::from_seed(20, 1);
    let run_cancelled = |poll_count| {
        search(&engine, Graph::Gsp, Search::Refine, 0, &CancelAfterPolls::new(poll_count))
    };
    let partial_frontiers: Vec<Frontier> =
        (0..).map(run_cancelled).take_while(|frontier| frontier.is_interrupted).collect();
    for frontier in &partial_frontiers {
        assert_valid_steps(&engine, frontier.network(usize::MAX));
    }
    assert!(partial_frontiers[0].max_edges() < 19);
    assert_eq!(
        run_cancelled(partial_frontiers.len()),
        run_search(&engine, Graph::Gsp, Search::Refine)
    );
}

/// Returns all edges in order of decreasing absolute correlation.
fn rank_by_correlation(engine: &GaussianEngine) -> Vec<Edge> {
    let get_magnitude = |edge: &Edge| engine.correlations[edge.ends()[0]][edge.ends()[1]].abs();
    let mut edges: Vec<Edge> = iterate_pairs(engine.variables()).collect();
    edges.sort_by(|left, right| get_magnitude(right).total_cmp(&get_magnitude(left)));
    edges
}

#[test]
fn ranked_gaussian_tree_is_optimal() {
    let engine = GaussianEngine::from_seed(12, 5);
    let steps = build_ranked_path(&engine, Graph::Tree, &rank_by_correlation(&engine));
    let expected = run_search(&engine, Graph::Tree, Search::Greedy);
    assert_eq!(collect_edges(&steps), collect_edges(expected.network(11)));
}

#[test]
fn ranked_gsp_steps_are_valid() {
    for seed in 0..20 {
        let engine = GaussianEngine::from_seed(12, seed);
        assert_valid_steps(
            &engine,
            &build_ranked_path(&engine, Graph::Gsp, &rank_by_correlation(&engine)),
        );
    }
}

#[test]
fn ranked_gsp_gains_match_partial_correlations() {
    let engine = GaussianEngine::from_seed(12, 5);
    let correlations = &engine.correlations;
    let steps = build_ranked_path(&engine, Graph::Gsp, &rank_by_correlation(&engine));
    assert!((12..=21).contains(&steps.len()));
    for Step { edge, apex, gain_nats } in steps {
        let [low, high] = edge.ends();
        let partial_correlation = apex.map_or(correlations[low][high], |apex| {
            let r_low = correlations[low][apex];
            let r_high = correlations[high][apex];
            (correlations[low][high] - r_low * r_high)
                / ((1.0 - r_low.powi(2)) * (1.0 - r_high.powi(2))).sqrt()
        });
        assert!((gain_nats + 0.5 * (1.0 - partial_correlation.powi(2)).ln()).abs() < 1e-10);
    }
}
