//! The indices of the independent random streams under one seed.

/// The persistent chains of a fit.
pub(crate) const FIT: u64 = 1;
/// The chains of annealed importance sampling.
pub(crate) const ANNEALING: u64 = 2;
/// The first of two streams of a sampler: one per initial state.
pub(crate) const SAMPLER: u64 = 3;
/// The first stream of the convergence diagnostics, which use one per initial state and attempt.
pub(crate) const DIAGNOSTIC: u64 = 8;
