//! Writes samples as a SciPy sparse matrix, with an additional array of column names.

use std::io::{self, Cursor, Write};

use bytemuck::cast_slice;
use maxent_core::{Dataset, Values, bits};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::npy::write_npy_header;
use crate::numpy::npz::NAMES_ARRAY;

/// The fastest Deflate level.
const COMPRESSION_LEVEL: i64 = 1;

/// A member larger than this is written with ZIP64 extensions.
const MAX_ZIP32_BYTES: usize = 1 << 31;

/// Writes `data` to `output` as a CSC matrix with one row per sample, for `scipy.sparse.load_npz`.
///
/// Binary data is written as 0 and 1. `numpy.load(path)["names"]` gives the column names.
///
/// # Errors
///
/// Fails if the sample count exceeds `i32::MAX`, or if writing fails.
pub fn write_sparse_npz(output: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let (variable_count, sample_count) = data.values().shape();
    i32::try_from(sample_count).map_err(io::Error::other)?;
    let mut indptr = vec![0_i64];
    let mut indices = Vec::<i32>::new();
    let mut real_values = Vec::<f64>::new();
    for variable in 0..variable_count {
        match data.values() {
            Values::Binary(samples, _) => {
                bits::for_each_set_bit(samples.row(variable), |sample| indices.push(sample as i32));
            }
            Values::Real(samples) => {
                for (sample, &value) in samples.row(variable).iter().enumerate() {
                    if value != 0.0 {
                        indices.push(sample as i32);
                        real_values.push(value);
                    }
                }
            }
        }
        indptr.push(indices.len() as i64);
    }
    let name_length =
        data.names().iter().map(|name| name.chars().count()).max().unwrap_or(0).max(1);
    let padded_names: Vec<u32> = data
        .names()
        .iter()
        .flat_map(|name| name.chars().map(u32::from).chain(std::iter::repeat(0)).take(name_length))
        .collect();

    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut write_member = |name: &str, dtype: &str, shape: &[usize], bytes: &[u8]| {
        let options = SimpleFileOptions::default()
            .compression_level(Some(COMPRESSION_LEVEL))
            .large_file(bytes.len() > MAX_ZIP32_BYTES);
        archive.start_file(format!("{name}.npy"), options)?;
        write_npy_header(&mut archive, dtype, shape)?;
        archive.write_all(bytes)
    };
    let entry_count = indices.len();
    write_member("format", "|S3", &[], b"csc")?;
    write_member("shape", "<i8", &[2], cast_slice(&[sample_count as i64, variable_count as i64]))?;
    write_member("indptr", "<i8", &[indptr.len()], cast_slice(&indptr))?;
    write_member("indices", "<i4", &[entry_count], cast_slice(&indices))?;
    if real_values.is_empty() {
        // With 32 bits, SciPy's matrix products do not overflow.
        write_member("data", "<i4", &[entry_count], cast_slice(&vec![1_i32; entry_count]))?;
    } else {
        write_member("data", "<f8", &[entry_count], cast_slice(&real_values))?;
    }
    write_member(
        NAMES_ARRAY,
        &format!("<U{name_length}"),
        &[variable_count],
        cast_slice(&padded_names),
    )?;
    output.write_all(archive.finish()?.get_ref())
}
