//! Ising models of binary data.

mod diagnostics;
mod engine;
mod family;
mod inference;
mod limits;
mod model;
mod report;
mod statistics;

pub use self::diagnostics::{ConstraintErrors, IsingFamilyError, IsingWarning};
pub use self::family::{DEFAULT_PSEUDOCOUNT, Ising};
pub use self::model::IsingParameters;
pub use self::statistics::IsingStatistics;
