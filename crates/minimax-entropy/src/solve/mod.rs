//! The job `solve`: the maximum entropy distribution over a table with a row for each state and a
//! column for each feature.

mod assembly;
mod candidates;
mod columns;
mod curve;
mod error;
mod input;
mod job;
mod model;
mod operations;
mod options;
mod problem;
mod result;
mod run;
mod selection;
mod settings;
mod summary;
mod tables;
mod tuning;
mod warnings;

pub use self::curve::StatePoint;
pub use self::error::{SolveError, StateModelError};
pub use self::job::SolveJob;
pub use self::model::{FeatureRecord, StateModel, StateScore};
pub use self::options::{SolveOptions, StateScoreOptions};
pub use self::result::Solved;
pub use self::run::solve;
pub use self::settings::{ParametricFamily, SolveSettings, Target};
pub use self::summary::SolveSummary;
pub use self::warnings::SolveWarning;
