//! The report: checks of a network against its data, as sections for `minimax-report`.

mod assembly;
mod baselines;
mod context;
mod correlations;
mod curve;
pub(super) mod format;
mod histogram;
mod null;
mod overview;
mod ranking;
mod stability;
mod structure;

pub use self::context::ReportOptions;
