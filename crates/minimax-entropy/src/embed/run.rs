//! The typed job function of `embed`.

use maxent_core::{Dataset, Monitor};
use maxent_embed::{MAX_FEATURES, Settings, learn};
use minimax_io::check_memory;

use super::counts::create_count_table;
use super::error::EmbedJobError;
use super::model::EmbeddingModel;
use super::options::EmbedOptions;
use super::result::Embedded;
use super::summary::EmbedSummary;
use super::warnings::EmbedWarning;
use crate::diagnostics::{Error, Warning};
use crate::storage::model_file::FORMAT_VERSION;

/// A feature is negligible if its squared norm is below this factor times √(rows × states).
const NEGLIGIBLE_NORM_FACTOR: f64 = 1e-4;
/// The approximate number of copies of each per-state buffer: one per row partition, and their sum.
const STATE_BUFFER_COUNT: usize = 17;
/// The approximate number of parameter vectors that L-BFGS holds.
const PARAMETER_VECTOR_COUNT: f64 = 50.0;

/// Learns features that are shared by all rows of `data`, and each row's coordinates on them.
///
/// Each variable of `data` is a state, and each sample is a distribution given by its counts. Its
/// groups, if any, become the rows' labels. States that are 0 in every row are excluded. If
/// `monitor` cancels the fit, the result has the parameters so far, and its summary says so.
///
/// # Errors
///
/// Fails if an option is invalid, if a count is negative, if a row is empty, if the data supports
/// fewer than `options.features` features, or if the fit would exceed the memory limit.
pub fn embed(
    data: &Dataset,
    options: &EmbedOptions,
    monitor: &dyn Monitor,
) -> Result<Embedded, Error> {
    options.validate()?;
    let row_count = data.sample_count();
    let state_count = data.variable_count();
    if let Some([height, width]) = options.shape
        && height.checked_mul(width) != Some(state_count)
    {
        return Err(EmbedJobError::ShapeMismatch { height, width, state_count }.into());
    }
    let counts = data.values().to_real();
    let (included_states, excluded_states): (Vec<usize>, Vec<usize>) =
        (0..state_count).partition(|&state| counts.row(state).iter().any(|&count| count != 0.0));
    let table = create_count_table(data, &counts, &included_states)?;
    let settings = options.resolve_settings(row_count, included_states.len());
    check_memory(estimate_memory_bytes(row_count, state_count, settings.feature_count))?;

    let engine_settings = Settings {
        features: settings.feature_count,
        ridge: settings.ridge,
        baseline: settings.has_baseline,
        start_count: settings.start_count,
        seed: settings.seed,
    };
    let fit = learn(&table, engine_settings, monitor)?;
    let model = EmbeddingModel {
        format_version: FORMAT_VERSION,
        family_name: EmbeddingModel::FAMILY.into(),
        settings,
        stop_reason: fit.status.into(),
        state_names: data.names().into(),
        excluded_states,
        family: fit.family,
        row_names: data.metadata.row_names.clone(),
        coordinates: fit.rows.iter().map(|row| row.coordinates.clone()).collect(),
        curve_nats: fit.curve_nats,
    };
    let summary = EmbedSummary {
        family_name: EmbeddingModel::FAMILY,
        row_count,
        state_count,
        feature_count: model.feature_count(),
        ridge: model.settings.ridge,
        mean_divergence_nats: model.curve_nats[model.feature_count()],
        baseline_divergence_nats: model.curve_nats[0],
        objective_nats: fit.objective_nats,
        max_constraint_error: fit
            .rows
            .iter()
            .map(|row| row.max_constraint_error)
            .fold(0.0, f64::max),
        stop_reason: model.stop_reason,
        warnings: [data.warnings.clone(), collect_fit_warnings(&model)].concat(),
    };
    let divergences_nats = fit.rows.iter().map(|row| row.divergence_nats).collect();
    Ok(Embedded { model, summary, labels: data.metadata.groups.clone(), divergences_nats })
}

/// Estimates the peak memory of the optimiser's parameter vectors and Hessian blocks.
fn estimate_memory_bytes(row_count: usize, state_count: usize, feature_count: usize) -> f64 {
    // The engine rejects a larger count, with a more specific error.
    let feature_count = feature_count.min(MAX_FEATURES) as f64;
    let block_count = (row_count + STATE_BUFFER_COUNT * state_count) as f64;
    size_of::<f64>() as f64 * block_count * feature_count * (PARAMETER_VECTOR_COUNT + feature_count)
}

/// Returns the warnings about a model that was just fitted.
fn collect_fit_warnings(model: &EmbeddingModel) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if !model.excluded_states.is_empty() {
        let names = model.excluded_states.iter().map(|&state| model.state_names[state].clone());
        warnings.push(EmbedWarning::ExcludedStates { names: names.collect() }.into());
    }
    let cell_count = model.coordinates.len() as f64 * model.family.baseline.len() as f64;
    let min_squared_norm = NEGLIGIBLE_NORM_FACTOR * cell_count.sqrt();
    let is_negligible = |feature: &&Vec<f64>| {
        feature.iter().map(|value| value * value).sum::<f64>() < min_squared_norm
    };
    let feature_count = model.family.features.iter().filter(is_negligible).count();
    if feature_count > 0 {
        warnings.push(EmbedWarning::NegligibleFeatures { feature_count }.into());
    }
    // The summary's stop reason already reports an incomplete fit.
    if model.stop_reason.is_complete() {
        warnings.extend(model.collect_warnings());
    }
    warnings
}
