//! The options of greedy growth and of refinement.

use maxent_core::Edge;

/// The size limit and the edge constraints of a search.
#[derive(Clone, Copy)]
pub struct PathOptions<'a> {
    /// The maximum number of edges. It must be at least `required.len()`.
    pub max_edges: usize,
    /// The edges that the first step adds and that refinement keeps, sorted.
    pub required: &'a [Edge],
    /// Returns whether an edge may be added.
    pub is_allowed: &'a (dyn Fn(Edge) -> bool + Sync),
    /// If set, growth adds edges in the random order of this seed, as a baseline.
    pub random_seed: Option<u64>,
}

/// Whether refinement may change the size of a network.
#[derive(Clone, Copy)]
pub enum SizeRule<'a> {
    /// The size is constant.
    Fixed,
    /// The size may change. The function returns the penalty of a size, in nats.
    Penalised(&'a (dyn Fn(usize) -> f64 + Sync)),
}
