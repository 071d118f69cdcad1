//! Reads `.npy`: a header with the data type, shape and memory order, followed by the elements.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use npyz::{NpyHeader, Order};

use super::dtype::NumpyType;
use crate::array_entry::{ArrayContent, UnsupportedType};
use crate::buffer::{CHUNK_LENGTH, ElementBuffer};
use crate::element::ElementType;
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::raw_array::{RawArray, count_elements};
use crate::stream::{InputStream, read_to_end_checked};

/// The first bytes of every `.npy` file.
pub(crate) const SIGNATURE: &[u8] = b"\x93NUMPY";

/// The offset of the header length, which follows the signature and a 2-byte version.
const LENGTH_OFFSET: usize = SIGNATURE.len() + 2;

/// The end of the header length in format version 1, and in later versions.
const SHORT_PREAMBLE_BYTES: usize = LENGTH_OFFSET + 2;
const LONG_PREAMBLE_BYTES: usize = LENGTH_OFFSET + 4;

/// The maximum header length, which is also NumPy's default limit.
const MAX_HEADER_BYTES: usize = 10_000;

/// A header with more opening brackets than this describes records. It is not parsed, because the
/// parser is slow on deep nesting. A scalar type needs only one dictionary and one tuple.
const MAX_HEADER_BRACKETS: usize = 3;

/// An array whose header has been read.
pub(crate) struct NpyReader<R> {
    /// A reader that is positioned at the first element.
    reader: R,
    /// The byte offset of the first element.
    data_offset: u64,
    shape: Vec<usize>,
    column_major: bool,
    dtype: NumpyType,
}

/// Reads a `.npy` stream as a table.
pub(crate) fn read_array(stream: InputStream) -> Result<RawArray, ReadErrorKind> {
    let path = stream.path;
    NpyReader::new(stream.into_reader())?.read_table(path)
}

impl<R: Read> NpyReader<R> {
    /// Reads the header from `reader`.
    pub fn new(mut reader: R) -> Result<Self, ReadErrorKind> {
        let header_bytes = read_header_bytes(&mut reader)?;
        let mut array = Self {
            reader,
            data_offset: header_bytes.len() as u64,
            shape: Vec::new(),
            column_major: false,
            dtype: NumpyType::Unsupported(UnsupportedType::Records),
        };
        let brackets =
            header_bytes[SHORT_PREAMBLE_BYTES..].iter().filter(|byte| b"([{".contains(byte));
        if brackets.count() <= MAX_HEADER_BRACKETS {
            let header = NpyHeader::from_reader(header_bytes.as_slice())?;
            array.shape =
                header.shape().iter().map(|&size| size.try_into().unwrap_or(usize::MAX)).collect();
            array.column_major = header.order() == Order::Fortran;
            array.dtype = NumpyType::from(&header.dtype());
        }
        Ok(array)
    }

    pub fn to_content(&self) -> ArrayContent {
        match &self.dtype {
            NumpyType::Numeric { .. } => ArrayContent::Numeric { shape: self.shape.clone() },
            NumpyType::Text { .. } => ArrayContent::Text,
            NumpyType::Unsupported(array_type) => ArrayContent::Unsupported(array_type.clone()),
        }
    }

    pub fn is_boolean(&self) -> bool {
        matches!(self.dtype, NumpyType::Numeric { is_boolean: true, .. })
    }

    /// Reads an array with two or three axes. If it is stored in the regular file at `path`,
    /// threads read it in parallel.
    pub fn read_table(mut self, path: Option<&Path>) -> Result<RawArray, ReadErrorKind> {
        let element_type = self.get_element_type()?;
        let element_count = count_elements(&self.shape)?;
        let data_offset = self.data_offset;
        let compute_offset = |index: usize| {
            (index as u64).saturating_mul(element_type.size as u64).saturating_add(data_offset)
        };
        let elements = match path {
            None => self.read_sequentially(element_count)?,
            Some(path) if path.metadata()?.len() < compute_offset(element_count) => {
                return Err(ReadErrorKind::Truncated);
            }
            Some(path) => ElementBuffer::from_chunks(element_count, CHUNK_LENGTH, |range| {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(compute_offset(range.start)))?;
                element_type.read_elements(&mut file, range.len())
            })?,
        };
        Ok(RawArray::from_dense(elements, self.shape, self.column_major))
    }

    /// Reads a numeric array that has at most one axis of a size other than 1.
    pub fn read_vector(mut self) -> Result<ElementBuffer, ReadErrorKind> {
        self.read_sequentially(self.get_vector_length()?)
    }

    /// Reads a vector of strings, or formats a vector of numbers as strings.
    pub fn read_strings(mut self) -> Result<Vec<String>, ReadErrorKind> {
        let NumpyType::Text { character_count: character_count @ 1.., character_size } = self.dtype
        else {
            return Ok(self.read_vector()?.into_strings());
        };
        let string_count = self.get_vector_length()?;
        let strings: Vec<String> = read_to_end_checked(&mut self.reader)?
            .chunks_exact(character_count.saturating_mul(character_size))
            .take(string_count)
            .map(|bytes| decode_string(bytes, character_size))
            .collect();
        if strings.len() == string_count { Ok(strings) } else { Err(ReadErrorKind::Truncated) }
    }

    fn get_vector_length(&self) -> Result<usize, UnsupportedInput> {
        match self.shape.iter().filter(|&&size| size != 1).collect::<Vec<_>>()[..] {
            [] => Ok(1),
            [&length] => Ok(length),
            _ => Err(UnsupportedInput::NotVector { shape: self.shape.clone() }),
        }
    }

    fn read_sequentially(&mut self, element_count: usize) -> Result<ElementBuffer, ReadErrorKind> {
        let elements = self.get_element_type()?.read_elements(&mut self.reader, element_count)?;
        // A decompressor verifies its checksum at the end of the stream.
        io::copy(&mut self.reader, &mut io::sink())?;
        Ok(elements)
    }

    fn get_element_type(&self) -> Result<ElementType, UnsupportedInput> {
        match &self.dtype {
            NumpyType::Numeric { element_type, .. } => Ok(*element_type),
            NumpyType::Text { .. } => Err(UnsupportedInput::TextArray),
            NumpyType::Unsupported(array_type) => {
                Err(UnsupportedInput::ArrayType(array_type.clone()))
            }
        }
    }
}

/// Reads all bytes before the first element. The length is checked here, because the header parser
/// allocates whatever length the file declares.
fn read_header_bytes(reader: &mut impl Read) -> Result<Vec<u8>, ReadErrorKind> {
    let mut bytes = vec![0; LONG_PREAMBLE_BYTES];
    reader.read_exact(&mut bytes)?;
    let major_version = bytes[SIGNATURE.len()];
    let preamble_length =
        if major_version == 1 { SHORT_PREAMBLE_BYTES } else { LONG_PREAMBLE_BYTES };
    let length_bytes = &bytes[LENGTH_OFFSET..preamble_length];
    let byte_count =
        length_bytes.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    if !(2..=MAX_HEADER_BYTES).contains(&byte_count) {
        return Err(Corruption::NpyHeaderLength { byte_count }.into());
    }
    bytes.resize(preamble_length + byte_count, 0);
    reader.read_exact(&mut bytes[LONG_PREAMBLE_BYTES..])?;
    Ok(bytes)
}

/// Decodes a NUL-padded string: UTF-8 if `character_size` is 1, and little-endian UTF-32 otherwise.
fn decode_string(bytes: &[u8], character_size: usize) -> String {
    let text: String = if character_size == 1 {
        String::from_utf8_lossy(bytes).into()
    } else {
        let code_points = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        code_points.filter_map(char::from_u32).collect()
    };
    text.trim_end_matches('\0').into()
}
