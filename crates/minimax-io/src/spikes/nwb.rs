//! Reads the units table of an NWB file: one list of all spike times, and each unit's end offset.

use super::options::SpikeOptions;
use super::trains::{Spike, SpikeTrains};
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::error::spike::SpikeError;
use crate::hdf5::NWB_SPIKE_TIMES_PATH;
use crate::hdf5::file::Hdf5File;
use crate::sparse::convert_indices;
use crate::stream::InputStream;
use crate::warning::ReadWarning;

/// The columns that can hold the units' names and labels, in order of priority.
const NAME_COLUMNS: [&str; 2] = ["units/unit_name", "units/id"];
const LABEL_COLUMNS: [&str; 2] = ["units/quality", "units/KSLabel"];

pub(super) fn read_spikes(
    stream: InputStream,
    options: &SpikeOptions,
) -> Result<SpikeTrains, ReadErrorKind> {
    let file = Hdf5File::open(stream)?;
    if !file.has_dataset(NWB_SPIKE_TIMES_PATH) {
        return Err(SpikeError::NoUnitsTable.into());
    }
    if options.sample_rate.is_some() {
        return Err(SpikeError::SampleRateForNwb.into());
    }
    let times = file.read_numbers(NWB_SPIKE_TIMES_PATH)?.into_reals();
    let end_offsets: Vec<usize> = convert_indices(&file.read_numbers("units/spike_times_index")?)?;
    let unit_names = read_first_column(&file, &NAME_COLUMNS)?;
    let mut unit_labels = read_first_column(&file, &LABEL_COLUMNS)?;
    if unit_names.len() != end_offsets.len()
        || !end_offsets.is_sorted()
        || end_offsets.last().is_some_and(|&end| end != times.len())
    {
        return Err(Corruption::NwbUnitColumns.into());
    }
    if unit_labels.len() != unit_names.len() {
        unit_labels.clear();
    }
    let mut spikes = SpikeTrains { unit_names, ..SpikeTrains::default() };
    let mut start = 0;
    for end in end_offsets {
        let train =
            times[start..end].iter().map(|&time_seconds| Spike { time_seconds, trial_index: 0 });
        spikes.trains.push(train.collect());
        start = end;
    }
    if file.has_dataset("units/obs_intervals") {
        spikes.warnings.push(ReadWarning::ObservationIntervals.into());
    }
    Ok(spikes.filter_by_label(&unit_labels, options)?)
}

/// Reads the first of `paths` that exists, or returns no strings if none does.
fn read_first_column(file: &Hdf5File, paths: &[&str]) -> Result<Vec<String>, ReadErrorKind> {
    match paths.iter().find(|path| file.has_dataset(path)) {
        Some(path) => file.read_strings(path),
        None => Ok(Vec::new()),
    }
}
