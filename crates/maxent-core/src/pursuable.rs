//! The engine interface for feature pursuit, where candidates are too numerous to refit each one.

use crate::monitor::Monitor;

/// A model that supports forward selection with approximate gains. The engine assigns each
/// candidate feature an index.
pub trait Pursuable: Send + Sync {
    /// Returns up to `max_count` unselected candidates that rank highest by a cheap score.
    fn shortlist_candidates(&self, max_count: usize) -> Vec<usize>;

    /// Estimates the gain from adding `candidate`, without a refit. A candidate with a gain of 0
    /// is never added.
    fn estimate_gain(&self, candidate: usize) -> f64;

    /// Adds `candidate` and applies any cheap partial update, so that the estimated gains of
    /// redundant candidates decrease.
    fn add(&mut self, candidate: usize);

    /// Refits all selected features. `monitor` can cancel the fit.
    fn refit(&mut self, monitor: &dyn Monitor);
}
