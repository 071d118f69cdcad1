//! Reads the tagged data elements of a MAT v5 file.
//!
//! A tag gives a data type and a byte count, and the data after it is padded to eight bytes. Data
//! of up to four bytes may instead share eight bytes with a short tag.

use std::io::{self, Read};

use crate::buffer::ElementBuffer;
use crate::element::{ElementType, NumberKind};
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;

// The data types, named as in the specification.
const MI_INT8: u32 = 1;
const MI_UINT8: u32 = 2;
const MI_INT16: u32 = 3;
const MI_UINT16: u32 = 4;
const MI_INT32: u32 = 5;
const MI_UINT32: u32 = 6;
const MI_SINGLE: u32 = 7;
const MI_DOUBLE: u32 = 9;
const MI_INT64: u32 = 12;
const MI_UINT64: u32 = 13;
pub(super) const MI_MATRIX: u32 = 14;
pub(super) const MI_COMPRESSED: u32 = 15;

/// The size of a regular tag.
pub(super) const TAG_BYTES: u64 = 8;

/// The capacity of an element with a short tag.
const SMALL_ELEMENT_BYTES: usize = 4;

/// The header of an element.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub data_type: u32,
    pub byte_count: usize,
    padding_byte_count: usize,
}

/// Reads consecutive elements from a stream.
pub(super) struct ElementReader<'a> {
    pub reader: Box<dyn Read + 'a>,
    pub is_big_endian: bool,
}

impl ElementReader<'_> {
    pub fn read_tag(&mut self) -> Result<Tag, ReadErrorKind> {
        let word = self.read_u32()?;
        if word >> 16 == 0 {
            let byte_count = self.read_u32()? as usize;
            let padding_byte_count = byte_count.wrapping_neg() % 8;
            return Ok(Tag { data_type: word, byte_count, padding_byte_count });
        }
        let byte_count = (word >> 16) as usize;
        check_byte_count(byte_count, SMALL_ELEMENT_BYTES)?;
        let padding_byte_count = SMALL_ELEMENT_BYTES - byte_count;
        Ok(Tag { data_type: word & 0xffff, byte_count, padding_byte_count })
    }

    /// Reads the next element as at most `max_byte_count` bytes.
    pub fn read_bytes(&mut self, max_byte_count: usize) -> Result<Vec<u8>, ReadErrorKind> {
        let tag = self.read_tag()?;
        self.read_data(tag, max_byte_count)
    }

    /// Reads the next element as at most `max_count` 32-bit integers.
    pub fn read_integers(&mut self, max_count: usize) -> Result<Vec<u32>, ReadErrorKind> {
        let tag = self.read_tag()?;
        if !matches!(tag.data_type, MI_INT32 | MI_UINT32) {
            return Err(Corruption::MatElementType { data_type: tag.data_type }.into());
        }
        let bytes = self.read_data(tag, max_count.saturating_mul(4))?;
        Ok(bytes.as_chunks().0.iter().map(|&word| self.decode_u32(word)).collect())
    }

    /// Reads the first `element_count` numbers of the next element. Their data type can be
    /// narrower than their array's class.
    pub fn read_numbers(
        &mut self,
        element_count: usize,
        is_sparse_logical: bool,
    ) -> Result<ElementBuffer, ReadErrorKind> {
        let Tag { data_type, byte_count, .. } = self.read_tag()?;
        let make_type = |kind, size| ElementType::new(kind, size, self.is_big_endian);
        let element_type = match data_type {
            MI_INT8 => make_type(NumberKind::Signed, 1),
            MI_UINT8 => make_type(NumberKind::Unsigned, 1),
            MI_INT16 => make_type(NumberKind::Signed, 2),
            MI_UINT16 => make_type(NumberKind::Unsigned, 2),
            MI_INT32 => make_type(NumberKind::Signed, 4),
            MI_UINT32 => make_type(NumberKind::Unsigned, 4),
            MI_SINGLE => make_type(NumberKind::Float, 4),
            // MATLAB tags the bytes of a sparse logical array as doubles.
            MI_DOUBLE if is_sparse_logical && byte_count / 8 < element_count => {
                make_type(NumberKind::Unsigned, 1)
            }
            MI_DOUBLE => make_type(NumberKind::Float, 8),
            MI_INT64 => make_type(NumberKind::Signed, 8),
            MI_UINT64 => make_type(NumberKind::Unsigned, 8),
            _ => None,
        }
        .ok_or(Corruption::MatElementType { data_type })?;
        let actual = byte_count / element_type.size;
        if actual < element_count {
            return Err(Corruption::MatElementCount { expected: element_count, actual }.into());
        }
        element_type.read_elements(&mut self.reader, element_count)
    }

    /// Skips to the end of the stream, where a decompressor verifies its checksum.
    pub fn skip_to_end(mut self) -> Result<(), ReadErrorKind> {
        io::copy(&mut self.reader, &mut io::sink())?;
        Ok(())
    }

    fn read_data(&mut self, tag: Tag, max_byte_count: usize) -> Result<Vec<u8>, ReadErrorKind> {
        check_byte_count(tag.byte_count, max_byte_count)?;
        let padded_length = tag.byte_count + tag.padding_byte_count;
        let mut bytes = Vec::new();
        if self.reader.by_ref().take(padded_length as u64).read_to_end(&mut bytes)? < padded_length
        {
            return Err(ReadErrorKind::Truncated);
        }
        bytes.truncate(tag.byte_count);
        Ok(bytes)
    }

    fn read_u32(&mut self) -> io::Result<u32> {
        let mut word = [0; 4];
        self.reader.read_exact(&mut word)?;
        Ok(self.decode_u32(word))
    }

    fn decode_u32(&self, word: [u8; 4]) -> u32 {
        if self.is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) }
    }
}

fn check_byte_count(byte_count: usize, max_byte_count: usize) -> Result<(), Corruption> {
    if byte_count > max_byte_count {
        return Err(Corruption::MatElementLength { byte_count, max_byte_count });
    }
    Ok(())
}
