//! Writes results. Each file is completed under a temporary name and then renamed, so a failed run
//! leaves earlier results intact.

mod array;
mod files;
mod graphml;
mod npy;
mod sparse;
mod table;

pub use self::array::ArrayFormat;
pub use self::files::{FileWriter, WriteError, check_output_directory, remove_file, write_files};
pub use self::graphml::{GraphAttribute, write_graphml};
pub use self::sparse::write_sparse_npz;
pub use self::table::{Cell, CsvWriter, write_csv};
pub use crate::formula::escape_formula;
