//! Writes large arrays of samples and square matrices, formatting chunks of rows in parallel.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use maxent_core::{BinarySamples, Coding, Dataset, Monitor, RealSamples, Values, bits};
use rayon::prelude::*;

use super::npy::write_npy_header;
use super::table::check_finite;
use crate::formula::escape_formula;

/// The approximate number of elements that one thread formats at a time.
const CHUNK_ELEMENTS: usize = 1 << 19;

// NumPy's type strings.
const INT8_DTYPE: &str = "|i1";
const FLOAT64_DTYPE: &str = "<f8";

/// A file format for a dense array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayFormat {
    /// Comma-separated values, with a header of names.
    Csv,
    /// A NumPy array of `float64`, or of `int8` for binary data whose two values fit that type.
    Npy,
}

/// A first CSV column that labels the rows.
#[derive(Clone, Copy)]
struct LabelColumn<'a> {
    name: &'a str,
    labels: &'a [String],
}

impl ArrayFormat {
    /// Returns the format for the extension of `path`, in any letter case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "npy" => Some(Self::Npy),
            _ => None,
        }
    }

    /// Writes `data` to `output`, with one row per sample. Binary data keeps its coding.
    ///
    /// In CSV, real-valued data starts with a column of its row names, state labels or groups,
    /// whichever of these it has first.
    ///
    /// # Errors
    ///
    /// Fails if a value is not finite, if `monitor` cancels the job, or if writing fails.
    pub fn write_samples(
        self,
        output: &mut dyn Write,
        data: &Dataset,
        monitor: &dyn Monitor,
    ) -> io::Result<()> {
        let shape = [data.sample_count(), data.variable_count()];
        match data.values() {
            Values::Binary(samples, coding) => {
                let dtype = if is_int8_coding(*coding) { INT8_DTYPE } else { FLOAT64_DTYPE };
                self.write_header(output, None, data.names(), dtype, shape)?;
                write_chunks(output, shape, monitor, |rows| {
                    Ok(self.format_binary_rows(samples, *coding, rows))
                })
            }
            Values::Real(samples) => {
                let label_column = find_label_column(data);
                self.write_header(output, label_column, data.names(), FLOAT64_DTYPE, shape)?;
                write_chunks(output, shape, monitor, |rows| {
                    self.format_real_rows(rows, label_column, |sample| iter_sample(samples, sample))
                })
            }
        }
    }

    /// Writes a square matrix over the variables `names` to `output`. `compute_row` returns the row
    /// with a given index. In CSV, the first column names the rows.
    ///
    /// # Errors
    ///
    /// Fails if a value is not finite, if `monitor` cancels the job, or if writing fails.
    pub fn write_matrix(
        self,
        output: &mut dyn Write,
        names: &[String],
        compute_row: &(dyn Fn(usize) -> Vec<f64> + Sync),
        monitor: &dyn Monitor,
    ) -> io::Result<()> {
        let shape = [names.len(); 2];
        let label_column = Some(LabelColumn { name: "", labels: names });
        self.write_header(output, label_column, names, FLOAT64_DTYPE, shape)?;
        write_chunks(output, shape, monitor, |rows| {
            self.format_real_rows(rows, label_column, compute_row)
        })
    }

    fn write_header(
        self,
        output: &mut dyn Write,
        label_column: Option<LabelColumn>,
        names: &[String],
        dtype: &str,
        shape: [usize; 2],
    ) -> io::Result<()> {
        match self {
            Self::Csv => {
                let label_name = label_column.map(|column| column.name);
                let header = label_name.into_iter().chain(names.iter().map(String::as_str));
                writeln!(output, "{}", header.map(quote_name).collect::<Vec<_>>().join(","))
            }
            Self::Npy => write_npy_header(output, dtype, &shape),
        }
    }

    /// Formats `rows`, whose values `get_values` returns by row index.
    fn format_real_rows<Row: IntoIterator<Item = f64>>(
        self,
        rows: Range<usize>,
        label_column: Option<LabelColumn>,
        get_values: impl Fn(usize) -> Row,
    ) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut number_buffer = zmij::Buffer::new();
        for row in rows {
            if self == Self::Csv
                && let Some(column) = label_column
            {
                write!(bytes, "{},", quote_name(&column.labels[row]))?;
            }
            for value in get_values(row) {
                check_finite(value)?;
                match self {
                    Self::Npy => bytes.extend_from_slice(&value.to_le_bytes()),
                    Self::Csv => {
                        bytes
                            .extend_from_slice(number_buffer.format_finite(value + 0.0).as_bytes());
                        bytes.push(b',');
                    }
                }
            }
            self.terminate_row(&mut bytes);
        }
        Ok(bytes)
    }

    /// Formats the samples in `rows`, which must start at a multiple of 64.
    fn format_binary_rows(
        self,
        samples: &BinarySamples,
        coding: Coding,
        rows: Range<usize>,
    ) -> Vec<u8> {
        let level_bytes = [coding.silent, coding.active].map(|level| match self {
            Self::Csv => format!("{level},").into_bytes(),
            Self::Npy if is_int8_coding(coding) => (level as i8).to_le_bytes().to_vec(),
            Self::Npy => level.to_le_bytes().to_vec(),
        });
        let mut bytes = Vec::new();
        let mut words = Vec::new();
        for sample in rows {
            if sample % 64 == 0 {
                words = (0..samples.variables())
                    .map(|variable| samples.row(variable)[sample / 64])
                    .collect();
            }
            let states = words.iter().map(|&word| bits::get_bit(&[word], sample % 64));
            // Levels of one or two bytes are the common cases, and are specialised for speed.
            match [level_bytes[0].as_slice(), level_bytes[1].as_slice()] {
                [&[silent], &[active]] => {
                    bytes.extend(states.map(|is_active| if is_active { active } else { silent }));
                }
                [&[silent, comma], &[active, _]] => {
                    bytes
                        .extend(states.flat_map(|is_active| {
                            [if is_active { active } else { silent }, comma]
                        }));
                }
                _ => {
                    for is_active in states {
                        bytes.extend_from_slice(&level_bytes[usize::from(is_active)]);
                    }
                }
            }
            self.terminate_row(&mut bytes);
        }
        bytes
    }

    /// In CSV, replaces the comma after a row's last cell with a newline.
    fn terminate_row(self, bytes: &mut [u8]) {
        if self == Self::Csv
            && let Some(last_byte) = bytes.last_mut()
        {
            *last_byte = b'\n';
        }
    }
}

fn is_int8_coding(coding: Coding) -> bool {
    [coding.silent, coding.active].iter().all(|&level| f64::from(level as i8) == level)
}

fn iter_sample(samples: &RealSamples, sample: usize) -> impl Iterator<Item = f64> {
    (0..samples.variables()).map(move |variable| samples.row(variable)[sample])
}

/// Returns the first list in the metadata of `data` that has one label per sample.
fn find_label_column(data: &Dataset) -> Option<LabelColumn<'_>> {
    let metadata = &data.metadata;
    [
        LabelColumn { name: "row", labels: &metadata.row_names },
        LabelColumn { name: "state", labels: &metadata.state_labels },
        LabelColumn { name: "state", labels: &metadata.groups },
    ]
    .into_iter()
    .find(|column| column.labels.len() == data.sample_count())
}

/// Quotes `name` unconditionally, so that a reader can distinguish a numeric name from a value.
fn quote_name(name: &str) -> String {
    format!("\"{}\"", escape_formula(name).replace('"', "\"\""))
}

/// Writes the bytes that `format_rows` returns for consecutive row ranges of an array. Each range
/// starts at a multiple of 64.
fn write_chunks(
    output: &mut dyn Write,
    [row_count, column_count]: [usize; 2],
    monitor: &dyn Monitor,
    format_rows: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    let chunk_rows = (CHUNK_ELEMENTS / column_count.max(1)).max(1).next_multiple_of(64);
    let chunk_starts: Vec<usize> = (0..row_count).step_by(chunk_rows).collect();
    monitor.begin_stage("writing", chunk_starts.len() as u64);
    for batch in chunk_starts.chunks(rayon::current_num_threads()) {
        if monitor.should_stop() {
            return Err(io::Error::other("interrupted"));
        }
        let chunks: Vec<_> = batch
            .par_iter()
            .map(|&start| format_rows(start..row_count.min(start + chunk_rows)))
            .collect();
        for chunk in chunks {
            output.write_all(&chunk?)?;
        }
        monitor.advance_progress(batch.len() as u64);
    }
    Ok(())
}
