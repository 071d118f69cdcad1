//! Learns a texture with one filter, and compares a sample with a closed form.
//!
//! In the target, 3/4 of the horizontally adjacent pixels are equal. Under that constraint alone,
//! each row is a Markov chain, in which pixels d apart are equal with probability (1 + 2⁻ᵈ) / 2.

#![expect(clippy::print_stdout, reason = "an example prints")]

use maxent_texture::maxent_core::{Pursuable, Silent};
use maxent_texture::{Filter, Image, Learner, TextureError};

/// Computes the fraction of pixels that equal the pixel `distance` columns to their right.
fn compute_agreement(image: &Image, distance: usize) -> f64 {
    let pairs =
        image.pixels().chunks(image.width()).flat_map(|row| row.iter().zip(&row[distance..]));
    let equal_count = pairs.filter(|(left, right)| left == right).count();
    equal_count as f64 / ((image.width() - distance) * image.height()) as f64
}

fn main() -> Result<(), TextureError> {
    let stripes = Image::from_fn(65, 64, |x, _| u8::from(x % 8 < 4));
    let difference = Filter { name: "difference".into(), width: 2, weights: vec![-1, 1] };

    let mut learner = Learner::new(&stripes, vec![difference], 0)?;
    learner.add(0);
    learner.refit(&Silent);
    learner.polish(&Silent);
    let sample = learner.texture().sample(256, 1, &Silent)?;

    for (distance, expected) in [(1, 0.75), (2, 0.625), (3, 0.5625)] {
        let actual = compute_agreement(&sample, distance);
        println!("agreement at distance {distance}: {actual:.3}, expected {expected}");
        assert!((actual - expected).abs() < 0.03);
    }
    Ok(())
}
