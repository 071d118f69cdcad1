//! An exact treewidth test for small networks.
//!
//! A network has treewidth at most K if it has an elimination order in which no variable has more
//! than K neighbours when it is eliminated. The remaining graph depends only on the set of
//! eliminated variables, so failures are memoised by set.

use maxent_core::Edge;
use rustc_hash::FxHashSet;

/// A set of variables is a `u64` bit mask.
const MAX_VARIABLE_COUNT: usize = u64::BITS as usize;

/// Each variable's set of neighbours.
type AdjacencyMasks = [u64; MAX_VARIABLE_COUNT];

/// Returns whether the network of `edges` has treewidth at most `width`. Returns `false` if an
/// endpoint is greater than 63.
///
/// The time is polynomial for `width` up to 2, and otherwise exponential in the number of variables
/// in the worst case.
pub fn has_width_at_most(edges: impl IntoIterator<Item = Edge>, width: usize) -> bool {
    let mut adjacency = [0; MAX_VARIABLE_COUNT];
    for [low, high] in edges.into_iter().map(Edge::ends) {
        if high >= MAX_VARIABLE_COUNT {
            return false;
        }
        adjacency[low] |= 1 << high;
        adjacency[high] |= 1 << low;
    }
    has_elimination_order(&adjacency, width, &mut FxHashSet::default())
}

/// Iterates over the indices of the set bits of `mask`, in increasing order.
fn iterate_members(mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(mask), |remaining| Some(remaining & remaining.wrapping_sub(1)))
        .take_while(|&remaining| remaining != 0)
        .map(|remaining| remaining.trailing_zeros() as usize)
}

/// Searches depth-first. `visited` holds the sets of remaining variables that were already tried.
fn has_elimination_order(
    adjacency: &AdjacencyMasks,
    width: usize,
    visited: &mut FxHashSet<u64>,
) -> bool {
    let remaining = adjacency.iter().fold(0, |union, neighbours| union | neighbours);
    if remaining.count_ones() as usize <= width.saturating_add(1) {
        return true;
    }
    if !visited.insert(remaining) {
        return false;
    }
    let mut try_variable = |variable: usize| {
        has_elimination_order(&eliminate_variable(adjacency, variable), width, visited)
    };
    let is_clique =
        |mask: u64| iterate_members(mask).all(|member| mask & !adjacency[member] == 1 << member);
    // If all neighbours but one form a clique, elimination is an edge contraction, which never
    // increases the treewidth.
    let is_almost_simplicial = |&variable: &usize| {
        let neighbours = adjacency[variable];
        iterate_members(neighbours).any(|excluded| is_clique(neighbours & !(1 << excluded)))
    };
    let mut eligible_variables = iterate_members(remaining)
        .filter(|&variable| adjacency[variable].count_ones() as usize <= width);
    match eligible_variables.clone().find(is_almost_simplicial) {
        Some(variable) => try_variable(variable),
        None => eligible_variables.any(try_variable),
    }
}

/// Removes `variable`, and makes its neighbours a clique.
fn eliminate_variable(adjacency: &AdjacencyMasks, variable: usize) -> AdjacencyMasks {
    let mut reduced = *adjacency;
    let neighbours = adjacency[variable];
    for neighbour in iterate_members(neighbours) {
        reduced[neighbour] = (reduced[neighbour] | neighbours) & !(1 << neighbour | 1 << variable);
    }
    reduced[variable] = 0;
    reduced
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts the treewidth of the graph whose edges satisfy `is_adjacent(low, high)`.
    #[track_caller]
    fn assert_treewidth(
        variable_count: usize,
        is_adjacent: fn(usize, usize) -> bool,
        width: usize,
    ) {
        let edges: Vec<Edge> = (0..variable_count)
            .flat_map(|high| (0..high).map(move |low| Edge::new(low, high)))
            .filter(|edge| is_adjacent(edge.ends()[0], edge.ends()[1]))
            .collect();
        assert!(has_width_at_most(edges.clone(), width));
        assert!(has_width_at_most(edges.clone(), usize::MAX));
        assert!(!has_width_at_most(edges, width - 1));
    }

    #[test]
    fn binary_tree_width() {
        assert_treewidth(7, |low, high| low == high / 2, 1);
    }

    #[test]
    fn cycle_width() {
        assert_treewidth(9, |low, high| high - low == 1 || high - low == 8, 2);
    }

    #[test]
    fn cube_width() {
        assert_treewidth(8, |low, high| (low ^ high).is_power_of_two(), 3);
    }

    #[test]
    fn grid_width() {
        assert_treewidth(16, |low, high| high - low == 4 || (high - low == 1 && high % 4 > 0), 4);
    }

    #[test]
    fn complete_bipartite_width() {
        assert_treewidth(9, |low, high| low < 4 && high >= 4, 4);
    }

    #[test]
    fn complete_graph_width() {
        assert_treewidth(6, |_, _| true, 5);
    }
}
