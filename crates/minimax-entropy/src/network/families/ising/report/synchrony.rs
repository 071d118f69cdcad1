//! The distribution P(K) of the number of variables that are active together.

use std::ops::RangeInclusive;

use maxent_core::BinarySamples;
use maxent_core::bits::for_each_set_bit;
use minimax_report::{Chart, Colour, Figure, Mark};

/// The maximum number of bins of K.
const MAX_BIN_COUNT: usize = 70;
/// A bin is plotted if its expected count in the data is at least this.
const MIN_PLOTTED_COUNT: f64 = 0.1;
/// Smaller probabilities are set to 0, which also avoids slow subnormal arithmetic.
const MIN_PROBABILITY: f64 = 1e-100;

/// P(K), in bins of K, for the data and two models.
pub(super) struct Synchrony {
    sample_count: f64,
    /// The smallest K of the first bin.
    min_active_count: usize,
    bin_width: usize,
    measured: Vec<f64>,
    predicted: Vec<f64>,
    independent: Vec<f64>,
}

impl Synchrony {
    pub fn new(data: &BinarySamples, model_samples: &BinarySamples) -> Self {
        let measured = compute_count_distribution(data);
        let predicted = compute_count_distribution(model_samples);
        let occurs = |&active_count: &usize| measured[active_count] + predicted[active_count] > 0.0;
        let min_active_count = (0..measured.len()).find(occurs).unwrap_or(0);
        let max_active_count = (0..measured.len()).rfind(occurs).unwrap_or(0);
        let independent = compute_independent_distribution(data, max_active_count);
        let bin_width = (max_active_count + 1 - min_active_count).div_ceil(MAX_BIN_COUNT);
        let range = min_active_count..=max_active_count;
        Self {
            sample_count: data.samples() as f64,
            min_active_count,
            bin_width,
            measured: sum_bins(&measured, range.clone(), bin_width),
            predicted: sum_bins(&predicted, range.clone(), bin_width),
            independent: sum_bins(&independent, range, bin_width),
        }
    }

    /// Computes the model's error, in standard errors, in each bin that is common enough to test.
    pub fn compute_errors(&self, noise_variance: f64, min_expected_count: f64) -> Vec<f64> {
        let mut errors = Vec::new();
        for (measured, predicted) in self.measured.iter().zip(&self.predicted) {
            let pooled = (measured + predicted) / 2.0;
            if pooled * self.sample_count >= min_expected_count && pooled < 1.0 {
                errors.push(
                    (measured - predicted) / (pooled * (1.0 - pooled) * noise_variance).sqrt(),
                );
            }
        }
        errors
    }

    pub fn create_figure(&self) -> Figure {
        let chart = Chart::new("active variables K (number)", "probability P(K)")
            .with_log_y(true)
            .with(
                "independent model",
                Mark::Dashed,
                Colour::Grey,
                self.to_points(&self.independent),
            )
            .with("this model", Mark::Line, Colour::Blue, self.to_points(&self.predicted))
            .with("data", Mark::Points, Colour::Black, self.to_points(&self.measured));
        let binning = match self.bin_width {
            1 => String::new(),
            bin_width => format!(", averaged over bins of {bin_width}"),
        };
        let caption = format!("How often K variables are active together{binning}.");
        Figure::new("synchrony", "Synchrony", &caption, chart)
    }

    /// Converts binned `probabilities` to densities at the centres of the bins.
    fn to_points(&self, probabilities: &[f64]) -> Vec<[f64; 2]> {
        let mut points = Vec::new();
        for (bin, probability) in probabilities.iter().enumerate() {
            if probability * self.sample_count >= MIN_PLOTTED_COUNT {
                let start = self.min_active_count + bin * self.bin_width;
                let centre = start as f64 + (self.bin_width - 1) as f64 / 2.0;
                points.push([centre, probability / self.bin_width as f64]);
            }
        }
        points
    }
}

/// Computes the fraction of `samples` with each number of active variables.
fn compute_count_distribution(samples: &BinarySamples) -> Vec<f64> {
    let mut active_counts = vec![0; samples.samples()];
    for variable in 0..samples.variables() {
        for_each_set_bit(samples.row(variable), |sample| active_counts[sample] += 1);
    }
    let mut fractions = vec![0.0; samples.variables() + 1];
    for active_count in active_counts {
        fractions[active_count] += 1.0 / samples.samples() as f64;
    }
    fractions
}

/// Computes P(K) up to `max_active_count` for independent variables with the means of `data`.
fn compute_independent_distribution(data: &BinarySamples, max_active_count: usize) -> Vec<f64> {
    let mut probabilities = vec![0.0; max_active_count + 1];
    probabilities[0] = 1.0;
    for variable in 0..data.variables() {
        let mean = data.count_active([variable]) as f64 / data.samples() as f64;
        let mut previous = 0.0;
        for probability in &mut probabilities {
            let updated = (1.0 - mean) * *probability + mean * previous;
            previous = *probability;
            *probability = if updated > MIN_PROBABILITY { updated } else { 0.0 };
        }
    }
    probabilities
}

fn sum_bins(probabilities: &[f64], range: RangeInclusive<usize>, bin_width: usize) -> Vec<f64> {
    probabilities[range].chunks(bin_width).map(|bin| bin.iter().sum()).collect()
}
