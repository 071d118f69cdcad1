//! Tests of the solver for tables of states, against closed forms and reference sums.

mod degenerate;
mod interior;
mod support;
mod tuning;
mod validation;
