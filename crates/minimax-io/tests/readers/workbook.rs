//! Tests of workbooks, on generated OpenDocument spreadsheets.

use std::io::{Cursor, Write};

use minimax_io::{ReadErrorKind, ReadOptions, UnsupportedInput};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{assert_rejected, collect_rows, read_content, read_rows};

/// Builds a zip archive from the names and contents of its `members`.
fn build_zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Converts the comma-separated `table` to the XML of a sheet.
fn build_sheet(name: &str, table: &str) -> String {
    let build_cell = |cell: &str| {
        if cell.is_empty() {
            "<table:table-cell/>".into()
        } else if cell.parse::<f64>().is_ok() {
            format!(r#"<table:table-cell office:value-type="float" office:value="{cell}"/>"#)
        } else {
            format!(
                r#"<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>"#
            )
        }
    };
    let mut rows = String::new();
    for line in table.lines() {
        let cells: String = line.split(',').map(build_cell).collect();
        rows += &format!("<table:table-row>{cells}</table:table-row>");
    }
    format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
}

fn build_ods(sheets: &[String]) -> Vec<u8> {
    let content = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
            xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
            xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
        <office:body><office:spreadsheet>{}</office:spreadsheet></office:body>
        </office:document-content>"#,
        sheets.concat()
    );
    let manifest = r#"<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"/>"#;
    build_zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", manifest),
        ("content.xml", &content),
    ])
}

fn build_two_table_ods() -> Vec<u8> {
    build_ods(&[build_sheet("first", "a,b\n0,1\n1,1"), build_sheet("second", "a,b\n5,7\n9,2")])
}

#[test]
fn ods_reads_only_numeric_sheet() {
    let file = build_ods(&[
        build_sheet("notes", "Mouse\nNo numbers here"),
        build_sheet("data", ",,\n,a,é\n,0.5,1\n,-2,3"),
    ]);
    let data = read_content(file, &ReadOptions::default()).unwrap();
    assert_eq!(data.names(), ["a", "é"]);
    assert_eq!(collect_rows(&data), [[0.5, 1.0], [-2.0, 3.0]]);
}

#[test]
fn ods_selects_sheet_by_name() {
    let options = ReadOptions { array: Some("second".into()), ..ReadOptions::default() };
    assert_eq!(read_rows(build_two_table_ods(), &options).unwrap(), [[5.0, 7.0], [9.0, 2.0]]);
}

#[test]
fn ods_error_ambiguous_sheet() {
    assert_rejected!(
        build_two_table_ods(),
        &ReadOptions::default(),
        ReadErrorKind::AmbiguousSheet { .. },
        "`first`, `second`; select one with `sheet`",
    );
}

#[test]
fn ods_error_has_sheet_row_number() {
    assert_rejected!(
        build_ods(&[build_sheet("data", ",\n,\na,b\n0,1\n1,\n1,1")]),
        &ReadOptions::default(),
        ReadErrorKind::MissingValue { .. },
        "line 5, column `b`",
    );
}

#[test]
fn workbook_error_unreadable() {
    let two_tables = build_zip(&[("a.csv", "a,b\n0,1\n"), ("b.csv", "a,b\n1,1\n")]);
    for file in [&two_tables[..], b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"] {
        assert_rejected!(
            file,
            &ReadOptions::default(),
            ReadErrorKind::Unsupported(UnsupportedInput::UnreadableWorkbook),
            "several files",
        );
    }
}
