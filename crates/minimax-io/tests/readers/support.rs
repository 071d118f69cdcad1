//! Helpers that read generated file contents.

use std::io::Write;

use maxent_core::Dataset;
use minimax_io::{Axis, Expected, ReadErrorKind, ReadOptions, read_dataset};
use tempfile::NamedTempFile;

/// Asserts that reading `content` with `options` fails with an error that matches `pattern`, and
/// whose message contains `fragment`.
macro_rules! assert_rejected {
    ($content:expr, $options:expr, $pattern:pat, $fragment:expr $(,)?) => {{
        let error = $crate::support::read_rows($content, $options).unwrap_err();
        std::assert_matches!(error, $pattern);
        assert!(error.to_string().contains($fragment), "{error}");
    }};
}

pub(crate) use assert_rejected;

pub fn create_file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

pub fn read_content(
    content: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> Result<Dataset, ReadErrorKind> {
    read_dataset(create_file(content).path(), options, Expected::default())
        .map_err(|error| error.kind)
}

/// Reads `content`, and returns one row per sample.
pub fn read_rows(
    content: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> Result<Vec<Vec<f64>>, ReadErrorKind> {
    read_content(content, options).map(|data| collect_rows(&data))
}

/// Returns the values of `data`, with one row per sample.
pub fn collect_rows(data: &Dataset) -> Vec<Vec<f64>> {
    let values = data.values().to_real();
    (0..data.sample_count())
        .map(|sample| {
            (0..data.variable_count()).map(|variable| values.row(variable)[sample]).collect()
        })
        .collect()
}

pub fn are_finite(rows: &[Vec<f64>]) -> bool {
    rows.iter().flatten().all(|value| value.is_finite())
}

pub fn make_axis_options(variables: Axis) -> ReadOptions {
    ReadOptions { variables: Some(variables), ..ReadOptions::default() }
}

pub fn to_strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
