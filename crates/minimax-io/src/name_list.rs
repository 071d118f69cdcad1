//! Reads variable names from a separate file.

use std::path::Path;

use crate::error::kind::ReadErrorKind;
use crate::error::line::LineError;
use crate::error::{ReadError, with_path};
use crate::numpy::npy::NpyReader;
use crate::source::{FormatKind, Source};
use crate::text::records::{RecordReader, Separator};
use crate::text::token;

/// The headers that identify a column of names, in order of priority.
const NAME_HEADERS: [&str; 16] = [
    "name",
    "names",
    "variable",
    "variables",
    "label",
    "labels",
    "gene",
    "genes",
    "region",
    "regions",
    "roi",
    "unit",
    "units",
    "neuron",
    "cell",
    "id",
];

/// The number of leading rows that are searched for a header, which a title can precede.
const MAX_HEADER_SEARCH_ROWS: usize = 4;

/// A line of a name list.
struct NameRow {
    line: usize,
    cells: Vec<String>,
}

/// Reads a list of names from `path`: one per line, all on one line, a column of a table, or a
/// `.npy` vector.
///
/// In a table, the column is the one with a header such as `name`, or else the first that is not an
/// index.
///
/// # Errors
///
/// Fails if the file cannot be read in one of these forms, if it has no names, or if a name is
/// empty.
pub fn read_names(path: &Path) -> Result<Vec<String>, ReadError> {
    with_path(path, || {
        let source = Source::open(path, None)?;
        let names = if source.format.kind == FormatKind::Npy {
            NpyReader::new(source.stream.into_reader())?.read_strings()?
        } else {
            parse_names(&source.read_text()?)?
        };
        if names.is_empty() { Err(ReadErrorKind::NoNames) } else { Ok(names) }
    })
}

fn parse_names(text: &[u8]) -> Result<Vec<String>, ReadErrorKind> {
    // A space is part of a name, unless all names are on one line.
    let separator = match Separator::detect(text) {
        separator @ Separator::Byte(_) => separator,
        _ if split_rows(text, Separator::Spaces).len() == 1 => Separator::Spaces,
        _ => Separator::Byte(b'\t'),
    };
    let rows = split_rows(text, separator);
    if let [row] = &rows[..] {
        return Ok(row.cells.clone());
    }
    let mut name_rows = &rows[..];
    let mut name_column = 0;
    for (index, row) in rows.iter().take(MAX_HEADER_SEARCH_ROWS).enumerate() {
        if let Some(column) = find_name_column(&row.cells) {
            name_rows = &rows[index + 1..];
            name_column = column;
            break;
        }
    }
    let get_name = |row: &NameRow| match row.cells.get(name_column) {
        Some(name) if !name.is_empty() => Ok(name.clone()),
        _ => Err(ReadErrorKind::InvalidLine { line: row.line, cause: LineError::EmptyName }),
    };
    name_rows.iter().map(get_name).collect()
}

/// Splits `text` into rows, skipping lines that start with `# `.
fn split_rows(text: &[u8], separator: Separator) -> Vec<NameRow> {
    RecordReader::new(text, separator)
        .filter(|record| !record.cells[0].starts_with(b"# "))
        .map(|record| NameRow {
            line: record.line_index + 1,
            cells: record
                .cells
                .iter()
                .take(record.count_used_cells())
                .map(token::parse_name)
                .collect(),
        })
        .collect()
}

/// Returns the index of the name column, or `None` if `cells` is not a header.
fn find_name_column(cells: &[String]) -> Option<usize> {
    // R and pandas write an unnamed index column first.
    let has_unnamed_index = cells.len() == 2 && cells[0].is_empty();
    NAME_HEADERS
        .iter()
        .find_map(|header| cells.iter().position(|cell| cell.eq_ignore_ascii_case(header)))
        .or(has_unnamed_index.then_some(1))
}
