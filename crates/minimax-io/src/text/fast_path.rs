//! The fast path of the text parser, for blocks in which every line has only simple labels, numbers
//! and single separators. Each function returns `None` for any other input.

use super::layout::TableLayout;
use super::parsed_rows::ParsedRows;
use super::records::Separator;
use crate::buffer::ElementBuffer;

/// Parses the cells at `columns` of each line of a block that starts at line number `first_line`.
pub(super) fn parse_block(
    text: &[u8],
    first_line: usize,
    layout: &TableLayout,
    columns: &[usize],
) -> Option<ParsedRows> {
    if layout.margin_width > 0 {
        return None;
    }
    let separator = match layout.separator {
        Separator::Byte(byte) => Some(byte),
        Separator::Spaces => Some(b' '),
        Separator::Digits => None,
    };
    let mut lines = Vec::new();
    let mut remainder = text;
    while !remainder.is_empty() {
        let end = memchr::memchr(b'\n', remainder).unwrap_or(remainder.len());
        let mut line = remainder[..end].strip_suffix(b"\r").unwrap_or(&remainder[..end]);
        for _ in 0..layout.value_columns.start {
            line = skip_label(line, separator?)?;
        }
        lines.push(line);
        remainder = remainder.get(end + 1..).unwrap_or_default();
    }
    let column_count = layout.value_columns.len();
    let line_numbers = (first_line..first_line + lines.len()).collect();
    let mut rows = ParsedRows { line_numbers, ..ParsedRows::default() };
    if let Some(digits) = parse_single_digits(&lines, separator, column_count) {
        let digits = select_columns(digits, layout, columns);
        rows.values = ElementBuffer::from_values(&digits, |digit| f64::from(digit - b'0'));
    } else {
        let numbers =
            select_columns(parse_numbers(&lines, separator?, column_count)?, layout, columns);
        rows.values = ElementBuffer::from_values(&numbers, f64::from);
        if let Some(row) = lines.iter().position(|line| line.contains(&b'.')) {
            rows.separators.record_point(first_line + row);
        }
    }
    Some(rows)
}

/// Skips a first cell that has no special characters, apart from optional enclosing quotes.
fn skip_label(line: &[u8], separator: u8) -> Option<&[u8]> {
    let (cell, remainder) = line.split_at(memchr::memchr(separator, line)?);
    let label = if let [b'"', label @ .., b'"'] = cell { label } else { cell };
    (!label.is_empty() && !label.iter().any(|byte| b"\"#%\r".contains(byte)))
        .then(|| &remainder[1..])
}

/// Returns the ASCII digits of `lines` in which each of `column_count` cells is one digit.
fn parse_single_digits(
    lines: &[&[u8]],
    separator: Option<u8>,
    column_count: usize,
) -> Option<Vec<u8>> {
    let line_length =
        if separator.is_some() { (2 * column_count).checked_sub(1)? } else { column_count };
    if lines.iter().any(|line| line.len() != line_length) {
        return None;
    }
    let mut digits = vec![0; lines.len() * column_count];
    // The checks accumulate without branches, so that the loops vectorise.
    let mut is_valid = true;
    for (line, row) in lines.iter().zip(digits.chunks_mut(column_count)) {
        if let Some(separator) = separator {
            for (digit, pair) in row.iter_mut().zip(line.as_chunks::<2>().0) {
                *digit = pair[0];
                is_valid &= pair[1] == separator;
            }
            row[column_count - 1] = line[line_length - 1];
        } else {
            row.copy_from_slice(line);
        }
    }
    digits
        .iter()
        .fold(is_valid, |is_valid, digit| is_valid & digit.is_ascii_digit())
        .then_some(digits)
}

/// Parses `lines` of exactly `column_count` numbers.
fn parse_numbers(lines: &[&[u8]], separator: u8, column_count: usize) -> Option<Vec<f64>> {
    let mut numbers =
        Vec::with_capacity(lines.iter().map(|line| column_count.min(line.len())).sum());
    for &(mut line) in lines {
        for remaining_count in (0..column_count).rev() {
            let (number, length) = match *line {
                [digit @ b'0'..=b'9', next, ..] if next == separator => {
                    (f64::from(digit - b'0'), 1)
                }
                [digit @ b'0'..=b'9', b'.', b'0', next, ..] if next == separator => {
                    (f64::from(digit - b'0'), 3)
                }
                _ => fast_float2::parse_partial(line).ok()?,
            };
            numbers.push(number);
            line = match &line[length..] {
                [next, remainder @ ..] if *next == separator && remaining_count > 0 => remainder,
                [] if remaining_count == 0 => &[],
                _ => return None,
            };
        }
    }
    Some(numbers)
}

/// Selects `columns`, which are cell indices in a line, from the row-major `values`.
fn select_columns<T: Copy>(values: Vec<T>, layout: &TableLayout, columns: &[usize]) -> Vec<T> {
    let value_columns = &layout.value_columns;
    if columns.len() == value_columns.len() {
        return values;
    }
    values
        .chunks(value_columns.len())
        .flat_map(|row| columns.iter().map(|column| row[column - value_columns.start]))
        .collect()
}
