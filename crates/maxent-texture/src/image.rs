//! Images that are quantised to a small number of grey levels.

use crate::error::TextureError;
use crate::limits::MAX_LEVELS;

/// The fraction of pixels at each end of the grey range that quantisation treats as outliers.
const OUTLIER_FRACTION: f64 = 0.005;
/// The weight of a level's midpoint in its mean grey value. An empty level gets its midpoint.
const MIDPOINT_PSEUDOCOUNT: f64 = 1e-6;

/// A grid of grey levels, in which 0 is the darkest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    width: usize,
    pixels: Vec<u8>,
}

/// The result of [`Image::quantise_greys`].
#[derive(Clone, Debug, PartialEq)]
pub struct QuantisedImage {
    /// The level of each pixel.
    pub image: Image,
    /// The mean grey value of each level's pixels, or the level's midpoint if it has none.
    pub level_greys: Vec<f64>,
}

/// Validates that `level_count` is from 2 to [`MAX_LEVELS`].
pub(crate) fn validate_level_count(level_count: usize) -> Result<(), TextureError> {
    if (2..=MAX_LEVELS).contains(&level_count) {
        Ok(())
    } else {
        Err(TextureError::InvalidLevelCount { level_count })
    }
}

impl Image {
    /// Creates an image of `width` × `height` pixels, calling `get_level(x, y)` in row-major order.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut get_level: impl FnMut(usize, usize) -> u8,
    ) -> Self {
        let pixels = (0..width * height).map(|index| get_level(index % width, index / width));
        Self { width, pixels: pixels.collect() }
    }

    /// Quantises `grey_values`, in rows of `width`, into `level_count` levels of equal width.
    /// The levels span the grey range without the darkest and the brightest 0.5% of the pixels.
    ///
    /// # Errors
    ///
    /// Fails if `level_count` is not from 2 to [`MAX_LEVELS`], or if that range is empty.
    pub fn quantise_greys(
        width: usize,
        grey_values: &[u16],
        level_count: usize,
    ) -> Result<QuantisedImage, TextureError> {
        validate_level_count(level_count)?;
        let mut sorted_greys = grey_values.to_vec();
        sorted_greys.sort_unstable();
        let outlier_count = (OUTLIER_FRACTION * sorted_greys.len() as f64) as usize;
        let &[darkest, .., brightest] =
            &sorted_greys[outlier_count..sorted_greys.len() - outlier_count]
        else {
            return Err(TextureError::ConstantImage);
        };
        if darkest == brightest {
            return Err(TextureError::ConstantImage);
        }
        let min_grey = f64::from(darkest);
        let grey_range = f64::from(brightest - darkest);
        let to_level = |grey: u16| {
            let level = (f64::from(grey) - min_grey) / grey_range * level_count as f64;
            (level as usize).min(level_count - 1)
        };

        let mut grey_sums: Vec<f64> = (0..level_count)
            .map(|level| min_grey + grey_range * (level as f64 + 0.5) / level_count as f64)
            .map(|midpoint| MIDPOINT_PSEUDOCOUNT * midpoint)
            .collect();
        let mut pixel_counts = vec![MIDPOINT_PSEUDOCOUNT; level_count];
        for &grey in grey_values {
            let level = to_level(grey);
            grey_sums[level] += f64::from(grey);
            pixel_counts[level] += 1.0;
        }
        let level_greys =
            grey_sums.iter().zip(&pixel_counts).map(|(sum, count)| sum / count).collect();
        let height = grey_values.len() / width.max(1);
        let image = Self::from_fn(width, height, |x, y| to_level(grey_values[y * width + x]) as u8);
        Ok(QuantisedImage { image, level_greys })
    }

    /// Returns the width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the height in pixels.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width.max(1)
    }

    /// Returns the levels in row-major order, from the top left.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Extends the image periodically by `left_padding` columns and `top_padding` rows.
    pub(crate) fn pad_periodically(&self, left_padding: usize, top_padding: usize) -> Self {
        let width = self.width;
        let height = self.height();
        Self::from_fn(width + left_padding, height + top_padding, |x, y| {
            let row = (y + (height - 1) * top_padding) % height;
            let column = (x + (width - 1) * left_padding) % width;
            self.pixels[row * width + column]
        })
    }
}
