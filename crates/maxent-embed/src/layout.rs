//! The layout of the multipliers and features in one parameter vector, and its canonical form.

use faer::{Mat, MatRef};

/// The layout of the parameter vector: each row's multipliers, then each state's feature values.
/// A state's values end with its baseline, if there is one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParameterLayout {
    pub row_count: usize,
    pub state_count: usize,
    pub feature_count: usize,
    pub has_baseline: bool,
}

/// Matrix views of a parameter vector.
#[derive(Clone, Copy)]
pub(crate) struct Factors<'a> {
    /// One row per table row, and one column per feature.
    pub multipliers: MatRef<'a, f64>,
    /// One row per state, and one column per feature, followed by the baseline if there is one.
    pub state_parameters: MatRef<'a, f64>,
}

impl<'a> Factors<'a> {
    /// Returns `state_parameters` without the baseline column.
    pub fn get_features(self) -> MatRef<'a, f64> {
        self.state_parameters.subcols(0, self.multipliers.ncols())
    }
}

impl ParameterLayout {
    /// Returns the number of parameters per state.
    pub fn count_state_parameters(self) -> usize {
        self.feature_count + usize::from(self.has_baseline)
    }

    /// Splits `parameters` into its two matrices.
    pub fn split_parameters(self, parameters: &[f64]) -> Factors<'_> {
        let (multipliers, state_parameters) =
            parameters.split_at(self.row_count * self.feature_count);
        Factors {
            multipliers: MatRef::from_row_major_slice(
                multipliers,
                self.row_count,
                self.feature_count,
            ),
            state_parameters: MatRef::from_row_major_slice(
                state_parameters,
                self.state_count,
                self.count_state_parameters(),
            ),
        }
    }

    /// Builds a parameter vector from `get_multiplier(row, column)` and
    /// `get_state_parameter(state, column)`.
    pub fn build_parameters(
        self,
        get_multiplier: impl Fn(usize, usize) -> f64,
        get_state_parameter: impl Fn(usize, usize) -> f64,
    ) -> Vec<f64> {
        let iter_indices = |row_count: usize, column_count: usize| {
            (0..row_count).flat_map(move |row| (0..column_count).map(move |column| (row, column)))
        };
        let multipliers = iter_indices(self.row_count, self.feature_count)
            .map(|(row, column)| get_multiplier(row, column));
        let state_parameters = iter_indices(self.state_count, self.count_state_parameters())
            .map(|(state, column)| get_state_parameter(state, column));
        multipliers.chain(state_parameters).collect()
    }

    /// Returns the parameters that define the same distributions with minimal ‖λ‖² + ‖f‖².
    ///
    /// In this form the features have mean 0, are orthogonal, and are sorted by decreasing norm.
    /// Each has the same norm as its multipliers, and its value of largest magnitude is positive.
    pub fn canonicalise_parameters(self, parameters: &[f64]) -> Vec<f64> {
        let feature_count = self.feature_count;
        if feature_count == 0 {
            return parameters.into();
        }
        let factors = self.split_parameters(parameters);
        let mut multipliers = factors.multipliers.to_owned();
        let mut state_parameters = factors.state_parameters.to_owned();
        if self.has_baseline {
            let shifts =
                state_parameters.subcols(0, feature_count) * centre_columns(&mut multipliers);
            for (baseline, shift) in
                state_parameters.col_mut(feature_count).iter_mut().zip(shifts.col(0).iter())
            {
                *baseline += shift;
            }
        }
        centre_columns(&mut state_parameters);

        let multiplier_qr = multipliers.qr();
        let feature_qr = state_parameters.subcols(0, feature_count).qr();
        let Ok(svd) = (multiplier_qr.thin_R() * feature_qr.thin_R().transpose()).thin_svd() else {
            return parameters.into();
        };
        let left_vectors = multiplier_qr.compute_thin_Q() * svd.U();
        let right_vectors = feature_qr.compute_thin_Q() * svd.V();
        let compute_scale = |column: usize| {
            let values = right_vectors.col(column).iter().copied();
            let dominant_value = values.max_by(|left, right| left.abs().total_cmp(&right.abs()));
            svd.S()[column].sqrt().copysign(dominant_value.unwrap_or(1.0))
        };
        let scales: Vec<f64> = (0..feature_count).map(compute_scale).collect();
        self.build_parameters(
            |row, column| left_vectors[(row, column)] * scales[column],
            |state, column| match scales.get(column) {
                Some(scale) => right_vectors[(state, column)] * scale,
                None => state_parameters[(state, column)],
            },
        )
    }
}

/// Subtracts each column's mean from it, and returns the means as a column vector.
fn centre_columns(matrix: &mut Mat<f64>) -> Mat<f64> {
    let means = Mat::from_fn(matrix.ncols(), 1, |column, _| {
        matrix.col(column).sum() / matrix.nrows() as f64
    });
    for column in 0..matrix.ncols() {
        for entry in matrix.col_mut(column).iter_mut() {
            *entry -= means[(column, 0)];
        }
    }
    means
}
