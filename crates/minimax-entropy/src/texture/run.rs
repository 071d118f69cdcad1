//! The typed job function of `texture`.

use maxent_core::{CancellationOnly, Monitor, Pursuable, Silent, create_rng};
use maxent_texture::{Filter, Image, Learner, QuantisedImage, Texture, bank};
use minimax_io::GreyImage;
use minimax_select::Search;
use minimax_select::pursuit::{AddedFeature, Pursuit};
use rand::seq::SliceRandom;

use super::model::{TextureModel, TextureStep};
use super::options::TextureOptions;
use super::result::Textured;
use super::summary::{FilterDistance, TextureSummary};
use super::warnings::TextureWarning;
use crate::diagnostics::Error;
use crate::job::StopReason;
use crate::storage::model_file::FORMAT_VERSION;

/// A selected filter with a histogram distance above this value is named in a warning.
const WARNING_DISTANCE: f64 = 0.1;
/// A selected filter with a histogram distance above this value makes the fit count as unconverged.
const FAILURE_DISTANCE: f64 = 3.0 * WARNING_DISTANCE;
/// The random stream that orders the filters of a random search. The engine does not use it.
const SHUFFLE_STREAM: u64 = u64::MAX;
/// The side of the long-run chain, in pixels.
const LONG_RUN_SIDE: usize = 128;
/// The sweeps of the long-run chain that follow the 80 of a sample.
const LONG_RUN_EXTRA_SWEEPS: usize = 320;

/// The outcome of forward selection.
struct FilterSelection {
    /// The trainer, which holds the final model and its distances.
    learner: Learner,
    /// The indices in the bank of the selected filters, in order.
    filter_indices: Vec<usize>,
    /// Each selected filter's distance just before it was added.
    initial_distances: Vec<f64>,
    steps: Vec<TextureStep>,
}

/// Selects filters for `image` one at a time, fits their potentials, and samples the model at each
/// step. If `monitor` cancels the selection, the result has the filters so far.
///
/// # Errors
///
/// Fails if an option is invalid, or if `image` is constant or has a side below 32 pixels. Returns
/// [`Error::Interrupted`] if `monitor` cancels while the steps are sampled.
pub fn texture(
    image: &GreyImage,
    options: &TextureOptions,
    monitor: &dyn Monitor,
) -> Result<Textured, Error> {
    options.validate()?;
    let QuantisedImage { image: target, level_greys } =
        Image::quantise_greys(image.width, &image.pixels, options.levels)?;
    let filters = bank();
    let FilterSelection { learner, filter_indices, initial_distances, steps } =
        select_filters(&target, filters.clone(), options, monitor)?;

    let bank_distances: Vec<FilterDistance> = filters
        .into_iter()
        .zip(learner.distances())
        .map(|(filter, &distance)| FilterDistance { name: filter.name, distance })
        .collect();
    let selected_filters = filter_indices.iter().map(|&index| &bank_distances[index]);
    let final_distances: Vec<f64> =
        selected_filters.clone().map(|filter| filter.distance).collect();
    let filter_count = final_distances.len();
    let max_distance = final_distances.iter().copied().fold(0.0, f64::max);
    let stop_reason = if monitor.should_stop() {
        StopReason::Interrupted
    } else if max_distance > FAILURE_DISTANCE {
        StopReason::NotConverged
    } else if filter_count < options.filters {
        StopReason::Saturated
    } else {
        StopReason::SizeReached
    };

    let mut warnings = image.warnings.clone();
    let mismatched_filters: Vec<FilterDistance> = selected_filters
        .clone()
        .filter(|filter| filter.distance > WARNING_DISTANCE)
        .cloned()
        .collect();
    if !mismatched_filters.is_empty() {
        warnings.push(TextureWarning::HistogramMismatch { filters: mismatched_filters }.into());
    }
    let selected_distance_sum: f64 = final_distances.iter().sum();
    let unused_distance_sum = learner.distances().iter().sum::<f64>() - selected_distance_sum;
    let summary = TextureSummary {
        family_name: TextureModel::FAMILY,
        width: target.width(),
        height: target.height(),
        level_count: learner.texture().level_count,
        filter_count,
        selected_names: selected_filters.map(|filter| filter.name.clone()).collect(),
        histogram_distance: selected_distance_sum / filter_count.max(1) as f64,
        max_histogram_distance: max_distance,
        unused_histogram_distance: unused_distance_sum
            / (bank_distances.len() - filter_count) as f64,
        long_run_histogram_distance: measure_long_run_distance(learner.texture(), options.seed)?,
        stop_reason,
        warnings,
    };
    let model = TextureModel {
        format_version: FORMAT_VERSION,
        family_name: TextureModel::FAMILY.into(),
        settings: *options,
        stop_reason,
        level_greys,
        texture: learner.texture().clone(),
        steps,
    };
    // A monitor that has already cancelled would also cancel the samples of the partial result.
    let sampling_monitor = if stop_reason == StopReason::Interrupted { &Silent } else { monitor };
    let step_images = model.sample_all_steps(options.size, sampling_monitor)?;
    Ok(Textured { model, summary, step_images, initial_distances, final_distances, bank_distances })
}

/// Adds up to `options.filters` of `filters`, and refines the potentials after the last.
fn select_filters(
    target: &Image,
    filters: Vec<Filter>,
    options: &TextureOptions,
    monitor: &dyn Monitor,
) -> Result<FilterSelection, Error> {
    let mut random_order: Vec<usize> = (0..filters.len()).collect();
    random_order.shuffle(&mut create_rng(options.seed, SHUFFLE_STREAM));
    monitor.begin_stage("choosing filters", options.filters as u64 + 1);
    let fit_monitor = CancellationOnly(monitor);
    let mut pursuit = Pursuit::new(Learner::new(target, filters, options.seed)?);
    let mut steps = vec![record_step(&pursuit.engine)];
    let mut initial_distances = Vec::new();
    for (size, random_candidate) in (1..=options.filters).zip(random_order) {
        if monitor.should_stop() {
            break;
        }
        let previous_distances = pursuit.engine.distances().to_vec();
        if options.search == Search::Random {
            pursuit.engine.add(random_candidate);
            pursuit.engine.refit(&fit_monitor);
            pursuit.added.push(AddedFeature { candidate: random_candidate, gain: 0.0 });
        } else if !pursuit.grow_to_size(size, &fit_monitor) {
            break;
        }
        if size == options.filters {
            pursuit.engine.polish(&fit_monitor);
        }
        initial_distances.push(previous_distances[pursuit.added[size - 1].candidate]);
        steps.push(record_step(&pursuit.engine));
        monitor.advance_progress(1);
    }
    let filter_indices = pursuit.added.iter().map(|feature| feature.candidate).collect();
    Ok(FilterSelection { learner: pursuit.engine, filter_indices, initial_distances, steps })
}

fn record_step(learner: &Learner) -> TextureStep {
    let distances = learner.distances();
    TextureStep {
        potentials: learner.texture().terms.iter().map(|term| term.potentials.clone()).collect(),
        bank_distance: distances.iter().sum::<f64>() / distances.len() as f64,
    }
}

/// Measures the mean histogram distance of the terms of `texture` in a chain that continues after
/// the end of a sample.
fn measure_long_run_distance(texture: &Texture, seed: u64) -> Result<f64, Error> {
    if texture.terms.is_empty() {
        return Ok(0.0);
    }
    let mut chain = texture.create_annealed_chain(LONG_RUN_SIDE, seed, &Silent)?;
    chain.advance(LONG_RUN_EXTRA_SWEEPS);
    let image = chain.to_image();
    let mut mean_distance = 0.0;
    for term in &texture.terms {
        let frequencies = term.histogram.compute_frequencies(&image);
        mean_distance += term.histogram.compute_distance(&frequencies) / texture.terms.len() as f64;
    }
    Ok(mean_distance)
}
