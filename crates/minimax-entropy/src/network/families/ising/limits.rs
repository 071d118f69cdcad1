//! The size limits and the memory estimates of Ising searches.

use maxent_ising::MAX_ENUMERATED_VARIABLES;
use minimax_select::network::count_candidates;
use minimax_select::{KTree, Search};

use super::diagnostics::IsingFamilyError;
use crate::diagnostics::{Error, OptionSetting};
use crate::network::options::{Graph, ResolvedOptions, Size};

/// Up to this many variables, a search can enumerate all states at every step.
pub(super) const MAX_EXACT_SEARCH_VARIABLES: usize = 20;
/// By default, inference is exact up to this many table cells, beyond 8 for each variable.
pub(super) const MAX_DEFAULT_EXACT_CELLS: usize = 1 << 24;
/// The memory that exact inference needs for each table cell.
pub(super) const BYTES_PER_CELL: f64 = 40.0;
/// The maximum number of products that a search selects from.
const MAX_CANDIDATE_PRODUCTS: usize = 20_000;
/// The maximum number of products in a complete model.
const MAX_FITTED_PRODUCTS: usize = 5000;
/// The maximum memory of the tables of a thin network.
const MAX_THIN_BYTES: f64 = BYTES_PER_CELL * (1 << 27) as f64;
/// The memory of an edge in a Monte Carlo fit, mostly for the averages of each group of chains.
const BYTES_PER_SAMPLED_EDGE: f64 = 500.0;

/// Estimates the bytes that one search needs, and rejects a job that exceeds a limit.
pub(super) fn estimate_search_bytes(
    variable_count: usize,
    sample_count: usize,
    options: &ResolvedOptions,
) -> Result<f64, Error> {
    let check_variable_count = |setting: OptionSetting, max_count: usize| {
        if variable_count > max_count {
            return Err(IsingFamilyError::TooManyVariables { setting, variable_count, max_count });
        }
        Ok(())
    };
    let candidate_count = count_candidates(variable_count, options.order());
    // Packed copies for the tiles, the folds and the activity lists, then each variable's records.
    let mut bytes = variable_count as f64 * (sample_count as f64 + 2000.0);
    if options.order() > 2 {
        check_variable_count("order".into(), MAX_ENUMERATED_VARIABLES)?;
        let product_count = candidate_count as usize;
        let max_count =
            if options.graph == Graph::Full { MAX_FITTED_PRODUCTS } else { MAX_CANDIDATE_PRODUCTS };
        if product_count > max_count {
            return Err(IsingFamilyError::TooManyProducts { product_count, max_count }.into());
        }
    } else if options.needs_proof() {
        let setting =
            if options.certify { "certify".into() } else { OptionSetting::new("search", "exact") };
        check_variable_count(setting, MAX_EXACT_SEARCH_VARIABLES)?;
    } else if let Some(edges) = &options.edge_list {
        bytes += BYTES_PER_SAMPLED_EDGE * edges.len() as f64;
    } else if options.graph == Graph::Full {
        bytes += BYTES_PER_SAMPLED_EDGE * candidate_count;
    } else if options.graph.to_chordal().is_none() {
        if options.search() == Search::Refine {
            check_variable_count(
                OptionSetting::new("search", "refine"),
                MAX_EXACT_SEARCH_VARIABLES,
            )?;
        }
        if let Some(width) = options.max_treewidth() {
            bytes += estimate_thin_bytes(variable_count, width)?;
        } else {
            let edge_count = match options.resolve_fixed_size(variable_count)? {
                Some(edge_count) => edge_count as f64,
                None if options.settings.edges == Some(Size::All) => candidate_count,
                None => 10.0 * variable_count as f64,
            };
            let chain_bytes =
                2.0 * variable_count as f64 * sample_count.clamp(4096, 250_000) as f64;
            bytes += BYTES_PER_SAMPLED_EDGE * edge_count + chain_bytes;
        }
    }
    Ok(bytes)
}

/// Estimates the bytes of the clique tables and the candidate edges of a thin search.
fn estimate_thin_bytes(variable_count: usize, width: usize) -> Result<f64, IsingFamilyError> {
    let effective_width = width.min(variable_count - 1);
    let clique_count = variable_count - effective_width + 1;
    // The exponent is capped so that the estimate stays finite.
    let cells_per_clique = 2_f64.powi(effective_width.min(900) as i32 + 1);
    let required_bytes = BYTES_PER_CELL * clique_count as f64 * cells_per_clique;
    if required_bytes > MAX_THIN_BYTES {
        return Err(IsingFamilyError::TooWide { width, required_bytes, max_bytes: MAX_THIN_BYTES });
    }
    Ok(required_bytes + 100.0 * KTree::max_edges(variable_count, effective_width) as f64)
}
