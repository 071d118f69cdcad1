//! The warnings of binning.

use maxent_core::diagnostic::format::{format_count, format_names, format_rounded};
use maxent_core::diagnostic::{Warning, option};
use maxent_core::message;

use super::error::describe_spike_range;

/// A warning about excluded spikes, or about empty parts of a raster.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BinWarning {
    /// Some spikes precede the first bin, and are excluded.
    SpikesBeforeStart {
        /// The number of those spikes.
        spike_count: usize,
        /// The time of the first spike.
        first_seconds: f64,
        /// The option `start`.
        start_seconds: f64,
    },
    /// Some spikes follow the last complete bin, and are excluded.
    SpikesAfterEnd {
        /// The number of those spikes.
        spike_count: usize,
    },
    /// The raster begins with many bins in which every unit is silent.
    LeadingSilence {
        /// The time of the first spike.
        first_seconds: f64,
        /// The time of the last spike.
        last_seconds: f64,
    },
    /// Some units have no spike in any bin.
    SilentUnits {
        /// The names of the units.
        names: Vec<String>,
    },
}

impl From<BinWarning> for Warning {
    fn from(warning: BinWarning) -> Self {
        match warning {
            BinWarning::SpikesBeforeStart { spike_count, first_seconds, start_seconds } => {
                let cause = if start_seconds == 0.0 {
                    message!["had negative times"]
                } else {
                    message!["occurred before ", option("start")]
                };
                let spikes = format_count(spike_count, "spike");
                let first = format_rounded(first_seconds);
                Self::new(
                    "spikes_before_start",
                    message![
                        "{spikes} ",
                        cause,
                        ", the first at {first} s, so the raster excludes them"
                    ]
                    .with_fix(message![
                        "decrease ",
                        option("start"),
                        " to include them"
                    ]),
                )
            }
            BinWarning::SpikesAfterEnd { spike_count } => Self::new(
                "spikes_after_end",
                message![
                    "the raster excludes ",
                    format_count(spike_count, "spike"),
                    " after the last complete bin before ",
                    option("end")
                ],
            ),
            BinWarning::LeadingSilence { first_seconds, last_seconds } => Self::new(
                "leading_silence",
                message![
                    describe_spike_range(first_seconds, last_seconds),
                    ", so the raster begins with empty bins that would correlate all units"
                ]
                .with_fix(message!["set ", option("start")]),
            ),
            BinWarning::SilentUnits { names } => Self::new(
                "silent_units",
                message!["units with no spike in any bin are kept: ", format_names(names)],
            ),
        }
    }
}
