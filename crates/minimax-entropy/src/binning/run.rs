//! Assigns spikes to bins.

use maxent_core::{BinarySamples, Coding, Dataset, RealSamples, Values};
use minimax_io::{MAX_SAMPLES, Spike, SpikeTrains, check_memory};

use super::error::BinError;
use super::options::BinOptions;
use super::raster::{BinSummary, Raster};
use super::warnings::BinWarning;
use crate::diagnostics::{Error, Warning};

/// A leading silence causes a warning if it exceeds both this fraction of a trial and
/// [`MAX_LEADING_SILENT_BINS`].
const MAX_LEADING_SILENT_FRACTION: f64 = 0.05;
/// The number of empty bins at the start of a raster that never causes a warning.
const MAX_LEADING_SILENT_BINS: f64 = 100.0;
/// The memory for one spike count.
const BYTES_PER_COUNT: f64 = 8.0;
/// The memory for one binary value.
const BYTES_PER_BIT: f64 = 0.125;
/// The number of binary values in one word of a packed row.
const BITS_PER_WORD: usize = u64::BITS as usize;

/// The bins of a recording, and the number of spikes inside and outside them.
struct BinGrid<'a> {
    spikes: &'a SpikeTrains,
    options: &'a BinOptions,
    /// The time of the first spike.
    first_seconds: f64,
    /// The time of the last spike.
    last_seconds: f64,
    /// The number of bins in one trial: a positive integer.
    bins_per_trial: f64,
    /// The number of bins in all trials.
    bin_count: usize,
    binned_spike_count: usize,
    early_spike_count: usize,
    late_spike_count: usize,
}

/// Assigns `spikes` to the half-open bins `[start + i·bin, start + (i + 1)·bin)` of `options`.
///
/// If spike times are relative to trials, every trial has the same bins, and the trials are
/// concatenated in order.
///
/// # Errors
///
/// Returns [`Error::Option`] if an option is out of range, and [`Error::Memory`] if the raster is
/// too large. Fails with a [`BinError`] if a time is not finite, if there are too many bins, or if
/// no spike is in a bin.
pub fn bin_spikes(spikes: &SpikeTrains, options: &BinOptions) -> Result<Raster, Error> {
    options.validate()?;
    validate_spike_times(spikes)?;
    let grid = BinGrid::new(spikes, options)?;
    let data = Dataset::new(spikes.unit_names.clone(), grid.compute_values()?)?;
    let summary = BinSummary {
        unit_count: spikes.trains.len(),
        bin_count: grid.bin_count,
        bin_seconds: options.bin,
        spike_count: grid.binned_spike_count,
        early_spike_count: grid.early_spike_count,
        late_spike_count: grid.late_spike_count,
        warnings: grid.collect_warnings(),
    };
    Ok(Raster { data, summary })
}

/// Checks that every time in `spikes` is finite.
fn validate_spike_times(spikes: &SpikeTrains) -> Result<(), BinError> {
    for (train, unit_name) in spikes.trains.iter().zip(&spikes.unit_names) {
        if let Some(spike) = train.iter().find(|spike| !spike.time_seconds.is_finite()) {
            let unit_name = unit_name.clone();
            return Err(BinError::NonFiniteTime { unit_name, time_seconds: spike.time_seconds });
        }
    }
    Ok(())
}

impl<'a> BinGrid<'a> {
    /// Determines the bins. Fails if there are too many, or if none has a spike.
    fn new(spikes: &'a SpikeTrains, options: &'a BinOptions) -> Result<Self, BinError> {
        let iter_spikes = || spikes.trains.iter().flatten();
        let iter_times = || iter_spikes().map(|spike| spike.time_seconds);
        let first_seconds = iter_times().reduce(f64::min).ok_or(BinError::NoSpikes)?;
        let last_seconds = iter_times().fold(first_seconds, f64::max);
        let bins_per_trial = match options.end {
            Some(end_seconds) => options.compute_bin_index(end_seconds),
            None => options.compute_bin_index(last_seconds) + 1.0,
        };
        let last_trial_index = iter_spikes().map(|spike| spike.trial_index).max().unwrap_or(0);
        let bin_count = bins_per_trial * (1.0 + last_trial_index as f64);
        if bin_count > MAX_SAMPLES as f64 {
            let max_bin_count = MAX_SAMPLES;
            return Err(BinError::TooManyBins {
                first_seconds,
                last_seconds,
                bin_count,
                max_bin_count,
            });
        }

        let iter_indices = || iter_times().map(|seconds| options.compute_bin_index(seconds));
        let early_spike_count = iter_indices().filter(|&index| index < 0.0).count();
        let late_spike_count =
            iter_indices().filter(|&index| index >= bins_per_trial.max(0.0)).count();
        let binned_spike_count = iter_spikes().count() - early_spike_count - late_spike_count;
        if binned_spike_count == 0 {
            return Err(BinError::NoSpikesInRange { first_seconds, last_seconds });
        }
        Ok(Self {
            spikes,
            options,
            first_seconds,
            last_seconds,
            bins_per_trial,
            bin_count: bin_count as usize,
            binned_spike_count,
            early_spike_count,
            late_spike_count,
        })
    }

    /// Returns the index of the sample that contains `spike`, or `None` if it is outside the bins.
    fn find_sample(&self, spike: &Spike) -> Option<usize> {
        let bin_index = self.options.compute_bin_index(spike.time_seconds);
        (0.0..self.bins_per_trial)
            .contains(&bin_index)
            .then(|| spike.trial_index * self.bins_per_trial as usize + bin_index as usize)
    }

    /// Iterates over the sample index of each binned spike of `unit`.
    fn iter_samples(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.spikes.trains[unit].iter().filter_map(|spike| self.find_sample(spike))
    }

    /// Computes the spike count or the binary state of each unit in each bin.
    fn compute_values(&self) -> Result<Values, Error> {
        let unit_count = self.spikes.trains.len();
        let bytes_per_value = if self.options.counts { BYTES_PER_COUNT } else { BYTES_PER_BIT };
        check_memory(unit_count as f64 * self.bin_count as f64 * bytes_per_value)?;
        if self.options.counts {
            let counts = RealSamples::from_rows(unit_count, self.bin_count, |unit, row| {
                for sample in self.iter_samples(unit) {
                    row[sample] += 1.0;
                }
            });
            return Ok(Values::Real(counts));
        }
        let states = BinarySamples::from_rows(unit_count, self.bin_count, |unit, words| {
            for sample in self.iter_samples(unit) {
                words[sample / BITS_PER_WORD] |= 1 << (sample % BITS_PER_WORD);
            }
        });
        Ok(Values::Binary(states, Coding::ZERO_ONE))
    }

    /// Returns the reader's warnings, followed by those about excluded spikes and empty bins.
    fn collect_warnings(&self) -> Vec<Warning> {
        let &Self { first_seconds, last_seconds, .. } = self;
        let mut warnings = self.spikes.warnings.clone();
        if self.early_spike_count > 0 {
            let warning = BinWarning::SpikesBeforeStart {
                spike_count: self.early_spike_count,
                first_seconds,
                start_seconds: self.options.start,
            };
            warnings.push(warning.into());
        }
        if self.late_spike_count > 0 {
            warnings.push(BinWarning::SpikesAfterEnd { spike_count: self.late_spike_count }.into());
        }
        let max_silent_bins =
            (MAX_LEADING_SILENT_FRACTION * self.bins_per_trial).max(MAX_LEADING_SILENT_BINS);
        if self.options.compute_bin_index(first_seconds) > max_silent_bins {
            warnings.push(BinWarning::LeadingSilence { first_seconds, last_seconds }.into());
        }
        let silent_names: Vec<String> = (0..self.spikes.trains.len())
            .filter(|&unit| self.iter_samples(unit).next().is_none())
            .map(|unit| self.spikes.unit_names[unit].clone())
            .collect();
        if !silent_names.is_empty() {
            warnings.push(BinWarning::SilentUnits { names: silent_names }.into());
        }
        warnings
    }
}
