//! Selection of one network, for any model family.
//!
//! Each strategy takes a [`SearchContext`] and an engine, and returns a [`SelectedNetwork`]:
//!
//! | strategy | engine trait | networks |
//! |---|---|---|
//! | [`chordal`] | [`maxent_core::Decomposable`] | Trees and GSP networks |
//! | [`growth`] | [`maxent_core::Growable`] | Any network, or a subgraph of a [`KTree`](crate::KTree) |
//! | [`CandidateSet`] | [`maxent_core::Selectable`] | Small networks, with products and optimality proofs |
//!
//! Each has two functions. `compute_fold_curve` runs the search in one fold, for
//! [`cross_validate`](crate::cross_validate). `select_network` runs it on all samples and selects
//! the size; its `compute_held_out` argument runs the cross-validation, and is called at most once,
//! if [`SearchContext::needs_held_out`].

mod candidate_set;
pub mod chordal;
mod context;
pub mod growth;
mod limits;
mod products;
mod selected;

pub use self::candidate_set::CandidateSet;
pub use self::context::SearchContext;
pub use self::products::{count_candidates, list_products};
pub use self::selected::SelectedNetwork;
