//! Sampling a texture by annealing a Gibbs sampler from uniform noise.

use maxent_core::{Monitor, Silent};

use crate::chain::Chain;
use crate::error::TextureError;
use crate::image::Image;
use crate::limits::{MAX_SIDE, MIN_SIDE};
use crate::texture::Texture;

const STAGE_COUNT: usize = 20;
const SWEEPS_PER_STAGE: usize = 4;
/// The inverse temperature rises from this value to 1 over [`RAMP_STAGE_COUNT`] stages, so that the
/// image becomes ordered before the chain stops mixing.
const INITIAL_INVERSE_TEMPERATURE: f64 = 0.3;
const RAMP_STAGE_COUNT: f64 = 15.0;

/// Validates the `side` of a sample, in pixels.
///
/// # Errors
///
/// Fails if `side` is not from [`MIN_SIDE`] to [`MAX_SIDE`].
pub fn validate_side(side: usize) -> Result<(), TextureError> {
    if (MIN_SIDE..=MAX_SIDE).contains(&side) {
        Ok(())
    } else {
        Err(TextureError::InvalidSize { size: side, min_size: MIN_SIDE })
    }
}

impl Texture {
    /// Samples a periodic image of `side` × `side` pixels, with 80 Gibbs sweeps from the noise that
    /// `seed` determines. If `monitor` cancels, the image has had fewer sweeps.
    ///
    /// # Errors
    ///
    /// Fails if `side` is not from [`MIN_SIDE`] to [`MAX_SIDE`], or if [`Self::validate`] fails.
    pub fn sample(
        &self,
        side: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Image, TextureError> {
        Ok(self.create_annealed_chain(side, seed, monitor)?.to_image())
    }

    /// Creates the chain whose image [`Self::sample`] returns for the same arguments.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Self::sample`].
    pub fn create_annealed_chain(
        &self,
        side: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Chain, TextureError> {
        validate_side(side)?;
        let mut chain = Chain::new(self, side, seed)?;
        monitor.begin_stage("sampling", STAGE_COUNT as u64);
        self.anneal_chain(&mut chain, monitor);
        Ok(chain)
    }

    /// Like [`Self::create_annealed_chain`], without validation or a monitor.
    pub(crate) fn create_annealed_chain_unchecked(&self, side: usize, seed: u64) -> Chain {
        let mut chain = Chain::new_unchecked(self, side, seed);
        self.anneal_chain(&mut chain, &Silent);
        chain
    }

    fn anneal_chain(&self, chain: &mut Chain, monitor: &dyn Monitor) {
        let potentials = self.concat_potentials();
        for stage in 1..=STAGE_COUNT {
            if self.terms.is_empty() || monitor.should_stop() {
                break;
            }
            let increase = (1.0 - INITIAL_INVERSE_TEMPERATURE) * stage as f64 / RAMP_STAGE_COUNT;
            let inverse_temperature = (INITIAL_INVERSE_TEMPERATURE + increase).min(1.0);
            let scaled_potentials: Vec<f64> =
                potentials.iter().map(|potential| inverse_temperature * potential).collect();
            chain.set_potentials(&scaled_potentials);
            chain.advance(SWEEPS_PER_STAGE);
            monitor.advance_progress(1);
        }
    }
}
