//! Shannon entropy, S = −Σ p ln p, and its accuracy.

/// An entropy in nats, tagged with its accuracy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entropy {
    /// Exact up to rounding.
    Exact(f64),
    /// A Monte Carlo estimate.
    Sampled {
        /// The estimate.
        nats: f64,
        /// Its standard error.
        error_nats: f64,
    },
    /// From an approximate method, or from a fit that did not converge.
    Approximate(f64),
}

impl Entropy {
    /// Returns the value in nats.
    pub fn nats(self) -> f64 {
        match self {
            Self::Exact(nats) | Self::Sampled { nats, .. } | Self::Approximate(nats) => nats,
        }
    }

    /// Returns the standard error in nats: 0 for an exact value, `None` for an approximate one.
    pub fn error_nats(self) -> Option<f64> {
        match self {
            Self::Exact(_) => Some(0.0),
            Self::Sampled { error_nats, .. } => Some(error_nats),
            Self::Approximate(_) => None,
        }
    }

    /// Returns the name of the variant: `exact`, `sampled` or `approximate`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Exact(_) => "exact",
            Self::Sampled { .. } => "sampled",
            Self::Approximate(_) => "approximate",
        }
    }
}

/// Returns the entropy in nats of `probabilities`, which sum to 1. A probability of 0 contributes
/// 0.
#[inline]
pub fn compute_entropy(probabilities: &[f64]) -> f64 {
    probabilities
        .iter()
        .filter(|&&probability| probability > 0.0)
        .fold(0.0, |sum, &probability| sum - probability * probability.ln())
}

/// Converts nats to bits.
pub fn bits_from_nats(nats: f64) -> f64 {
    nats / std::f64::consts::LN_2
}
