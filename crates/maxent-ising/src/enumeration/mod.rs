//! Exact inference and subset selection for a few variables, by enumerating all states.

pub(crate) mod engine;
pub(crate) mod subset_objective;
