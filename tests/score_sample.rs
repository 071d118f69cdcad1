//! `minimax score` and `minimax sample` on Ising networks.

use minimax_entropy::BinarySamples;

use crate::support::assertions::{assert_close, assert_contains};
use crate::support::binary_data::{SPINS, sample_population};
use crate::support::directory::TestDirectory;
use crate::support::summary::get_first_warning;

/// Fits a saturated GSP network in `out` to `table`, which is saved as `data.csv`.
fn fit_table(table: &str) -> TestDirectory {
    let directory = TestDirectory::with_file("data.csv", table);
    directory.run_json("fit data.csv --edges all -o out");
    directory
}

/// Fits in `out` a model of 4 variables with spin coding.
fn fit_spins() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_binary_csv("spins.csv", &sample_population(4, 2000), SPINS);
    directory.run_json("fit spins.csv --edges all -o out");
    directory
}

/// Fits in `out` two sinusoids in `traces.csv`, binarized at 1 standard deviation.
fn fit_binarized_traces() -> TestDirectory {
    let format_row =
        |time: i32| format!("{},{}\n", f64::from(time).sin(), f64::from(time + 1).sin());
    let rows: String = (0..200).map(format_row).collect();
    let directory = TestDirectory::with_file("traces.csv", format!("a,b\n{rows}"));
    directory.run_json("fit traces.csv --binarize 1 -o out");
    directory
}

/// Asserts that samples of the model in `out` have the same score as CSV and as `.npy`.
#[track_caller]
fn assert_sample_formats_agree(directory: &TestDirectory, sample_options: &str) {
    let [csv_score, npy_score] = ["drawn.csv", "drawn.npy"].map(|file_name| {
        directory.run_json(&format!("sample out/model.json {sample_options} -o {file_name}"));
        directory.run_json(&format!("score out {file_name}"))
    });
    assert_eq!(csv_score, npy_score);
}

#[test]
fn sample_formats_agree() {
    assert_sample_formats_agree(&fit_spins(), "-n 50000 --seed 3");
}

#[test]
fn sample_frequencies_match_model() {
    const SAMPLE_COUNT: f64 = 50_000.0;
    let directory = fit_spins();
    directory.run_json(&format!("sample out -n {SAMPLE_COUNT} --seed 3 -o drawn.csv"));
    let mut frequencies = [0.0; 16];
    for row in directory.read_rows("drawn.csv") {
        let get_bit =
            |variable: usize| usize::from(row[&format!("n{variable}")] == "1") << variable;
        frequencies[(0..4).map(get_bit).sum::<usize>()] += 1.0 / SAMPLE_COUNT;
    }
    let probabilities = directory.enumerate_probabilities("out", [-1.0, 1.0]);
    for (frequency, probability) in frequencies.into_iter().zip(probabilities) {
        assert_close(frequency, probability, 5.0 * (probability / SAMPLE_COUNT).sqrt());
    }
}

#[test]
fn score_aligns_columns_by_name() {
    let directory = fit_table("a,b,c\n0,0,1\n1,1,1\n0,1,0\n0,0,1\n");
    directory.write_file("permuted.csv", "c,group,a,b\n1,x,0,0\n1,y,1,1\n0,x,0,1\n1,y,0,0\n");
    assert_eq!(
        directory.run_json("score out permuted.csv"),
        directory.run_json("score out data.csv")
    );
}

#[test]
fn score_rejects_missing_variable() {
    let directory = fit_table("a,b,c\n0,0,1\n1,1,1\n0,1,0\n0,0,1\n");
    directory.write_file("partial.csv", "a,c,d\n0,1,1\n1,1,0\n");
    directory.assert_usage_error("score out partial.csv", "`b`");
}

#[test]
fn array_is_aligned_by_position_despite_numeric_names() {
    let directory = fit_table("2,0,1\n0,0,1\n1,1,1\n0,1,1\n0,0,1\n0,1,0\n");
    assert_sample_formats_agree(&directory, "-n 100");
}

#[test]
fn score_defaults_to_model_threshold() {
    let directory = fit_binarized_traces();
    assert_eq!(
        directory.run_json("score out traces.csv"),
        directory.run_json("score out traces.csv --binarize 1")
    );
}

#[test]
fn score_warns_about_different_threshold() {
    let score = fit_binarized_traces().run_json("score out traces.csv --binarize 0");
    assert_contains(get_first_warning(&score), "fitted with 1");
}

#[test]
fn single_valued_sample_uses_model_coding() {
    let directory = TestDirectory::with_population(3, 500);
    directory.run_json("fit data.csv --edges all -o out");
    let probabilities = directory.enumerate_probabilities("out", [0.0, 1.0]);
    let sample = BinarySamples::from_fn(3, 1, |_, _| true);
    for (cell, state) in [("0", 0b000), ("1", 0b111)] {
        directory.write_binary_csv("single.csv", &sample, [cell; 2]);
        let actual = directory.run_for_number("score out single.csv", "mean_log_likelihood_nats");
        assert_close(actual, probabilities[state].ln(), 1e-12);
    }
}
