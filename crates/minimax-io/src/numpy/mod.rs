//! Reads NumPy's file formats.

pub(crate) mod dtype;
pub(crate) mod npy;
pub(crate) mod npz;
