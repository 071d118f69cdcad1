//! Optimality guarantees of a selection.

use serde::{Deserialize, Serialize};

/// The kind of optimality guarantee that a selection has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Guarantee {
    /// No feasible selection of the same size has a lower entropy.
    Optimal,
    /// The selection has at least a known fraction of the optimal information.
    Factor,
    /// There is no guarantee.
    None,
}

/// The submodularity of the information, computed from a fit of every subset of the candidates.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Submodularity {
    /// Whether the information is submodular: no candidate's gain increases as others are added.
    pub gains_diminish: bool,
    /// The submodularity ratio γ at the selected size.
    pub ratio: f64,
    /// 1 − e^(−γ), the fraction of the optimal information that exact greedy steps are guaranteed
    /// to reach. `None` for any other path.
    pub greedy_factor: Option<f64>,
    /// The largest violation of submodularity, if there is one.
    pub counterexample: Option<Counterexample>,
}

/// A violation of submodularity, with features identified by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counterexample {
    /// The feature whose gain increases.
    pub feature: String,
    /// The features that are already selected.
    pub given: Vec<String>,
    /// The gain of `feature` after `given`.
    pub gain_bits: f64,
    /// The feature whose addition increases that gain.
    #[serde(rename = "other")]
    pub other_feature: String,
    /// The gain of `feature` after `given` and `other_feature`.
    pub later_gain_bits: f64,
}

/// The proven properties of a selection. The default proves none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Certificate {
    /// Whether the selection is optimal for its size.
    pub is_optimal: bool,
    /// An upper bound on the information of any feasible selection of the same size.
    pub bound_nats: Option<f64>,
    /// The submodularity analysis, if every subset was fitted.
    pub submodularity: Option<Submodularity>,
}

/// A [`Certificate`] evaluated at the information of the final fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResolvedGuarantee {
    /// The kind of guarantee.
    pub guarantee: Guarantee,
    /// The fraction of the optimal information that the selection is proven to have.
    pub factor: Option<f64>,
    /// An upper bound on the optimal information.
    pub bound_nats: Option<f64>,
}

impl Certificate {
    /// Returns the guarantee of a selection whose final fit has `information_nats`.
    pub fn resolve_guarantee(&self, information_nats: f64) -> ResolvedGuarantee {
        match self.bound_nats {
            bound_nats if self.is_optimal => ResolvedGuarantee {
                guarantee: Guarantee::Optimal,
                factor: Some(1.0),
                bound_nats: bound_nats.and(Some(information_nats)),
            },
            Some(bound_nats) if information_nats > 0.0 => ResolvedGuarantee {
                guarantee: Guarantee::Factor,
                factor: Some(information_nats / bound_nats),
                bound_nats: Some(bound_nats),
            },
            bound_nats => {
                ResolvedGuarantee { guarantee: Guarantee::None, factor: None, bound_nats }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bound_gives_approximation_factor() {
        let certificate = Certificate { bound_nats: Some(4.0), ..Certificate::default() };
        let expected = ResolvedGuarantee {
            guarantee: Guarantee::Factor,
            factor: Some(0.75),
            bound_nats: Some(4.0),
        };
        assert_eq!(certificate.resolve_guarantee(3.0), expected);
    }

    #[test]
    fn optimal_bound_equals_final_information() {
        let certificate =
            Certificate { is_optimal: true, bound_nats: Some(4.0), submodularity: None };
        assert_eq!(certificate.resolve_guarantee(3.0).bound_nats, Some(3.0));
    }
}
