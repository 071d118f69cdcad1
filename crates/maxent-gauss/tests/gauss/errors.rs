//! The error variants for invalid input, and the values that they report.

use std::assert_matches;

use maxent_core::{Edge, RealSamples, Silent};
use maxent_gauss::{Correlations, GaussError, GaussianModel, MaxDetCompletion, fit};

use crate::support::{create_rank_deficient_data, create_triangle};

fn get_matrix_error<const COLUMN_COUNT: usize>(rows: &[[f64; COLUMN_COUNT]]) -> GaussError {
    let matrix = RealSamples::from_fn(COLUMN_COUNT, rows.len(), |column, row| rows[row][column]);
    Correlations::from_matrix(&matrix).unwrap_err()
}

/// Creates a model of two variables with one edge. Variable 0 has a mean of 0 and a precision of 1.
fn create_pair_model(
    mean: f64,
    precision: Option<f64>,
    coupling: f64,
) -> Result<GaussianModel, GaussError> {
    let edges = vec![Edge::new(0, 1)];
    GaussianModel::new(vec![0.0, mean], vec![Some(1.0), precision], edges, vec![coupling])
}

fn get_likelihood_error(samples: &RealSamples) -> GaussError {
    let model = create_pair_model(0.0, Some(1.0), 0.0).unwrap();
    model.solve().unwrap().compute_mean_log_likelihood(samples).unwrap_err()
}

/// Creates data of two variables, in which variable 0 is constant.
fn create_constant_data() -> Correlations {
    let samples = RealSamples::from_fn(2, 4, |variable, sample| (variable * sample) as f64);
    Correlations::from_samples(&samples).unwrap()
}

#[test]
fn matrix_error_not_square() {
    assert_eq!(
        get_matrix_error(&[[1.0, 0.5]]),
        GaussError::NotSquare { row_count: 1, column_count: 2 }
    );
}

#[test]
fn matrix_error_zero_diagonal() {
    for covariance in [0.5, 1.3] {
        let suggests_fisher_z = covariance > 1.0;
        assert_eq!(
            get_matrix_error(&[[0.0, covariance], [covariance, 0.0]]),
            GaussError::ZeroDiagonal { row: 0, column: 1, covariance, suggests_fisher_z }
        );
    }
}

#[test]
fn matrix_error_negative_variance() {
    assert_eq!(
        get_matrix_error(&[[1.0, 0.0], [0.0, -2.0]]),
        GaussError::NegativeVariance { row: 1, variance: -2.0 }
    );
}

#[test]
fn matrix_error_correlation_out_of_range() {
    assert_eq!(
        get_matrix_error(&[[1.0, 3.0], [3.0, 4.0]]),
        GaussError::CorrelationOutOfRange { row: 0, column: 1, correlation: 1.5 }
    );
}

#[test]
fn matrix_error_asymmetric() {
    assert_eq!(
        get_matrix_error(&[[1.0, 0.5], [0.4, 1.0]]),
        GaussError::Asymmetric { row: 0, column: 1, value: 0.5, transposed_value: 0.4 }
    );
}

#[test]
fn matrix_error_negative_eigenvalue() {
    assert_matches!(
        get_matrix_error(&[[1.0, 0.9, -0.9], [0.9, 1.0, 0.9], [-0.9, 0.9, 1.0]]),
        GaussError::NegativeEigenvalue { eigenvalue, .. } if (eigenvalue + 0.8).abs() < 1e-12
    );
}

#[test]
fn samples_error_invalid_standard_deviation() {
    for value in [1e152, f64::NAN] {
        let rows = [[0.0, 1.0], [0.0, value]];
        let samples = RealSamples::from_fn(2, 2, |variable, sample| rows[variable][sample]);
        assert_matches!(
            Correlations::from_samples(&samples),
            Err(GaussError::InvalidStandardDeviation { variable: 1, .. })
        );
    }
}

#[test]
fn fit_error_infeasible() {
    assert_eq!(
        fit(&create_rank_deficient_data(), &create_triangle(), &Silent).err(),
        Some(GaussError::Infeasible { variable_count: 4, edge_count: 3 })
    );
}

#[test]
fn fit_error_constant_endpoint() {
    let edge = Edge::new(0, 1);
    assert_eq!(
        fit(&create_constant_data(), &[edge], &Silent).err(),
        Some(GaussError::ConstantEndpoint { variable: 0, edge })
    );
}

#[test]
fn warm_started_fit_error_constant_endpoint() {
    let edge = Edge::new(0, 1);
    assert_eq!(
        MaxDetCompletion::new(&create_constant_data()).into_fit(&[edge], &Silent).err(),
        Some(GaussError::ConstantEndpoint { variable: 0, edge })
    );
}

#[test]
fn model_error_non_finite_mean() {
    assert_eq!(
        create_pair_model(f64::INFINITY, Some(1.0), 0.0),
        Err(GaussError::NonFiniteMean { variable: 1, mean: f64::INFINITY })
    );
}

#[test]
fn model_error_constant_endpoint() {
    assert_eq!(
        create_pair_model(0.0, None, 0.0),
        Err(GaussError::ConstantEndpoint { variable: 1, edge: Edge::new(0, 1) })
    );
}

#[test]
fn model_error_invalid_precision() {
    assert_eq!(
        create_pair_model(0.0, Some(-3.0), 0.0),
        Err(GaussError::InvalidPrecision { variable: 1, precision: -3.0 })
    );
}

#[test]
fn model_error_partial_correlation_out_of_range() {
    let edge = Edge::new(0, 1);
    assert_eq!(
        create_pair_model(0.0, Some(4.0), -3.0),
        Err(GaussError::PartialCorrelationOutOfRange { edge, partial_correlation: 1.5 })
    );
}

#[test]
fn solve_error_not_positive_definite() {
    let edges = create_triangle().to_vec();
    let model = GaussianModel::new(vec![0.0; 4], vec![Some(1.0); 4], edges, vec![-0.9; 3]).unwrap();
    assert_eq!(
        model.solve().err(),
        Some(GaussError::NotPositiveDefinite { variable_count: 4, edge_count: 3 })
    );
}

#[test]
fn likelihood_error_no_samples() {
    assert_eq!(
        get_likelihood_error(&RealSamples::from_vec(2, 0, Vec::new())),
        GaussError::NoSamples
    );
}

#[test]
fn likelihood_error_overflow() {
    assert_eq!(
        get_likelihood_error(&RealSamples::from_vec(2, 1, vec![0.0, 1e200])),
        GaussError::NonFiniteLogLikelihood { variable: 1, mean_log_likelihood: f64::NEG_INFINITY }
    );
}
