//! The softmax cross-entropy loss, and its derivatives with respect to the class scores.

use std::ops::Range;

use maxent_core::simd::{self, Arch};
use maxent_core::vector::{dot, exponentiate, max_value};
use pulp::{Simd, WithSimd};

use crate::error::ConditionalError;
use crate::sparse::Real;

/// The labels and weights of the rows, and the layout of their scores.
///
/// Methods with a `first_row` parameter process consecutive rows, starting at that index.
#[derive(Clone, Debug)]
pub(crate) struct SoftmaxLoss<'a> {
    pub class_count: usize,
    /// The number of scores per row. A single score is that of the second of two classes, and the
    /// first class scores 0. Scores beyond `class_count` are padding.
    pub stride: usize,
    pub labels: &'a [u32],
    /// 1 for a training row, and 0 for a held-out row.
    pub weights: Vec<f64>,
}

/// Sums of −ln P(label).
#[derive(Clone, Copy, Debug)]
pub(crate) struct LossSums {
    pub training_nats: f64,
    pub held_out_nats: f64,
}

/// Returns the number of scores per row for `class_count` classes, padded for the SIMD kernels.
pub(crate) fn choose_stride(class_count: usize) -> usize {
    match class_count {
        ..=2 => 1,
        3..=4 => 4,
        _ => class_count.next_multiple_of(8),
    }
}

/// Checks that `labels` has `row_count` elements, each below `class_count`.
pub(crate) fn check_labels(
    labels: &[u32],
    row_count: usize,
    class_count: usize,
) -> Result<(), ConditionalError> {
    if labels.len() != row_count {
        let actual = labels.len();
        return Err(ConditionalError::LabelCountMismatch { expected: row_count, actual });
    }
    if let Some(row) = labels.iter().position(|&label| label as usize >= class_count) {
        return Err(ConditionalError::LabelOutOfRange { row, label: labels[row], class_count });
    }
    Ok(())
}

impl SoftmaxLoss<'_> {
    /// Returns the optimal intercepts of the model without features.
    pub fn compute_null_intercepts(&self) -> Vec<f64> {
        let mut class_weights = vec![0.0_f64; self.class_count];
        for (&label, weight) in self.labels.iter().zip(&self.weights) {
            class_weights[label as usize] += weight;
        }
        let first_class = usize::from(self.stride == 1);
        class_weights[first_class..].iter().map(|weight| (weight / class_weights[0]).ln()).collect()
    }

    /// Converts `scores` to probabilities in place, and returns the loss of those rows.
    pub fn apply_softmax(&self, first_row: usize, scores: &mut [f64]) -> LossSums {
        Arch::new().dispatch(SoftmaxKernel { loss: self, first_row, scores })
    }

    /// Writes the gradient of the loss with respect to the scores to `residuals`.
    pub fn compute_residuals(
        &self,
        first_row: usize,
        probabilities: &[f64],
        residuals: &mut [f64],
    ) {
        let rows =
            residuals.chunks_exact_mut(self.stride).zip(probabilities.chunks_exact(self.stride));
        for (row, (residuals, probabilities)) in (first_row..).zip(rows) {
            let weight = self.weights[row];
            if self.stride == 1 {
                residuals[0] = weight * (probabilities[0] - f64::from(self.labels[row]));
            } else {
                for (residual, probability) in residuals.iter_mut().zip(probabilities) {
                    *residual = weight * probability;
                }
                residuals[self.labels[row] as usize] -= weight;
            }
        }
    }

    /// Writes the diagonal of the Hessian with respect to the scores to `variances`.
    pub fn compute_variances(
        &self,
        first_row: usize,
        probabilities: &[f64],
        variances: &mut [f64],
    ) {
        let weights = &self.weights[first_row..];
        if self.stride == 1 {
            for ((variance, probability), weight) in
                variances.iter_mut().zip(probabilities).zip(weights)
            {
                *variance = weight * probability * (1.0 - probability);
            }
            return;
        }
        let rows =
            variances.chunks_exact_mut(self.stride).zip(probabilities.chunks_exact(self.stride));
        for (weight, (variances, probabilities)) in weights.iter().zip(rows) {
            for (variance, probability) in variances.iter_mut().zip(probabilities) {
                *variance = weight * probability * (1.0 - probability);
            }
        }
    }

    /// Multiplies `score_deltas` in place by the Hessian with respect to the scores.
    pub fn multiply_by_hessian<T: Real>(
        &self,
        first_row: usize,
        probabilities: &[T],
        score_deltas: &mut [T],
    ) {
        let stride = self.stride;
        let weights = &self.weights[first_row..];
        simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || {
                if stride == 1 {
                    for ((delta, &probability), &weight) in
                        score_deltas.iter_mut().zip(probabilities).zip(weights)
                    {
                        let complement = T::from_f64(1.0) - probability;
                        *delta = *delta * T::from_f64(weight) * probability * complement;
                    }
                    return;
                }
                let rows =
                    score_deltas.chunks_exact_mut(stride).zip(probabilities.chunks_exact(stride));
                for ((deltas, probabilities), &weight) in rows.zip(weights) {
                    let mean = dot(deltas, probabilities);
                    for (delta, &probability) in deltas.iter_mut().zip(probabilities) {
                        *delta = T::from_f64(weight) * probability * (*delta - mean);
                    }
                }
            },
        );
    }
}

/// A sum of logarithms, accumulated as a product to avoid most calls of `ln`.
#[derive(Clone, Copy)]
pub(crate) struct LogAccumulator {
    sum: f64,
    product: f64,
}

impl LogAccumulator {
    /// The empty sum.
    pub const ZERO: Self = Self { sum: 0.0, product: 1.0 };
    /// Outside this range the product is flushed to the sum, before it can overflow or underflow.
    const PRODUCT_RANGE: Range<f64> = 1e-100..1e100;

    /// Adds ln `factor`.
    #[inline(always)]
    pub fn add_log(&mut self, factor: f64) {
        self.product *= factor;
        if !Self::PRODUCT_RANGE.contains(&self.product) {
            self.sum = self.compute_total();
            self.product = 1.0;
        }
    }

    /// Returns the sum.
    pub fn compute_total(self) -> f64 {
        self.sum + self.product.ln()
    }
}

/// The SIMD kernel of [`SoftmaxLoss::apply_softmax`].
struct SoftmaxKernel<'a> {
    loss: &'a SoftmaxLoss<'a>,
    first_row: usize,
    scores: &'a mut [f64],
}

impl WithSimd for SoftmaxKernel<'_> {
    type Output = LossSums;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> LossSums {
        let Self { loss, first_row, scores } = self;
        let labels = &loss.labels[first_row..];
        let weights = &loss.weights[first_row..];
        let mut training_loss = LogAccumulator::ZERO;
        let mut held_out_loss = LogAccumulator::ZERO;
        // `margin` is the maximum score minus the label's, and `partition` is Σ e^(score −
        // maximum).
        let mut add_row_loss = |row: usize, margin: f64, partition: f64| {
            let total = if weights[row] > 0.0 { &mut training_loss } else { &mut held_out_loss };
            total.sum += margin;
            total.add_log(partition);
        };
        if loss.stride == 1 {
            // The odds of the less probable class cannot overflow.
            let mut row_odds: Vec<f64> = scores.iter().map(|score| -score.abs()).collect();
            exponentiate(simd, &mut row_odds, 0.0);
            for (row, (score, odds)) in scores.iter().zip(&row_odds).enumerate() {
                add_row_loss(row, score.max(0.0) - score * f64::from(labels[row]), 1.0 + odds);
            }
            for (score, &odds) in scores.iter_mut().zip(&row_odds) {
                let numerator = if *score > 0.0 { 1.0 } else { odds };
                *score = numerator / (1.0 + odds);
            }
        } else {
            for (row, scores) in scores.chunks_exact_mut(loss.stride).enumerate() {
                scores[loss.class_count..].fill(f64::NEG_INFINITY);
                let max_score = max_value(simd, scores);
                let margin = max_score - scores[labels[row] as usize];
                let partition = exponentiate(simd, scores, max_score);
                add_row_loss(row, margin, partition);
                let inverse_partition = partition.recip();
                for score in scores {
                    *score *= inverse_partition;
                }
            }
        }
        LossSums {
            training_nats: training_loss.compute_total(),
            held_out_nats: held_out_loss.compute_total(),
        }
    }
}
