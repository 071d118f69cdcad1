//! Required and forbidden edges.

use maxent_core::{Edge, Variable};

use crate::error::SelectionError;

/// The edges that a network must have, and those that it must not have. The default has neither.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints {
    /// Sorted, without duplicates.
    required: Vec<Edge>,
    /// The forbidden and the infeasible edges: sorted, without duplicates.
    excluded: Vec<Edge>,
    /// The number of distinct forbidden edges.
    forbidden_count: usize,
}

impl Constraints {
    /// Creates constraints from lists that have passed [`maxent_core::check_network`].
    ///
    /// `required` and `forbidden` are the user's choice. `infeasible` lists the edges that the data
    /// rules out, such as one between duplicate variables; a search excludes them too.
    ///
    /// # Errors
    ///
    /// Returns [`SelectionError::ConflictingEdge`] if a required edge is forbidden or infeasible.
    pub fn new(
        required: Vec<Edge>,
        forbidden: Vec<Edge>,
        infeasible: &[Edge],
    ) -> Result<Self, SelectionError> {
        let forbidden = sort_distinct(forbidden);
        let constraints = Self {
            required: sort_distinct(required),
            excluded: sort_distinct([&forbidden, infeasible].concat()),
            forbidden_count: forbidden.len(),
        };
        match constraints.required.iter().find(|&&edge| !constraints.is_allowed(edge)) {
            Some(&edge) => Err(SelectionError::ConflictingEdge { edge }),
            None => Ok(constraints),
        }
    }

    /// Returns the required edges, sorted.
    pub fn required(&self) -> &[Edge] {
        &self.required
    }

    /// Returns whether `edge` is neither forbidden nor infeasible.
    pub fn is_allowed(&self, edge: Edge) -> bool {
        self.excluded.binary_search(&edge).is_err()
    }

    /// Returns whether no edge is required or excluded.
    pub fn is_empty(&self) -> bool {
        self.required.is_empty() && self.excluded.is_empty()
    }

    pub(crate) fn is_required(&self, edge: Edge) -> bool {
        self.required.binary_search(&edge).is_ok()
    }

    pub(crate) fn forbidden_count(&self) -> usize {
        self.forbidden_count
    }

    /// Returns a copy without the required edges that have a constant endpoint.
    pub(crate) fn drop_constant_endpoints(&self, is_varying: impl Fn(Variable) -> bool) -> Self {
        let mut constraints = self.clone();
        constraints.required.retain(|edge| edge.ends().into_iter().all(&is_varying));
        constraints
    }

    /// Creates the error of a search that found no network with all required edges.
    pub(crate) fn make_infeasible_error(&self) -> SelectionError {
        SelectionError::RequiredEdgesInfeasible { required_count: self.required.len() }
    }
}

fn sort_distinct(mut edges: Vec<Edge>) -> Vec<Edge> {
    edges.sort_unstable();
    edges.dedup();
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excluded_required_edge_is_rejected() {
        let edge = Edge::new(1, 2);
        let expected = Err(SelectionError::ConflictingEdge { edge });
        assert_eq!(Constraints::new(vec![edge], vec![edge], &[]), expected);
        assert_eq!(Constraints::new(vec![edge], Vec::new(), &[edge]), expected);
    }
}
