//! The regression of one variable on its neighbours: the inner problem of every sweep and score.
//!
//! For the set of neighbours A, the solver computes the Cholesky factorisation W_AA = RᵀR. The
//! right-hand sides are appended to R as extra columns, so the factorisation also whitens them.
//! These systems have tens of rows and are solved millions of times, so they do not use faer.

use maxent_core::Variable;
use maxent_core::simd::Arch;
use pulp::{Simd, WithSimd};

use crate::dense::{AlignedMatrix, LANE_COUNT, ScaledRow, add_scaled_rows};

/// The number of columns that are whitened at a time, so that they stay in the L1 cache.
const STRIP_WIDTH: usize = 64;

/// The regression of a variable on its neighbours, under the model.
pub(crate) struct NeighbourRegression {
    /// One coefficient per neighbour.
    pub coefficients: Vec<f64>,
    pub residual_variance: f64,
}

/// The variables of a regression, and their correlations.
#[derive(Clone, Copy)]
pub(crate) struct RegressionProblem<'a> {
    /// The model's correlation matrix W.
    pub matrix: &'a AlignedMatrix,
    pub variable: Variable,
    pub neighbours: &'a [Variable],
}

/// A factorisation and its scratch buffer, which are reused between regressions.
#[derive(Clone, Debug, Default)]
pub(crate) struct RegressionSolver {
    /// R with its diagonal replaced by the reciprocals, followed by R⁻ᵀ times each right-hand side.
    factor: AlignedMatrix,
    scratch: AlignedMatrix,
}

impl RegressionSolver {
    /// Solves `problem` with the best available instruction set. Returns `None` if the neighbours'
    /// correlation matrix is not positive definite.
    pub fn regress_variable(&mut self, problem: RegressionProblem) -> Option<NeighbourRegression> {
        Arch::new().dispatch(RegressionKernel { solver: self, problem })
    }

    /// The same as [`Self::regress_variable`], for a caller that has already dispatched.
    #[inline(always)]
    pub fn regress_with_simd<S: Simd>(
        &mut self,
        simd: S,
        problem: RegressionProblem,
    ) -> Option<NeighbourRegression> {
        if !self.factorise_problem(simd, problem) {
            return None;
        }
        let mut coefficients: Vec<f64> = self.iter_whitened_sides().map(|[side, _]| side).collect();
        let residual_variance = self.solve_in_place(&mut coefficients);
        Some(NeighbourRegression { coefficients, residual_variance })
    }

    /// Calls [`Self::factorise`] with the variable's row of W as both right-hand sides.
    #[inline(always)]
    fn factorise_problem<S: Simd>(&mut self, simd: S, problem: RegressionProblem) -> bool {
        let RegressionProblem { matrix, variable, neighbours } = problem;
        self.factorise(simd, matrix, neighbours, [matrix.row(variable); 2])
    }

    /// Factorises the submatrix of `matrix` at `neighbours`, and whitens `right_hand_sides`, which
    /// are indexed by variable. Returns `false` if the submatrix is not positive definite.
    #[inline(always)]
    pub fn factorise<S: Simd>(
        &mut self,
        simd: S,
        matrix: &AlignedMatrix,
        neighbours: &[Variable],
        right_hand_sides: [&[f64]; 2],
    ) -> bool {
        let degree = neighbours.len();
        self.factor.reshape(degree, degree + right_hand_sides.len());
        let stride = self.factor.stride();
        for (index, &neighbour) in neighbours.iter().enumerate() {
            let (earlier_rows, later_rows) =
                self.factor.as_mut_slice().split_at_mut(index * stride);
            let row = &mut later_rows[..stride];
            let source_row = matrix.row(neighbour);
            // The start of the cache line that contains the diagonal entry.
            let start = index / LANE_COUNT * LANE_COUNT;
            row[start..start + LANE_COUNT].fill(0.0);
            row[stride - LANE_COUNT..].fill(0.0);
            for (entry, &column) in row[index..].iter_mut().zip(&neighbours[index..]) {
                *entry = source_row[column];
            }
            row[degree] = right_hand_sides[0][neighbour];
            row[degree + 1] = right_hand_sides[1][neighbour];
            if index > 0 {
                let terms = (0..index).map(|earlier_index| ScaledRow {
                    coefficient: -earlier_rows[earlier_index * stride + index],
                    offset: earlier_index * stride + start,
                });
                add_scaled_rows(simd, &mut row[start..], earlier_rows, terms);
            }
            if row[index].is_nan() || row[index] <= 0.0 {
                return false;
            }
            let reciprocal = 1.0 / row[index].sqrt();
            for vector in S::as_mut_simd_f64s(&mut row[start..]).0 {
                *vector = simd.mul_f64s(*vector, simd.splat_f64s(reciprocal));
            }
            row[index] = reciprocal;
        }
        true
    }

    /// Iterates over the entries of the two whitened right-hand sides, one pair per neighbour. The
    /// squared norm of a whitened side is the variance that its regression explains.
    #[inline(always)]
    pub fn iter_whitened_sides(&self) -> impl Iterator<Item = [f64; 2]> {
        let degree = self.factor.row_count();
        (0..degree).map(move |index| [0, 1].map(|side| self.factor.row(index)[degree + side]))
    }

    /// Converts the whitened right-hand side `values` to regression coefficients by back
    /// substitution, and returns the residual variance.
    #[inline(always)]
    pub fn solve_in_place(&self, values: &mut [f64]) -> f64 {
        let residual_variance = 1.0 - values.iter().map(|value| value * value).sum::<f64>();
        for index in (0..values.len()).rev() {
            let (unsolved, solved) = values.split_at_mut(index);
            solved[0] *= self.factor.row(index)[index];
            for (row, value) in unsolved.iter_mut().enumerate() {
                *value -= self.factor.as_slice()[row * self.factor.stride() + index] * solved[0];
            }
        }
        residual_variance
    }

    /// Fills `variances`, a padded row, with every variable's variance given the neighbours of
    /// `problem`. It is left unchanged if their correlation matrix is not positive definite.
    #[inline(always)]
    pub fn fill_conditional_variances<S: Simd>(
        &mut self,
        simd: S,
        problem: RegressionProblem,
        variances: &mut [f64],
    ) {
        if !self.factorise_problem(simd, problem) {
            return;
        }
        variances.fill(1.0);
        for (strip_index, strip) in variances.chunks_mut(STRIP_WIDTH).enumerate() {
            let width = strip.len();
            self.subtract_whitened_norms(
                simd,
                #[inline(always)]
                |index, row| {
                    let source_row = problem.matrix.row(problem.neighbours[index]);
                    row.copy_from_slice(&source_row[strip_index * STRIP_WIDTH..][..width]);
                },
                strip,
            );
        }
    }

    /// Computes the diagonal of the inverse of the submatrix that was last factorised.
    #[inline(always)]
    pub fn compute_inverse_diagonal<S: Simd>(&mut self, simd: S) -> Vec<f64> {
        let degree = self.factor.row_count();
        let mut negated_diagonal = vec![0.0; degree.next_multiple_of(LANE_COUNT)];
        self.subtract_whitened_norms(
            simd,
            #[inline(always)]
            |index, row| {
                row.fill(0.0);
                row[index] = 1.0;
            },
            &mut negated_diagonal,
        );
        negated_diagonal[..degree].iter().map(|value| -value).collect()
    }

    /// Subtracts the squared norm of each column of R⁻ᵀB from `totals`, whose length must be a
    /// multiple of [`LANE_COUNT`]. `fill_row(index, row)` writes a row of B.
    #[inline(always)]
    fn subtract_whitened_norms<S: Simd>(
        &mut self,
        simd: S,
        fill_row: impl Fn(usize, &mut [f64]),
        totals: &mut [f64],
    ) {
        let Self { factor, scratch } = self;
        let width = totals.len();
        scratch.reshape(factor.row_count(), width);
        let factor_entries = factor.as_slice();
        let stride = factor.stride();
        for index in 0..factor.row_count() {
            let (earlier_rows, later_rows) = scratch.as_mut_slice().split_at_mut(index * width);
            let row = &mut later_rows[..width];
            fill_row(index, row);
            if index > 0 {
                let terms = (0..index).map(|earlier_index| ScaledRow {
                    coefficient: -factor_entries[earlier_index * stride + index],
                    offset: earlier_index * width,
                });
                add_scaled_rows(simd, row, earlier_rows, terms);
            }
            let reciprocal = factor_entries[index * stride + index];
            for (entry, total) in row.iter_mut().zip(&mut *totals) {
                *entry *= reciprocal;
                *total -= *entry * *entry;
            }
        }
    }
}

/// The SIMD implementation of [`RegressionSolver::regress_variable`].
struct RegressionKernel<'a> {
    solver: &'a mut RegressionSolver,
    problem: RegressionProblem<'a>,
}

impl WithSimd for RegressionKernel<'_> {
    type Output = Option<NeighbourRegression>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        self.solver.regress_with_simd(simd, self.problem)
    }
}
