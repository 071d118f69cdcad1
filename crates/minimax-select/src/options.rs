//! Option values that several strategies accept.

use serde::{Deserialize, Serialize};

/// The default time limit of an exact search, in seconds.
pub const DEFAULT_TIME_LIMIT: f64 = 60.0;

/// A class of chordal networks on N variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graph {
    /// Acyclic: at most N − 1 edges.
    Tree,
    /// Generalised series-parallel, or treewidth 2: at most 2N − 3 edges.
    Gsp,
}

impl Graph {
    /// Returns the maximum edge count of a network of this class on `variable_count` variables.
    pub fn max_edges(self, variable_count: usize) -> usize {
        match self {
            Self::Tree => variable_count.saturating_sub(1),
            Self::Gsp => variable_count.saturating_mul(2).saturating_sub(3),
        }
    }
}

/// The search algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Search {
    /// Forward selection: each step has the maximum gain.
    #[default]
    Greedy,
    /// Greedy search followed by local search.
    Refine,
    /// Random selection, as a baseline.
    Random,
    /// Branch and bound; see [`crate::subsets`]. A chordal [`search`](crate::search()) treats it as
    /// `Refine`.
    Exact,
}
