//! The job `fit`: selects a network of correlations, and fits its maximum entropy model.
//!
//! One driver serves every family. A family implements [`NetworkFamily`], and is added with
//! [`crate::Registry::with_family`].

mod driver;
mod error;
mod export;
pub mod families;
mod family;
mod handle;
mod job;
mod model;
mod model_file;
mod operations;
mod options;
mod queries;
mod reading;
mod records;
mod report;
mod resampling;
mod result;
mod search;
mod searcher;
mod summary;
mod sums;
mod tables;
mod warnings;

pub use self::error::{FitError, InvalidNetwork};
pub use self::family::{
    DataKind, FamilyInfo, FitDiagnostics, FitInput, LogLikelihood, NetworkFamily, NetworkFit,
    NetworkModel, NetworkStatistics, NetworkView, PairStatistics, ReportInput, SubsetObjective,
    SubsetScorer, Unsupported,
};
pub use self::job::NetworkJob;
pub use self::model::Model;
pub use self::options::{
    Capabilities, DEFAULT_WIDTH, Engine, FitOptions, Graph, ResolvedOptions, Settings, Size,
};
pub use self::queries::NetworkScore;
pub use self::records::{Bootstrap, EdgeRecord, ProductRecord, Stability, VariableRecord};
pub use self::report::ReportOptions;
pub use self::resampling::BootstrapReplicate;
pub use self::result::{CurvePoint, FitSummary, Fitted};
pub use self::sums::SufficientStatistics;
pub use self::warnings::FitWarning;
