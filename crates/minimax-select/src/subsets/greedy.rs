//! Forward selection over subsets, in greedy or in random order.

use maxent_core::{Selectable, Subset, create_rng};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::subsets::path::SubsetPath;
use crate::subsets::searcher::Searcher;
use crate::subsets::sets::{contains_feature, merge_features};

/// Gains that differ by no more than this are tied, and the lower index wins.
const GREEDY_TIE_NATS: f64 = 1e-12;
/// The number of candidates that are refitted at once, which bounds the memory of their fits.
const REFIT_BATCH_SIZE: usize = 64;

/// One step of forward selection.
pub(super) struct SubsetStep<Fit> {
    /// The new feature, after its missing prerequisites.
    pub added: Vec<usize>,
    /// The fit after the step.
    pub subset: Subset<Fit>,
    /// Whether every feasible candidate was fitted as a single feature, and this one was the best.
    pub is_exact: bool,
}

impl<Engine: Selectable> Searcher<'_, Engine> {
    /// Runs greedy forward selection until the path has `max_size` features or no step is feasible.
    ///
    /// `observe_step` receives the subset after each step, and returns whether to continue. Each
    /// feature is one unit of work for the monitor. Returns `None` if the empty set has no fit.
    pub fn greedy(
        &self,
        max_size: usize,
        observe_step: impl FnMut(&Subset<Engine::Fit>) -> bool,
    ) -> Option<SubsetPath<Engine::Fit>> {
        let select_step = |subset: &Subset<Engine::Fit>| self.find_best_step(subset, max_size);
        self.grow_path(max_size, self.is_feasible.is_none(), select_step, observe_step)
    }

    /// Like [`Self::greedy`], but adds features in the random order of `seed`, as a baseline.
    pub fn grow_random_path(
        &self,
        max_size: usize,
        seed: u64,
        observe_step: impl FnMut(&Subset<Engine::Fit>) -> bool,
    ) -> Option<SubsetPath<Engine::Fit>> {
        let mut candidates: Vec<usize> = (0..self.engine.candidate_count()).collect();
        candidates.shuffle(&mut create_rng(seed, 0));
        let select_step = |subset: &Subset<Engine::Fit>| {
            candidates.iter().find_map(|&feature| self.fit_step(subset, feature, max_size))
        };
        self.grow_path(max_size, false, select_step, observe_step)
    }

    /// Returns the greedy path through exactly the sorted `features`, which gives each a gain.
    /// Returns `None` if the path does not reach all of them.
    pub fn order_features(&self, features: &[usize]) -> Option<SubsetPath<Engine::Fit>> {
        let is_subset =
            |set: &[usize]| set.iter().all(|&feature| contains_feature(features, feature));
        Searcher { is_feasible: Some(&is_subset), ..*self }
            .greedy(features.len(), |_| true)
            .filter(|path| path.feature_count() == features.len())
    }

    fn grow_path(
        &self,
        max_size: usize,
        is_exact: bool,
        select_step: impl Fn(&Subset<Engine::Fit>) -> Option<SubsetStep<Engine::Fit>>,
        mut observe_step: impl FnMut(&Subset<Engine::Fit>) -> bool,
    ) -> Option<SubsetPath<Engine::Fit>> {
        let mut path = SubsetPath::new(self.engine.fit_subset(&[], None)?, is_exact);
        while path.feature_count() < max_size
            && let Some(step) = select_step(&path.last)
        {
            path.is_exact &= step.is_exact;
            if self.monitor.should_stop() {
                break;
            }
            path.push_step(&step.added, step.subset);
            self.monitor.advance_progress(step.added.len() as u64);
            if !observe_step(&path.last) {
                break;
            }
        }
        Some(path)
    }

    /// Returns the prerequisites of `feature` that `selected` lacks, followed by `feature`.
    ///
    /// Returns `None` if `feature` is already selected, or if the union would be infeasible or
    /// larger than `max_size`.
    fn list_additions(
        &self,
        selected: &[usize],
        feature: usize,
        max_size: usize,
    ) -> Option<Vec<usize>> {
        if contains_feature(selected, feature) {
            return None;
        }
        let mut added = self.engine.get_prerequisites(feature);
        added.retain(|&prerequisite| !contains_feature(selected, prerequisite));
        added.push(feature);
        let is_valid = selected.len() + added.len() <= max_size
            && self
                .is_feasible
                .is_none_or(|is_feasible| is_feasible(&merge_features(selected, &added)));
        is_valid.then_some(added)
    }

    /// Fits the step that adds `feature` to `start`. Returns `None` if it is invalid or has no fit.
    fn fit_step(
        &self,
        start: &Subset<Engine::Fit>,
        feature: usize,
        max_size: usize,
    ) -> Option<SubsetStep<Engine::Fit>> {
        let added = self.list_additions(&start.features, feature, max_size)?;
        let subset = self.extend_subset(start, &added)?;
        Some(SubsetStep { added, subset, is_exact: false })
    }

    /// Finds the step from `start` with the maximum gain per added feature.
    pub(super) fn find_best_step(
        &self,
        start: &Subset<Engine::Fit>,
        max_size: usize,
    ) -> Option<SubsetStep<Engine::Fit>> {
        let candidates: Vec<usize> = (0..self.engine.candidate_count())
            .filter(|&feature| self.list_additions(&start.features, feature, max_size).is_some())
            .collect();
        let candidate_count = candidates.len();
        let shortlist = self.engine.shortlist_candidates(start, candidates);
        let score_step = |step: &SubsetStep<Engine::Fit>| {
            (step.subset.information_nats - start.information_nats) / step.added.len() as f64
        };
        let mut best_step = None;
        let mut single_step_count = 0;
        for batch in shortlist.chunks(REFIT_BATCH_SIZE).take_while(|_| !self.monitor.should_stop())
        {
            let steps: Vec<_> = batch
                .par_iter()
                .filter_map(|&feature| self.fit_step(start, feature, max_size))
                .collect();
            for step in steps {
                single_step_count += usize::from(step.added.len() == 1);
                if best_step.as_ref().is_none_or(|incumbent| {
                    score_step(&step) > score_step(incumbent) + GREEDY_TIE_NATS
                }) {
                    best_step = Some(step);
                }
            }
        }
        Some(SubsetStep { is_exact: single_step_count == candidate_count, ..best_step? })
    }
}
