//! The error type of this crate.

use maxent_core::diagnostic::{Diagnostic, Message, option};
use maxent_core::message;

use crate::limits::{
    MAX_BINS, MAX_FILTER_SIDE, MAX_FILTERS, MAX_LEVELS, MAX_POTENTIAL_NATS, MAX_RESPONSE_RANGE,
    MAX_SIDE, MIN_SIDE,
};

/// An invalid image, option or model. A `name` field holds the name of the invalid filter.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment describes its fields")]
pub enum TextureError {
    /// All pixels except outliers have the same grey value.
    ConstantImage,
    /// The target's `width` or `height` is below [`MIN_SIDE`].
    ImageTooSmall { width: usize, height: usize },
    /// The side `size` of a sample is below `min_size` or above [`MAX_SIDE`].
    InvalidSize { size: usize, min_size: usize },
    /// `level_count` is below 2 or above [`MAX_LEVELS`].
    InvalidLevelCount { level_count: usize },
    /// `filter_count` is above [`MAX_FILTERS`].
    TooManyFilters { filter_count: usize },
    /// `weight_count` weights in rows of `width` do not form a rectangle of a supported size.
    InvalidFilterShape { name: String, width: usize, weight_count: usize },
    /// The maximum response minus the minimum, `response_range`, does not fit in 16 bits.
    ResponseRangeTooWide { name: String, response_range: i32 },
    /// The bin edges are not in ascending order.
    UnsortedBinEdges { name: String },
    /// The edges define `bin_count` bins, which is above the limit.
    TooManyBins { name: String, bin_count: usize },
    /// `target_count` or `potential_count` differs from `bin_count`.
    BinCountMismatch { name: String, bin_count: usize, target_count: usize, potential_count: usize },
    /// `potential` is NaN or too large.
    PotentialOutOfRange { name: String, potential: f64 },
}

impl Diagnostic for TextureError {
    fn to_message(&self) -> Message {
        match self {
            Self::ConstantImage => {
                message!["the image has no texture: nearly every pixel has the same grey value"]
            }
            Self::ImageTooSmall { width, height } => message![
                "the image is {width} × {height} pixels, too small for the filters;",
                " each side must be at least {MIN_SIDE}"
            ],
            Self::InvalidSize { size, min_size } => message![
                option("size"),
                " is {size}, but must be from {min_size} to {MAX_SIDE} pixels"
            ],
            Self::InvalidLevelCount { level_count } => {
                message![option("levels"), " is {level_count}, but must be from 2 to {MAX_LEVELS}"]
            }
            Self::TooManyFilters { filter_count } => {
                message!["the texture has {filter_count} filters, but the limit is {MAX_FILTERS}"]
            }
            Self::InvalidFilterShape { name, width, weight_count } => message![
                "filter `{name}` has {weight_count} weights in rows of {width},",
                " but must be a rectangle with sides from 1 to {MAX_FILTER_SIDE}"
            ],
            Self::ResponseRangeTooWide { name, response_range } => message![
                "the responses of filter `{name}` have a range of {response_range},",
                " but the limit is {MAX_RESPONSE_RANGE}"
            ],
            Self::UnsortedBinEdges { name } => {
                message!["the bin edges of filter `{name}` are not in ascending order"]
            }
            Self::TooManyBins { name, bin_count } => {
                message!["filter `{name}` has {bin_count} bins, but the limit is {MAX_BINS}"]
            }
            Self::BinCountMismatch { name, bin_count, target_count, potential_count } => message![
                "filter `{name}` has {bin_count} bins,",
                " but {target_count} target frequencies and {potential_count} potentials"
            ],
            Self::PotentialOutOfRange { name, potential } => message![
                "filter `{name}` has the potential {potential:e},",
                " but its magnitude must be below {MAX_POTENTIAL_NATS:e}"
            ],
        }
    }
}
