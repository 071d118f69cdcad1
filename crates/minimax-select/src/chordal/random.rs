//! Random trees and GSP networks, as a baseline for the searches.

use maxent_core::{Anchor, Decomposable, Edge, Variable, create_rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::chordal::step::Step;
use crate::options::Graph;

/// Attaches `variables` in random order, each to a random earlier variable (for a tree) or edge
/// (for a GSP network).
pub(crate) fn build_random_path(
    engine: &dyn Decomposable,
    graph: Graph,
    mut variables: Vec<Variable>,
    seed: u64,
) -> Vec<Step> {
    let mut rng = create_rng(seed, 0);
    variables.shuffle(&mut rng);
    let mut steps: Vec<Step> = Vec::new();
    for (attached_count, &variable) in variables.iter().enumerate().skip(1) {
        if graph == Graph::Tree || steps.is_empty() {
            let parent = variables[rng.random_range(0..attached_count)];
            steps.push(Step::from_bridge(engine, Edge::new(variable, parent)));
        } else {
            let base = steps[rng.random_range(0..steps.len())].edge;
            let [apex, second_parent] = base.ends();
            let bridge = Step::from_bridge(engine, Edge::new(variable, apex));
            let gain_nats = (engine.gain(variable, Anchor::Edge(base)) - bridge.gain_nats).max(0.0);
            steps.push(bridge);
            steps.push(Step {
                edge: Edge::new(variable, second_parent),
                apex: Some(apex),
                gain_nats,
            });
        }
    }
    steps
}
