//! The traits that a network family implements.
//!
//! [`NetworkFamily`] ties together a [`FamilyInfo`], the [`NetworkStatistics`] that the searches
//! work on, and the [`NetworkModel`] that answers queries. Methods with defaults are optional.

mod definition;
mod info;
mod model;
mod statistics;
mod unsupported;

pub use self::definition::NetworkFamily;
pub use self::info::{DataKind, FamilyInfo};
pub(super) use self::model::JOB_NAME;
pub use self::model::{LogLikelihood, NetworkModel, NetworkView, ReportInput};
pub use self::statistics::{
    FitDiagnostics, FitInput, NetworkFit, NetworkStatistics, PairStatistics, SubsetObjective,
    SubsetScorer,
};
pub use self::unsupported::Unsupported;
