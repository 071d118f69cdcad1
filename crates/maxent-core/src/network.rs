//! Variables, undirected edges, and validation of edge lists.

/// The zero-based index of a variable.
pub type Variable = usize;

/// An unordered pair of variables. Edges sort by their lower endpoint, then their higher.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(from = "[Variable; 2]", into = "[Variable; 2]")]
pub struct Edge {
    low: Variable,
    high: Variable,
}

impl From<[Variable; 2]> for Edge {
    fn from([first, second]: [Variable; 2]) -> Self {
        Self::new(first, second)
    }
}

impl From<Edge> for [Variable; 2] {
    fn from(edge: Edge) -> Self {
        edge.ends()
    }
}

impl Edge {
    /// Creates the edge between `first` and `second`, given in either order.
    pub fn new(first: Variable, second: Variable) -> Self {
        Self { low: first.min(second), high: first.max(second) }
    }

    /// Returns both endpoints, the lower first.
    pub fn ends(self) -> [Variable; 2] {
        [self.low, self.high]
    }

    /// Returns whether `variable` is an endpoint.
    pub fn has_endpoint(self, variable: Variable) -> bool {
        self.low == variable || self.high == variable
    }
}

/// An edge list is not a simple graph on the given variables.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    /// An endpoint is out of bounds.
    #[error(
        "an edge refers to variable {variable}, but there are {variable_count} variables, indexed from 0"
    )]
    UnknownVariable {
        /// The index of the endpoint.
        variable: Variable,
        /// The number of variables.
        variable_count: usize,
    },
    /// An edge joins a variable to itself.
    #[error("an edge joins variable {variable} to itself")]
    SelfLoop {
        /// The index of that variable.
        variable: Variable,
    },
    /// An edge is listed more than once.
    #[error("the edge between variables {} and {} is listed twice", .edge.low, .edge.high)]
    DuplicateEdge {
        /// The repeated edge.
        edge: Edge,
    },
}

/// Checks that `edges` form a simple graph on `variable_count` variables.
///
/// # Errors
///
/// Fails on the first edge, in sorted order, that has an endpoint of `variable_count` or more, is
/// a self-loop, or is repeated.
pub fn check_network(variable_count: usize, edges: &[Edge]) -> Result<(), NetworkError> {
    let mut sorted_edges = edges.to_vec();
    sorted_edges.sort_unstable();
    let mut previous_edge = None;
    for edge in sorted_edges {
        if edge.high >= variable_count {
            return Err(NetworkError::UnknownVariable { variable: edge.high, variable_count });
        }
        if edge.low == edge.high {
            return Err(NetworkError::SelfLoop { variable: edge.low });
        }
        if previous_edge == Some(edge) {
            return Err(NetworkError::DuplicateEdge { edge });
        }
        previous_edge = Some(edge);
    }
    Ok(())
}

/// One entry of a weighted adjacency list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The adjacent variable.
    pub variable: Variable,
    /// The weight of the edge to it.
    pub weight: f64,
}

/// Returns the neighbours of each of `variable_count` variables, in the order of `edges`.
/// `weights` has one entry per edge.
///
/// # Panics
///
/// Panics if an endpoint is out of bounds. [`check_network`] detects that.
pub fn build_adjacency_lists(
    variable_count: usize,
    edges: &[Edge],
    weights: &[f64],
) -> Vec<Vec<Neighbour>> {
    let mut adjacency_lists = vec![Vec::new(); variable_count];
    for (edge, &weight) in edges.iter().zip(weights) {
        adjacency_lists[edge.low].push(Neighbour { variable: edge.high, weight });
        adjacency_lists[edge.high].push(Neighbour { variable: edge.low, weight });
    }
    adjacency_lists
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks `pairs` as a network on three variables.
    fn check_pairs(pairs: &[[Variable; 2]]) -> Result<(), NetworkError> {
        let edges: Vec<Edge> = pairs.iter().copied().map(Edge::from).collect();
        check_network(3, &edges)
    }

    #[test]
    fn simple_graph_is_accepted() {
        assert_eq!(check_pairs(&[[0, 1], [2, 1]]), Ok(()));
    }

    #[test]
    fn self_loop_is_rejected() {
        assert_eq!(check_pairs(&[[1, 1]]), Err(NetworkError::SelfLoop { variable: 1 }));
    }

    #[test]
    fn duplicate_edge_is_rejected() {
        let expected = NetworkError::DuplicateEdge { edge: Edge::new(0, 1) };
        assert_eq!(check_pairs(&[[0, 1], [0, 2], [1, 0]]), Err(expected));
    }

    #[test]
    fn unknown_variable_is_rejected() {
        let expected = NetworkError::UnknownVariable { variable: 3, variable_count: 3 };
        assert_eq!(check_pairs(&[[3, 0]]), Err(expected));
    }
}
