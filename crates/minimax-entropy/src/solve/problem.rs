//! The input and the output of feature selection and of tuning.

use maxent_core::dual::SolverStatus;
use maxent_core::states::{StateSolution, StateTable};
use minimax_select::{Certificate, PathPoint};

use super::model::FeatureRecord;
use super::settings::SolveSettings;
use crate::diagnostics::{OptionError, Warning};
use crate::job::StopReason;

/// The candidate features, each with its name and its target.
pub(super) struct StateProblem<'a> {
    /// The values of the candidates, and the prior.
    pub table: StateTable<'a>,
    pub names: Vec<String>,
    pub targets: Vec<f64>,
    /// The observed count of each state, if the targets were computed from counts.
    pub counts: Option<&'a [f64]>,
    pub settings: SolveSettings,
}

/// The selected or tuned features, and their maximum entropy model.
pub(super) struct StateFit {
    /// The features, in the order of the solution's multipliers.
    pub features: Vec<FeatureRecord>,
    pub solution: StateSolution,
    /// Indices into `features`, in the order of selection.
    pub order: Vec<usize>,
    /// The gain of each feature in `order`. Empty unless they were selected one at a time.
    pub gains_nats: Vec<f64>,
    /// The best subset that the search evaluated at each size.
    pub path_points: Vec<PathPoint>,
    pub certificate: Certificate,
    /// Why the search ended early, if it did.
    pub early_stop_reason: Option<StopReason>,
    pub warnings: Vec<Warning>,
}

impl StateProblem<'_> {
    pub fn candidate_count(&self) -> usize {
        self.names.len()
    }

    /// Returns the requested number of features, or else `default_count`.
    pub fn resolve_feature_count(&self, default_count: usize) -> Result<usize, OptionError> {
        let feature_count = self.settings.features.unwrap_or(default_count);
        let candidate_count = self.candidate_count();
        if feature_count > candidate_count {
            let expected = format!("at most {candidate_count}, the number of candidate columns");
            return Err(OptionError::out_of_range("features", feature_count, expected));
        }
        Ok(feature_count)
    }
}

impl StateFit {
    /// Creates the fit of `features` that no search selected.
    pub fn new(features: Vec<FeatureRecord>, solution: StateSolution) -> Self {
        Self {
            order: (0..features.len()).collect(),
            features,
            solution,
            gains_nats: Vec::new(),
            path_points: vec![PathPoint::EMPTY],
            certificate: Certificate::default(),
            early_stop_reason: None,
            warnings: Vec::new(),
        }
    }

    /// Returns whether the solution matches its targets.
    pub fn is_solved(&self) -> bool {
        matches!(self.solution.status, SolverStatus::Converged | SolverStatus::Boundary)
    }

    /// Returns why the job stopped. A failure of the solver takes precedence over the search's.
    pub fn resolve_stop_reason(&self) -> StopReason {
        match self.early_stop_reason {
            Some(stop_reason) if self.is_solved() => stop_reason,
            _ => self.solution.status.into(),
        }
    }
}
