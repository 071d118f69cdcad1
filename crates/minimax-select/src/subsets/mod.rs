//! Subset selection over a short list of candidates, through a [`Selectable`] engine.
//!
//! [`Searcher`] runs greedy search and local search. [`Prover`] finds the optimal subset of a size
//! by branch and bound, and [`SubsetEnumeration`] computes the approximation guarantee of greedy
//! search. [`SubsetSearchOptions::select_features`] combines them.
//!
//! ```
//! use maxent_core::Silent;
//! use maxent_core::states::{FeatureChoice, StateTable};
//! use minimax_select::subsets::{Prover, Searcher};
//!
//! // The candidates are the three pair products of three spins.
//! let get_spin = |state: &u32, index: u32| f64::from(state >> index & 1) * 2.0 - 1.0;
//! let make_product = |i, j| move |state: &u32| get_spin(state, i) * get_spin(state, j);
//! let states: Vec<u32> = (0..8).collect();
//! let table = StateTable::from_closures(
//!     &states,
//!     &[&make_product(0, 1), &make_product(0, 2), &make_product(1, 2)],
//! )?;
//! let targets = table.averages(&table.probabilities(&[3.0, 1.0, -2.0])?)?;
//!
//! let engine = FeatureChoice::new(&table, &targets, &Silent)?;
//! let searcher = Searcher::new(&engine, &Silent);
//! let greedy_path = searcher.greedy(2, |_| true).unwrap();
//! let solution = Prover::new(searcher).prove(greedy_path.last);
//! assert!(solution.is_optimal());
//! assert_eq!(solution.best.features, [0, 2]);
//! # Ok::<(), maxent_core::states::StateError>(())
//! ```
//!
//! [`Selectable`]: maxent_core::Selectable

mod branch_and_bound;
mod edges;
mod enumeration;
mod greedy;
mod lazy_greedy;
mod path;
mod searcher;
pub(crate) mod selection;
mod sets;
mod swaps;

pub use self::branch_and_bound::{BoundedSolution, MinimalSolution, Prover};
pub use self::edges::EdgeChoice;
pub use self::enumeration::{MAX_ENUMERATED_CANDIDATES, SubmodularityViolation, SubsetEnumeration};
pub use self::lazy_greedy::Diminishing;
pub use self::path::SubsetPath;
pub use self::searcher::{FeasibilityTest, Searcher, TIE_NATS};
pub use self::selection::{SubsetSearchOptions, SubsetSelection};
