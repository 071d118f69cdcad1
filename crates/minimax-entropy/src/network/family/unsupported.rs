//! The placeholder for a search that a family does not implement.

use maxent_core::{Accuracy, Addition, Edge, Growable, RefitError, Removal, Selectable, Subset};

/// An uninhabited type, for the associated types of searches that a family does not implement.
#[derive(Clone, Copy, Debug)]
pub enum Unsupported {}

impl Growable for Unsupported {
    fn variables(&self) -> usize {
        match *self {}
    }

    fn is_feasible(&self, _edge: Edge) -> bool {
        match *self {}
    }

    fn edges(&self) -> Vec<Edge> {
        match *self {}
    }

    fn information_nats(&self) -> f64 {
        match *self {}
    }

    fn propose_additions(&self, _: usize, _: &(dyn Fn(Edge) -> bool + Sync)) -> Vec<Addition> {
        match *self {}
    }

    fn propose_removals(&self) -> Vec<Removal> {
        match *self {}
    }

    fn refit_with_edits(
        &self,
        _: &[Edge],
        _: &[Edge],
        _: Accuracy,
        _: f64,
    ) -> Result<Self, RefitError> {
        match *self {}
    }

    fn estimate_cost(&self) -> f64 {
        match *self {}
    }
}

impl Selectable for Unsupported {
    type Fit = ();

    fn candidate_count(&self) -> usize {
        match *self {}
    }

    fn fit_subset(&self, _: &[usize], _: Option<&Subset<()>>) -> Option<Subset<()>> {
        match *self {}
    }
}
