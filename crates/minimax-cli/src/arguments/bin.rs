//! The arguments of `minimax bin`.

use std::path::PathBuf;

use clap::Args;
use minimax_entropy::binning::BinOptions;
use minimax_entropy::io::SpikeOptions;

/// The paths of `minimax bin`, and the flags of [`BinOptions`] and [`SpikeOptions`].
#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct BinArguments {
    /// A table of units and times, a Kilosort or phy directory, or an NWB file
    #[arg(value_name = "SPIKES")]
    pub spike_path: PathBuf,
    /// The duration of a bin
    #[arg(long, value_name = "SECONDS")]
    bin: f64,
    /// The raster to write, with the extension .csv, .npz (sparse) or .npy
    #[arg(short, long = "output", value_name = "FILE")]
    pub output_path: PathBuf,
    /// The start time of the first bin
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    start: f64,
    /// The end time [default: after the last spike]
    #[arg(long, value_name = "SECONDS")]
    end: Option<f64>,
    /// Write each bin's spike count instead of 0 or 1
    #[arg(long)]
    counts: bool,
    /// Keep only the units with these labels, such as good [default: all except noise]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    labels: Vec<String>,
    /// Read times as sample indices at this rate [default: the rate in a directory's params.py]
    #[arg(long, value_name = "HZ")]
    sample_rate: Option<f64>,
    /// A table's column of units [default: detected by name]
    #[arg(long, value_name = "COLUMN")]
    unit_column: Option<String>,
    /// A table's column of times [default: detected by name]
    #[arg(long, value_name = "COLUMN")]
    time_column: Option<String>,
    /// The sheet to read from a workbook, if there are several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl BinArguments {
    /// Returns the options for reading the spike times.
    pub fn to_spike_options(&self) -> SpikeOptions {
        SpikeOptions {
            sample_rate: self.sample_rate,
            labels: self.labels.clone(),
            unit_column: self.unit_column.clone(),
            time_column: self.time_column.clone(),
            sheet: self.sheet.clone(),
        }
    }

    /// Returns the options for binning them.
    pub fn to_bin_options(&self) -> BinOptions {
        BinOptions { bin: self.bin, start: self.start, end: self.end, counts: self.counts }
    }
}
