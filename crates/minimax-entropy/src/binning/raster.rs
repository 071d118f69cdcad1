//! The result of binning, and its files.

use std::path::{Path, PathBuf};

use maxent_core::{Dataset, Monitor};
use minimax_io::list_spike_files;
use minimax_io::write::{ArrayFormat, Cell, FileWriter, write_csv, write_files, write_sparse_npz};
use serde::Serialize;

use crate::diagnostics::{Error, Warning};
use crate::job::{Summary, serialize_warnings};
use crate::storage::paths::{check_extension, check_output_path};

/// The metrics of a [`Raster`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BinSummary {
    /// The number of units.
    #[serde(rename = "variables")]
    pub unit_count: usize,
    /// The number of bins in all trials.
    #[serde(rename = "samples")]
    pub bin_count: usize,
    /// The width of a bin.
    pub bin_seconds: f64,
    /// The number of spikes in the bins.
    #[serde(rename = "spikes")]
    pub spike_count: usize,
    /// The number of spikes before the first bin, which are excluded.
    #[serde(rename = "spikes_before_start")]
    pub early_spike_count: usize,
    /// The number of spikes after the last bin, which are excluded.
    #[serde(rename = "spikes_after_end")]
    pub late_spike_count: usize,
    /// The warnings of reading and of binning.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

/// The result of [`super::bin_spikes`].
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    /// The values, with a variable for each unit and a sample for each bin.
    pub data: Dataset,
    /// The metrics and warnings.
    pub summary: BinSummary,
}

impl Raster {
    /// Checks, before binning, that a raster of the spikes at `spike_path` can be saved as `path`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Storage`] if the extension of `path` is not `.csv`, `.npy` or `.npz`, or if
    /// an output would replace one of the spike files.
    pub fn check_destination(path: &Path, spike_path: &Path) -> Result<(), Error> {
        check_extension(path, &["csv", "npy", "npz"])?;
        let spike_files = list_spike_files(spike_path);
        let inputs: Vec<&Path> = spike_files.iter().map(PathBuf::as_path).collect();
        if let Some(names_path) = derive_names_path(path) {
            check_output_path(&names_path, &inputs)?;
        }
        check_output_path(path, &inputs)
    }

    /// Writes the raster as CSV, as `.npy`, or else as SciPy's sparse `.npz`, by the extension of
    /// `path`.
    ///
    /// A `.npy` file cannot hold the names of the units, so they are written to a `.names.csv` file
    /// beside it, whose path is returned.
    ///
    /// # Errors
    ///
    /// Fails if writing fails or `monitor` cancels it. No file is replaced then.
    pub fn save(&self, path: &Path, monitor: &dyn Monitor) -> Result<Option<PathBuf>, Error> {
        let write_raster: FileWriter = &|writer| match ArrayFormat::from_path(path) {
            Some(format) => format.write_samples(writer, &self.data, monitor),
            None => write_sparse_npz(writer, &self.data),
        };
        let write_names: FileWriter = &|writer| {
            write_csv(writer, &["name"], self.data.names().iter().map(|name| [Cell::Text(name)]))
        };
        let names_path = derive_names_path(path);
        let mut files = vec![(path.into(), write_raster)];
        if let Some(names_path) = &names_path {
            files.push((names_path.clone(), write_names));
        }
        write_files(&files)?;
        Ok(names_path)
    }

    /// Returns the metrics and warnings, with their lines of text.
    pub fn summarize(&self) -> Summary {
        let BinSummary { unit_count, bin_count, bin_seconds, spike_count, .. } = self.summary;
        let total_seconds = bin_seconds * bin_count as f64;
        Summary::new(&self.summary, &self.summary.warnings)
            .with_shape_line(unit_count, Some(bin_count))
            .with_line("bins", format!("{bin_seconds} s each, {total_seconds:.3} s in all"))
            .with_line("spikes", spike_count.to_string())
    }
}

/// Returns the path of the file of unit names, if the format of `raster_path` needs one.
fn derive_names_path(raster_path: &Path) -> Option<PathBuf> {
    (ArrayFormat::from_path(raster_path) == Some(ArrayFormat::Npy))
        .then(|| raster_path.with_extension("names.csv"))
}
