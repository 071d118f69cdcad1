//! The job `embed`: features that are shared by all rows of a table of counts, and each row's
//! coordinates on them.

mod counts;
mod error;
mod geodesic;
mod job;
mod map;
mod model;
mod operations;
mod options;
mod projection;
mod report;
mod result;
mod run;
mod summary;
mod tables;
mod warnings;

pub use self::error::{EmbedJobError, EmbeddingModelError};
pub use self::geodesic::{GeodesicOptions, GeodesicResult};
pub use self::job::EmbedJob;
pub use self::model::EmbeddingModel;
pub use self::options::{EmbedOptions, EmbedSettings};
pub use self::result::Embedded;
pub use self::run::embed;
pub use self::summary::{EmbedScore, EmbedSummary};
pub use self::warnings::EmbedWarning;
