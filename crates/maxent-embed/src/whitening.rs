//! L-BFGS in whitened coordinates, in which each diagonal block of the Hessian is the identity.

use faer::{Mat, Side};
use maxent_core::minimise::minimise;
use maxent_core::vector::{add_scaled, dot};

/// The diagonal of a Hessian block is increased by this fraction of its trace, plus
/// [`ABSOLUTE_JITTER`]. Otherwise a direction with no curvature would be scaled without limit.
const RELATIVE_JITTER: f64 = 1e-6;
const ABSOLUTE_JITTER: f64 = 1e-14;

/// The whitening transform of one Hessian block: the inverse of its Cholesky factor.
pub(crate) struct WhiteningBlock {
    dimension: usize,
    /// The lower triangle, packed by rows.
    inverse_factor: Vec<f64>,
}

impl WhiteningBlock {
    /// Creates the transform from the lower triangle of `hessian`. It is the identity if the
    /// factorisation fails.
    pub fn new(mut hessian: Mat<f64>) -> Self {
        let dimension = hessian.nrows();
        let jitter = RELATIVE_JITTER * hessian.diagonal().column_vector().sum() + ABSOLUTE_JITTER;
        for entry in hessian.diagonal_mut().column_vector_mut().iter_mut() {
            *entry += jitter;
        }
        let mut inverse = Mat::identity(dimension, dimension);
        if let Ok(cholesky) = hessian.llt(Side::Lower) {
            cholesky.L().solve_lower_triangular_in_place(&mut inverse);
        }
        let indices = (0..dimension).flat_map(|row| (0..=row).map(move |column| (row, column)));
        Self { dimension, inverse_factor: indices.map(|index| inverse[index]).collect() }
    }

    /// Iterates over the rows, each of which ends at the diagonal.
    fn iter_rows(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.dimension).map(|row| &self.inverse_factor[row * (row + 1) / 2..][..=row])
    }
}

/// The result of [`minimise_whitened`].
pub(crate) struct WhitenedMinimum {
    /// The best point, in the original coordinates.
    pub point: Vec<f64>,
    pub value: f64,
}

/// Minimises `evaluate`, which returns a value and its gradient, or `None` to cancel.
///
/// `blocks` cover consecutive ranges of `start`. The search ends after `max_steps`, or when no
/// component of the whitened gradient exceeds `gradient_tolerance`.
pub(crate) fn minimise_whitened(
    evaluate: impl Fn(&[f64]) -> Option<(f64, Vec<f64>)>,
    start: &[f64],
    blocks: &[WhiteningBlock],
    gradient_tolerance: f64,
    max_steps: u64,
) -> WhitenedMinimum {
    let unwhiten_point = |whitened_point: &[f64]| {
        let mut point = start.to_vec();
        let mut offset = 0;
        for block in blocks {
            for (row, &step) in block.iter_rows().zip(&whitened_point[offset..]) {
                add_scaled(&mut point[offset..], step, row);
            }
            offset += block.dimension;
        }
        point
    };
    let evaluate_whitened = |whitened_point: &[f64]| {
        let (value, gradient) = evaluate(&unwhiten_point(whitened_point))?;
        let mut whitened_gradient = Vec::with_capacity(gradient.len());
        let mut offset = 0;
        for block in blocks {
            whitened_gradient.extend(block.iter_rows().map(|row| dot(row, &gradient[offset..])));
            offset += block.dimension;
        }
        Some((value, whitened_gradient))
    };
    let origin = vec![0.0; start.len()];
    let minimum = minimise(evaluate_whitened, origin, gradient_tolerance, 0.0, max_steps);
    WhitenedMinimum { point: unwhiten_point(&minimum.point), value: minimum.value }
}
