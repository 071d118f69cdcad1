//! The output directory and the model file.

use std::assert_matches;
use std::fs;
use std::path::Path;

use minimax_entropy::diagnostics::StorageError;
use minimax_entropy::{
    Error, FitOptions, Fitted, Population, Registry, Saved, SavedModel, Silent, StopReason, fit,
};
use serde_json::{Value, json};

fn fit_population(order: Option<usize>) -> Fitted {
    let data = Population::random(5, 1).unwrap().record(500, 2).unwrap();
    fit(&data, &FitOptions { order, ..FitOptions::default() }, &Silent).unwrap()
}

/// Saves a model, changes its JSON with `edit`, and loads it.
fn load_edited(edit: impl FnOnce(&mut Value)) -> Result<SavedModel, Error> {
    let mut model = serde_json::to_value(fit_population(None).model).unwrap();
    edit(&mut model);
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("model.json"), model.to_string()).unwrap();
    SavedModel::load(directory.path())
}

fn has_products_file(directory: &Path) -> bool {
    directory.join("products.csv").exists()
}

#[test]
fn save_removes_stale_table_of_earlier_result() {
    let directory = tempfile::tempdir().unwrap();
    fit_population(Some(3)).save(directory.path()).unwrap();
    assert!(has_products_file(directory.path()));
    fit_population(None).save(directory.path()).unwrap();
    assert!(!has_products_file(directory.path()));
}

#[test]
fn save_keeps_users_file_with_optional_name() {
    let directory = tempfile::tempdir().unwrap();
    let fitted = fit_population(None);
    fitted.save(directory.path()).unwrap();
    fs::write(directory.path().join("products.csv"), "the user's own").unwrap();
    fitted.save(directory.path()).unwrap();
    assert!(has_products_file(directory.path()));
}

#[test]
fn incomplete_result_does_not_replace_model() {
    let directory = tempfile::tempdir().unwrap();
    let mut fitted = fit_population(None);
    fitted.save(directory.path()).unwrap();
    fitted.summary.stop_reason = StopReason::Interrupted;
    assert_eq!(fitted.save(directory.path()).unwrap(), directory.path().join("unfinished"));
}

#[test]
fn check_destination_rejects_input_as_output() {
    let directory = tempfile::tempdir().unwrap();
    let input = directory.path().join("edges.csv");
    fs::write(&input, "i,j\n").unwrap();
    let layout = Registry::built_in().find_job("fit").unwrap().info().layout;
    assert_matches!(
        layout.check_destination(directory.path(), &[&input]),
        Err(Error::Storage(StorageError::OutputIsInput { path })) if path == input
    );
}

#[test]
fn load_rejects_newer_format() {
    assert_matches!(
        load_edited(|model| model["format_version"] = json!(2)),
        Err(Error::Storage(StorageError::NewerFormat { version: 2, max_version: 1, .. }))
    );
}

#[test]
fn load_rejects_invalid_parameters() {
    assert_matches!(load_edited(|_| ()), Ok(_));
    let edits: [(&str, Value); 5] = [
        ("/variables/0/field", Value::Null),
        ("/variables/0/field", json!("1")),
        ("/variables/1/name", json!("0")),
        ("/edges/0/j", json!(99)),
        ("/coding/active", json!(-1)),
    ];
    for (pointer, value) in edits {
        assert_matches!(
            load_edited(|model| *model.pointer_mut(pointer).unwrap() = value),
            Err(Error::Storage(StorageError::InvalidModel { .. })),
            "{pointer}"
        );
    }
}

#[test]
fn export_rejects_unknown_extension() {
    assert_matches!(
        fit_population(None).model.export(Path::new("network.txt"), &Silent),
        Err(Error::Storage(StorageError::UnknownExtension {
            expected: ["graphml", "csv", "npy"],
            ..
        }))
    );
}
