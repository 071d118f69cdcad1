//! The job `classify`: a conditional maximum entropy model of one column's classes, with the
//! features that are most informative about them.

mod curve;
mod error;
mod job;
mod model;
mod operations;
mod options;
mod prediction;
mod report;
mod result;
mod run;
mod source;
mod summary;
mod tables;
mod target;
mod warnings;

pub use self::curve::ClassifierPoint;
pub use self::error::ClassifyError;
pub use self::job::ClassifyJob;
pub use self::model::ClassifierModel;
pub use self::options::{ClassifyOptions, FeatureCount, ParseFeatureCountError};
pub use self::result::Classified;
pub use self::run::classify;
pub use self::summary::{ClassScore, ClassifySummary};
pub use self::warnings::ClassifyWarning;
