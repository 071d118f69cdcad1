//! Repeats sweeps until a completion converges, and tunes their over-relaxation factor.

use maxent_core::{Monitor, RefitError, Variable};

use crate::completion::MaxDetCompletion;

/// With rank-deficient data, a network counts as infeasible if it still violates a constraint or a
/// variance bound after this many sweeps.
const MAX_RANK_DEFICIENT_SWEEPS: usize = 150;
const MAX_RELAXATION_FACTOR: f64 = 1.95;
/// After a change of the relaxation factor ω, the tuner waits for
/// `MIN_WARMUP_SWEEPS + WARMUP_TIME_CONSTANTS / (2 − ω)` sweeps.
const MIN_WARMUP_SWEEPS: f64 = 2.0;
const WARMUP_TIME_CONSTANTS: f64 = 1.5;
/// The tuner raises ω only if the convergence rate exceeds ω − 1 to this power.
const TRANSIENT_RATE_EXPONENT: f64 = 0.55;

/// The termination criteria of [`MaxDetCompletion::iterate_to_convergence`].
#[derive(Clone, Copy)]
pub(crate) struct StoppingCriteria<'a> {
    /// The maximum change of a correlation in one sweep, divided by its row's residual variance.
    pub tolerance: f64,
    pub max_sweep_count: usize,
    /// The iteration fails as soon as the information is provably below this.
    pub min_information_nats: f64,
    pub monitor: &'a dyn Monitor,
}

impl MaxDetCompletion<'_> {
    /// Sweeps until one of `criteria` is met, and updates the information. Returns whether the
    /// sweeps converged.
    pub(crate) fn iterate_to_convergence(
        &mut self,
        criteria: StoppingCriteria,
    ) -> Result<bool, RefitError> {
        let variables: Vec<Variable> = (0..self.variable_count()).collect();
        let mut tuner = RelaxationTuner::default();
        let mut has_converged = false;
        for sweep_count in 1..=criteria.max_sweep_count {
            let statistics = self.update_rows(&variables, self.relaxation_factor)?;
            self.sweep_count = sweep_count;
            has_converged =
                !statistics.violates_constraints && statistics.max_change <= criteria.tolerance;
            let has_persistent_violation = sweep_count >= MAX_RANK_DEFICIENT_SWEEPS
                && (statistics.violates_constraints || statistics.violates_variance_bounds)
                && !self.data.has_full_rank();
            if (has_converged && statistics.violates_variance_bounds) || has_persistent_violation {
                return Err(RefitError::Infeasible);
            }
            if has_converged || criteria.monitor.should_stop() {
                break;
            }
            if statistics.violates_constraints {
                continue;
            }
            // Once W satisfies the constraints, −½ ln det W is an upper bound on the information,
            // and every sweep lowers it.
            if criteria.min_information_nats > f64::NEG_INFINITY
                && self.compute_information_nats()? < criteria.min_information_nats
            {
                return Err(RefitError::BelowThreshold);
            }
            self.relaxation_factor =
                tuner.update_factor(self.relaxation_factor, statistics.squared_change_sum.sqrt());
        }
        self.information_nats = self.compute_information_nats()?;
        Ok(has_converged)
    }
}

/// Raises the over-relaxation factor towards Young's optimum, from the observed convergence rate.
#[derive(Default)]
struct RelaxationTuner {
    /// The norm of the change in each sweep since the factor last changed.
    change_norms: Vec<f64>,
}

impl RelaxationTuner {
    /// Records the `change_norm` of a sweep that used `factor`, and returns the next factor.
    fn update_factor(&mut self, factor: f64, change_norm: f64) -> f64 {
        self.change_norms.push(change_norm);
        let sweep_count = self.change_norms.len();
        let window_length = (sweep_count / 2).max(1);
        let earlier_norm = self.change_norms[sweep_count.saturating_sub(window_length + 1)];
        let rate = (change_norm / earlier_norm).powf(1.0 / window_length as f64);
        // Transients decay at the rate `factor` − 1, and must not be mistaken for slow convergence.
        let warmup_sweep_count = MIN_WARMUP_SWEEPS + WARMUP_TIME_CONSTANTS / (2.0 - factor);
        let is_slow = rate < 1.0 && rate > (factor - 1.0).powf(TRANSIENT_RATE_EXPONENT);
        if (sweep_count as f64) < warmup_sweep_count || !is_slow {
            return factor;
        }
        self.change_norms.clear();
        let squared_jacobi_radius = (rate + factor - 1.0).powi(2) / (rate * factor * factor);
        let optimal_factor = 2.0 / (1.0 + (1.0 - squared_jacobi_radius).max(0.0).sqrt());
        // One update moves at most halfway to 2.
        optimal_factor.min(1.0 + factor / 2.0).min(MAX_RELAXATION_FACTOR)
    }
}
