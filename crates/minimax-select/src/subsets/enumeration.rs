//! The approximation guarantee of greedy search, from a fit of every subset.
//!
//! If the information is submodular, M exact greedy steps reach at least 1 − 1/e of the information
//! of the optimal M features (Nemhauser, Wolsey and Fisher). Otherwise the factor is 1 − e^(−γ)
//! (Das and Kempe). The submodularity ratio γ is the minimum, over sets of features, of the sum of
//! their separate gains divided by their joint gain. Both factors require that size is the only
//! constraint. The information is rarely submodular, so this module does not assume that it is.

use maxent_core::{Monitor, Selectable};
use rayon::prelude::*;

use crate::subsets::lazy_greedy::Diminishing;
use crate::subsets::path::SubsetPath;
use crate::subsets::searcher::TIE_NATS;

/// The maximum candidate count of a [`SubsetEnumeration`].
pub const MAX_ENUMERATED_CANDIDATES: usize = 16;

/// The information of all 2ⁿ subsets of an engine's n candidates.
pub struct SubsetEnumeration<'a, Engine> {
    engine: &'a Engine,
    /// Indexed by a mask with one bit per candidate.
    information_nats: Vec<f64>,
}

/// A violation of submodularity: a feature whose gain increases when another is added first.
#[derive(Clone, Debug, PartialEq)]
pub struct SubmodularityViolation {
    /// The feature whose gain increases.
    pub feature: usize,
    /// The features that are already selected, sorted.
    pub given: Vec<usize>,
    /// The gain of `feature` after `given`.
    pub gain_nats: f64,
    /// The feature whose addition increases that gain.
    pub other_feature: usize,
    /// The gain of `feature` after `given` and `other_feature`.
    pub later_gain_nats: f64,
}

/// Iterates over the features in `mask`, in increasing order.
fn iterate_features(mask: usize) -> impl Iterator<Item = usize> {
    (0..MAX_ENUMERATED_CANDIDATES).filter(move |feature| mask >> feature & 1 == 1)
}

impl<'a, Engine: Selectable> SubsetEnumeration<'a, Engine> {
    /// Fits every subset of the candidates of `engine`. Each is one unit of work for `monitor`.
    ///
    /// Returns `None` if there are more than [`MAX_ENUMERATED_CANDIDATES`] candidates, if a subset
    /// has no fit, or if `monitor` cancels.
    pub fn from_engine(engine: &'a Engine, monitor: &dyn Monitor) -> Option<Self> {
        let candidate_count = engine.candidate_count();
        if candidate_count > MAX_ENUMERATED_CANDIDATES {
            return None;
        }
        let compute_information = |mask: usize| {
            monitor.advance_progress(1);
            let features: Vec<usize> = iterate_features(mask).collect();
            let subset = engine.fit_subset(&features, None)?;
            (!monitor.should_stop()).then_some(subset.information_nats)
        };
        let information_nats = (0..1 << candidate_count)
            .into_par_iter()
            .map(compute_information)
            .collect::<Option<_>>()?;
        Some(Self { engine, information_nats })
    }

    /// Returns the information of the optimal subset of at most `size` features.
    pub fn find_optimum_nats(&self, size: usize) -> f64 {
        self.iterate_masks(size).map(|mask| self.information_nats[mask]).fold(0.0, f64::max)
    }

    /// Returns a witness that the information is submodular, to within [`TIE_NATS`].
    ///
    /// # Errors
    ///
    /// If it is not submodular, returns the violation in which a gain increases the most.
    pub fn check_submodularity(&self) -> Result<Diminishing<'a, Engine>, SubmodularityViolation> {
        let full_mask = self.information_nats.len() - 1;
        let mut threshold_nats = TIE_NATS;
        let mut max_violation = None;
        for mask in 0..=full_mask {
            let absent_mask = full_mask & !mask;
            for feature in iterate_features(absent_mask) {
                let gain_nats = self.compute_gain(mask, 1 << feature);
                for other_feature in iterate_features(absent_mask & !(1 << feature)) {
                    let later_gain_nats =
                        self.compute_gain(mask | 1 << other_feature, 1 << feature);
                    if later_gain_nats - gain_nats > threshold_nats {
                        threshold_nats = later_gain_nats - gain_nats + TIE_NATS;
                        max_violation = Some(SubmodularityViolation {
                            feature,
                            given: iterate_features(mask).collect(),
                            gain_nats,
                            other_feature,
                            later_gain_nats,
                        });
                    }
                }
            }
        }
        max_violation.map_or(Ok(Diminishing { engine: self.engine }), Err)
    }

    /// Returns the submodularity ratio for `size` steps: the minimum over every set of fewer than
    /// `size` features, and every addition of at most `size` features to it. It is 1 if the
    /// information is submodular.
    pub fn compute_submodularity_ratio(&self, size: usize) -> f64 {
        let full_mask = self.information_nats.len() - 1;
        let compute_min_ratio = |mask: usize| {
            let absent_mask = full_mask & !mask;
            let submasks = std::iter::successors(Some(absent_mask), |&submask| {
                (submask > 0).then(|| (submask - 1) & absent_mask)
            });
            let compute_ratio = |added_mask: usize| {
                let separate_nats: f64 = iterate_features(added_mask)
                    .map(|feature| self.compute_gain(mask, 1 << feature))
                    .sum();
                let joint_nats = self.compute_gain(mask, added_mask);
                if joint_nats > separate_nats + TIE_NATS { separate_nats / joint_nats } else { 1.0 }
            };
            submasks
                .filter(|submask| submask.count_ones() as usize <= size)
                .map(compute_ratio)
                .fold(1.0, f64::min)
        };
        let masks: Vec<usize> = self.iterate_masks(size.saturating_sub(1)).collect();
        masks.into_par_iter().map(compute_min_ratio).reduce(|| 1.0, f64::min)
    }

    /// Returns 1 − e^(−γ), the fraction of the optimal information that the first `size` features
    /// of `path` are guaranteed to have.
    ///
    /// Returns `None` unless the path has at least `size` features, and its steps were exact and
    /// constrained only by size.
    pub fn compute_greedy_factor(
        &self,
        path: &SubsetPath<Engine::Fit>,
        size: usize,
    ) -> Option<f64> {
        (path.is_exact && size <= path.feature_count())
            .then(|| -(-self.compute_submodularity_ratio(size)).exp_m1())
    }

    fn compute_gain(&self, mask: usize, added_mask: usize) -> f64 {
        (self.information_nats[mask | added_mask] - self.information_nats[mask]).max(0.0)
    }

    /// Iterates over the masks of all subsets of at most `max_size` features.
    fn iterate_masks(&self, max_size: usize) -> impl Iterator<Item = usize> {
        (0..self.information_nats.len()).filter(move |mask| mask.count_ones() as usize <= max_size)
    }
}
