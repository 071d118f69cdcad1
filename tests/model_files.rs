//! The model file and the output directory: names, format versions, validation and replacement.

use std::f64::consts::TAU;

use minimax_entropy::Registry;
use minimax_entropy::diagnostics::FieldSyntax;
use minimax_entropy::dynamic::JobResult;
use serde_json::{Value, json};

use crate::support::assertions::{assert_close, assert_contains};
use crate::support::directory::TestDirectory;
use crate::support::summary::get_number;

/// Fits in `out` a table whose names contain HTML, a spreadsheet formula, CSV quotes and a number.
fn fit_special_names() -> TestDirectory {
    let table = "<b>x</b>,=1+1,\"a,\"\"b\"\"\",-3\n0,0,1,1\n1,1,1,0\n0,1,0,0\n";
    let directory = TestDirectory::with_file("data.csv", table);
    directory.run_json("fit data.csv --edges all -o out");
    directory
}

fn compute_logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

#[test]
fn model_keeps_names_unescaped() {
    let model = fit_special_names().read_json("out/model.json");
    let variables = model["variables"].as_array().unwrap();
    let names: Vec<&str> =
        variables.iter().map(|variable| variable["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["<b>x</b>", "=1+1", "a,\"b\"", "-3"]);
}

#[test]
fn tables_escape_formulas() {
    let names = fit_special_names().read_strings("out/variables.csv", "name");
    assert_eq!(names, ["<b>x</b>", "'=1+1", "a,\"b\"", "-3"]);
}

#[test]
fn escaped_names_round_trip_through_samples() {
    let directory = fit_special_names();
    directory.run_json("sample out -n 30 -o drawn.csv");
    assert_eq!(directory.run_json("score out drawn.csv")["samples"], 30);
}

#[test]
fn escaped_names_round_trip_through_edge_list() {
    let directory = fit_special_names();
    assert_close(
        directory.run_for_number("fit data.csv --edge-list out/edges.csv", "entropy_bits"),
        get_number(&directory.read_json("out/summary.json"), "entropy_bits"),
        1e-12,
    );
}

// Every later version must load the files of format version 1.

#[test]
fn format_1_gaussian_loads() {
    let directory =
        TestDirectory::with_file("model.json", include_str!("fixtures/gauss-format-1.json"));
    directory.write_file("state.csv", "left,right,fixed\n2,3,7\n");
    // The deviations from the means are 1 and 3, so the exponent is −(1 + 9) + 3.
    let expected = -7.0 - TAU.ln() + 0.5 * 3_f64.ln();
    let actual = directory.run_for_number("score model.json state.csv", "mean_log_likelihood_nats");
    assert_close(actual, expected, 1e-13);
}

#[test]
fn format_1_ising_model_loads() {
    let directory =
        TestDirectory::with_file("model.json", include_str!("fixtures/ising-format-1.json"));
    directory.write_file("state.csv", "left,right,alone\n1,1,-1\n");
    // The exponent is 0.5·left − 0.25·alone + 1·left·right.
    let ln_z = (4.0 * 0.5_f64.cosh() * 1_f64.cosh() * 2.0 * 0.25_f64.cosh()).ln();
    let actual = directory.run_for_number("score model.json state.csv", "mean_log_likelihood_nats");
    assert_close(actual, 1.75 - ln_z, 1e-14);
}

#[test]
fn format_1_classifier_loads() {
    let directory =
        TestDirectory::with_file("model.json", include_str!("fixtures/classifier-format-1.json"));
    directory.write_file("row.csv", "x,sky\n3,grey\n");
    directory.run_json("predict model.json row.csv -o predictions.csv");
    let logit = 1.071_684_231_8 - 3.0 * 0.606_248_791_8 - (3.0 - 1.75) * 0.257_136_492_6;
    assert_close(directory.read_numbers("predictions.csv", "b")[0], compute_logistic(logit), 1e-9);
}

#[test]
fn format_1_embedding_loads() {
    let directory =
        TestDirectory::with_file("model.json", include_str!("fixtures/embedding-format-1.json"));
    directory.write_file("row.csv", "oak,ash,none,elm\n1,2,0,8\n");
    directory.run_json("predict model.json row.csv -o projected.csv");
    assert_close(directory.read_numbers("projected.csv", "coordinate_1")[0], 1.060_634_8, 1e-6);
}

#[test]
fn format_1_texture_loads() {
    let directory =
        TestDirectory::with_file("model.json", include_str!("fixtures/texture-format-1.json"));
    directory.run_json("sample model.json --size 200 -o drawn.png");
    let image = image::open(directory.get_path("drawn.png")).unwrap();
    let white_count = image.as_bytes().iter().filter(|&&pixel| pixel == u8::MAX).count();
    assert_close(white_count as f64 / (200.0 * 200.0), compute_logistic(1.0), 0.01);
}

#[test]
fn invalid_model_is_rejected() {
    let directory = TestDirectory::with_population(3, 100);
    directory.run_json("fit data.csv --edges all -o out");
    let valid_model = directory.read_json("out/model.json");
    for (pointer, value, expected) in [
        ("/format_version", json!(99), "upgrade"),
        ("/edges/0/j", json!(3), "variable 3"),
        ("/edges/1", valid_model["edges"][0].clone(), "twice"),
        ("/variables/0/field", json!(1e300), "field or coupling"),
        ("/variables/0/field", Value::Null, "the `field` of `n0` is not a number"),
        ("/variables/0/name", json!("n1"), "two variables are named `n1`"),
        ("/coding/active", json!(0), "coding"),
    ] {
        let mut model = valid_model.clone();
        *model.pointer_mut(pointer).unwrap() = value;
        directory.write_file("edited.json", model.to_string());
        let message = directory.run_expecting_usage_error("score edited.json data.csv");
        assert_contains(&message, "edited.json");
        assert_contains(&message, expected);
    }
}

#[test]
fn data_file_is_rejected_as_model() {
    TestDirectory::with_population(3, 100)
        .assert_usage_error("score data.csv data.csv", "data.csv: invalid model file");
}

#[test]
fn refit_removes_only_stale_outputs() {
    let directory = TestDirectory::with_population(4, 500);
    directory.run_json("fit data.csv --order 3 --edges all -o out");
    assert!(directory.get_path("out/products.csv").exists());
    directory.write_file("out/weights.csv", "user content");
    directory.run_json("fit data.csv -o out");
    assert!(!directory.get_path("out/products.csv").exists());
    assert_eq!(directory.read_text("out/weights.csv"), "user content");
}

/// Fits a pairwise network in `out`, and adds files whose names other results use for outputs.
fn fit_beside_user_files() -> TestDirectory {
    let directory = TestDirectory::with_population(4, 500);
    directory.run_json("fit data.csv -o out");
    directory.write_file("out/products.csv", "user content");
    directory.write_file("out/weights.csv", "user content");
    directory
}

#[test]
fn refit_keeps_user_files() {
    let directory = fit_beside_user_files();
    directory.run_json("fit data.csv -o out");
    assert_eq!(directory.read_text("out/products.csv"), "user content");
    assert_eq!(directory.read_text("out/weights.csv"), "user content");
}

#[test]
fn loaded_result_excludes_user_files() {
    let directory = fit_beside_user_files();
    let result = JobResult::load(Registry::built_in(), &directory.get_path("out")).unwrap();
    let files = result.to_files(&FieldSyntax).unwrap();
    assert!(files.contains_key("edges.csv"));
    assert!(!files.contains_key("products.csv"));
}
