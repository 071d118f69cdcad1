//! Descriptions of the named arrays in a container file: MAT, `.npz` or HDF5.

use std::fmt;

use crate::display::{format_excerpt, format_shape};

/// The maximum number of entries that a message lists.
const MAX_LISTED_ENTRIES: usize = 20;

/// A named array in a container file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayEntry {
    /// The name that selects it, including the names of enclosing groups or structs.
    pub name: String,
    /// Its element type and shape.
    pub content: ArrayContent,
}

/// The element type of an [`ArrayEntry`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArrayContent {
    /// Real numbers or booleans.
    Numeric {
        /// The size of each axis.
        shape: Vec<usize>,
    },
    /// Strings.
    Text,
    /// A type that cannot be read.
    Unsupported(UnsupportedType),
}

/// An array type that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message is its documentation")]
pub enum UnsupportedType {
    #[error("a cell array")]
    CellArray,
    #[error("an array of structs")]
    StructArray,
    #[error("an object")]
    Object,
    #[error("complex numbers")]
    Complex,
    #[error("records or complex numbers")]
    Compound,
    #[error("categories")]
    Enumeration,
    #[error("values of a non-numeric type")]
    NonNumeric,
    #[error("a pandas table or frame of mixed types")]
    MixedFrame,
    #[error("an array of records")]
    Records,
    #[error("a pickled array of Python objects")]
    Pickled,
    #[error("an array of type {}", format_excerpt(dtype))]
    NumpyType { dtype: String },
}

impl ArrayContent {
    pub(crate) fn is_numeric(&self) -> bool {
        matches!(self, Self::Numeric { .. })
    }

    /// Returns whether the array is numeric, with at least two axes of size above 1. This excludes
    /// scalars and vectors, such as a frame rate or timestamps.
    pub(crate) fn is_matrix(&self) -> bool {
        match self {
            Self::Numeric { shape } => shape.iter().filter(|&&size| size > 1).count() >= 2,
            _ => false,
        }
    }
}

impl fmt::Display for ArrayEntry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let description = match &self.content {
            ArrayContent::Numeric { shape } => format_shape(shape),
            ArrayContent::Text => "text".into(),
            ArrayContent::Unsupported(array_type) => format!("{array_type}, which cannot be read"),
        };
        write!(formatter, "`{}` ({description})", format_excerpt(&self.name))
    }
}

/// Lists up to [`MAX_LISTED_ENTRIES`] of `entries`, with the matrices first.
pub(crate) fn format_entries(entries: &[ArrayEntry]) -> String {
    let mut sorted_entries: Vec<&ArrayEntry> = entries.iter().collect();
    sorted_entries.sort_by_key(|entry| !entry.content.is_matrix());
    sorted_entries.truncate(MAX_LISTED_ENTRIES);
    let list = sorted_entries.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match entries.len() - sorted_entries.len() {
        0 => list,
        omitted_count => format!("{list} and {omitted_count} more"),
    }
}
