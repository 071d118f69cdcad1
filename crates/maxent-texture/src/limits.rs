//! The size limits of models and images.

/// The maximum number of filters in a model.
pub const MAX_FILTERS: usize = 24;
/// The maximum number of grey levels.
pub const MAX_LEVELS: usize = 32;
/// The minimum side of a target or a sample, in pixels: twice the maximum distance between two
/// taps.
pub const MIN_SIDE: usize = 32;
/// The maximum side of a sample, in pixels.
pub const MAX_SIDE: usize = 4096;

/// The maximum width and height of a filter, in pixels.
pub(crate) const MAX_FILTER_SIDE: usize = MIN_SIDE / 2 + 1;
/// The maximum difference between two responses of a filter. The sampler stores them as `u16`.
pub(crate) const MAX_RESPONSE_RANGE: i32 = u16::MAX as i32;
/// The maximum number of bins in a histogram.
pub(crate) const MAX_BINS: usize = 256;
/// The magnitude of every potential must be below this value.
pub(crate) const MAX_POTENTIAL_NATS: f64 = 1e6;
