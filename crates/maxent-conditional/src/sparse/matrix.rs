//! A compressed sparse matrix.

use rustc_hash::FxHashMap;

use super::vector::SparseVector;

/// Offsets into the index and value arrays of a [`CompressedMatrix`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Offsets {
    index: usize,
    value: usize,
}

/// Sparse vectors of one length, stored contiguously as in the CSR and CSC layouts.
///
/// An indicator vector stores no values, and a dense vector stores no indices. A borrowed dense
/// vector is copied into `values`, which avoids one allocation per vector; an owned one is moved
/// into `owned_vectors`, which avoids a serial copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct CompressedMatrix {
    /// The end of each vector in `indices` and `values`.
    ends: Vec<Offsets>,
    indices: Vec<u32>,
    values: Vec<f64>,
    /// The vectors from [`Self::push_dense_vector`], by vector index.
    owned_vectors: FxHashMap<usize, Vec<f64>>,
    /// `0..vector_length`, used by every dense vector. Empty after [`Self::from_transpose`].
    dense_indices: Vec<u32>,
}

impl CompressedMatrix {
    /// Creates an empty matrix for vectors of `vector_length` elements.
    pub fn new(vector_length: usize) -> Self {
        Self { dense_indices: (0..vector_length as u32).collect(), ..Self::default() }
    }

    /// Creates the read-only transpose of `vectors`, which each have `vector_length` elements.
    pub fn from_transpose<'a>(
        vectors: impl Iterator<Item = SparseVector<'a>> + Clone,
        vector_length: usize,
    ) -> Self {
        // Counting sort: `cursors` holds the entry counts, then the next write offsets.
        let mut cursors = vec![0; vector_length];
        for vector in vectors.clone() {
            for &index in vector.indices {
                cursors[index as usize] += 1;
            }
        }
        let mut entry_count = 0;
        for cursor in &mut cursors {
            entry_count += std::mem::replace(cursor, entry_count);
        }
        let has_values = vectors.clone().any(|vector| !vector.is_indicator());
        let mut indices = vec![0; entry_count];
        let mut values = vec![0.0; if has_values { entry_count } else { 0 }];
        for (vector_index, vector) in (0..).zip(vectors) {
            for (index, value) in vector.iter_entries() {
                indices[cursors[index]] = vector_index;
                if let Some(element) = values.get_mut(cursors[index]) {
                    *element = value;
                }
                cursors[index] += 1;
            }
        }
        let ends = cursors
            .into_iter()
            .map(|end| Offsets { index: end, value: end.min(values.len()) })
            .collect();
        Self { ends, indices, values, ..Self::default() }
    }

    /// Returns the number of vectors.
    pub fn vector_count(&self) -> usize {
        self.ends.len()
    }

    /// Returns the length that was passed to [`Self::new`].
    pub fn vector_length(&self) -> usize {
        self.dense_indices.len()
    }

    /// Returns the vector whose elements are all 1.
    pub fn get_ones_vector(&self) -> SparseVector<'_> {
        SparseVector::from_indices(&self.dense_indices)
    }

    /// Returns the vector at `index`.
    #[inline(always)]
    pub fn get_vector(&self, index: usize) -> SparseVector<'_> {
        let start = if index == 0 { Offsets::default() } else { self.ends[index - 1] };
        let end = self.ends[index];
        if start == end
            && let Some(values) = self.owned_vectors.get(&index)
        {
            return SparseVector { indices: &self.dense_indices, values };
        }
        let indices = &self.indices[start.index..end.index];
        let values = &self.values[start.value..end.value];
        let is_dense = indices.len() < values.len();
        SparseVector { indices: if is_dense { &self.dense_indices } else { indices }, values }
    }

    /// Iterates over the vectors.
    pub fn iter_vectors(&self) -> impl Iterator<Item = SparseVector<'_>> + Clone {
        (0..self.vector_count()).map(|index| self.get_vector(index))
    }

    /// Appends a copy of `vector`.
    pub fn push_vector(&mut self, vector: SparseVector) {
        if vector.values.len() != self.vector_length() {
            self.indices.extend_from_slice(vector.indices);
        }
        self.values.extend_from_slice(vector.values);
        self.ends.push(Offsets { index: self.indices.len(), value: self.values.len() });
    }

    /// Appends a dense vector without copying its `values`.
    pub fn push_dense_vector(&mut self, values: Vec<f64>) {
        self.owned_vectors.insert(self.vector_count(), values);
        self.push_vector(SparseVector::default());
    }
}
