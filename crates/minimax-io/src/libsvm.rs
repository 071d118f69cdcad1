//! Reads the libsvm format: each line is a label, followed by `index:value` for each nonzero value.

use std::io::Read;

use maxent_core::{Column, Frame};
use rustc_hash::FxHashMap;

use crate::categories::Interner;
use crate::error::kind::ReadErrorKind;
use crate::error::line::LineError;
use crate::error::unsupported::UnsupportedInput;
use crate::limits::MAX_VARIABLES;
use crate::memory::check_memory;
use crate::options::{Axis, ReadOptions};
use crate::request::ReadRequest;
use crate::text::blocks::BlockReader;

/// The name of the label column. Every other column is named by its index in the file.
const LABEL_COLUMN: &str = "label";

/// A stored value.
struct Entry {
    /// The row index within its block.
    row: u32,
    index: u64,
    value: f64,
}

/// The rows of one block of lines.
#[derive(Default)]
struct ParsedRows {
    labels: Vec<String>,
    entries: Vec<Entry>,
}

/// The stored values of one column.
#[derive(Default)]
struct SparseColumn {
    rows: Vec<u32>,
    values: Vec<f64>,
}

/// Splits `text` into lines of tokens, without comments and query ids.
fn tokenize_lines(text: &[u8]) -> impl Iterator<Item = impl Iterator<Item = &[u8]>> {
    let terminator = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    text.split(move |&byte| byte == terminator).map(|line| {
        let content = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
        content
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty() && !token.starts_with(b"qid:"))
    })
}

/// Parses an `index:value` token in `row`.
fn parse_entry(token: &[u8], row: u32) -> Option<Entry> {
    let colon = memchr::memchr(b':', token)?;
    let index = std::str::from_utf8(&token[..colon]).ok()?.parse().ok()?;
    let value = fast_float2::parse(&token[colon + 1..]).ok()?;
    Some(Entry { row, index, value })
}

/// Returns whether the first line of `prefix` with two tokens starts with a label and an entry.
pub(crate) fn is_libsvm(prefix: &[u8]) -> bool {
    // This excludes a date followed by a time of day.
    let is_label = |token: &[u8]| !token[1..].iter().any(|byte| b";|\"-/".contains(byte));
    tokenize_lines(prefix)
        .find_map(|mut tokens| tokens.next().zip(tokens.next()))
        .is_some_and(|(label, entry)| parse_entry(entry, 0).is_some() && is_label(label))
}

/// Parses a block of lines that starts at line number `first_line`.
fn parse_block(text: &[u8], first_line: usize) -> Result<ParsedRows, ReadErrorKind> {
    let mut rows = ParsedRows::default();
    for (line, mut tokens) in (first_line..).zip(tokenize_lines(text)) {
        let make_error = |cause| ReadErrorKind::InvalidLine { line, cause };
        let Some(label) = tokens.next() else { continue };
        let label = String::from_utf8_lossy(label);
        if label.contains([',', ':']) {
            return Err(make_error(LineError::LibsvmLabel { text: label.into() }));
        }
        let row_start = rows.entries.len();
        for token in tokens {
            match parse_entry(token, rows.labels.len() as u32) {
                Some(entry) if entry.value.is_finite() => rows.entries.push(entry),
                _ => {
                    let text = String::from_utf8_lossy(token).into();
                    return Err(make_error(LineError::LibsvmEntry { text }));
                }
            }
        }
        let row_entries = &mut rows.entries[row_start..];
        row_entries.sort_unstable_by_key(|entry| entry.index);
        if let Some([entry, _]) =
            row_entries.array_windows().find(|[left, right]| left.index == right.index)
        {
            return Err(make_error(LineError::DuplicateIndex { index: entry.index }));
        }
        // Numeric labels are normalised, so that `+1` and `1.0` are one class.
        rows.labels.push(match label.parse::<f64>() {
            Ok(number) => (number + 0.0).to_string(),
            Err(_) => label.into(),
        });
    }
    Ok(rows)
}

/// Rejects the options that do not apply to this format.
fn validate_options(options: &ReadOptions) -> Result<(), UnsupportedInput> {
    if options.variables == Some(Axis::Rows) {
        Err(UnsupportedInput::LibsvmByRows)
    } else if options.groups.is_some() {
        Err(UnsupportedInput::LibsvmGroups)
    } else if !options.names.is_empty() {
        Err(UnsupportedInput::LibsvmNames)
    } else {
        Ok(())
    }
}

/// Reads a frame with the label column first, followed by the selected columns in index order.
pub(crate) fn read_frame(reader: impl Read, request: ReadRequest) -> Result<Frame, ReadErrorKind> {
    validate_options(request.options)?;
    let mut classes = Interner::default();
    let mut class_codes = Vec::new();
    let mut entry_count = 0;
    let mut columns_by_index = FxHashMap::<u64, SparseColumn>::default();
    let merge_block = |block: ParsedRows| {
        entry_count += block.entries.len();
        check_memory(64.0 * entry_count as f64)?;
        for entry in block.entries {
            let column = columns_by_index.entry(entry.index).or_default();
            column.rows.push(class_codes.len() as u32 + entry.row);
            column.values.push(entry.value);
        }
        class_codes
            .extend(block.labels.iter().map(|label| classes.intern(label.as_bytes()) as u32));
        if columns_by_index.len() > MAX_VARIABLES {
            return Err(ReadErrorKind::TooManyVariables { variable_count: columns_by_index.len() });
        }
        Ok(())
    };
    let mut blocks = BlockReader::new(reader);
    let first_block = blocks.read_block(1)?;
    blocks.parse_blocks(first_block, 0, parse_block, merge_block)?;

    let row_count = class_codes.len();
    let mut indices: Vec<u64> = columns_by_index.keys().copied().collect();
    indices.sort_unstable();
    let index_names: Vec<String> = indices.iter().map(u64::to_string).collect();
    let mut names = vec![LABEL_COLUMN.to_owned()];
    let mut columns = vec![Column::Categories(classes.names, class_codes)];
    for variable in request.select_variables(&index_names, &[LABEL_COLUMN.into()])? {
        let column = columns_by_index.remove(&indices[variable]).unwrap_or_default();
        names.push(index_names[variable].clone());
        columns.push(Column::from_sparse(row_count, column.rows, column.values));
    }
    let mut frame = Frame::new(row_count, names, columns)?;
    frame.omits_zeros = true;
    Ok(frame)
}
