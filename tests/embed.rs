//! `minimax embed` and `minimax geodesic`, and the operations on embeddings.

use std::sync::LazyLock;

use crate::support::assertions::{
    assert_all_close, assert_close, assert_contains, assert_not_contains,
};
use crate::support::directory::TestDirectory;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_first_warning, get_number};

/// Four distributions over three observed states and the empty state `none`.
const COUNTS: &str = "site,kind,oak,ash,none,elm\nnorth,wet,50,30,0,20\nsouth,dry,5,15,0,80\n\
                      east,wet,20,70,0,10\nwest,dry,1,1,0,2\n";

/// An embedding in `out` whose two features span the whole simplex.
static SIMPLEX_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    RecordedRun::new(&create_counts(), "embed counts.csv --label kind --ridge 0 -o out")
});

/// An embedding in `out` with one feature and a baseline, fitted on one thread.
static LINE_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let arguments = "embed counts.csv --label kind --features 1 --baseline -o out --threads 1";
    RecordedRun::new(&create_counts(), arguments)
});

/// An embedding in `out`, with its report, of a table that has HTML as a label.
static REPORTED_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let directory = TestDirectory::with_file("counts.csv", COUNTS.replace("wet", "<b>x</b>"));
    RecordedRun::new(&directory, "embed counts.csv --label kind --shape 2x2 -o out --report")
});

fn create_counts() -> TestDirectory {
    TestDirectory::with_file("counts.csv", COUNTS)
}

/// Fits one feature, and returns the mean divergence in nats.
fn fit_divergence(directory: &TestDirectory, arguments: &str) -> f64 {
    directory.run_for_number(&format!("embed --features 1 {arguments}"), "mean_divergence_nats")
}

#[test]
fn full_simplex_is_fitted_exactly() {
    assert!(get_number(&SIMPLEX_FIT.summary, "mean_divergence_nats") < 1e-12);
}

#[test]
fn empty_state_is_excluded() {
    assert_contains(get_first_warning(&SIMPLEX_FIT.summary), "`none`");
    let directory = SIMPLEX_FIT.restore_directory();
    assert_eq!(directory.read_strings("out/features.csv", "state"), ["oak", "ash", "none", "elm"]);
    assert_eq!(
        directory.read_strings("out/features.csv", "set_aside"),
        ["false", "false", "true", "false"]
    );
}

#[test]
fn coordinates_keep_row_metadata() {
    let rows = SIMPLEX_FIT.restore_directory().read_rows("out/coordinates.csv");
    assert_eq!(rows[1]["row"], "south");
    assert_eq!(rows[1]["label"], "dry");
}

#[test]
fn simplex_geodesic_has_spherical_length() {
    let directory = SIMPLEX_FIT.restore_directory();
    let length = directory.run_for_number("geodesic out north 1 -o path.csv", "length");
    let bhattacharyya_coefficient: f64 =
        [0.5 * 0.05, 0.3 * 0.15, 0.2 * 0.8].map(f64::sqrt).iter().sum();
    assert_close(length, 2.0 * bhattacharyya_coefficient.acos(), 1e-7);
    assert_eq!(directory.read_numbers("path.csv", "distance").last(), Some(&length));
}

#[test]
fn model_is_independent_of_thread_count() {
    let directory = LINE_FIT.restore_directory();
    directory
        .run_json("embed counts.csv --label kind --features 1 --baseline -o parallel --threads 4");
    assert_eq!(directory.read_text("parallel/model.json"), directory.read_text("out/model.json"));
}

#[test]
fn training_score_equals_fit_divergence() {
    assert_close(
        LINE_FIT.restore_directory().run_for_number("score out counts.csv", "mean_divergence_nats"),
        get_number(&LINE_FIT.summary, "mean_divergence_nats"),
        1e-8,
    );
}

#[test]
fn predict_aligns_states_by_name() {
    let directory = LINE_FIT.restore_directory();
    // Both rows are proportional to `south`, apart from the excluded state.
    directory.write_file("new.csv", "elm,none,ash,oak\n160,0,30,10\n80,7,15,5\n");
    let summary = directory.run_json("predict out new.csv -o projected.csv");
    assert_contains(get_first_warning(&summary), "always 0 in the training data");
    let expected = directory.read_numbers("out/coordinates.csv", "coordinate_1")[1];
    assert_all_close(
        &directory.read_numbers("projected.csv", "coordinate_1"),
        &[expected; 2],
        1e-7,
    );
}

#[test]
fn transposed_table_gives_same_features() {
    let directory = LINE_FIT.restore_directory();
    directory.write_file(
        "transposed.csv",
        "tree,north,south,east,west\noak,50,5,20,1\nash,30,15,70,1\nnone,0,0,0,0\nelm,20,80,10,2\n",
    );
    directory
        .run_json("embed transposed.csv --variables rows --features 1 --baseline -o transposed");
    assert_eq!(
        directory.read_text("transposed/features.csv"),
        directory.read_text("out/features.csv")
    );
    assert_eq!(directory.read_strings("transposed/coordinates.csv", "row")[3], "west");
}

#[test]
fn identifier_column_is_not_counted() {
    let directory = create_counts();
    directory.write_file(
        "ids.csv",
        "sample_id,oak,ash,elm\n1007,50,30,20\n1003,5,15,80\n1012,20,70,10\n1001,1,1,2\n",
    );
    let expected = fit_divergence(&directory, "counts.csv --drop kind");
    assert_eq!(fit_divergence(&directory, "ids.csv"), expected);
}

#[test]
fn annotation_column_must_be_dropped() {
    let directory = create_counts();
    directory.write_file(
        "taxa.csv",
        "otu,n,s,e,w,taxonomy\noak,50,5,20,1,Quercus\nash,30,15,70,1,Fraxinus\n\
         elm,20,80,10,2,Ulmus\n",
    );
    directory.assert_usage_error("embed taxa.csv --variables rows", "--drop taxonomy");
    let expected = fit_divergence(&directory, "counts.csv --drop kind");
    assert_eq!(fit_divergence(&directory, "taxa.csv --variables rows --drop taxonomy"), expected);
}

#[test]
fn report_has_expected_figures() {
    let page = REPORTED_FIT.restore_directory().read_text("out/report.html");
    assert_contains(&page, "feature 2");
    assert_contains(&page, "geodesic");
}

#[test]
fn report_escapes_labels() {
    let page = REPORTED_FIT.restore_directory().read_text("out/report.html");
    assert_contains(&page, "&lt;b&gt;x");
    assert_not_contains(&page, "<b>");
}

#[test]
fn report_command_matches_report_flag() {
    let directory = REPORTED_FIT.restore_directory();
    directory.run_json("report out counts.csv -o page.html");
    assert!(directory.read_text("page.html") == directory.read_text("out/report.html"));
}

#[test]
fn usage_errors_name_cause() {
    let directory = create_counts();
    directory.write_file("negative.csv", COUNTS.replace("70", "-7"));
    directory.write_file("zeros.csv", COUNTS.replace("1,1,0,2", "0,0,0,0"));
    directory.write_file("proportional.csv", "site,kind,a,b,c\nu,k,1,2,3\nv,k,2,4,6\nw,k,3,6,9\n");
    for (arguments, expected) in [
        ("negative.csv", "`east`), column `ash`"),
        ("zeros.csv", "`west`) is empty"),
        ("counts.csv --features 3", "at most 2"),
        ("proportional.csv", "at most 1"),
        ("counts.csv --shape 3x3", "4 states"),
        ("counts.csv --ridge -1", "--ridge"),
    ] {
        directory.assert_usage_error(&format!("embed --label kind {arguments}"), expected);
    }
}
