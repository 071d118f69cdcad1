//! The state that all subset searches share.

use maxent_core::{Monitor, Selectable, Subset};

use crate::subsets::sets::merge_features;

/// The tolerance of a fit: two subsets whose information differs by less than this are tied.
pub const TIE_NATS: f64 = 1e-9;

/// A predicate on a sorted set of candidates. Every subset of a feasible set must be feasible.
pub type FeasibilityTest<'a> = &'a (dyn Fn(&[usize]) -> bool + Sync);

/// An engine, with the constraint and the monitor of a subset search.
pub struct Searcher<'a, Engine> {
    /// The engine that fits subsets.
    pub engine: &'a Engine,
    /// The constraint on subsets, or `None` if all are feasible.
    pub is_feasible: Option<FeasibilityTest<'a>>,
    /// The monitor. A cancelled search returns its best result so far.
    pub monitor: &'a dyn Monitor,
}

impl<Engine> Clone for Searcher<'_, Engine> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Engine> Copy for Searcher<'_, Engine> {}

/// A feature of a subset, with the estimated information loss of removing it.
pub(super) struct FeatureLoss {
    pub feature: usize,
    pub loss_nats: f64,
}

impl FeatureLoss {
    /// Pairs each of `features` with the corresponding one of `losses`.
    pub fn zip_losses(features: &[usize], losses: Vec<f64>) -> Vec<Self> {
        features
            .iter()
            .zip(losses)
            .map(|(&feature, loss_nats)| Self { feature, loss_nats })
            .collect()
    }
}

impl<'a, Engine: Selectable> Searcher<'a, Engine> {
    /// Creates a searcher of `engine` for which every subset is feasible.
    pub fn new(engine: &'a Engine, monitor: &'a dyn Monitor) -> Self {
        Self { engine, is_feasible: None, monitor }
    }

    pub(super) fn is_subset_feasible(&self, features: &[usize]) -> bool {
        self.is_feasible.is_none_or(|is_feasible| is_feasible(features))
    }

    /// Fits the union of `subset` and `added`, with `subset` as the warm start.
    pub(super) fn extend_subset(
        &self,
        subset: &Subset<Engine::Fit>,
        added: &[usize],
    ) -> Option<Subset<Engine::Fit>> {
        self.engine.fit_subset(&merge_features(&subset.features, added), Some(subset))
    }
}
