//! Fits all candidate features, or the subset that a search selects.

use std::f64::consts::LN_2;

use maxent_core::states::{self, FeatureChoice, StateSolution};
use maxent_core::{Monitor, Silent, bits_from_nats};
use minimax_select::DEFAULT_TIME_LIMIT;
use minimax_select::subsets::{SubsetSearchOptions, SubsetSelection, TIE_NATS};

use super::error::{SolveError, convert_feature_error};
use super::model::FeatureRecord;
use super::problem::{StateFit, StateProblem};
use super::settings::SolveSettings;
use crate::diagnostics::Error;
use crate::job::StopReason;

/// The amount by which the information of the final fit may be below the requested threshold.
const INFORMATION_TOLERANCE_NATS: f64 = 10.0 * TIE_NATS;

/// Selects the features that the settings of `problem` request, and fits their model.
///
/// With `certify`, every subset is also fitted, to test submodularity.
pub(super) fn select_features(
    problem: &StateProblem,
    certify: bool,
    monitor: &dyn Monitor,
) -> Result<StateFit, Error> {
    let settings = &problem.settings;
    let candidate_count = problem.candidate_count();
    let search_options = SubsetSearchOptions {
        search: settings.search.unwrap_or_default(),
        seed: settings.seed,
        time_limit_seconds: settings.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
        certify,
        is_feasible: None,
        format_feature: &|feature| problem.names[feature].clone(),
    };
    search_options.check_candidate_count(candidate_count)?;
    let max_size = problem.resolve_feature_count(candidate_count)?;

    // Fitting all candidates rejects inconsistent targets, even those that a search would omit.
    // Targets from counts are always consistent, so a search for a fixed size skips that fit.
    let mut min_information_nats = None;
    if settings.counts.is_none() || settings.features.is_none() {
        let candidates: Vec<usize> = (0..candidate_count).collect();
        let full_fit = fit_subset(problem, &candidates, monitor)?;
        if settings.search.is_none() || !full_fit.is_solved() {
            return Ok(full_fit);
        }
        min_information_nats = resolve_min_information(settings, &full_fit.solution)?;
    }

    let objective = FeatureChoice::new(&problem.table, &problem.targets, monitor)
        .map_err(|error| convert_feature_error(error, &problem.names))?;
    let SubsetSelection { path, certificate, is_timed_out, .. } =
        search_options.select_features(&objective, max_size, min_information_nats, monitor)?;

    let mut subset = path.features.clone();
    subset.sort_unstable();
    let fit = fit_subset(problem, &subset, &Silent)?;
    let is_insufficient = match min_information_nats {
        Some(nats) => fit.solution.information_nats < nats - INFORMATION_TOLERANCE_NATS,
        None => subset.len() < max_size,
    };
    let early_stop_reason = if monitor.should_stop() {
        Some(StopReason::Interrupted)
    } else if is_insufficient {
        Some(StopReason::NotConverged)
    } else {
        is_timed_out.then_some(StopReason::TimeLimit)
    };
    let find_subset_index = |feature: &usize| subset.partition_point(|member| member < feature);
    Ok(StateFit {
        order: path.features.iter().map(find_subset_index).collect(),
        gains_nats: path.gains,
        path_points: path.points,
        certificate,
        early_stop_reason,
        ..fit
    })
}

/// Returns the information, in nats, that `max_entropy` or `min_information` requires.
///
/// Fails if it exceeds the information of `full_solution`, the model of all candidates.
fn resolve_min_information(
    settings: &SolveSettings,
    full_solution: &StateSolution,
) -> Result<Option<f64>, SolveError> {
    let &StateSolution { entropy_nats, information_nats, .. } = full_solution;
    let check_reachable = |option, threshold_bits, required_nats: f64| {
        if required_nats > information_nats + TIE_NATS {
            return Err(SolveError::UnreachableThreshold {
                option,
                threshold_bits,
                entropy_bits: bits_from_nats(entropy_nats),
                information_bits: bits_from_nats(information_nats),
            });
        }
        Ok(Some(required_nats))
    };
    if let Some(bits) = settings.max_entropy {
        check_reachable("max_entropy", bits, entropy_nats + information_nats - bits * LN_2)
    } else if let Some(bits) = settings.min_information {
        check_reachable("min_information", bits, bits * LN_2)
    } else {
        Ok(None)
    }
}

/// Fits the model of the candidates with the indices `subset`.
fn fit_subset(
    problem: &StateProblem,
    subset: &[usize],
    monitor: &dyn Monitor,
) -> Result<StateFit, Error> {
    let names: Vec<String> = subset.iter().map(|&feature| problem.names[feature].clone()).collect();
    let targets: Vec<f64> = subset.iter().map(|&feature| problem.targets[feature]).collect();
    let solution = problem
        .table
        .select_features(subset)
        .solve(&targets, states::SolveOptions::default(), monitor)
        .map_err(|error| convert_feature_error(error, &names))?;
    let features = names.into_iter().enumerate().map(|(index, name)| FeatureRecord {
        name,
        multiplier: solution.multipliers[index],
        target: targets[index],
        weights: None,
    });
    Ok(StateFit::new(features.collect(), solution))
}
