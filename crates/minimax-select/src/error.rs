//! The errors of feature selection.

use maxent_core::Edge;

/// The reason that a selection has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectionError {
    /// A required edge is also forbidden or infeasible.
    #[error(
        "the edge between variables {} and {} is required, but is also forbidden or infeasible",
        .edge.ends()[0],
        .edge.ends()[1]
    )]
    ConflictingEdge {
        /// The first such edge in sorted order.
        edge: Edge,
    },
    /// The search found no network of the allowed class and size with all required edges.
    #[error(
        "found no network of the allowed class and size with all required edges ({required_count})"
    )]
    RequiredEdgesInfeasible {
        /// The number of required edges.
        required_count: usize,
    },
    /// There are too many candidates to fit every subset.
    #[error(
        "certification supports at most {max_count} candidates, but there are {candidate_count}"
    )]
    TooManyCandidatesToCertify {
        /// The number of candidates.
        candidate_count: usize,
        /// The maximum number of candidates.
        max_count: usize,
    },
    /// There are too many candidates for branch and bound.
    #[error(
        "exact search supports at most {max_count} candidates, but there are {candidate_count}"
    )]
    TooManyCandidatesForExactSearch {
        /// The number of candidates.
        candidate_count: usize,
        /// The maximum number of candidates.
        max_count: usize,
    },
    /// Certification reached a subset without a fit, which happens with rank-deficient data.
    #[error(
        "certification needs a fit of every subset of the {candidate_count} candidates, but at least one subset is infeasible"
    )]
    InfeasibleSubset {
        /// The number of candidates.
        candidate_count: usize,
    },
}
