//! Feature pursuit on a maximum coverage problem.

use maxent_core::{Monitor, Pursuable, Silent};
use minimax_select::pursuit::{
    AddedFeature, Pursuit, PursuitSelection, StepMetrics, select_features,
};
use minimax_select::{Fold, PathPoint, Termination};

use crate::engines::CancelAfterPolls;

/// An engine in which a candidate is a bit mask, and its gain is its number of uncovered bits.
struct CoverageModel {
    masks: Vec<u32>,
    covered: u32,
}

impl Pursuable for CoverageModel {
    fn shortlist_candidates(&self, _: usize) -> Vec<usize> {
        (0..self.masks.len()).collect()
    }

    fn estimate_gain(&self, candidate: usize) -> f64 {
        (self.masks[candidate] & !self.covered).count_ones().into()
    }

    fn add(&mut self, candidate: usize) {
        self.covered |= self.masks[candidate];
    }

    fn refit(&mut self, _: &dyn Monitor) {}
}

/// Selects among 30 candidates of one bit each. A bit has 2 nats of information, and only the first
/// 4 have held-out information.
fn select_bits(fixed_size: Option<usize>, monitor: &dyn Monitor) -> PursuitSelection<PathPoint> {
    let folds = Fold::split_blocks(2);
    let create_point = |step: StepMetrics<u32>| {
        assert_eq!(step.initial, [0; 3]);
        PathPoint {
            held_out_nats: Some(step.current[1].min(4).into()),
            ..PathPoint::new(step.size, 2.0 * f64::from(step.current[0]))
        }
    };
    select_features(
        fixed_size,
        &folds,
        monitor,
        |_| CoverageModel { masks: (0..30).map(|bit| 1 << bit).collect(), covered: 0 },
        |model| model.covered.count_ones(),
        create_point,
    )
}

#[test]
fn batch_skips_redundant_candidates() {
    let model = CoverageModel { masks: vec![0b0111, 0b1111, 0b1111, 0b11_0000], covered: 0 };
    let mut pursuit = Pursuit::new(model);
    assert!(pursuit.grow_to_size(3, &Silent));
    let expected =
        [AddedFeature { candidate: 1, gain: 4.0 }, AddedFeature { candidate: 3, gain: 2.0 }];
    assert_eq!(pursuit.added, expected);
    assert!(!pursuit.grow_to_size(3, &Silent));
}

#[test]
fn size_maximises_held_out_information() {
    let selection = select_bits(None, &Silent);
    assert_eq!(selection.path.features, [0, 1, 2, 3]);
    assert_eq!(selection.path.points.last().unwrap().size, 4 + 2 + 10);
    assert_eq!(selection.termination, Termination::BestSize);
}

#[test]
fn batch_gains_sum_to_information() {
    let selection = select_bits(Some(25), &Silent);
    assert_eq!(selection.path.gains, [2.0; 25]);
    assert!(selection.path.points.iter().map(|point| point.size).skip(20).eq([20, 22, 24, 25]));
    assert_eq!(selection.termination, Termination::SizeReached);
}

#[test]
fn pursuit_saturates_below_fixed_size() {
    let selection = select_bits(Some(40), &Silent);
    assert_eq!(selection.path.features.len(), 30);
    assert_eq!(selection.termination, Termination::Saturated);
}

#[test]
fn cancelled_pursuit_discards_incomplete_step() {
    // A step polls once for each of the 3 models, and once afterwards.
    let selection = select_bits(Some(10), &CancelAfterPolls::new(7));
    assert_eq!(selection.path.features, [0]);
    assert_eq!(selection.termination, Termination::Interrupted);
}
