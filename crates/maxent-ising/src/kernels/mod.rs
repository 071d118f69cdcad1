//! SIMD kernels and their data layouts, shared by several engines.

pub(crate) mod adjacency;
pub(crate) mod lanes;
pub(crate) mod zeta_transform;
