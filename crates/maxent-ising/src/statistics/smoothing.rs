//! Smoothed probabilities of one, two and three variables, from their counts.
//!
//! Smoothing adds pseudo-observations of total weight A to the T samples. In them the variables are
//! independent, and one that is active in n samples is active with probability (n + ½)/(T + 1).
//! The smoothed moments therefore belong to one joint distribution, so every triangle is feasible,
//! and rare variables gain no dependence that the data lacks.

use maxent_core::{Variable, compute_entropy};
use rayon::prelude::*;

use crate::error::IsingError;
use crate::limits::{MAX_PSEUDOCOUNT, MAX_SAMPLE_COUNT};
use crate::statistics::tables::{Cell, remove_triple_interaction, to_state_counts};

/// The pseudocount, as a fraction of the total weight, that keeps the parameters of a boundary fit
/// finite.
pub(crate) const BOUNDARY_SMOOTHING_FRACTION: f64 = 1e-12;

/// The statistics of one flipped variable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marginal {
    /// The number of samples in which the variable is in its rarer state.
    pub active_count: u32,
    /// The probability of that state in the pseudo-observations.
    pub prior: f64,
    /// The smoothed probability of that state.
    pub mean: f64,
    /// The entropy of the smoothed variable, in nats.
    pub entropy: f64,
}

/// The smoothed marginals, and the weights that turn pair counts into smoothed joint tables.
#[derive(Debug)]
pub(crate) struct SmoothedStatistics {
    pub marginals: Vec<Marginal>,
    pub sample_count: usize,
    pub pseudocount: f64,
}

impl SmoothedStatistics {
    /// Checks that `sample_count` and `pseudocount` are in range.
    pub fn validate_weights(sample_count: usize, pseudocount: f64) -> Result<(), IsingError> {
        if !(0.0..=MAX_PSEUDOCOUNT).contains(&pseudocount) {
            return Err(IsingError::InvalidPseudocount { pseudocount });
        }
        if !(1..=MAX_SAMPLE_COUNT).contains(&sample_count) {
            return Err(IsingError::InvalidSampleCount { sample_count });
        }
        Ok(())
    }

    /// Smooths the `active_counts` of the flipped variables.
    pub fn new(
        active_counts: impl IndexedParallelIterator<Item = u32>,
        sample_count: usize,
        pseudocount: f64,
    ) -> Self {
        /// The minimum number of variables per parallel task.
        const MIN_TASK_LENGTH: usize = 1024;
        let to_marginal = |active_count: u32| {
            let prior = (f64::from(active_count) + 0.5) / (sample_count as f64 + 1.0);
            let mean = (f64::from(active_count) + pseudocount * prior)
                / (sample_count as f64 + pseudocount);
            Marginal { active_count, prior, mean, entropy: compute_entropy(&[mean, 1.0 - mean]) }
        };
        let marginals = active_counts.with_min_len(MIN_TASK_LENGTH).map(to_marginal).collect();
        Self { marginals, sample_count, pseudocount }
    }

    /// Returns the statistics of the same counts under another `pseudocount`.
    pub fn with_pseudocount(&self, pseudocount: f64) -> Self {
        let active_counts = self.marginals.par_iter().map(|marginal| marginal.active_count);
        Self::new(active_counts, self.sample_count, pseudocount)
    }

    /// Returns the weight of the samples plus that of the pseudo-observations.
    pub fn total_weight(&self) -> f64 {
        self.sample_count as f64 + self.pseudocount
    }

    /// Returns whether the pseudocount is large enough to keep a fit off the boundary.
    pub fn is_smoothed(&self) -> bool {
        self.pseudocount >= BOUNDARY_SMOOTHING_FRACTION * self.total_weight()
    }

    /// Computes the smoothed probability that all of the distinct `variables` are active, given the
    /// `joint_count` of samples in which they are.
    pub fn compute_product_mean(&self, variables: &[Variable], joint_count: usize) -> f64 {
        let prior: f64 = variables.iter().map(|&variable| self.marginals[variable].prior).product();
        (joint_count as f64 + self.pseudocount * prior) / self.total_weight()
    }

    /// Computes the smoothed probabilities of the four states of `pair`, given the `pair_count` of
    /// samples in which both are active.
    pub fn compute_pair_table(&self, pair: [Variable; 2], pair_count: u32) -> [f64; 4] {
        let [first, second] = pair.map(|variable| self.marginals[variable].active_count);
        let joint_counts = [self.sample_count as u32, first, second, pair_count];
        self.build_cells(pair, joint_counts).map(|cell| cell.weight() / self.total_weight())
    }

    /// Computes the maximum entropy table of `triple` that matches its smoothed pair tables.
    /// `pair_counts` are those of its members (0, 1), (0, 2) and (1, 2).
    pub fn compute_triple_table(&self, triple: [Variable; 3], pair_counts: [u32; 3]) -> [f64; 8] {
        let [first, second, third] = triple.map(|variable| self.marginals[variable].active_count);
        let [first_second, first_third, second_third] = pair_counts;
        // The triple count is solved for, so it may start at 0 even if that makes a cell negative.
        let joint_counts = [
            self.sample_count as u32,
            first,
            second,
            first_second,
            third,
            first_third,
            second_third,
            0,
        ];
        remove_triple_interaction(self.build_cells(triple, joint_counts))
            .map(|weight| weight / self.total_weight())
    }

    /// Builds the cells of a joint table. `joint_counts[mask]` is the number of samples in which
    /// all of the `variables` selected by `mask` are active.
    #[inline]
    fn build_cells<const ORDER: usize, const CELL_COUNT: usize>(
        &self,
        variables: [Variable; ORDER],
        joint_counts: [u32; CELL_COUNT],
    ) -> [Cell; CELL_COUNT] {
        let state_counts = to_state_counts(joint_counts.map(i64::from));
        let priors = variables.map(|variable| self.marginals[variable].prior);
        std::array::from_fn(|state| {
            let get_prior =
                |bit: usize| if state >> bit & 1 == 1 { priors[bit] } else { 1.0 - priors[bit] };
            let smoothing = self.pseudocount * (0..ORDER).map(get_prior).product::<f64>();
            Cell { count: state_counts[state], smoothing }
        })
    }
}
