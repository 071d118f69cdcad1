//! Samples of a Gaussian with a planted network.

use maxent_core::{Edge, RealSamples, create_rng};
use rand::RngExt;
use rand_distr::StandardNormal;

/// The mean of every variable.
const MEAN: f64 = 3.0;
/// The number of samples that are drawn from one random stream.
const SAMPLES_PER_STREAM: usize = 256;

/// Returns the sorted endpoints of the planted edges: a ring, with a chord at every third variable.
pub fn list_planted_edges(variable_count: usize) -> Vec<[usize; 2]> {
    let mut edges: Vec<[usize; 2]> = iter_planted_edges(variable_count).map(Edge::ends).collect();
    edges.sort_unstable();
    edges
}

/// Draws samples of the planted Gaussian by Cholesky factorisation, independently of the engine.
///
/// The precision matrix has a unit diagonal, and an entry of magnitude 0.2 to 0.3 at each edge.
/// `variable_count` is at least 6.
pub fn sample_planted_gaussian(variable_count: usize, sample_count: usize) -> RealSamples {
    let mut rng = create_rng(6, 0);
    let mut precision = faer::Mat::<f64>::identity(variable_count, variable_count);
    for edge in iter_planted_edges(variable_count) {
        let [column, row] = edge.ends();
        let magnitude = rng.random_range(0.2..0.3);
        precision[(row, column)] = if rng.random() { magnitude } else { -magnitude };
    }
    let draw_stream = |stream| {
        create_rng(1, stream).sample_iter(StandardNormal).take(SAMPLES_PER_STREAM * variable_count)
    };
    let noise: Vec<f64> = (0..).flat_map(draw_stream).take(sample_count * variable_count).collect();
    let mut deviations =
        faer::MatRef::from_column_major_slice(&noise, variable_count, sample_count).to_owned();
    let factor = precision.llt(faer::Side::Lower).unwrap();
    factor.L().transpose().solve_upper_triangular_in_place(&mut deviations);
    RealSamples::from_fn(variable_count, sample_count, |variable, sample| {
        MEAN + deviations[(variable, sample)]
    })
}

fn iter_planted_edges(variable_count: usize) -> impl Iterator<Item = Edge> {
    let ring = (0..variable_count)
        .map(move |variable| Edge::new(variable, (variable + 1) % variable_count));
    let chords =
        (0..variable_count - 4).step_by(3).map(|variable| Edge::new(variable, variable + 4));
    ring.chain(chords)
}
