//! One fit from data to result: validation, the family's search, and assembly of model and summary.

use std::ops::Range;

use maxent_core::{Dataset, Entropy, Monitor, Values, bits_from_nats};
use minimax_select::network::SelectedNetwork;
use minimax_select::{Certificate, PathPoint, Search, find_group_ranges, scale_gains_to_bits};

use super::error::FitError;
use super::family::{DataKind, NetworkFit};
use super::handle::FamilyHandle;
use super::model::Model;
use super::options::{Engine, FitOptions, ResolvedOptions, Settings, Size};
use super::records::{EdgeRecord, ProductRecord, VariableRecord};
use super::result::{CurvePoint, FitSummary, Fitted};
use super::search::{SearchInput, SearchResult};
use super::sums::SufficientStatistics;
use super::warnings::FitWarning;
use crate::diagnostics::{CommonWarning, DataError, Error, Warning};
use crate::job::StopReason;

/// What a model records as its column of groups, if the groups did not come from a file.
const DEFAULT_GROUP_COLUMN: &str = "groups";

/// Fits a network of `family` to `data`, without a bootstrap.
pub(super) fn fit_data(
    family: FamilyHandle,
    data: &Dataset,
    options: &FitOptions,
    monitor: &dyn Monitor,
) -> Result<Fitted, Error> {
    let mut resolved = family.resolve_options(options)?;
    if !options.covariance {
        validate_samples(data, family.info.data_kind)?;
    }
    let group_column = &mut resolved.settings.reading.groups;
    if data.metadata.has_groups() {
        group_column.get_or_insert_with(|| DEFAULT_GROUP_COLUMN.into());
    } else {
        *group_column = None;
    }
    let input = SearchInput {
        variable_names: data.names(),
        sample_count: if options.covariance { options.samples } else { Some(data.sample_count()) },
        options: &resolved,
        monitor,
    };
    let result = (family.search_data)(data, input)?;
    Ok(assemble_result(family, result, input, &data.warnings))
}

/// Fits a network of `family` to `sums` over the variables `variable_names`.
pub(super) fn fit_sums(
    family: FamilyHandle,
    sums: &SufficientStatistics,
    variable_names: &[String],
    options: &FitOptions,
    monitor: &dyn Monitor,
) -> Result<Fitted, Error> {
    let resolved = family.resolve_options(options)?;
    if resolved.needs_held_out() {
        return Err(FitError::NoSamplesToHoldOut.into());
    }
    let sample_options = [
        ("bootstrap", options.bootstrap > 0),
        ("binarize", options.reading.binarize.is_some()),
        ("covariance", options.covariance),
    ];
    if let Some((option, _)) = sample_options.into_iter().find(|&(_, is_set)| is_set) {
        return Err(FitError::SamplesRequired { option }.into());
    }
    if variable_names.is_empty() || sums.pair_sums.len() != variable_names.len().pow(2) {
        return Err(FitError::InconsistentSums.into());
    }
    if sums.sample_count < 2 {
        return Err(FitError::SingleSample.into());
    }
    if let Some(coding) = sums.coding
        && coding.silent == coding.active
    {
        return Err(FitError::ConstantData { value: coding.silent }.into());
    }
    let sample_count = Some(sums.sample_count);
    let input = SearchInput { variable_names, sample_count, options: &resolved, monitor };
    let result = (family.search_sums)(sums, input)?;
    Ok(assemble_result(family, result, input, &[]))
}

fn validate_samples(data: &Dataset, data_kind: DataKind) -> Result<(), Error> {
    let sample_count = data.sample_count();
    if sample_count < 2 {
        return Err(FitError::SingleSample.into());
    }
    match data.values() {
        Values::Binary(_, coding) if coding.silent == coding.active => {
            return Err(FitError::ConstantData { value: coding.silent }.into());
        }
        Values::Real(_) if data_kind == DataKind::Binary => return Err(DataError::NotBinary.into()),
        _ => {}
    }
    data.metadata.validate(sample_count)?;
    for ranges in find_group_ranges(&data.metadata.groups) {
        let group_size: usize = ranges.iter().map(Range::len).sum();
        if 5 * group_size > 4 * sample_count {
            return Err(FitError::DominantGroup { group_size, sample_count }.into());
        }
    }
    Ok(())
}

fn assemble_result(
    family: FamilyHandle,
    SearchResult { mut network, fit }: SearchResult,
    input: SearchInput,
    read_warnings: &[Warning],
) -> Fitted {
    let model = create_model(family, &network, &fit, input);
    let NetworkFit { independent_entropy_nats, information_nats, diagnostics, .. } = fit;
    if diagnostics.engine.is_approximate() || diagnostics.failure == Some(StopReason::NotConverged)
    {
        // The search's findings hold for the network's maximum entropy model, which this is not.
        network.gains_nats.clear();
        network.certificate = Certificate::default();
        if network.points.len() != 1 {
            network.held_out_nats = None;
        }
    }

    // The final fit is more accurate than the search's, so it replaces the point at its size.
    let guarantee = network.certificate.resolve_guarantee(information_nats);
    let final_point = PathPoint {
        size: model.edges.len() + model.products.len(),
        information_nats,
        held_out_nats: network.held_out_nats,
        bound_nats: guarantee.bound_nats,
    };
    match network.points.binary_search_by_key(&final_point.size, |point| point.size) {
        Ok(index) => network.points[index] = final_point,
        Err(index) => network.points.insert(index, final_point),
    }
    let to_curve_point = |point: &PathPoint| CurvePoint {
        edge_count: point.size,
        entropy_bits: bits_from_nats(independent_entropy_nats - point.information_nats),
        information_bits: bits_from_nats(point.information_nats),
        held_out_information_bits: point.held_out_nats.map(bits_from_nats),
        information_bound_bits: point.bound_nats.map(bits_from_nats),
    };
    let selected = to_curve_point(&final_point);

    let nats = independent_entropy_nats - information_nats;
    let entropy = match (diagnostics.entropy_error_nats, diagnostics.failure) {
        (Some(_), None) if diagnostics.engine == Engine::Exact => Entropy::Exact(nats),
        (Some(error_nats), None) => Entropy::Sampled { nats, error_nats },
        _ => Entropy::Approximate(nats),
    };
    let compute_fraction =
        |total_nats: f64| (total_nats > 0.0).then(|| information_nats / total_nats);

    let mut warnings = read_warnings.to_vec();
    warnings.extend(diagnostics.warnings);
    warnings.extend(describe_stop(&model, input.options));
    if input.options.held_out
        && final_point.held_out_nats.is_none()
        && model.stop_reason.is_complete()
        && matches!(input.options.search(), Search::Refine | Search::Exact)
    {
        warnings.push(FitWarning::HeldOutUnavailable.into());
    }

    let summary = FitSummary {
        family: family.info.name,
        engine: diagnostics.engine,
        variable_count: model.variables.len(),
        sample_count: model.sample_count,
        pseudocount: model.settings.pseudocount,
        edge_count: selected.edge_count,
        product_count: model.products.len(),
        entropy_bits: selected.entropy_bits,
        independent_entropy_bits: bits_from_nats(independent_entropy_nats),
        information_bits: selected.information_bits,
        entropy_kind: entropy.kind(),
        entropy_error_bits: entropy.error_nats().map(bits_from_nats),
        held_out_information_bits: selected.held_out_information_bits,
        fraction_of_independent_entropy: match family.info.data_kind {
            DataKind::Binary => compute_fraction(independent_entropy_nats),
            // A differential entropy depends on the units.
            DataKind::Continuous => None,
        },
        fraction_of_total_information: diagnostics
            .total_information_nats
            .and_then(compute_fraction),
        guarantee: guarantee.guarantee,
        guarantee_factor: guarantee.factor,
        information_bound_bits: selected.information_bound_bits,
        submodularity: network.certificate.submodularity,
        max_constraint_error: diagnostics.max_constraint_error,
        rms_constraint_error: diagnostics.rms_constraint_error,
        bootstrap_resample_count: None,
        bootstrap_failure_count: None,
        stop_reason: model.stop_reason,
        warnings,
    };
    Fitted {
        model,
        summary,
        gains_bits: scale_gains_to_bits(&network.gains_nats, information_nats),
        curve: network.points.iter().map(to_curve_point).collect(),
    }
}

fn create_model(
    family: FamilyHandle,
    network: &SelectedNetwork,
    fit: &NetworkFit,
    input: SearchInput,
) -> Model {
    let variables = input.variable_names.iter().zip(&fit.means).zip(&fit.variable_parameters);
    let edges = network.edges.iter().zip(&fit.couplings);
    let products = network.products.iter().zip(fit.couplings.iter().skip(network.edges.len()));
    Model {
        settings: Settings { engine: fit.diagnostics.engine, ..input.options.settings.clone() },
        sample_count: input.sample_count,
        stop_reason: fit.diagnostics.failure.unwrap_or(network.termination.into()),
        variables: variables
            .map(|((name, &mean), &parameter)| VariableRecord {
                name: name.clone(),
                mean,
                parameter,
            })
            .collect(),
        edges: edges
            .map(|(edge, &coupling)| {
                let [i, j] = edge.ends();
                EdgeRecord { i, j, coupling }
            })
            .collect(),
        products: products
            .map(|(variables, &coupling)| ProductRecord { variables: variables.clone(), coupling })
            .collect(),
        bootstrap: None,
        family,
        parameters: fit.parameters.clone(),
    }
}

/// Returns the warning for a fit that stopped before it had the requested result.
fn describe_stop(model: &Model, options: &ResolvedOptions) -> Option<Warning> {
    let edge_count = model.edges.len();
    let warning = match model.stop_reason {
        StopReason::Interrupted if options.held_out && !options.is_searched() => {
            FitWarning::HeldOutInterrupted
        }
        StopReason::Interrupted if options.settings.criterion.is_some() => {
            FitWarning::SearchInterrupted { edge_count }
        }
        StopReason::Interrupted => FitWarning::FitInterrupted { edge_count },
        StopReason::RankLimit => FitWarning::RankLimit { edge_count },
        StopReason::MixingLimit => FitWarning::MixingLimit { edge_count },
        StopReason::TimeLimit => return Some(CommonWarning::TimeLimit.into()),
        StopReason::NotConverged => FitWarning::NotConverged,
        StopReason::Saturated if options.settings.edges != Some(Size::All) => {
            FitWarning::Saturated { edge_count }
        }
        _ => return None,
    };
    Some(warning.into())
}
