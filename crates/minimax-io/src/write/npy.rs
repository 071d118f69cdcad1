//! Writes the header of a `.npy` array.

use std::io::{self, Write};

use crate::numpy::npy::SIGNATURE;

const FORMAT_VERSION: [u8; 2] = [1, 0];

/// The length of the padded dictionary with its newline, which makes the data start at byte 128.
const DICTIONARY_BYTES: u16 = 118;

/// Writes the header of a C-order array of `shape`, whose NumPy type string is `dtype`.
pub(super) fn write_npy_header(
    output: &mut dyn Write,
    dtype: &str,
    shape: &[usize],
) -> io::Result<()> {
    let sizes = match shape {
        // A Python tuple of one element needs a trailing comma.
        [length] => format!("{length},"),
        _ => shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    };
    let dictionary =
        format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sizes}), }}");
    output.write_all(SIGNATURE)?;
    output.write_all(&FORMAT_VERSION)?;
    output.write_all(&DICTIONARY_BYTES.to_le_bytes())?;
    writeln!(output, "{dictionary:width$}", width = usize::from(DICTIONARY_BYTES) - 1)
}
