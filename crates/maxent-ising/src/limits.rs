//! Limits on the size and range of inputs.

/// The maximum number of parents of a variable in exact inference. A variable with `k` parents has
/// a table of 2^(k + 1) cells.
pub const MAX_WIDTH: usize = 24;

/// The maximum number of variables whose states are enumerated. Their table takes 256 MiB.
pub const MAX_ENUMERATED_VARIABLES: usize = 25;

/// The maximum number of samples. Every count must fit in 31 bits.
pub const MAX_SAMPLE_COUNT: usize = i32::MAX as usize;

/// The maximum pseudocount.
pub(crate) const MAX_PSEUDOCOUNT: f64 = 1e12;

/// The maximum magnitude of a field or coupling. Larger values could overflow.
pub(crate) const MAX_PARAMETER_MAGNITUDE: f64 = 1e100;
