//! Converts a sheet of an `.xlsx`, `.xlsb`, `.xls` or `.ods` workbook to tab-separated text, so
//! that the rules for text tables apply to it.

use std::fmt::Display;
use std::io::{self, Cursor, Write};
use std::ops::Range;

use calamine::{Cell, CellErrorType, Data, DataRef, Reader, SheetType, Sheets};

use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::memory::check_memory;
use crate::stream::{InputStream, read_to_end_checked};

/// The number of cells that are searched for a number: two rows of the maximum width.
const MAX_PROBED_CELLS: usize = 1 << 15;

/// A used range with at most this many cells is accepted at any density.
const SMALL_RANGE_CELLS: f64 = 1e7;

/// A larger range may have at most this many cells per non-empty cell.
const MAX_CELLS_PER_VALUE: f64 = 100.0;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A non-empty cell.
struct FormattedCell {
    row: u32,
    column: u32,
    /// The range of its text in a shared buffer.
    text_range: Range<usize>,
}

/// Converts the sheet `sheet_name`, or the only sheet with a table if that is `None`. Line `n` of
/// the result is row `n` of the sheet.
pub(crate) fn convert_workbook(
    stream: InputStream,
    sheet_name: Option<&str>,
) -> Result<Vec<u8>, ReadErrorKind> {
    let bytes = read_to_end_checked(stream.into_reader())?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..]))
        .map_err(|_| UnsupportedInput::UnreadableWorkbook)?;
    let sheet_name = select_sheet(&mut workbook, sheet_name)?;
    let mut cells = Vec::new();
    let mut cell_texts = Vec::new();
    visit_cells(&mut workbook, &sheet_name, usize::MAX, |cell| {
        let start = cell_texts.len();
        write_value(cell.get_value(), &mut cell_texts)?;
        if cell_texts.len() > start {
            let (row, column) = cell.get_position();
            cells.push(FormattedCell { row, column, text_range: start..cell_texts.len() });
        }
        Ok(())
    })?;
    format_table(cells, &cell_texts)
}

/// Arranges `cells` in rows and columns. If a position occurs twice, the last cell is used.
fn format_table(
    mut cells: Vec<FormattedCell>,
    cell_texts: &[u8],
) -> Result<Vec<u8>, ReadErrorKind> {
    cells.sort_by_key(|cell| (cell.row, cell.column));
    let row_count = cells.last().map_or(0, |cell| cell.row as usize + 1);
    let column_count = cells.iter().map(|cell| cell.column as usize + 1).max().unwrap_or(0);
    let cell_count = row_count as f64 * column_count as f64;
    if cell_count > SMALL_RANGE_CELLS.max(MAX_CELLS_PER_VALUE * cells.len() as f64) {
        return Err(ReadErrorKind::SparseSheet { row_count, column_count });
    }
    check_memory(cell_count + 2.0 * cell_texts.len() as f64)?;
    let mut text = Vec::new();
    let mut cells = cells.into_iter().peekable();
    for row in 0..row_count {
        for column in 0..column_count {
            let is_current =
                |cell: &FormattedCell| cell.row as usize == row && cell.column as usize == column;
            if let Some(cell) = std::iter::from_fn(|| cells.next_if(is_current)).last() {
                text.extend_from_slice(&cell_texts[cell.text_range]);
            }
            text.push(if column + 1 < column_count { b'\t' } else { b'\n' });
        }
    }
    Ok(text)
}

/// Selects the only sheet with numbers, or else the only sheet with text. If `requested_name` is
/// given, only that sheet is considered.
fn select_sheet(
    workbook: &mut Workbook,
    requested_name: Option<&str>,
) -> Result<String, ReadErrorKind> {
    let sheet_names: Vec<String> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .map(|sheet| sheet.name.clone())
        .collect();
    let mut text_sheets = Vec::new();
    let mut numeric_sheets = Vec::new();
    for sheet_name in &sheet_names {
        if requested_name.is_some_and(|name| name != sheet_name) {
            continue;
        }
        let mut has_text = false;
        let mut has_number = false;
        visit_cells(workbook, sheet_name, MAX_PROBED_CELLS, |cell| {
            match cell.get_value() {
                DataRef::Empty => {}
                DataRef::Int(_) | DataRef::Float(_) | DataRef::Bool(_) => has_number = true,
                _ => has_text = true,
            }
            Ok(())
        })?;
        if has_text {
            text_sheets.push(sheet_name);
        }
        if has_number {
            numeric_sheets.push(sheet_name);
        }
    }
    match (&numeric_sheets[..], &text_sheets[..]) {
        (&[sheet_name], _) | ([], &[sheet_name]) => Ok(sheet_name.clone()),
        ([], []) if requested_name.is_none() => Err(ReadErrorKind::NoTable),
        _ => Err(ReadErrorKind::AmbiguousSheet { sheet_names }),
    }
}

/// Calls `visit` on the first `max_cell_count` stored cells of a sheet.
fn visit_cells(
    workbook: &mut Workbook,
    sheet_name: &str,
    max_cell_count: usize,
    mut visit: impl FnMut(Cell<DataRef>) -> io::Result<()>,
) -> Result<(), ReadErrorKind> {
    // Streaming is preferred where calamine offers it, because a range also allocates empty cells.
    match workbook {
        Sheets::Xlsx(xlsx) => {
            let mut reader = xlsx
                .worksheet_cells_reader(sheet_name)
                .map_err(ReadErrorKind::from_decoder_error)?;
            visit_streamed_cells(|| reader.next_cell(), max_cell_count, visit)
        }
        Sheets::Xlsb(xlsb) => {
            let mut reader = xlsb
                .worksheet_cells_reader(sheet_name)
                .map_err(ReadErrorKind::from_decoder_error)?;
            visit_streamed_cells(|| reader.next_cell(), max_cell_count, visit)
        }
        Sheets::Xls(_) | Sheets::Ods(_) => {
            let range =
                workbook.worksheet_range(sheet_name).map_err(ReadErrorKind::from_decoder_error)?;
            let (first_row, first_column) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells().take(max_cell_count) {
                let position = (first_row + row as u32, first_column + column as u32);
                visit(Cell::new(position, borrow_value(value)))?;
            }
            Ok(())
        }
    }
}

/// Calls `visit` on the first `max_cell_count` cells that `read_cell` returns.
fn visit_streamed_cells<'a, Error: Display>(
    mut read_cell: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>, Error>,
    max_cell_count: usize,
    mut visit: impl FnMut(Cell<DataRef>) -> io::Result<()>,
) -> Result<(), ReadErrorKind> {
    for _ in 0..max_cell_count {
        let Some(cell) = read_cell().map_err(ReadErrorKind::from_decoder_error)? else { break };
        visit(cell)?;
    }
    Ok(())
}

/// Converts a cell of a range to the representation of the streaming readers.
fn borrow_value(value: &Data) -> DataRef<'_> {
    match value {
        Data::Empty => DataRef::Empty,
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(boolean) => DataRef::Bool(*boolean),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            DataRef::SharedString(text)
        }
        Data::DateTime(date) => DataRef::DateTime(*date),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}

/// Appends `value` to `output` as a cell of a text table.
fn write_value(value: &DataRef, output: &mut Vec<u8>) -> io::Result<()> {
    let mut write_quoted =
        |text: &str| write!(output, "\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " "));
    match value {
        DataRef::Empty | DataRef::SharedString("") => Ok(()),
        DataRef::SharedString(text) => write_quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            write_quoted(text)
        }
        // A date is stored as a number, but must not be read as a measurement.
        DataRef::DateTime(date) => write_quoted(&format!("date or time {}", date.as_f64())),
        DataRef::Error(CellErrorType::NA) => write!(output, "NA"),
        DataRef::Error(error) => write_quoted(&error.to_string()),
        DataRef::Int(number) => write!(output, "{number}"),
        DataRef::Float(number) => write!(output, "{number}"),
        DataRef::Bool(boolean) => write!(output, "{boolean}"),
    }
}
