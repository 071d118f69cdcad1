//! Fitting the potentials with the stochastic Newton solver.
//!
//! Textures are near phase transitions, where a persistent chain enters a mode that a chain started
//! from noise does not reach. Every step therefore uses new samples, drawn with the same annealing
//! schedule as [`Texture::sample`]. Square blocks of those samples give the covariance of the bins.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};
use maxent_core::stochastic::{Sampling, StochasticNewtonSolver};
use maxent_core::{Monitor, SeededRng};
use rand::RngExt;
use rayon::prelude::*;

use crate::texture::Texture;

/// The side of each sample, in pixels.
const SAMPLE_SIDE: usize = 96;
/// The side of a block, in pixels. Larger blocks would include the variance of entire domains.
/// Those form too early in a chain to respond that strongly, so steps that change them would be too
/// small.
const BLOCK_SIDE: usize = 8;
const BLOCKS_PER_SIDE: usize = SAMPLE_SIDE / BLOCK_SIDE;
const PIXELS_PER_BLOCK: f64 = (BLOCK_SIDE * BLOCK_SIDE) as f64;
/// The weight of each step in the moving average of the covariance. A step has two samples.
const COVARIANCE_UPDATE_RATE: f64 = 0.15;
/// Each bin's variance is increased by this fraction, because blocks capture only part of the
/// covariance between bins.
const SHRINKAGE: f64 = 0.5;
/// The ridge per pixel. It keeps the potential of a bin that is empty in the target finite.
const RIDGE: f64 = 0.0012;
const INITIAL_DAMPING: f64 = 0.3;
const MIN_DAMPING: f64 = INITIAL_DAMPING / 3.0;
/// The maximum divergence between the models before and after one step.
const MAX_STEP_DIVERGENCE_NATS: f64 = 0.05;
/// The target cost of a stage, in tap lookups per pixel and sweep, summed over its steps.
const LOOKUPS_PER_STAGE: usize = 800;
/// The cost of drawing a level, in tap lookups.
const LOOKUPS_PER_DRAW: usize = 50;
const MIN_STEPS_PER_STAGE: usize = 4;
const MAX_STEPS_PER_STAGE: usize = 10;

/// The length and the initial step size of a fit.
#[derive(Clone, Copy)]
pub(crate) struct FitSchedule {
    pub stage_count: usize,
    /// The fraction of the Newton step that is taken.
    pub step_size: f64,
}

/// Estimates bin frequencies and their covariance for the solver. Bins are indexed across all
/// terms.
struct HistogramEstimator<'a> {
    texture: Texture,
    rng: &'a mut SeededRng,
    /// For each filter and response, the index of its bin.
    bin_indices: Vec<Vec<usize>>,
    /// For each bin, its filter's correlation area. A wide filter's potential acts on a pixel
    /// through many responses.
    correlation_areas: Vec<f64>,
    /// The moving average of the bins' covariance per pixel.
    covariance: Option<Mat<f64>>,
}

impl<'a> HistogramEstimator<'a> {
    fn new(texture: &Texture, rng: &'a mut SeededRng) -> Self {
        let mut bin_indices = Vec::new();
        let mut correlation_areas = Vec::new();
        for term in &texture.terms {
            let histogram = &term.histogram;
            let first_bin = correlation_areas.len();
            let bins = histogram.iter_bin_indices(texture.level_count);
            bin_indices.push(bins.map(|bin| first_bin + bin).collect());
            let area = histogram.filter.compute_correlation_area();
            correlation_areas.resize(first_bin + histogram.target.len(), area);
        }
        Self { texture: texture.clone(), rng, bin_indices, correlation_areas, covariance: None }
    }

    /// Draws a sample, and returns its bin frequencies, with one column per block.
    fn sample_block_frequencies(&self, seed: u64) -> Mat<f64> {
        let chain = self.texture.create_annealed_chain_unchecked(SAMPLE_SIDE, seed);
        let mut frequencies = Mat::zeros(self.correlation_areas.len(), BLOCKS_PER_SIDE.pow(2));
        for (filter_index, bin_indices) in self.bin_indices.iter().enumerate() {
            for (y, row) in chain.iter_response_rows(filter_index).enumerate() {
                for (block_column, responses) in row.chunks(BLOCK_SIDE).enumerate() {
                    let block = y / BLOCK_SIDE * BLOCKS_PER_SIDE + block_column;
                    let block_frequencies = frequencies.col_as_slice_mut(block);
                    for &response in responses {
                        let bin = bin_indices[usize::from(response)];
                        block_frequencies[bin] += 1.0 / PIXELS_PER_BLOCK;
                    }
                }
            }
        }
        frequencies
    }

    /// Adds one sample's block `frequencies`, whose row means are `means`, to the moving average.
    fn update_covariance(&mut self, frequencies: &Mat<f64>, means: &[f64]) {
        let block_count = frequencies.ncols();
        let deviations = Mat::from_fn(means.len(), block_count, |bin, block| {
            frequencies[(bin, block)] - means[bin]
        });
        let sample_covariance =
            &deviations * deviations.transpose() * (PIXELS_PER_BLOCK / (block_count - 1) as f64);
        let previous = self.covariance.take().unwrap_or_else(|| sample_covariance.clone());
        let sample_weight = COVARIANCE_UPDATE_RATE / 2.0;
        self.covariance =
            Some(previous * (1.0 - sample_weight) + sample_covariance * sample_weight);
    }
}

impl Sampling for HistogramEstimator<'_> {
    fn sample_averages(&mut self, multipliers: &[f64], _sweep_count: usize) -> [Vec<f64>; 2] {
        self.texture.set_potentials(multipliers);
        let seeds: [u64; 2] = self.rng.random();
        let samples: Vec<Mat<f64>> =
            seeds.par_iter().map(|&seed| self.sample_block_frequencies(seed)).collect();
        [&samples[0], &samples[1]].map(|frequencies| {
            let means: Vec<f64> =
                frequencies.row_iter().map(|row| row.sum() / frequencies.ncols() as f64).collect();
            self.update_covariance(frequencies, &means);
            means
                .iter()
                .zip(multipliers)
                .zip(&self.correlation_areas)
                .map(|((mean, potential), area)| mean + RIDGE * area * potential)
                .collect()
        })
    }

    fn compute_newton_step(&mut self, residual: &[f64], damping: f64) -> Vec<f64> {
        let bin_count = residual.len();
        let mut hessian =
            self.covariance.clone().unwrap_or_else(|| Mat::zeros(bin_count, bin_count));
        for (bin, area) in self.correlation_areas.iter().enumerate() {
            hessian[(bin, bin)] += SHRINKAGE * hessian[(bin, bin)] + area * damping;
        }
        let Ok(cholesky) = hessian.llt(Side::Lower) else {
            return vec![0.0; bin_count];
        };
        cholesky.solve(Col::from_fn(bin_count, |bin| residual[bin])).iter().copied().collect()
    }
}

/// Fits the potentials of a validated `texture`, starting from their current values, and keeps
/// those of the stage with the lowest error.
pub(crate) fn fit_potentials(
    texture: &mut Texture,
    schedule: FitSchedule,
    rng: &mut SeededRng,
    monitor: &dyn Monitor,
) {
    let histograms = texture.terms.iter().map(|term| &term.histogram);
    let tap_count: usize = histograms.clone().map(|histogram| histogram.filter.count_taps()).sum();
    let targets: Vec<f64> = histograms.flat_map(|histogram| &histogram.target).copied().collect();
    let error_units = vec![1.0; targets.len()];
    let step_count = (LOOKUPS_PER_STAGE / (tap_count + LOOKUPS_PER_DRAW))
        .clamp(MIN_STEPS_PER_STAGE, MAX_STEPS_PER_STAGE);

    let mut estimator = HistogramEstimator::new(texture, rng);
    // The estimator ignores the sweep count, because the annealing schedule is fixed.
    let sweep_count = 1;
    let mut solver = StochasticNewtonSolver::new(
        texture.concat_potentials(),
        sweep_count,
        INITIAL_DAMPING,
        MAX_STEP_DIVERGENCE_NATS,
    );
    solver.step_size = schedule.step_size;
    solver.min_damping = MIN_DAMPING;
    let best_stage = (0..schedule.stage_count)
        .take_while(|_| !monitor.should_stop())
        .map(|_| solver.run_stage(&mut estimator, &targets, &error_units, step_count, monitor))
        .min_by(|left, right| left.rms_error.total_cmp(&right.rms_error));
    if let Some(stage) = best_stage {
        texture.set_potentials(&stage.multipliers);
    }
}
