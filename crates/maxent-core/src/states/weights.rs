//! Validation and overflow-safe normalisation of counts and prior weights.

use super::error::StateError;
use crate::length::check_length;

/// Weights are summed in chunks of this length, which limits the rounding error.
const SUMMATION_CHUNK_LENGTH: usize = 1024;

/// A sum of weights, as the product of two factors that cannot overflow.
struct ScaledTotal {
    max_weight: f64,
    /// The sum in units of `max_weight`.
    relative_sum: f64,
}

/// Returns `weights` scaled to sum to 1.
pub(super) fn normalise_weights(
    weights: &[f64],
    state_count: usize,
) -> Result<Vec<f64>, StateError> {
    let total = sum_weights(weights, state_count)?;
    Ok(weights.iter().map(|weight| weight / total.max_weight / total.relative_sum).collect())
}

/// Returns the logarithm of the sum of `weights`.
pub(super) fn compute_ln_total(weights: &[f64], state_count: usize) -> Result<f64, StateError> {
    let total = sum_weights(weights, state_count)?;
    Ok(total.max_weight.ln() + total.relative_sum.ln())
}

/// Checks that `weights` has one finite, non-negative entry per state.
pub(super) fn check_weights(weights: &[f64], state_count: usize) -> Result<(), StateError> {
    check_length("weights", state_count, weights.len())?;
    if let Some(state) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        return Err(StateError::InvalidWeight { state, value: weights[state] });
    }
    Ok(())
}

fn sum_weights(weights: &[f64], state_count: usize) -> Result<ScaledTotal, StateError> {
    check_weights(weights, state_count)?;
    let max_weight = weights.iter().copied().fold(0.0, f64::max);
    if max_weight == 0.0 {
        return Err(StateError::ZeroTotalWeight);
    }
    let relative_sum = weights
        .chunks(SUMMATION_CHUNK_LENGTH)
        .map(|chunk| chunk.iter().map(|weight| weight / max_weight).sum::<f64>())
        .sum();
    Ok(ScaledTotal { max_weight, relative_sum })
}
