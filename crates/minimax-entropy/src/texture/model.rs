//! The schema of a saved texture, its validation, and its samples.

use maxent_core::Monitor;
use maxent_texture::{Term, Texture};
use minimax_io::GreyImage;
use serde::{Deserialize, Serialize};

use super::error::TextureModelError;
use super::options::TextureOptions;
use crate::diagnostics::{CommonWarning, Error, OptionError, Warning};
use crate::job::StopReason;

/// A learned texture, as saved in `model.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureModel {
    /// See [`crate::FORMAT_VERSION`].
    pub format_version: u64,
    /// Always [`Self::FAMILY`].
    #[serde(rename = "model")]
    pub family_name: String,
    /// The options that affected the result.
    pub settings: TextureOptions,
    /// Why the selection stopped.
    pub stop_reason: StopReason,
    /// The grey value of each level in an output image, from 0 to 65,535.
    #[serde(rename = "greys")]
    pub level_greys: Vec<f64>,
    /// The filters, in the order of selection, and their potentials.
    pub texture: Texture,
    /// The models with 0, 1, 2, … filters.
    pub steps: Vec<TextureStep>,
}

/// One model on the selection path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureStep {
    /// The potentials of each of its filters.
    pub potentials: Vec<Vec<f64>>,
    /// The mean distance between a sample's histograms and the target's, over the whole bank.
    pub bank_distance: f64,
}

impl TextureModel {
    /// The name of this family in a model file.
    pub const FAMILY: &'static str = "texture";

    /// Validates a deserialised model.
    pub(super) fn validate(&self) -> Result<(), TextureModelError> {
        self.texture.validate()?;
        let grey_count = self.level_greys.len();
        let level_count = self.texture.level_count;
        if grey_count < level_count {
            return Err(TextureModelError::TooFewGreys { grey_count, level_count });
        }
        let step_count = self.steps.len();
        let filter_count = self.texture.terms.len();
        if step_count > filter_count + 1 {
            return Err(TextureModelError::TooManySteps { step_count, filter_count });
        }
        Ok(())
    }

    /// Returns the warnings that apply to every use of the model.
    pub fn collect_warnings(&self) -> Vec<Warning> {
        if self.stop_reason.is_complete() {
            Vec::new()
        } else {
            vec![CommonWarning::IncompleteModel.into()]
        }
    }

    /// Samples a periodic square image from `seed`. Its side is `size` pixels, from 32 to 4,096,
    /// and defaults to the `size` of the model's settings.
    ///
    /// # Errors
    ///
    /// Fails if `size` is out of range, or with [`Error::Interrupted`] if `monitor` cancels.
    pub fn sample(
        &self,
        size: Option<usize>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<GreyImage, Error> {
        self.sample_texture(&self.texture, size.unwrap_or(self.settings.size), seed, monitor)
    }

    /// Samples an image of `size` × `size` pixels from the model with `step` filters. Every step
    /// starts from the same noise.
    ///
    /// # Errors
    ///
    /// Fails if `step` is not an index into `steps`, or in the cases of [`Self::sample`].
    pub fn sample_step(
        &self,
        step: usize,
        size: usize,
        monitor: &dyn Monitor,
    ) -> Result<GreyImage, Error> {
        self.sample_texture(&self.create_step_texture(step)?, size, self.settings.seed, monitor)
    }

    /// Samples an image from every step.
    pub(super) fn sample_all_steps(
        &self,
        size: usize,
        monitor: &dyn Monitor,
    ) -> Result<Vec<GreyImage>, Error> {
        (0..self.steps.len()).map(|step| self.sample_step(step, size, monitor)).collect()
    }

    fn create_step_texture(&self, step: usize) -> Result<Texture, OptionError> {
        let Some(TextureStep { potentials, .. }) = self.steps.get(step) else {
            let expected = format!("below {}, the number of steps", self.steps.len());
            return Err(OptionError::out_of_range("step", step, expected));
        };
        let terms = self.texture.terms.iter().zip(potentials).map(|(term, potentials)| Term {
            histogram: term.histogram.clone(),
            potentials: potentials.clone(),
        });
        Ok(Texture { level_count: self.texture.level_count, terms: terms.collect() })
    }

    /// Samples `texture`, and maps its levels to this model's grey values.
    fn sample_texture(
        &self,
        texture: &Texture,
        size: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<GreyImage, Error> {
        let image = texture.sample(size, seed, monitor)?;
        if monitor.should_stop() {
            return Err(Error::Interrupted);
        }
        let to_grey = |&level: &u8| {
            self.level_greys.get(usize::from(level)).map_or(0, |grey| grey.round() as u16)
        };
        Ok(GreyImage {
            width: image.width(),
            pixels: image.pixels().iter().map(to_grey).collect(),
            warnings: Vec::new(),
        })
    }
}
