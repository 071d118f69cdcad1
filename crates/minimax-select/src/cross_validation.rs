//! Cross-validation of a selection path.
//!
//! Held-out information is the mean log-likelihood of the test samples minus that under the
//! independent model. The whole selection is repeated in each fold.

use maxent_core::Monitor;
use rayon::prelude::*;

use crate::folds::Fold;
use crate::termination::Termination;

/// Folds run in parallel if each needs less memory than this.
const MAX_PARALLEL_FOLD_BYTES: f64 = 1.5e8;

/// The cost of one fold.
#[derive(Clone, Copy, Debug)]
pub struct FoldCost {
    /// The work that the fold reports to the monitor, or 0 if it is unknown.
    pub work: u64,
    /// The memory that the fold needs. Folds run in parallel if this is below 150 MB.
    pub bytes: f64,
}

/// The held-out information along one fold's path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FoldCurve {
    /// The held-out information, indexed by size from 0.
    pub held_out_nats: Vec<f64>,
    /// [`Termination::RankLimit`] or [`Termination::MixingLimit`] if a failed refit ended the path.
    pub refit_limit: Option<Termination>,
}

impl From<Vec<f64>> for FoldCurve {
    fn from(held_out_nats: Vec<f64>) -> Self {
        Self { held_out_nats, refit_limit: None }
    }
}

/// The held-out information averaged over all folds.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldOutCurve {
    /// The mean, weighted by test sample count, at each size from 0 that every fold reached.
    pub held_out_nats: Vec<f64>,
    /// The minimum final size among the folds that ended with [`Termination::MixingLimit`].
    pub mixing_limit_size: Option<usize>,
}

/// Calls `compute_fold_curve` on each of `folds`, and averages the curves.
///
/// `cost` is the cost of one fold. Returns `None` if `monitor` cancels.
///
/// # Errors
///
/// Returns the error of the first fold for which `compute_fold_curve` fails.
pub fn cross_validate<E: Send>(
    folds: &[Fold],
    cost: FoldCost,
    monitor: &dyn Monitor,
    compute_fold_curve: impl Fn(&Fold) -> Result<FoldCurve, E> + Sync,
) -> Result<Option<HeldOutCurve>, E> {
    monitor.begin_stage("testing on held-out blocks", cost.work * folds.len() as u64);
    let run_fold = |fold: &Fold| {
        if monitor.should_stop() { Ok(FoldCurve::default()) } else { compute_fold_curve(fold) }
    };
    let results: Vec<_> = if cost.bytes < MAX_PARALLEL_FOLD_BYTES {
        folds.par_iter().with_max_len(1).map(run_fold).collect()
    } else {
        folds.iter().map(run_fold).collect()
    };
    let curves = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    if monitor.should_stop() {
        return Ok(None);
    }
    let mixing_limit_size = curves
        .iter()
        .filter(|curve| curve.refit_limit == Some(Termination::MixingLimit))
        .map(|curve| curve.held_out_nats.len().saturating_sub(1))
        .min();
    Ok(Some(HeldOutCurve { held_out_nats: average_curves(folds, &curves), mixing_limit_size }))
}

/// Returns the mean of `curves` over all held-out samples, up to the end of the shortest curve.
fn average_curves(folds: &[Fold], curves: &[FoldCurve]) -> Vec<f64> {
    let point_count = curves.iter().map(|curve| curve.held_out_nats.len()).min().unwrap_or(1);
    let sample_count: usize = folds.iter().map(Fold::count_test_samples).sum();
    let mut means = vec![0.0; point_count];
    for (fold, curve) in folds.iter().zip(curves) {
        let weight = fold.count_test_samples() as f64 / sample_count as f64;
        for (mean, held_out_nats) in means.iter_mut().zip(&curve.held_out_nats) {
            *mean += weight * held_out_nats;
        }
    }
    means
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_ends_with_shortest_curve() {
        let curves = [vec![0.0, 2.0], vec![0.0, 4.0, 8.0]].map(FoldCurve::from);
        assert_eq!(average_curves(&Fold::split_blocks(2), &curves), [0.0, 3.0]);
    }

    #[test]
    fn mean_is_weighted_by_test_sample_count() {
        let folds = Fold::split_by_group(&["a", "a", "a", "b"].map(String::from));
        assert_eq!(average_curves(&folds, &[vec![4.0], vec![8.0]].map(FoldCurve::from)), [5.0]);
    }
}
