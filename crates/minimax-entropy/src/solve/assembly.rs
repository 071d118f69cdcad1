//! Builds the result of the job from its final fit.

use maxent_core::bits_from_nats;
use maxent_core::dual::SolverStatus;
use maxent_core::states::StateError;
use minimax_select::scale_gains_to_bits;

use super::curve::build_curve;
use super::model::{FeatureRecord, StateModel};
use super::problem::{StateFit, StateProblem};
use super::result::Solved;
use super::summary::SolveSummary;
use super::warnings::SolveWarning;
use crate::diagnostics::{CommonWarning, Warning};
use crate::job::StopReason;
use crate::storage::model_file::FORMAT_VERSION;

/// Builds the model, the summary and the curve of `fit`. `warnings` are those about the input.
pub(super) fn assemble_result(
    problem: StateProblem,
    fit: StateFit,
    state_labels: &[String],
    mut warnings: Vec<Warning>,
) -> Solved {
    let solution = &fit.solution;
    let stop_reason = fit.resolve_stop_reason();
    warnings.extend(collect_fit_warnings(&fit, stop_reason));
    let resolved = fit.certificate.resolve_guarantee(solution.information_nats);
    let curve = build_curve(&fit, resolved.bound_nats, problem.settings.prior.is_some());
    let gains_bits = scale_gains_to_bits(&fit.gains_nats, solution.information_nats);
    let features: Vec<FeatureRecord> =
        fit.order.iter().map(|&index| fit.features[index].clone()).collect();
    let summary = SolveSummary {
        family_name: StateModel::FAMILY,
        state_count: solution.probabilities.len(),
        candidate_count: problem.candidate_count(),
        selected_features: features.iter().map(|feature| feature.name.clone()).collect(),
        entropy_bits: bits_from_nats(solution.entropy_nats),
        entropy_kind: if fit.is_solved() { "exact" } else { "approximate" },
        information_bits: bits_from_nats(solution.information_nats),
        description_length_bits: problem
            .counts
            .and_then(|counts| to_finite_bits(solution.compute_description_length_nats(counts))),
        divergence_bits: problem
            .counts
            .and_then(|counts| to_finite_bits(solution.compute_divergence_nats(counts))),
        ln_z: solution.ln_z,
        guarantee: resolved.guarantee,
        guarantee_factor: resolved.factor,
        information_bound_bits: resolved.bound_nats.map(bits_from_nats),
        submodularity: fit.certificate.submodularity,
        max_constraint_error: solution.max_constraint_error,
        stop_reason,
        warnings,
    };
    let model = StateModel {
        format_version: FORMAT_VERSION,
        family_name: StateModel::FAMILY.into(),
        column_names: if problem.settings.family.is_some() { problem.names } else { Vec::new() },
        settings: problem.settings,
        stop_reason,
        is_on_boundary: solution.status == SolverStatus::Boundary,
        ln_z: solution.ln_z,
        features,
        state_labels: state_labels.into(),
        probabilities: fit.solution.probabilities,
    };
    Solved { model, summary, gains_bits, curve }
}

/// Converts a metric to bits. Returns `None` if it is infinite, or could not be computed.
fn to_finite_bits(metric_nats: Result<f64, StateError>) -> Option<f64> {
    metric_nats.ok().filter(|nats| nats.is_finite()).map(bits_from_nats)
}

/// Returns the warnings about the features and the solution of `fit`, and about `stop_reason`.
fn collect_fit_warnings(fit: &StateFit, stop_reason: StopReason) -> Vec<Warning> {
    let solution = &fit.solution;
    let list_names =
        |indices: &[usize]| indices.iter().map(|&index| fit.features[index].name.clone()).collect();
    let mut warnings = fit.warnings.clone();
    if !solution.dependent_features.is_empty() {
        let names = list_names(&solution.dependent_features);
        warnings.push(SolveWarning::DependentFeatures { names }.into());
    }
    if !solution.nearly_dependent_features.is_empty() {
        let names = list_names(&solution.nearly_dependent_features);
        warnings.push(SolveWarning::NearlyDependentFeatures { names }.into());
    }
    if solution.status == SolverStatus::Boundary {
        let impossible_state_count =
            solution.probabilities.iter().filter(|&&probability| probability == 0.0).count();
        warnings.push(SolveWarning::BoundaryTargets { impossible_state_count }.into());
    }
    match stop_reason {
        StopReason::TimeLimit => warnings.push(CommonWarning::TimeLimit.into()),
        StopReason::NotConverged => warnings.push(SolveWarning::NotConverged.into()),
        StopReason::Interrupted => warnings.push(SolveWarning::Interrupted.into()),
        _ => {}
    }
    warnings
}
