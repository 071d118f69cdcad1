//! The edges and triangles of a chordal network.

use maxent_core::{Anchor, Decomposable, Edge, Variable};

/// The addition of one edge to a chordal network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The added edge.
    pub edge: Edge,
    /// The third vertex of the triangle that the edge closes, or `None` if the edge joins two
    /// connected components.
    pub apex: Option<Variable>,
    /// The decrease in the network's entropy.
    pub gain_nats: f64,
}

impl Step {
    /// Creates the step in which `edge` joins two connected components.
    pub(crate) fn from_bridge(engine: &dyn Decomposable, edge: Edge) -> Self {
        Self { edge, apex: None, gain_nats: compute_mutual_information(engine, edge) }
    }
}

/// A clique of three variables.
pub(crate) type Triangle = [Variable; 3];

/// Returns the triangle of `base` and `apex`, with `apex` first.
pub(crate) fn make_triangle(apex: Variable, base: Edge) -> Triangle {
    let [low, high] = base.ends();
    [apex, low, high]
}

/// Returns the edges of a triangle, each at the index of the opposite vertex.
pub(crate) fn list_sides([first, second, third]: Triangle) -> [Edge; 3] {
    [Edge::new(second, third), Edge::new(first, third), Edge::new(first, second)]
}

/// Returns the mutual information of the endpoints of `edge`, in nats.
pub(crate) fn compute_mutual_information(engine: &dyn Decomposable, edge: Edge) -> f64 {
    let [low, high] = edge.ends();
    engine.gain(low, Anchor::Variable(high))
}
