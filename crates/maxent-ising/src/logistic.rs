//! The logistic function and its integral, which describe one binary variable in a field.

/// Returns the probability that a variable in `field` is active.
pub(crate) fn logistic(field: f64) -> f64 {
    1.0 / (1.0 + (-field).exp())
}

/// Returns ln(1 + e^field), the ln Z of one variable.
pub(crate) fn softplus(field: f64) -> f64 {
    field.max(0.0) + (-field.abs()).exp().ln_1p()
}
