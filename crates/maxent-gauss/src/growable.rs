//! The interface for searches over networks of any shape.

use maxent_core::{Accuracy, Addition, Edge, Growable, RefitError, Removal};

use crate::completion::MaxDetCompletion;
use crate::edge_gains::{estimate_additions, estimate_removals};
use crate::refit::{RefitOptions, refit_completion};

/// The number of sweeps that a typical refit does not exceed.
const TYPICAL_SWEEP_COUNT: f64 = 20.0;

impl Growable for MaxDetCompletion<'_> {
    fn variables(&self) -> usize {
        self.variable_count()
    }

    fn is_feasible(&self, edge: Edge) -> bool {
        let [low, high] = edge.ends();
        self.data.is_feasible_pair(low, high)
    }

    fn edges(&self) -> Vec<Edge> {
        self.collect_edges()
    }

    fn information_nats(&self) -> f64 {
        self.information_nats
    }

    fn propose_additions(
        &self,
        max_per_variable: usize,
        is_allowed: &(dyn Fn(Edge) -> bool + Sync),
    ) -> Vec<Addition> {
        estimate_additions(self, max_per_variable, is_allowed)
    }

    fn propose_removals(&self) -> Vec<Removal> {
        estimate_removals(self)
    }

    fn refit_with_edits(
        &self,
        added: &[Edge],
        removed: &[Edge],
        accuracy: Accuracy,
        min_information_nats: f64,
    ) -> Result<Self, RefitError> {
        refit_completion(self, added, removed, RefitOptions { accuracy, min_information_nats })
    }

    fn estimate_cost(&self) -> f64 {
        self.estimate_sweep_cost() * (self.sweep_count as f64 / TYPICAL_SWEEP_COUNT).max(1.0)
    }
}
