//! Byte streams from files, standard input and decompressors, with a prefix for format detection.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use zip::ZipArchive;

use crate::error::kind::ReadErrorKind;
use crate::memory::check_memory;

/// The prefix covers an 8-byte HDF5 signature at its largest supported offset.
const PREFIX_BYTES: u64 = 4096 + 8;

/// The buffer size for random access to a file.
const SEEK_BUFFER_BYTES: usize = 1 << 16;

/// The number of bytes that [`read_to_end_checked`] reads between memory checks.
const MEMORY_CHECK_INTERVAL_BYTES: u64 = 1 << 26;

/// A reader with random access.
pub(crate) trait SeekableReader: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> SeekableReader for T {}

/// An open zip archive.
pub(crate) type Archive = ZipArchive<Box<dyn SeekableReader>>;

/// An unread stream, with a copy of its first bytes.
pub(crate) struct InputStream<'a> {
    /// The first [`PREFIX_BYTES`] bytes, or all bytes of a shorter stream.
    pub prefix: Vec<u8>,
    /// The path of a regular file that can be reopened to read the same bytes.
    pub path: Option<&'a Path>,
    reader: StreamReader,
}

/// A reader that is positioned at the start of its stream.
enum StreamReader {
    Sequential(Box<dyn Read>),
    Seekable(Box<dyn SeekableReader>),
}

impl<'a> InputStream<'a> {
    /// Opens the file at `path`, or standard input if `path` is `-`.
    pub fn open(path: &'a Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Self::from_reader(io::stdin());
        }
        Ok(Self { path: path.is_file().then_some(path), ..Self::from_reader(File::open(path)?)? })
    }

    pub fn from_reader(mut reader: impl Read + 'static) -> io::Result<Self> {
        let prefix = read_prefix(&mut reader)?;
        let reader = StreamReader::Sequential(Box::new(Cursor::new(prefix.clone()).chain(reader)));
        Ok(Self { prefix, path: None, reader })
    }

    /// Rewinds `reader`, and wraps it so that [`Self::into_seekable`] needs no copy.
    pub fn from_seekable(mut reader: Box<dyn SeekableReader>) -> io::Result<Self> {
        reader.rewind()?;
        let prefix = read_prefix(&mut reader)?;
        reader.rewind()?;
        Ok(Self { prefix, path: None, reader: StreamReader::Seekable(reader) })
    }

    pub fn from_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        Self::from_seekable(Box::new(Cursor::new(bytes)))
    }

    pub fn into_reader(self) -> Box<dyn Read> {
        match self.reader {
            StreamReader::Sequential(reader) => reader,
            StreamReader::Seekable(reader) => reader,
        }
    }

    /// Returns a reader with random access. A sequential stream without a path is read into memory.
    pub fn into_seekable(self) -> Result<Box<dyn SeekableReader>, ReadErrorKind> {
        Ok(match self.reader {
            StreamReader::Seekable(reader) => reader,
            StreamReader::Sequential(_) if let Some(path) = self.path => {
                Box::new(BufReader::with_capacity(SEEK_BUFFER_BYTES, File::open(path)?))
            }
            StreamReader::Sequential(reader) => Box::new(Cursor::new(read_to_end_checked(reader)?)),
        })
    }
}

fn read_prefix(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut prefix = Vec::new();
    reader.take(PREFIX_BYTES).read_to_end(&mut prefix)?;
    Ok(prefix)
}

/// Reads all of `reader`, with memory checks, because a compressed stream can expand without bound.
pub(crate) fn read_to_end_checked(mut reader: impl Read) -> Result<Vec<u8>, ReadErrorKind> {
    let mut bytes = Vec::new();
    while reader.by_ref().take(MEMORY_CHECK_INTERVAL_BYTES).read_to_end(&mut bytes)? > 0 {
        check_memory(2.0 * bytes.len() as f64)?;
    }
    Ok(bytes)
}

/// Lists the files in `archive`, excluding directories and the metadata that macOS adds.
pub(crate) fn list_members(archive: &Archive) -> Result<Vec<String>, ReadErrorKind> {
    let mut members = Vec::new();
    for name in archive.file_names() {
        let name = name?;
        if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
            members.push(name.into_owned());
        }
    }
    Ok(members)
}
