//! Tests of the sample metadata and the binarization thresholds that the readers record.

use maxent_core::Dataset;
use maxent_core::transform::Binarization;
use minimax_io::{ColumnRoles, Expected, MissingPolicy, ReadOptions, read_frame, read_recordings};

use crate::support::{collect_rows, create_file, read_rows};

fn read_tables(tables: &[&str], options: &ReadOptions, expected: Expected) -> Dataset {
    let files: Vec<_> = tables.iter().map(create_file).collect();
    read_recordings(&files, options, expected).unwrap()
}

fn make_binarize_options(standard_deviations: f64) -> ReadOptions {
    ReadOptions { binarize: Some(standard_deviations), ..ReadOptions::default() }
}

fn make_binarization(thresholds: &[Option<f64>]) -> Binarization {
    Binarization { thresholds: thresholds.into() }
}

#[test]
fn group_column_fills_only_groups() {
    let options = ReadOptions {
        groups: Some("mouse".into()),
        missing: MissingPolicy::Drop,
        ..ReadOptions::default()
    };
    let data = read_tables(&["a,mouse,b\n0,x,1\nNA,x,0\n1,y,0\n"], &options, Expected::default());
    assert_eq!(data.names(), ["a", "b"]);
    assert_eq!(data.metadata.groups, ["x", "y"]);
    assert!(data.metadata.state_labels.is_empty());
}

#[test]
fn state_table_fills_only_state_labels() {
    let expected = Expected { rows_are_states: true, ..Expected::default() };
    let data =
        read_tables(&["state,energy\nlow,1\nmid,2\nhigh,4\n"], &ReadOptions::default(), expected);
    assert_eq!(data.metadata.state_labels, ["low", "mid", "high"]);
    assert!(!data.metadata.has_groups());
}

#[test]
fn dropped_samples_keep_original_row_indices() {
    let options = ReadOptions { missing: MissingPolicy::Drop, ..ReadOptions::default() };
    let expected = Expected { keeps_row_names: true, ..Expected::default() };
    let data = read_tables(&["a,b\n0,1\nNA,0\n1,0\n"], &options, expected);
    assert_eq!(data.metadata.row_names, ["0", "2"]);
}

#[test]
fn join_creates_one_segment_per_file() {
    let tables = ["a,b\n0,1\n1,1\n", "b,a\n0,1\n0,0\n1,1\n"];
    let data = read_tables(&tables, &ReadOptions::default(), Expected::default());
    assert_eq!(data.metadata.segments, [0..2, 2..5]);
    assert_eq!(collect_rows(&data), [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0], [1.0, 1.0]]);
}

#[test]
fn join_prefixes_warning_with_path() {
    let files = [create_file("a,b\n0,1\n1,1\n"), create_file("a,b\n0,1\nNA,0\n1,0\n")];
    let options = ReadOptions { missing: MissingPolicy::Drop, ..ReadOptions::default() };
    let data = read_recordings(&files, &options, Expected::default()).unwrap();
    assert_eq!(data.warnings[0].code, "dropped_samples");
    assert!(
        data.warnings[0].to_string().starts_with(&format!("{}: 1 of 3", files[1].path().display()))
    );
}

#[test]
fn binarize_uses_per_variable_scale() {
    let text = "a,b,c\n0,900,.1\n0,100,.1\n0,100,.1\n4,100,.1\n";
    let binarize =
        |standard_deviations| read_rows(text, &make_binarize_options(standard_deviations)).unwrap();
    // Each outlier is √3 standard deviations above its mean.
    assert_eq!(binarize(1.7), [[0.0, 1.0, 0.0], [0.0; 3], [0.0; 3], [1.0, 0.0, 0.0]]);
    assert_eq!(binarize(1.8), [[0.0; 3]; 4]);
}

#[test]
fn join_records_thresholds_in_result_order() {
    // The means are 2 and 20, then 60 and 6. The standard deviations are 1 or 10.
    let tables = ["a,b\n1,10\n3,30\n", "b,a\n50,5\n70,7\n"];
    let data = read_tables(&tables, &make_binarize_options(0.5), Expected::default());
    let expected =
        [make_binarization(&[Some(2.5), Some(25.0)]), make_binarization(&[Some(6.5), Some(65.0)])];
    assert_eq!(data.binarizations, expected);
}

#[test]
fn fallback_binarize_skips_binary_file() {
    let expected = Expected { fallback_binarize: Some(0.5), ..Expected::default() };
    let data =
        read_tables(&["a,b\n0,1\n1,0\n", "a,b\n1,10\n3,30\n"], &ReadOptions::default(), expected);
    assert_eq!(
        data.binarizations,
        [make_binarization(&[None, None]), make_binarization(&[Some(2.5), Some(25.0)])]
    );
}

#[test]
fn frame_records_thresholds_of_real_columns() {
    let file = create_file("x,flag,colour,y\n2,0,red,5\n4,1,red,7\n4,1,blue,9\n6,0,blue,5\n");
    let roles = ColumnRoles { target: Some("y"), ..ColumnRoles::default() };
    let frame = read_frame(&[file], &make_binarize_options(0.0), roles).unwrap();
    assert_eq!(frame.binarizations, [make_binarization(&[Some(4.0), None, None, None])]);
}
