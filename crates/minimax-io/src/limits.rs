//! The size limits of input data.

/// The maximum number of variables in a table.
pub const MAX_VARIABLES: usize = 2_000_000;

/// The maximum number of samples in a table.
pub const MAX_SAMPLES: usize = i32::MAX as usize;

/// The maximum width and height of an image, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 4096;
