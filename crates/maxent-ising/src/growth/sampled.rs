//! Growth on any graph, by Monte Carlo.
//!
//! One set of chains fits each network. A second set is annealed from each fit to the next, which
//! estimates the change in ln Z with an error that shrinks with the size of the change. Samples
//! from the model then give its pair table for every absent edge.

use std::sync::Arc;

use maxent_core::simd::{self, Arch};
use maxent_core::{Edge, Monitor, RefitError};
use rayon::prelude::*;

use crate::counts::rows::CountRows;
use crate::counts::tile::{TILE_WIDTH, TileCounts};
use crate::growth::parameters::{NetworkEdit, NetworkParameters};
use crate::growth::shortlist::{Shortlist, estimate_divergence};
use crate::kernels::adjacency::CsrAdjacency;
use crate::monte_carlo::annealing::{
    AnnealingBudget, create_annealing_chains, estimate_ln_z_change,
};
use crate::monte_carlo::chains::{Chains, InitialState};
use crate::monte_carlo::context::FitContext;
use crate::monte_carlo::covariance::SampleCovariance;
use crate::monte_carlo::fit::{StochasticFitter, create_persistent_chains};
use crate::monte_carlo::streams;
use crate::statistics::moments::Moments;

const STEPS_PER_STAGE: usize = 8;
const MAX_STAGE_COUNT: usize = 16;
/// A refit has converged at this fraction of its initial RMS error, or at this absolute error in
/// standard errors.
const RELATIVE_TOLERANCE: f64 = 0.1;
const RMS_TOLERANCE: f64 = 0.5;
/// It has also converged if the error is below the first multiple of the noise, and the noise is
/// below the second multiple of the tolerance.
const MAX_ERROR_TO_NOISE_RATIO: f64 = 1.5;
const MAX_NOISE_TO_TOLERANCE_RATIO: f64 = 4.0;
/// An error that grows by this factor indicates that chains have entered another mode. A refit
/// fails once that has happened this many times.
const DIVERGENCE_FACTOR: f64 = 2.0;
const MAX_DIVERGENCE_COUNT: usize = 3;
const ANNEALING_BUDGET: AnnealingBudget =
    AnnealingBudget { group_count: 2, max_refinement_cycles: 2e8, max_cycles: 3e9 };
/// The sweeps that equilibrate the annealed chains at the new model.
const EQUILIBRATION_SWEEPS: usize = 32;
/// The model's pair tables use this many samples per data sample, within these limits.
const OVERSAMPLING_FACTOR: f64 = 4.0;
const MIN_MODEL_SAMPLE_COUNT: f64 = 16_384.0;
const MAX_MODEL_SAMPLE_COUNT: f64 = 1e6;
const THINNING_INTERVAL: usize = 4;
/// Chains that start all active must relax within this many sweeps. They are tested at intervals.
const MAX_RELAXATION_SWEEPS: usize = 1024;
const RELAXATION_TEST_INTERVAL: usize = 16;
/// They have relaxed below this multiple of the data's mean activity, plus this many of its
/// standard deviations.
const RELAXED_MEAN_FACTOR: f64 = 1.05;
const RELAXED_DEVIATION_FACTOR: f64 = 0.2;

/// The statistics of the data that all fits of one search use.
struct DataStatistics {
    counts: CountRows,
    covariance: SampleCovariance,
}

/// The chains that persist from one fit to the next.
#[derive(Clone)]
pub(super) struct SampledEngine {
    data: Arc<DataStatistics>,
    fit_chains: Chains,
    annealing_chains: Chains,
    seed: u64,
}

impl SampledEngine {
    /// Creates chains that are samples of the independent model.
    pub fn new(context: FitContext) -> Self {
        let FitContext { moments, samples, seed, .. } = context;
        let adjacency =
            CsrAdjacency::from_multipliers(&[], &moments.compute_independent_multipliers(0));
        let mut fit_chains = create_persistent_chains(context);
        let mut annealing_chains =
            create_annealing_chains(moments.variable_count(), ANNEALING_BUDGET, seed);
        fit_chains.run_sweeps(&adjacency, 1);
        annealing_chains.run_sweeps(&adjacency, 1);
        let data = DataStatistics {
            counts: CountRows::new(samples),
            covariance: SampleCovariance::new(samples),
        };
        Self { data: Arc::new(data), fit_chains, annealing_chains, seed }
    }

    /// Fits the network after `edit`, and moves the chains to it.
    ///
    /// Returns [`RefitError::NotMixed`] if the fit does not converge, has a metastable mode, or is
    /// cancelled. The engine must then be discarded.
    pub fn refit_network(
        &mut self,
        moments: &Moments,
        edit: &NetworkEdit,
        monitor: &dyn Monitor,
    ) -> Result<NetworkParameters, RefitError> {
        let edges = edit.list_edges();
        let mut fitter = StochasticFitter::new(
            moments,
            &edges,
            &self.data.covariance,
            self.fit_chains.clone(),
            edit.list_initial_multipliers(),
        );
        let multipliers =
            iterate_to_convergence(&mut fitter, monitor).ok_or(RefitError::NotMixed)?;
        fitter.adjacency.set_multipliers(&multipliers);
        if self.has_metastable_mode(moments, &fitter.adjacency) {
            return Err(RefitError::NotMixed);
        }
        self.fit_chains = fitter.chains;
        let mut adjacency = CsrAdjacency::new(moments.variable_count(), &edit.previous.edges);
        let ln_z_change = estimate_ln_z_change(
            &mut self.annealing_chains,
            &mut adjacency,
            &edit.previous.multipliers,
            &edit.pad_multipliers(&multipliers),
            ANNEALING_BUDGET,
            monitor,
        );
        self.annealing_chains.run_sweeps(&adjacency, EQUILIBRATION_SWEEPS);
        if monitor.should_stop() {
            return Err(RefitError::NotMixed);
        }
        Ok(NetworkParameters { edges, multipliers, ln_z: edit.previous.ln_z + ln_z_change.value })
    }

    /// Returns whether chains that start with all flipped variables active fail to relax to the
    /// activity of the data.
    fn has_metastable_mode(&self, moments: &Moments, adjacency: &CsrAdjacency) -> bool {
        let data_activity: f64 = moments.marginals().iter().map(|marginal| marginal.mean).sum();
        let max_activity = RELAXED_MEAN_FACTOR * data_activity
            + RELAXED_DEVIATION_FACTOR * self.data.covariance.activity_variance.sqrt();
        let all_active = InitialState::Fixed(&|_| true);
        let mut chains =
            Chains::new(adjacency.variable_count(), 1, all_active, self.seed, streams::DIAGNOSTIC);
        for _ in 0..MAX_RELAXATION_SWEEPS / RELAXATION_TEST_INTERVAL {
            chains.run_sweeps(adjacency, RELAXATION_TEST_INTERVAL);
            let total_activity: f64 = chains.count_active_variables(adjacency).iter().sum();
            if total_activity / (chains.chain_count() as f64) < max_activity {
                return false;
            }
        }
        true
    }

    /// Lists, for each variable, its `capacity` eligible edges with the highest estimated gains.
    pub fn build_shortlists(
        &self,
        moments: &Moments,
        parameters: &NetworkParameters,
        capacity: usize,
        is_eligible: &(dyn Fn(Edge) -> bool + Sync),
    ) -> Vec<Shortlist> {
        let variable_count = moments.variable_count();
        let sample_count = (OVERSAMPLING_FACTOR * moments.effective_sample_count())
            .clamp(MIN_MODEL_SAMPLE_COUNT, MAX_MODEL_SAMPLE_COUNT)
            as usize;
        let adjacency = CsrAdjacency::from_multipliers(&parameters.edges, &parameters.multipliers);
        let model_samples =
            self.fit_chains.clone().draw_samples(&adjacency, sample_count, THINNING_INTERVAL);
        let model_rows = CountRows::new(&model_samples);
        let data_weight = 1.0 / moments.statistics.total_weight() as f32;
        let model_weight = 1.0 / sample_count as f32;
        let smoothing_weight = moments.statistics.pseudocount as f32 * data_weight;
        let data_means: Vec<f32> =
            moments.marginals().iter().map(|marginal| marginal.mean as f32).collect();
        let model_means: Vec<f32> = (0..variable_count)
            .map(|variable| model_samples.count_active([variable]) as f32 * model_weight)
            .collect();

        let mut shortlists = vec![Shortlist::new(capacity); variable_count];
        let tiles = data_means.chunks(TILE_WIDTH).zip(model_means.chunks(TILE_WIDTH));
        for (tile_index, (tile_data_means, tile_model_means)) in tiles.enumerate() {
            shortlists.par_iter_mut().enumerate().for_each(|(variable, shortlist)| {
                let mut data_scratch = TileCounts::ZERO;
                let mut model_scratch = TileCounts::ZERO;
                let data_counts =
                    self.data.counts.get_tile_counts(variable, tile_index, &mut data_scratch);
                let model_counts =
                    model_rows.get_tile_counts(variable, tile_index, &mut model_scratch);
                let data_mean = data_means[variable];
                let model_mean = model_means[variable];
                let mut gains = [0.0; TILE_WIDTH];
                simd::run_kernel(
                    Arch::new(),
                    #[inline(always)]
                    || {
                        let counts = data_counts.iter().zip(model_counts);
                        let means = tile_data_means.iter().zip(tile_model_means);
                        for (
                            (gain, (&data_count, &model_count)),
                            (&neighbour_data_mean, &neighbour_model_mean),
                        ) in gains.iter_mut().zip(counts).zip(means)
                        {
                            let data_joint = data_count as i32 as f32 * data_weight
                                + smoothing_weight * data_mean * neighbour_data_mean;
                            // The means are constrained, so any error in the model's is noise.
                            let model_joint = model_count as i32 as f32 * model_weight
                                - model_mean * neighbour_model_mean
                                + data_mean * neighbour_data_mean;
                            *gain = estimate_divergence(
                                [data_mean, neighbour_data_mean],
                                data_joint,
                                model_joint,
                                model_weight,
                            );
                        }
                    },
                );
                let mut gain_threshold = shortlist.get_gain_threshold();
                for (neighbour, &gain) in (TILE_WIDTH * tile_index..variable_count).zip(&gains) {
                    if gain > gain_threshold
                        && neighbour != variable
                        && is_eligible(Edge::new(variable, neighbour))
                    {
                        shortlist.insert_entry(gain, neighbour);
                        gain_threshold = shortlist.get_gain_threshold();
                    }
                }
            });
        }
        shortlists
    }
}

/// Runs stages until one converges, and returns its multipliers. Returns `None` if the fit
/// diverges, reaches a limit or is cancelled.
fn iterate_to_convergence(
    fitter: &mut StochasticFitter,
    monitor: &dyn Monitor,
) -> Option<Vec<f64>> {
    let initial_error = fitter.run_stage(STEPS_PER_STAGE, monitor)?.rms_error;
    let tolerance = RMS_TOLERANCE.max(RELATIVE_TOLERANCE * initial_error);
    let mut min_error = f64::INFINITY;
    let mut divergence_count = 0;
    for _ in 0..MAX_STAGE_COUNT {
        let stage = fitter.run_stage(STEPS_PER_STAGE, monitor)?;
        if stage.rms_error > DIVERGENCE_FACTOR * min_error.max(stage.rms_noise) {
            divergence_count += 1;
        }
        if divergence_count == MAX_DIVERGENCE_COUNT {
            return None;
        }
        min_error = min_error.min(stage.rms_error);
        let is_noise_limited = stage.rms_error < MAX_ERROR_TO_NOISE_RATIO * stage.rms_noise
            && stage.rms_noise < MAX_NOISE_TO_TOLERANCE_RATIO * tolerance;
        if stage.rms_error.hypot(stage.rms_noise) <= tolerance || is_noise_limited {
            return Some(stage.multipliers);
        }
    }
    None
}
