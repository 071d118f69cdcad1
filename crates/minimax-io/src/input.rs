//! The inputs of the table readers: files, and arrays in memory.

use std::path::Path;

use crate::buffer::{CHUNK_LENGTH, ElementBuffer};
use crate::error::kind::ReadErrorKind;
use crate::numpy::dtype::parse_element_type;
use crate::raw_array::{RawArray, count_elements};
use crate::sparse::SparseValues;

/// A value that a table can be read from: any path type, or an [`Array`].
pub trait Input {
    /// Returns the path or the array to read.
    fn as_source(&self) -> InputSource<'_>;
}

/// A borrowed [`Input`].
#[derive(Clone, Copy, Debug)]
pub enum InputSource<'a> {
    /// A file, or standard input if the path is `-`.
    Path(&'a Path),
    /// An array in memory.
    Array(&'a Array<'a>),
}

/// A dense or sparse matrix in the memory layout of NumPy or SciPy.
///
/// Each column is a variable, unless [`ReadOptions::variables`](crate::ReadOptions::variables) says
/// otherwise.
#[derive(Clone, Debug)]
pub struct Array<'a> {
    /// The bytes of all elements of a dense matrix, or of the stored values of a sparse one.
    pub data: &'a [u8],
    /// The element type as a NumPy type string, such as `<f8`.
    pub dtype: &'a str,
    /// The row count and the column count.
    pub shape: [usize; 2],
    /// Whether the layout is Fortran order or CSC; otherwise it is C order or CSR.
    pub column_major: bool,
    /// The indices of a sparse matrix, or `None` for a dense one.
    pub compressed: Option<CompressedIndices<'a>>,
    /// The column names. They are ignored unless there is one per column.
    pub column_names: Option<Vec<String>>,
}

/// The index arrays of a CSR or CSC matrix.
#[derive(Clone, Copy, Debug)]
pub struct CompressedIndices<'a> {
    /// The offset of the first entry of each row (CSR) or column (CSC), then the entry count.
    pub indptr: &'a [usize],
    /// The column (CSR) or row (CSC) of each entry.
    pub indices: &'a [u32],
}

impl<P: AsRef<Path>> Input for P {
    fn as_source(&self) -> InputSource<'_> {
        InputSource::Path(self.as_ref())
    }
}

impl Input for Array<'_> {
    fn as_source(&self) -> InputSource<'_> {
        InputSource::Array(self)
    }
}

impl Input for InputSource<'_> {
    fn as_source(&self) -> InputSource<'_> {
        *self
    }
}

impl<'a> InputSource<'a> {
    /// Returns the path that identifies this input in messages.
    pub(crate) fn get_display_path(self) -> &'a Path {
        match self {
            Self::Path(path) => path,
            Self::Array(_) => Path::new("the data"),
        }
    }
}

impl Array<'_> {
    /// Decodes the elements, in parallel.
    pub(crate) fn to_raw_array(&self) -> Result<RawArray, ReadErrorKind> {
        let element_type = parse_element_type(self.dtype)?;
        let element_count = self.data.len() / element_type.size;
        let values = ElementBuffer::from_chunks(element_count, CHUNK_LENGTH, |range| {
            let mut bytes = &self.data[range.start * element_type.size..];
            element_type.read_elements(&mut bytes, range.len())
        })?;
        let array = match self.compressed {
            Some(CompressedIndices { indptr, indices }) => {
                let sparse = SparseValues { shape: self.shape, values, is_logical: false };
                sparse.build_compressed(self.column_major, indptr, indices)?
            }
            None if element_count == count_elements(&self.shape)? => {
                RawArray::from_dense(values, self.shape.into(), self.column_major)
            }
            None => return Err(ReadErrorKind::Truncated),
        };
        Ok(array.with_column_names(self.column_names.clone()))
    }
}
