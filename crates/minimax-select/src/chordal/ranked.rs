//! A baseline that adds edges in a given order, such as by decreasing absolute correlation.

use maxent_core::{Anchor, Decomposable, Edge, Variable};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::chordal::step::{Step, compute_mutual_information};
use crate::options::Graph;

/// Adds each of `ranked_edges`, in order, that keeps the network chordal and in the class `graph`.
///
/// An edge is added if it joins two connected components or, for [`Graph::Gsp`], if it closes a
/// triangle on two edges in different biconnected components. `ranked_edges` must pass
/// [`maxent_core::check_network`] for the variables of `engine`.
pub fn build_ranked_path(
    engine: &dyn Decomposable,
    graph: Graph,
    ranked_edges: &[Edge],
) -> Vec<Step> {
    let mut components = UnionFind::<Variable>::new(engine.variables());
    // The elements are step indices.
    let mut biconnected_components = UnionFind::<usize>::new_empty();
    // For each variable, a map from a neighbour to the index of the step that joined them.
    let mut step_indices = vec![FxHashMap::<Variable, usize>::default(); engine.variables()];
    let mut steps = Vec::new();
    for &edge in ranked_edges {
        let [low, high] = edge.ends();
        let step = if components.union(low, high) {
            biconnected_components.new_set();
            Step::from_bridge(engine, edge)
        } else {
            let common_neighbours = step_indices[low]
                .keys()
                .filter(|neighbour| step_indices[high].contains_key(neighbour));
            let Some(&apex) = common_neighbours.min() else { continue };
            let low_step = step_indices[low][&apex];
            let high_step = step_indices[high][&apex];
            if graph != Graph::Gsp
                || !engine.has_fit([low, high, apex])
                || !biconnected_components.union(low_step, high_step)
            {
                continue;
            }
            let step_index = biconnected_components.new_set();
            biconnected_components.union(step_index, low_step);
            let gain_nats = engine.gain(low, Anchor::Edge(Edge::new(high, apex)))
                - compute_mutual_information(engine, Edge::new(low, apex));
            Step { edge, apex: Some(apex), gain_nats: gain_nats.max(0.0) }
        };
        step_indices[low].insert(high, steps.len());
        step_indices[high].insert(low, steps.len());
        steps.push(step);
    }
    steps
}
