//! The inputs that are recognised but cannot be read.

use maxent_core::diagnostic::{Diagnostic, Message, command, option, option_value};
use maxent_core::message;

use crate::array_entry::UnsupportedType;
use crate::display::{format_excerpt, format_shape};

const EXPORT_FIX: &str = "save the table as CSV, .npy or HDF5";
const DECOMPRESS_FIX: &str = "decompress it first, or compress it with gzip";
const CONVERT_FIX: &str =
    "convert numbers with array.astype(float), or names with array.astype(str)";

/// A file format, or a feature of one, that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's documentation describes its fields")]
pub enum UnsupportedInput {
    /// A Python pickle.
    Pickle,
    /// An Apache Parquet file.
    Parquet,
    /// An Apache Arrow (Feather) file.
    Feather,
    /// An `.rds` or `.RData` file.
    RData,
    /// Octave's text format.
    Octave,
    /// A bzip2-compressed file.
    Bzip2,
    /// An xz-compressed file.
    Xz,
    /// A Zstandard-compressed file.
    Zstandard,
    /// A binary file with no known signature.
    UnknownBinary,
    /// A zip archive that uses an unsupported feature, which `reason` names.
    ZipFeature { reason: String },
    /// A zip archive whose only member is a zip archive.
    NestedZip,
    /// A multi-file zip archive or an OLE compound file that is not a readable workbook.
    UnreadableWorkbook,
    /// A workbook, in a build without the Cargo feature `spreadsheets`.
    SpreadsheetsDisabled,
    /// An HDF5 file, in a build without the Cargo feature `hdf5`.
    Hdf5Disabled,
    /// An array file where a text table or a workbook is required.
    ArrayAsTable,
    /// A libsvm file that is not the only input of a classifier.
    LibsvmInput,
    /// A libsvm file with variables in rows.
    LibsvmByRows,
    /// A libsvm file with a group column.
    LibsvmGroups,
    /// A libsvm file with overriding names.
    LibsvmNames,
    /// A Matrix Market file whose banner has these `qualifiers`.
    MatrixMarketType { qualifiers: String },
    /// An image that is neither PNG nor JPEG.
    ImageFormat,
    /// Text in which a few lines exceed `max_byte_count` bytes.
    LongLines { max_byte_count: usize },
    /// The virtual HDF5 dataset at `path`.
    VirtualDataset { path: String },
    /// The HDF5 dataset at `path`, which has no storage in the file.
    ExternalDataset { path: String },
    /// An HDF5 file with more than `max_group_count` groups, or with a cycle of groups.
    TooManyGroups { max_group_count: usize },
    /// A SciPy sparse array in `format`, with `axis_count` axes.
    SparseFormat { format: String, axis_count: usize },
    /// An array of `shape` where a vector is required.
    NotVector { shape: Vec<usize> },
    /// An array of strings where numbers are required.
    TextArray,
    /// A NumPy array of an unsupported type.
    ArrayType(UnsupportedType),
}

/// Returns the message that `subject` cannot be read, with one `fix`.
fn build_message(subject: impl Into<Message>, fix: &str) -> Message {
    message![subject, " cannot be read"].with_fix(fix)
}

/// Returns the message that a libsvm file cannot be read with the option `setting`.
fn build_libsvm_message(setting: Message) -> Message {
    build_message(message!["a libsvm file with ", setting], "omit the option")
}

impl Diagnostic for UnsupportedInput {
    fn to_message(&self) -> Message {
        match self {
            Self::Pickle => build_message("a Python pickle", EXPORT_FIX),
            Self::Parquet => build_message("a Parquet file", EXPORT_FIX),
            Self::Feather => build_message("a Feather file", EXPORT_FIX),
            Self::RData => build_message("an R data file", "in R, save the table with write.csv"),
            Self::Octave => build_message("Octave's text format", "in Octave, save it with -v7"),
            Self::Bzip2 => build_message("a bzip2 file", DECOMPRESS_FIX),
            Self::Xz => build_message("an xz file", DECOMPRESS_FIX),
            Self::Zstandard => build_message("a Zstandard file", DECOMPRESS_FIX),
            Self::UnknownBinary => build_message("a binary file of unknown format", EXPORT_FIX),
            Self::ZipFeature { reason } => {
                build_message(format!("this zip archive ({reason})"), "extract it first")
            }
            Self::NestedZip => build_message("a nested zip archive", "extract it first"),
            Self::UnreadableWorkbook => {
                message!["it is an archive of several files, or a corrupt or encrypted workbook"]
                    .with_fix("extract one file")
                    .with_fix("save the table as CSV or as .xlsx with no password")
            }
            Self::SpreadsheetsDisabled => build_message(
                "a workbook or an archive of several files",
                "build with the feature `spreadsheets`",
            ),
            Self::Hdf5Disabled => {
                build_message("an HDF5 or MAT v7.3 file", "build with the feature `hdf5`")
            }
            Self::ArrayAsTable => {
                message!["it is an array file, but a text table or a workbook is required"]
                    .with_fix("save it as CSV or .xlsx")
            }
            Self::LibsvmInput => {
                message!["a libsvm file can be read only as the single input of a classifier"]
                    .with_fix(message!["pass one such file to ", command("classify")])
            }
            Self::LibsvmByRows => build_libsvm_message(option_value("variables", "rows")),
            Self::LibsvmGroups => build_libsvm_message(option("groups")),
            Self::LibsvmNames => build_libsvm_message(option("names")),
            Self::MatrixMarketType { qualifiers } => build_message(
                format!("a Matrix Market `{}`", format_excerpt(qualifiers)),
                "save a real or integer matrix",
            ),
            Self::ImageFormat => build_message("an image in this format", "save it as PNG or JPEG"),
            Self::LongLines { max_byte_count } => build_message(
                format!("text in which a few lines exceed {max_byte_count} bytes"),
                "check that it is a table, or save it as .npy",
            ),
            Self::VirtualDataset { path } => build_message(
                format!("the virtual dataset `{}`", format_excerpt(path)),
                "copy its values into a regular dataset",
            ),
            Self::ExternalDataset { path } => build_message(
                format!("the unwritten or external dataset `{}`", format_excerpt(path)),
                "store its values in the file",
            ),
            Self::TooManyGroups { max_group_count } => {
                message!["it has more than {max_group_count} groups, or a cycle of groups"]
                    .with_fix(message!["give the dataset's path with ", option("array")])
                    .with_fix("copy the dataset to a separate file")
            }
            Self::SparseFormat { format, axis_count } => build_message(
                format!("a sparse `{}` array with {axis_count} axes", format_excerpt(format)),
                "save a CSR, CSC or COO matrix, as from matrix.tocsr()",
            ),
            Self::NotVector { shape } => {
                message!["the array is ", format_shape(shape), ", but a vector is required"]
                    .with_fix("save one row or one column")
            }
            Self::TextArray => build_message("an array of text", CONVERT_FIX),
            Self::ArrayType(array_type) => build_message(array_type.to_string(), CONVERT_FIX),
        }
    }
}
