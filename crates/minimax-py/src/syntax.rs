//! The spelling of options and commands in the messages that Python shows.

use std::collections::HashMap;

use minimax_entropy::diagnostics::Syntax;
use pyo3::prelude::*;
use serde_json::Value;

/// The options whose keywords take a list of names.
const LIST_OPTIONS: [&str; 4] = ["categorical", "columns", "drop", "labels"];
/// The option whose values `yes` and `no` are a `bool` in Python.
const BOOLEAN_OPTION: &str = "header";

/// The fields of `_context.Syntax`. The default has no keywords and no commands.
#[derive(Clone, Default, FromPyObject)]
pub struct PythonSyntax {
    /// The keyword of each option that the caller can set.
    keywords: HashMap<String, String>,
    /// The Python equivalent of each command that has one.
    commands: HashMap<String, String>,
}

impl Syntax for PythonSyntax {
    fn format_option(&self, name: &str, value: Option<&str>) -> Option<String> {
        let keyword = self.keywords.get(name)?;
        Some(match value {
            Some(value) => format!("{keyword}={}", format_literal(name, value)),
            None => format!("`{keyword}`"),
        })
    }

    fn format_command(&self, name: &str) -> Option<String> {
        self.commands.get(name).cloned()
    }
}

/// Formats the `value` of the option `name` as a Python literal.
fn format_literal(name: &str, value: &str) -> String {
    match value {
        // A JSON string is also a Python string.
        _ if LIST_OPTIONS.contains(&name) => format!("[{}]", Value::from(value)),
        "yes" if name == BOOLEAN_OPTION => "True".into(),
        "no" if name == BOOLEAN_OPTION => "False".into(),
        _ if value.parse().is_ok_and(f64::is_finite) => value.into(),
        _ => Value::from(value).to_string(),
    }
}
