//! Coordinates in which the features are uncorrelated over the states, with unit variance.
//!
//! They make the solver independent of the scales and correlations of the features. They come from
//! a pivoted Cholesky factorisation of the feature covariance, which takes the features nearly in
//! order, but defers any that the earlier ones mostly explain. Forming a covariance squares the
//! condition number, so one round resolves only three digits. The remaining features are replaced
//! by their regression residuals in every state, and the next round factorises those. A feature
//! whose residual is 0 is dependent.

use std::borrow::Cow;

use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Mat, Par};

use super::blocks::{BLOCK_SIZE, ScaledColumn, compute_centred_dot};
use super::pivoted_cholesky::{DEPENDENCE_TOLERANCE, extend_factorisation};
use super::table::StateTable;
use super::tilted::TiltedDistribution;
use crate::statistics::SummaryStatistics;
use crate::vector::{add_scaled, dot, max_abs};

/// The rounding error of a residual, as a fraction of the total magnitude of its terms.
const RELATIVE_ROUNDING_ERROR: f64 = 1e-15;
/// A feature is listed in a contradiction if its term in the residual has a larger range than this.
const MIN_CONFLICTING_TERM_RANGE: f64 = 1e-8;
/// A subsample of the states has at least this many blocks, and at least one per feature.
const MIN_SUBSAMPLE_BLOCKS: usize = 16;
/// The states are subsampled only if that reduces them by at least this factor.
const MIN_BLOCK_STRIDE: usize = 4;

/// The columns on which the solver operates, and their relation to the features.
pub(super) struct Basis<'a> {
    pub columns: Vec<ScaledColumn<'a>>,
    /// The feature of each column, in increasing order. The other selected features are dependent.
    pub features: Vec<usize>,
    /// For each column that is a residual, its coefficient on each selected feature.
    residual_coefficients: Vec<Option<Vec<f64>>>,
    /// The whitening transform of the columns. `None` for a matrix-free solve.
    pub whitening: Option<Whitening>,
}

/// A linear map that gives the columns the identity covariance under the uniform distribution.
pub(super) struct Whitening {
    matrix: Mat<f64>,
    /// The Cholesky factor of the covariance, which is the inverse of `matrix`.
    inverse: Mat<f64>,
}

impl Whitening {
    /// Converts a `covariance` of the columns to whitened coordinates.
    pub fn transform_covariance(&self, covariance: &Mat<f64>) -> Mat<f64> {
        &self.matrix * covariance * self.matrix.transpose()
    }
}

/// A dependent feature whose target differs from the value that the other targets imply.
pub(super) struct Contradiction {
    pub feature: usize,
    pub conflicting_features: Vec<usize>,
    pub implied_average: f64,
}

/// A feature whose column is a regression residual.
pub(super) struct ResidualFeature {
    pub feature: usize,
    /// The standard deviation of the residual, as a fraction of the feature's range.
    pub relative_deviation: f64,
}

/// Returns the block stride of the subsample of states that initialises a solve: 1 for all states.
pub(super) fn choose_block_stride(state_count: usize, feature_count: usize) -> usize {
    let stride = state_count / (BLOCK_SIZE * feature_count.max(MIN_SUBSAMPLE_BLOCKS));
    if stride >= MIN_BLOCK_STRIDE { stride } else { 1 }
}

impl<'a> Basis<'a> {
    /// Builds a basis without a factorisation: each non-constant `selected` feature, in units of
    /// its standard deviation.
    pub fn build_standardised(table: &'a StateTable, selected: &[usize], targets: &[f64]) -> Self {
        let mut basis = Self::build_range_scaled(table, selected, targets);
        for column in &mut basis.columns {
            column.scale /= compute_standard_deviation(column);
        }
        basis
    }

    /// Builds a whitened basis for the `selected` features.
    ///
    /// It first tries a subsample of the states, because features that are linearly independent on
    /// a subsample are independent on all states.
    pub fn build_whitened(
        table: &'a StateTable,
        selected: &[usize],
        targets: &[f64],
    ) -> Result<Self, Contradiction> {
        let mut block_stride = choose_block_stride(table.support_size, selected.len());
        let mut basis = Self::build_range_scaled(table, selected, targets);
        let mut pivots = Vec::new();
        let mut standard_deviations = Vec::new();
        loop {
            let column_count = basis.columns.len();
            let mut uniform =
                TiltedDistribution::new(&basis.columns, None, table.support_size, block_stride);
            uniform.set_multipliers(&vec![0.0; column_count]);
            let covariance = uniform.compute_covariance();
            if pivots.is_empty() {
                standard_deviations =
                    (0..column_count).map(|column| covariance[(column, column)].sqrt()).collect();
            }
            let factor = extend_factorisation(&covariance, &standard_deviations, &mut pivots);
            let matrix = invert_factor(&factor, &pivots);
            if pivots.len() == column_count {
                basis.whitening = Some(Whitening { matrix, inverse: factor });
                return Ok(basis);
            }
            if block_stride > 1 {
                block_stride = 1;
                pivots.clear();
                continue;
            }
            let regressions = matrix.transpose() * factor.transpose();
            for column in (0..column_count).filter(|column| !pivots.contains(column)) {
                let coefficients = regressions.col_as_slice(column);
                basis.replace_with_residual(column, coefficients, table.support_size, selected);
            }
            for column in (0..column_count).rev() {
                let deviation = standard_deviations[column];
                if !pivots.contains(&column)
                    && basis.is_dependent(column, deviation, table, selected, targets)?
                {
                    basis.remove_column(column);
                    standard_deviations.remove(column);
                    for pivot in &mut pivots {
                        *pivot -= usize::from(*pivot > column);
                    }
                }
            }
        }
    }

    /// Builds a basis of the non-constant `selected` features, in units of their ranges.
    fn build_range_scaled(table: &'a StateTable, selected: &[usize], targets: &[f64]) -> Self {
        let features: Vec<usize> = selected
            .iter()
            .copied()
            .filter(|&feature| !table.ranges[feature].is_constant())
            .collect();
        let columns = features
            .iter()
            .map(|&feature| ScaledColumn {
                values: Cow::Borrowed(&*table.columns[feature]),
                centre: targets[feature],
                scale: 1.0 / table.ranges[feature].width(),
            })
            .collect();
        let residual_coefficients = vec![None; features.len()];
        Self { columns, features, residual_coefficients, whitening: None }
    }

    /// Replaces `column` with its residual, in the same units, given its regression `coefficients`
    /// on the other columns.
    fn replace_with_residual(
        &mut self,
        column: usize,
        coefficients: &[f64],
        state_count: usize,
        selected: &[usize],
    ) {
        let mut weights: Vec<f64> = coefficients.iter().map(|coefficient| -coefficient).collect();
        weights[column] = 1.0;
        let residual =
            TiltedDistribution::new(&self.columns, None, state_count, 1).compute_energies(&weights);
        self.residual_coefficients[column] = Some(self.to_feature_multipliers(&weights, selected));
        self.columns[column] = ScaledColumn { values: residual.into(), centre: 0.0, scale: 1.0 };
    }

    /// Returns whether the residual in `column` is constant, relative to `original_deviation`.
    ///
    /// The columns are centred on their targets, so a non-zero constant is a contradiction.
    fn is_dependent(
        &self,
        column: usize,
        original_deviation: f64,
        table: &StateTable,
        selected: &[usize],
        targets: &[f64],
    ) -> Result<bool, Contradiction> {
        let feature = self.features[column];
        let mut residual = compute_scaled_values(&self.columns[column]);
        let SummaryStatistics { mean, standard_deviation } = subtract_mean(&mut residual);
        let terms = selected.iter().zip(self.residual_coefficients[column].iter().flatten());
        let term_magnitude: f64 = terms
            .clone()
            .map(|(&term, coefficient)| coefficient.abs() * table.ranges[term].max_abs())
            .sum();
        let rounding_error = RELATIVE_ROUNDING_ERROR * term_magnitude;
        if standard_deviation > DEPENDENCE_TOLERANCE * original_deviation + rounding_error {
            return Ok(false);
        }
        if mean.abs() <= DEPENDENCE_TOLERANCE + 10.0 * rounding_error + max_abs(&residual) {
            return Ok(true);
        }
        let conflicting_features = terms
            .filter(|&(&term, coefficient)| {
                term != feature
                    && coefficient.abs() * table.ranges[term].width() > MIN_CONFLICTING_TERM_RANGE
            })
            .map(|(&term, _)| term)
            .collect();
        let implied_average = targets[feature] + mean * table.ranges[feature].width();
        Err(Contradiction { feature, conflicting_features, implied_average })
    }

    fn remove_column(&mut self, column: usize) {
        self.columns.remove(column);
        self.features.remove(column);
        self.residual_coefficients.remove(column);
    }

    /// Returns whether any column is a residual.
    pub fn has_residuals(&self) -> bool {
        self.residual_coefficients.iter().any(Option::is_some)
    }

    /// Returns the features whose columns are residuals, in increasing order.
    pub fn collect_residual_features(&self) -> Vec<ResidualFeature> {
        (0..self.columns.len())
            .filter(|&column| self.residual_coefficients[column].is_some())
            .map(|column| ResidualFeature {
                feature: self.features[column],
                relative_deviation: compute_standard_deviation(&self.columns[column]),
            })
            .collect()
    }

    /// Multiplies `values`, one per column, by the whitening matrix, if there is one.
    pub fn whiten_values(&self, values: &[f64]) -> Vec<f64> {
        let Some(whitening) = &self.whitening else { return values.to_vec() };
        let mut whitened = vec![0.0; values.len()];
        for (column, &value) in values.iter().enumerate() {
            add_scaled(&mut whitened, value, whitening.matrix.col_as_slice(column));
        }
        whitened
    }

    /// Converts multipliers of the whitened coordinates to multipliers of the columns.
    pub fn to_column_multipliers(&self, whitened_multipliers: &[f64]) -> Vec<f64> {
        match &self.whitening {
            Some(whitening) => multiply_transposed(&whitening.matrix, whitened_multipliers),
            None => whitened_multipliers.to_vec(),
        }
    }

    /// The inverse of [`Self::to_column_multipliers`].
    pub fn to_whitened_multipliers(&self, column_multipliers: &[f64]) -> Vec<f64> {
        match &self.whitening {
            Some(whitening) => multiply_transposed(&whitening.inverse, column_multipliers),
            None => column_multipliers.to_vec(),
        }
    }

    /// Converts multipliers of the columns to multipliers of the `selected` features.
    pub fn to_feature_multipliers(
        &self,
        column_multipliers: &[f64],
        selected: &[usize],
    ) -> Vec<f64> {
        let mut multipliers = vec![0.0; selected.len()];
        for (column, &multiplier) in column_multipliers.iter().enumerate() {
            if multiplier == 0.0 {
                continue;
            }
            if let Some(coefficients) = &self.residual_coefficients[column] {
                add_scaled(&mut multipliers, multiplier, coefficients);
            } else {
                let index = selected.partition_point(|&feature| feature < self.features[column]);
                multipliers[index] += multiplier * self.columns[column].scale;
            }
        }
        multipliers
    }
}

/// Inverts the triangular block formed by the `pivots` rows of `factor`. The result has one row per
/// pivot and one column per row of `factor`; the columns of non-pivots are 0.
fn invert_factor(factor: &Mat<f64>, pivots: &[usize]) -> Mat<f64> {
    let rank = pivots.len();
    let triangular = Mat::from_fn(rank, rank, |row, column| factor[(pivots[row], column)]);
    let mut inverse = Mat::zeros(rank, rank);
    invert_lower_triangular(inverse.as_mut(), triangular.as_ref(), Par::Seq);
    let mut whitening = Mat::zeros(rank, factor.nrows());
    for (step, &pivot) in pivots.iter().enumerate() {
        whitening.col_mut(pivot).copy_from(inverse.col(step));
    }
    whitening
}

/// Returns the transpose of the square `matrix` times `vector`.
fn multiply_transposed(matrix: &Mat<f64>, vector: &[f64]) -> Vec<f64> {
    (0..vector.len()).map(|column| dot(matrix.col_as_slice(column), vector)).collect()
}

fn compute_scaled_values(column: &ScaledColumn) -> Vec<f64> {
    column.values.iter().map(|value| (value - column.centre) * column.scale).collect()
}

fn compute_standard_deviation(column: &ScaledColumn) -> f64 {
    subtract_mean(&mut compute_scaled_values(column)).standard_deviation
}

/// Centres the non-empty `values` in place, and returns their original statistics.
fn subtract_mean(values: &mut [f64]) -> SummaryStatistics {
    let value_count = values.len() as f64;
    let origin = values[0];
    let mean = origin + values.iter().map(|value| value - origin).sum::<f64>() / value_count;
    for value in values.iter_mut() {
        *value -= mean;
    }
    let variance = compute_centred_dot(values, 0.0, values) / value_count;
    SummaryStatistics { mean, standard_deviation: variance.sqrt() }
}
