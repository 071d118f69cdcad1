//! Validates a covariance or correlation matrix, and converts it to [`Correlations`].

use faer::Side;
use maxent_core::RealSamples;

use crate::correlations::Correlations;
use crate::dense::AlignedMatrix;
use crate::error::GaussError;

/// The maximum difference between a correlation and its transpose: one unit in the third decimal.
const SYMMETRY_TOLERANCE: f64 = 1.5e-3;
/// The allowance for correlations that were rounded to four decimals. Such rounding moves the
/// eigenvalues of a matrix of N variables by about this times √N.
const ROUNDING_TOLERANCE: f64 = 1e-4;
/// A zero-diagonal matrix whose largest magnitude is between 1 and this probably holds Fisher z
/// values.
const MAX_FISHER_Z: f64 = 10.0;

impl Correlations {
    /// Creates moments with zero means from a covariance or correlation `matrix`, which has one
    /// variable per column and one sample per row.
    ///
    /// A singular matrix is accepted, as are asymmetry and negative eigenvalues due to rounding.
    ///
    /// # Errors
    ///
    /// Returns the first of these errors that applies:
    ///
    /// - [`GaussError::NotSquare`];
    /// - [`GaussError::NegativeVariance`], or [`GaussError::ZeroDiagonal`] if a variable with zero
    ///   variance has a non-zero covariance;
    /// - [`GaussError::InvalidStandardDeviation`];
    /// - [`GaussError::Asymmetric`] if two transposed correlations differ by more than 1.5e-3, or
    ///   [`GaussError::CorrelationOutOfRange`] if a magnitude exceeds 1 + 1e-4;
    /// - [`GaussError::NegativeEigenvalue`] if an eigenvalue of the N × N correlation matrix is
    ///   below −1e-4 √N.
    pub fn from_matrix(matrix: &RealSamples) -> Result<Self, GaussError> {
        let size = matrix.variables();
        if size != matrix.samples() {
            return Err(GaussError::NotSquare { row_count: matrix.samples(), column_count: size });
        }
        validate_diagonal(matrix)?;
        let standard_deviations =
            (0..size).map(|variable| get_entry(matrix, variable, variable).sqrt()).collect();
        let mut data = Self::from_marginals(vec![0.0; size], standard_deviations)?;
        data.matrix = convert_to_correlations(matrix, &data.standard_deviations)?;
        data.validate_eigenvalues()?;
        Ok(data)
    }

    /// Checks that the correlation matrix is positive semidefinite, up to rounding.
    fn validate_eigenvalues(&self) -> Result<(), GaussError> {
        if self.has_full_rank() {
            return Ok(());
        }
        let eigenvalues = self.matrix.as_faer().self_adjoint_eigenvalues(Side::Lower);
        let eigenvalue = eigenvalues.map_or(f64::NAN, |ascending| ascending[0]);
        let min_eigenvalue = -ROUNDING_TOLERANCE * (self.variable_count() as f64).sqrt();
        if eigenvalue.is_nan() || eigenvalue < min_eigenvalue {
            return Err(GaussError::NegativeEigenvalue { eigenvalue, min_eigenvalue });
        }
        Ok(())
    }
}

fn get_entry(matrix: &RealSamples, row: usize, column: usize) -> f64 {
    matrix.row(column)[row]
}

/// Iterates over the `[row, column]` indices above the diagonal, in row-major order.
fn iter_upper_triangle(size: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..size).flat_map(move |row| (row + 1..size).map(move |column| [row, column]))
}

/// Checks that each variance is positive, or zero in a row of zeros.
fn validate_diagonal(matrix: &RealSamples) -> Result<(), GaussError> {
    let size = matrix.variables();
    for row in 0..size {
        let variance = get_entry(matrix, row, row);
        if variance < 0.0 {
            return Err(GaussError::NegativeVariance { row, variance });
        }
        if variance == 0.0
            && let Some(column) = (0..size).find(|&column| get_entry(matrix, row, column) != 0.0)
        {
            let max_magnitude = iter_upper_triangle(size)
                .map(|[row, column]| get_entry(matrix, row, column).abs())
                .fold(0.0, f64::max);
            return Err(GaussError::ZeroDiagonal {
                row,
                column,
                covariance: get_entry(matrix, row, column),
                suggests_fisher_z: max_magnitude > 1.0 && max_magnitude < MAX_FISHER_Z,
            });
        }
    }
    Ok(())
}

/// Validates the off-diagonal entries of `matrix`, and returns its symmetrised correlations.
fn convert_to_correlations(
    matrix: &RealSamples,
    standard_deviations: &[f64],
) -> Result<AlignedMatrix, GaussError> {
    let size = matrix.variables();
    let compute_correlation = |row: usize, column: usize| match get_entry(matrix, row, column) {
        0.0 => 0.0,
        covariance => covariance / (standard_deviations[row] * standard_deviations[column]),
    };
    for [row, column] in iter_upper_triangle(size) {
        let correlation = compute_correlation(row, column);
        let asymmetry = (correlation - compute_correlation(column, row)).abs();
        if asymmetry.is_nan() || asymmetry > SYMMETRY_TOLERANCE {
            return Err(GaussError::Asymmetric {
                row,
                column,
                value: get_entry(matrix, row, column),
                transposed_value: get_entry(matrix, column, row),
            });
        }
        if correlation.abs() > 1.0 + ROUNDING_TOLERANCE {
            return Err(GaussError::CorrelationOutOfRange { row, column, correlation });
        }
    }
    Ok(AlignedMatrix::from_fn(size, |row, column| {
        if row == column {
            1.0
        } else {
            (compute_correlation(row, column) + compute_correlation(column, row)) / 2.0
        }
    }))
}
