//! Reads the Matrix Market format: a banner, comments, a size line, and one entry per line.

use std::io::Read;

use crate::buffer::ElementBuffer;
use crate::error::corruption::Corruption;
use crate::error::kind::ReadErrorKind;
use crate::error::line::LineError;
use crate::error::unsupported::UnsupportedInput;
use crate::raw_array::{RawArray, count_elements};
use crate::sparse::SparseValues;
use crate::text::blocks::BlockReader;

const BANNER: &[u8] = b"%%MatrixMarket";

/// The contents of the banner and the size line.
struct Header {
    shape: [usize; 2],
    /// The entry count of the coordinate format, or `None` for the dense array format.
    coordinate_count: Option<usize>,
    /// Whether entries have no value, and stand for 1.
    is_pattern: bool,
    /// 1 for a symmetric matrix, −1 for a skew-symmetric one, and `None` for a general one.
    symmetry_sign: Option<f64>,
    /// The byte offset of the line after the size line.
    data_offset: usize,
}

/// One line of data.
struct Entry {
    /// The row and column from 0, or `None` in the array format.
    coordinates: Option<[u32; 2]>,
    value: f64,
}

/// The entries of one or more blocks. Mirrored coordinate entries are included.
#[derive(Default)]
struct ParsedEntries {
    rows: Vec<u32>,
    columns: Vec<u32>,
    values: ElementBuffer,
    /// The number of data lines.
    line_count: usize,
}

/// Returns whether `prefix` starts with the Matrix Market banner, in any letter case.
pub(crate) fn has_banner(prefix: &[u8]) -> bool {
    prefix.get(..BANNER.len()).is_some_and(|token| token.eq_ignore_ascii_case(BANNER))
}

/// Reads a matrix from UTF-8 text.
pub(crate) fn read_array(reader: impl Read) -> Result<RawArray, ReadErrorKind> {
    let mut blocks = BlockReader::new(reader);
    let first_block = blocks.read_block(1)?;
    let header = Header::parse(&first_block)?;
    let mut entries = ParsedEntries::default();
    let parse_block = |text: &[u8], first_line| header.parse_entries(text, first_line);
    let merge_block = |mut block: ParsedEntries| {
        entries.rows.append(&mut block.rows);
        entries.columns.append(&mut block.columns);
        entries.line_count += block.line_count;
        Ok(entries.values.append(block.values, 0)?)
    };
    blocks.parse_blocks(first_block, header.data_offset, parse_block, merge_block)?;

    let expected = header.count_data_lines();
    let actual = entries.line_count;
    if actual < expected {
        return Err(ReadErrorKind::Truncated);
    }
    if actual > expected {
        return Err(Corruption::MatrixMarketEntryCount { expected, actual }.into());
    }
    let shape = header.shape;
    if header.coordinate_count.is_some() {
        let sparse = SparseValues { shape, values: entries.values, is_logical: header.is_pattern };
        return sparse.build_coordinate(&entries.rows, &entries.columns);
    }
    let values = match header.symmetry_sign {
        Some(sign) => expand_triangle(&entries.values, shape[0], sign),
        None => entries.values,
    };
    Ok(RawArray::from_dense(values, shape.into(), true))
}

/// Builds a column-major `size` × `size` matrix from its column-major lower `triangle`. The upper
/// triangle is its mirror image times `sign`. If `sign` is negative, the diagonal is not stored.
fn expand_triangle(triangle: &ElementBuffer, size: usize, sign: f64) -> ElementBuffer {
    let diagonal_offset = usize::from(sign < 0.0);
    let mut values = vec![0.0; size * size];
    let mut index = 0;
    for column in 0..size {
        for row in column + diagonal_offset..size {
            values[row * size + column] = sign * triangle.get(index);
            values[column * size + row] = triangle.get(index);
            index += 1;
        }
    }
    ElementBuffer::from_values(&values, f64::from)
}

fn split_tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// Returns whether `line` is neither blank nor a comment.
fn has_content(line: &[u8]) -> bool {
    line.trim_ascii_start().first().is_some_and(|&byte| byte != b'%')
}

/// Parses a token of decimal digits. Returns `None` for any other byte, or on overflow.
fn parse_integer(token: &[u8]) -> Option<usize> {
    token.iter().try_fold(0_usize, |number, &byte| {
        number.checked_mul(10)?.checked_add((byte as char).to_digit(10)? as usize)
    })
}

impl Header {
    fn parse(text: &[u8]) -> Result<Self, ReadErrorKind> {
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        let banner = String::from_utf8_lossy(lines.next().unwrap_or_default()).to_lowercase();
        let qualifiers: Vec<&str> = banner.split_whitespace().skip(1).collect();
        let [
            "matrix",
            format @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric" | "skew-symmetric"),
        ] = qualifiers[..]
        else {
            let qualifiers = qualifiers.join(" ");
            return Err(UnsupportedInput::MatrixMarketType { qualifiers }.into());
        };
        let is_pattern = field == "pattern";
        let symmetry_sign = match symmetry {
            "general" => None,
            "symmetric" => Some(1.0),
            _ => Some(-1.0),
        };
        let size_line = lines.find(|line| has_content(line)).ok_or(ReadErrorKind::Truncated)?;
        let sizes: Vec<usize> = split_tokens(size_line)
            .map(parse_integer)
            .collect::<Option<_>>()
            .ok_or(Corruption::MatrixMarketSizeLine)?;
        let shape = match sizes[..] {
            [row_count, column_count, _] if format == "coordinate" => [row_count, column_count],
            [row_count, column_count] if format == "array" && !is_pattern => {
                [row_count, column_count]
            }
            _ => return Err(Corruption::MatrixMarketSizeLine.into()),
        };
        count_elements(&shape)?;
        if shape.iter().any(|&size| u32::try_from(size).is_err())
            || (symmetry_sign.is_some() && shape[0] != shape[1])
        {
            return Err(Corruption::MatrixMarketShape { symmetry: symmetry.into(), shape }.into());
        }
        Ok(Self {
            shape,
            coordinate_count: sizes.get(2).copied(),
            is_pattern,
            symmetry_sign,
            data_offset: text.len() - lines.map(<[u8]>::len).sum::<usize>(),
        })
    }

    /// Returns the number of data lines that the header declares.
    fn count_data_lines(&self) -> usize {
        let [row_count, column_count] = self.shape;
        let element_count = row_count * column_count;
        let triangle_count = element_count / 2 + row_count.div_ceil(2);
        self.coordinate_count.unwrap_or_else(|| match self.symmetry_sign {
            None => element_count,
            Some(sign) if sign < 0.0 => triangle_count - row_count,
            Some(_) => triangle_count,
        })
    }

    /// Parses a block of lines that starts at line number `first_line`.
    fn parse_entries(
        &self,
        text: &[u8],
        first_line: usize,
    ) -> Result<ParsedEntries, ReadErrorKind> {
        let mut entries = ParsedEntries::default();
        let mut values = Vec::new();
        for (line, line_text) in (first_line..).zip(text.split(|&byte| byte == b'\n')) {
            if !has_content(line_text) {
                continue;
            }
            let Some(Entry { coordinates, value }) = self.parse_entry(line_text) else {
                let text = String::from_utf8_lossy(line_text).trim().into();
                let cause = LineError::MatrixMarketEntry { text, shape: self.shape };
                return Err(ReadErrorKind::InvalidLine { line, cause });
            };
            entries.line_count += 1;
            values.push(value);
            let Some([row, column]) = coordinates else { continue };
            entries.rows.push(row);
            entries.columns.push(column);
            if let Some(sign) = self.symmetry_sign
                && row != column
            {
                entries.rows.push(column);
                entries.columns.push(row);
                values.push(sign * value);
            }
        }
        Ok(ParsedEntries { values: ElementBuffer::from_values(&values, f64::from), ..entries })
    }

    fn parse_entry(&self, line: &[u8]) -> Option<Entry> {
        let mut tokens = split_tokens(line);
        let mut parse_index = |size: usize| {
            let index = parse_integer(tokens.next()?)?;
            (1..=size).contains(&index).then(|| index as u32 - 1)
        };
        let coordinates = if self.coordinate_count.is_some() {
            Some([parse_index(self.shape[0])?, parse_index(self.shape[1])?])
        } else {
            None
        };
        let value = if self.is_pattern { 1.0 } else { fast_float2::parse(tokens.next()?).ok()? };
        tokens.next().is_none().then_some(Entry { coordinates, value })
    }
}
