//! The calibration of each variable's predicted probability, given the other variables.

use std::slice;

use maxent_core::BinarySamples;
use maxent_ising::IsingModel;
use minimax_report::{Chart, Colour, Figure, Mark};
use rayon::prelude::*;

use crate::diagnostics::Error;
use crate::network::report::format::subsample_evenly;

/// Predictions are binned at this width in log-odds.
const LOG_ODDS_STEP: f64 = 0.5;
/// The bins cover log-odds from minus this to plus this.
const MAX_LOG_ODDS: f64 = 12.0;
/// Samples are predicted in chunks of about this many values, to bound memory.
const CHUNK_VALUE_COUNT: usize = 4_000_000;
/// A bin is plotted only if it has this many predictions.
const MIN_BIN_SIZE: f64 = 30.0;
const MAX_PLOTTED_VARIABLES: usize = 1500;

/// The sums over the predictions in one bin.
#[derive(Clone, Copy, Default)]
struct Bin {
    prediction_count: f64,
    probability_sum: f64,
    active_count: f64,
}

/// Predicted probabilities against measured activity.
pub(super) struct Calibration {
    /// All variables' predictions, pooled by their value.
    bins: Vec<Bin>,
    /// Each variable's mean prediction.
    mean_predictions: Vec<f64>,
}

impl Calibration {
    pub fn new(model: &IsingModel, data: &BinarySamples) -> Result<Self, Error> {
        let variables: Vec<usize> = (0..data.variables()).collect();
        let sample_count = data.samples();
        let bin_edges: Vec<f64> = (0..=(2.0 * MAX_LOG_ODDS / LOG_ODDS_STEP) as usize)
            .map(|step| 1.0 / (1.0 + (MAX_LOG_ODDS - LOG_ODDS_STEP * step as f64).exp()))
            .collect();
        let mut bins = vec![Bin::default(); bin_edges.len() + 1];
        let mut mean_predictions = vec![0.0; variables.len()];
        let chunk_length = (CHUNK_VALUE_COUNT / variables.len()).max(64);
        for start in (0..sample_count).step_by(chunk_length) {
            let rows = start..sample_count.min(start + chunk_length);
            let chunk = data.select(&variables, slice::from_ref(&rows));
            let predictions = model.compute_conditional_probabilities(&chunk)?;
            let bin_variable = |&variable: &usize| {
                let mut variable_bins = vec![Bin::default(); bin_edges.len() + 1];
                for (sample, &probability) in predictions.row(variable).iter().enumerate() {
                    let bin =
                        &mut variable_bins[bin_edges.partition_point(|&edge| edge < probability)];
                    bin.prediction_count += 1.0;
                    bin.probability_sum += probability;
                    bin.active_count += f64::from(chunk.is_active(variable, sample));
                }
                variable_bins
            };
            let bins_by_variable: Vec<Vec<Bin>> = variables.par_iter().map(bin_variable).collect();
            for (variable_bins, mean) in bins_by_variable.iter().zip(&mut mean_predictions) {
                let probability_sum: f64 =
                    variable_bins.iter().map(|bin| bin.probability_sum).sum();
                *mean += probability_sum / sample_count as f64;
                for (total, bin) in bins.iter_mut().zip(variable_bins) {
                    total.prediction_count += bin.prediction_count;
                    total.probability_sum += bin.probability_sum;
                    total.active_count += bin.active_count;
                }
            }
        }
        Ok(Self { bins, mean_predictions })
    }

    /// Plots the bins in which at least `min_expected_count` active samples are expected.
    pub fn create_pooled_figure(&self, min_expected_count: f64) -> Figure {
        let is_plotted = |bin: &&Bin| {
            bin.prediction_count >= MIN_BIN_SIZE && bin.probability_sum >= min_expected_count
        };
        let to_point = |bin: &Bin| {
            [bin.probability_sum, bin.active_count].map(|sum| sum / bin.prediction_count)
        };
        let points = self.bins.iter().filter(is_plotted).map(to_point).collect();
        let chart = self.create_chart("predicted probability");
        Figure::new(
            "calibration",
            "Activity against predicted probability",
            "Each variable in each sample is predicted from the others. Similar predictions are pooled, over all variables.",
            chart.with("pooled predictions", Mark::Points, Colour::Blue, points).with_diagonal(),
        )
    }

    pub fn create_variable_figure(&self, data: &BinarySamples) -> Figure {
        let variables: Vec<usize> = (0..data.variables()).collect();
        let to_point = |variable: usize| {
            let activity = data.count_active([variable]) as f64 / data.samples() as f64;
            [self.mean_predictions[variable], activity]
        };
        let points = subsample_evenly(&variables, MAX_PLOTTED_VARIABLES).into_iter().map(to_point);
        let mark = if variables.len() > 200 { Mark::DensePoints } else { Mark::Points };
        let chart = self.create_chart("mean predicted probability");
        Figure::new(
            "activity",
            "Each variable's activity",
            "Its fraction of active samples, against the mean of its predictions from the others.",
            chart.with("variables", mark, Colour::Blue, points.collect()).with_diagonal(),
        )
    }

    /// Creates the axes, which are logarithmic for sparse activity.
    fn create_chart(&self, x_label: &str) -> Chart {
        let is_sparse =
            self.mean_predictions.iter().sum::<f64>() < 0.2 * self.mean_predictions.len() as f64;
        Chart::new(x_label, "measured activity (fraction of samples)")
            .with_log_x(is_sparse)
            .with_log_y(is_sparse)
    }
}
