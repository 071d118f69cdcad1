//! Markov chain Monte Carlo for pairwise models on any network.
//!
//! Work is budgeted in estimated processor cycles, never by a clock, so the seed determines the
//! result.

pub(crate) mod annealing;
pub(crate) mod chains;
pub(crate) mod context;
pub(crate) mod convergence;
pub(crate) mod covariance;
pub(crate) mod fit;
pub(crate) mod sampler;
pub(crate) mod streams;
