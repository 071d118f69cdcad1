//! Fits samples of a Gaussian on a ring, and compares the result with the exact values.

#![expect(clippy::print_stdout, reason = "the example prints its results")]

use std::f64::consts::TAU;

use maxent_gauss::maxent_core::{Edge, Silent};
use maxent_gauss::{Correlations, GaussError, GaussianModel, fit};

const VARIABLE_COUNT: usize = 8;
const SAMPLE_COUNT: usize = 200_000;
const PARTIAL_CORRELATION: f64 = 0.4;
const SEED: u64 = 0;

/// Computes the ring's information from the eigenvalues of its circulant precision matrix.
fn compute_exact_information_nats() -> f64 {
    let size = VARIABLE_COUNT as f64;
    let eigenvalues = (0..VARIABLE_COUNT)
        .map(|mode| 1.0 - 2.0 * PARTIAL_CORRELATION * (TAU * mode as f64 / size).cos());
    let variance = eigenvalues.clone().map(f64::recip).sum::<f64>() / size;
    eigenvalues.map(|eigenvalue| 0.5 * (variance * eigenvalue).ln()).sum()
}

fn main() -> Result<(), GaussError> {
    let edges: Vec<Edge> = (0..VARIABLE_COUNT)
        .map(|variable| Edge::new(variable, (variable + 1) % VARIABLE_COUNT))
        .collect();
    let true_model = GaussianModel::new(
        vec![0.0; VARIABLE_COUNT],
        vec![Some(1.0); VARIABLE_COUNT],
        edges.clone(),
        vec![-PARTIAL_CORRELATION; VARIABLE_COUNT],
    )?;
    let samples = true_model.solve()?.sample(SAMPLE_COUNT, SEED);

    let result = fit(&Correlations::from_samples(&samples)?, &edges, &Silent)?;

    let expected_nats = compute_exact_information_nats();
    println!("information: {:.3} nats, expected {expected_nats:.3}", result.information_nats);
    assert!((result.information_nats - expected_nats).abs() < 0.03);

    for (edge, actual) in edges.iter().zip(result.model.partial_correlations()) {
        let endpoints = edge.ends();
        println!(
            "partial correlation of {endpoints:?}: {actual:.3}, expected {PARTIAL_CORRELATION}"
        );
        assert!((actual - PARTIAL_CORRELATION).abs() < 0.015);
    }
    Ok(())
}
