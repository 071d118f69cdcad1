//! Reads the values of HDF5 datasets, with checks against corrupt sizes.

use hdf5_pure::{
    DType, Dataset, Datatype, DatatypeByteOrder, FloatingPointType, Group, Layout, ReadSeekSource,
};

use crate::buffer::{CHUNK_LENGTH, ElementBuffer};
use crate::element::{ElementType, NumberKind};
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::mat;
use crate::memory::check_memory;
use crate::stream::InputStream;

/// No compression filter stores more elements than this per byte of the file.
const MAX_ELEMENTS_PER_BYTE: f64 = 1e5;

/// The width of the exponent of an IEEE 754 half-precision float.
const HALF_EXPONENT_BITS: u8 = 5;

/// An open HDF5 file.
pub(crate) struct Hdf5File {
    file: hdf5_pure::File,
    /// Whether it is a MAT v7.3 file, which stores the axes of an array in reverse order.
    pub is_matlab: bool,
}

impl From<hdf5_pure::Error> for ReadErrorKind {
    fn from(error: hdf5_pure::Error) -> Self {
        Self::Hdf5 { reason: error.to_string() }
    }
}

impl Hdf5File {
    pub fn open(stream: InputStream) -> Result<Self, ReadErrorKind> {
        let is_matlab = mat::detect_version(&stream.prefix).is_some();
        let source = ReadSeekSource::new(stream.into_seekable()?)
            .map_err(ReadErrorKind::from_decoder_error)?;
        Ok(Self { file: hdf5_pure::File::from_source(source)?, is_matlab })
    }

    pub fn get_root(&self) -> Group {
        self.file.root()
    }

    /// Opens the group at `path`, following soft links.
    pub fn open_group(&self, path: &str) -> Result<Group, ReadErrorKind> {
        Ok(self.file.group(path)?)
    }

    /// Opens the dataset at `path`, following soft links.
    pub fn open_dataset(&self, path: &str) -> Result<Dataset, ReadErrorKind> {
        Ok(self.file.dataset(path)?)
    }

    pub fn has_dataset(&self, path: &str) -> bool {
        self.file.dataset(path).is_ok()
    }

    /// Returns the shape of `dataset` as the program that wrote it displays it.
    pub fn read_logical_shape(&self, dataset: &Dataset) -> Result<Vec<usize>, ReadErrorKind> {
        let mut shape = read_stored_shape(dataset)?;
        if self.is_matlab {
            shape.reverse();
        }
        Ok(shape)
    }

    /// Reads all elements of the numeric dataset at `path`, in storage order.
    pub fn read_numbers(&self, path: &str) -> Result<ElementBuffer, ReadErrorKind> {
        let dataset = self.open_dataset(path)?;
        let shape = read_stored_shape(&dataset)?;
        let element_count = self.count_elements_checked(&shape)?;
        if element_count == 0 {
            return Ok(ElementBuffer::default());
        }
        let chunk_row_count = self.validate_layout(&dataset, path)?;
        let row_count = shape.first().copied().unwrap_or(1);
        let row_length = element_count / row_count;
        // A read covers whole chunks, so that no chunk is decompressed twice.
        let rows_per_read =
            CHUNK_LENGTH.div_ceil(row_length).next_multiple_of(chunk_row_count.min(row_count));
        let read_length = rows_per_read.min(row_count) * row_length;
        check_memory(element_count as f64 / 4.0 + 16.0 * read_length as f64)?;
        let element_type = detect_element_type(&dataset)?;
        ElementBuffer::from_chunks(element_count, rows_per_read * row_length, |range| {
            let start = (range.start / row_length) as u64;
            let count = (range.len() / row_length) as u64;
            let elements = match element_type {
                Some(element_type) => element_type
                    .read_elements(&mut &dataset.read_raw_rows(start, count)?[..], range.len())?,
                None => {
                    ElementBuffer::from_values(&dataset.read_f64_rows(start, count)?, f64::from)
                }
            };
            if elements.len() == range.len() { Ok(elements) } else { Err(ReadErrorKind::Truncated) }
        })
    }

    /// Reads the strings of the dataset at `path`, or formats its numbers as strings.
    pub fn read_strings(&self, path: &str) -> Result<Vec<String>, ReadErrorKind> {
        let dataset = self.open_dataset(path)?;
        if !matches!(dataset.dtype()?, DType::String | DType::VariableLengthString) {
            return Ok(self.read_numbers(path)?.into_strings());
        }
        let string_count = self.count_elements_checked(&read_stored_shape(&dataset)?)?;
        check_memory(string_count as f64 * (32 + dataset.element_size()?) as f64)?;
        Ok(dataset.read_string()?)
    }

    /// Checks that the file stores the values of `dataset`. Returns its number of rows per chunk,
    /// or 1 if it is not chunked.
    fn validate_layout(&self, dataset: &Dataset, path: &str) -> Result<usize, ReadErrorKind> {
        match dataset.layout()? {
            Layout::Virtual => Err(UnsupportedInput::VirtualDataset { path: path.into() }.into()),
            Layout::Contiguous { address: None, .. } => {
                Err(UnsupportedInput::ExternalDataset { path: path.into() }.into())
            }
            Layout::Chunked { chunk_shape, .. } => {
                // The library allocates the declared size of a chunk without checking it.
                let chunk_shape: Vec<usize> =
                    chunk_shape.iter().map(|&size| size as usize).collect();
                self.count_elements_checked(&chunk_shape)?;
                let file_size = self.file.file_size();
                if dataset.chunks()?.iter().any(|chunk| chunk.storage_size > file_size) {
                    return Err(ReadErrorKind::Truncated);
                }
                Ok(chunk_shape.first().map_or(1, |&row_count| row_count.max(1)))
            }
            _ => Ok(1),
        }
    }

    /// Returns the product of `shape`. Fails if the file is too small to hold that many elements.
    fn count_elements_checked(&self, shape: &[usize]) -> Result<usize, Corruption> {
        let element_count: f64 = shape.iter().map(|&size| size as f64).product();
        if element_count > MAX_ELEMENTS_PER_BYTE * self.file.file_size() as f64 {
            return Err(Corruption::Hdf5ElementCount { element_count });
        }
        Ok(element_count as usize)
    }
}

fn read_stored_shape(dataset: &Dataset) -> Result<Vec<usize>, ReadErrorKind> {
    Ok(dataset.shape()?.into_iter().map(|size| size.try_into().unwrap_or(usize::MAX)).collect())
}

/// Returns the element type of `dataset` if it is a standard one, which is decoded here in bulk.
/// The library converts any other, one element at a time.
fn detect_element_type(dataset: &Dataset) -> Result<Option<ElementType>, ReadErrorKind> {
    let datatype = dataset.datatype()?;
    let size = datatype.type_size() as usize;
    let (kind, byte_order) = match datatype {
        Datatype::FixedPoint(integer)
            if size == 1 || usize::from(integer.layout().bit_precision()) == 8 * size =>
        {
            let is_signed = integer.layout().signed();
            (
                if is_signed { NumberKind::Signed } else { NumberKind::Unsigned },
                integer.byte_order(),
            )
        }
        Datatype::FloatingPoint(float) if is_ieee_754(float) => {
            (NumberKind::Float, float.byte_order())
        }
        // Booleans are stored as enumerations or bit fields of one byte.
        _ if size == 1 => (NumberKind::Unsigned, DatatypeByteOrder::LittleEndian),
        _ => return Ok(None),
    };
    Ok(match byte_order {
        DatatypeByteOrder::LittleEndian => ElementType::new(kind, size, false),
        DatatypeByteOrder::BigEndian => ElementType::new(kind, size, true),
        DatatypeByteOrder::Vax => None,
    })
}

fn is_ieee_754(float: FloatingPointType) -> bool {
    let byte_order = float.byte_order();
    float == FloatingPointType::ieee754_binary64(byte_order)
        || float == FloatingPointType::ieee754_binary32(byte_order)
        || (float.size().get() == 2 && float.layout().exponent_size() == HALF_EXPONENT_BITS)
}
