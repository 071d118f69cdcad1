//! An adapter from a [`Growable`] network to a [`Selectable`] engine.

use maxent_core::{Accuracy, Edge, Growable, Selectable, Subset};

use crate::subsets::sets::contains_feature;

/// A subset objective whose candidates are edges to add to a base network. A subset's information
/// is relative to that of the base.
pub struct EdgeChoice<Network> {
    base: Network,
    candidates: Vec<Edge>,
}

impl<Network: Growable> EdgeChoice<Network> {
    /// Creates the objective. `candidates` must be sorted, absent from `base` and feasible in it.
    pub fn new(base: Network, candidates: Vec<Edge>) -> Self {
        Self { base, candidates }
    }

    /// Returns the edges of the set difference of `features` and `excluded`.
    fn list_difference(&self, features: &[usize], excluded: &[usize]) -> Vec<Edge> {
        features
            .iter()
            .filter(|&&feature| !contains_feature(excluded, feature))
            .map(|&feature| self.candidates[feature])
            .collect()
    }
}

impl<Network: Growable> Selectable for EdgeChoice<Network> {
    type Fit = Network;

    fn candidate_count(&self) -> usize {
        self.candidates.len()
    }

    fn fit_subset(
        &self,
        features: &[usize],
        warm_start: Option<&Subset<Network>>,
    ) -> Option<Subset<Network>> {
        let start_network = warm_start.map_or(&self.base, |subset| &subset.fit);
        let start_features = warm_start.map_or(&[][..], |subset| &subset.features);
        let added = self.list_difference(features, start_features);
        let removed = self.list_difference(start_features, features);
        match start_network.refit_with_edits(&added, &removed, Accuracy::Exact, f64::NEG_INFINITY) {
            Ok(fit) => Some(Subset {
                features: features.to_vec(),
                information_nats: fit.information_nats() - self.base.information_nats(),
                fit,
            }),
            Err(_) if warm_start.is_some() => self.fit_subset(features, None),
            Err(_) => None,
        }
    }

    fn estimate_losses(&self, subset: &Subset<Network>) -> Vec<f64> {
        let mut removals = subset.fit.propose_removals();
        removals.sort_unstable_by_key(|removal| removal.edge);
        let get_loss = |&feature: &usize| {
            removals
                .binary_search_by_key(&self.candidates[feature], |removal| removal.edge)
                .map_or(0.0, |index| removals[index].estimate_nats)
        };
        subset.features.iter().map(get_loss).collect()
    }
}
