//! Tests of the CSV writer.

use std::io;

use minimax_io::write::{Cell, write_csv};

fn format_csv(header: &[&str], row: &[Cell]) -> io::Result<String> {
    let mut bytes = Vec::new();
    write_csv(&mut bytes, header, [row.iter().copied()].into_iter())?;
    Ok(String::from_utf8(bytes).unwrap())
}

#[test]
fn csv_writes_unnamed_column() {
    let text = format_csv(&["", "value"], &[Cell::Count(3), Cell::Number(Some(0.5))]);
    assert_eq!(text.unwrap(), ",value\n3,0.5\n");
}

#[test]
fn csv_escapes_formulas() {
    let text = format_csv(&["=a", "b"], &[Cell::Text("@x"), Cell::Text("-1")]);
    assert_eq!(text.unwrap(), "'=a,b\n'@x,-1\n");
}

#[test]
fn csv_error_row_length() {
    assert!(format_csv(&["a", "b"], &[Cell::Count(1)]).is_err());
    assert!(format_csv(&["a"], &[Cell::Count(1), Cell::Count(2)]).is_err());
}

#[test]
fn csv_error_non_finite_number() {
    assert!(format_csv(&["a"], &[Cell::Number(Some(f64::NAN))]).is_err());
}
