//! The penalised conditional likelihood, as an [`Inference`] for the dual solver.
//!
//! With each feature measured relative to its value at the row's label, every target is 0 and the
//! mean of ln Z over the rows is the loss. The ridge adds ½·penalty·λ² for each multiplier.

mod covariance;
mod preconditioner;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use faer::Mat;
use maxent_core::Monitor;
use maxent_core::dual::{self, Inference, SolverStatus};
use maxent_core::vector::{AlignedVec, dot};
use rayon::prelude::*;

use self::covariance::DenseCovariance;
use self::preconditioner::DiagonalPreconditioner;
pub(crate) use self::preconditioner::VARIANCE_EPSILON;
use crate::design::DesignMatrix;
use crate::softmax::SoftmaxLoss;

/// The tolerance on each constraint, per sample and in units of the feature's scale.
pub(crate) const CONSTRAINT_TOLERANCE: f64 = 1e-8;
/// The approximate number of scores in a parallel task of [`Likelihood::map_probabilities`].
const SCORES_PER_TASK: usize = 16_384;
/// The minimum width at which covariance products use `f32`.
const MIN_F32_WIDTH: usize = 8;
/// Smaller probabilities are flushed to 0 in `f32`, because subnormal arithmetic is slow.
const MIN_F32_PROBABILITY: f64 = 1e-20;

/// The loss, entropy and constraint error of a fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitMetrics {
    /// The sum of −ln P(label) over the training rows.
    pub loss_nats: f64,
    /// The minimised objective: `loss_nats` plus the ridge penalty.
    pub objective_nats: f64,
    /// The entropy of the class under the model, averaged over the training rows.
    pub conditional_entropy_nats: f64,
    /// The sum of −ln P(label) over the held-out rows.
    pub held_out_loss_nats: f64,
    /// The maximum difference between a feature's model mean and its data mean, excluding the
    /// difference due to the ridge.
    pub max_constraint_error: f64,
    /// The termination status of the solver.
    pub status: SolverStatus,
}

/// The result of [`Likelihood::solve_dual`].
pub(crate) struct Fit {
    pub multipliers: Vec<f64>,
    /// The class probabilities of each row at `multipliers`.
    pub probabilities: AlignedVec,
    pub metrics: FitMetrics,
}

/// Buffers with one element per multiplier, and one per score.
struct Scratch {
    multipliers: AlignedVec,
    scores: AlignedVec,
}

/// The objective of one fit, with its state at the last evaluated multipliers.
pub(crate) struct Likelihood<'a> {
    design: DesignMatrix<'a>,
    loss: &'a SoftmaxLoss<'a>,
    /// The ridge penalty of each feature.
    penalties: &'a [f64],
    /// Whether the first feature is 1 in every row.
    has_intercept: bool,
    total_weight: f64,
    probabilities: AlignedVec,
    scratch: Mutex<Scratch>,
    /// Computed from `probabilities` on first use.
    preconditioner: OnceLock<DiagonalPreconditioner>,
    /// Converted from `probabilities` on first use.
    probabilities_f32: OnceLock<Vec<f32>>,
    metrics: FitMetrics,
}

impl<'a> Likelihood<'a> {
    /// Creates the objective with one element of `penalties` per feature of `design`.
    pub fn new(
        design: DesignMatrix<'a>,
        loss: &'a SoftmaxLoss<'a>,
        penalties: &'a [f64],
        has_intercept: bool,
    ) -> Self {
        let multiplier_count = design.features.len() * design.width;
        let score_count = design.row_count * design.width;
        Self {
            design,
            loss,
            penalties,
            has_intercept,
            total_weight: loss.weights.iter().sum(),
            probabilities: AlignedVec::zeros(score_count),
            scratch: Mutex::new(Scratch {
                multipliers: AlignedVec::zeros(multiplier_count),
                scores: AlignedVec::zeros(score_count),
            }),
            preconditioner: OnceLock::new(),
            probabilities_f32: OnceLock::new(),
            metrics: FitMetrics {
                loss_nats: 0.0,
                objective_nats: 0.0,
                conditional_entropy_nats: 0.0,
                held_out_loss_nats: 0.0,
                max_constraint_error: 0.0,
                status: SolverStatus::NoProgress,
            },
        }
    }

    /// Minimises the objective from `initial_multipliers`, to a constraint error of `tolerance`.
    pub fn solve_dual(
        mut self,
        initial_multipliers: Vec<f64>,
        tolerance: f64,
        monitor: &dyn Monitor,
    ) -> Fit {
        let targets = vec![0.0; initial_multipliers.len()];
        let solution = dual::solve(&mut self, &targets, initial_multipliers, tolerance, monitor);
        let max_constraint_error = solution.max_constraint_error;
        let status = match solution.status {
            // With a ridge the optimum is finite, regardless of the length of the last step.
            SolverStatus::Boundary if self.is_regularized() => SolverStatus::Converged,
            SolverStatus::NoProgress if max_constraint_error <= CONSTRAINT_TOLERANCE => {
                SolverStatus::Converged
            }
            status => status,
        };
        Fit {
            multipliers: solution.multipliers,
            probabilities: self.probabilities,
            metrics: FitMetrics { status, max_constraint_error, ..self.metrics },
        }
    }

    /// Returns whether every feature except the intercept has a positive penalty.
    fn is_regularized(&self) -> bool {
        self.penalties.iter().skip(usize::from(self.has_intercept)).all(|&penalty| penalty > 0.0)
    }

    fn lock_scratch(&self) -> MutexGuard<'_, Scratch> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the unpenalised Hessian times `direction` in `f32`, which halves the memory traffic.
    ///
    /// The product only determines a step direction, and the ridge bounds the effect of its error.
    fn multiply_hessian_f32(&self, direction: &[f64], scratch: &mut Scratch) -> Vec<f64> {
        let multipliers = reinterpret_as_f32(&mut scratch.multipliers);
        let score_deltas = reinterpret_as_f32(&mut scratch.scores);
        let round_probability = |&probability: &f64| {
            if probability < MIN_F32_PROBABILITY { 0.0 } else { probability as f32 }
        };
        let probabilities = self
            .probabilities_f32
            .get_or_init(|| self.probabilities.iter().map(round_probability).collect());
        for (multiplier, &component) in multipliers.iter_mut().zip(direction) {
            *multiplier = component as f32;
        }
        self.design.compute_sparse_scores(multipliers, score_deltas, |offset, deltas| {
            let first_row = offset / self.loss.stride;
            self.loss.multiply_by_hessian(first_row, &probabilities[offset..], deltas);
        });
        let sums = multipliers;
        self.design.compute_sparse_feature_sums::<false, _>(score_deltas, sums);
        sums.iter().map(|&sum| sum.into()).collect()
    }

    /// Fills the score buffer in parallel by `map_chunk(first_row, probabilities, output)`, and
    /// returns the locked buffers.
    fn map_probabilities(
        &self,
        map_chunk: impl Fn(usize, &[f64], &mut [f64]) + Sync,
    ) -> MutexGuard<'_, Scratch> {
        let mut scratch = self.lock_scratch();
        let stride = self.loss.stride;
        let chunk_length = SCORES_PER_TASK.next_multiple_of(stride);
        scratch
            .scores
            .par_chunks_mut(chunk_length)
            .zip(self.probabilities.par_chunks(chunk_length))
            .enumerate()
            .for_each(|(index, (output, probabilities))| {
                map_chunk(index * chunk_length / stride, probabilities, output);
            });
        scratch
    }

    /// Returns (`sums` + penalty·`multipliers`) divided by the total row weight.
    fn to_penalized_means(&self, mut sums: Vec<f64>, multipliers: &[f64]) -> Vec<f64> {
        let width = self.design.width;
        let inverse_weight = self.total_weight.recip();
        let features = sums.chunks_exact_mut(width).zip(multipliers.chunks_exact(width));
        for ((sums, multipliers), penalty) in features.zip(self.penalties) {
            for (sum, multiplier) in sums.iter_mut().zip(multipliers) {
                *sum = inverse_weight * (*sum + penalty * multiplier);
            }
        }
        sums
    }

    fn build_preconditioner(&self) -> DiagonalPreconditioner {
        let scratch = self.map_probabilities(|first_row, probabilities, variances| {
            self.loss.compute_variances(first_row, probabilities, variances);
        });
        let mut preconditioner =
            DiagonalPreconditioner::new(&self.design, &scratch.scores, self.has_intercept);
        let ones = vec![1.0; preconditioner.variances.len()];
        preconditioner.variances = self.to_penalized_means(preconditioner.variances, &ones);
        preconditioner
    }
}

/// Reuses the first half of `buffer` as the same number of `f32` elements.
fn reinterpret_as_f32(buffer: &mut [f64]) -> &mut [f32] {
    let length = buffer.len();
    &mut bytemuck::cast_slice_mut(buffer)[..length]
}

impl Inference for Likelihood<'_> {
    fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64 {
        let loss = self.loss;
        let chunk_losses =
            self.design.compute_scores(multipliers, &mut self.probabilities, |offset, scores| {
                loss.apply_softmax(offset / loss.stride, scores)
            });
        let loss_nats: f64 = chunk_losses.iter().map(|chunk| chunk.training_nats).sum();
        let held_out_loss_nats = chunk_losses.iter().map(|chunk| chunk.held_out_nats).sum();
        let scratch = self.map_probabilities(|first_row, probabilities, residuals| {
            loss.compute_residuals(first_row, probabilities, residuals);
        });
        let gradient = self.design.compute_feature_sums::<false>(&scratch.scores);
        drop(scratch);
        let penalized_square_norm: f64 = multipliers
            .chunks_exact(self.design.width)
            .zip(self.penalties)
            .map(|(multipliers, penalty)| penalty * dot(multipliers, multipliers))
            .sum();
        let entropy_nats = (loss_nats - dot(multipliers, &gradient)) / self.total_weight;
        self.metrics = FitMetrics {
            loss_nats,
            objective_nats: loss_nats + penalized_square_norm / 2.0,
            conditional_entropy_nats: entropy_nats.max(0.0),
            held_out_loss_nats,
            ..self.metrics
        };
        averages.copy_from_slice(&self.to_penalized_means(gradient, multipliers));
        self.preconditioner = OnceLock::new();
        self.probabilities_f32 = OnceLock::new();
        self.metrics.objective_nats / self.total_weight
    }

    fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
        let scratch = &mut *self.lock_scratch();
        let design = &self.design;
        if design.width >= MIN_F32_WIDTH && !design.has_dense_features() && self.is_regularized() {
            let sums = self.multiply_hessian_f32(direction, scratch);
            return self.to_penalized_means(sums, direction);
        }
        // The kernels are faster on an aligned copy.
        scratch.multipliers.copy_from_slice(direction);
        design.compute_scores(&scratch.multipliers, &mut scratch.scores, |offset, deltas| {
            let first_row = offset / self.loss.stride;
            self.loss.multiply_by_hessian(first_row, &self.probabilities[offset..], deltas);
        });
        self.to_penalized_means(design.compute_feature_sums::<false>(&scratch.scores), direction)
    }

    fn compute_covariance(&self) -> Option<Mat<f64>> {
        let covariance = DenseCovariance {
            design: &self.design,
            loss: self.loss,
            probabilities: &self.probabilities,
            penalties: self.penalties,
        };
        if covariance.is_efficient() { covariance.compute_matrix(self.total_weight) } else { None }
    }

    fn apply_preconditioner(&self, residual: &[f64], damping: f64) -> Vec<f64> {
        let preconditioner = self.preconditioner.get_or_init(|| self.build_preconditioner());
        preconditioner.compute_step(residual, damping)
    }
}
