//! Integration tests that run the `minimax` command. A file that is not declared here is not
//! compiled.
//!
//! The tests of `real_data` and `browser` are ignored, because they need `MINIMAX_DATA` and
//! `MINIMAX_BROWSER`. `tests/run` runs each of these modules when its variable is set.

mod architecture;
mod bin;
mod bootstrap;
#[cfg(unix)]
mod browser;
mod classify;
mod cli_snapshots;
mod degenerate_binary;
mod degenerate_gaussian;
mod diagnostics;
mod edge_constraints;
mod embed;
mod engines;
mod exact_search;
mod failures;
mod fit;
mod formats;
mod gaussian;
mod model_files;
mod predict_export;
mod real_data;
mod report;
mod score_sample;
mod solve;
mod support;
mod texture;
