//! The engine interface for networks of any topology, where an edge's gain depends on all others.
//!
//! The engine holds the current fit. It proposes edge insertions and removals with cheap
//! estimates, and refits after the edits that a strategy selects.

use crate::network::Edge;

/// A candidate edge to insert.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Addition {
    /// The absent edge.
    pub edge: Edge,
    /// The estimated decrease in entropy.
    pub estimate_nats: f64,
    /// An upper bound on that decrease. It can be infinite.
    pub bound_nats: f64,
}

/// A candidate edge to remove.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal {
    /// The present edge.
    pub edge: Edge,
    /// The estimated increase in entropy.
    pub estimate_nats: f64,
}

/// The required accuracy of a refit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accuracy {
    /// Sufficient only to propose the next edits. The information must not be used.
    Coarse,
    /// Sufficient to compare networks and to plot the information curve.
    Search,
    /// The information is accurate to rounding error.
    Exact,
}

/// The cause of a failed refit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RefitError {
    /// The information is provably below the caller's `min_information_nats`.
    #[error("the information of the network is below the required minimum")]
    BelowThreshold,
    /// The network has no maximum entropy model, or is numerically too close to having none.
    #[error("the network has no maximum entropy model")]
    Infeasible,
    /// A Monte Carlo refit failed: the chains did not mix, or the stochastic fit did not converge.
    #[error("the Markov chains did not mix, or the stochastic fit did not converge")]
    NotMixed,
}

/// A fitted network that supports edge insertion and removal.
pub trait Growable: Clone + Send + Sync {
    /// Returns the number of variables.
    fn variables(&self) -> usize;

    /// Returns whether `edge` can be fitted in any network. An edge at a constant variable cannot.
    fn is_feasible(&self, edge: Edge) -> bool;

    /// Returns the edges, in a deterministic order.
    fn edges(&self) -> Vec<Edge>;

    /// Returns the entropy of the independent model minus the entropy of this network.
    fn information_nats(&self) -> f64;

    /// Returns the best `count_per_variable` absent edges at each variable among those that pass
    /// `is_allowed`, without duplicates, the best first.
    ///
    /// The candidates are never all listed: 10,000 variables have about 10⁸ of them.
    fn propose_additions(
        &self,
        count_per_variable: usize,
        is_allowed: &(dyn Fn(Edge) -> bool + Sync),
    ) -> Vec<Addition>;

    /// Returns every present edge, in increasing order of estimated information loss.
    fn propose_removals(&self) -> Vec<Removal>;

    /// Returns the network refitted to `accuracy`, with the absent edges `added` inserted and the
    /// present edges `removed` deleted.
    ///
    /// # Errors
    ///
    /// Returns [`RefitError::BelowThreshold`] if the engine exits early because the information is
    /// provably below `min_information_nats`, [`RefitError::Infeasible`] if the network has no
    /// model, and [`RefitError::NotMixed`] if a Monte Carlo refit fails.
    fn refit_with_edits(
        &self,
        added: &[Edge],
        removed: &[Edge],
        accuracy: Accuracy,
        min_information_nats: f64,
    ) -> Result<Self, RefitError>;

    /// Estimates the multiplications in one pass over the network, scaled up if earlier refits
    /// converged slowly. A search uses it as a deterministic substitute for elapsed time.
    fn estimate_cost(&self) -> f64;

    /// Returns the minimum number of edges to add at once to a network of `edge_count` edges, or
    /// `None`, the default, if refits are cheap enough to try single edges.
    ///
    /// With a minimum, a failed refit ends the search, and its [`RefitError`] gives the cause.
    fn min_batch_size(&self, _edge_count: usize) -> Option<usize> {
        None
    }
}
