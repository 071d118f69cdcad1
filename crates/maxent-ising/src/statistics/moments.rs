//! The smoothed means and pair correlations of binary data.

use std::sync::OnceLock;

use maxent_core::{BinarySamples, Variable};
use rayon::prelude::*;

use crate::error::IsingError;
use crate::statistics::bit_flip::BitFlip;
use crate::statistics::data_source::DataSource;
use crate::statistics::duplicates;
use crate::statistics::pair_counts::PairCountStatistics;
use crate::statistics::smoothing::{Marginal, SmoothedStatistics};

/// The statistics that an Ising model is fitted to. Pair statistics are computed on demand.
///
/// Moments come from samples or from pair counts. With only pair counts, an operation that reads
/// individual samples returns [`IsingError::SamplesRequired`].
#[derive(Debug)]
pub struct Moments<'a> {
    /// The map between the original variables and the flipped ones that the other fields describe.
    pub(crate) bit_flip: BitFlip,
    pub(crate) statistics: SmoothedStatistics,
    pub(crate) data: DataSource<'a>,
}

impl<'a> Moments<'a> {
    /// Computes the moments of `samples`.
    ///
    /// `pseudocount`, from 0 to 10¹², is the total weight of the pseudo-observations that smooth
    /// them. The variables are independent in the pseudo-observations.
    ///
    /// # Errors
    ///
    /// Fails if `pseudocount` is out of range, or if the sample count is 0 or exceeds
    /// [`MAX_SAMPLE_COUNT`](crate::MAX_SAMPLE_COUNT).
    pub fn new(samples: &'a BinarySamples, pseudocount: f64) -> Result<Self, IsingError> {
        let sample_count = samples.samples();
        SmoothedStatistics::validate_weights(sample_count, pseudocount)?;
        let active_counts: Vec<usize> = (0..samples.variables())
            .into_par_iter()
            .map(|variable| samples.count_active([variable]))
            .collect();
        let bit_flip = BitFlip::new(active_counts.iter().copied(), sample_count);
        let flipped_counts =
            active_counts.into_par_iter().map(|count| count.min(sample_count - count) as u32);
        let statistics = SmoothedStatistics::new(flipped_counts, sample_count, pseudocount);
        let samples = bit_flip.flip_samples(samples);
        let data = DataSource::Samples { samples, count_cache: OnceLock::new() };
        Ok(Self { bit_flip, statistics, data })
    }

    /// Like [`Self::new`], from the pair `counts` of the samples.
    ///
    /// # Errors
    ///
    /// Fails under the same conditions as [`Self::new`].
    pub fn from_pair_counts(
        counts: &'a PairCountStatistics,
        pseudocount: f64,
    ) -> Result<Self, IsingError> {
        let PairCountStatistics { matrix, bit_flip, sample_count } = counts;
        SmoothedStatistics::validate_weights(*sample_count, pseudocount)?;
        let flipped_counts = (0..matrix.variable_count)
            .into_par_iter()
            .map(|variable| matrix.get_active_count(variable));
        Ok(Self {
            bit_flip: bit_flip.clone(),
            statistics: SmoothedStatistics::new(flipped_counts, *sample_count, pseudocount),
            data: DataSource::PairCounts(matrix),
        })
    }

    /// Returns the number of variables.
    pub fn variable_count(&self) -> usize {
        self.marginals().len()
    }

    /// Returns the number of samples, excluding pseudo-observations.
    pub fn sample_count(&self) -> usize {
        self.statistics.sample_count
    }

    /// Returns whether the samples are available, rather than only their pair counts.
    pub fn has_samples(&self) -> bool {
        matches!(self.data, DataSource::Samples { .. })
    }

    /// Iterates over the fraction of samples in which each variable is active, without smoothing.
    pub fn iter_empirical_means(&self) -> impl Iterator<Item = f64> {
        self.marginals().iter().enumerate().map(|(variable, marginal)| {
            let mut active_count = marginal.active_count as usize;
            if self.bit_flip.is_flipped(variable) {
                active_count = self.sample_count() - active_count;
            }
            active_count as f64 / self.sample_count() as f64
        })
    }

    /// Returns the entropy of the model with no edges, in nats.
    pub fn independent_entropy_nats(&self) -> f64 {
        self.marginals().iter().map(|marginal| marginal.entropy).sum()
    }

    /// Finds the groups of non-constant variables that are copies or complements of each other.
    /// Each group is sorted, and so is the list of groups.
    pub fn find_duplicate_variables(&self) -> Vec<Vec<Variable>> {
        match &self.data {
            DataSource::Samples { samples, .. } => duplicates::find_in_samples(samples),
            DataSource::PairCounts(matrix) => {
                duplicates::find_in_counts(matrix, self.sample_count())
            }
        }
    }

    /// Returns the marginals of the flipped variables.
    pub(crate) fn marginals(&self) -> &[Marginal] {
        &self.statistics.marginals
    }

    /// Computes the smoothed probabilities of the four states of a flipped `pair`.
    pub(crate) fn compute_pair_table(&self, pair: [Variable; 2]) -> [f64; 4] {
        self.statistics.compute_pair_table(pair, self.data.count_pair(pair[0], pair[1]))
    }
}
