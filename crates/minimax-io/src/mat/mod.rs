//! Reads MAT v5, which MATLAB's `save -v6` and `save -v7` write: dense, sparse and logical arrays,
//! at the top level or in structs, with or without compression, in either byte order.

mod element;

use std::io::{BufRead, Read, Seek, SeekFrom};

use flate2::bufread::ZlibDecoder;

use self::element::{ElementReader, MI_COMPRESSED, MI_MATRIX, TAG_BYTES};
use crate::array_entry::{ArrayContent, ArrayEntry, UnsupportedType};
use crate::array_selection::select_array;
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::raw_array::{RawArray, count_elements};
use crate::sparse::SparseValues;

/// The size of the file header. It ends with a 2-byte version and a 2-byte endian indicator.
const HEADER_BYTES: usize = 128;

// The array classes. Those from sparse to uint64 are numeric.
const CELL_CLASS: u32 = 1;
const STRUCT_CLASS: u32 = 2;
const CHAR_CLASS: u32 = 4;
const SPARSE_CLASS: u32 = 5;
const UINT64_CLASS: u32 = 15;
/// The class of objects such as tables and strings, whose header has no shape.
const OPAQUE_CLASS: u32 = 17;

// The fields of an array's flags.
const CLASS_MASK: u32 = 0xff;
const LOGICAL_FLAG: u32 = 0x200;
const COMPLEX_FLAG: u32 = 0x800;

/// The maximum nesting depth at which struct fields are listed.
const MAX_STRUCT_DEPTH: usize = 16;

// Limits that keep a corrupt header from causing a large allocation.
const MAX_AXIS_COUNT: usize = 64;
const MAX_NAME_BYTES: usize = 4096;
const MAX_FIELD_NAMES_BYTES: usize = 1 << 22;

/// The version of a MAT file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MatVersion {
    V5,
    /// An HDF5 file with a MAT header.
    V7_3,
}

/// A top-level variable that is open for reading.
struct OpenVariable<'a> {
    /// A reader that is positioned at the array's flags.
    elements: ElementReader<'a>,
    /// The file offset of the next variable.
    end_offset: u64,
}

/// The flags and shape of an array.
struct ArrayHeader {
    flags: u32,
    shape: Vec<usize>,
}

/// A callback that receives an array's full name, its header, and a reader of its data.
type ArrayVisitor<'a> =
    &'a mut dyn FnMut(String, &ArrayHeader, &mut ElementReader) -> Result<(), ReadErrorKind>;

/// Returns the version of the file that starts with `prefix`, or `None` if it is not a MAT file.
pub(crate) fn detect_version(prefix: &[u8]) -> Option<MatVersion> {
    match *prefix.get(HEADER_BYTES - 4..HEADER_BYTES)? {
        [0, 1, b'I', b'M'] | [1, 0, b'M', b'I'] => Some(MatVersion::V5),
        [0, 2, b'I', b'M'] | [2, 0, b'M', b'I'] => Some(MatVersion::V7_3),
        _ => None,
    }
}

/// Reads the array `name`, or the only matrix if that is `None`. A field is named `struct.field`.
pub(crate) fn read_array(
    mut file: impl BufRead + Seek,
    name: Option<&str>,
) -> Result<RawArray, ReadErrorKind> {
    let file_size = file.seek(SeekFrom::End(0))?;
    let mut endian_indicator = [0; 2];
    file.seek(SeekFrom::Start(HEADER_BYTES as u64 - 2))?;
    file.read_exact(&mut endian_indicator)?;
    let is_big_endian = endian_indicator == *b"MI";

    let mut entries = Vec::new();
    // The offset of the top-level variable that contains each entry.
    let mut entry_offsets = Vec::new();
    let mut offset = HEADER_BYTES as u64;
    while offset < file_size {
        let mut variable = open_variable(&mut file, offset, is_big_endian)?;
        visit_arrays(&mut variable.elements, &[], &mut |name, header, _| {
            // MATLAB stores the contents of objects in a final array with no name.
            if !name.is_empty() {
                entries.push(ArrayEntry { name, content: header.to_content() });
                entry_offsets.push(offset);
            }
            Ok(())
        })?;
        offset = variable.end_offset;
    }
    if offset > file_size {
        return Err(ReadErrorKind::Truncated);
    }

    let selection = select_array(&entries, name)?;
    let mut variable = open_variable(&mut file, entry_offsets[selection.index], is_big_endian)?;
    let mut array = None;
    visit_arrays(&mut variable.elements, &[], &mut |name, header, elements| {
        if name == entries[selection.index].name && header.to_content().is_numeric() {
            array = Some(header.read_values(elements)?);
        }
        Ok(())
    })?;
    variable.elements.skip_to_end()?;
    let array = array.ok_or(ReadErrorKind::NoTable)?;
    Ok(RawArray { requires_orientation: true, warnings: selection.warnings, ..array })
}

/// Opens the top-level variable at `offset`, and decompresses it if necessary.
fn open_variable<'a>(
    file: &'a mut (impl BufRead + Seek),
    offset: u64,
    is_big_endian: bool,
) -> Result<OpenVariable<'a>, ReadErrorKind> {
    file.seek(SeekFrom::Start(offset))?;
    let mut tag = ElementReader { reader: Box::new(&mut *file), is_big_endian }.read_tag()?;
    let end_offset = offset + TAG_BYTES + tag.byte_count as u64;
    let data = file.take(tag.byte_count as u64);
    let is_compressed = tag.data_type == MI_COMPRESSED;
    let reader: Box<dyn Read> =
        if is_compressed { Box::new(ZlibDecoder::new(data)) } else { Box::new(data) };
    let mut elements = ElementReader { reader, is_big_endian };
    if is_compressed {
        tag = elements.read_tag()?;
    }
    if tag.data_type != MI_MATRIX {
        return Err(Corruption::MatElementType { data_type: tag.data_type }.into());
    }
    Ok(OpenVariable { elements, end_offset })
}

/// Calls `visitor` on the next array or, if that is a scalar struct, recursively on its fields.
///
/// `path` is the name of a field, or empty for a top-level variable, which stores its name.
fn visit_arrays(
    elements: &mut ElementReader,
    path: &[&str],
    visitor: ArrayVisitor,
) -> Result<(), ReadErrorKind> {
    let header = ArrayHeader::read(elements)?;
    let stored_name = String::from_utf8_lossy(&elements.read_bytes(MAX_NAME_BYTES)?).into_owned();
    let path = if path.is_empty() { &[stored_name.as_str()] } else { path };
    let is_scalar_struct = header.get_class() == STRUCT_CLASS && header.shape == [1, 1];
    if !is_scalar_struct || path.len() > MAX_STRUCT_DEPTH || path[0].is_empty() {
        return visitor(path.join("."), &header, elements);
    }
    let name_length =
        elements.read_integers(1)?.first().map_or(1, |&length| (length as usize).max(1));
    for padded_name in elements.read_bytes(MAX_FIELD_NAMES_BYTES)?.chunks(name_length) {
        let field_name = String::from_utf8_lossy(
            padded_name.split(|&byte| byte == 0).next().unwrap_or_default(),
        );
        let byte_count = elements.read_tag()?.byte_count as u64;
        let mut field_elements = ElementReader {
            reader: Box::new(elements.reader.by_ref().take(byte_count)),
            is_big_endian: elements.is_big_endian,
        };
        if byte_count > 0 {
            visit_arrays(&mut field_elements, &[path, &[&field_name]].concat(), visitor)?;
        }
        field_elements.skip_to_end()?;
    }
    Ok(())
}

impl ArrayHeader {
    fn read(elements: &mut ElementReader) -> Result<Self, ReadErrorKind> {
        let flags = elements.read_integers(2)?.first().copied().unwrap_or(0);
        let mut header = Self { flags, shape: Vec::new() };
        if header.get_class() != OPAQUE_CLASS {
            let sizes = elements.read_integers(MAX_AXIS_COUNT)?;
            header.shape = sizes.into_iter().map(|size| size as usize).collect();
        }
        Ok(header)
    }

    fn get_class(&self) -> u32 {
        self.flags & CLASS_MASK
    }

    fn to_content(&self) -> ArrayContent {
        match self.get_class() {
            CELL_CLASS => ArrayContent::Unsupported(UnsupportedType::CellArray),
            STRUCT_CLASS => ArrayContent::Unsupported(UnsupportedType::StructArray),
            CHAR_CLASS => ArrayContent::Text,
            SPARSE_CLASS..=UINT64_CLASS if self.flags & COMPLEX_FLAG == 0 => {
                ArrayContent::Numeric { shape: self.shape.clone() }
            }
            SPARSE_CLASS..=UINT64_CLASS => ArrayContent::Unsupported(UnsupportedType::Complex),
            _ => ArrayContent::Unsupported(UnsupportedType::Object),
        }
    }

    /// Reads the data of a numeric array.
    fn read_values(&self, elements: &mut ElementReader) -> Result<RawArray, ReadErrorKind> {
        let element_count = count_elements(&self.shape)?;
        if self.get_class() != SPARSE_CLASS {
            let values = elements.read_numbers(element_count, false)?;
            return Ok(RawArray::from_dense(values, self.shape.clone(), true));
        }
        // A sparse array is in CSC format: the row indices, the column offsets, then the values.
        let [row_count, column_count] = self.shape[..] else {
            return Err(Corruption::MatSparseShape { axis_count: self.shape.len() }.into());
        };
        let is_logical = self.flags & LOGICAL_FLAG != 0;
        let indices = elements.read_integers(element_count)?;
        let indptr: Vec<usize> = elements
            .read_integers(column_count + 1)?
            .into_iter()
            .map(|offset| offset as usize)
            .collect();
        let values = elements.read_numbers(indptr.last().copied().unwrap_or(0), is_logical)?;
        let sparse = SparseValues { shape: [row_count, column_count], values, is_logical };
        sparse.build_compressed(true, &indptr, &indices)
    }
}
