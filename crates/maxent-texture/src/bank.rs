//! The default filter bank.
//!
//! Kernels are defined on a square grid centred on the origin, with x to the right and y downward.

use std::f64::consts::TAU;

use crate::filter::Filter;

/// A smooth kernel is scaled to this maximum magnitude. Its tails round to 0, and need no taps.
const MAX_WEIGHT: f64 = 6.0;
/// The grid spans ± this many pixels on each axis.
const GRID_RADIUS: i32 = 8;
/// Rounding errors are compared in units of the reciprocal of this value, so that symmetric weights
/// tie exactly.
const ROUNDING_ERROR_SCALE: f64 = 1e6;
/// The `[x, y]` offset between the two pixels of each gradient filter.
const GRADIENT_OFFSETS: [[i32; 2]; 16] = [
    [1, 0],
    [0, 1],
    [1, 1],
    [1, -1],
    [1, 2],
    [1, -2],
    [2, 1],
    [2, -1],
    [2, 0],
    [0, 2],
    [4, 0],
    [0, 4],
    [8, 0],
    [0, 8],
    [16, 0],
    [0, 16],
];
const BLUR_SIGMAS: [f64; 2] = [1.0, 2.0];
const LAPLACIAN_OF_GAUSSIAN_SIGMAS: [f64; 3] = [1.0, 1.5, 2.5];
const GABOR_SCALES: [GaborScale; 3] = [
    GaborScale { wavelength: 3.5, sigma_across: 0.9, sigma_along: 1.4 },
    GaborScale { wavelength: 6.0, sigma_across: 1.4, sigma_along: 2.4 },
    GaborScale { wavelength: 10.0, sigma_across: 2.2, sigma_along: 3.5 },
];
const GABOR_ANGLE_STEP_DEGREES: usize = 30;

/// The wavelength of a Gabor filter, and its envelope across and along the stripes, in pixels.
#[derive(Clone, Copy)]
struct GaborScale {
    wavelength: f64,
    sigma_across: f64,
    sigma_along: f64,
}

/// The constraint on the sum of a filter's weights.
#[derive(Clone, Copy, PartialEq)]
enum WeightSum {
    Unconstrained,
    /// The response does not depend on the mean brightness.
    Zero,
}

/// Creates the default filter bank: the intensity, differences of two pixels, Gaussian blurs,
/// Laplacians, and even and odd Gabor filters at three wavelengths and six angles.
///
/// A Gabor filter's angle is that of the stripes to which it responds most strongly, anticlockwise
/// from the horizontal.
pub fn bank() -> Vec<Filter> {
    let mut filters = vec![crop_kernel("intensity".into(), |x, y| i8::from(x == 0 && y == 0))];
    for [x_offset, y_offset] in GRADIENT_OFFSETS {
        filters.push(crop_kernel(format!("gradient ({x_offset}, {})", -y_offset), |x, y| {
            let position = [x + x_offset / 2, y + y_offset / 2];
            i8::from(position == [x_offset, y_offset]) - i8::from(position == [0, 0])
        }));
    }
    for sigma in BLUR_SIGMAS {
        filters.push(quantise_kernel(
            format!("blur σ {sigma}"),
            WeightSum::Unconstrained,
            |x, y| (-(x * x + y * y) / (2.0 * sigma * sigma)).exp(),
        ));
    }
    filters.push(crop_kernel("Laplacian".into(), |x, y| match x.abs() + y.abs() {
        0 => 4,
        1 => -1,
        _ => 0,
    }));
    for sigma in LAPLACIAN_OF_GAUSSIAN_SIGMAS {
        let name = format!("Laplacian of Gaussian σ {sigma}");
        filters.push(quantise_kernel(name, WeightSum::Zero, |x, y| {
            let exponent = (x * x + y * y) / (2.0 * sigma * sigma);
            (1.0 - exponent) * (-exponent).exp()
        }));
    }
    for scale in GABOR_SCALES {
        for degrees in (0..180).step_by(GABOR_ANGLE_STEP_DEGREES) {
            filters.push(create_gabor_filter(scale, degrees, "even", f64::cos));
            filters.push(create_gabor_filter(scale, degrees, "odd", f64::sin));
        }
    }
    filters
}

/// Creates the Gabor filter at the angle `degrees`. `parity` names its `carrier` function.
fn create_gabor_filter(
    scale: GaborScale,
    degrees: i32,
    parity: &str,
    carrier: fn(f64) -> f64,
) -> Filter {
    let GaborScale { wavelength, sigma_across, sigma_along } = scale;
    let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
    let name = format!("Gabor {wavelength} px {degrees}° {parity}");
    quantise_kernel(name, WeightSum::Zero, |x, y| {
        let across = x * sine + y * cosine;
        let along = x * cosine - y * sine;
        let squared_radius = (across / sigma_across).powi(2) + (along / sigma_along).powi(2);
        (-squared_radius / 2.0).exp() * carrier(TAU * across / wavelength)
    })
}

/// Iterates over the `[x, y]` positions of the grid in row-major order.
fn iter_grid() -> impl Iterator<Item = [i32; 2]> + Clone {
    (-GRID_RADIUS..=GRID_RADIUS).flat_map(|y| (-GRID_RADIUS..=GRID_RADIUS).map(move |x| [x, y]))
}

/// Creates a filter by rounding the smooth function `kernel(x, y)` to integer weights.
fn quantise_kernel(
    name: String,
    weight_sum: WeightSum,
    kernel: impl Fn(f64, f64) -> f64,
) -> Filter {
    let mut values: Vec<f64> = iter_grid().map(|[x, y]| kernel(x.into(), y.into())).collect();
    if weight_sum == WeightSum::Zero {
        let positive_sum: f64 = values.iter().map(|value| value.max(0.0)).sum();
        let negative_sum: f64 = values.iter().map(|value| value.min(0.0)).sum();
        for value in &mut values {
            if *value < 0.0 {
                *value = -*value * positive_sum / negative_sum;
            }
        }
    }
    let scale = MAX_WEIGHT / values.iter().map(|value| value.abs()).fold(0.0, f64::max);
    let exact_weights: Vec<f64> = values.iter().map(|value| scale * value).collect();
    let mut weights: Vec<i8> = exact_weights.iter().map(|weight| weight.round() as i8).collect();
    if weight_sum == WeightSum::Zero {
        cancel_weight_sum(&mut weights, &exact_weights);
    }
    crop_kernel(name, |x, y| {
        weights[((y + GRID_RADIUS) * (2 * GRID_RADIUS + 1) + x + GRID_RADIUS) as usize]
    })
}

/// Makes `weights` sum to 0, by repeatedly adjusting the weight whose rounding error contributes
/// most to the sum.
fn cancel_weight_sum(weights: &mut [i8], exact_weights: &[f64]) {
    let sum: i32 = weights.iter().map(|&weight| i32::from(weight)).sum();
    for _ in 0..sum.abs() {
        let compute_rounding_error = |&index: &usize| {
            let error = f64::from(weights[index]) - exact_weights[index];
            (ROUNDING_ERROR_SCALE * f64::from(sum.signum()) * error).round() as i64
        };
        let index = (0..weights.len()).max_by_key(compute_rounding_error).unwrap_or(0);
        weights[index] -= sum.signum() as i8;
    }
}

/// Creates a filter from the bounding box of the non-zero values of `get_weight(x, y)`.
fn crop_kernel(name: String, get_weight: impl Fn(i32, i32) -> i8) -> Filter {
    let tap_positions = iter_grid().filter(|&[x, y]| get_weight(x, y) != 0);
    let [columns, rows] = [0, 1].map(|axis| {
        let coordinates = tap_positions.clone().map(|position| position[axis]);
        coordinates.clone().min().unwrap_or(0)..=coordinates.max().unwrap_or(0)
    });
    let mut weights = Vec::new();
    for y in rows {
        weights.extend(columns.clone().map(|x| get_weight(x, y)));
    }
    Filter { name, width: columns.count(), weights }
}
