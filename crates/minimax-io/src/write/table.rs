//! Writes CSV tables, with numbers at round-trip precision and text escaped against formulas.

use std::io::{self, Write};

use crate::formula::escape_formula;

/// One cell of a table.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// A count or an index.
    Count(usize),
    /// A finite number, or `None` for an empty cell.
    Number(Option<f64>),
    /// A string, which is written through [`escape_formula`].
    Text(&'a str),
}

/// Writes a table with the column names `header` to `output`.
///
/// # Errors
///
/// Fails if a number is not finite, if one of `rows` differs in length from `header`, or if writing
/// fails.
pub fn write_csv<'a>(
    output: &mut dyn Write,
    header: &[&str],
    rows: impl Iterator<Item = impl IntoIterator<Item = Cell<'a>>>,
) -> io::Result<()> {
    let mut writer = CsvWriter::new(output, header)?;
    for row in rows {
        writer.write_row(row)?;
    }
    writer.finish()
}

/// An incremental form of [`write_csv`], for cells that borrow from a temporary row.
pub struct CsvWriter<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    /// A buffer that is reused for each row.
    record: csv::ByteRecord,
}

impl<'a> CsvWriter<'a> {
    /// Starts a table on `output`, and writes the column names `header`.
    ///
    /// # Errors
    ///
    /// Fails if writing fails.
    pub fn new(output: &'a mut dyn Write, header: &[&str]) -> io::Result<Self> {
        let mut writer =
            Self { writer: csv::Writer::from_writer(output), record: csv::ByteRecord::new() };
        writer.write_row(header.iter().copied().map(Cell::Text))?;
        Ok(writer)
    }

    /// Writes `cells` as the next row.
    ///
    /// # Errors
    ///
    /// Fails if a number is not finite, if the row differs in length from the header, or if writing
    /// fails.
    pub fn write_row<'cell>(
        &mut self,
        cells: impl IntoIterator<Item = Cell<'cell>>,
    ) -> io::Result<()> {
        let record = &mut self.record;
        record.clear();
        for cell in cells {
            match cell {
                Cell::Count(count) => {
                    record.push_field(itoa::Buffer::new().format(count).as_bytes())
                }
                Cell::Number(None) => record.push_field(b""),
                Cell::Number(Some(number)) => {
                    check_finite(number)?;
                    // Adding 0 converts −0 to 0.
                    record.push_field(zmij::Buffer::new().format_finite(number + 0.0).as_bytes());
                }
                Cell::Text(text) => record.push_field(escape_formula(text).as_bytes()),
            }
        }
        Ok(self.writer.write_byte_record(record)?)
    }

    /// Flushes the buffered rows.
    ///
    /// # Errors
    ///
    /// Fails if writing fails.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Rejects NaN and infinity, which no output file may contain.
#[inline]
pub(super) fn check_finite(value: f64) -> io::Result<()> {
    if value.is_finite() { Ok(()) } else { Err(io::Error::other(format!("a result is {value}"))) }
}
