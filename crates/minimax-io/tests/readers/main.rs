//! Tests of the readers and writers, on files that the tests generate.

mod arrays;
mod mat_builder;
mod metadata;
mod sparse;
mod support;
mod text;
#[cfg(feature = "spreadsheets")]
mod workbook;
mod write;
