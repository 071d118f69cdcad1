//! Counts of the samples in which each pair of variables is active.
//!
//! With many variables, the counts are computed one tile at a time and never stored. With few
//! variables or very many samples, the whole matrix is smaller than the data and is computed once.

pub(crate) mod cache;
pub(crate) mod matrix;
pub(crate) mod rows;
pub(crate) mod tile;
