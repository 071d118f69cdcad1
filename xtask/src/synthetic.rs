//! Synthetic data with the same kind of structure as the real data sets, and none of their values.

use std::f64::consts::{PI, TAU};

use minimax_entropy::io::GreyImage;
use minimax_entropy::{Dataset, RealSamples, Values};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::error::Result;

/// The side length of a digit's image, in pixels.
pub const DIGIT_SIDE: usize = 28;
/// The value of a pixel that a digit's stroke covers completely.
pub const MAX_INTENSITY: f64 = 255.0;
/// The labels of the digits.
pub const DIGIT_LABELS: [&str; 2] = ["6", "9"];

/// Creates the generator of the tasks' random draws.
pub fn create_rng(seed: u64) -> Pcg64 {
    Pcg64::seed_from_u64(seed)
}

/// Generates the correlation matrix of an even `region_count` of regions in two hemispheres. A
/// region correlates with its neighbours, its contralateral counterpart and its functional system.
///
/// # Errors
///
/// Fails if `region_count` is 0.
pub fn generate_brain_correlations(region_count: usize) -> Result<Dataset> {
    const SYSTEM_COUNT: usize = 7;
    const CORRELATION_LENGTH: f64 = 0.25;
    let hemisphere_size = region_count / 2;
    let mut rng = create_rng(3);
    let get_system = |region: usize| SYSTEM_COUNT * (region % hemisphere_size) / hemisphere_size;
    let positions: Vec<[f64; 2]> = (0..hemisphere_size)
        .map(|region| {
            let system_offset = get_system(region) as f64 / SYSTEM_COUNT as f64;
            [system_offset + 0.3 * rng.random::<f64>(), rng.random()]
        })
        .collect();
    let loadings: Vec<f64> = (0..region_count).map(|_| rng.random_range(0.75..1.0)).collect();
    let compute_correlation = |first: usize, second: usize| {
        if first == second {
            return 1.0;
        }
        let [from, to] = [first, second].map(|region| positions[region % hemisphere_size]);
        let proximity = (-(from[0] - to[0]).hypot(from[1] - to[1]) / CORRELATION_LENGTH).exp();
        let is_same_hemisphere = first / hemisphere_size == second / hemisphere_size;
        let hemisphere_factor = if is_same_hemisphere { 1.0 } else { 0.8 };
        let is_same_system = get_system(first) == get_system(second);
        let latent_correlation =
            0.17 + 0.5 * hemisphere_factor * proximity + 0.25 * f64::from(is_same_system);
        loadings[first] * loadings[second] * latent_correlation
    };
    let matrix = RealSamples::from_fn(region_count, region_count, compute_correlation);
    Ok(Dataset::with_index_names(Values::Real(matrix))?)
}

/// Generates a square image of `side` pixels: noise with a diagonal motion blur, resembling fur.
pub fn generate_fur_image(side: usize) -> GreyImage {
    const BLUR_LENGTH: usize = 9;
    const CONTRAST: f64 = 1.8;
    let mut rng = create_rng(5);
    let noise: Vec<f64> = (0..side * side).map(|_| rng.random()).collect();
    let compute_grey = |pixel: usize| {
        let x = pixel % side;
        let y = pixel / side;
        let window =
            (0..BLUR_LENGTH).map(|step| noise[(y + step) % side * side + (x + step / 2) % side]);
        let mean = window.sum::<f64>() / BLUR_LENGTH as f64;
        (f64::from(u16::MAX) * (0.5 + CONTRAST * (mean - 0.5))) as u16
    };
    let pixels = (0..side * side).map(compute_grey).collect();
    GreyImage { width: side, pixels, warnings: Vec::new() }
}

/// Generates `image_count` images of alternating sixes and nines, with their labels as groups.
///
/// # Errors
///
/// Fails if `image_count` is 0.
pub fn generate_digits(image_count: usize) -> Result<Dataset> {
    const STROKE_RADIUS: f64 = 1.9;
    let mut rng = create_rng(6);
    let strokes: Vec<Vec<[f64; 2]>> =
        (0..image_count).map(|image| generate_stroke(image % 2 == 0, &mut rng)).collect();
    let compute_intensity = |pixel: usize, image: usize| {
        let x = (pixel % DIGIT_SIDE) as f64;
        let y = (pixel / DIGIT_SIDE) as f64;
        let distances = strokes[image].iter().map(|point| (point[0] - x).hypot(point[1] - y));
        let min_distance = distances.fold(f64::MAX, f64::min);
        (MAX_INTENSITY * (STROKE_RADIUS - min_distance).clamp(0.0, 1.0)).round()
    };
    let images = RealSamples::from_fn(DIGIT_SIDE * DIGIT_SIDE, image_count, compute_intensity);
    let mut data = Dataset::with_index_names(Values::Real(images))?;
    data.metadata.groups = (0..image_count).map(|image| DIGIT_LABELS[image % 2].into()).collect();
    Ok(data)
}

/// Generates points along a six, which is a loop with a tail, at a random size and slant. A nine is
/// the same stroke, rotated by 180°.
fn generate_stroke(is_six: bool, rng: &mut Pcg64) -> Vec<[f64; 2]> {
    const CENTRE: f64 = 13.5;
    const POINTS_PER_CURVE: u32 = 24;
    let radius: f64 = rng.random_range(3.2..4.8);
    let slant: f64 = rng.random_range(-0.4..0.4);
    let orientation = if is_six { 1.0 } else { -1.0 };
    let phases = (0..POINTS_PER_CURVE).map(|step| f64::from(step) / f64::from(POINTS_PER_CURVE));
    let loop_points =
        phases.clone().map(|phase| [radius * (TAU * phase).cos(), radius * (TAU * phase).sin()]);
    let tail_points =
        phases.map(|phase| [radius * (0.6 - 1.6 * (PI / 2.2 * phase).cos()), -13.0 * phase]);
    loop_points
        .chain(tail_points)
        .map(|[x, y]| [CENTRE + orientation * (x - slant * y), CENTRE + orientation * (y + 3.5)])
        .collect()
}
