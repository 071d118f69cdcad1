//! Helpers that the tests share.

pub mod assertions;
pub mod binary_data;
pub mod directory;
pub mod fixtures;
pub mod gaussian_data;
pub mod paths;
pub mod recorded_run;
pub mod summary;
