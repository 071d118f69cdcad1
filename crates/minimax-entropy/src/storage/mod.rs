//! The model file, the output directory and other output files. This module knows no job.

pub(crate) mod arrays;
pub(crate) mod directory;
pub(crate) mod model_file;
pub(crate) mod paths;
pub(crate) mod report;
pub(crate) mod table;
