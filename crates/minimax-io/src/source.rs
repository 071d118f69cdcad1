//! Opens a file, decompresses it, and detects its format from its content.
//!
//! To support a new format, add its reader to [`BINARY_FORMATS`] or [`TEXT_FORMATS`].

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::raw_array::RawArray;
use crate::request::ReadRequest;
use crate::stream::{Archive, InputStream, list_members, read_to_end_checked};
#[cfg(feature = "spreadsheets")]
use crate::workbook::convert_workbook;
use crate::{libsvm, mat, matrix_market, numpy, text};

const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The signature of an OLE compound file: an `.xls` workbook, or an encrypted one.
const OLE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const HDF5_SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
/// An HDF5 signature can follow a user block of one of these sizes.
const HDF5_SIGNATURE_OFFSETS: [usize; 5] = [0, 512, 1024, 2048, 4096];

/// Identifies a [`Format`], for callers that read something other than an array from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FormatKind {
    Npy,
    Npz,
    Mat,
    Hdf5,
    MatrixMarket,
    Libsvm,
    DelimitedText,
}

/// A readable file format.
pub(crate) struct Format {
    pub kind: FormatKind,
    /// Returns whether a file with the given prefix has this format.
    detect: fn(&[u8]) -> bool,
    read: fn(InputStream, ReadRequest) -> Result<RawArray, ReadErrorKind>,
}

/// The formats that are detected from undecoded bytes, in order of priority.
const BINARY_FORMATS: &[Format] = &[
    Format {
        kind: FormatKind::Npy,
        detect: |prefix| prefix.starts_with(numpy::npy::SIGNATURE),
        read: |stream, _| numpy::npy::read_array(stream),
    },
    Format {
        kind: FormatKind::Npz,
        // `Source::open` has already handled every other kind of zip archive.
        detect: |prefix| prefix.starts_with(ZIP_SIGNATURE),
        read: |stream, request| numpy::npz::read_array(stream, request.get_array_name()),
    },
    Format {
        kind: FormatKind::Mat,
        detect: |prefix| mat::detect_version(prefix) == Some(mat::MatVersion::V5),
        read: |stream, request| mat::read_array(stream.into_seekable()?, request.get_array_name()),
    },
    Format {
        kind: FormatKind::Hdf5,
        detect: is_hdf5,
        #[cfg(feature = "hdf5")]
        read: |stream, request| crate::hdf5::read_array(stream, request.get_array_name()),
        #[cfg(not(feature = "hdf5"))]
        read: |_, _| Err(UnsupportedInput::Hdf5Disabled.into()),
    },
];

/// The formats that are detected after decoding to UTF-8, in order of priority.
const TEXT_FORMATS: &[Format] = &[
    Format {
        kind: FormatKind::MatrixMarket,
        detect: matrix_market::has_banner,
        read: |stream, _| matrix_market::read_array(stream.into_reader()),
    },
    Format {
        kind: FormatKind::Libsvm,
        detect: libsvm::is_libsvm,
        // A libsvm file is read as a frame, never as an array.
        read: |_, _| Err(UnsupportedInput::LibsvmInput.into()),
    },
    DELIMITED_TEXT,
];

/// The format of all other text, and of a converted workbook.
const DELIMITED_TEXT: Format = Format {
    kind: FormatKind::DelimitedText,
    detect: |_| true,
    read: |stream, request| text::read_array(stream.into_reader(), request),
};

/// The signatures of formats that are detected only to give a specific error.
const UNSUPPORTED_SIGNATURES: &[(&[u8], UnsupportedInput)] = &[
    (b"\x80", UnsupportedInput::Pickle),
    (b"PAR1\x15", UnsupportedInput::Parquet),
    (b"ARROW1", UnsupportedInput::Feather),
    (b"X\n\0\0", UnsupportedInput::RData),
    (b"RDX3\n", UnsupportedInput::RData),
    (b"# Created by Octave", UnsupportedInput::Octave),
    (b"BZh91AY", UnsupportedInput::Bzip2),
    (b"\xfd7zXZ", UnsupportedInput::Xz),
    (b"\x28\xb5\x2f\xfd", UnsupportedInput::Zstandard),
];

/// An open, decompressed file of a known format. Text is decoded to UTF-8.
pub(crate) struct Source<'a> {
    pub format: &'static Format,
    pub stream: InputStream<'a>,
}

impl<'a> Source<'a> {
    /// Opens `path`, or standard input if it is `-`. If the file is a workbook, the source is the
    /// sheet `sheet_name`, or its only table, as delimited text.
    pub fn open(path: &'a Path, sheet_name: Option<&str>) -> Result<Self, ReadErrorKind> {
        if path.is_dir() {
            return Err(ReadErrorKind::IsDirectory);
        }
        let mut stream = InputStream::open(path)?;
        if stream.prefix.starts_with(GZIP_SIGNATURE) {
            stream = InputStream::from_reader(MultiGzDecoder::new(stream.into_reader()))?;
        }
        if stream.prefix.starts_with(ZIP_SIGNATURE) {
            let mut archive = Archive::new(stream.into_seekable()?)?;
            let members = list_members(&archive)?;
            if members.iter().all(|member| member.ends_with(".npy")) {
                return Self::detect_format(InputStream::from_seekable(archive.into_inner())?);
            }
            let [member] = &members[..] else {
                let stream = InputStream::from_seekable(archive.into_inner())?;
                return Self::open_workbook(stream, sheet_name);
            };
            stream = InputStream::from_bytes(read_to_end_checked(archive.by_name(member)?)?)?;
            if stream.prefix.starts_with(ZIP_SIGNATURE) {
                return Err(UnsupportedInput::NestedZip.into());
            }
        }
        if stream.prefix.starts_with(OLE_SIGNATURE) {
            return Self::open_workbook(stream, sheet_name);
        }
        Self::detect_format(stream)
    }

    /// Reads the array or table that `request` selects.
    pub fn read_array(self, request: ReadRequest) -> Result<RawArray, ReadErrorKind> {
        (self.format.read)(self.stream, request)
    }

    /// Returns the UTF-8 text of a text table or a workbook. Fails for array formats.
    pub fn into_text(self) -> Result<Box<dyn Read>, ReadErrorKind> {
        match self.format.kind {
            FormatKind::DelimitedText | FormatKind::Libsvm => Ok(self.stream.into_reader()),
            _ => Err(UnsupportedInput::ArrayAsTable.into()),
        }
    }

    /// Reads [`Self::into_text`] into memory.
    pub fn read_text(self) -> Result<Vec<u8>, ReadErrorKind> {
        read_to_end_checked(self.into_text()?)
    }

    fn open_workbook(stream: InputStream, sheet_name: Option<&str>) -> Result<Self, ReadErrorKind> {
        let text = convert_workbook(stream, sheet_name)?;
        Ok(Self { format: &DELIMITED_TEXT, stream: InputStream::from_bytes(text)? })
    }

    fn detect_format(stream: InputStream<'a>) -> Result<Self, ReadErrorKind> {
        if let Some(format) = find_format(BINARY_FORMATS, &stream.prefix) {
            return Ok(Self { format, stream });
        }
        for (signature, unsupported) in UNSUPPORTED_SIGNATURES {
            if stream.prefix.starts_with(signature) {
                return Err(unsupported.clone().into());
            }
        }
        let stream = InputStream::from_reader(text::encoding::decode_text(stream.into_reader())?)?;
        match find_format(TEXT_FORMATS, &stream.prefix) {
            Some(format) if !stream.prefix.contains(&0) => Ok(Self { format, stream }),
            _ => Err(UnsupportedInput::UnknownBinary.into()),
        }
    }
}

fn find_format(formats: &'static [Format], prefix: &[u8]) -> Option<&'static Format> {
    formats.iter().find(|format| (format.detect)(prefix))
}

/// Returns whether `prefix` starts an HDF5 file, including a MAT v7.3 file.
fn is_hdf5(prefix: &[u8]) -> bool {
    let has_signature =
        |offset: usize| prefix.get(offset..).is_some_and(|bytes| bytes.starts_with(HDF5_SIGNATURE));
    mat::detect_version(prefix) == Some(mat::MatVersion::V7_3)
        || HDF5_SIGNATURE_OFFSETS.into_iter().any(has_signature)
}

#[cfg(not(feature = "spreadsheets"))]
fn convert_workbook(_: InputStream, _: Option<&str>) -> Result<Vec<u8>, ReadErrorKind> {
    Err(UnsupportedInput::SpreadsheetsDisabled.into())
}
