//! Feature induction: a classifier that supports forward selection of its features.

use std::ops::Range;

use maxent_core::simd::{self, Arch};
use maxent_core::vector::{AlignedVec, add_scaled};
use maxent_core::{Monitor, Pursuable, Silent};
use rayon::prelude::*;

use crate::gain::GainObjective;
use crate::likelihood::{Fit, FitMetrics, VARIANCE_EPSILON};
use crate::softmax::SoftmaxLoss;
use crate::task::Task;
use crate::tilt::Tilt;

/// The constraint tolerance of a refit, summed over the rows.
const SUMMED_REFIT_TOLERANCE: f64 = 0.1;
/// The upper bound on that tolerance per row.
const MAX_REFIT_TOLERANCE: f64 = 1e-4;
/// The constraint tolerance per row of the model without features.
const NULL_MODEL_TOLERANCE: f64 = 1e-9;
/// A gain up to this, summed over the rows, is an artefact of the refit tolerance.
const MIN_GAIN_NATS: f64 = 1e-7;
/// The lower bound on a feature's centred variance, as a fraction of its second moment.
const MIN_CENTERED_VARIANCE_FRACTION: f64 = 0.02;
/// Damping limits the step behind a quadratic gain estimate to this length.
const MAX_ESTIMATED_STEP: f64 = 3.0;
/// The maximum number of parallel tasks that estimate gains.
const MAX_TASK_COUNT: usize = 64;

/// The state of forward selection among the candidates of a [`Task`].
///
/// Gains are in nats, summed over the training rows.
pub struct Induction<'a> {
    task: &'a Task<'a>,
    loss: SoftmaxLoss<'a>,
    /// The selected candidates, in order.
    features: Vec<usize>,
    /// For each candidate, whether it is unselected and not a duplicate of an earlier candidate.
    is_available: Vec<bool>,
    /// The ridge penalties of the intercept and of `features`.
    penalties: Vec<f64>,
    /// The last refit, with the multipliers and probabilities updated for later additions.
    fit: Fit,
    /// The variances at the last refit.
    variances: ScoreVariances,
}

/// The diagonal of the Hessian of the loss with respect to the scores.
struct ScoreVariances {
    /// One variance per score of each row.
    by_row: AlignedVec,
    /// Their sums over the rows.
    totals: Vec<f64>,
}

impl ScoreVariances {
    fn new(loss: &SoftmaxLoss, probabilities: &[f64]) -> Self {
        let mut by_row = AlignedVec::zeros(probabilities.len());
        loss.compute_variances(0, probabilities, &mut by_row);
        let mut totals = vec![0.0; loss.stride];
        for row in by_row.chunks_exact(loss.stride) {
            add_scaled(&mut totals, 1.0, row);
        }
        Self { by_row, totals }
    }

    /// Returns a feature's variance in `lane` given the intercept, from its first two moments.
    #[inline(always)]
    fn center_variance(&self, lane: usize, first_moment: f64, second_moment: f64) -> f64 {
        let explained = first_moment * first_moment / (self.totals[lane] + VARIANCE_EPSILON);
        (second_moment - explained).max(MIN_CENTERED_VARIANCE_FRACTION * second_moment)
    }
}

/// A candidate with a value that ranks its gain.
struct GainEstimate {
    gain: f64,
    candidate: usize,
}

impl<'a> Induction<'a> {
    /// Fits the model of `task` without features, excluding the row ranges in `held_out`.
    ///
    /// A class whose rows are all held out keeps them as training rows, because the model could not
    /// otherwise predict it.
    pub fn new(task: &'a Task<'a>, held_out: &[Range<usize>]) -> Self {
        let labels = task.labels();
        let mut training_row_counts = task.count_rows_by_class();
        let mut weights = vec![1.0; labels.len()];
        for row in held_out.iter().flat_map(|range| range.start..range.end.min(labels.len())) {
            // Ranges may overlap.
            if weights[row] > 0.0 {
                weights[row] = 0.0;
                training_row_counts[labels[row] as usize] -= 1;
            }
        }
        for (weight, &label) in weights.iter_mut().zip(labels) {
            if training_row_counts[label as usize] == 0 {
                *weight = 1.0;
            }
        }
        let loss = task.create_loss(weights);
        let penalties = vec![0.0];
        let intercepts = loss.compute_null_intercepts();
        let fit =
            task.solve_dual(&loss, &[], &penalties, intercepts, NULL_MODEL_TOLERANCE, &Silent);
        let is_available = task
            .candidates
            .representatives
            .iter()
            .enumerate()
            .map(|(candidate, &representative)| candidate == representative)
            .collect();
        let variances = ScoreVariances::new(&loss, &fit.probabilities);
        Self { task, loss, features: Vec::new(), is_available, penalties, fit, variances }
    }

    /// Returns the metrics of the last refit.
    pub fn metrics(&self) -> FitMetrics {
        self.fit.metrics
    }

    fn create_objective(&self, candidate: usize) -> GainObjective<'_> {
        GainObjective {
            feature: self.task.candidates.values.get_vector(candidate),
            penalty: self.task.compute_penalty(candidate),
            loss: &self.loss,
            probabilities: &self.fit.probabilities,
        }
    }

    /// Returns damped quadratic estimates of the gains of the available `candidates`.
    fn estimate_gains(&self, candidates: Range<usize>, residuals: &[f64]) -> Vec<GainEstimate> {
        let mut lane_gains = vec![0.0; self.loss.stride];
        let mut second_moments = vec![0.0; self.loss.stride];
        let mut estimates = Vec::with_capacity(candidates.len());
        simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || {
                for candidate in candidates.clone().filter(|&index| self.is_available[index]) {
                    let GainObjective { feature, penalty, .. } = self.create_objective(candidate);
                    // `lane_gains` holds the gradient until the loop overwrites it.
                    feature.multiply_matrix::<false, _>(residuals, &mut lane_gains);
                    feature.multiply_matrix::<true, _>(&self.variances.by_row, &mut second_moments);
                    // An indicator's two moments are equal. Other features are left uncentred.
                    let moment_ratio = f64::from(feature.is_indicator());
                    for (lane, (gain, &second_moment)) in
                        lane_gains.iter_mut().zip(&second_moments).enumerate()
                    {
                        let derivative = *gain;
                        let first_moment = moment_ratio * second_moment;
                        let variance =
                            self.variances.center_variance(lane, first_moment, second_moment);
                        let damping = derivative.abs() / MAX_ESTIMATED_STEP;
                        let curvature = variance + penalty + damping + VARIANCE_EPSILON;
                        *gain = derivative * (derivative / curvature);
                    }
                    estimates.push(GainEstimate { gain: lane_gains.iter().sum(), candidate });
                }
            },
        );
        estimates
    }
}

impl Pursuable for Induction<'_> {
    fn shortlist_candidates(&self, count: usize) -> Vec<usize> {
        let mut residuals = AlignedVec::zeros(self.fit.probabilities.len());
        self.loss.compute_residuals(0, &self.fit.probabilities, &mut residuals);
        let candidate_count = self.is_available.len();
        let candidates_per_task = candidate_count.div_ceil(MAX_TASK_COUNT).max(1);
        let mut estimates: Vec<_> = (0..candidate_count)
            .into_par_iter()
            .step_by(candidates_per_task)
            .with_max_len(1)
            .flat_map_iter(|start| {
                let end = candidate_count.min(start + candidates_per_task);
                self.estimate_gains(start..end, &residuals)
            })
            .collect();
        if count < estimates.len() {
            estimates.select_nth_unstable_by(count, |left, right| {
                right.gain.total_cmp(&left.gain).then(left.candidate.cmp(&right.candidate))
            });
        }
        estimates.into_iter().take(count).map(|estimate| estimate.candidate).collect()
    }

    fn estimate_gain(&self, candidate: usize) -> f64 {
        if self.is_available.get(candidate) != Some(&true) {
            return 0.0;
        }
        let objective = self.create_objective(candidate);
        let mut first_moments = vec![0.0; self.loss.stride];
        let mut second_moments = vec![0.0; self.loss.stride];
        objective.feature.multiply_matrix::<false, _>(&self.variances.by_row, &mut first_moments);
        objective.feature.multiply_matrix::<true, _>(&self.variances.by_row, &mut second_moments);
        // A feature that is nonzero in many rows gains more when the intercept is also refitted,
        // by the ratio of its uncentred to its centred curvature.
        let centered_variance: f64 = (0..self.loss.stride)
            .map(|lane| {
                self.variances.center_variance(lane, first_moments[lane], second_moments[lane])
            })
            .sum();
        let second_moment: f64 = second_moments.iter().sum();
        let intercept_correction = (second_moment + objective.penalty + VARIANCE_EPSILON)
            / (centered_variance + objective.penalty + VARIANCE_EPSILON);
        let gain = objective.maximize_gain().gain;
        if gain > MIN_GAIN_NATS { intercept_correction * gain } else { 0.0 }
    }

    fn add(&mut self, candidate: usize) {
        if self.is_available.get(candidate) != Some(&true) {
            return;
        }
        let multipliers = self.create_objective(candidate).maximize_gain().multipliers;
        let stride = self.loss.stride;
        let feature = self.task.candidates.values.get_vector(candidate);
        let mut tilt = Tilt::new(&multipliers);
        for chunk in feature.iter_chunks(tilt.chunk_row_count()) {
            tilt.tilt_chunk(chunk, &self.fit.probabilities);
            for (&row, tilted) in chunk.indices.iter().zip(tilt.iter_rows()) {
                self.fit.probabilities[row as usize * stride..][..stride]
                    .copy_from_slice(tilted.probabilities);
            }
        }
        self.is_available[candidate] = false;
        self.features.push(candidate);
        self.penalties.push(self.task.compute_penalty(candidate));
        self.fit.multipliers.extend(multipliers);
    }

    fn refit(&mut self, monitor: &dyn Monitor) {
        let warm_start = std::mem::take(&mut self.fit.multipliers);
        let row_count = self.loss.labels.len();
        let tolerance = (SUMMED_REFIT_TOLERANCE / row_count as f64).min(MAX_REFIT_TOLERANCE);
        self.fit = self.task.solve_dual(
            &self.loss,
            &self.features,
            &self.penalties,
            warm_start,
            tolerance,
            monitor,
        );
        self.variances = ScoreVariances::new(&self.loss, &self.fit.probabilities);
    }
}
