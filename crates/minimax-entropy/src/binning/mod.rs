//! Converts spike times into a raster, with a variable for each unit and a sample for each bin.
//!
//! Binning fits no model, so it is not a job of the [`crate::Registry`].

mod error;
mod options;
mod raster;
mod run;
mod warnings;

pub use self::error::BinError;
pub use self::options::BinOptions;
pub use self::raster::{BinSummary, Raster};
pub use self::run::bin_spikes;
pub use self::warnings::BinWarning;
