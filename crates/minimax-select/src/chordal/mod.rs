//! Searches for trees and GSP networks, through a [`maxent_core::Decomposable`] engine.

mod attachment;
mod bonus;
pub(crate) mod frontier;
mod local_search;
mod prune;
mod random;
pub(crate) mod ranked;
pub(crate) mod search;
mod spanning_tree;
pub(crate) mod step;
mod tournament_tree;
