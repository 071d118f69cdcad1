//! The scalar type of the sparse kernels.

use std::ops::{Add, AddAssign, Mul, Sub};

/// `f64`, or `f32` where a product may be approximate and is limited by memory bandwidth.
pub(crate) trait Real:
    bytemuck::Pod
    + Default
    + Send
    + Sync
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + AddAssign
{
    /// Rounds `value` to this precision.
    fn from_f64(value: f64) -> Self;
}

impl Real for f64 {
    fn from_f64(value: f64) -> Self {
        value
    }
}

impl Real for f32 {
    fn from_f64(value: f64) -> Self {
        value as Self
    }
}
