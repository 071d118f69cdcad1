//! The fitted model of a table of states.

use super::error::StateError;
use super::weights::normalise_weights;
use crate::dual::SolverStatus;
use crate::entropy::compute_entropy;

/// A maximum entropy model of a table of states.
#[derive(Clone, Debug, PartialEq)]
pub struct StateSolution {
    /// One multiplier per feature; 0 for a dependent feature. On the boundary they are finite
    /// approximations of infinite values.
    pub multipliers: Vec<f64>,
    /// One probability per state.
    pub probabilities: Vec<f64>,
    /// ln Σ prior·exp(Σ λf), with a normalised prior or, without one, a weight of 1 per state.
    pub ln_z: f64,
    /// The entropy, −Σ P ln P.
    pub entropy_nats: f64,
    /// The Kullback–Leibler divergence from the prior. Without a prior, it is the entropy of the
    /// uniform distribution minus `entropy_nats`.
    pub information_nats: f64,
    /// The maximum difference between an average and its target, as a fraction of that feature's
    /// range.
    pub max_constraint_error: f64,
    /// The termination status of the solver.
    pub status: SolverStatus,
    /// The features that are constant, or linear functions of other features. A matrix-free solve
    /// detects only the constant ones.
    pub dependent_features: Vec<usize>,
    /// The features that are dependent to seven digits. Their multipliers can be very large.
    pub nearly_dependent_features: Vec<usize>,
}

impl StateSolution {
    /// Computes the mean of −ln P, with each state weighted by its entry in `counts`.
    ///
    /// # Errors
    ///
    /// Fails if `counts` does not have one finite, non-negative entry per state, or is all 0.
    pub fn compute_description_length_nats(&self, counts: &[f64]) -> Result<f64, StateError> {
        let frequencies = normalise_weights(counts, self.probabilities.len())?;
        Ok(frequencies
            .iter()
            .zip(&self.probabilities)
            .filter(|&(&frequency, _)| frequency > 0.0)
            .fold(0.0, |sum, (frequency, probability)| sum - frequency * probability.ln()))
    }

    /// Computes the Kullback–Leibler divergence of the normalised `counts` from the model.
    ///
    /// # Errors
    ///
    /// Fails if `counts` does not have one finite, non-negative entry per state, or is all 0.
    pub fn compute_divergence_nats(&self, counts: &[f64]) -> Result<f64, StateError> {
        let entropy_nats = compute_entropy(&normalise_weights(counts, self.probabilities.len())?);
        Ok((self.compute_description_length_nats(counts)? - entropy_nats).max(0.0))
    }
}
