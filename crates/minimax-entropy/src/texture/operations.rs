//! The operations of a [`TextureModel`] that front ends call by name.

use maxent_core::create_rng;
use maxent_texture::validate_side;
use rand::RngExt;
use serde_json::json;

use super::error::TextureJobError;
use super::job::{JOB_INFO, SUBJECT};
use super::model::TextureModel;
use super::options::{TextureSampleOptions, TextureStepOptions};
use crate::diagnostics::{Error, OptionError, Warning};
use crate::job::{
    FittedModel, ImageSequence, JobInfo, OptionMap, Output, Request, Response, SeedOptions,
    StopReason, Summary, ToJson,
};

impl FittedModel for TextureModel {
    fn family_name(&self) -> &'static str {
        Self::FAMILY
    }

    fn job_info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn stop_reason(&self) -> StopReason {
        self.stop_reason
    }

    fn collect_warnings(&self) -> Vec<Warning> {
        // The inherent method takes precedence, so this does not recurse.
        self.collect_warnings()
    }

    fn to_options(&self) -> OptionMap {
        self.settings.to_json_object()
    }

    fn run_score(&self, _request: &Request) -> Result<Response<'_>, Error> {
        Err(TextureJobError::NoLikelihood.into())
    }

    fn run_predict(&self, _request: &Request) -> Result<Response<'_>, Error> {
        Err(TextureJobError::NoPredictions.into())
    }

    fn run_sample(&self, request: &Request) -> Result<Response<'_>, Error> {
        let options: TextureSampleOptions = request.parse_options(SUBJECT)?;
        let count = options.resolve_count()?;
        let size = options.size.unwrap_or(self.settings.size);
        validate_side(size)?;
        let images = ImageSequence {
            count,
            draw: Box::new(move |index, monitor| {
                self.sample(Some(size), derive_image_seed(options.seed, index), monitor)
            }),
        };
        Ok(self.create_image_response(images, size))
    }

    fn run_report(&self, request: &Request) -> Result<Response<'_>, Error> {
        let options: SeedOptions = request.parse_options(SUBJECT)?;
        let image = request.data.read_image()?;
        let report = self.create_report(&image, options.seed, request.monitor, request.syntax)?;
        Ok(report.into_response(Self::FAMILY))
    }

    fn run_query(&self, name: &str, request: &Request) -> Result<Response<'_>, Error> {
        if name != "step" {
            return Err(self.make_unsupported_error(name));
        }
        let options: TextureStepOptions = request.parse_options(SUBJECT)?;
        let step = options
            .step
            .ok_or(OptionError::Missing { option: "step", meaning: "the number of filters" })?;
        let size = self.settings.size;
        let images = ImageSequence {
            count: 1,
            draw: Box::new(move |_, monitor| self.sample_step(step, size, monitor)),
        };
        Ok(self.create_image_response(images, size))
    }
}

impl TextureModel {
    /// Creates the response for `images` of `size` × `size` pixels.
    fn create_image_response<'a>(&self, images: ImageSequence<'a>, size: usize) -> Response<'a> {
        let values = json!({"model": Self::FAMILY, "samples": images.count, "size": size});
        let summary = Summary::new(&values, &self.collect_warnings())
            .with_line("data", format!("{size} × {size} pixels"));
        Response { summary, output: Output::Images(images) }
    }
}

/// Returns the seed of the image with `index`. The first image equals a single sample from `seed`.
fn derive_image_seed(seed: u64, index: usize) -> u64 {
    if index == 0 { seed } else { create_rng(seed, index as u64).random() }
}
