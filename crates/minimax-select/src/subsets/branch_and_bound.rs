//! Exact subset selection by branch and bound.
//!
//! A branch consists of the subsets that contain some *forced* features and are contained in a
//! *pool*. None has more information than the whole pool, so a branch is pruned if its pool does
//! not exceed the incumbent. With r features left to select, let f₁ … fᵣ be the pool's unforced
//! features with the highest losses. A subset either contains them all or lacks a first one, fᵢ,
//! which defines child branch i. The largest children lack the features with the highest losses, so
//! they are the most likely to be pruned.
//!
//! The branches and their fits do not depend on thread scheduling, and no subset that could be
//! optimal is pruned, so a completed search is deterministic.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use maxent_core::{Selectable, Subset};
use rayon::prelude::*;

use crate::subsets::path::SubsetPath;
use crate::subsets::searcher::{FeatureLoss, Searcher, TIE_NATS};
use crate::subsets::sets::{contains_feature, merge_features, remove_feature};

/// From this depth, branches are explored sequentially, which limits the stack size.
const MAX_PARALLEL_DEPTH: usize = 24;

/// The best subset found of one size, with an upper bound on every feasible subset of that size.
#[derive(Clone, Debug)]
pub struct BoundedSolution<Fit> {
    /// The best subset found.
    pub best: Subset<Fit>,
    /// The upper bound. It equals the information of `best` if the search completed, and may be
    /// infinite otherwise.
    pub bound_nats: f64,
}

impl<Fit> BoundedSolution<Fit> {
    /// Returns whether it is proven that no feasible subset of this size that has a fit exceeds
    /// `best` by more than [`TIE_NATS`].
    pub fn is_optimal(&self) -> bool {
        self.bound_nats <= self.best.information_nats
    }
}

/// The result of [`Prover::find_smallest_subset`].
#[derive(Clone, Debug)]
pub struct MinimalSolution<Fit> {
    /// The best subset of the smallest size that was found to reach the target.
    pub solution: BoundedSolution<Fit>,
    /// Whether it is proven that no smaller subset reaches the target.
    pub is_proven: bool,
}

/// A branch-and-bound solver for the optimal subsets of an engine. It ignores prerequisites.
pub struct Prover<'a, Engine: Selectable> {
    searcher: Searcher<'a, Engine>,
    root: Branch<Engine::Fit>,
}

/// The subsets that contain `forced` and are contained in `pool`.
struct Branch<Fit> {
    forced: Vec<usize>,
    pool: Vec<usize>,
    /// `None` if the pool has no fit, which happens with rank-deficient data.
    pool_fit: Option<Subset<Fit>>,
    /// The information of the pool or, if it has no fit, the bound of the parent branch.
    bound_nats: f64,
}

impl<'a, Engine: Selectable> Prover<'a, Engine> {
    /// Creates the solver. This fits the set of all candidates, whose information bounds every
    /// search.
    pub fn new(searcher: Searcher<'a, Engine>) -> Self {
        let pool: Vec<usize> = (0..searcher.engine.candidate_count()).collect();
        let pool_fit = searcher.engine.fit_subset(&pool, None);
        let bound_nats = pool_fit.as_ref().map_or(f64::INFINITY, |fit| fit.information_nats);
        Self { searcher, root: Branch { forced: Vec::new(), pool, pool_fit, bound_nats } }
    }

    /// Finds the optimal subset of the size of `start`, which must be feasible and which wins a
    /// tie. If the monitor cancels, the result is the incumbent, with the bound of the unexplored
    /// branches.
    pub fn prove(&self, start: Subset<Engine::Fit>) -> BoundedSolution<Engine::Fit> {
        let start = self.searcher.refine_subset(start);
        let state = SearchState {
            searcher: self.searcher,
            size: start.features.len(),
            pruning_threshold_bits: AtomicU64::new(
                (start.information_nats.max(0.0) + TIE_NATS).to_bits(),
            ),
            acceptance_threshold_nats: start.information_nats + TIE_NATS,
            incumbent: Mutex::new(start),
        };
        let unexplored_nats =
            if state.size == 0 { 0.0 } else { state.explore_branch(&self.root, 0) };
        let best = state.incumbent.into_inner().unwrap_or_else(PoisonError::into_inner);
        let bound_nats = if unexplored_nats > best.information_nats + TIE_NATS {
            unexplored_nats
        } else {
            best.information_nats
        };
        BoundedSolution { best, bound_nats }
    }

    /// Finds the optimal subset of each size from 0 to the length of `path`, which provides the
    /// initial incumbents. The result ends before the first size that has no initial fit.
    ///
    /// `priority_size` is solved first, so that it is the most likely to complete if the monitor
    /// cancels.
    pub fn prove_frontier(
        &self,
        path: &SubsetPath<Engine::Fit>,
        priority_size: usize,
    ) -> Vec<BoundedSolution<Engine::Fit>> {
        let fit_prefix =
            |size: usize| self.searcher.engine.fit_subset(&path.get_prefix(size), None);
        let mut priority_solution = fit_prefix(priority_size).map(|start| self.prove(start));
        let mut solutions: Vec<BoundedSolution<Engine::Fit>> = Vec::new();
        for size in 0..=path.feature_count() {
            if size == priority_size
                && let Some(solution) = priority_solution.take()
            {
                solutions.push(solution);
                continue;
            }
            let extended_optimum = solutions
                .last()
                .and_then(|previous| self.searcher.find_best_step(&previous.best, size))
                .map(|step| step.subset);
            let start = extended_optimum
                .into_iter()
                .chain(fit_prefix(size))
                .max_by(|left, right| left.information_nats.total_cmp(&right.information_nats));
            let Some(start) = start else { break };
            solutions.push(self.prove(start));
        }
        solutions
    }

    /// Finds the smallest subset with at least `target_nats` of information, to within
    /// [`TIE_NATS`]. `start` must reach that target.
    pub fn find_smallest_subset(
        &self,
        target_nats: f64,
        start: Subset<Engine::Fit>,
    ) -> MinimalSolution<Engine::Fit> {
        let engine = self.searcher.engine;
        let reaches_target = |information_nats: f64| information_nats >= target_nats - TIE_NATS;
        let mut best = start;
        let is_proven = loop {
            let weakest = FeatureLoss::zip_losses(&best.features, engine.estimate_losses(&best))
                .into_iter()
                .min_by(|left, right| left.loss_nats.total_cmp(&right.loss_nats));
            let Some(weakest) = weakest else { break true };
            let features = remove_feature(&best.features, weakest.feature);
            let Some(reduced) = engine.fit_subset(&features, Some(&best)) else { break false };
            if reaches_target(reduced.information_nats) {
                best = reduced;
                continue;
            }
            let solution = self.prove(reduced);
            if !reaches_target(solution.best.information_nats) {
                break !reaches_target(solution.bound_nats);
            }
            best = solution.best;
        };
        MinimalSolution { solution: self.prove(best), is_proven }
    }
}

/// The state that the threads of one search share.
struct SearchState<'a, Engine: Selectable> {
    searcher: Searcher<'a, Engine>,
    size: usize,
    /// The information that a subset must exceed to replace the initial incumbent.
    acceptance_threshold_nats: f64,
    incumbent: Mutex<Subset<Engine::Fit>>,
    /// A branch whose bound does not exceed this `f64` is pruned. The bits of non-negative floats
    /// have the same ordering as their values, so `fetch_max` is valid.
    pruning_threshold_bits: AtomicU64,
}

impl<Engine: Selectable> SearchState<'_, Engine> {
    /// Searches `branch`. Returns an upper bound on the subsets that were left unexplored because
    /// the monitor cancelled, or 0 if there are none.
    fn explore_branch(&self, branch: &Branch<Engine::Fit>, depth: usize) -> f64 {
        let Searcher { engine, monitor, .. } = self.searcher;
        if branch.bound_nats <= f64::from_bits(self.pruning_threshold_bits.load(Ordering::Relaxed))
        {
            return 0.0;
        }
        if monitor.should_stop() {
            return branch.bound_nats;
        }
        if branch.pool.len() == self.size {
            if let Some(subset) = &branch.pool_fit
                && self.searcher.is_subset_feasible(&branch.pool)
            {
                self.update_incumbent(subset.clone());
            }
            return 0.0;
        }
        let remaining_count = self.size - branch.forced.len();
        let unforced = self.rank_unforced_features(branch, remaining_count);
        if remaining_count == 1 {
            let warm_start = engine.fit_subset(&branch.forced, None);
            for &feature in unforced.iter().take_while(|_| !monitor.should_stop()) {
                self.evaluate_subset(
                    &merge_features(&branch.forced, &[feature]),
                    warm_start.as_ref(),
                );
            }
            return if monitor.should_stop() { branch.bound_nats } else { 0.0 };
        }
        let top_features = merge_features(&branch.forced, &unforced[..remaining_count]);
        self.evaluate_subset(&top_features, branch.pool_fit.as_ref());

        let children: Vec<_> = (0..remaining_count)
            .rev()
            .filter_map(|index| self.create_child(branch, &unforced[..index], unforced[index]))
            .collect();
        // A cancelled fit is indistinguishable from an infeasible one.
        if monitor.should_stop() {
            return branch.bound_nats;
        }
        let explore_child = |child: Branch<Engine::Fit>| self.explore_branch(&child, depth + 1);
        if depth < MAX_PARALLEL_DEPTH {
            children.into_par_iter().map(explore_child).reduce(|| 0.0, f64::max)
        } else {
            children.into_iter().map(explore_child).fold(0.0, f64::max)
        }
    }

    /// Returns the pool's unforced features in order of decreasing estimated loss. They are in
    /// index order if the pool has no fit, or if `remaining_count` is 1, when all are evaluated
    /// anyway.
    fn rank_unforced_features(
        &self,
        branch: &Branch<Engine::Fit>,
        remaining_count: usize,
    ) -> Vec<usize> {
        let losses = match &branch.pool_fit {
            Some(fit) if remaining_count > 1 => self.searcher.engine.estimate_losses(fit),
            _ => vec![0.0; branch.pool.len()],
        };
        let mut ranking = FeatureLoss::zip_losses(&branch.pool, losses);
        ranking.retain(|entry| !contains_feature(&branch.forced, entry.feature));
        ranking.sort_by(|left, right| right.loss_nats.total_cmp(&left.loss_nats));
        ranking.into_iter().map(|entry| entry.feature).collect()
    }

    /// Creates the child of `parent` that also forces `included` and lacks `excluded`. Returns
    /// `None` if its forced features are infeasible.
    fn create_child(
        &self,
        parent: &Branch<Engine::Fit>,
        included: &[usize],
        excluded: usize,
    ) -> Option<Branch<Engine::Fit>> {
        let forced = merge_features(&parent.forced, included);
        if !self.searcher.is_subset_feasible(&forced) {
            return None;
        }
        let pool = remove_feature(&parent.pool, excluded);
        let pool_fit = if self.searcher.monitor.should_stop() {
            None
        } else {
            self.searcher.engine.fit_subset(&pool, parent.pool_fit.as_ref())
        };
        let bound_nats = pool_fit.as_ref().map_or(parent.bound_nats, |fit| fit.information_nats);
        Some(Branch { forced, pool, pool_fit, bound_nats })
    }

    /// Fits `features` if they are feasible, and updates the incumbent.
    fn evaluate_subset(&self, features: &[usize], warm_start: Option<&Subset<Engine::Fit>>) {
        if self.searcher.is_subset_feasible(features)
            && let Some(subset) = self.searcher.engine.fit_subset(features, warm_start)
        {
            self.update_incumbent(subset);
        }
    }

    /// Replaces the incumbent if `subset` is better. The lexicographically smaller wins a tie.
    fn update_incumbent(&self, subset: Subset<Engine::Fit>) {
        if subset.information_nats > self.acceptance_threshold_nats {
            let threshold_nats = (subset.information_nats - TIE_NATS).max(0.0);
            self.pruning_threshold_bits.fetch_max(threshold_nats.to_bits(), Ordering::Relaxed);
            let mut incumbent = self.incumbent.lock().unwrap_or_else(PoisonError::into_inner);
            if (subset.information_nats, &incumbent.features)
                > (incumbent.information_nats, &subset.features)
            {
                *incumbent = subset;
            }
        }
    }
}
