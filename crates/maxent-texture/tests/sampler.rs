//! Tests of the Gibbs sampler against enumeration and a closed form, and of model validation.

use std::assert_matches;

use maxent_core::Silent;
use maxent_texture::{Chain, Filter, Histogram, Image, Term, Texture, TextureError, bank};

fn create_term(width: usize, weights: &[i8], edges: &[i32], potentials: &[f64]) -> Term {
    let filter = Filter { name: String::new(), width, weights: weights.into() };
    Term {
        histogram: Histogram { filter, edges: edges.into(), target: vec![0.0; potentials.len()] },
        potentials: potentials.into(),
    }
}

/// The reference implementation of the unnormalised log-probability of a periodic image.
fn compute_energy(texture: &Texture, side: usize, pixels: &[u8]) -> f64 {
    let mut energy = 0.0;
    for term in &texture.terms {
        let Histogram { filter, edges, .. } = &term.histogram;
        for pixel_index in 0..side * side {
            let mut response = 0;
            for (weight_index, &weight) in filter.weights.iter().enumerate() {
                let row = (pixel_index / side + weight_index / filter.width) % side;
                let column = (pixel_index + weight_index % filter.width) % side;
                response += i32::from(weight) * i32::from(pixels[row * side + column]);
            }
            energy += term.potentials[edges.iter().filter(|&&edge| edge <= response).count()];
        }
    }
    energy
}

/// Runs a χ² test of `sample_count` images against the enumerated distribution.
fn assert_chain_matches_enumeration(side: usize, level_count: usize, sample_count: u32) {
    let terms = vec![
        create_term(2, &[2, -3, 0, 1], &[-2, 0, 2], &[0.4, -0.5, 0.3, -0.2]),
        create_term(1, &[1], &[1], &[0.0, 0.5]),
        create_term(2, &[-1, 2], &[0, 1], &[-0.3, 0.6, 0.0]),
    ];
    let texture = Texture { level_count, terms };
    let pixel_count = (side * side) as u32;
    let state_count = level_count.pow(pixel_count);
    let decode_state = |state: usize| -> Vec<u8> {
        (0..pixel_count).map(|index| (state / level_count.pow(index) % level_count) as u8).collect()
    };
    let encode_state = |pixels: &[u8]| {
        pixels.iter().rev().fold(0, |state, &level| state * level_count + usize::from(level))
    };
    let weights: Vec<f64> = (0..state_count)
        .map(|state| compute_energy(&texture, side, &decode_state(state)).exp())
        .collect();

    let mut chain = Chain::new(&texture, side, 1).unwrap();
    let mut visit_counts = vec![0.0; state_count];
    for _ in 0..sample_count {
        chain.advance(3);
        visit_counts[encode_state(chain.to_image().pixels())] += 1.0;
    }
    let total_weight: f64 = weights.iter().sum();
    let chi_square: f64 = weights
        .iter()
        .map(|weight| f64::from(sample_count) * weight / total_weight)
        .zip(visit_counts)
        .map(|(expected, actual)| (actual - expected).powi(2) / expected)
        .sum();
    let max_chi_square = 1.2 * state_count as f64 + 5.0 * (state_count as f64).sqrt();
    assert!(chi_square < max_chi_square, "{chi_square} for {state_count} states");
}

#[test]
fn chain_matches_enumeration_two_levels() {
    assert_chain_matches_enumeration(3, 2, 200_000);
}

#[test]
fn chain_matches_enumeration_three_levels() {
    assert_chain_matches_enumeration(2, 3, 50_000);
}

#[test]
fn chain_matches_enumeration_more_levels_than_lanes() {
    assert_chain_matches_enumeration(2, 9, 1_500_000);
}

/// Returns independent Ising chains: pixels three rows apart are equal with probability
/// e / (1 + e).
fn create_ising_texture() -> Texture {
    let term = create_term(1, &[1, 0, 0, -1], &[0, 1], &[0.0, 1.0, 0.0]);
    Texture { level_count: 2, terms: vec![term] }
}

fn sample_ising_texture(thread_count: usize) -> Image {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
    pool.install(|| create_ising_texture().sample(301, 2, &Silent).unwrap())
}

#[test]
fn sample_is_independent_of_thread_count() {
    assert_eq!(sample_ising_texture(1), sample_ising_texture(5));
}

#[test]
fn banded_sample_matches_ising_chain() {
    let histogram = &create_ising_texture().terms[0].histogram;
    let actual = histogram.compute_frequencies(&sample_ising_texture(1))[1];
    let expected = 1.0 / (1.0 + (-1.0_f64).exp());
    assert!((actual - expected).abs() < 0.005, "{actual}");
}

#[test]
fn only_low_pass_filters_have_non_zero_sum() {
    for Filter { name, weights, .. } in bank() {
        let weight_sum: i32 = weights.iter().map(|&weight| i32::from(weight)).sum();
        let is_low_pass = name == "intensity" || name.starts_with("blur");
        assert_eq!(weight_sum != 0, is_low_pass, "{name}");
    }
}

fn validate_term(term: Term) -> Result<(), TextureError> {
    Texture { level_count: 2, terms: vec![term] }.validate()
}

#[test]
fn texture_error_filter_shape() {
    assert_matches!(
        validate_term(create_term(2, &[1, 0, -1], &[], &[0.0])),
        Err(TextureError::InvalidFilterShape { width: 2, weight_count: 3, .. })
    );
}

#[test]
fn texture_error_bin_count() {
    assert_matches!(
        validate_term(create_term(1, &[1], &[1], &[0.0])),
        Err(TextureError::BinCountMismatch { bin_count: 2, potential_count: 1, .. })
    );
}

#[test]
fn texture_error_nan_potential() {
    assert_matches!(
        validate_term(create_term(1, &[1], &[], &[f64::NAN])),
        Err(TextureError::PotentialOutOfRange { .. })
    );
}

#[test]
fn chain_error_side_below_filter_height() {
    assert_matches!(
        Chain::new(&create_ising_texture(), 3, 0),
        Err(TextureError::InvalidSize { size: 3, min_size: 4 })
    );
}

#[test]
fn quantise_error_constant_image() {
    assert_eq!(Image::quantise_greys(2, &[7; 4], 8), Err(TextureError::ConstantImage));
}
