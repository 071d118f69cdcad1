//! Why a job stopped.

use maxent_core::dual::SolverStatus;
use minimax_select::Termination;
use serde::{Deserialize, Serialize};

/// Why a job stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// The size criterion is optimal at this size.
    BestSize,
    /// The model has the requested size.
    SizeReached,
    /// No further feature is allowed.
    Saturated,
    /// The rank of the data is too low for any further edge.
    RankLimit,
    /// Markov chains do not mix on any larger network.
    MixingLimit,
    /// The features were given, and their fit converged.
    Converged,
    /// The targets lie on the boundary of the feasible set, so some multipliers diverge.
    Boundary,
    /// An exact search reached its time limit. The model is the exact fit of the best set so far.
    TimeLimit,
    /// The fit did not converge.
    NotConverged,
    /// The monitor cancelled the job.
    Interrupted,
}

impl StopReason {
    /// Returns whether the job produced the requested result.
    pub fn is_complete(self) -> bool {
        !matches!(self, Self::NotConverged | Self::Interrupted)
    }
}

impl From<SolverStatus> for StopReason {
    fn from(status: SolverStatus) -> Self {
        match status {
            SolverStatus::Converged => Self::Converged,
            SolverStatus::Boundary => Self::Boundary,
            SolverStatus::NoProgress => Self::NotConverged,
            SolverStatus::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Termination> for StopReason {
    fn from(termination: Termination) -> Self {
        match termination {
            Termination::BestSize => Self::BestSize,
            Termination::SizeReached => Self::SizeReached,
            Termination::Saturated => Self::Saturated,
            Termination::RankLimit => Self::RankLimit,
            Termination::MixingLimit => Self::MixingLimit,
            Termination::TimeLimit => Self::TimeLimit,
            Termination::Interrupted => Self::Interrupted,
            Termination::Given => Self::Converged,
        }
    }
}
