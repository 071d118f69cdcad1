//! Tests of delimited text, as people and programs write it.

use maxent_core::ShapeError;
use minimax_io::{Axis, CellLocation, Corruption, MissingPolicy, ReadErrorKind, ReadOptions};
use proptest::prelude::*;

use crate::support::{
    are_finite, assert_rejected, collect_rows, compress_gzip, make_axis_options, read_content,
    read_rows, to_strings,
};

/// A canonical table, its parts, and its values.
const TABLE: &str = "a,é,c\n0,1,1\n1,0,1\n0,0,0\n1,1,0\n";
const NAMES: [&str; 3] = ["a", "é", "c"];
const BODY: &str = "0,1,1\n1,0,1\n0,0,0\n1,1,0\n";
const ROWS: [[f64; 3]; 4] = [[0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [0.0, 0.0, 0.0], [1.0, 1.0, 0.0]];

/// A table whose first line could be a header or a sample.
const AMBIGUOUS_TABLE: &str = "0,1\n1,1\n0,0\n";

/// Asserts that `content` has the variables `expected_names` and the values [`ROWS`].
#[track_caller]
fn assert_reads_rows(content: impl AsRef<[u8]>, options: &ReadOptions, expected_names: [&str; 3]) {
    let text = String::from_utf8_lossy(content.as_ref());
    let data = read_content(&content, options).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(data.names(), expected_names, "{text}");
    assert_eq!(collect_rows(&data), ROWS, "{text}");
}

#[test]
fn layout_variants_match_canonical_table() {
    for text in [
        TABLE.into(),
        TABLE.trim_end().into(),
        TABLE.replace('\n', "\r\n"),
        TABLE.replace('\n', "\r"),
        TABLE.replace('\n', ",\n"),
        TABLE.replace('\n', "\n\n,,\n"),
        TABLE.replace(',', "\t"),
        TABLE.replace(',', " , "),
        TABLE.replace(',', "   "),
        TABLE.replace(',', ";").replace('1', "1,0"),
        TABLE.replace('0', "No").replace('1', "YES"),
        format!("\u{feff}{TABLE}"),
        format!("Mouse 7, day 2\n\n# units: none\n{TABLE}# end\n"),
        format!("Recording,,\n{TABLE}"),
        format!("# {TABLE}"),
        TABLE.replace(',', " ").replace("0 0 0", "# stim \"gratings\n0 0 0"),
        format!("\"Mouse 7\n{TABLE}"),
        ",a,é,c\n0,0,1,1\n1,1,0,1\n5,0,0,0\n9,1,1,0\n".into(),
        "frame,a,é,c\n1,0,1,1\n2,1,0,1\n3,0,0,0\n4,1,1,0\n".into(),
        "Time (s),a,é,c\n0.02,0,1,1\n0.04,1,0,1\n0.06,0,0,0\n0.09,1,1,0\n".into(),
        "id,a,é,c\nw,0,1,1\n#x,1,0,1\ny,0,0,0\n\"z\nz\",1,1,0\n".into(),
        "\"a\" \"é\" \"c\"\n\"1\" 0 1 1\n\"2\" 1 0 1\n\"3\" 0 0 0\n\"4\" 1 1 0\n".into(),
    ] {
        assert_reads_rows(text, &ReadOptions::default(), NAMES);
    }
}

#[test]
fn encoding_variants_match_canonical_table() {
    let utf16 = format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 = TABLE.chars().map(|character| character as u8).collect();
    for bytes in [utf16, windows_1252, compress_gzip(TABLE.as_bytes())] {
        assert_reads_rows(bytes, &ReadOptions::default(), NAMES);
    }
}

#[test]
fn row_labels_name_variables_in_rows() {
    let body = "a,0,1,0,1\né,1,0,0,1\nc,1,1,0,0\n";
    for text in [body.into(), format!(",0.5,1.0,1.5,2.0\n{body}")] {
        assert_reads_rows(text, &make_axis_options(Axis::Rows), NAMES);
    }
}

#[test]
fn unnamed_columns_get_index_names() {
    for text in [
        BODY.into(),
        BODY.replace(',', ""),
        format!("0,1,2\n{BODY}"),
        ",0,1,2\n0,0,1,1\n1,1,0,1\n2,0,0,0\n3,1,1,0".into(),
    ] {
        assert_reads_rows(text, &ReadOptions::default(), ["0", "1", "2"]);
    }
}

#[test]
fn integers_above_binary_values_are_header() {
    assert_reads_rows(format!("17,4,203\n{BODY}"), &ReadOptions::default(), ["17", "4", "203"]);
}

#[test]
fn integers_above_fractional_values_are_header() {
    let traces: String = (0..20).map(|row| format!("{row}.5,0.{row}1,-{row}.25\n")).collect();
    let data = read_content(format!("17,4,203\n{traces}"), &ReadOptions::default()).unwrap();
    assert_eq!(data.names(), ["17", "4", "203"]);
}

#[test]
fn ambiguous_first_line_warns() {
    let data = read_content(AMBIGUOUS_TABLE, &ReadOptions::default()).unwrap();
    assert_eq!(data.sample_count(), 3);
    assert_eq!(data.warnings[0].code, "possible_header");
    assert!(data.warnings[0].to_string().contains("`header = yes`"));
}

#[test]
fn header_option_overrides_detection() {
    let options = ReadOptions { header: Some(true), ..ReadOptions::default() };
    assert_eq!(read_rows(AMBIGUOUS_TABLE, &options).unwrap().len(), 2);
}

#[test]
fn quoted_integers_are_header() {
    assert_eq!(read_rows("\"0\",\"1\"\n1,1\n0,0\n", &ReadOptions::default()).unwrap().len(), 2);
}

#[test]
fn header_can_start_with_comment_character() {
    for (name, header) in [("% correct", None), ("#1", None), ("#1", Some(true))] {
        let options = ReadOptions { header, ..ReadOptions::default() };
        assert_reads_rows(TABLE.replace('a', name), &options, [name, "é", "c"]);
    }
}

#[test]
fn text_error_missing_value() {
    for (text, fragment) in [
        (
            "a,b\r\n0,1\r\n\r\n1,\r\n",
            "line 4, column `b`: the value is missing or NaN; fill it in, or drop such samples \
             with `missing = drop`",
        ),
        ("a,b\n0,1\nNA,0\n", "line 3, column `a`: the value is missing"),
        ("a,b\n0,1\n#N/A,0\n", "line 3, column `a`: the value is missing"),
    ] {
        assert_rejected!(
            text,
            &ReadOptions::default(),
            ReadErrorKind::MissingValue { .. },
            fragment
        );
    }
}

#[test]
fn text_error_non_numeric_cell() {
    for (text, fragment) in [
        ("a,b\n0,1\n#DIV/0!,0\n1,1\n", "line 3, column `a`: found the text"),
        ("a,b,g\n0,1,x\n1,0,x\n", "`drop = g`"),
        ("g,a,b\nx,0,1\nx,1,0\n", "`drop = g`"),
        ("0,l,1\n1,0,1\n0,0,0\n1,1,0\n", "line 1, column `1`: found the text `l`"),
        ("a,b,c\n0,x,1\n1,0,1\n0,0,0\n", "line 2, column `b`"),
    ] {
        assert_rejected!(
            text,
            &ReadOptions::default(),
            ReadErrorKind::NonNumericCell { .. },
            fragment
        );
    }
}

#[test]
fn text_error_infinite_value() {
    assert_rejected!(
        "a,b\n0,1\n1,inf\n",
        &ReadOptions::default(),
        ReadErrorKind::InfiniteValue { .. },
        "line 3, column `b`: the value is infinite",
    );
}

#[test]
fn text_error_ragged_row() {
    for (text, fragment) in [
        ("a,b,c\n0,1\n1,0,1\n0,0,0\n", "line 2 has 2 cells"),
        ("a,b,c\n0,1,1\n1,0,1\n0,0,0,1\n", "line 4 has 4 cells"),
    ] {
        assert_rejected!(
            text,
            &ReadOptions::default(),
            ReadErrorKind::RaggedRow { column_count: 3, .. },
            fragment
        );
    }
}

#[test]
fn text_error_value_in_margin() {
    assert_rejected!(
        ",0,1\n".repeat(300) + "1,0,1\n",
        &ReadOptions::default(),
        ReadErrorKind::ValueInMargin { line: 301 },
        "line 301 has a value in a column",
    );
}

#[test]
fn text_error_mixed_decimal_separators() {
    assert_rejected!(
        "a;b\n1.200;0,5\n900;1,5\n",
        &ReadOptions::default(),
        ReadErrorKind::MixedDecimalSeparators { comma_line: 2, point_line: 2 },
        "line 2 has a number with a comma, and line 2 has one with a decimal point",
    );
}

#[test]
fn text_error_ambiguous_comma() {
    assert_rejected!(
        "a\tb\n900\t3\n1,200\t4\n",
        &ReadOptions::default(),
        ReadErrorKind::AmbiguousComma { line: 3 },
        "line 3: the comma in a number could be a decimal or thousands separator",
    );
}

#[test]
fn text_error_duplicate_name() {
    assert_rejected!(
        "a,b,a\n0,1,1\n1,0,1\n",
        &ReadOptions::default(),
        ReadErrorKind::Shape(ShapeError::DuplicateName { .. }),
        "named `a`",
    );
}

#[test]
fn text_error_ambiguous_orientation() {
    assert_rejected!(
        "0,1,1\n1,0,1\n",
        &ReadOptions::default(),
        ReadErrorKind::AmbiguousOrientation { .. },
        "`variables = rows`",
    );
}

#[test]
fn text_error_no_table() {
    for text in ["a,b\n", ""] {
        assert_rejected!(text, &ReadOptions::default(), ReadErrorKind::NoTable, "no table");
    }
}

#[test]
fn zip_error_incomplete() {
    assert_rejected!(
        "PK\x03\x04",
        &ReadOptions::default(),
        ReadErrorKind::Corrupt(Corruption::IncompleteZip),
        "zip"
    );
}

#[test]
fn missing_drop_ignores_excluded_columns() {
    let text = "a,dose,é,group,c\n0,0.5,1,x,1\n1,NA,0,x,1\n1,2,,y,1\n0,7,0,y,0\n1,9,1,y,0\n";
    let base_options = ReadOptions { missing: MissingPolicy::Drop, ..ReadOptions::default() };
    for options in [
        ReadOptions { drop: to_strings(&["dose", "group"]), ..base_options.clone() },
        ReadOptions { columns: to_strings(&["c", "a", "é"]), ..base_options },
    ] {
        assert_reads_rows(text, &options, NAMES);
        let warning = &read_content(text, &options).unwrap().warnings[0];
        assert_eq!(warning.code, "dropped_samples");
        assert!(warning.to_string().starts_with("1 of 5 samples"));
    }
}

/// The shape of a table that spans several parser blocks.
const LARGE_ROW_COUNT: usize = 90_000;
const LARGE_COLUMN_COUNT: usize = 41;

fn compute_large_cell(row: usize, column: usize) -> u8 {
    ((row * 7 + column * column + row / 3) % 5 / 3) as u8
}

fn build_large_table(separator: &str) -> String {
    let mut text = String::new();
    for row in 0..LARGE_ROW_COUNT {
        for column in 0..LARGE_COLUMN_COUNT {
            text.push(char::from(b'0' + compute_large_cell(row, column)));
            text += if column + 1 < LARGE_COLUMN_COUNT { separator } else { "\r\n" };
        }
    }
    text
}

#[test]
fn multi_block_table_preserves_values() {
    // A space after the comma disables the fast path.
    for separator in [",", ", "] {
        let rows = read_rows(build_large_table(separator), &ReadOptions::default()).unwrap();
        assert_eq!(rows.len(), LARGE_ROW_COUNT);
        for (row, values) in rows.into_iter().enumerate() {
            let expected =
                (0..LARGE_COLUMN_COUNT).map(|column| f64::from(compute_large_cell(row, column)));
            assert!(values.into_iter().eq(expected), "row {row}");
        }
    }
}

#[test]
fn multi_block_error_has_line_number() {
    assert_rejected!(
        build_large_table(",") + "0,1",
        &ReadOptions::default(),
        ReadErrorKind::RaggedRow { line: 90_001, .. },
        "line 90001 has 2 cells",
    );
}

/// This many copies of [`BODY`] exceed the 200 rows from which the layout is detected.
const BODY_COPY_COUNT: usize = 51;

/// Returns the line number in an `error` about one row of a table.
fn get_error_line(error: &ReadErrorKind) -> Option<usize> {
    match *error {
        ReadErrorKind::RaggedRow { line, .. }
        | ReadErrorKind::MissingValue { location: CellLocation::TextCell { line, .. } }
        | ReadErrorKind::NonNumericCell { location: CellLocation::TextCell { line, .. }, .. } => {
            Some(line)
        }
        _ => None,
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn random_text_yields_error_or_valid_values(
        random_text in "[0011,,,;\t \n\n\n\r\"#aN.2-]{0,40}",
        variables_in_rows: bool,
        header: Option<bool>,
    ) {
        let table = format!("a,b,c\n{}", BODY.repeat(BODY_COPY_COUNT));
        let expected = ROWS.repeat(BODY_COPY_COUNT);
        prop_assert_eq!(&read_rows(&table, &ReadOptions::default()).unwrap(), &expected);

        // Appended text adds finite rows, or causes an error that is located in it.
        match read_rows(table + &random_text, &ReadOptions::default()) {
            Ok(rows) => {
                prop_assert_eq!(&rows[..expected.len()], &expected);
                prop_assert!(are_finite(&rows));
            }
            Err(error) => {
                prop_assert!(get_error_line(&error) > Some(1 + expected.len()), "{}", error);
            }
        }

        let variables = variables_in_rows.then_some(Axis::Rows);
        let options = ReadOptions { variables, header, ..ReadOptions::default() };
        if let Ok(rows) = read_rows(random_text, &options) {
            prop_assert!(are_finite(&rows));
        }
    }
}
