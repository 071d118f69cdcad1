//! Transforms that bring data into the form that a model expects.

pub(crate) mod align;

pub use maxent_core::transform::Binarization;

pub use self::align::{align_binary, align_real, match_variables};
