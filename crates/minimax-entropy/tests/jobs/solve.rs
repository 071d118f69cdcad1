//! Tests of the typed API of `solve`, against distributions that are known in closed form.

use std::collections::BTreeMap;
use std::{assert_matches, fs};

use minimax_entropy::diagnostics::{OptionError, StorageError, Warning};
use minimax_entropy::dynamic::JobResult;
use minimax_entropy::io::Array;
use minimax_entropy::job::{DataSource, FittedModel, MemoryTable, Request};
use minimax_entropy::solve::{ParametricFamily, SolveError, Target};
use minimax_entropy::{
    Dataset, Error, Guarantee, RealSamples, Registry, Saved, SavedModel, Search, Silent,
    SolveOptions, Solved, StateModel, StopReason, Values, solve,
};
use serde_json::json;

const FACES: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
/// The multiplier of a die with mean 4.5, from Jaynes's Brandeis lectures, to six decimal places.
const DIE_MULTIPLIER: f64 = 0.371049;
/// The counts of the states 00, 01, 10 and 11 of two independent bits with means 0.6 and 0.9.
const BIT_COUNTS: [f64; 4] = [4.0, 36.0, 6.0, 54.0];

fn create_table(names: &[&str], columns: &[&[f64]]) -> Dataset {
    let values = RealSamples::from_fn(columns.len(), columns[0].len(), |column, state| {
        columns[column][state]
    });
    Dataset::new(names.iter().map(|&name| name.into()).collect(), Values::Real(values)).unwrap()
}

fn create_die_table() -> Dataset {
    create_table(&["face"], &[&FACES])
}

fn create_bit_table() -> Dataset {
    create_table(
        &["weak", "strong", "count"],
        &[&[0.0, 0.0, 1.0, 1.0], &[0.0, 1.0, 0.0, 1.0], &BIT_COUNTS],
    )
}

fn create_target_options(targets: &[&str]) -> SolveOptions {
    let targets = targets.iter().map(|text| text.parse().unwrap()).collect();
    SolveOptions { targets, ..SolveOptions::default() }
}

fn create_count_options() -> SolveOptions {
    SolveOptions { counts: Some("count".into()), ..SolveOptions::default() }
}

fn solve_die(targets: &[&str]) -> Result<Solved, Error> {
    solve(&create_die_table(), &create_target_options(targets), &Silent)
}

fn solve_bits(options: &SolveOptions) -> Result<Solved, Error> {
    solve(&create_bit_table(), options, &Silent)
}

fn tune_bits() -> Solved {
    let family = Some(ParametricFamily::Linear);
    solve_bits(&SolveOptions { family, ..create_count_options() }).unwrap()
}

fn compute_binary_entropy_bits(mean: f64) -> f64 {
    -mean * mean.log2() - (1.0 - mean) * (1.0 - mean).log2()
}

fn list_codes(warnings: &[Warning]) -> Vec<&str> {
    warnings.iter().map(|warning| &*warning.code).collect()
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(expected) {
        assert!((actual - expected).abs() <= tolerance, "{actual} differs from {expected}");
    }
}

#[test]
fn target_parses_fraction() {
    assert_eq!("left = 3/10".parse(), Ok(Target { name: "left".into(), value: 0.3 }));
}

#[test]
fn target_rejects_malformed_text() {
    for text in ["face", "face=high", "face=1/0"] {
        assert_matches!(text.parse::<Target>(), Err(SolveError::MalformedTarget { .. }));
    }
}

#[test]
fn die_multiplier_matches_published_value() {
    let solved = solve_die(&["face=4.5"]).unwrap();
    assert_close(&[solved.model.features[0].multiplier], &[DIE_MULTIPLIER], 1e-6);
    assert_eq!(solved.summary.stop_reason, StopReason::Converged);
}

#[test]
fn targets_are_matched_by_name() {
    let solved = solve_bits(&create_target_options(&["strong=0.9", "weak=0.6"])).unwrap();
    assert_close(&solved.model.probabilities, &BIT_COUNTS.map(|count| count / 100.0), 1e-10);
}

#[test]
fn prior_that_matches_targets_is_unchanged() {
    let options =
        SolveOptions { prior: Some("count".into()), ..create_target_options(&["weak=0.6"]) };
    let solved = solve_bits(&options).unwrap();
    assert_close(&solved.model.probabilities, &BIT_COUNTS.map(|count| count / 100.0), 1e-10);
}

#[test]
fn search_selects_most_informative_feature() {
    for search in [Search::Greedy, Search::Refine, Search::Exact] {
        let options = SolveOptions { features: Some(1), search, ..create_count_options() };
        let summary = solve_bits(&options).unwrap().summary;
        assert_eq!(summary.selected_features, ["strong"]);
        assert_close(&[summary.entropy_bits], &[1.0 + compute_binary_entropy_bits(0.9)], 1e-9);
    }
}

#[test]
fn max_entropy_selects_fewest_features() {
    let options = SolveOptions { max_entropy: Some(1.5), ..create_count_options() };
    assert_eq!(solve_bits(&options).unwrap().summary.selected_features, ["strong"]);
}

#[test]
fn gains_follow_selection_order() {
    let solved = solve_bits(&SolveOptions { features: Some(2), ..create_count_options() }).unwrap();
    let expected = [0.9, 0.6].map(|mean| 1.0 - compute_binary_entropy_bits(mean));
    assert_eq!(solved.summary.selected_features, ["strong", "weak"]);
    assert_close(&solved.gains_bits, &expected, 1e-8);
}

#[test]
fn certify_proves_optimum() {
    let options = SolveOptions { features: Some(1), certify: true, ..create_count_options() };
    let summary = solve_bits(&options).unwrap().summary;
    assert_eq!(summary.guarantee, Guarantee::Optimal);
    assert!(summary.submodularity.is_some());
}

#[test]
fn tuned_linear_weights_are_normalized_log_odds() {
    let log_odds = [1.5_f64.ln(), 9.0_f64.ln()];
    let norm = log_odds[0].hypot(log_odds[1]);
    let model = tune_bits().model;
    let weights = model.features[0].weights.as_ref().unwrap();
    assert_close(weights, &log_odds.map(|value| value / norm), 1e-4);
}

#[test]
fn predict_reproduces_tuned_probabilities() {
    let model = tune_bits().model;
    let predictions = model.predict(&create_bit_table()).unwrap();
    assert_close(predictions.values().to_real().row(0), &model.probabilities, 1e-10);
}

#[test]
fn training_score_equals_entropy() {
    let model = solve_bits(&create_count_options()).unwrap().model;
    let score = model.score(&create_bit_table(), "count").unwrap();
    let expected = compute_binary_entropy_bits(0.6) + compute_binary_entropy_bits(0.9);
    assert_close(&[score.description_length_bits], &[expected], 1e-9);
}

#[test]
fn sample_mean_matches_target() {
    const SAMPLE_COUNT: usize = 20_000;
    let samples = solve_die(&["face=4.5"]).unwrap().model.sample(SAMPLE_COUNT, 1).unwrap();
    let face_sum: f64 = samples.values().to_real().row(0).iter().map(|row| row + 1.0).sum();
    assert_close(&[face_sum / SAMPLE_COUNT as f64], &[4.5], 0.05);
}

#[test]
fn warning_boundary_targets() {
    let solved = solve_die(&["face=6"]).unwrap();
    assert_eq!(solved.summary.stop_reason, StopReason::Boundary);
    assert!(list_codes(&solved.summary.warnings).contains(&"boundary_targets"));
    assert_eq!(list_codes(&FittedModel::collect_warnings(&solved.model)), ["boundary_model"]);
}

#[test]
fn warning_dependent_features() {
    let data = create_table(&["face", "double"], &[&FACES, &FACES.map(|face| 2.0 * face)]);
    let solved = solve(&data, &create_target_options(&["face=4.5", "double=9"]), &Silent).unwrap();
    assert_eq!(list_codes(&solved.summary.warnings), ["dependent_features"]);
}

#[test]
fn warning_index_columns() {
    let data = create_table(
        &["id", "bit", "count"],
        &[&[0.0, 1.0, 2.0, 3.0], &[0.0, 1.0, 0.0, 1.0], &BIT_COUNTS],
    );
    let summary = solve(&data, &create_count_options(), &Silent).unwrap().summary;
    assert_eq!(summary.selected_features, ["bit"]);
    assert_eq!(list_codes(&summary.warnings), ["index_columns"]);
}

#[test]
fn error_no_targets() {
    assert_matches!(solve_die(&[]).unwrap_err().downcast_ref(), Some(SolveError::NoTargets));
}

#[test]
fn error_infeasible_target() {
    assert_matches!(
        solve_die(&["face=6.5"]).unwrap_err().downcast_ref(),
        Some(SolveError::InfeasibleTarget { name, feasible_range: Some([1.0, 6.0]), .. })
            if name == "face"
    );
}

#[test]
fn error_unknown_column() {
    assert_matches!(
        solve_die(&["side=3"]).unwrap_err().downcast_ref(),
        Some(SolveError::UnknownColumn { name, .. }) if name == "side"
    );
}

#[test]
fn error_duplicate_column_role() {
    let options = SolveOptions { prior: Some("count".into()), ..create_count_options() };
    assert_matches!(
        solve_bits(&options).unwrap_err().downcast_ref(),
        Some(SolveError::DuplicateColumnRole {
            first_option: "counts",
            second_option: "prior",
            ..
        })
    );
}

#[test]
fn error_negative_count() {
    let data = create_table(&["x", "count"], &[&[1.0, 5.0, 7.0], &[2.0, -1.0, 1.0]]);
    assert_matches!(
        solve(&data, &create_count_options(), &Silent).unwrap_err().downcast_ref(),
        Some(SolveError::InvalidWeight { state: 1, value: -1.0, .. })
    );
}

#[test]
fn error_total_row() {
    let mut data = create_bit_table();
    data.metadata.state_labels = ["a", "b", "c", "Total:"].map(String::from).into();
    assert_matches!(
        solve(&data, &create_count_options(), &Silent).unwrap_err().downcast_ref(),
        Some(SolveError::TotalRow { .. })
    );
}

#[test]
fn error_unreachable_threshold() {
    let options = SolveOptions { min_information: Some(1.9), ..create_count_options() };
    assert_matches!(
        solve_bits(&options).unwrap_err().downcast_ref(),
        Some(SolveError::UnreachableThreshold { option: "min_information", .. })
    );
}

#[test]
fn error_too_many_features() {
    assert_matches!(
        solve_bits(&SolveOptions { features: Some(3), ..create_count_options() }),
        Err(Error::Option(OptionError::OutOfRange { option: "features", .. }))
    );
}

#[test]
fn error_conflicting_options() {
    let family = Some(ParametricFamily::Linear);
    for options in [
        SolveOptions { counts: Some("count".into()), ..create_target_options(&["weak=0.5"]) },
        SolveOptions { features: Some(1), max_entropy: Some(1.5), ..create_count_options() },
        SolveOptions {
            prior: Some("weak".into()),
            max_entropy: Some(1.5),
            ..create_count_options()
        },
        SolveOptions { family, certify: true, ..create_count_options() },
    ] {
        assert_matches!(solve_bits(&options), Err(Error::Option(OptionError::Conflict { .. })));
    }
}

#[test]
fn error_missing_option_dependency() {
    let family = Some(ParametricFamily::Linear);
    for options in [
        SolveOptions { family, ..create_target_options(&["weak=0.5"]) },
        SolveOptions { keep_means: true, ..create_count_options() },
        SolveOptions { time_limit: Some(5.0), ..create_count_options() },
    ] {
        assert_matches!(
            solve_bits(&options),
            Err(Error::Option(OptionError::MissingDependency { .. }))
        );
    }
}

#[test]
fn error_zero_likelihood() {
    let data = create_table(
        &["x", "prior", "count"],
        &[&[0.0, 1.0, 2.0], &[1.0, 1.0, 0.0], &[1.0, 1.0, 1.0]],
    );
    let options = SolveOptions { prior: Some("prior".into()), ..create_target_options(&["x=0.5"]) };
    let model = solve(&data, &options, &Silent).unwrap().model;
    assert_matches!(
        model.score(&data, "count").unwrap_err().downcast_ref(),
        Some(SolveError::ZeroLikelihood { state: 2, .. })
    );
}

#[test]
fn saved_model_round_trips() {
    let directory = tempfile::tempdir().unwrap();
    let solved = tune_bits();
    solved.save(directory.path()).unwrap();
    let loaded = SavedModel::load(directory.path()).unwrap();
    assert_eq!(loaded.downcast_ref::<StateModel>(), Some(&solved.model));
}

#[test]
fn save_removes_stale_weights_file() {
    let directory = tempfile::tempdir().unwrap();
    let weights_path = directory.path().join("weights.csv");
    tune_bits().save(directory.path()).unwrap();
    assert!(weights_path.exists());
    solve_die(&["face=4.5"]).unwrap().save(directory.path()).unwrap();
    assert!(!weights_path.exists());
}

#[test]
fn load_rejects_label_count_mismatch() {
    let directory = tempfile::tempdir().unwrap();
    let mut model = solve_die(&["face=4.5"]).unwrap().model;
    model.state_labels = vec!["only".into()];
    fs::write(directory.path().join("model.json"), json!(model).to_string()).unwrap();
    assert_matches!(
        SavedModel::load(directory.path()),
        Err(Error::Storage(StorageError::InvalidModel { .. }))
    );
}

#[test]
fn model_options_deserialize_as_job_options() {
    let options = solve_die(&["face=4.5"]).unwrap().model.to_options();
    let request = Request { options, ..Request::default() };
    let parsed_options: SolveOptions = request.parse_options("this test").unwrap();
    assert_eq!(parsed_options, create_target_options(&["face=4.5"]));
}

#[test]
fn memory_table_row_names_label_states() {
    let bytes: Vec<u8> = FACES.iter().flat_map(|face| face.to_le_bytes()).collect();
    let row_names = FACES.map(|face| format!("face {face}"));
    let array = Array {
        data: &bytes,
        dtype: "<f8",
        shape: [FACES.len(), 1],
        column_major: false,
        compressed: None,
        column_names: Some(vec!["face".into()]),
    };
    let categories = BTreeMap::new();
    let table = MemoryTable {
        array,
        row_names: &row_names,
        groups: &[],
        categories: &categories,
        target: None,
    };
    let request = Request { data: DataSource::Table(&table), ..Request::default() }
        .with_option("targets", json!([{"name": "face", "value": 4.5}]));
    let result = JobResult::run(Registry::built_in(), "solve", &request).unwrap();
    assert_eq!(result.downcast_ref::<Solved>().unwrap().model.state_labels, row_names);
}
