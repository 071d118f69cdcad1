//! Bootstrap resampling, and cross-validation by group.

use std::sync::LazyLock;

use maxent_core::create_rng;
use rand::RngExt;

use crate::support::assertions::{assert_close, assert_contains};
use crate::support::directory::TestDirectory;
use crate::support::gaussian_data::{list_planted_edges, sample_planted_gaussian};
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_number, join_warnings};

const VARIABLE_COUNT: usize = 12;
const SAMPLE_COUNT: usize = 2500;
/// The number of edges that the fit selects beyond the planted ones.
const SPURIOUS_EDGE_COUNT: usize = 5;

/// A bootstrapped fit of the planted Gaussian, in `out`.
static PLANTED_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let samples = sample_planted_gaussian(VARIABLE_COUNT, SAMPLE_COUNT);
    RecordedRun::new(&TestDirectory::with_real_csv(samples), &format_planted_fit("-o out"))
});

/// A bootstrapped fit in `out` of [`create_subject_data`], with each subject as a group.
static GROUPED_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let arguments = "fit data.csv --graph full --held-out --groups subject --bootstrap 5 -o out";
    RecordedRun::new(&create_subject_data(), arguments)
});

/// The bootstrap statistics of one edge.
#[derive(Debug)]
struct EdgeStability {
    is_planted: bool,
    selection_frequency: f64,
    coupling_low: f64,
    coupling_high: f64,
}

fn format_planted_fit(options: &str) -> String {
    let edge_count = list_planted_edges(VARIABLE_COUNT).len() + SPURIOUS_EDGE_COUNT;
    format!("fit data.csv --edges {edge_count} --bootstrap 200 {options}")
}

/// Reads the bootstrap statistics of each edge of [`PLANTED_FIT`].
fn read_stabilities() -> Vec<EdgeStability> {
    let directory = PLANTED_FIT.restore_directory();
    let planted_edges = list_planted_edges(VARIABLE_COUNT);
    let frequencies = directory.read_numbers("out/edges.csv", "selection_frequency");
    let lower_bounds = directory.read_numbers("out/edges.csv", "coupling_low");
    let upper_bounds = directory.read_numbers("out/edges.csv", "coupling_high");
    let create_stability = |(index, edge)| EdgeStability {
        is_planted: planted_edges.contains(edge),
        selection_frequency: frequencies[index],
        coupling_low: lower_bounds[index],
        coupling_high: upper_bounds[index],
    };
    directory.read_edges("out").iter().enumerate().map(create_stability).collect()
}

/// Creates `data.csv` with 8 variables that are independent within each of 7 subjects, and are
/// correlated only through the subjects' offsets.
fn create_subject_data() -> TestDirectory {
    const SUBJECT_COUNT: usize = 7;
    let mut rng = create_rng(3, 0);
    let offsets: Vec<[f64; 8]> = (0..SUBJECT_COUNT).map(|_| rng.random()).collect();
    let mut table = String::from("a,b,c,d,e,f,g,h,subject\n");
    for sample in 0..700 {
        let subject = sample % SUBJECT_COUNT;
        let cells = offsets[subject].map(|offset| (offset + 0.3 * rng.random::<f64>()).to_string());
        table += &format!("{},subject {subject}\n", cells.join(","));
    }
    TestDirectory::with_file("data.csv", table)
}

#[test]
fn summary_counts_resamples() {
    assert_eq!(PLANTED_FIT.summary["bootstrap_resamples"], 200);
    assert_eq!(PLANTED_FIT.summary["bootstrap_failures"], 0);
}

#[test]
fn planted_edges_are_stable() {
    // The standard error of an entry of the precision matrix is about 1/√T.
    let expected_width = 2.0 * 1.96 / (SAMPLE_COUNT as f64).sqrt();
    let mut edges = read_stabilities();
    edges.retain(|edge| edge.is_planted);
    assert_eq!(edges.len(), list_planted_edges(VARIABLE_COUNT).len());
    for edge in edges {
        assert_close(edge.coupling_high - edge.coupling_low, expected_width, 0.035);
        assert_eq!(edge.selection_frequency, 1.0);
        assert!(edge.coupling_low * edge.coupling_high > 0.0, "{edge:?}");
    }
}

#[test]
fn spurious_edges_are_unstable() {
    let mut edges = read_stabilities();
    edges.retain(|edge| !edge.is_planted);
    assert_eq!(edges.len(), SPURIOUS_EDGE_COUNT);
    for edge in edges {
        assert!(edge.selection_frequency < 0.95, "{edge:?}");
        assert!(edge.coupling_low * edge.coupling_high <= 0.0, "{edge:?}");
    }
}

#[test]
fn output_is_independent_of_thread_count() {
    let directory = PLANTED_FIT.restore_directory();
    directory.run_json(&format_planted_fit("--threads 1 -o serial"));
    assert_eq!(directory.read_fit_outputs("serial"), directory.read_fit_outputs("out"));
}

#[test]
fn failed_resamples_are_reported() {
    // `c` varies only in sample 40, so its edge has no fit in a resample that omits that sample.
    let mut table = String::from("a,b,c\n");
    for sample in 0..100 {
        let rare_value = if sample == 40 { 2.5 } else { 0.0 };
        table += &format!("{},{},{rare_value}\n", sample * 7 % 11, sample * 5 % 13);
    }
    let directory = TestDirectory::with_file("data.csv", table);
    directory.write_file("list.csv", "source,target\na,b\nb,c\n");
    let summary = directory.run_json("fit data.csv --edge-list list.csv --bootstrap 50 -o out");
    let failure_count = get_number(&summary, "bootstrap_failures");
    assert!((8.0..30.0).contains(&failure_count), "{summary}");
    assert_eq!(failure_count + get_number(&summary, "bootstrap_resamples"), 50.0);
    let warnings = join_warnings(&summary);
    assert_contains(&warnings, &format!("{failure_count} of 50 resamples failed"));
    assert_contains(&warnings, "`c` is constant");
}

#[test]
fn group_folds_discount_subject_offsets() {
    let ungrouped =
        create_subject_data().run_json("fit data.csv --graph full --held-out --drop subject");
    assert_eq!(ungrouped["variables"], 8);
    assert_eq!(GROUPED_FIT.summary["variables"], 8);
    assert!(get_number(&ungrouped, "held_out_information_bits") > 2.0);
    assert!(get_number(&GROUPED_FIT.summary, "held_out_information_bits") < 0.0);
}

#[test]
fn report_describes_groups() {
    let directory = GROUPED_FIT.restore_directory();
    directory.run_json("report out data.csv -o page.html");
    let page = directory.read_text("page.html");
    assert_contains(&page, "On held-out groups");
    assert_contains(&page, "with only 7 groups");
}

#[test]
fn report_of_grouped_model_accepts_ungrouped_data() {
    let directory = GROUPED_FIT.restore_directory();
    directory.run_json("sample out -n 50 -o ungrouped.csv");
    directory.run_json("report out ungrouped.csv -o page.html");
    assert!(directory.get_path("page.html").exists());
}

#[test]
fn unknown_group_column_is_rejected() {
    create_subject_data().assert_usage_error("fit data.csv --groups session", "`session`");
}
