//! Access to the JSON summary that the command prints with `--json`.

use std::process::Command;

use serde_json::Value;

/// Runs `command` with `--json`, and returns its summary. It must succeed with an empty stderr.
#[track_caller]
pub fn run_for_summary(mut command: Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Returns the number at `key` of `summary`, which must have one.
#[track_caller]
pub fn get_number(summary: &Value, key: &str) -> f64 {
    let Some(number) = summary[key].as_f64() else { panic!("no number `{key}` in {summary}") };
    number
}

/// Returns the array of strings at `key` of `summary`, which must have one.
#[track_caller]
pub fn get_strings<'a>(summary: &'a Value, key: &str) -> Vec<&'a str> {
    let Some(values) = summary[key].as_array() else { panic!("no array `{key}` in {summary}") };
    values.iter().map(|value| value.as_str().unwrap()).collect()
}

/// Returns the first warning of `summary`, which must have one.
#[track_caller]
pub fn get_first_warning(summary: &Value) -> &str {
    let Some(warning) = summary["warnings"][0].as_str() else { panic!("no warning in {summary}") };
    warning
}

/// Returns the warnings of `summary`, one per line.
#[track_caller]
pub fn join_warnings(summary: &Value) -> String {
    get_strings(summary, "warnings").join("\n")
}
