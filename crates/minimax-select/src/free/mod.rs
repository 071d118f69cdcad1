//! Searches over networks of any shape, through a [`maxent_core::Growable`] engine.

mod anneal;
mod batch;
mod greedy;
mod options;

pub use self::anneal::refine_network;
pub use self::greedy::{GrowthResult, grow_path};
pub use self::options::{PathOptions, SizeRule};
