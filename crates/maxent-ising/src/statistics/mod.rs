//! The statistics of binary data that a model is fitted to.
//!
//! [`moments::Moments`] combines three parts: a [`bit_flip::BitFlip`] that makes 1 the rarer state
//! of each variable, a [`data_source::DataSource`] that counts coincidences in the flipped data,
//! and [`smoothing::SmoothedStatistics`], which turn counts into probabilities.

pub(crate) mod bit_flip;
pub(crate) mod correlations;
pub(crate) mod data_source;
mod duplicates;
pub(crate) mod moments;
pub(crate) mod pair_counts;
pub(crate) mod smoothing;
pub(crate) mod tables;
pub(crate) mod targets;
