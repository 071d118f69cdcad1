//! Tests of the selection strategies, on small engines whose results are known.

mod candidate_set;
mod chordal;
mod engines;
mod network;
mod pursuit;
mod subsets;
