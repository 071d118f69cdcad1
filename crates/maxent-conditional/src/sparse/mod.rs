//! Sparse vectors and matrices, and the kernel that multiplies them by dense matrices.

mod matrix;
mod real;
mod vector;

pub(crate) use self::matrix::CompressedMatrix;
pub(crate) use self::real::Real;
pub(crate) use self::vector::SparseVector;
