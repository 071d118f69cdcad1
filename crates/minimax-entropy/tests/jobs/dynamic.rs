//! The by-name API.

use std::assert_matches;

use minimax_entropy::diagnostics::{FieldSyntax, OptionError, StorageError};
use minimax_entropy::dynamic::JobResult;
use minimax_entropy::job::{Output, Request};
use minimax_entropy::{Dataset, Error, FitOptions, Population, Registry, Silent, fit};

/// Fits variables whose names a CSV reader could mistake for numbers or formulas.
fn create_result() -> JobResult {
    let data = Population::random(4, 1).unwrap().record(2000, 2).unwrap();
    let names = ["007", "=1+1", "a,\"b\"", "1e3"].map(String::from).into();
    let data = Dataset::new(names, data.values().clone()).unwrap();
    fit(&data, &FitOptions { bootstrap: 3, ..FitOptions::default() }, &Silent).unwrap().into()
}

#[test]
fn restored_result_has_same_tables() {
    let result = create_result();
    let files = result.to_files(&FieldSyntax).unwrap();
    let restored = JobResult::from_files(Registry::built_in(), files).unwrap();
    assert!(result.get_table("edges.csv").unwrap().row_count() > 0);
    for file_name in ["edges.csv", "curve.csv", "variables.csv"] {
        assert_eq!(restored.get_table(file_name).unwrap(), result.get_table(file_name).unwrap());
    }
    assert_eq!(
        restored.get_summary(&FieldSyntax).unwrap(),
        result.get_summary(&FieldSyntax).unwrap()
    );
}

#[test]
fn loaded_result_has_saved_files() {
    let result = create_result();
    let directory = tempfile::tempdir().unwrap();
    result.save(directory.path(), &FieldSyntax).unwrap();
    let loaded = JobResult::load(Registry::built_in(), directory.path()).unwrap();
    assert_eq!(loaded.to_files(&FieldSyntax).unwrap(), result.to_files(&FieldSyntax).unwrap());
}

#[test]
fn from_files_drops_foreign_paths() {
    let mut files = create_result().to_files(&FieldSyntax).unwrap();
    let expected = files.clone();
    files.insert("../elsewhere.csv".into(), Vec::new());
    let restored = JobResult::from_files(Registry::built_in(), files).unwrap();
    assert_eq!(restored.to_files(&FieldSyntax).unwrap(), expected);
}

#[test]
fn call_draws_samples() {
    let result = create_result();
    let response = result.call("sample", &Request::default().with_option("count", 7)).unwrap();
    assert!(matches!(response.output, Output::Samples(data) if data.values().shape() == (4, 7)));
}

#[test]
fn call_rejects_unknown_option() {
    let request = Request::default().with_option("count", 7).with_option("size", 64);
    assert_matches!(
        create_result().call("sample", &request).err(),
        Some(Error::Option(OptionError::NotApplicable { option, .. })) if option == "size"
    );
}

#[test]
fn call_rejects_unsupported_operation() {
    assert_matches!(
        create_result().call("geodesic", &Request::default()).err(),
        Some(Error::Unsupported { family: "ising", job: "fit", .. })
    );
}

#[test]
fn get_table_rejects_unknown_name() {
    assert_matches!(
        create_result().get_table("products.csv"),
        Err(Error::Storage(StorageError::MissingTable { .. }))
    );
}

#[test]
fn run_rejects_unknown_job() {
    assert_matches!(
        JobResult::run(Registry::built_in(), "cluster", &Request::default()).err(),
        Some(Error::UnknownJob { .. })
    );
}
