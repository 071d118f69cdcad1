//! Forward selection of a texture's filters.

use maxent_core::{Monitor, Pursuable, SeededRng, create_rng};
use rand::RngExt;
use rayon::prelude::*;

use crate::error::TextureError;
use crate::filter::Filter;
use crate::fit::{FitSchedule, fit_potentials};
use crate::histogram::Histogram;
use crate::image::Image;
use crate::limits::{MAX_FILTERS, MIN_SIDE};
use crate::texture::{Term, Texture};

/// The side, in pixels, of the sample in which the histogram distances are measured.
const EVALUATION_SIDE: usize = 256;
/// A filter's gain is its distance divided by its correlation area to this power.
const AREA_EXPONENT: f64 = 0.4;
const REFIT_SCHEDULE: FitSchedule = FitSchedule { stage_count: 3, step_size: 0.5 };
const REFINEMENT_SCHEDULE: FitSchedule = FitSchedule { stage_count: 6, step_size: 0.3 };

/// The trainer of a texture: the state of a feature pursuit over a filter bank.
///
/// A filter's gain is the distance between its histogram in the target and in a new sample of the
/// model. The gain of a wide filter is discounted, because its overlapping responses are correlated
/// and so reduce the entropy less.
#[derive(Clone, Debug)]
pub struct Learner {
    /// The target histogram of each filter of the bank.
    candidates: Vec<Histogram>,
    /// The indices in `candidates` of the model's terms.
    selected_indices: Vec<usize>,
    texture: Texture,
    distances: Vec<f64>,
    rng: SeededRng,
}

impl Learner {
    /// Creates a trainer for `target` that selects from `filters`. `seed` determines all sampling.
    ///
    /// The initial model has no filters: it is uniform over the levels up to the maximum in
    /// `target`.
    ///
    /// # Errors
    ///
    /// Fails if a side of `target` is below [`MIN_SIDE`], if its number of levels is not from 2 to
    /// [`MAX_LEVELS`](crate::MAX_LEVELS), or if a filter has an invalid shape or response range.
    pub fn new(target: &Image, filters: Vec<Filter>, seed: u64) -> Result<Self, TextureError> {
        if target.width().min(target.height()) < MIN_SIDE {
            return Err(TextureError::ImageTooSmall {
                width: target.width(),
                height: target.height(),
            });
        }
        let level_count =
            target.pixels().iter().max().map_or(0, |&max_level| usize::from(max_level) + 1);
        let texture = Texture { level_count, terms: Vec::new() };
        texture.validate()?;
        for filter in &filters {
            filter.validate(level_count)?;
        }
        let candidates = filters
            .into_par_iter()
            .map(|filter| Histogram::new(filter, target, level_count))
            .collect();
        let mut learner = Self {
            candidates,
            selected_indices: Vec::new(),
            texture,
            distances: Vec::new(),
            rng: create_rng(seed, 0),
        };
        learner.update_distances();
        Ok(learner)
    }

    /// Returns the current model.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// Returns, for each filter of the bank, the total variation distance between its histogram in
    /// the target and in a sample that was drawn after the last fit.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// Refines the potentials, with more stages and a smaller step size than [`Pursuable::refit`].
    /// `monitor` can cancel the fit.
    pub fn polish(&mut self, monitor: &dyn Monitor) {
        fit_potentials(&mut self.texture, REFINEMENT_SCHEDULE, &mut self.rng, monitor);
        self.update_distances();
    }

    /// Draws a new sample, and recomputes every candidate's distance from it.
    fn update_distances(&mut self) {
        let seed = self.rng.random();
        let sample = self.texture.create_annealed_chain_unchecked(EVALUATION_SIDE, seed).to_image();
        self.distances = self
            .candidates
            .par_iter()
            .map(|histogram| histogram.compute_distance(&histogram.compute_frequencies(&sample)))
            .collect();
    }

    /// Returns the histogram of `candidate`, or `None` if it cannot be added.
    fn get_available_candidate(&self, candidate: usize) -> Option<&Histogram> {
        if self.selected_indices.contains(&candidate) || self.selected_indices.len() >= MAX_FILTERS
        {
            return None;
        }
        self.candidates.get(candidate)
    }
}

impl Pursuable for Learner {
    fn shortlist_candidates(&self, _max_count: usize) -> Vec<usize> {
        (0..self.candidates.len()).collect()
    }

    fn estimate_gain(&self, candidate: usize) -> f64 {
        self.get_available_candidate(candidate).map_or(0.0, |histogram| {
            let area = histogram.filter.compute_correlation_area();
            self.distances[candidate] / area.powf(AREA_EXPONENT)
        })
    }

    fn add(&mut self, candidate: usize) {
        if let Some(histogram) = self.get_available_candidate(candidate).cloned() {
            let potentials = vec![0.0; histogram.target.len()];
            self.texture.terms.push(Term { histogram, potentials });
            self.selected_indices.push(candidate);
        }
    }

    fn refit(&mut self, monitor: &dyn Monitor) {
        fit_potentials(&mut self.texture, REFIT_SCHEDULE, &mut self.rng, monitor);
        self.update_distances();
    }
}
