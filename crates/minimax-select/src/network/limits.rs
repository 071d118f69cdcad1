//! The limits of a greedy path, on all samples and in a fold.

use crate::criterion::Criterion;
use crate::early_stopping::EarlyStopping;
use crate::network::context::SearchContext;

/// The maximum size of the path on all samples, and the penalties that can stop it early.
pub(super) struct PathLimits {
    pub max_size: usize,
    /// The penalty of each size up to `max_size`, if a penalised criterion selects the size.
    pub penalties: Option<Vec<f64>>,
}

impl PathLimits {
    /// Computes the limits of a path over `term_count` terms. `held_out_curve` is the
    /// cross-validated information at each size, if it was measured.
    pub fn new(context: &SearchContext, held_out_curve: Option<&[f64]>, term_count: usize) -> Self {
        let deciding_curve =
            if context.criterion == Some(Criterion::HeldOut) { held_out_curve } else { None };
        let max_size = context
            .fixed_size
            .or(deciding_curve.map(|curve| curve.len().saturating_sub(1)))
            .unwrap_or(term_count)
            .max(context.constraints.required().len());
        let penalties =
            if deciding_curve.is_none() { context.compute_penalties(max_size) } else { None };
        Self { max_size, penalties }
    }

    /// Returns a function of a step's size and information that decides whether the path continues.
    /// Without penalties, it always does.
    pub fn create_stopping_rule(&self, variable_count: usize) -> impl FnMut(usize, f64) -> bool {
        let mut early_stopping = EarlyStopping::new(variable_count);
        move |size, information_nats| {
            self.penalties.as_ref().is_none_or(|penalties| {
                early_stopping.should_continue(size, information_nats - penalties[size])
            })
        }
    }
}

/// Records one fold's held-out information, interpolating linearly between the steps of its path.
pub(super) struct FoldRecorder {
    /// Indexed by size from 0.
    pub held_out_nats: Vec<f64>,
    /// Set if held-out information selects the size.
    early_stopping: Option<EarlyStopping>,
}

impl FoldRecorder {
    pub fn new(context: &SearchContext) -> Self {
        let selects_size = context.criterion == Some(Criterion::HeldOut);
        let early_stopping = selects_size.then(|| EarlyStopping::new(context.variable_count()));
        Self { held_out_nats: vec![0.0], early_stopping }
    }

    /// Records a step that reached `end_size` with `end_nats`, and returns whether to continue.
    pub fn record_step(&mut self, end_size: usize, end_nats: f64) -> bool {
        let start_size = self.held_out_nats.len() - 1;
        let start_nats = self.held_out_nats[start_size];
        let interpolate = |size: usize| {
            end_nats
                + (start_nats - end_nats) * (end_size - size) as f64
                    / (end_size - start_size) as f64
        };
        self.held_out_nats.extend((start_size + 1..=end_size).map(interpolate));
        self.early_stopping.as_mut().is_none_or(|rule| rule.should_continue(end_size, end_nats))
    }
}
