//! Cross-validated feature pursuit: one pursuit on all samples, and one per fold in lockstep.

use std::ops::Range;

use maxent_core::{Monitor, Pursuable};
use rayon::prelude::*;

use crate::folds::Fold;
use crate::path::{PathPoint, SelectionPath};
use crate::pursuit::forward::Pursuit;
use crate::termination::Termination;

/// A step adds one feature per this many features of the model, and at least one.
const FEATURES_PER_ADDITION: usize = 10;
/// A size is tied with the best if its held-out information is within this fraction of the maximum.
const HELD_OUT_TOLERANCE: f64 = 0.002;
/// The path continues past the best size by half of that size, plus this many features.
const MIN_OVERSHOOT: usize = 10;

/// The metrics of one size that [`select_features`] needs. Both must have the same unit, which is
/// then the unit of the gains.
pub trait PursuitPoint {
    /// Returns the information of the model of all samples.
    fn information(&self) -> f64;

    /// Returns the cross-validated information, or `None` if there are no folds.
    fn held_out_information(&self) -> Option<f64>;
}

impl PursuitPoint for PathPoint {
    fn information(&self) -> f64 {
        self.information_nats
    }

    fn held_out_information(&self) -> Option<f64> {
        self.held_out_nats
    }
}

/// The metrics of every model after a step. In each slice, index 0 is the model of all samples and
/// index 1 + i is the model of fold i.
#[derive(Debug)]
pub struct StepMetrics<'a, Metrics> {
    /// The feature count of the model of all samples.
    pub size: usize,
    /// The metrics at size 0.
    pub initial: &'a [Metrics],
    /// The metrics after this step.
    pub current: &'a [Metrics],
}

/// The result of [`select_features`].
#[derive(Clone, Debug, PartialEq)]
pub struct PursuitSelection<Point> {
    /// The selected candidates, with a point for size 0 and for each step. The features of a step
    /// divide its gain in proportion to their estimates.
    pub path: SelectionPath<usize, Point>,
    /// [`Termination::SizeReached`], [`Termination::Saturated`], [`Termination::BestSize`] or
    /// [`Termination::Interrupted`].
    pub termination: Termination,
}

/// The held-out information at one size.
struct HeldOutScore {
    size: usize,
    information: f64,
}

/// Selects `fixed_size` features or, if it is `None`, the number that is best on `folds`.
///
/// - `folds` may be empty if `fixed_size` is set.
/// - `create_engine` returns a model with no features that holds out the given ranges of samples.
///   The list is empty for the model of all samples.
/// - `read_metrics` returns the metrics of one fitted model.
/// - `create_point` combines the metrics of all models into the point of one size.
///
/// Each feature is one unit of work for `monitor`. If it cancels, the incomplete step is discarded.
pub fn select_features<Engine: Pursuable, Metrics, Point: PursuitPoint>(
    fixed_size: Option<usize>,
    folds: &[Fold],
    monitor: &dyn Monitor,
    create_engine: impl Fn(&[Range<usize>]) -> Engine + Sync,
    read_metrics: impl Fn(&Engine) -> Metrics,
    create_point: impl Fn(StepMetrics<Metrics>) -> Point,
) -> PursuitSelection<Point> {
    monitor.begin_stage("choosing features", fixed_size.unwrap_or(0) as u64);
    let test_sets: Vec<&[Range<usize>]> =
        std::iter::once(&[][..]).chain(folds.iter().map(|fold| fold.test.as_slice())).collect();
    let mut pursuits: Vec<Pursuit<Engine>> =
        test_sets.par_iter().map(|test_set| Pursuit::new(create_engine(test_set))).collect();
    let read_all_metrics = |pursuits: &[Pursuit<Engine>]| -> Vec<Metrics> {
        pursuits.iter().map(|pursuit| read_metrics(&pursuit.engine)).collect()
    };
    let initial = read_all_metrics(&pursuits);
    let mut point = create_point(StepMetrics { size: 0, initial: &initial, current: &initial });
    let mut path = SelectionPath { features: Vec::new(), gains: Vec::new(), points: Vec::new() };
    let mut scores = Vec::new();
    let termination = loop {
        let size = path.features.len();
        let information = point.information();
        scores
            .push(HeldOutScore { size, information: point.held_out_information().unwrap_or(0.0) });
        path.points.push(point);
        match fixed_size {
            Some(fixed_size) if size >= fixed_size => break Termination::SizeReached,
            None if is_past_best_size(&scores) => break Termination::BestSize,
            _ => {}
        }
        let next_size =
            (size + (size / FEATURES_PER_ADDITION).max(1)).min(fixed_size.unwrap_or(usize::MAX));
        let has_grown: Vec<bool> = pursuits
            .par_iter_mut()
            .with_max_len(1)
            .map(|pursuit| pursuit.grow_to_size(next_size, monitor))
            .collect();
        if monitor.should_stop() {
            break Termination::Interrupted;
        }
        if !has_grown[0] {
            break if fixed_size.is_some() {
                Termination::Saturated
            } else {
                Termination::BestSize
            };
        }
        let added = &pursuits[0].added[size..];
        let current = read_all_metrics(&pursuits);
        point = create_point(StepMetrics {
            size: size + added.len(),
            initial: &initial,
            current: &current,
        });
        let total_estimate: f64 = added.iter().map(|feature| feature.gain).sum();
        let scale = (point.information() - information).max(0.0) / total_estimate;
        path.features.extend(added.iter().map(|feature| feature.candidate));
        path.gains.extend(added.iter().map(|feature| scale * feature.gain));
        monitor.advance_progress(added.len() as u64);
    };
    if fixed_size.is_none() {
        path.truncate_features(find_best_size(&scores));
    }
    PursuitSelection { path, termination }
}

/// Returns the smallest size whose held-out information is tied with the maximum.
fn find_best_size(scores: &[HeldOutScore]) -> usize {
    let max_information = scores.iter().map(|score| score.information).fold(0.0, f64::max);
    scores
        .iter()
        .find(|score| score.information >= (1.0 - HELD_OUT_TOLERANCE) * max_information)
        .map_or(0, |score| score.size)
}

/// Returns whether the last of `scores` is far enough past the best size to stop.
fn is_past_best_size(scores: &[HeldOutScore]) -> bool {
    let best_size = find_best_size(scores);
    scores.last().is_some_and(|last| last.size >= best_size + best_size / 2 + MIN_OVERSHOOT)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_score(size: usize, information: f64) -> HeldOutScore {
        HeldOutScore { size, information }
    }

    #[test]
    fn best_size_ignores_increase_within_tolerance() {
        let scores = [make_score(0, 0.0), make_score(4, 1.0), make_score(9, 1.001)];
        assert_eq!(find_best_size(&scores), 4);
        assert!(!is_past_best_size(&scores));
    }

    #[test]
    fn negative_held_out_information_selects_size_zero() {
        let scores = [make_score(0, 0.0), make_score(4, -1.0), make_score(10, -0.1)];
        assert_eq!(find_best_size(&scores), 0);
        assert!(is_past_best_size(&scores));
    }
}
