//! The job function: selects features by pursuit, and fits them.

use maxent_conditional::{Candidates, FitMetrics, Induction, Ridge, Task};
use maxent_core::dual::SolverStatus;
use maxent_core::{Frame, Monitor, Silent, bits_from_nats};
use minimax_io::check_memory;
use minimax_select::pursuit::{self, PursuitSelection, StepMetrics};
use minimax_select::{Fold, Guarantee, Termination};

use super::curve::{ClassifierPoint, compute_class_entropy_nats};
use super::error::ClassifyError;
use super::model::ClassifierModel;
use super::options::{ClassifyOptions, FeatureCount};
use super::result::Classified;
use super::summary::ClassifySummary;
use super::target::Target;
use super::warnings::ClassifyWarning;
use crate::diagnostics::{Error, Warning};
use crate::job::StopReason;
use crate::storage::model_file::{FORMAT_VERSION, to_saved_read_options};

/// The lower bound on the sum of the gains when they are rescaled, to avoid division by zero.
const MIN_TOTAL_GAIN_BITS: f64 = 1e-300;

/// Selects features of the other columns of `data`, and fits P(class | row) for the target column.
///
/// If `monitor` cancels the search, the result is the exact fit of the features selected so far,
/// and its summary says so.
///
/// # Errors
///
/// Fails if `options` are invalid, if the target is missing or is not categorical, if there are
/// fewer candidates than requested features or too few samples for cross-validation, or if the fit
/// would exceed the available memory. See [`ClassifyError`] and
/// [`maxent_conditional::ConditionalError`].
pub fn classify(
    data: &Frame,
    options: &ClassifyOptions,
    monitor: &dyn Monitor,
) -> Result<Classified, Error> {
    options.validate()?;
    let sample_count = data.row_count();
    let target = Target::from_frame(data, options.target.as_deref())?;
    let target_name = data.names()[target.column].clone();
    let class_count = target.classes.len();
    let input_columns: Vec<usize> =
        (0..data.names().len()).filter(|&column| column != target.column).collect();
    if input_columns.is_empty() {
        return Err(ClassifyError::NoInputColumns { target: target_name }.into());
    }
    let candidates = Candidates::new(data, &input_columns, options.conjunctions)?;
    let ridge = options.ridge.map_or(Ridge::Scaled, Ridge::Given);
    let task = Task::new(&candidates, target.classes, target.labels, ridge)?;
    let fixed_size = resolve_fixed_size(options.features, candidates.len())?;
    let folds = if fixed_size.is_none() || options.held_out {
        split_folds(data, task.labels(), class_count)?
    } else {
        Vec::new()
    };
    check_memory(estimate_bytes(sample_count, class_count, folds.len(), fixed_size.unwrap_or(0)))?;

    let selection = (options.features != FeatureCount::All)
        .then(|| select_features(&task, fixed_size, &folds, monitor));
    let termination = selection.as_ref().map(|selection| selection.termination);
    let features = selection.as_ref().map(|selection| selection.path.features.as_slice());
    // After an interrupted search the monitor is cancelled, but the final fit must still converge.
    let is_interrupted = termination == Some(Termination::Interrupted);
    let (classifier, metrics) = task.fit(features, if is_interrupted { &Silent } else { monitor });
    let stop_reason = resolve_stop_reason(metrics.status, termination);

    let feature_count = classifier.features.len();
    let class_counts = task.count_rows_by_class();
    let class_entropy_nats = compute_class_entropy_nats(&class_counts);
    let mut point = ClassifierPoint::new(feature_count, metrics, class_entropy_nats, sample_count);
    let mut curve = Vec::new();
    let mut gains_bits = Vec::new();
    if let Some(PursuitSelection { path, .. }) = selection {
        curve = path.points;
        gains_bits = rescale_gains(&path.gains, point.information_bits);
    }
    // The final fit has a tighter tolerance than the search, so it replaces that size's point.
    match curve.iter_mut().find(|path_point| path_point.feature_count == feature_count) {
        Some(path_point) => {
            point.held_out_information_bits = path_point.held_out_information_bits;
            *path_point = point;
        }
        None => curve.push(point),
    }

    let mut warnings = data.warnings.clone();
    warnings.extend(collect_class_warnings(&classifier.classes, &class_counts));
    if stop_reason == StopReason::Saturated
        && let Some(requested_count) = fixed_size
    {
        let selected_count = feature_count;
        warnings
            .push(ClassifyWarning::FeaturesSaturated { selected_count, requested_count }.into());
    }
    match metrics.status {
        SolverStatus::NoProgress => warnings.push(ClassifyWarning::CollinearFeatures.into()),
        SolverStatus::Boundary => warnings.push(ClassifyWarning::SeparableClasses.into()),
        SolverStatus::Converged | SolverStatus::Interrupted => {}
    }

    let summary = ClassifySummary {
        family: ClassifierModel::FAMILY,
        sample_count,
        variable_count: input_columns.len(),
        class_count,
        candidate_count: candidates.len(),
        feature_count,
        objective_nats: metrics.objective_nats,
        conditional_entropy_bits: point.conditional_entropy_bits,
        description_length_bits: point.description_length_bits,
        class_entropy_bits: bits_from_nats(class_entropy_nats),
        information_bits: point.information_bits,
        held_out_information_bits: point.held_out_information_bits,
        guarantee: Guarantee::None,
        max_constraint_error: metrics.max_constraint_error,
        stop_reason,
        warnings,
    };
    let reading = to_saved_read_options(&options.reading);
    let has_all_columns =
        reading.columns.is_empty() && reading.drop.is_empty() && reading.groups.is_none();
    let model = ClassifierModel {
        format_version: FORMAT_VERSION,
        family: ClassifierModel::FAMILY.into(),
        settings: ClassifyOptions { reading, ..options.clone() },
        stop_reason,
        target: target_name,
        unnamed_column_count: (has_all_columns && !data.has_names).then_some(data.names().len()),
        class_counts,
        classifier,
        gains_bits,
        curve,
    };
    Ok(Classified { model, summary })
}

/// Returns the number of features to fit, or `None` if cross-validation selects it.
fn resolve_fixed_size(
    features: FeatureCount,
    candidate_count: usize,
) -> Result<Option<usize>, ClassifyError> {
    match features {
        FeatureCount::Auto => Ok(None),
        FeatureCount::All => Ok(Some(candidate_count)),
        FeatureCount::Exactly(requested_count) if requested_count > candidate_count => {
            Err(ClassifyError::TooManyFeatures { requested_count, candidate_count })
        }
        FeatureCount::Exactly(requested_count) => Ok(Some(requested_count)),
    }
}

/// Splits the rows of `data` into folds: by group if it has groups, and otherwise by class.
fn split_folds(
    data: &Frame,
    labels: &[u32],
    class_count: usize,
) -> Result<Vec<Fold>, ClassifyError> {
    let sample_count = data.row_count();
    let has_groups = data.metadata.has_groups();
    let folds = if has_groups {
        let actual = data.metadata.groups.len();
        if actual != sample_count {
            return Err(ClassifyError::GroupCountMismatch { expected: sample_count, actual });
        }
        Fold::split_by_group(&data.metadata.groups)
    } else {
        Fold::split_by_class(labels, class_count)
    };
    if folds.is_empty() {
        return Err(ClassifyError::TooFewSamplesForFolds { sample_count, has_groups });
    }
    Ok(folds)
}

/// Estimates the peak memory of the score and multiplier buffers.
fn estimate_bytes(
    sample_count: usize,
    class_count: usize,
    fold_count: usize,
    feature_count: usize,
) -> f64 {
    const MAX_PADDING: usize = 7;
    const SCORE_BUFFER_COUNT: usize = 4;
    const SCORE_BUFFERS_PER_FOLD: usize = 2;
    const MULTIPLIER_BUFFER_COUNT: f64 = 16.0;
    let width = if class_count == 2 { 1 } else { class_count + MAX_PADDING };
    let score_buffer_count = SCORE_BUFFER_COUNT + SCORE_BUFFERS_PER_FOLD * fold_count;
    let row_count = sample_count as f64 * score_buffer_count as f64
        + MULTIPLIER_BUFFER_COUNT * feature_count as f64;
    (size_of::<f64>() * width) as f64 * row_count
}

/// Runs feature pursuit on all rows, and in each of `folds`. The path's gains are in bits.
fn select_features(
    task: &Task,
    fixed_size: Option<usize>,
    folds: &[Fold],
    monitor: &dyn Monitor,
) -> PursuitSelection<ClassifierPoint> {
    let sample_count = task.labels().len();
    let sum_held_out_losses =
        |fits: &[FitMetrics]| fits.iter().map(|fit| fit.held_out_loss_nats).sum::<f64>();
    let create_point = |step: StepMetrics<FitMetrics>| {
        let class_entropy_nats = step.initial[0].loss_nats / sample_count as f64;
        let mut point =
            ClassifierPoint::new(step.size, step.current[0], class_entropy_nats, sample_count);
        if !folds.is_empty() {
            let gain_nats = sum_held_out_losses(step.initial) - sum_held_out_losses(step.current);
            point.held_out_information_bits = Some(bits_from_nats(gain_nats / sample_count as f64));
        }
        point
    };
    pursuit::select_features(
        fixed_size,
        folds,
        monitor,
        |held_out_rows| Induction::new(task, held_out_rows),
        Induction::metrics,
        create_point,
    )
}

/// Scales `gains_bits` so that they sum to `information_bits`.
fn rescale_gains(gains_bits: &[f64], information_bits: f64) -> Vec<f64> {
    let total_bits = gains_bits.iter().sum::<f64>().max(MIN_TOTAL_GAIN_BITS);
    gains_bits.iter().map(|gain| gain * information_bits / total_bits).collect()
}

/// Combines the `status` of the final fit with the `termination` of the search, if there was one.
fn resolve_stop_reason(status: SolverStatus, termination: Option<Termination>) -> StopReason {
    match termination {
        Some(Termination::Interrupted) => StopReason::Interrupted,
        Some(termination) if status == SolverStatus::Converged => termination.into(),
        _ => status.into(),
    }
}

/// Returns warnings about classes that may be data entry errors.
fn collect_class_warnings(classes: &[String], class_counts: &[usize]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let singletons: Vec<String> = classes
        .iter()
        .zip(class_counts)
        .filter(|&(_, &count)| count == 1)
        .map(|(class, _)| class.clone())
        .collect();
    if !singletons.is_empty() {
        warnings.push(ClassifyWarning::SingletonClasses { classes: singletons }.into());
    }
    let mut sorted_classes = classes.to_vec();
    sorted_classes.sort_by_cached_key(|class| class.to_lowercase());
    let case_variants: Vec<String> = sorted_classes
        .chunk_by(|left, right| left.to_lowercase() == right.to_lowercase())
        .filter(|variants| variants.len() > 1)
        .flatten()
        .cloned()
        .collect();
    if !case_variants.is_empty() {
        warnings.push(ClassifyWarning::CaseVariantClasses { classes: case_variants }.into());
    }
    warnings
}
