//! A report as an HTML page, and its figures as separate files.

use std::path::Path;

use minimax_io::write::{Cell, check_output_directory, write_csv};
use minimax_report::{Report, Table, Value};

use super::directory::{PendingFile, write_pending_files};
use super::paths::{check_extension, check_output_path};
use crate::diagnostics::Error;

/// Checks, before a report is computed, that it can be saved as `path`, with its figures in
/// `figure_directory` if that is given.
///
/// # Errors
///
/// Fails if `path` is not an HTML file or is one of `inputs`, or if a directory is not writable.
pub fn check_report_destination(
    path: &Path,
    figure_directory: Option<&Path>,
    inputs: &[&Path],
) -> Result<(), Error> {
    check_extension(path, &["html", "htm"])?;
    check_output_path(path, inputs)?;
    for directory in figure_directory.into_iter().chain(path.parent()) {
        check_output_directory(directory)?;
    }
    Ok(())
}

/// Renders `report` as one self-contained HTML page.
///
/// # Errors
///
/// Returns [`Error::Render`] if a figure cannot be drawn.
pub fn render_report_html(report: &Report) -> Result<String, Error> {
    Ok(report.render(&format_csv)?.html)
}

/// Writes `report` as the HTML file `path`, and each figure's SVG, PNG and CSV into
/// `figure_directory` if that is given.
///
/// # Errors
///
/// Fails if rendering or writing fails, or if a file would replace one of `inputs`. No file is
/// replaced then.
pub fn save_report(
    report: &Report,
    path: &Path,
    figure_directory: Option<&Path>,
    inputs: &[&Path],
) -> Result<(), Error> {
    let page = report.render(&format_csv)?;
    let mut files = Vec::new();
    if let Some(directory) = figure_directory {
        for (file_name, bytes) in &page.files {
            files.push(PendingFile::from_bytes(directory.join(file_name), bytes));
        }
    }
    files.push(PendingFile::from_bytes(path, page.html.as_bytes()));
    for file in &files {
        check_output_path(&file.name, inputs)?;
    }
    write_pending_files(&files, Path::new(""))
}

/// Formats the data behind a figure as CSV. A number that is not finite becomes an empty cell.
fn format_csv(table: &Table) -> Vec<u8> {
    fn to_cell(value: &Value) -> Cell<'_> {
        match *value {
            Value::Text(ref text) => Cell::Text(text),
            Value::Count(count) => Cell::Count(count),
            Value::Number(number) => Cell::Number(number.is_finite().then_some(number)),
        }
    }
    let header: Vec<&str> = table.header.iter().map(String::as_str).collect();
    let mut bytes = Vec::new();
    // Writing full rows of finite numbers to memory cannot fail.
    let _ = write_csv(&mut bytes, &header, table.rows.iter().map(|row| row.iter().map(to_cell)));
    bytes
}
