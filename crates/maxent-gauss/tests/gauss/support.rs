//! Random test data, and reference linear algebra that is independent of the crate's.

use maxent_core::{Accuracy, Edge, Growable, RealSamples, Silent, create_rng};
use maxent_gauss::{Correlations, GaussianFit, GaussianModel, MaxDetCompletion, fit};
use rand::RngExt;

/// Generates strongly dependent variables with very different means and scales.
pub fn generate_samples(variable_count: usize, sample_count: usize, seed: u64) -> RealSamples {
    let mut rng = create_rng(seed, 0);
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for variable in 0..variable_count {
        let mut row = vec![0.0; sample_count];
        // Each variable but the first is a linear function of two earlier ones, plus noise.
        for _ in 0..2 {
            let parent = rng.random_range(0..variable.max(1));
            let weight = rng.random_range(-0.9..0.9);
            for (value, parent_value) in row.iter_mut().zip(rows.get(parent).into_iter().flatten())
            {
                *value += weight * parent_value;
            }
        }
        for value in &mut row {
            *value += rng.random_range(-1.0..1.0);
        }
        rows.push(row);
    }
    RealSamples::from_fn(variable_count, sample_count, |variable, sample| {
        (rows[variable][sample] + variable as f64) * 10_f64.powi(variable as i32 % 7 - 3)
    })
}

/// Generates a network in which each edge is present with probability `density`.
pub fn generate_edges(variable_count: usize, density: f64, seed: u64) -> Vec<Edge> {
    let mut rng = create_rng(seed, 1);
    (0..variable_count)
        .flat_map(|high| (0..high).map(move |low| Edge::new(high, low)))
        .filter(|_| rng.random_bool(density))
        .collect()
}

pub fn compute_covariance(samples: &RealSamples, first: usize, second: usize) -> f64 {
    let sample_count = samples.samples() as f64;
    let [first_mean, second_mean] =
        [first, second].map(|variable| samples.row(variable).iter().sum::<f64>() / sample_count);
    let pairs = samples.row(first).iter().zip(samples.row(second));
    pairs.map(|(left, right)| (left - first_mean) * (right - second_mean)).sum::<f64>()
        / sample_count
}

/// The inverse and the log-determinant of a precision matrix.
pub struct Inversion {
    pub covariance: Vec<Vec<f64>>,
    pub ln_determinant: f64,
}

/// Inverts the precision matrix of `model`, whose network is `edges`, by Gauss–Jordan elimination.
pub fn invert_precision(model: &GaussianModel, edges: &[Edge]) -> Inversion {
    let size = model.means().len();
    let mut augmented = vec![vec![0.0; 2 * size]; size];
    for (variable, row) in augmented.iter_mut().enumerate() {
        row[variable] = model.precisions()[variable].unwrap();
        row[size + variable] = 1.0;
    }
    for ([low, high], &coupling) in edges.iter().map(|edge| edge.ends()).zip(model.couplings()) {
        augmented[low][high] = coupling;
        augmented[high][low] = coupling;
    }
    let mut ln_determinant = 0.0;
    for variable in 0..size {
        let pivot = augmented[variable][variable];
        ln_determinant += pivot.ln();
        let pivot_row: Vec<f64> = augmented[variable].iter().map(|entry| entry / pivot).collect();
        for row in &mut augmented {
            let factor = row[variable];
            for (entry, pivot_entry) in row.iter_mut().zip(&pivot_row) {
                *entry -= factor * pivot_entry;
            }
        }
        augmented[variable] = pivot_row;
    }
    let covariance = augmented.into_iter().map(|row| row[size..].to_vec()).collect();
    Inversion { covariance, ln_determinant }
}

/// Fits a network that must be feasible.
pub fn fit_edges(data: &Correlations, edges: &[Edge]) -> GaussianFit {
    fit(data, edges, &Silent).unwrap()
}

/// Refits `completion` exactly, with `edges` added.
pub fn add_edges<'a>(completion: &MaxDetCompletion<'a>, edges: &[Edge]) -> MaxDetCompletion<'a> {
    completion.refit_with_edits(edges, &[], Accuracy::Exact, f64::NEG_INFINITY).unwrap()
}

/// Returns the edges of the path 0–1–2–3.
pub fn create_path() -> [Edge; 3] {
    [Edge::new(0, 1), Edge::new(1, 2), Edge::new(2, 3)]
}

/// Returns the edges between the variables 0, 1 and 2.
pub fn create_triangle() -> [Edge; 3] {
    [Edge::new(0, 1), Edge::new(0, 2), Edge::new(1, 2)]
}

/// Creates data of four variables, in which variable 2 is a weighted sum of variables 0 and 1.
pub fn create_rank_deficient_data() -> Correlations {
    let source = generate_samples(3, 50, 1);
    let samples = RealSamples::from_fn(4, 50, |variable, sample| match variable {
        2 => source.row(0)[sample] * 10.0 + source.row(1)[sample],
        _ => source.row(variable.min(2))[sample],
    });
    Correlations::from_samples(&samples).unwrap()
}
