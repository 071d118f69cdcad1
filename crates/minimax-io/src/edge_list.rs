//! Reads a network from a table of edges.

use std::path::Path;

use maxent_core::Edge;
use rustc_hash::FxHashSet;

use crate::error::kind::ReadErrorKind;
use crate::error::line::LineError;
use crate::error::{ReadError, with_path};
use crate::name_index::NameIndex;
use crate::source::Source;
use crate::text::records::{Record, RecordReader, Separator};
use crate::text::token;

/// The columns that hold the endpoints of each edge.
struct EndpointColumns {
    source: usize,
    target: usize,
    /// Whether the cells are variable names; otherwise they are indices.
    has_names: bool,
}

impl EndpointColumns {
    /// Returns the columns, or `None` if `record` is not the header of an edge list.
    fn from_header(record: &Record) -> Option<Self> {
        let find_column = |name: &str| {
            record.cells.iter().position(|cell| token::parse_name(cell).eq_ignore_ascii_case(name))
        };
        let find_columns = |source_name, target_name, has_names| {
            Some(Self {
                source: find_column(source_name)?,
                target: find_column(target_name)?,
                has_names,
            })
        };
        find_columns("source", "target", true).or_else(|| find_columns("i", "j", false))
    }
}

/// Reads the edges between the variables `names` from the table at `path`, in file order.
///
/// The columns are `source,target` with names, or `i,j` with indices from 0. Names take priority,
/// because they stay valid when the data's columns are reordered. Duplicate edges are skipped.
///
/// # Errors
///
/// Fails if the file is not a readable table with such a header, if an endpoint is not a variable,
/// or if an edge is a self-loop.
pub fn read_edge_list(path: &Path, names: &[String]) -> Result<Vec<Edge>, ReadError> {
    with_path(path, || parse_edge_list(&Source::open(path, None)?.read_text()?, names))
}

fn parse_edge_list(text: &[u8], names: &[String]) -> Result<Vec<Edge>, ReadErrorKind> {
    let mut records = RecordReader::new(text, Separator::detect(text));
    let columns = records
        .find_map(|record| EndpointColumns::from_header(&record))
        .ok_or(ReadErrorKind::InvalidLine { line: 1, cause: LineError::EdgeListHeader })?;
    let name_index = NameIndex::new(names);
    let mut edges = Vec::new();
    let mut seen_edges = FxHashSet::default();
    for record in records {
        let make_error = |cause| ReadErrorKind::InvalidLine { line: record.line_index + 1, cause };
        let parse_endpoint = |column: usize| {
            let cell = token::parse_name(record.cells.get(column).unwrap_or_default());
            if columns.has_names {
                name_index.find(&cell).ok_or(LineError::UnknownVariable { name: cell })
            } else {
                parse_index(cell, names.len())
            }
        };
        let source = match parse_endpoint(columns.source) {
            Ok(source) => source,
            // A name can begin with `#`, so a line is a comment only if it starts no edge.
            Err(_) if record.is_comment() => continue,
            Err(cause) => return Err(make_error(cause)),
        };
        let target = parse_endpoint(columns.target).map_err(make_error)?;
        if source == target {
            return Err(make_error(LineError::SelfLoop { name: names[source].clone() }));
        }
        let edge = Edge::new(source, target);
        if seen_edges.insert(edge) {
            edges.push(edge);
        }
    }
    Ok(edges)
}

/// Parses an index below `variable_count`, which may be written as a float such as `3.0`.
fn parse_index(text: String, variable_count: usize) -> Result<usize, LineError> {
    match text.parse::<f64>() {
        Ok(index) if index.fract() == 0.0 && (0.0..variable_count as f64).contains(&index) => {
            Ok(index as usize)
        }
        _ => Err(LineError::InvalidIndex { text, max_index: variable_count.saturating_sub(1) }),
    }
}
