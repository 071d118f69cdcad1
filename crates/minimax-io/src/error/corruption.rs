//! The ways in which a file can violate its format.

use crate::display::{format_excerpt, format_shape};

/// An inconsistency in the structure of a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message is its documentation")]
pub enum Corruption {
    /// A decoding library failed, with the message `reason`.
    #[error("{}", format_excerpt(reason))]
    Decoder { reason: String },
    #[error("its zip archive is incomplete")]
    IncompleteZip,
    #[error("its header declares {} elements", format_shape(shape))]
    ShapeOverflow { shape: Vec<usize> },
    #[error("its header declares {} cells for {entry_count} entries", format_shape(shape))]
    ExcessiveSparsity { shape: Vec<usize>, entry_count: usize },
    #[error("a sparse array's indices are out of order or out of range")]
    SparseIndices,
    #[error("its header declares a length of {byte_count} bytes")]
    NpyHeaderLength { byte_count: usize },
    #[error("its size line is malformed")]
    MatrixMarketSizeLine,
    #[error("its header declares a {symmetry} matrix of {}", format_shape(shape))]
    MatrixMarketShape { symmetry: String, shape: [usize; 2] },
    #[error("it has {actual} entries, but its header declares {expected}")]
    MatrixMarketEntryCount { expected: usize, actual: usize },
    #[error("an element has {byte_count} bytes, and the maximum is {max_byte_count}")]
    MatElementLength { byte_count: usize, max_byte_count: usize },
    #[error("an element has the unexpected data type {data_type}")]
    MatElementType { data_type: u32 },
    #[error("an array has {actual} elements, but its shape requires {expected}")]
    MatElementCount { expected: usize, actual: usize },
    #[error("a sparse array has {axis_count} axes")]
    MatSparseShape { axis_count: usize },
    #[error("a dataset declares {element_count:e} elements, more than the file can hold")]
    Hdf5ElementCount { element_count: f64 },
    #[error("the columns of its units table are inconsistent")]
    NwbUnitColumns,
}
