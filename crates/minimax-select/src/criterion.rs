//! Criteria that select the size of a network.
//!
//! With T samples and P parameters per edge, a network of M of the N(N − 1)/2 possible edges has a
//! description length of T·entropy + (PM/2)·ln T + ln C(N(N − 1)/2, M) nats. The last term encodes
//! which edges are present; BIC omits it.

use serde::{Deserialize, Serialize};

/// The criterion that selects the size of a network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    /// The likelihood of held-out blocks of samples.
    #[default]
    HeldOut,
    /// Minimum description length, including the cost of encoding the edge set.
    Mdl,
    /// The Bayesian information criterion.
    Bic,
}

impl Criterion {
    /// Returns the penalty of each size from 0 to `max_size`, in nats per sample. All penalties of
    /// [`Self::HeldOut`] are 0.
    ///
    /// The edges are selected from `candidate_count` candidates, which must be at least `max_size`.
    /// `sample_count` is T and `parameters_per_edge` is P in the term (P/2)·ln T of each edge; both
    /// must be at least 1.
    pub fn compute_penalties(
        self,
        max_size: usize,
        candidate_count: f64,
        sample_count: usize,
        parameters_per_edge: usize,
    ) -> Vec<f64> {
        let sample_count = sample_count as f64;
        let parameter_cost_nats = parameters_per_edge as f64 * (sample_count.ln() / 2.0);
        let mut total_nats = 0.0;
        let compute_penalty = |size: usize| {
            if size > 0 && self != Self::HeldOut {
                total_nats += parameter_cost_nats;
            }
            if size > 0 && self == Self::Mdl {
                total_nats += ((candidate_count - size as f64 + 1.0) / size as f64).ln();
            }
            total_nats / sample_count
        };
        (0..=max_size).map(compute_penalty).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the penalty of `size` of 10 candidates, for 100 samples.
    fn compute_penalty(criterion: Criterion, size: usize, parameters_per_edge: usize) -> f64 {
        criterion.compute_penalties(3, 10.0, 100, parameters_per_edge)[size]
    }

    #[test]
    fn bic_penalty_matches_formula() {
        assert!((compute_penalty(Criterion::Bic, 3, 1) - 1.5 * 100_f64.ln() / 100.0).abs() < 1e-15);
    }

    #[test]
    fn bic_penalty_scales_with_parameters_per_edge() {
        assert!((compute_penalty(Criterion::Bic, 3, 4) - 6.0 * 100_f64.ln() / 100.0).abs() < 1e-15);
    }

    #[test]
    fn mdl_penalty_adds_edge_set_cost() {
        for parameters_per_edge in [1, 4] {
            let edge_set_cost = compute_penalty(Criterion::Mdl, 3, parameters_per_edge)
                - compute_penalty(Criterion::Bic, 3, parameters_per_edge);
            // C(10, 3) = 120.
            assert!((edge_set_cost - 120_f64.ln() / 100.0).abs() < 1e-15);
        }
    }

    #[test]
    fn empty_network_has_no_penalty() {
        assert_eq!(compute_penalty(Criterion::Bic, 0, 1), 0.0);
        assert_eq!(compute_penalty(Criterion::Mdl, 0, 1), 0.0);
    }
}
