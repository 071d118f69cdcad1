//! Recovers a Gaussian binary tree from its correlations, using a custom `Decomposable` engine.

#![expect(clippy::print_stdout, reason = "the example prints its result")]

use minimax_select::maxent_core::{Anchor, Decomposable, Edge, Silent, Variable};
use minimax_select::{Graph, Search, search};

const VARIABLE_COUNT: usize = 15;
const EDGE_CORRELATION: f64 = 0.7;

fn get_parent(child: Variable) -> Variable {
    (child - 1) / 2
}

/// In a Gaussian tree, a correlation is the product of the correlations along the connecting path.
fn compute_correlation(left: Variable, right: Variable) -> f64 {
    if left == right {
        1.0
    } else {
        EDGE_CORRELATION * compute_correlation(left.min(right), get_parent(left.max(right)))
    }
}

/// An engine whose gains follow from `compute_correlation`.
struct GaussianEngine;

impl Decomposable for GaussianEngine {
    fn variables(&self) -> usize {
        VARIABLE_COUNT
    }

    fn gain(&self, variable: Variable, anchor: Anchor) -> f64 {
        let r_squared = match anchor {
            Anchor::Variable(parent) => compute_correlation(variable, parent).powi(2),
            Anchor::Edge(edge) => {
                let [low, high] = edge.ends();
                let r_low = compute_correlation(variable, low);
                let r_high = compute_correlation(variable, high);
                let r_parents = compute_correlation(low, high);
                (r_low * r_low + r_high * r_high - 2.0 * r_low * r_high * r_parents)
                    / (1.0 - r_parents * r_parents)
            }
        };
        -0.5 * (1.0 - r_squared).ln()
    }
}

fn main() {
    let frontier = search(&GaussianEngine, Graph::Tree, Search::Greedy, 0, &Silent);
    let edge_count = VARIABLE_COUNT - 1;

    let expected_edges: Vec<Edge> =
        (1..VARIABLE_COUNT).map(|child| Edge::new(get_parent(child), child)).collect();
    let recovered_count = frontier
        .network(edge_count)
        .iter()
        .filter(|step| expected_edges.contains(&step.edge))
        .count();
    println!("recovered edges: {recovered_count} of {edge_count}");
    assert_eq!(recovered_count, edge_count);

    let actual_nats = frontier.information_curve()[edge_count];
    let expected_nats = -0.5 * (1.0 - EDGE_CORRELATION.powi(2)).ln() * edge_count as f64;
    println!("information: {actual_nats:.6} nats, expected {expected_nats:.6}");
    assert!((actual_nats - expected_nats).abs() < 1e-9);
}
