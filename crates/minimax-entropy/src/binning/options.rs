//! The options of binning, and the mapping from times to bins that they define.

use serde::Deserialize;

use super::error::BinError;
use crate::diagnostics::{Error, OptionError};

/// The relative rounding error within which a time is treated as lying on a bin edge.
const EDGE_TOLERANCE: f64 = 4.0 * f64::EPSILON;

/// The options of [`super::bin_spikes`]. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct BinOptions {
    /// The width of a bin. Required, positive and finite.
    pub bin: f64,
    /// The start of the first bin. Finite. Default: 0.
    pub start: f64,
    /// The latest time at which the last complete bin may end, at least one bin after `start`.
    /// Default: the last bin is the one that contains the last spike.
    pub end: Option<f64>,
    /// Whether a value is the bin's spike count, instead of 1 for any spike. Default: false.
    pub counts: bool,
}

impl BinOptions {
    /// Returns the index of the bin that contains `time_seconds`, which is negative before `start`.
    ///
    /// A time within rounding error of an edge is on it: 0.58 / 0.02 evaluates to just below 29.
    pub(super) fn compute_bin_index(&self, time_seconds: f64) -> f64 {
        let tolerance = EDGE_TOLERANCE * (time_seconds.abs() + self.start.abs());
        ((time_seconds - self.start + tolerance) / self.bin).floor()
    }

    /// Checks that the options define at least one bin.
    pub(super) fn validate(&self) -> Result<(), Error> {
        if !(self.bin > 0.0 && self.bin.is_finite()) {
            let expected = "a positive number of seconds";
            return Err(OptionError::out_of_range("bin", self.bin, expected).into());
        }
        validate_time("start", self.start)?;
        let Some(end_seconds) = self.end else { return Ok(()) };
        validate_time("end", end_seconds)?;
        if self.compute_bin_index(end_seconds) >= 1.0 {
            return Ok(());
        }
        Err(BinError::InvalidTimeRange {
            start_seconds: self.start,
            end_seconds,
            bin_seconds: self.bin,
        }
        .into())
    }
}

/// Checks that the value `seconds` of the option `option_name` is finite.
fn validate_time(option_name: &'static str, seconds: f64) -> Result<(), OptionError> {
    if seconds.is_finite() {
        Ok(())
    } else {
        Err(OptionError::out_of_range(option_name, seconds, "a finite number of seconds"))
    }
}
