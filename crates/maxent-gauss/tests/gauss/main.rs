//! Tests of fits, edge gains and models against their defining equations, and of their errors.

mod errors;
mod fit;
mod held_out;
mod model;
mod search;
mod support;
