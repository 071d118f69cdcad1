//! The input of a job: numeric data sets and typed tables, with names and per-sample metadata.

pub(crate) mod coding;
pub(crate) mod column;
pub(crate) mod dataset;
pub(crate) mod frame;
pub(crate) mod metadata;
pub(crate) mod shape;
pub(crate) mod values;
