//! Reads PNG and JPEG images as greyscale, and writes PNG images.

use std::io::{self, Cursor, Write};
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageReader, LumaA,
};
use maxent_core::diagnostic::Warning;

use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::error::{ReadError, with_path};
use crate::limits::MAX_IMAGE_SIDE;
use crate::stream::{InputStream, read_to_end_checked};
use crate::warning::ReadWarning;

/// The ratio of the 16-bit to the 8-bit intensity scale: 65,535 / 255.
const BIT_DEPTH_RATIO: f64 = 257.0;

/// A lower bound on the total opacity, which avoids dividing by 0 for a fully transparent image.
const MIN_TOTAL_OPACITY: f64 = 1e-9;

/// A 16-bit greyscale image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GreyImage {
    /// The number of pixels per row.
    pub width: usize,
    /// The intensities in row-major order from the top left, from 0 (black) to 65,535 (white).
    pub pixels: Vec<u16>,
    /// The conversions that were applied when the image was read.
    pub warnings: Vec<Warning>,
}

impl From<ImageError> for ReadErrorKind {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Unsupported(_) => UnsupportedInput::ImageFormat.into(),
            error => Self::from_decoder_error(error),
        }
    }
}

/// Reads the PNG or JPEG file at `path`, and applies its EXIF orientation. The path `-` means
/// standard input.
///
/// # Errors
///
/// Fails if the file cannot be read or decoded, or if a side exceeds [`MAX_IMAGE_SIDE`].
pub fn read_image(path: &Path) -> Result<GreyImage, ReadError> {
    with_path(path, || {
        let bytes = read_to_end_checked(InputStream::open(path)?.into_reader())?;
        let mut decoder =
            ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(ReadErrorKind::ImageTooLarge { width, height });
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(convert_to_grey(&image))
    })
}

fn get_intensity(pixel: &LumaA<u16>) -> f64 {
    f64::from(pixel[0])
}

/// Returns the pixel's alpha channel, from 0 to 1.
fn get_opacity(pixel: &LumaA<u16>) -> f64 {
    f64::from(pixel[1]) / f64::from(u16::MAX)
}

fn convert_to_grey(image: &DynamicImage) -> GreyImage {
    let luma_image = image.to_luma_alpha16();
    // The background is the mean intensity, because white or black would add contrast.
    let weighted_sum: f64 =
        luma_image.pixels().map(|pixel| get_intensity(pixel) * get_opacity(pixel)).sum();
    let total_opacity: f64 = luma_image.pixels().map(get_opacity).sum();
    let background = weighted_sum / total_opacity.max(MIN_TOTAL_OPACITY);
    let composite_pixel = |pixel: &LumaA<u16>| {
        let opacity = get_opacity(pixel);
        (opacity * get_intensity(pixel) + (1.0 - opacity) * background).round() as u16
    };

    let color_type = image.color();
    let mut warnings = Vec::new();
    if color_type.has_color() {
        warnings.push(ReadWarning::ColorConverted.into());
    }
    if color_type.bytes_per_pixel() > color_type.channel_count() {
        warnings.push(ReadWarning::BitDepthReduced.into());
    }
    if luma_image.pixels().any(|pixel| get_opacity(pixel) < 1.0) {
        warnings.push(ReadWarning::TransparencyFilled.into());
    }
    let pixels = luma_image.pixels().map(composite_pixel).collect();
    GreyImage { width: image.width() as usize, pixels, warnings }
}

impl GreyImage {
    /// Returns the number of complete rows.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width.max(1)
    }

    /// Returns the intensities of the complete rows, rounded to 8 bits.
    pub fn to_8_bit(&self) -> Vec<u8> {
        self.pixels[..self.width * self.height()]
            .iter()
            .map(|&intensity| (f64::from(intensity) / BIT_DEPTH_RATIO).round() as u8)
            .collect()
    }

    /// Writes the image to `output` as an 8-bit PNG.
    ///
    /// # Errors
    ///
    /// Fails if the image is empty, or if writing to `output` fails.
    pub fn write_png(&self, output: &mut dyn Write) -> io::Result<()> {
        let width = self.width as u32;
        let height = self.height() as u32;
        PngEncoder::new(output)
            .write_image(&self.to_8_bit(), width, height, ExtendedColorType::L8)
            .map_err(io::Error::other)
    }
}
