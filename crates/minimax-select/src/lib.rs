//! Feature selection: the outer problem of minimax entropy.
//!
//! The strategies in this crate are independent of the model family. Each takes an engine that
//! implements one of the selection traits of [`maxent_core`]:
//!
//! | engine trait | candidates | strategy |
//! |---|---|---|
//! | [`Decomposable`] | The edges of a tree or a GSP network | [`search()`], which returns a [`Frontier`] |
//! | [`Growable`] | The edges of any network, or of a [`KTree`] | [`free`] |
//! | [`Selectable`] | A short list of any features | [`subsets`], which can prove optimality |
//! | [`Pursuable`] | A long list of any features | [`pursuit`] |
//!
//! [`network`] combines the first three with [`Constraints`], a size [`Criterion`] and
//! [`cross_validate`] to select one network. Information is in nats unless a name says otherwise.
//!
//! ```
//! use maxent_core::{Anchor, Decomposable, Edge, Silent, Variable};
//! use minimax_select::{Graph, Search, search};
//!
//! /// A Gaussian chain, in which the correlation at distance d is 2⁻ᵈ.
//! struct Chain;
//!
//! impl Decomposable for Chain {
//!     fn variables(&self) -> usize {
//!         4
//!     }
//!
//!     fn gain(&self, variable: Variable, anchor: Anchor) -> f64 {
//!         // A tree search passes only parent cliques of one variable.
//!         let distance = anchor.members().map(|member| member.abs_diff(variable)).sum::<usize>();
//!         -0.5 * (1.0 - 0.25_f64.powi(distance as i32)).ln()
//!     }
//! }
//!
//! let frontier = search(&Chain, Graph::Tree, Search::Greedy, 0, &Silent);
//! let edges: Vec<Edge> = frontier.network(3).iter().map(|step| step.edge).collect();
//! assert_eq!(edges, [Edge::new(0, 1), Edge::new(1, 2), Edge::new(2, 3)]);
//! ```
//!
//! [`Decomposable`]: maxent_core::Decomposable
//! [`Growable`]: maxent_core::Growable
//! [`Selectable`]: maxent_core::Selectable
//! [`Pursuable`]: maxent_core::Pursuable

mod certificate;
mod chordal;
mod constraints;
mod criterion;
mod cross_validation;
mod deadline;
mod early_stopping;
mod error;
mod folds;
pub mod free;
mod k_tree;
pub mod network;
mod options;
mod path;
pub mod pursuit;
pub mod subsets;
mod termination;
mod treewidth;

pub use certificate::{Certificate, Counterexample, Guarantee, ResolvedGuarantee, Submodularity};
pub use chordal::frontier::Frontier;
pub use chordal::ranked::build_ranked_path;
pub use chordal::search::{estimate_search_work, search, search_constrained};
pub use chordal::step::Step;
pub use constraints::Constraints;
pub use criterion::Criterion;
pub use cross_validation::{FoldCost, FoldCurve, HeldOutCurve, cross_validate};
pub use early_stopping::EarlyStopping;
pub use error::SelectionError;
pub use folds::{Fold, find_group_ranges};
pub use k_tree::KTree;
pub use options::{DEFAULT_TIME_LIMIT, Graph, Search};
pub use path::{PathPoint, SelectionPath, scale_gains_to_bits};
pub use termination::Termination;
pub use treewidth::has_width_at_most;

/// The core crate, which defines the types and traits in this crate's signatures.
pub use maxent_core;
