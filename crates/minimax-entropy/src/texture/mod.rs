//! The job `texture`: forward selection of the filters whose response histograms characterise an
//! image, and the fit of their potentials.

mod error;
mod job;
mod model;
mod operations;
mod options;
mod report;
mod result;
mod run;
mod summary;
mod tables;
mod warnings;

pub use self::error::{TextureJobError, TextureModelError};
pub use self::job::TextureJob;
pub use self::model::{TextureModel, TextureStep};
pub use self::options::{TextureOptions, TextureSampleOptions, TextureStepOptions};
pub use self::result::Textured;
pub use self::run::texture;
pub use self::summary::{FilterDistance, TextureSummary};
pub use self::warnings::TextureWarning;
