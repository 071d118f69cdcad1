//! Reads spike times from a table, a Kilosort or phy directory, or the units table of an NWB file.

#[cfg(feature = "hdf5")]
mod nwb;
pub(crate) mod options;
mod phy;
mod table;
mod table_layout;
pub(crate) mod trains;

use std::path::{Path, PathBuf};

use self::options::{SpikeOptions, is_valid_sample_rate};
use self::trains::SpikeTrains;
use crate::error::spike::SpikeError;
use crate::error::{ReadError, with_path};
use crate::source::{FormatKind, Source};

/// Reads the spike times at `path`: a table, an NWB file, or a spike sorter's directory, its
/// `params.py` or its `spike_times.npy`.
///
/// `params.py` is only searched for the sample rate, and is never executed.
///
/// # Errors
///
/// Fails if the input is unreadable or malformed, if its columns or time unit are ambiguous, if
/// `options` are invalid or do not apply to it, or if they exclude every unit.
pub fn read_spikes(path: &Path, options: &SpikeOptions) -> Result<SpikeTrains, ReadError> {
    if let Some(sample_rate) = options.sample_rate
        && !is_valid_sample_rate(sample_rate)
    {
        return Err(ReadError::new(path, SpikeError::InvalidSampleRate { sample_rate }));
    }
    if let Some(directory) = phy::find_directory(path) {
        return phy::read_spikes(directory, options);
    }
    with_path(path, || {
        let source = Source::open(path, options.sheet.as_deref())?;
        if source.format.kind == FormatKind::Hdf5 {
            #[cfg(feature = "hdf5")]
            return nwb::read_spikes(source.stream, options);
            #[cfg(not(feature = "hdf5"))]
            return Err(crate::error::unsupported::UnsupportedInput::Hdf5Disabled.into());
        }
        Ok(table::read_spikes(source.into_text()?, options)?.filter_by_label(&[], options)?)
    })
}

/// Lists the files that [`read_spikes`] may read for `path`. Not all of them need to exist.
pub fn list_spike_files(path: &Path) -> Vec<PathBuf> {
    phy::find_directory(path).map_or_else(|| vec![path.into()], phy::list_files)
}
