//! The options of `texture` and of its model's operations.

use maxent_texture::{MAX_FILTERS, validate_side};
use minimax_select::Search;
use serde::{Deserialize, Serialize};

use crate::diagnostics::{Error, OptionError};

const MAX_IMAGE_COUNT: usize = 10_000;

/// The options of [`texture()`](super::texture()).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TextureOptions {
    /// The number of filters to select, at most 24. Default: 6.
    pub filters: usize,
    /// The number of grey levels to quantise the image to, from 2 to 32. Default: 8.
    pub levels: usize,
    /// The side of each step's sample, from 32 to 4,096 pixels. The fit does not depend on it.
    /// Default: 128.
    pub size: usize,
    /// [`Search::Greedy`], or [`Search::Random`] as a baseline. Default: greedy.
    pub search: Search,
    /// The seed of every random draw. Default: 0.
    pub seed: u64,
}

impl Default for TextureOptions {
    fn default() -> Self {
        Self { filters: 6, levels: 8, size: 128, search: Search::Greedy, seed: 0 }
    }
}

impl TextureOptions {
    /// Validates every option except `levels`, which quantisation validates.
    pub(super) fn validate(&self) -> Result<(), Error> {
        validate_side(self.size)?;
        if self.filters > MAX_FILTERS {
            let expected = format!("at most {MAX_FILTERS}");
            return Err(OptionError::out_of_range("filters", self.filters, expected).into());
        }
        let unsupported_search = match self.search {
            Search::Greedy | Search::Random => return Ok(()),
            Search::Refine => "refine",
            Search::Exact => "exact",
        };
        let expected = "greedy or random for a texture";
        Err(OptionError::out_of_range("search", unsupported_search, expected).into())
    }
}

/// The options for sampling images from a texture.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TextureSampleOptions {
    /// The number of images, from 1 to 10,000. Default: 1.
    pub count: Option<usize>,
    /// The side of each image, from 32 to 4,096 pixels. Default: the `size` of the model's
    /// settings.
    pub size: Option<usize>,
    /// The seed of every random draw. Default: 0.
    pub seed: u64,
}

impl TextureSampleOptions {
    /// Returns the validated number of images.
    pub(super) fn resolve_count(&self) -> Result<usize, OptionError> {
        let image_count = self.count.unwrap_or(1);
        if (1..=MAX_IMAGE_COUNT).contains(&image_count) {
            Ok(image_count)
        } else {
            let expected = format!("the number of images, from 1 to {MAX_IMAGE_COUNT}");
            Err(OptionError::out_of_range("count", image_count, expected))
        }
    }
}

/// The options of the query `step`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TextureStepOptions {
    /// The number of filters in the model to sample, from 0 to the number selected. Required.
    pub step: Option<usize>,
}
