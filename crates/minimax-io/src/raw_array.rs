//! The output of every format's reader: elements in storage order, with their layout and metadata.

use crate::buffer::ElementBuffer;
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::options::Axis;
use crate::warning::ReadWarning;

/// An array as its file stores it, before orientation, selection and coding.
pub(crate) struct RawArray {
    pub storage: Storage,
    /// The sizes of two or three axes.
    pub shape: Vec<usize>,
    /// Whether the first index varies fastest.
    pub column_major: bool,
    /// Whether the format has no convention of variables in columns, so the user must give the
    /// axis.
    pub requires_orientation: bool,
    /// The variables' names, if the file has them or the reader has already selected variables.
    pub variable_names: Option<VariableNames>,
    /// Each sample's group if the options name a group column, else each state's label, or empty.
    pub sample_labels: Vec<String>,
    /// Each sample's name if the request keeps them, or empty.
    pub row_names: Vec<String>,
    /// The header of a text table with variables in rows. The options may refer to these names too.
    pub column_headers: Vec<String>,
    /// The line number of each row of a text table. Empty for other formats.
    pub line_numbers: Vec<usize>,
    pub warnings: Vec<ReadWarning>,
}

/// The elements of a [`RawArray`].
pub(crate) enum Storage {
    Dense(ElementBuffer),
    /// Entries with the same index are summed, or combined by maximum if `is_logical`.
    Sparse {
        entries: Vec<SparseEntry>,
        is_logical: bool,
    },
}

/// A stored element of a sparse array.
#[derive(Clone, Copy)]
pub(crate) struct SparseEntry {
    /// The linear index in the equivalent dense array.
    pub index: usize,
    pub value: f64,
}

/// The names along one axis of a [`RawArray`].
pub(crate) struct VariableNames {
    pub names: Vec<String>,
    pub axis: Axis,
    /// Whether the file gives the names; otherwise they are indices.
    pub is_explicit: bool,
    /// Whether the reader has already applied the request's selection of variables.
    pub is_selected: bool,
}

/// Returns the default names of `variable_count` variables: their indices, from 0.
pub(crate) fn make_index_names(variable_count: usize) -> Vec<String> {
    (0..variable_count).map(|index| index.to_string()).collect()
}

/// Returns the number of elements of an array of `shape`.
///
/// Fails unless the array has two or three axes, and the count is positive and does not overflow.
pub(crate) fn count_elements(shape: &[usize]) -> Result<usize, ReadErrorKind> {
    if !(2..=3).contains(&shape.len()) {
        return Err(ReadErrorKind::InvalidAxisCount { shape: shape.into() });
    }
    match shape.iter().try_fold(1_usize, |product, &size| product.checked_mul(size)) {
        Some(0) => Err(ReadErrorKind::NoTable),
        Some(element_count) => Ok(element_count),
        None => Err(Corruption::ShapeOverflow { shape: shape.into() }.into()),
    }
}

impl RawArray {
    /// Creates an array without names or labels.
    pub fn new(storage: Storage, shape: Vec<usize>, column_major: bool) -> Self {
        Self {
            storage,
            shape,
            column_major,
            requires_orientation: false,
            variable_names: None,
            sample_labels: Vec::new(),
            row_names: Vec::new(),
            column_headers: Vec::new(),
            line_numbers: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Creates a dense array without names or labels.
    pub fn from_dense(elements: ElementBuffer, shape: Vec<usize>, column_major: bool) -> Self {
        Self::new(Storage::Dense(elements), shape, column_major)
    }

    /// Sets the column names. `names` is ignored unless it has one name per column.
    pub fn with_column_names(self, names: Option<Vec<String>>) -> Self {
        let variable_names =
            names.filter(|names| Some(&names.len()) == self.shape.last()).map(|names| {
                VariableNames { names, axis: Axis::Columns, is_explicit: true, is_selected: false }
            });
        Self { variable_names, ..self }
    }
}
