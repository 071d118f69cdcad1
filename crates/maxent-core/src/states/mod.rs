//! The maximum entropy model of arbitrary features of a finite list of states.
//!
//! With a prior q, uniform by default, the model is P ∝ q·exp(Σ λf). Among the distributions whose
//! feature averages equal the targets, it has the minimum Kullback–Leibler divergence from q.
//!
//! ```
//! use maxent_core::Silent;
//! use maxent_core::states::{SolveOptions, StateTable};
//!
//! // Jaynes' die, whose mean is known to be 4.5.
//! let die = StateTable::from_closures(&[1, 2, 3, 4, 5, 6], &[&|&face| f64::from(face)])?;
//! let solution = die.solve(&[4.5], SolveOptions::default(), &Silent)?;
//! assert!((solution.probabilities[5] - 0.347_494_065_774).abs() < 1e-12);
//! assert!(die.solve(&[6.5], SolveOptions::default(), &Silent).is_err());
//! # Ok::<(), maxent_core::states::StateError>(())
//! ```

mod basis;
mod blocks;
mod choice;
mod error;
mod families;
mod gram;
mod infeasibility;
mod options;
mod pivoted_cholesky;
mod problem;
mod solution;
mod solve;
mod table;
mod tilted;
mod tuning;
mod weights;

pub use choice::{ChoiceFit, FeatureChoice};
pub use error::StateError;
pub use families::{LinearProjection, SquaredProjection};
pub use options::{NewtonMethod, SolveOptions};
pub use solution::StateSolution;
pub use table::StateTable;
pub use tuning::{FeatureFamily, TuningOptions, TuningResult};
