//! In-memory sample matrices in variable-major order.

pub(crate) mod binary;
pub(crate) mod real;
