//! The samples and the conditional means of a model.

use std::sync::LazyLock;

use maxent_core::RealSamples;
use maxent_gauss::{Correlations, GaussianModel};

use crate::support::{
    compute_covariance, fit_edges, generate_edges, generate_samples, invert_precision,
};

const VARIABLE_COUNT: usize = 6;
const SAMPLE_COUNT: usize = 100_001;
/// The tolerance on a sample moment, relative to the standard deviations of its variables.
const RELATIVE_TOLERANCE: f64 = 0.02;

/// A model, its exact covariance matrix, and samples drawn from it.
struct Fixture {
    model: GaussianModel,
    covariance: Vec<Vec<f64>>,
    samples: RealSamples,
}

impl Fixture {
    fn compute_covariance_tolerance(&self, row: usize, column: usize) -> f64 {
        RELATIVE_TOLERANCE * (self.covariance[row][row] * self.covariance[column][column]).sqrt()
    }
}

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    let edges = generate_edges(VARIABLE_COUNT, 0.6, 2);
    let data = Correlations::from_samples(&generate_samples(VARIABLE_COUNT, 100, 2)).unwrap();
    let model = fit_edges(&data, &edges).model;
    let covariance = invert_precision(&model, &edges).covariance;
    let samples = model.solve().unwrap().sample(SAMPLE_COUNT, 3);
    Fixture { model, covariance, samples }
});

fn iter_pairs() -> impl Iterator<Item = [usize; 2]> {
    (0..VARIABLE_COUNT).flat_map(|row| (0..VARIABLE_COUNT).map(move |column| [row, column]))
}

#[test]
fn sample_means_match_model() {
    let Fixture { model, covariance, samples } = &*FIXTURE;
    for (variable, expected) in model.means().iter().enumerate() {
        let error = samples.compute_statistics(variable).mean - expected;
        assert!(error.abs() < RELATIVE_TOLERANCE * covariance[variable][variable].sqrt());
    }
}

#[test]
fn sample_covariances_match_model() {
    let Fixture { covariance, samples, .. } = &*FIXTURE;
    for [row, column] in iter_pairs() {
        let error = compute_covariance(samples, row, column) - covariance[row][column];
        assert!(error.abs() < FIXTURE.compute_covariance_tolerance(row, column));
    }
}

#[test]
fn conditional_residuals_are_uncorrelated_with_predictors() {
    let Fixture { model, samples, .. } = &*FIXTURE;
    let conditional_means = model.compute_conditional_means(samples).unwrap();
    // The variables, followed by their residuals.
    let augmented = RealSamples::from_fn(2 * VARIABLE_COUNT, SAMPLE_COUNT, |index, sample| {
        match index.checked_sub(VARIABLE_COUNT) {
            None => samples.row(index)[sample],
            Some(variable) => {
                samples.row(variable)[sample] - conditional_means.row(variable)[sample]
            }
        }
    });
    for [variable, predictor] in iter_pairs().filter(|[row, column]| row != column) {
        let covariance = compute_covariance(&augmented, VARIABLE_COUNT + variable, predictor);
        assert!(covariance.abs() < FIXTURE.compute_covariance_tolerance(variable, predictor));
    }
}
