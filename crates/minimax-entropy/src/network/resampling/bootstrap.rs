//! The block bootstrap: the search and the fit, repeated on resamples at the selected size.

use std::ops::Range;

use maxent_core::{Dataset, Edge, Monitor, SeededRng, create_rng};
use minimax_io::check_memory;
use minimax_select::find_group_ranges;
use rand::RngExt;
use rustc_hash::FxHashMap;

use super::refit::fit_each;
use crate::diagnostics::{Error, Warning};
use crate::job::StopReason;
use crate::network::error::FitError;
use crate::network::model::Model;
use crate::network::records::{Bootstrap, Stability};
use crate::network::result::Fitted;
use crate::network::warnings::FitWarning;

/// The fraction of resamples beyond each end of an interval.
const TAIL_FRACTION: f64 = 0.025;
/// With fewer groups than this, intervals are too narrow.
const MIN_GROUP_COUNT: usize = 10;
/// The random stream of the first resample. Each further one uses the next.
const FIRST_STREAM: u64 = 1 << 40;

/// The fit of one resample: for each edge of the model, its coupling if it was selected again.
/// An error is the cause of a failed fit.
pub type BootstrapReplicate = Result<Vec<Option<f64>>, String>;

impl Model {
    /// Fits the resamples of the model's training `data` that have these `indices`.
    ///
    /// Each depends only on its index and the model's seed, so ranges can be computed on separate
    /// machines, and combined by [`Fitted::add_bootstrap`].
    pub fn compute_replicates(
        &self,
        data: &Dataset,
        indices: Range<usize>,
        monitor: &dyn Monitor,
    ) -> Vec<BootstrapReplicate> {
        let edge_indices: FxHashMap<Edge, usize> =
            self.as_view().list_edges().into_iter().zip(0..).collect();
        let extract_couplings = |refit: Fitted| {
            let mut couplings = vec![None; self.edges.len()];
            for edge in &refit.model.edges {
                if let Some(&index) = edge_indices.get(&edge.to_edge()) {
                    couplings[index] = Some(edge.coupling);
                }
            }
            couplings
        };
        let groups = find_group_ranges(&data.metadata.groups);
        let create_resample = |index: usize| {
            let mut rng = create_rng(self.settings.seed, FIRST_STREAM + index as u64);
            let ranges = if groups.is_empty() {
                draw_blocks(data.sample_count(), &mut rng)
            } else {
                draw_groups(&groups, &mut rng)
            };
            Ok(Dataset::new(data.names().to_vec(), data.values().select_rows(&ranges))?)
        };
        monitor.begin_stage("resampling", indices.len() as u64);
        let options = self.to_fixed_size_options();
        fit_each(self, &options, indices, &create_resample, &extract_couplings, monitor)
    }
}

/// Draws as many whole groups as there are, with replacement.
fn draw_groups(groups: &[Vec<Range<usize>>], rng: &mut SeededRng) -> Vec<Range<usize>> {
    (0..groups.len()).flat_map(|_| groups[rng.random_range(0..groups.len())].clone()).collect()
}

/// Draws `sample_count` samples with replacement, in circular blocks of √T.
fn draw_blocks(sample_count: usize, rng: &mut SeededRng) -> Vec<Range<usize>> {
    let block_length = sample_count.isqrt();
    let mut ranges = Vec::new();
    for offset in (0..sample_count).step_by(block_length) {
        let start = rng.random_range(0..sample_count);
        let end = start + block_length.min(sample_count - offset);
        ranges.extend([start..end.min(sample_count), 0..end.saturating_sub(sample_count)]);
    }
    ranges
}

impl Fitted {
    /// Records the bootstrap that `replicates` give, in the order of their indices. `group_count`
    /// is the number of groups that were resampled, or `None` for blocks.
    ///
    /// # Errors
    ///
    /// Returns [`FitError::ForeignReplicates`] if they have another number of edges than the model.
    pub fn add_bootstrap(
        &mut self,
        replicates: &[BootstrapReplicate],
        group_count: Option<usize>,
    ) -> Result<(), Error> {
        let edge_count = self.model.edges.len();
        let fits: Vec<&Vec<Option<f64>>> = replicates.iter().flatten().collect();
        if let Some(fit) = fits.iter().find(|fit| fit.len() != edge_count) {
            return Err(
                FitError::ForeignReplicates { expected: edge_count, actual: fit.len() }.into()
            );
        }
        let failures: Vec<(usize, String)> = replicates
            .iter()
            .enumerate()
            .filter_map(|(index, replicate)| Some((index, replicate.as_ref().err()?.clone())))
            .collect();
        self.summary.bootstrap_resample_count = Some(fits.len());
        self.summary.bootstrap_failure_count = Some(failures.len());
        let edges = (0..edge_count).filter_map(|edge| compute_stability(&fits, edge)).collect();
        let bootstrap = Bootstrap { resample_count: fits.len(), group_count, failures, edges };
        self.summary.warnings.extend(bootstrap.collect_warnings());
        self.model.bootstrap = Some(bootstrap);
        Ok(())
    }

    /// Fits `resample_count` resamples of the training `data`, and records the result.
    pub(in crate::network) fn run_bootstrap(
        &mut self,
        data: &Dataset,
        resample_count: usize,
        monitor: &dyn Monitor,
    ) -> Result<(), Error> {
        // The fit is complete, and must not be lost to an error here.
        if let Err(error) =
            check_memory(16.0 * resample_count as f64 * self.model.edges.len() as f64)
        {
            self.summary.warnings.push(FitWarning::BootstrapSkipped(error).into());
            return Ok(());
        }
        let replicates = self.model.compute_replicates(data, 0..resample_count, monitor);
        if replicates.len() < resample_count {
            self.summary.stop_reason = StopReason::Interrupted;
            let warning = FitWarning::BootstrapInterrupted { resample_count: replicates.len() };
            self.summary.warnings.push(warning.into());
        }
        let metadata = &data.metadata;
        let group_count = metadata.has_groups().then(|| find_group_ranges(&metadata.groups).len());
        self.add_bootstrap(&replicates, group_count)
    }
}

/// Computes the selection frequency and the percentile interval of one edge, if there are `fits`.
fn compute_stability(fits: &[&Vec<Option<f64>>], edge: usize) -> Option<Stability> {
    let mut couplings: Vec<f64> = fits.iter().map(|fit| fit[edge].unwrap_or(0.0)).collect();
    couplings.sort_by(f64::total_cmp);
    let tail_count = ((TAIL_FRACTION * (couplings.len() + 1) as f64) as usize).saturating_sub(1);
    let selection_count = fits.iter().filter(|fit| fit[edge].is_some()).count();
    Some(Stability {
        selection_frequency: selection_count as f64 / couplings.len() as f64,
        coupling_low: *couplings.get(tail_count)?,
        coupling_high: couplings[couplings.len() - 1 - tail_count],
    })
}

impl Bootstrap {
    /// Returns the warnings about failed resamples, and about intervals that are too narrow.
    pub fn collect_warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if !self.failures.is_empty() {
            warnings.push(FitWarning::BootstrapFailures {
                failures: self.failures.clone(),
                resample_count: self.failures.len() + self.resample_count,
            });
        }
        if let Some(count) = self.group_count
            && count < MIN_GROUP_COUNT
        {
            warnings.push(FitWarning::NarrowIntervals { count, unit: "group" });
        } else if TAIL_FRACTION * ((self.resample_count + 1) as f64) < 1.0 {
            warnings
                .push(FitWarning::NarrowIntervals { count: self.resample_count, unit: "resample" });
        }
        warnings.into_iter().map(Warning::from).collect()
    }
}
