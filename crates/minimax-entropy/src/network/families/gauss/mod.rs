//! Gaussian graphical models of continuous data, or of a covariance matrix.

mod diagnostics;
mod family;
mod model;
mod screening;
mod statistics;

pub use self::diagnostics::{GaussFamilyError, GaussWarning};
pub use self::family::Gauss;
pub use self::model::GaussParameters;
pub use self::statistics::GaussStatistics;
