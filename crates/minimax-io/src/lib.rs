//! File readers and writers for the minimax entropy tools.
//!
//! [`read_dataset`] detects a file's format from its content, and packs two-valued data into bits
//! while it streams. [`read_frame`] also accepts categorical columns, and [`read_spikes`] reads
//! spike times. [`mod@write`] replaces files only after their replacements are complete.
//!
//! ```
//! use minimax_io::{Expected, ReadOptions, read_dataset};
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("votes.csv");
//! std::fs::write(&path, "case;Ada;Bo\nfirst;yes;no\nsecond;no;no\nthird;yes;yes\n")?;
//!
//! let data = read_dataset(&path, &ReadOptions::default(), Expected::default())?;
//! assert_eq!(data.names(), ["Ada", "Bo"]);
//! assert_eq!(data.values().shape(), (2, 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod array_entry;
mod array_selection;
mod buffer;
mod categories;
mod column_names;
mod dataset;
mod display;
mod edge_list;
mod element;
mod error;
mod formula;
mod frame;
#[cfg(feature = "hdf5")]
mod hdf5;
#[cfg(feature = "images")]
mod image;
mod input;
mod join;
mod libsvm;
mod limits;
mod mat;
mod matrix_market;
mod memory;
mod name_index;
mod name_list;
mod numpy;
mod options;
mod raw_array;
mod read;
mod request;
mod source;
mod sparse;
mod spikes;
mod stream;
mod text;
mod warning;
#[cfg(feature = "spreadsheets")]
mod workbook;
pub mod write;

/// The crate that defines the data sets that the readers return.
pub use maxent_core;

pub use self::array_entry::{ArrayContent, ArrayEntry, UnsupportedType};
pub use self::edge_list::read_edge_list;
pub use self::error::ReadError;
pub use self::error::corruption::Corruption;
pub use self::error::kind::ReadErrorKind;
pub use self::error::line::LineError;
pub use self::error::location::CellLocation;
pub use self::error::spike::SpikeError;
pub use self::error::unsupported::UnsupportedInput;
pub use self::frame::read_frame;
#[cfg(feature = "images")]
pub use self::image::{GreyImage, read_image};
pub use self::input::{Array, CompressedIndices, Input, InputSource};
pub use self::join::read_recordings;
pub use self::limits::{MAX_IMAGE_SIDE, MAX_SAMPLES, MAX_VARIABLES};
pub use self::memory::{OutOfMemory, check_memory};
pub use self::name_index::{NameIndex, normalize_name};
pub use self::name_list::read_names;
pub use self::options::{Axis, ColumnRoles, Expected, MissingPolicy, ReadOptions};
pub use self::read::{read_dataset, read_file, read_matrix};
pub use self::spikes::options::SpikeOptions;
pub use self::spikes::trains::{Spike, SpikeTrains};
pub use self::spikes::{list_spike_files, read_spikes};
pub use self::warning::ReadWarning;
