//! The typed and by-name APIs of the job `classify`.

use std::assert_matches;
use std::collections::BTreeMap;

use minimax_entropy::classify::{ClassifyError, FeatureCount};
use minimax_entropy::diagnostics::{FieldSyntax, OptionError, StorageError, Warning};
use minimax_entropy::dynamic::JobResult;
use minimax_entropy::engines::conditional::ConditionalError;
use minimax_entropy::engines::core::create_rng;
use minimax_entropy::io::{Array, CompressedIndices};
use minimax_entropy::job::{CategoricalTarget, DataSource, MemoryTable, Request};
use minimax_entropy::{
    Classified, ClassifierModel, ClassifyOptions, Column, Error, Frame, Registry, Saved,
    SavedModel, Silent, StopReason, classify,
};
use rand::RngExt;

/// P(yes | grey) = 3/4 and P(yes | blue) = 1/4.
const SKY_CODES: [u32; 8] = [0, 0, 0, 0, 1, 1, 1, 1];
const RAIN_CODES: [u32; 8] = [0, 0, 0, 1, 0, 1, 1, 1];

fn to_strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

fn create_weather_frame(sky_names: [&str; 2], rain_names: [&str; 2], repeat_count: usize) -> Frame {
    let columns = vec![
        Column::Categories(to_strings(&sky_names), SKY_CODES.repeat(repeat_count)),
        Column::Categories(to_strings(&rain_names), RAIN_CODES.repeat(repeat_count)),
    ];
    Frame::new(SKY_CODES.len() * repeat_count, to_strings(&["sky", "rain"]), columns).unwrap()
}

fn create_training_frame() -> Frame {
    create_weather_frame(["blue", "grey"], ["no", "yes"], 1)
}

fn create_options(features: FeatureCount) -> ClassifyOptions {
    let target = Some("rain".into());
    ClassifyOptions { target, features, ridge: Some(0.0), ..ClassifyOptions::default() }
}

fn fit_weather() -> Classified {
    classify(&create_training_frame(), &create_options(FeatureCount::Exactly(1)), &Silent).unwrap()
}

fn get_weather_error(options: &ClassifyOptions) -> Error {
    classify(&create_training_frame(), options, &Silent).unwrap_err()
}

/// Returns the entropy of the distribution (1/4, 3/4).
fn compute_weather_entropy_bits() -> f64 {
    -(0.75 * 0.75_f64.log2() + 0.25 * 0.25_f64.log2())
}

/// Generates 8 binary columns named by index, of which column 0 depends on columns 2 and 5 only.
fn generate_logistic_frame() -> Frame {
    const ROW_COUNT: usize = 2000;
    let mut rng = create_rng(1, 0);
    let mut columns: Vec<Vec<f64>> =
        (0..8).map(|_| (0..ROW_COUNT).map(|_| f64::from(rng.random_bool(0.5))).collect()).collect();
    columns[0] = (0..ROW_COUNT)
        .map(|row| {
            let score = 3.0 * columns[2][row] - 2.0 * columns[5][row];
            f64::from(rng.random_bool(1.0 / (1.0 + (-score).exp())))
        })
        .collect();
    let names = (0..columns.len()).map(|index| index.to_string()).collect();
    let columns = columns.iter().map(|values| Column::numbers(values)).collect();
    Frame::new(ROW_COUNT, names, columns).unwrap()
}

fn fit_logistic(data: &Frame) -> Classified {
    let options = ClassifyOptions { target: Some("0".into()), ..ClassifyOptions::default() };
    classify(data, &options, &Silent).unwrap()
}

/// Returns the columns of `data` from `first_column`, as a table without names.
fn to_unnamed_frame(data: &Frame, first_column: usize) -> Frame {
    let columns = data.columns()[first_column..].to_vec();
    let names = (0..columns.len()).map(|index| index.to_string()).collect();
    let mut frame = Frame::new(data.row_count(), names, columns).unwrap();
    frame.has_names = false;
    frame
}

fn list_codes(warnings: &[Warning]) -> Vec<&str> {
    warnings.iter().map(|warning| &*warning.code).collect()
}

#[test]
fn unregularized_fit_matches_class_frequencies() {
    let Classified { model, summary } = fit_weather();
    assert_eq!(summary.stop_reason, StopReason::SizeReached);
    assert!((summary.conditional_entropy_bits - compute_weather_entropy_bits()).abs() < 1e-7);
    assert!((model.classifier.multipliers[0].abs() - 9.0_f64.ln()).abs() < 1e-6);
}

#[test]
fn cross_validation_selects_true_inputs_first() {
    let model = fit_logistic(&generate_logistic_frame()).model;
    let classifier = &model.classifier;
    let names: Vec<String> =
        classifier.features.iter().map(|factors| classifier.format_feature_name(factors)).collect();
    assert_eq!(names[..2], ["2", "5"]);
    assert_eq!(model.stop_reason, StopReason::BestSize);
}

#[test]
fn gains_sum_to_information() {
    let Classified { model, summary } = fit_logistic(&generate_logistic_frame());
    assert!((model.gains_bits.iter().sum::<f64>() - summary.information_bits).abs() < 1e-12);
}

#[test]
fn score_matches_class_frequencies() {
    let score = fit_weather().model.score(&create_training_frame()).unwrap();
    assert_eq!(score.accuracy, 0.75);
    assert!((score.description_length_bits.unwrap() - compute_weather_entropy_bits()).abs() < 1e-9);
}

#[test]
fn score_warns_of_unknown_class() {
    let data = create_weather_frame(["blue", "grey"], ["hail", "yes"], 1);
    let score = fit_weather().model.score(&data).unwrap();
    assert_eq!(score.mean_log_likelihood_nats, None);
    assert_eq!(list_codes(&score.warnings), ["unknown_classes"]);
}

#[test]
fn predict_warns_of_unknown_categories() {
    let data = create_weather_frame(["Blue", "Grey"], ["no", "yes"], 2);
    let predictions = fit_weather().model.predict(&data).unwrap();
    assert_eq!(list_codes(&predictions.warnings), ["unknown_categories"]);
}

#[test]
fn fit_warns_of_case_variant_classes() {
    let data = create_weather_frame(["blue", "grey"], ["Yes", "yes"], 1);
    let result = classify(&data, &create_options(FeatureCount::Exactly(1)), &Silent).unwrap();
    assert_eq!(list_codes(&result.summary.warnings), ["case_variant_classes"]);
}

#[test]
fn report_returns_score_warnings() {
    let data = create_weather_frame(["blue", "grey"], ["hail", "yes"], 1);
    let report = fit_weather().model.create_report(&data, &FieldSyntax).unwrap();
    assert_eq!(list_codes(&report.warnings), ["unknown_classes"]);
    assert_eq!(report.report.collect_warnings().len(), 1);
}

#[test]
fn unnamed_columns_predict_without_target() {
    let data = to_unnamed_frame(&generate_logistic_frame(), 0);
    let model = fit_logistic(&data).model;
    assert_eq!(model.predict(&to_unnamed_frame(&data, 1)).unwrap(), model.predict(&data).unwrap());
}

#[test]
fn unnamed_columns_require_matching_count() {
    let data = to_unnamed_frame(&generate_logistic_frame(), 0);
    let model = fit_logistic(&data).model;
    assert_matches!(
        model.score(&to_unnamed_frame(&data, 1)).unwrap_err().downcast_ref(),
        Some(ClassifyError::MissingTargetColumn { expected: 8, actual: 7 })
    );
    assert_matches!(
        model.predict(&to_unnamed_frame(&data, 2)).unwrap_err().downcast_ref(),
        Some(ClassifyError::ColumnCountMismatch { expected: 8, actual: 6 })
    );
}

#[test]
fn fit_requires_target() {
    assert_matches!(
        get_weather_error(&ClassifyOptions::default()),
        Error::Option(OptionError::Missing { option: "target", .. })
    );
}

#[test]
fn fit_rejects_unknown_target() {
    let options = ClassifyOptions { target: Some("snow".into()), ..ClassifyOptions::default() };
    assert_matches!(
        get_weather_error(&options).downcast_ref(),
        Some(ClassifyError::UnknownTarget { name, .. }) if name == "snow"
    );
}

#[test]
fn fit_rejects_too_many_features() {
    assert_matches!(
        get_weather_error(&create_options(FeatureCount::Exactly(3))).downcast_ref(),
        Some(ClassifyError::TooManyFeatures { requested_count: 3, candidate_count: 2 })
    );
}

#[test]
fn fit_rejects_negative_ridge() {
    let options = ClassifyOptions { ridge: Some(-1.0), ..create_options(FeatureCount::All) };
    assert_matches!(
        get_weather_error(&options).downcast_ref(),
        Some(ConditionalError::InvalidRidge { ridge: -1.0 })
    );
}

#[test]
fn fit_rejects_held_out_without_search() {
    let options = ClassifyOptions { held_out: true, ..create_options(FeatureCount::All) };
    assert_matches!(get_weather_error(&options), Error::Option(OptionError::Conflict { .. }));
}

#[test]
fn saved_model_loads_unchanged() {
    let directory = tempfile::tempdir().unwrap();
    let result = fit_weather();
    result.save(directory.path()).unwrap();
    let loaded = SavedModel::load(directory.path()).unwrap();
    assert_eq!(loaded.downcast_ref::<ClassifierModel>(), Some(&result.model));
}

#[test]
fn load_rejects_wrong_class_counts() {
    let directory = tempfile::tempdir().unwrap();
    let mut result = fit_weather();
    result.model.class_counts.pop();
    result.save(directory.path()).unwrap();
    assert_matches!(
        SavedModel::load(directory.path()),
        Err(Error::Storage(StorageError::InvalidModel { .. }))
    );
}

#[test]
fn sparse_memory_table_matches_class_frequencies() {
    // One CSC column: the indicator of a grey sky.
    let data = 1.0_f64.to_le_bytes().repeat(4);
    let array = Array {
        data: &data,
        dtype: "<f8",
        shape: [SKY_CODES.len(), 1],
        column_major: true,
        compressed: Some(CompressedIndices { indptr: &[0, 4], indices: &[4, 5, 6, 7] }),
        column_names: None,
    };
    let classes = to_strings(&["no", "yes"]);
    let table = MemoryTable {
        array,
        row_names: &[],
        groups: &[],
        categories: &BTreeMap::new(),
        target: Some(CategoricalTarget { name: "rain", classes: &classes, labels: &RAIN_CODES }),
    };
    let request = Request { data: DataSource::Table(&table), ..Request::default() };
    let fit_request = request.clone().with_option("features", "all").with_option("ridge", 0.0);
    let result = JobResult::run(Registry::built_in(), "classify", &fit_request).unwrap();
    let score = result.call("score", &request).unwrap().summary;
    let length_bits = score.values["description_length_bits"].as_f64().unwrap();
    assert!((length_bits - compute_weather_entropy_bits()).abs() < 1e-9);
}
