//! Tests of Matrix Market, and of sparse matrices against their dense equivalents.

use maxent_core::Values;
use minimax_io::{
    Axis, Corruption, LineError, MissingPolicy, ReadErrorKind, ReadOptions, UnsupportedInput,
};
use proptest::prelude::*;

use crate::support::{
    are_finite, assert_rejected, collect_rows, read_content, read_rows, to_strings,
};

fn build_matrix_market(qualifiers: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix {qualifiers}\n% a comment\n\n{body}")
}

#[test]
fn symmetric_matrix_is_mirrored() {
    for (qualifiers, body, expected) in [
        ("coordinate real symmetric", "2 2 2\n1 1 4\n2 1 .5\n", [[4.0, 0.5], [0.5, 0.0]]),
        ("coordinate pattern symmetric", "2 2 1\r\n2 1\r\n", [[0.0, 1.0], [1.0, 0.0]]),
        ("Coordinate Integer Skew-Symmetric", "2 2 1\n2 1 3", [[0.0, -3.0], [3.0, 0.0]]),
        ("array real symmetric", "2 2\n1\n2\n3\n", [[1.0, 2.0], [2.0, 3.0]]),
        ("array real skew-symmetric", "2 2\n3\n", [[0.0, -3.0], [3.0, 0.0]]),
    ] {
        let rows = read_rows(build_matrix_market(qualifiers, body), &ReadOptions::default());
        assert_eq!(rows.unwrap(), expected, "{qualifiers}");
    }
}

#[test]
fn matrix_market_error_complex() {
    assert_rejected!(
        build_matrix_market("coordinate complex general", "2 2 0\n"),
        &ReadOptions::default(),
        ReadErrorKind::Unsupported(UnsupportedInput::MatrixMarketType { .. }),
        "complex",
    );
}

#[test]
fn matrix_market_error_zero_index() {
    assert_rejected!(
        build_matrix_market("coordinate real general", "2 2 1\n0 1 1\n"),
        &ReadOptions::default(),
        ReadErrorKind::InvalidLine { line: 5, cause: LineError::MatrixMarketEntry { .. } },
        "line 5: `0 1 1` is not an entry",
    );
}

#[test]
fn matrix_market_error_truncated() {
    for text in [
        build_matrix_market("coordinate real general", "2 2 900000000000\n1 1 1\n"),
        build_matrix_market("array real general", "3000000 3000000\n1\n"),
    ] {
        assert_rejected!(text, &ReadOptions::default(), ReadErrorKind::Truncated, "truncated");
    }
}

#[test]
fn matrix_market_error_extra_entries() {
    assert_rejected!(
        build_matrix_market("coordinate real general", "2 2 1\n1 1 1\n2 2 1\n"),
        &ReadOptions::default(),
        ReadErrorKind::Corrupt(Corruption::MatrixMarketEntryCount { expected: 1, actual: 2 }),
        "2 entries, but its header declares 1",
    );
}

#[test]
fn sparse_error_excessive_sparsity() {
    assert_rejected!(
        build_matrix_market("coordinate pattern general", "100000000 10 1\n1 1\n"),
        &ReadOptions::default(),
        ReadErrorKind::Corrupt(Corruption::ExcessiveSparsity { entry_count: 1, .. }),
        "cells for 1 entries",
    );
}

#[test]
fn sparse_error_out_of_memory() {
    assert_rejected!(
        build_matrix_market("coordinate pattern general", "2000000000 1000000 1\n1 1\n"),
        &ReadOptions::default(),
        ReadErrorKind::Memory(_),
        "GB of memory",
    );
}

#[test]
fn sparse_selects_columns_of_huge_matrix() {
    let body = "1000000 1000000 3\n5 1 2\n9 1000000 7\n6 3 1\n";
    let options = ReadOptions { columns: to_strings(&["0", "999999"]), ..ReadOptions::default() };
    let rows =
        read_rows(build_matrix_market("coordinate integer general", body), &options).unwrap();
    assert_eq!(rows[4], [2.0, 0.0]);
    assert_eq!(rows[8], [0.0, 7.0]);
    assert_eq!(rows.concat().iter().sum::<f64>(), 9.0);
}

#[test]
fn explicit_zeros_are_silent() {
    let text = build_matrix_market("coordinate real general", "3 2 2\n1 1 0\n3 2 0\n");
    let data = read_content(text, &ReadOptions::default()).unwrap();
    let Values::Binary(samples, _) = data.values() else { panic!("expected binary values") };
    assert_eq!([samples.count_active([0]), samples.count_active([1])], [0, 0]);
}

/// Builds a valid 3 × 3 matrix with `qualifiers`. Returns its body, and its values by row.
fn build_valid_body(qualifiers: &str) -> (&'static str, [[f64; 3]; 3]) {
    let is_pattern = qualifiers.contains("pattern");
    let value = if is_pattern { 1.0 } else { 2.0 };
    let symmetry = qualifiers.split(' ').next_back().unwrap();
    let mirrored_value = match symmetry {
        "general" => 0.0,
        "symmetric" => value,
        _ => -value,
    };
    let body = match symmetry {
        _ if is_pattern => "3 3 1\n2 1\n",
        _ if qualifiers.starts_with("coordinate") => "3 3 1\n2 1 2\n",
        "general" => "3 3\n0\n2\n0\n0\n0\n0\n0\n0\n0\n",
        "symmetric" => "3 3\n0\n2\n0\n0\n0\n0\n",
        _ => "3 3\n2\n0\n0\n",
    };
    (body, [[0.0, mirrored_value, 0.0], [value, 0.0, 0.0], [0.0; 3]])
}

proptest! {
    #[test]
    fn sparse_matches_dense(
        entries in prop::collection::vec((0..9_usize, 0..4_usize, 0..5_usize), 0..14),
        value_count in 1..=5_usize,
        variables_in_rows: bool,
        drops_first: bool,
        binarize in prop::option::of(-1.0..1.0),
    ) {
        let mut columns = [[0.0; 9]; 4];
        let mut sparse_body = format!("9 4 {}\n", entries.len());
        for &(row, column, value_index) in &entries {
            let value = [1.0, 0.0, -1.0, 2.5, f64::NAN][value_index % value_count];
            columns[column][row] += value;
            sparse_body += &format!("{} {} {value}\n", row + 1, column + 1);
        }
        let mut dense_body = String::from("9 4\n");
        dense_body.extend(columns.as_flattened().iter().map(|value| format!("{value}\n")));
        let options = ReadOptions {
            variables: Some(if variables_in_rows { Axis::Rows } else { Axis::Columns }),
            drop: vec!["0".into(); usize::from(drops_first)],
            missing: MissingPolicy::Drop,
            binarize,
            ..ReadOptions::default()
        };
        let read_matrix = |qualifiers, body| {
            read_content(build_matrix_market(qualifiers, body), &options)
                .map(|data| (collect_rows(&data), data.warnings, data.binarizations))
                .map_err(|error| error.to_string())
        };
        prop_assert_eq!(
            read_matrix("coordinate real general", &sparse_body),
            read_matrix("array real general", &dense_body)
        );
    }

    #[test]
    fn random_entries_yield_error_or_valid_values(
        qualifiers in "(coordinate|array) (real|pattern) (general|symmetric|skew-symmetric)",
        sizes in prop::collection::vec(0..=3_usize, 2..=3),
        random_lines in "[0-3 \n\n%.e-]{0,24}",
    ) {
        let options = ReadOptions::default();
        let read_body = |body: &str| read_rows(build_matrix_market(&qualifiers, body), &options);

        // A valid matrix may be followed only by comments and blank lines.
        if !qualifiers.starts_with("array pattern") {
            let (body, expected) = build_valid_body(&qualifiers);
            prop_assert_eq!(read_body(body).unwrap(), expected);
            let has_extra_entry = random_lines
                .lines()
                .any(|line| !line.trim().is_empty() && !line.trim().starts_with('%'));
            let result = read_body(&format!("{body}{random_lines}"));
            if has_extra_entry {
                prop_assert!(result.is_err());
            } else {
                prop_assert_eq!(result.unwrap(), expected);
            }
        }

        let size_line = sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        if let Ok(rows) = read_body(&format!("{size_line}\n{random_lines}")) {
            prop_assert!(are_finite(&rows));
            prop_assert_eq!([rows.len(), rows[0].len()], &sizes[..2]);
        }
    }
}
