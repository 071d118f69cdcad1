//! Local search over subsets of one size, by swapping one feature at a time.

use maxent_core::{Selectable, Subset};

use crate::subsets::searcher::{FeatureLoss, Searcher, TIE_NATS};
use crate::subsets::sets::{contains_feature, remove_feature};

impl<Engine: Selectable> Searcher<'_, Engine> {
    /// Swaps features of `subset` until no swap increases the information by more than
    /// [`TIE_NATS`], or the monitor cancels. The result has at least the information of `subset`.
    pub fn refine_subset(&self, mut subset: Subset<Engine::Fit>) -> Subset<Engine::Fit> {
        while let Some(improved) = self.find_improving_swap(&subset) {
            subset = improved;
        }
        subset
    }

    /// Tries to replace each feature with the best absent one, in order of increasing estimated
    /// loss. A prerequisite of a selected feature is never removed.
    fn find_improving_swap(&self, subset: &Subset<Engine::Fit>) -> Option<Subset<Engine::Fit>> {
        let prerequisites: Vec<usize> = subset
            .features
            .iter()
            .flat_map(|&feature| self.engine.get_prerequisites(feature))
            .collect();
        let mut removals =
            FeatureLoss::zip_losses(&subset.features, self.engine.estimate_losses(subset));
        removals.retain(|removal| !prerequisites.contains(&removal.feature));
        removals.sort_by(|left, right| left.loss_nats.total_cmp(&right.loss_nats));
        removals
            .iter()
            .take_while(|_| !self.monitor.should_stop())
            .find_map(|removal| self.replace_feature(subset, removal.feature))
    }

    /// Returns `subset` with `removed` replaced by the best absent feature, if that improves it.
    fn replace_feature(
        &self,
        subset: &Subset<Engine::Fit>,
        removed: usize,
    ) -> Option<Subset<Engine::Fit>> {
        let reduced =
            self.engine.fit_subset(&remove_feature(&subset.features, removed), Some(subset))?;
        let is_feasible =
            |set: &[usize]| !contains_feature(set, removed) && self.is_subset_feasible(set);
        let searcher = Searcher { is_feasible: Some(&is_feasible), ..*self };
        let swapped = searcher.find_best_step(&reduced, subset.features.len())?.subset;
        (swapped.information_nats > subset.information_nats + TIE_NATS).then_some(swapped)
    }
}
