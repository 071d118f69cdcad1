//! The result of a network search.

use maxent_core::{Edge, Variable};

use crate::certificate::Certificate;
use crate::network::context::SearchContext;
use crate::path::PathPoint;
use crate::termination::Termination;

/// A selected network before its final fit, with the metrics from its search.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectedNetwork {
    /// The edges, in the order of selection.
    pub edges: Vec<Edge>,
    /// The products of more than two variables, in the order of selection.
    pub products: Vec<Vec<Variable>>,
    /// The elimination order of the K-tree that contains the network, or empty if there is none.
    pub elimination_order: Vec<Variable>,
    /// The gain of each edge, followed by that of each product. Empty if the terms have no order.
    pub gains_nats: Vec<f64>,
    /// The best network found at each evaluated size, in increasing order from 0.
    pub points: Vec<PathPoint>,
    /// The cross-validated information of this network, if it was measured.
    pub held_out_nats: Option<f64>,
    /// The proven properties of the network.
    pub certificate: Certificate,
    /// The reason that the search ended.
    pub termination: Termination,
}

impl SelectedNetwork {
    /// Creates the network of `edges` with `termination`, and no metrics.
    pub fn new(edges: Vec<Edge>, termination: Termination) -> Self {
        Self {
            edges,
            products: Vec::new(),
            elimination_order: Vec::new(),
            gains_nats: Vec::new(),
            points: Vec::new(),
            held_out_nats: None,
            certificate: Certificate::default(),
            termination,
        }
    }

    /// Creates the network of `edges` that the caller gave in place of a search.
    ///
    /// The termination is [`Termination::Interrupted`] if `context` needs held-out information and
    /// `held_out_nats` is `None`, and otherwise [`Termination::Given`].
    pub fn from_given_edges(
        edges: Vec<Edge>,
        held_out_nats: Option<f64>,
        context: &SearchContext,
    ) -> Self {
        let termination = if context.needs_held_out() && held_out_nats.is_none() {
            Termination::Interrupted
        } else {
            Termination::Given
        };
        let points =
            vec![PathPoint { held_out_nats: held_out_nats.and(Some(0.0)), ..PathPoint::EMPTY }];
        Self { points, held_out_nats, ..Self::new(edges, termination) }
    }
}

impl SearchContext<'_> {
    /// Returns the score of `network` under `criterion`, or its information if there is none.
    /// Higher is better. Returns 0 if the network has no point at its edge count.
    pub fn score_network(&self, network: &SelectedNetwork) -> f64 {
        let size = network.edges.len();
        network.points.iter().find(|point| point.size == size).map_or(0.0, self.create_scorer(size))
    }
}
