//! The search and final fit of a network of any family, from its data or its sums.

use maxent_core::{Dataset, Edge, Monitor, Silent, Variable, check_network};
use minimax_io::check_memory;
use minimax_select::network::{SearchContext, SelectedNetwork};
use minimax_select::{Constraints, DEFAULT_TIME_LIMIT, SelectionError, Termination};

use super::error::FitError;
use super::family::{FitInput, NetworkFamily, NetworkFit, NetworkStatistics, PairStatistics};
use super::options::ResolvedOptions;
use super::searcher::{Searcher, Selection};
use super::sums::SufficientStatistics;
use super::warnings::{FitWarning, select_names};
use crate::diagnostics::Error;

/// A selected network with its final fit.
pub(super) struct SearchResult {
    pub network: SelectedNetwork,
    pub fit: NetworkFit,
}

/// The inputs of a search that do not depend on the family.
#[derive(Clone, Copy)]
pub(super) struct SearchInput<'a> {
    pub variable_names: &'a [String],
    /// `None` for a matrix that came without it.
    pub sample_count: Option<usize>,
    pub options: &'a ResolvedOptions,
    pub monitor: &'a dyn Monitor,
}

/// Selects and fits a network of `Family` on the samples or the matrix `data`.
pub(super) fn search_data<Family: NetworkFamily>(
    data: &Dataset,
    input: SearchInput,
) -> Result<SearchResult, Error> {
    let search_bytes = Family::estimate_search_bytes(data.values(), input.options)?;
    check_memory(search_bytes)?;
    let statistics = Family::compute_statistics(data.values(), input.options)?;
    search_statistics::<Family>(&statistics, Some(data), search_bytes, input)
}

/// Selects and fits a network of `Family` on `sums`. The options must not need cross-validation.
pub(super) fn search_sums<Family: NetworkFamily>(
    sums: &SufficientStatistics,
    input: SearchInput,
) -> Result<SearchResult, Error> {
    Family::with_sum_statistics(sums, input.variable_names.len(), input.options, |statistics| {
        search_statistics::<Family>(statistics, None, 0.0, input)
    })
}

fn search_statistics<Family: NetworkFamily>(
    statistics: &Family::Statistics<'_>,
    data: Option<&Dataset>,
    search_bytes: f64,
    input: SearchInput,
) -> Result<SearchResult, Error> {
    let SearchInput { variable_names, sample_count, options, monitor } = input;
    let context = SearchContext {
        parameters_per_edge: statistics.count_edge_parameters(),
        groups: data.map_or(&[], |data| &data.metadata.groups),
        ..create_context(input, &statistics.list_infeasible_edges())?
    };
    let decomposable = statistics.as_decomposable();
    let constant_variables: Vec<Variable> =
        (0..variable_names.len()).filter(|&variable| !decomposable.is_varying(variable)).collect();
    check_endpoints_vary(&options.settings.require, &constant_variables, variable_names)?;
    if let Some(edges) = &options.edge_list
        && !Family::INFO.capabilities.allows_constant_endpoints
    {
        check_endpoints_vary(edges, &constant_variables, variable_names)?;
    }

    let values = data.map(Dataset::values);
    let searcher =
        Searcher::<Family> { statistics, values, options, context, search_bytes, monitor };
    let Selection { mut network, warm_start, warning } = searcher.select_network()?;

    // An interrupted search still gets the fit of its best network.
    let monitor = if network.termination == Termination::Interrupted { &Silent } else { monitor };
    let fit_input = FitInput { network: &network, variable_names, sample_count, options, monitor };
    let mut fit = statistics.fit_network(fit_input, warm_start)?;

    let varying_count = variable_names.len() - constant_variables.len();
    let max_edges = options.graph.to_chordal().map_or(0, |graph| graph.max_edges(varying_count));
    if network.termination == Termination::Saturated
        && network.edges.len() < max_edges
        && options.settings.forbid.is_empty()
        && fit.diagnostics.is_rank_deficient
    {
        network.termination = Termination::RankLimit;
    }
    if !constant_variables.is_empty() {
        let names = select_names(&constant_variables, variable_names);
        fit.diagnostics.warnings.insert(0, FitWarning::ConstantVariables { names }.into());
    }
    fit.diagnostics.warnings.extend(warning.map(Into::into));
    Ok(SearchResult { network, fit })
}

/// Translates the options for `minimax-select`, and validates their edge lists.
fn create_context<'a>(
    input: SearchInput<'a>,
    infeasible_edges: &[Edge],
) -> Result<SearchContext<'a>, Error> {
    let SearchInput { variable_names, sample_count, options, .. } = input;
    let settings = &options.settings;
    for edges in [&settings.require, &settings.forbid].into_iter().chain(&options.edge_list) {
        check_network(variable_names.len(), edges).map_err(FitError::InvalidEdges)?;
    }
    let constraints =
        Constraints::new(settings.require.clone(), settings.forbid.clone(), infeasible_edges)
            .map_err(|error| match error {
                SelectionError::ConflictingEdge { edge } => {
                    let endpoint_names = edge.ends().map(|end| variable_names[end].clone());
                    FitError::ConflictingEdge { endpoint_names }.into()
                }
                error => Error::from(error),
            })?;
    Ok(SearchContext {
        constraints,
        sample_count,
        search: options.search(),
        seed: settings.seed,
        criterion: settings.criterion,
        fixed_size: options.resolve_fixed_size(variable_names.len())?,
        measure_held_out: options.held_out,
        max_treewidth: options.max_treewidth(),
        product_order: options.order(),
        time_limit_seconds: settings.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
        certify: options.certify,
        ..SearchContext::new(variable_names)
    })
}

/// Checks that no edge has an endpoint among the sorted `constant_variables`.
fn check_endpoints_vary(
    edges: &[Edge],
    constant_variables: &[Variable],
    variable_names: &[String],
) -> Result<(), FitError> {
    let mut endpoints = edges.iter().flat_map(|edge| edge.ends());
    match endpoints.find(|endpoint| constant_variables.binary_search(endpoint).is_ok()) {
        Some(endpoint) => {
            Err(FitError::ConstantEndpoint { name: variable_names[endpoint].clone() })
        }
        None => Ok(()),
    }
}
