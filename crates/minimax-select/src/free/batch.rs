//! The size and composition of a batch of edge edits. The edges of a batch have few endpoints in
//! common, so that their gains are nearly independent.

use maxent_core::Edge;

/// The maximum variable count at which every greedy step is exact.
pub(super) const MAX_EXACT_VARIABLE_COUNT: usize = 32;
/// The fraction by which one batch grows a sparse network.
const GROWTH_FRACTION: f64 = 0.02;
/// Above this mean degree, the growth fraction increases in proportion to the degree.
const MAX_SPARSE_DEGREE: f64 = 25.0;
/// The maximum factor of that increase.
const MAX_DENSITY_FACTOR: f64 = 10.0;
/// A batch has at least one edge per this many variables, since so few edges are rarely adjacent.
const VARIABLES_PER_BATCH_EDGE: usize = 80;
/// A variable's degree in a batch is limited to 1 plus this many times the edges per variable.
const DEGREE_LIMIT_FACTOR: usize = 6;

/// Returns the first `batch_size` of `edits` that keep each variable's degree within the batch at
/// most `max_degree`.
pub(super) fn select_batch<Edit>(
    edits: impl IntoIterator<Item = Edit>,
    get_edge: impl Fn(&Edit) -> Edge,
    batch_size: usize,
    max_degree: usize,
    variable_count: usize,
) -> Vec<Edit> {
    let mut capacities = vec![max_degree; variable_count];
    let try_reserve = |edit: &Edit| {
        let endpoints = get_edge(edit).ends();
        let has_capacity = endpoints.iter().all(|&endpoint| capacities[endpoint] > 0);
        if has_capacity {
            for endpoint in endpoints {
                capacities[endpoint] -= 1;
            }
        }
        has_capacity
    };
    edits.into_iter().filter(try_reserve).take(batch_size).collect()
}

/// Returns the edges of [`select_batch`] under the default limit, [`compute_max_degree`].
pub(super) fn select_batch_edges(
    edges: impl IntoIterator<Item = Edge>,
    batch_size: usize,
    variable_count: usize,
) -> Vec<Edge> {
    let max_degree = compute_max_degree(batch_size, variable_count);
    select_batch(edges, |&edge| edge, batch_size, max_degree, variable_count)
}

/// Returns the maximum degree of a variable within a batch of `batch_size` edges.
pub(super) fn compute_max_degree(batch_size: usize, variable_count: usize) -> usize {
    1 + DEGREE_LIMIT_FACTOR * batch_size / variable_count
}

/// Returns the number of edges to edit at once in a network of `edge_count` edges.
pub(super) fn compute_batch_size(edge_count: usize, variable_count: usize) -> usize {
    if variable_count <= MAX_EXACT_VARIABLE_COUNT {
        return 1;
    }
    let mean_degree = 2.0 * edge_count as f64 / variable_count as f64;
    let density_factor = (mean_degree / MAX_SPARSE_DEGREE).clamp(1.0, MAX_DENSITY_FACTOR);
    ((GROWTH_FRACTION * density_factor * edge_count as f64) as usize)
        .max(variable_count / VARIABLES_PER_BATCH_EDGE)
        .max(1)
}
