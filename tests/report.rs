//! The report of a network: its conclusions, the data of its figures, and its escaping.

use std::sync::LazyLock;

use maxent_core::create_rng;
use minimax_entropy::BinarySamples;
use rand::RngExt;
use serde::Deserialize;

use crate::support::assertions::{assert_close, assert_contains, assert_not_contains};
use crate::support::binary_data::{
    ZERO_ONE, compute_active_probability, compute_correlation, get_state_index,
    sample_autocorrelated_neurons, sample_population, sample_population_with_seed,
};
use crate::support::directory::TestDirectory;
use crate::support::fixtures::fit_special_names;
use crate::support::gaussian_data::sample_planted_gaussian;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_number, join_warnings};

const TREE_VARIABLE_COUNT: usize = 8;
const TREE_SAMPLE_COUNT: usize = 20_000;
const TREE_STATE_COUNT: usize = 1 << TREE_VARIABLE_COUNT;
/// The arguments that write the report of `out`, and its figures as separate files.
const REPORT_WITH_FIGURES: &str = "report out data.csv -o page.html --figures figures";

/// The report of a spanning tree in `out`, with its figures.
static TREE_REPORT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let directory = TestDirectory::with_population(TREE_VARIABLE_COUNT, TREE_SAMPLE_COUNT);
    directory.run_json("fit data.csv --graph tree --edges all -o out");
    RecordedRun::new(&directory, REPORT_WITH_FIGURES)
});

/// The report of a chain fitted to a correlation matrix, with its figures.
static MATRIX_REPORT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let directory =
        TestDirectory::with_file("data.csv", "a,b,c\n1,0.5,0.3\n0.5,1,0.4\n0.3,0.4,1\n");
    directory.run_json("fit data.csv --covariance --edges 2 -o out");
    RecordedRun::new(&directory, REPORT_WITH_FIGURES)
});

/// The report of [`fit_special_names`], with its figures.
static SPECIAL_NAMES_REPORT: LazyLock<RecordedRun> =
    LazyLock::new(|| RecordedRun::new(&fit_special_names(), REPORT_WITH_FIGURES));

/// One row of the CSV file of a chart.
#[derive(Deserialize)]
struct ChartPoint {
    label: String,
    x: f64,
    y: f64,
}

/// Reads the points of the series `label` of the chart `figure_name`, which must have some.
#[track_caller]
fn read_series(directory: &TestDirectory, figure_name: &str, label: &str) -> Vec<ChartPoint> {
    let path = directory.get_path(format!("figures/{figure_name}.csv"));
    let mut reader = csv::Reader::from_path(path).unwrap();
    // The header names the axes, so the fields are matched by position.
    let mut points: Vec<ChartPoint> =
        reader.records().map(|record| record.unwrap().deserialize(None).unwrap()).collect();
    points.retain(|point| point.label == label);
    assert!(!points.is_empty(), "`{figure_name}` has no series `{label}`");
    points
}

/// Computes the frequency of each state in the data of [`TREE_REPORT`].
fn compute_state_frequencies() -> Vec<f64> {
    let samples = sample_population(TREE_VARIABLE_COUNT, TREE_SAMPLE_COUNT);
    let mut frequencies = vec![0.0; TREE_STATE_COUNT];
    for sample in 0..TREE_SAMPLE_COUNT {
        frequencies[get_state_index(&samples, sample)] += 1.0 / TREE_SAMPLE_COUNT as f64;
    }
    frequencies
}

/// Returns the non-finite numbers in the text of `page`, outside its tags: `NaN` and `inf` as Rust
/// formats them, and the dash that a table cell shows for either.
fn find_non_finite_numbers(page: &str) -> Vec<&str> {
    let mut numbers = Vec::new();
    for element in page.split('<') {
        let Some((tag, text)) = element.split_once('>') else { continue };
        if tag.starts_with("td") && text == "–" {
            numbers.push(text);
        }
        let words = text.split(|character: char| !character.is_alphanumeric());
        numbers.extend(words.filter(|word| ["NaN", "inf"].contains(word)));
    }
    numbers
}

/// Fits `directory`'s `data.csv` with `options`, and returns the report.
fn fit_with_report(directory: &TestDirectory, options: &str) -> String {
    directory.run_json(&format!("fit data.csv {options} -o out --report"));
    directory.read_text("out/report.html")
}

fn create_ising_data() -> TestDirectory {
    TestDirectory::with_population(20, 40_000)
}

fn create_gaussian_data() -> TestDirectory {
    TestDirectory::with_real_csv(sample_planted_gaussian(15, 5000))
}

/// Fits 800 samples of 6 variables in `out`.
fn fit_small_population() -> TestDirectory {
    let directory = TestDirectory::with_population(6, 800);
    directory.run_json("fit data.csv -o out");
    directory
}

#[test]
fn autocorrelated_independent_neurons_do_not_exceed_null() {
    let directory = TestDirectory::with_binary_npy(sample_autocorrelated_neurons(150, 3000));
    for options in ["", "--graph tree --edges all"] {
        directory.run_json(&format!("fit data.npy {options} -o out --report"));
        let page = directory.read_text("out/report.html");
        assert_contains(&page, "information is no more than the null");
    }
}

#[test]
fn null_is_inconclusive_for_random_walks() {
    let mut rng = create_rng(1, 0);
    let mut positions = [0.0; 10];
    let mut table = String::new();
    for _ in 0..300 {
        positions = positions.map(|position| position + rng.random::<f64>() - 0.5);
        table += &positions.map(|position| position.to_string()).join(",");
        table.push('\n');
    }
    let page = fit_with_report(&TestDirectory::with_file("data.csv", table), "--edges 20");
    assert_contains(&page, "The null cannot judge this data");
}

#[test]
fn correct_model_passes_every_check() {
    for (directory, check_count) in [(create_ising_data(), 3), (create_gaussian_data(), 1)] {
        let page = fit_with_report(&directory, "");
        assert_contains(&page, "exceeds the null");
        assert_not_contains(&page, "more than sampling error");
        assert_eq!(page.matches("within sampling error").count(), check_count);
    }
}

#[test]
fn underfitted_model_fails_check() {
    for directory in [create_ising_data(), create_gaussian_data()] {
        assert_contains(&fit_with_report(&directory, "--edges 4"), "more than sampling error");
    }
}

#[test]
fn synchrony_figure_matches_enumeration() {
    let directory = TREE_REPORT.restore_directory();
    let frequencies = compute_state_frequencies();
    let compute_independent_probability = |state: usize| {
        let compute_marginal = |variable: usize| {
            let mean = compute_active_probability(&frequencies, 1 << variable);
            if state >> variable & 1 == 1 { mean } else { 1.0 - mean }
        };
        (0..TREE_VARIABLE_COUNT).map(compute_marginal).product()
    };
    let independent: Vec<f64> =
        (0..TREE_STATE_COUNT).map(compute_independent_probability).collect();
    let model = directory.enumerate_probabilities("out", [0.0, 1.0]);
    for (label, probabilities, tolerance) in [
        ("data", &frequencies, 1e-9),
        ("independent model", &independent, 1e-9),
        ("this model", &model, 0.005),
    ] {
        for point in read_series(&directory, "synchrony", label) {
            let states =
                (0..TREE_STATE_COUNT).filter(|state| f64::from(state.count_ones()) == point.x);
            assert_close(point.y, states.map(|state| probabilities[state]).sum(), tolerance);
        }
    }
}

#[test]
fn correlation_figure_matches_enumeration() {
    let directory = TREE_REPORT.restore_directory();
    let mut points = read_series(&directory, "correlations", "constrained: the edges");
    assert_eq!(points.len(), 7);
    points.extend(read_series(&directory, "correlations", "two edges apart"));
    points.extend(read_series(&directory, "correlations", "further apart"));
    assert_eq!(points.len(), 28);

    let frequencies = compute_state_frequencies();
    let model = directory.enumerate_probabilities("out", [0.0, 1.0]);
    for first in 0..TREE_VARIABLE_COUNT {
        for second in 0..first {
            let observed = compute_correlation(&frequencies, first, second);
            let predicted = compute_correlation(&model, first, second);
            let is_match =
                |point: &ChartPoint| (point.x - observed).hypot(point.y - predicted) < 3e-5;
            assert!(points.iter().any(is_match), "no point for the pair {first}, {second}");
        }
    }
}

#[test]
fn entropy_curve_ends_at_model_entropy() {
    let directory = TREE_REPORT.restore_directory();
    let last_point = read_series(&directory, "entropy-curve", "minimax, in sample").pop().unwrap();
    let entropy_bits = get_number(&directory.read_json("out/summary.json"), "entropy_bits");
    assert_close(last_point.y, entropy_bits, 1e-9);
}

#[test]
fn entropy_curve_ends_below_baselines() {
    let directory = TREE_REPORT.restore_directory();
    let read_last_entropy =
        |label| read_series(&directory, "entropy-curve", label).pop().unwrap().y;
    let strongest_bits = read_last_entropy("strongest correlations");
    assert!(read_last_entropy("minimax, in sample") <= strongest_bits + 1e-9);
    assert!(strongest_bits < read_last_entropy("random edges"));
}

#[test]
fn null_has_19_surrogates_by_default() {
    let directory = TREE_REPORT.restore_directory();
    assert_eq!(read_series(&directory, "null", "each shifted copy").len(), 19);
}

#[test]
fn figures_are_saved_as_png() {
    let image = TREE_REPORT.restore_directory().read_bytes("figures/network.png");
    assert!(image.starts_with(b"\x89PNG"));
}

#[test]
fn report_command_matches_report_flag_at_any_thread_count() {
    let directory = TestDirectory::with_population(12, 1500);
    let expected = fit_with_report(&directory, "--bootstrap 10 --threads 3");
    directory.run_json("report out data.csv -o page.html --threads 1");
    assert!(directory.read_text("page.html") == expected);
}

#[test]
fn non_finite_numbers_are_detected() {
    let page = format!("<p>{:.2}% of {} bits</p><td>–</td>", f64::NAN, f64::NEG_INFINITY);
    assert_eq!(find_non_finite_numbers(&page), ["NaN", "inf", "–"]);
    let finite_page = "<a href=\"data:/NaN/\">information</a><td>a–b</td>";
    assert!(find_non_finite_numbers(finite_page).is_empty());
}

#[test]
fn every_network_kind_has_finite_report() {
    let directory = TestDirectory::with_population(7, 1500);
    directory.write_file("edges.txt", "i,j\n0,1\n1,2\n");
    for options in [
        "--edges 0",
        "--graph full",
        "--graph free",
        "--width 3",
        "--order 3",
        "--edge-list edges.txt",
        "--graph full --engine tap",
        "--model gauss --graph tree",
    ] {
        directory.run_json(&format!("fit data.csv {options} -o out"));
        directory.run_json("report out data.csv --nulls 2 -o page.html");
        let page = directory.read_text("page.html");
        assert!(page.contains("figure-correlations"), "{options}");
        let non_finite_numbers = find_non_finite_numbers(&page);
        assert!(non_finite_numbers.is_empty(), "{options}: {non_finite_numbers:?}");
    }
}

#[test]
fn matrix_report_explains_omitted_null() {
    let page = MATRIX_REPORT.restore_directory().read_text("page.html");
    assert_contains(&page, "Omitted: a matrix has no samples to shift.");
}

#[test]
fn heatmaps_show_observed_then_predicted_correlations() {
    let column = MATRIX_REPORT.restore_directory().read_numbers("figures/matrices.csv", "c");
    assert_eq!(column, [0.3, 0.4, 1.0, 0.2, 0.4, 1.0]);
}

#[test]
fn new_data_is_distinguished_from_training_data() {
    let directory = fit_small_population();
    directory.write_binary_csv("new.csv", &sample_population_with_seed(6, 500, 9), ZERO_ONE);
    directory.run_json("report out new.csv -o page.html");
    assert_contains(&directory.read_text("page.html"), "not the data that the model was fitted to");
}

#[test]
fn report_warns_when_model_is_worse_than_independent() {
    let directory = fit_small_population();
    let samples = sample_population(6, 800);
    let shifted_samples = BinarySamples::from_fn(6, 800, |variable, sample| {
        samples.is_active(variable, (sample + 100 * variable) % 800)
    });
    directory.write_binary_csv("shifted.csv", &shifted_samples, ZERO_ONE);
    let summary = directory.run_json("report out shifted.csv -o page.html");
    assert_contains(&join_warnings(&summary), "describes this data worse");
}

#[test]
fn report_rejects_missing_variable() {
    let directory = fit_small_population();
    let samples = BinarySamples::from_fn(5, 90, |variable, sample| (sample + variable) % 3 == 0);
    directory.write_binary_csv("partial.csv", &samples, ZERO_ONE);
    directory.assert_usage_error("report out partial.csv -o page.html", "`n5`");
    assert!(!directory.get_path("page.html").exists());
}

#[test]
fn report_rejects_unknown_extension() {
    fit_small_population().assert_usage_error("report out data.csv -o page.pdf", ".html");
}

#[test]
fn figure_file_cannot_replace_input() {
    let directory = fit_small_population();
    let table = directory.read_text("data.csv");
    directory.write_file("synchrony.csv", &table);
    directory.assert_usage_error(
        "report out synchrony.csv -o page.html --figures .",
        "both an input and an output",
    );
    assert!(directory.read_text("synchrony.csv") == table);
    assert!(!directory.get_path("page.html").exists());
}

#[test]
fn markup_in_names_is_escaped() {
    let directory = SPECIAL_NAMES_REPORT.restore_directory();
    for file_name in ["page.html", "figures/network.svg", "figures/matrices.svg"] {
        let text = directory.read_text(file_name);
        for markup in ["<b>", "<script", "</svg>&"] {
            assert_not_contains(&text, markup);
        }
        assert_contains(&text, ">=1+1<");
        assert_contains(&text, r">$\alpha$<");
    }
}

#[test]
fn formulas_in_figure_tables_are_escaped() {
    let directory = SPECIAL_NAMES_REPORT.restore_directory();
    for file_name in ["figures/network.csv", "figures/matrices.csv"] {
        let table = directory.read_text(file_name);
        assert_contains(&table, "=1+1");
        assert!(table.split([',', '\n']).all(|cell| !cell.starts_with('=')), "{table}");
    }
}
