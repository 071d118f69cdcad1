//! Tests of `cargo xtask figures`, at its quick size.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

const FIGURE_NUMBERS: [usize; 6] = [1, 2, 3, 4, 5, 6];
/// The first figure that needs a data set.
const FIRST_DATA_FIGURE: usize = 3;
/// The figure whose values come from a Markov chain, which amplifies any rounding difference.
const SAMPLED_FIGURE: usize = 5;

/// The content of each file of one quick run, by file name.
static OUTPUT_FILES: LazyLock<BTreeMap<PathBuf, Vec<u8>>> = LazyLock::new(|| {
    let directory = tempfile::tempdir().unwrap();
    let output = run_xtask(&["figures", "--quick", "--out", "out"], directory.path());
    assert!(output.status.success(), "{output:?}");
    let entries = fs::read_dir(directory.path().join("out")).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into(), fs::read(entry.path()).unwrap())).collect()
});

/// A row of `beside-the-paper.csv`.
#[derive(Debug)]
struct Finding {
    figure_number: usize,
    quantity: String,
    value: f64,
}

fn run_xtask(arguments: &[&str], working_directory: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(arguments).current_dir(working_directory).output().unwrap()
}

fn get_bytes(file_name: &str) -> &'static [u8] {
    &OUTPUT_FILES[Path::new(file_name)]
}

fn get_text(file_name: &str) -> &'static str {
    str::from_utf8(get_bytes(file_name)).unwrap()
}

fn parse_rows<const COLUMN_COUNT: usize>(file_name: &str) -> Vec<[String; COLUMN_COUNT]> {
    let rows = csv::Reader::from_reader(get_bytes(file_name)).into_deserialize::<Vec<String>>();
    rows.map(|row| row.unwrap().try_into().unwrap()).collect()
}

fn parse_findings() -> Vec<Finding> {
    let rows = parse_rows("beside-the-paper.csv").into_iter();
    rows.map(|[figure_number, quantity, value, _]| Finding {
        figure_number: figure_number.parse().unwrap(),
        quantity,
        value: value.parse().unwrap(),
    })
    .collect()
}

/// Formats `value` with few enough decimals that it is the same on any processor.
fn format_rounded(value: f64, figure_number: usize) -> String {
    let decimal_count = if figure_number == SAMPLED_FIGURE { 1 } else { 2 };
    // Otherwise a tiny negative value would print as -0.00.
    format!("{:.decimal_count$}", if value.abs() < 0.005 { 0.0 } else { value })
}

/// Formats the length and the root mean square of each series of a figure.
fn summarize_series(figure_number: usize) -> String {
    let mut values_by_series = BTreeMap::<String, Vec<f64>>::new();
    for [panel, series_name, _, y, value] in parse_rows(&format!("figure-{figure_number}.csv")) {
        // Such a name contains a filter that sampling selected, or a range of unrounded values.
        let has_unstable_name = figure_number == SAMPLED_FIGURE || series_name.contains(" to ");
        let series_name = if has_unstable_name { "all" } else { &series_name };
        let key = format!("{figure_number}({panel}) {series_name}");
        values_by_series.entry(key).or_default().push(value.parse().or(y.parse()).unwrap());
    }
    let mut summary = String::new();
    for (key, values) in values_by_series {
        let value_count = values.len();
        let mean_square =
            values.iter().map(|value| value * value).sum::<f64>() / value_count as f64;
        let rms = format_rounded(mean_square.sqrt(), figure_number);
        summary += &format!("{key}: {value_count} values, RMS {rms}\n");
    }
    summary
}

#[test]
fn figures_label_synthetic_data() {
    for figure_number in FIGURE_NUMBERS {
        let has_label = get_text(&format!("figure-{figure_number}.svg")).contains("SIMULATED");
        assert_eq!(has_label, figure_number >= FIRST_DATA_FIGURE, "figure {figure_number}");
    }
}

#[test]
fn figures_include_png() {
    for figure_number in FIGURE_NUMBERS {
        assert!(get_bytes(&format!("figure-{figure_number}.png")).starts_with(b"\x89PNG"));
    }
}

#[test]
fn index_has_comparison_for_each_figure() {
    assert_eq!(get_text("index.html").matches("Beside the paper").count(), FIGURE_NUMBERS.len());
}

#[test]
fn three_spin_entropies_match_known_minima() {
    // The minimum entropies of Eq. 14, with 0 to 3 correlations.
    let expected_entropies_bits = [3.0, 2.117_844, 1.639_526, 1.636_919];
    for (finding, expected_bits) in parse_findings().iter().zip(expected_entropies_bits) {
        assert!((finding.value - expected_bits).abs() < 1e-6, "{finding:?}");
    }
}

#[test]
fn findings_match_snapshot() {
    let mut findings = String::new();
    for Finding { figure_number, quantity, value } in parse_findings() {
        let value = format_rounded(value, figure_number);
        findings += &format!("{figure_number} {quantity}: {value}\n");
    }
    insta::assert_snapshot!("findings", findings);
}

#[test]
fn series_match_snapshot() {
    insta::assert_snapshot!("series", FIGURE_NUMBERS.map(summarize_series).concat());
}

#[test]
fn missing_data_file_fails_without_output() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_xtask(&["figures", "--data", "missing", "--out", "out"], directory.path());
    assert!(!output.status.success());
    assert!(!directory.path().join("out").exists());
    assert!(String::from_utf8(output.stderr).unwrap().contains("hcp100.csv"));
}
