//! Tests of the job `embed` and of its model.

use std::assert_matches;
use std::fs;

use minimax_entropy::diagnostics::{FieldSyntax, OptionError, StorageError, Warning};
use minimax_entropy::dynamic::JobResult;
use minimax_entropy::embed::EmbedJobError;
use minimax_entropy::engines::embed::EmbedError;
use minimax_entropy::io::ReadOptions;
use minimax_entropy::job::{ColumnValues, DataSource, FittedModel, Output, Request, Table};
use minimax_entropy::{
    Dataset, EmbedOptions, Embedded, EmbeddingModel, Error, RealSamples, Registry, Saved,
    SavedModel, Silent, Values, embed,
};

const STATE_NAMES: [&str; 4] = ["oak", "ash", "none", "elm"];
const ROW_NAMES: [&str; 4] = ["north", "south", "east", "west"];
/// Three states have counts, so two features span all their distributions.
const COUNTS: [[f64; 4]; 4] = [
    [50.0, 30.0, 0.0, 20.0],
    [5.0, 15.0, 0.0, 80.0],
    [20.0, 70.0, 0.0, 10.0],
    [1.0, 1.0, 0.0, 2.0],
];

fn create_dataset(state_names: [&str; 4], rows: &[[f64; 4]]) -> Dataset {
    let counts = RealSamples::from_fn(4, rows.len(), |state, row| rows[row][state]);
    let mut data =
        Dataset::new(state_names.map(String::from).into(), Values::Real(counts)).unwrap();
    data.metadata.row_names = ROW_NAMES[..rows.len()].iter().map(|&name| name.into()).collect();
    data
}

fn embed_counts(rows: &[[f64; 4]], options: &EmbedOptions) -> Result<Embedded, Error> {
    embed(&create_dataset(STATE_NAMES, rows), options, &Silent)
}

/// Fits the family of all distributions over the three non-empty states.
fn embed_simplex() -> Embedded {
    embed_counts(&COUNTS, &EmbedOptions { ridge: Some(0.0), ..EmbedOptions::default() }).unwrap()
}

fn list_codes(warnings: &[Warning]) -> Vec<&str> {
    warnings.iter().map(|warning| &*warning.code).collect()
}

fn get_numbers(table: &Table, column_name: &str) -> Vec<f64> {
    let Some(ColumnValues::Numbers(numbers)) = table.get_column(column_name) else {
        panic!("no numeric column `{column_name}` in {table:?}");
    };
    numbers.iter().map(|number| number.unwrap()).collect()
}

fn query_table<'a>(model: &'a EmbeddingModel, name: &str, request: &Request) -> Table<'a> {
    let Output::Table(table) = model.run_query(name, request).unwrap().output else {
        panic!("the query `{name}` did not return a table");
    };
    table
}

#[test]
fn full_simplex_has_zero_divergence() {
    assert!(embed_simplex().summary.mean_divergence_nats < 1e-12);
}

#[test]
fn empty_state_is_excluded() {
    let result = embed_simplex();
    assert_eq!(result.model.excluded_states, [2]);
    assert_eq!(list_codes(&result.summary.warnings), ["excluded_states"]);
}

#[test]
fn default_settings_depend_on_table_size() {
    let settings = embed_counts(&COUNTS, &EmbedOptions::default()).unwrap().model.settings;
    assert_eq!(settings.ridge, 0.002 * (4.0_f64 / 3.0).sqrt());
    assert_eq!(settings.start_count, 12);
}

#[test]
fn large_ridge_warns_of_negligible_features() {
    let options = EmbedOptions { ridge: Some(100.0), ..EmbedOptions::default() };
    let warnings = embed_counts(&COUNTS, &options).unwrap().summary.warnings;
    assert!(list_codes(&warnings).contains(&"negligible_features"), "{warnings:?}");
}

#[test]
fn geodesic_matches_great_circle() {
    let overlap: f64 =
        COUNTS[0].iter().zip(COUNTS[1]).map(|(north, south)| (north * south).sqrt() / 100.0).sum();
    let geodesic = embed_simplex().model.geodesic(["north", "1"]).unwrap();
    assert_eq!(geodesic.row_indices, [0, 1]);
    assert!((geodesic.length - 2.0 * overlap.acos()).abs() < 1e-7, "{}", geodesic.length);
}

#[test]
fn geodesic_query_ends_at_length() {
    let model = embed_simplex().model;
    let request = Request::default().with_option("from", "north").with_option("to", "south");
    let distances = get_numbers(&query_table(&model, "geodesic", &request), "distance");
    assert_eq!(distances.last(), Some(&model.geodesic(["north", "south"]).unwrap().length));
}

#[test]
fn components_query_has_zero_for_excluded_state() {
    let model = embed_simplex().model;
    let feature = &model.family.features[0];
    let table = query_table(&model, "components", &Request::default());
    assert_eq!(get_numbers(&table, "feature_1"), [feature[0], feature[1], 0.0, feature[2]]);
}

#[test]
fn score_of_exact_fit_matches_entropy() {
    let score = embed_simplex().model.score(&create_dataset(STATE_NAMES, &COUNTS[3..])).unwrap();
    // The probabilities are 1/4, 1/4 and 1/2.
    assert!((score.description_length_bits - 1.5).abs() < 1e-9, "{score:?}");
}

#[test]
fn predict_matches_states_by_name() {
    let model = embed_simplex().model;
    let data = create_dataset(["elm", "none", "ash", "oak"], &[[160.0, 0.0, 30.0, 10.0]]);
    let predictions = model.predict(&data).unwrap();
    let coordinates = predictions.values().to_real();
    for (feature, expected) in model.coordinates[1].iter().enumerate() {
        assert!((coordinates.row(feature)[0] - expected).abs() < 1e-6);
    }
}

#[test]
fn predict_warns_of_counts_in_excluded_state() {
    let data = create_dataset(STATE_NAMES, &[[5.0, 15.0, 7.0, 80.0]]);
    let predictions = embed_simplex().model.predict(&data).unwrap();
    assert_eq!(list_codes(&predictions.warnings), ["ignored_counts"]);
}

#[test]
fn report_returns_projection_warnings() {
    let data = create_dataset(STATE_NAMES, &[COUNTS[0], [5.0, 15.0, 7.0, 80.0]]);
    let report = embed_simplex().model.create_report(&data, &FieldSyntax).unwrap();
    assert_eq!(report.report.title, "2 features shared by 2 distributions");
    assert_eq!(list_codes(&report.warnings), ["ignored_counts"]);
}

#[test]
fn job_writes_label_column() {
    let directory = tempfile::tempdir().unwrap();
    let paths = [directory.path().join("counts.csv")];
    fs::write(&paths[0], "site,kind,oak,ash,elm\nu,wet,5,3,2\nv,dry,1,3,16\nw,wet,2,7,1\n")
        .unwrap();
    let request = Request { data: DataSource::Files(&paths), ..Request::default() };
    let result =
        JobResult::run(Registry::built_in(), "embed", &request.with_option("label", "kind"))
            .unwrap();
    let expected = ColumnValues::Texts(vec!["wet".into(), "dry".into(), "wet".into()]);
    assert_eq!(result.get_table("coordinates.csv").unwrap().get_column("label"), Some(&expected));
}

#[test]
fn saved_model_round_trips() {
    let directory = tempfile::tempdir().unwrap();
    let result = embed_simplex();
    result.save(directory.path()).unwrap();
    let loaded = SavedModel::load(directory.path()).unwrap();
    assert_eq!(loaded.downcast_ref(), Some(&result.model));
}

#[test]
fn load_error_state_count() {
    let directory = tempfile::tempdir().unwrap();
    let mut result = embed_simplex();
    result.model.excluded_states.clear();
    result.save(directory.path()).unwrap();
    assert_matches!(
        SavedModel::load(directory.path()),
        Err(Error::Storage(StorageError::InvalidModel { .. }))
    );
}

#[test]
fn embed_error_negative_count() {
    let error = embed_counts(&[COUNTS[0], [1.0, 2.0, 0.0, -7.0]], &EmbedOptions::default());
    let expected = EmbedJobError::InvalidCount {
        row: 1,
        row_name: Some("south".into()),
        column_name: "elm".into(),
        value: -7.0,
    };
    assert_eq!(error.unwrap_err().downcast_ref(), Some(&expected));
}

#[test]
fn embed_error_empty_row() {
    let error = embed_counts(&[COUNTS[0], [0.0; 4]], &EmbedOptions::default()).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(EmbedJobError::EmptyRow { row: 1, .. }));
}

#[test]
fn embed_error_shape() {
    let options = EmbedOptions { shape: Some([3, 3]), ..EmbedOptions::default() };
    let error = embed_counts(&COUNTS, &options).unwrap_err();
    assert_matches!(
        error.downcast_ref(),
        Some(EmbedJobError::ShapeMismatch { state_count: 4, .. })
    );
}

#[test]
fn embed_error_too_many_features() {
    let options = EmbedOptions { features: 3, ..EmbedOptions::default() };
    let error = embed_counts(&COUNTS, &options).unwrap_err();
    assert_matches!(
        error.downcast_ref(),
        Some(EmbedError::TooManyFeatures { max_features: 2, .. })
    );
}

#[test]
fn embed_error_zero_starts() {
    assert_matches!(
        embed_counts(&COUNTS, &EmbedOptions { starts: Some(0), ..EmbedOptions::default() }),
        Err(Error::Option(OptionError::OutOfRange { option: "starts", .. }))
    );
}

#[test]
fn embed_error_groups_option() {
    let reading = ReadOptions { groups: Some("kind".into()), ..ReadOptions::default() };
    let options = EmbedOptions { reading, ..EmbedOptions::default() };
    let error = embed_counts(&COUNTS, &options).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(EmbedJobError::GroupsNotSupported { .. }));
}

#[test]
fn geodesic_error_unknown_row() {
    let error = embed_simplex().model.geodesic(["north", "4"]).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(EmbedJobError::UnknownRow { row_count: 4, .. }));
}
