//! Lookup of a column's categories by name, and grouping of its rows by category.

use rustc_hash::FxHashMap;

use crate::sparse::{CompressedMatrix, SparseVector};

/// A map from category names to indices.
///
/// A name without an exact match is matched by its integer value, because one program writes `1.0`
/// or `TRUE` where another writes `1`.
#[derive(Clone, Debug)]
pub struct CategoryIndex(FxHashMap<String, usize>);

impl CategoryIndex {
    /// Creates the index of the category `names`.
    pub fn new(names: &[String]) -> Self {
        let normalized = names
            .iter()
            .zip(0..)
            .filter_map(|(name, index)| Some((normalize_integer(name)?, index)));
        // Exact names are inserted last, so that they take precedence.
        Self(normalized.chain(names.iter().cloned().zip(0..)).collect())
    }

    /// Returns the index of the category `name`, or `None` if it is unknown.
    pub fn find_category(&self, name: &str) -> Option<usize> {
        self.0.get(name).or_else(|| self.0.get(&normalize_integer(name)?)).copied()
    }
}

/// Rewrites a boolean, or an integer with the suffix `.0`, as a plain integer.
fn normalize_integer(name: &str) -> Option<String> {
    let integer: i64 = if name.eq_ignore_ascii_case("false") {
        0
    } else if name.eq_ignore_ascii_case("true") {
        1
    } else {
        name.strip_suffix(".0")?.parse().ok()?
    };
    Some(integer.to_string())
}

/// Returns the indicator vector of each category, given the category code of each row.
pub(crate) fn group_rows_by_category(codes: &[u32], category_count: usize) -> CompressedMatrix {
    let rows = codes.chunks(1).map(SparseVector::from_indices);
    CompressedMatrix::from_transpose(rows, category_count)
}
