//! The errors of binning.

use maxent_core::diagnostic::format::{format_number, format_rounded};
use maxent_core::diagnostic::{Diagnostic, Message, option, option_value};
use maxent_core::message;

use crate::diagnostics::Error;

/// Spike times, or a time range, that cannot be binned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum BinError {
    /// The time range is shorter than one bin.
    InvalidTimeRange {
        /// The option `start`.
        start_seconds: f64,
        /// The option `end`.
        end_seconds: f64,
        /// The option `bin`.
        bin_seconds: f64,
    },
    /// A spike time is infinite or NaN.
    NonFiniteTime {
        /// The name of the spike's unit.
        unit_name: String,
        /// The time.
        time_seconds: f64,
    },
    /// No unit has a spike.
    NoSpikes,
    /// The raster would have more samples than a data set can hold.
    TooManyBins {
        /// The time of the first spike.
        first_seconds: f64,
        /// The time of the last spike.
        last_seconds: f64,
        /// The number of bins in all trials, which may exceed `usize::MAX`.
        bin_count: f64,
        /// The maximum number of bins.
        max_bin_count: usize,
    },
    /// Every spike is outside the time range.
    NoSpikesInRange {
        /// The time of the first spike.
        first_seconds: f64,
        /// The time of the last spike.
        last_seconds: f64,
    },
}

impl From<BinError> for Error {
    fn from(error: BinError) -> Self {
        Self::from_diagnostic(error)
    }
}

impl Diagnostic for BinError {
    fn to_message(&self) -> Message {
        match *self {
            Self::InvalidTimeRange { start_seconds, end_seconds, bin_seconds } => message![
                option_value("end", format_number(end_seconds)),
                " must be at least one bin of ",
                format_number(bin_seconds),
                " s after ",
                option_value("start", format_number(start_seconds))
            ],
            Self::NonFiniteTime { ref unit_name, time_seconds } => message![
                "the unit `{unit_name}` has the spike time {time_seconds}, which is not finite"
            ]
            .with_fix("correct the value"),
            Self::NoSpikes => "there are no spikes".into(),
            Self::TooManyBins { first_seconds, last_seconds, bin_count, max_bin_count } => {
                message![
                    describe_spike_range(first_seconds, last_seconds),
                    ", which gives {bin_count:.1e} bins, but the limit is {max_bin_count}"
                ]
                .with_fix(message!["increase ", option("bin")])
                .with_fix(message!["set ", option("start")])
                .with_fix(message!["check ", option("sample_rate")])
            }
            Self::NoSpikesInRange { first_seconds, last_seconds } => {
                message![describe_spike_range(first_seconds, last_seconds), ", so none is in a bin"]
                    .with_fix(message!["check ", option("start"), " and ", option("end")])
            }
        }
    }
}

/// Returns the clause that gives the times of the first and the last spike.
pub(super) fn describe_spike_range(first_seconds: f64, last_seconds: f64) -> String {
    let first = format_rounded(first_seconds);
    let last = format_rounded(last_seconds);
    format!("the spike times range from {first} s to {last} s")
}
