//! The reason that a selection ended.

use maxent_core::RefitError;

/// The reason that a selection or a greedy path ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The size criterion is optimal at the selected size, or stopped the path early.
    BestSize,
    /// The selection has the requested size.
    SizeReached,
    /// No allowed candidate remains.
    Saturated,
    /// The remaining candidates are infeasible, as with rank-deficient data.
    RankLimit,
    /// The Markov chains of a larger model did not mix.
    MixingLimit,
    /// An exact search reached its time limit. The selection is the incumbent.
    TimeLimit,
    /// The monitor cancelled the search.
    Interrupted,
    /// The caller gave the network, so there was no search.
    Given,
}

impl Termination {
    /// Returns the termination of a path that ends because a refit failed with `error`.
    pub(crate) fn from_refit_error(error: RefitError) -> Self {
        match error {
            RefitError::NotMixed => Self::MixingLimit,
            RefitError::Infeasible | RefitError::BelowThreshold => Self::RankLimit,
        }
    }

    /// Returns whether the cause is a failed refit.
    pub(crate) fn is_refit_limit(self) -> bool {
        matches!(self, Self::RankLimit | Self::MixingLimit)
    }
}
