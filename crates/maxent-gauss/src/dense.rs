//! Dense matrices with cache-aligned rows, their Cholesky factorisation, and a SIMD row kernel.
//!
//! faer runs on one thread here, so that its sums do not depend on the thread count.

use faer::linalg::solvers::{DenseSolveCore, Llt};
use faer::{Mat, MatRef, Side};
use maxent_core::bits::CacheLine;
use pulp::Simd;

/// The number of `f64` values in a cache line. Rows are padded to a multiple of this.
pub(crate) const LANE_COUNT: usize = 8;
/// The number of SIMD vectors that [`add_scaled_rows`] accumulates at a time.
const ACCUMULATOR_COUNT: usize = 4;

/// A row-major matrix in which every row starts on a cache line.
#[derive(Clone, Debug, Default)]
pub(crate) struct AlignedMatrix {
    row_count: usize,
    column_count: usize,
    cache_lines: Vec<CacheLine>,
}

impl AlignedMatrix {
    /// Creates a `size` × `size` matrix with entries `get_entry(row, column)` and zero padding.
    pub fn from_fn(size: usize, get_entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut matrix = Self::default();
        matrix.reshape(size, size);
        for row in 0..size {
            for (column, entry) in matrix.row_mut(row)[..size].iter_mut().enumerate() {
                *entry = get_entry(row, column);
            }
        }
        matrix
    }

    /// Changes the shape without clearing the storage, so the entries are unspecified finite
    /// values.
    #[inline]
    pub fn reshape(&mut self, row_count: usize, column_count: usize) {
        self.row_count = row_count;
        self.column_count = column_count;
        let line_count = self.cache_lines.len().max(row_count * self.stride() / LANE_COUNT);
        self.cache_lines.resize(line_count, CacheLine::default());
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Returns the length of a row, including its padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.column_count.next_multiple_of(LANE_COUNT)
    }

    /// Returns the whole storage, including padding.
    #[inline(always)]
    pub fn as_slice(&self) -> &[f64] {
        bytemuck::cast_slice(&self.cache_lines)
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.cache_lines)
    }

    /// Returns a row, including its padding.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.as_slice()[row * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        let stride = self.stride();
        &mut self.as_mut_slice()[row * stride..][..stride]
    }

    /// Makes a square matrix symmetric by copying its upper triangle to its lower triangle.
    pub fn copy_upper_to_lower(&mut self) {
        let size = self.row_count;
        let stride = self.stride();
        let entries = self.as_mut_slice();
        // The rows of a block read the same cache lines.
        for first_row in (0..size).step_by(LANE_COUNT) {
            let end_row = size.min(first_row + LANE_COUNT);
            for column in 0..end_row {
                for row in first_row.max(column + 1)..end_row {
                    entries[row * stride + column] = entries[column * stride + row];
                }
            }
        }
    }

    /// Copies the entry `(column, row)` to `(row, column)` for each of `columns`.
    #[inline(always)]
    pub fn copy_transposed_entries(&mut self, row: usize, columns: &[usize]) {
        let stride = self.stride();
        let entries = self.as_mut_slice();
        for &column in columns {
            entries[row * stride + column] = entries[column * stride + row];
        }
    }

    /// Returns a faer view. It is the transpose, so the matrix should be symmetric.
    pub fn as_faer(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice_with_stride(
            self.as_slice(),
            self.column_count,
            self.row_count,
            self.stride(),
        )
    }
}

/// The Cholesky factorisation LLᵀ of a positive definite matrix.
#[derive(Clone, Debug)]
pub(crate) struct Cholesky(Llt<f64>);

impl Cholesky {
    /// Factorises `matrix` from its lower triangle. Returns `None` if it is not positive definite.
    pub fn new(matrix: MatRef<f64>) -> Option<Self> {
        matrix.llt(Side::Lower).ok().map(Self)
    }

    /// Returns L.
    pub fn lower_factor(&self) -> MatRef<'_, f64> {
        self.0.L()
    }

    /// Iterates over the squared diagonal of L. For a covariance matrix, these are the variances
    /// of each variable conditional on the preceding ones.
    pub fn iter_pivots(&self) -> impl Iterator<Item = f64> {
        self.lower_factor().diagonal().column_vector().iter().map(|entry| entry * entry)
    }

    pub fn compute_ln_determinant(&self) -> f64 {
        self.iter_pivots().map(f64::ln).sum()
    }

    pub fn compute_inverse(&self) -> Mat<f64> {
        self.0.inverse()
    }
}

/// One term of a linear combination of rows.
#[derive(Clone, Copy)]
pub(crate) struct ScaledRow {
    pub coefficient: f64,
    /// The index in the matrix storage at which the row starts.
    pub offset: usize,
}

/// Adds `coefficient * entries[offset..][..sum.len()]` to `sum`, for each of `terms`.
///
/// Each offset and the length of `sum` must be a multiple of [`LANE_COUNT`].
#[inline(always)]
pub(crate) fn add_scaled_rows<S: Simd>(
    simd: S,
    sum: &mut [f64],
    entries: &[f64],
    terms: impl Iterator<Item = ScaledRow> + Clone,
) {
    let sum_vectors = S::as_mut_simd_f64s(sum).0;
    let vectors = S::as_simd_f64s(entries).0;
    let (chunks, remainder) = sum_vectors.as_chunks_mut::<ACCUMULATOR_COUNT>();
    for (index, chunk) in chunks.iter_mut().enumerate() {
        accumulate_vectors(simd, chunk, &vectors[ACCUMULATOR_COUNT * index..], terms.clone());
    }
    for (index, vector) in remainder.iter_mut().enumerate() {
        accumulate_vectors(
            simd,
            std::array::from_mut(vector),
            &vectors[ACCUMULATOR_COUNT * chunks.len() + index..],
            terms.clone(),
        );
    }
}

/// Adds all `terms` to `COUNT` consecutive vectors, which stay in registers until the end.
#[inline(always)]
fn accumulate_vectors<S: Simd, const COUNT: usize>(
    simd: S,
    sum: &mut [S::f64s; COUNT],
    vectors: &[S::f64s],
    terms: impl Iterator<Item = ScaledRow>,
) {
    let mut accumulators = *sum;
    for ScaledRow { coefficient, offset } in terms {
        let coefficient = simd.splat_f64s(coefficient);
        let row = &vectors[offset / S::F64_LANES..][..COUNT];
        accumulators = std::array::from_fn(
            #[inline(always)]
            |index| simd.mul_add_e_f64s(coefficient, row[index], accumulators[index]),
        );
    }
    *sum = accumulators;
}
