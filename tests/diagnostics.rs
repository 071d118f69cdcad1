//! How the command presents the libraries' warnings and errors.

use serde_json::Value;

use crate::support::assertions::assert_contains;
use crate::support::binary_data::{SPINS, sample_population};
use crate::support::directory::TestDirectory;
use crate::support::summary::get_strings;

/// A table in which `c` is constant and `d` is a copy of `a`.
const DEGENERATE_TABLE: &str = "a,b,c,d\n0,0,1,0\n1,1,1,1\n0,1,1,0\n1,0,1,1\n1,1,1,1\n";

/// Asserts that the warnings of `summary` are exactly `expected`: for each in order, its code and a
/// part of its message.
#[track_caller]
fn assert_coded_warnings(summary: &Value, expected: &[[&str; 2]]) {
    let warnings = get_strings(summary, "warnings");
    let codes = get_strings(summary, "warning_codes");
    assert_eq!(warnings.len(), expected.len(), "{summary}");
    assert_eq!(codes.len(), expected.len(), "{summary}");
    for (index, [expected_code, expected_text]) in expected.iter().enumerate() {
        assert_eq!(codes[index], *expected_code);
        assert_contains(warnings[index], expected_text);
    }
}

#[test]
fn fit_has_one_code_per_warning() {
    let directory = TestDirectory::with_file("data.csv", DEGENERATE_TABLE);
    let summary = directory.run_json("fit data.csv --edges 1 -o out");
    let expected = [["constant_variables", "`c`"], ["duplicate_variables", "`a`, `d`"]];
    assert_coded_warnings(&summary, &expected);
    assert_coded_warnings(&directory.read_json("out/summary.json"), &expected);
}

#[test]
fn score_has_one_code_per_warning() {
    let samples = sample_population(4, 500);
    let directory = TestDirectory::with_binary_npy(samples.clone());
    directory.write_binary_csv("spins.csv", &samples, SPINS);
    directory.run_json("fit data.npy --edges 2 -o out");
    assert_coded_warnings(
        &directory.run_json("score out spins.csv"),
        &[["matched_by_position", "by position"], ["different_coding", "were mapped"]],
    );
}

#[test]
fn summary_without_warnings_has_no_codes() {
    let directory = TestDirectory::with_population(4, 500);
    assert_coded_warnings(&directory.run_json("fit data.csv --edges 2 -o out"), &[]);
    assert_coded_warnings(&directory.run_json("score out data.csv"), &[]);
}

#[test]
fn conflict_error_names_flags_with_values() {
    let directory = TestDirectory::with_population(4, 100);
    let message = directory.run_expecting_usage_error("fit data.csv --graph full --edges 3");
    assert_contains(&message, "--edges 3 cannot be used with --graph full");
    assert_contains(&message, "use --graph free");
}

#[test]
fn range_error_names_flag_with_value() {
    TestDirectory::with_population(4, 100).assert_usage_error(
        "fit data.csv --bootstrap 100001",
        "--bootstrap is 100001, but must be at most 100000",
    );
}

#[test]
fn error_spells_flags_in_kebab_case() {
    let directory = TestDirectory::with_population(4, 100);
    directory.write_file("list.csv", "i,j\n0,1\n");
    directory.assert_usage_error(
        "fit data.csv --search exact --time-limit=-2",
        "--time-limit is -2, but must be",
    );
    directory.assert_usage_error("fit data.csv --order 3 --edge-list list.csv", "--edge-list");
}
