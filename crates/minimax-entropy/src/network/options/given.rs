//! The options of a fit, as the user gives them.

use maxent_core::Edge;
use minimax_io::ReadOptions;
use minimax_select::{Criterion, Search};
use serde::Deserialize;

use super::values::{Engine, Graph, Size};

/// The default treewidth of a thin network.
pub const DEFAULT_WIDTH: usize = 4;

/// The options of [`crate::fit()`]. `None` selects the default.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct FitOptions {
    /// The name of the family. Default: `ising` if the data takes two values, else `gauss`.
    pub model: Option<String>,
    /// The class of networks. Default: GSP for an Ising model, free for a Gaussian.
    pub graph: Option<Graph>,
    /// The maximum treewidth of a thin network, at least 1. Default: [`DEFAULT_WIDTH`].
    pub width: Option<usize>,
    /// The maximum number of variables in a product of an Ising model, at least 2. Default: 2.
    pub order: Option<usize>,
    /// A network to fit instead of searching for one.
    pub edge_list: Option<Vec<Edge>>,
    /// Edges that the search must include.
    pub require: Vec<Edge>,
    /// Edges that the search must exclude.
    pub forbid: Vec<Edge>,
    /// Whether the data is a covariance or correlation matrix.
    pub covariance: bool,
    /// The number of samples behind that matrix, at least 2.
    pub samples: Option<usize>,
    /// The number of edges. Default: [`Size::Auto`].
    pub edges: Size,
    /// The criterion for an automatic size. Default: held-out likelihood, or description length
    /// for a matrix.
    pub criterion: Option<Criterion>,
    /// The search strategy. Default: greedy.
    pub search: Search,
    /// The time limit of an exact search, in seconds.
    /// Default: [`minimax_select::DEFAULT_TIME_LIMIT`].
    pub time_limit: Option<f64>,
    /// Whether to fit every subset of edges, to test submodularity and bound the result.
    pub certify: bool,
    /// The fitting method. Default: exact where that is feasible, else Monte Carlo.
    pub engine: Option<Engine>,
    /// The weight of smoothing, in samples. Default: 16 for an Ising model.
    pub pseudocount: Option<f64>,
    /// Whether to measure held-out information even when it does not select the size.
    pub held_out: bool,
    /// The number of bootstrap resamples, at most 100,000. Default: 0.
    pub bootstrap: usize,
    /// The seed of every random draw. Default: 0.
    pub seed: u64,
    /// How the data is read. The model records it.
    pub reading: ReadOptions,
}

impl FitOptions {
    /// Returns whether the network is selected, rather than given or complete.
    pub(crate) fn is_searched(&self) -> bool {
        self.edge_list.is_none() && self.graph != Some(Graph::Full)
    }

    /// Returns whether products of more than two variables are candidates.
    pub(crate) fn has_products(&self) -> bool {
        self.order.is_some_and(|order| order > 2)
    }

    /// Returns the engine, if one is requested and it is not the exact one.
    pub(crate) fn get_inexact_engine(&self) -> Option<Engine> {
        self.engine.filter(|&engine| engine != Engine::Exact)
    }

    /// Returns these options for a search that stops at `edge_count`, with no cross-validation.
    pub(crate) fn with_fixed_size(&self, edge_count: usize) -> Self {
        let edges = if self.is_searched() { Size::Edges(edge_count) } else { self.edges };
        Self { edges, held_out: false, ..self.clone() }
    }
}
