//! The Gibbs sampler, which draws each pixel in turn from its exact conditional distribution.
//!
//! The torus is split into bands of rows. In one pass, a thread per band updates the rows whose
//! responses lie entirely in that band. The rows of the torus are then rotated, which preserves
//! every probability, so that the next pass updates other rows.

use maxent_core::simd::{self, Arch};
use maxent_core::{SeededRng, create_rng};
use rand::RngExt;
use rayon::prelude::*;

use crate::energy::{EnergyTable, LANE_COUNT};
use crate::error::TextureError;
use crate::image::Image;
use crate::limits::{MAX_LEVELS, MAX_SIDE};
use crate::texture::Texture;

/// The minimum height of a band. An image of less than twice this height has one band.
const MIN_BAND_HEIGHT: usize = 32;
/// Relative energies are clamped to this value, so that their exponentials are normal `f32` values.
const MIN_RELATIVE_ENERGY: f32 = -80.0;

/// A Markov chain of square images.
#[derive(Clone, Debug)]
pub struct Chain {
    layout: ResponseLayout,
    energy_table: EnergyTable,
    pixels: Vec<u8>,
    /// The responses, indexed by image row, filter and column, as offsets from each filter's
    /// minimum.
    responses: Vec<u16>,
    band_rngs: Vec<SeededRng>,
    /// The number of requested row updates that do not yet fill a pass.
    pending_row_count: usize,
}

/// The dimensions of the response buffer.
#[derive(Clone, Copy, Debug)]
struct ResponseLayout {
    side: usize,
    level_count: usize,
    filter_count: usize,
    /// A pixel affects responses up to this many columns to its right.
    max_column_offset: usize,
    /// A pixel affects responses up to this many rows below it.
    max_row_offset: usize,
}

impl ResponseLayout {
    fn new(texture: &Texture, side: usize) -> Self {
        let filters = texture.terms.iter().map(|term| &term.histogram.filter);
        Self {
            side,
            level_count: texture.level_count,
            filter_count: texture.terms.len(),
            max_column_offset: filters.clone().map(|filter| filter.width - 1).max().unwrap_or(0),
            max_row_offset: filters.map(|filter| filter.height() - 1).max().unwrap_or(0),
        }
    }

    /// Returns the length of one filter's row of responses, which ends with a halo for a copy of
    /// its first columns.
    fn get_filter_stride(self) -> usize {
        self.side + self.max_column_offset
    }

    /// Returns the length of all filters' responses in one image row.
    fn get_row_stride(self) -> usize {
        (self.filter_count * self.get_filter_stride()).max(1)
    }
}

impl Chain {
    /// Creates a chain of `side` × `side` pixels, initialised to the uniform noise that `seed`
    /// determines.
    ///
    /// # Errors
    ///
    /// Fails if `texture` is invalid, if `side` exceeds [`MAX_SIDE`], or if `side` is below a
    /// filter's height or below 2·(width − 1).
    pub fn new(texture: &Texture, side: usize, seed: u64) -> Result<Self, TextureError> {
        texture.validate()?;
        let layout = ResponseLayout::new(texture, side);
        let min_size = (2 * layout.max_column_offset).max(layout.max_row_offset + 1);
        if !(min_size..=MAX_SIDE).contains(&side) {
            return Err(TextureError::InvalidSize { size: side, min_size });
        }
        Ok(Self::new_unchecked(texture, side, seed))
    }

    /// Like [`Self::new`], without validation.
    pub(crate) fn new_unchecked(texture: &Texture, side: usize, seed: u64) -> Self {
        let layout = ResponseLayout::new(texture, side);
        let filter_stride = layout.get_filter_stride();
        let row_stride = layout.get_row_stride();
        let mut rng = create_rng(seed, 0);
        let noise =
            Image::from_fn(side, side, |_, _| rng.random_range(0..layout.level_count as u8));

        let mut responses = vec![0; side * row_stride];
        for (filter_index, term) in texture.terms.iter().enumerate() {
            let filter = &term.histogram.filter;
            let padded_noise = noise.pad_periodically(filter.width - 1, filter.height() - 1);
            let filter_responses = filter.compute_responses(&padded_noise);
            let min_response = *filter.compute_response_bounds(layout.level_count).start();
            for (buffer_row, response_row) in
                responses.chunks_mut(row_stride).zip(filter_responses.chunks(side))
            {
                let entries = &mut buffer_row[filter_index * filter_stride..];
                for (entry, response) in entries.iter_mut().zip(response_row) {
                    *entry = (response - min_response) as u16;
                }
            }
        }
        let band_count = (side / MIN_BAND_HEIGHT).max(1);
        Self {
            layout,
            energy_table: EnergyTable::new(texture, filter_stride, row_stride),
            pixels: noise.pixels().into(),
            responses,
            band_rngs: (0..band_count).map(|band| create_rng(seed, 1 + band as u64)).collect(),
            pending_row_count: 0,
        }
    }

    /// Returns a copy of the current image.
    pub fn to_image(&self) -> Image {
        let side = self.layout.side;
        Image::from_fn(side, side, |x, y| self.pixels[y * side + x])
    }

    /// Replaces the concatenated potentials of all terms.
    pub(crate) fn set_potentials(&mut self, potentials: &[f64]) {
        self.energy_table.set_potentials(potentials);
    }

    /// Iterates over the rows of one filter's responses, as offsets from its minimum response.
    pub(crate) fn iter_response_rows(&self, filter_index: usize) -> impl Iterator<Item = &[u16]> {
        let offset = filter_index * self.layout.get_filter_stride();
        self.responses
            .chunks(self.layout.get_row_stride())
            .map(move |row| &row[offset..][..self.layout.side])
    }

    /// Updates each pixel about `sweep_count` times, and returns the number of pixel updates.
    /// Updates that do not fill a pass are deferred to the next call.
    pub fn advance(&mut self, sweep_count: usize) -> usize {
        let layout = self.layout;
        let side = layout.side;
        let row_stride = layout.get_row_stride();
        let band_height = side / self.band_rngs.len();
        let updated_rows_per_band = band_height - layout.max_row_offset;
        let updated_rows_per_pass = self.band_rngs.len() * updated_rows_per_band;
        let window_length = (layout.max_row_offset + 1) * row_stride;

        self.pending_row_count += sweep_count * side;
        let pass_count = self.pending_row_count / updated_rows_per_pass;
        self.pending_row_count %= updated_rows_per_pass;
        for _ in 0..pass_count {
            let bands = self
                .pixels
                .par_chunks_mut(band_height * side)
                .zip(self.responses.par_chunks_mut(band_height * row_stride))
                .zip(&mut self.band_rngs);
            bands.for_each(|((pixels, responses), rng)| {
                simd::run_kernel(
                    Arch::new(),
                    #[inline(always)]
                    || {
                        let rows = pixels.chunks_mut(side).take(updated_rows_per_band);
                        for (y, row_pixels) in rows.enumerate() {
                            let window = &mut responses[y * row_stride..][..window_length];
                            update_row(layout, &self.energy_table, row_pixels, window, rng);
                        }
                    },
                );
            });
            self.pixels.rotate_left(updated_rows_per_band * side);
            self.responses.rotate_left(updated_rows_per_band * row_stride);
        }
        pass_count * updated_rows_per_pass * side
    }
}

/// Resamples one row of `pixels`, and updates the rows of `responses` that it affects.
#[inline(always)]
fn update_row(
    layout: ResponseLayout,
    energy_table: &EnergyTable,
    pixels: &mut [u8],
    responses: &mut [u16],
    rng: &mut SeededRng,
) {
    let ResponseLayout { side, level_count, max_column_offset, .. } = layout;
    let mut energies = [0.0; MAX_LEVELS];
    for (x, pixel) in pixels.iter_mut().enumerate() {
        if x == side - max_column_offset {
            // The remaining pixels affect the first columns, which they address in the halo.
            for filter_row in responses.chunks_exact_mut(layout.get_filter_stride()) {
                filter_row.copy_within(..max_column_offset, side);
            }
        }
        let pixel_responses = &mut responses[if layout.filter_count > 0 { x } else { 0 }..];
        let current_level = usize::from(*pixel);
        for first_level in (0..level_count).step_by(LANE_COUNT) {
            let lanes = energy_table.compute_energies(pixel_responses, current_level, first_level);
            energies[first_level..][..LANE_COUNT].copy_from_slice(&lanes);
        }
        let new_level = draw_level(&mut energies[..level_count], rng);
        let level_change = new_level as i16 - current_level as i16;
        if level_change != 0 {
            *pixel = new_level as u8;
            for tap in &energy_table.taps {
                let response = &mut pixel_responses[tap.response_offset as usize];
                *response = response.wrapping_add_signed(tap.weight * level_change);
            }
        }
    }
    for filter_row in responses.chunks_exact_mut(layout.get_filter_stride()) {
        filter_row.copy_within(side.., 0);
    }
}

/// Draws a level with probability proportional to exp(energy). Overwrites `energies` with the
/// cumulative weights.
#[inline(always)]
fn draw_level(energies: &mut [f32], rng: &mut SeededRng) -> usize {
    let max_energy = energies.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total_weight = 0.0;
    for energy in energies.iter_mut() {
        total_weight += (*energy - max_energy).max(MIN_RELATIVE_ENERGY).exp();
        *energy = total_weight;
    }
    let threshold = total_weight * rng.random::<f32>();
    let level =
        energies.iter().filter(|&&cumulative_weight| cumulative_weight <= threshold).count();
    level.min(energies.len() - 1)
}
