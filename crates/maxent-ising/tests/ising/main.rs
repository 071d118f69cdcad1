//! Tests of the public API, most of them against direct sums over all states.

mod approximate;
mod exact;
mod growth;
mod monte_carlo;
mod pair_counts;
mod products;
mod support;
mod validation;
