//! Splits text into records, and records into cells.

use std::ops::Range;

use csv::ByteRecord;

use super::token;

/// The head of a table, from which its layout is detected, has at least this many rows.
pub(crate) const MIN_HEAD_ROWS: usize = 12;

/// Beyond [`MIN_HEAD_ROWS`], the head ends at this many rows or cells.
const MAX_HEAD_ROWS: usize = 200;
const MAX_HEAD_CELLS: usize = 50_000;

/// The single-byte separators, in order of priority.
const SEPARATOR_BYTES: &[u8] = b"\t;,|";

/// The separator between the cells of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    Byte(u8),
    /// One or more spaces.
    Spaces,
    /// No separator: each digit is a cell.
    Digits,
}

impl Separator {
    /// Returns the separator that splits at least half of the first lines of `text`.
    pub fn detect(text: &[u8]) -> Self {
        let holds_for_majority = |separator: Self, predicate: fn(&Record) -> bool| {
            let results: Vec<bool> = RecordReader::new(text, separator)
                .take_head()
                .filter(|record| !record.is_comment())
                .map(|record| predicate(&record))
                .collect();
            2 * results.iter().filter(|&&result| result).count() >= results.len()
        };
        for &byte in SEPARATOR_BYTES {
            if memchr::memchr(byte, text).is_some()
                && holds_for_majority(Self::Byte(byte), |record| record.cells.len() > 1)
            {
                return Self::Byte(byte);
            }
        }
        let is_digit_row =
            |record: &Record| record.cells.len() == 1 && is_digit_string(&record.cells[0]);
        if holds_for_majority(Self::Spaces, is_digit_row) { Self::Digits } else { Self::Spaces }
    }

    /// Returns whether a comma in a cell can be a decimal separator.
    pub fn allows_decimal_comma(self) -> bool {
        self != Self::Byte(b',')
    }

    fn create_reader(self, text: &[u8]) -> csv::Reader<&[u8]> {
        let delimiter = if let Self::Byte(byte) = self { byte } else { b' ' };
        csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text)
    }
}

/// Returns whether `cell` is two or more digits.
fn is_digit_string(cell: &[u8]) -> bool {
    cell.len() > 1 && cell.iter().all(u8::is_ascii_digit)
}

/// One row of a table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub cells: ByteRecord,
    /// The byte offset in its block.
    pub offset: usize,
    /// The index of its first line in its block, from 0.
    pub line_index: usize,
}

impl Record {
    pub fn is_comment(&self) -> bool {
        self.cells.get(0).is_some_and(token::is_comment)
    }

    /// Returns the number of cells, excluding trailing blank ones.
    pub fn count_used_cells(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !token::is_blank(&self.cells[column]))
            .map_or(0, |column| column + 1)
    }

    /// Returns whether the record has `column_count` cells, followed only by blank ones.
    pub fn has_column_count(&self, column_count: usize) -> bool {
        self.cells.len() >= column_count && self.count_used_cells() <= column_count
    }

    /// Returns each cell as a trimmed string.
    pub fn parse_names(&self) -> Vec<String> {
        self.cells.iter().map(token::parse_name).collect()
    }
}

/// Reads the non-blank records of a block.
pub(crate) struct RecordReader<'a> {
    text: &'a [u8],
    separator: Separator,
    reader: csv::Reader<&'a [u8]>,
    /// The range of `text` that `reader` reads.
    window: Range<usize>,
    scratch: ByteRecord,
    /// The byte offset and line index of the previous record.
    previous_offset: usize,
    previous_line_index: usize,
}

impl<'a> RecordReader<'a> {
    pub fn new(text: &'a [u8], separator: Separator) -> Self {
        Self {
            text,
            separator,
            reader: separator.create_reader(text),
            window: 0..text.len(),
            scratch: ByteRecord::new(),
            previous_offset: 0,
            previous_line_index: 0,
        }
    }

    /// Reads the next record into `record`, reusing its buffer. Returns `false` at the end.
    pub fn read_record(&mut self, record: &mut Record) -> bool {
        loop {
            let start = self.get_offset();
            // Reading bytes from memory with a flexible cell count cannot fail.
            if !self.reader.read_byte_record(&mut record.cells).unwrap_or(false) {
                if self.window.end == self.text.len() {
                    return false;
                }
                self.set_window(self.window.end..self.text.len());
                continue;
            }
            if !matches!(self.separator, Separator::Byte(_)) {
                self.resplit_cells(&mut record.cells);
            }
            let end = self.get_offset();
            let leading_terminators =
                self.text[start..end].iter().take_while(|byte| b"\r\n".contains(byte));
            record.offset = start + leading_terminators.count();
            let raw_text = self.text[record.offset..end].trim_ascii_end();
            // An unmatched quote, in a comment for example, must not consume the following lines.
            if let Some(line_length) = memchr::memchr2(b'\n', b'\r', raw_text)
                && (record.is_comment() || count_quotes(raw_text) % 2 == 1)
            {
                self.set_window(record.offset..record.offset + line_length);
            } else if record.count_used_cells() > 0 {
                self.previous_line_index +=
                    count_line_ends(&self.text[self.previous_offset..record.offset]);
                self.previous_offset = record.offset;
                record.line_index = self.previous_line_index;
                return true;
            }
        }
    }

    /// Iterates over the head of the table: enough records to detect its layout.
    pub fn take_head(self) -> impl Iterator<Item = Record> {
        let mut row_count = 0;
        let mut cell_count = 0;
        self.take_while(move |record| {
            if !record.is_comment() {
                row_count += 1;
                cell_count += record.cells.len();
            }
            row_count <= MIN_HEAD_ROWS
                || (row_count <= MAX_HEAD_ROWS && cell_count <= MAX_HEAD_CELLS)
        })
    }

    /// Returns the offset in `text` of the next unread byte.
    fn get_offset(&self) -> usize {
        self.window.start + self.reader.position().byte() as usize
    }

    fn set_window(&mut self, window: Range<usize>) {
        self.reader = self.separator.create_reader(&self.text[window.clone()]);
        self.window = window;
    }

    /// Removes the empty cells between consecutive spaces, and splits digit strings if required.
    fn resplit_cells(&mut self, cells: &mut ByteRecord) {
        self.scratch.clear();
        for cell in cells.iter().filter(|cell| !cell.is_empty()) {
            if self.separator == Separator::Digits && is_digit_string(cell) {
                self.scratch.extend(cell.chunks(1));
            } else {
                self.scratch.push_field(cell);
            }
        }
        std::mem::swap(cells, &mut self.scratch);
    }
}

impl Iterator for RecordReader<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let mut record = Record::default();
        self.read_record(&mut record).then_some(record)
    }
}

pub(super) fn count_quotes(text: &[u8]) -> usize {
    memchr::memchr_iter(b'"', text).count()
}

/// Counts the line terminators in `text`, which may be LF, CRLF or CR.
pub(super) fn count_line_ends(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count().max(memchr::memchr_iter(b'\r', text).count())
}
