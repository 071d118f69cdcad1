//! The metrics and warnings of any job or operation, for programs and for people.

use minimax_select::Submodularity;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::json::ToJson;
use super::stop::StopReason;
use crate::diagnostics::{FieldSyntax, Syntax, Warning};

/// The result of a job or operation as a JSON object, and as a few lines of text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// The metrics by name. [`Self::to_json`] adds the warnings.
    pub values: serde_json::Map<String, Value>,
    /// The warnings.
    pub warnings: Vec<Warning>,
    /// The main metrics as text. A line may contain names from the user's files.
    pub lines: Vec<SummaryLine>,
    /// Why the job stopped. An operation on a model has none.
    pub stop_reason: Option<StopReason>,
}

/// One line of a [`Summary`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SummaryLine {
    /// What the line describes, such as `entropy`.
    pub label: &'static str,
    /// The value, with its unit.
    pub text: String,
}

impl Summary {
    /// Creates a summary from `values`, which serialises as an object, and its `warnings`.
    pub fn new(values: &impl Serialize, warnings: &[Warning]) -> Self {
        Self { values: values.to_json_object(), warnings: warnings.into(), ..Self::default() }
    }

    /// Records why the job stopped.
    #[must_use]
    pub fn with_stop_reason(self, stop_reason: StopReason) -> Self {
        Self { stop_reason: Some(stop_reason), ..self }
    }

    /// Appends a line, unless `text` is `None`.
    #[must_use]
    pub fn with_line(mut self, label: &'static str, text: impl Into<Option<String>>) -> Self {
        self.lines.extend(text.into().map(|text| SummaryLine { label, text }));
        self
    }

    /// Appends the line that gives the shape of the data.
    #[must_use]
    pub fn with_shape_line(self, variable_count: usize, sample_count: Option<usize>) -> Self {
        let text = match sample_count {
            Some(sample_count) => format!("{variable_count} variables × {sample_count} samples"),
            None => format!("{variable_count} variables"),
        };
        self.with_line("data", text)
    }

    /// Appends the lines that give a mean log-likelihood and its description length.
    #[must_use]
    pub fn with_likelihood_lines(self, log_likelihood_nats: f64, length_bits: f64) -> Self {
        self.with_line("log-likelihood", format!("{log_likelihood_nats:.6} nats a sample"))
            .with_line("description length", format!("{length_bits:.6} bits a sample"))
    }

    /// Appends the lines that say what is proven of a selection that may not be optimal.
    #[must_use]
    pub fn with_guarantee_lines(
        mut self,
        guarantee_factor: Option<f64>,
        bound_bits: Option<f64>,
        submodularity: Option<&Submodularity>,
    ) -> Self {
        if let Some(factor) = guarantee_factor
            && let Some(bound_bits) = bound_bits
            && factor < 1.0
        {
            // Rounding up would overstate the guarantee.
            let percent = (1e4 * factor).floor() / 100.0;
            let text = format!(
                "at least {percent:.2}% of the best choice's information, which is at most {bound_bits:.4} bits"
            );
            self = self.with_line("proven", text);
        }
        self.with_line("gains", submodularity.map(describe_gains))
            .with_line("ratio γ", submodularity.map(describe_ratio))
    }

    /// Returns the values with `warnings`, spelled in `syntax`, and their `warning_codes`.
    pub fn to_json(&self, syntax: &dyn Syntax) -> Value {
        let mut values = self.values.clone();
        values.extend(create_warning_entries(&self.warnings, syntax));
        values.into()
    }
}

/// Serialises `warnings` as the keys `warnings` and `warning_codes`. Use it on a summary's field,
/// as `#[serde(flatten, serialize_with = "serialize_warnings")]`.
///
/// # Errors
///
/// Fails if `serializer` does.
pub fn serialize_warnings<S: Serializer>(
    warnings: &[Warning],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(create_warning_entries(warnings, &FieldSyntax))
}

fn create_warning_entries(warnings: &[Warning], syntax: &dyn Syntax) -> [(String, Value); 2] {
    let messages = warnings.iter().map(|warning| warning.message.render(syntax));
    let codes = warnings.iter().map(|warning| json!(warning.code));
    [("warnings".into(), messages.collect()), ("warning_codes".into(), codes.collect())]
}

fn describe_gains(submodularity: &Submodularity) -> String {
    let Some(case) = &submodularity.counterexample else { return "diminish".into() };
    let condition = if case.given.is_empty() {
        "alone".into()
    } else {
        format!("given {}", case.given.join(", "))
    };
    format!(
        "do not diminish: {} gains {:.4} bits {condition}, and {:.4} after {}",
        case.feature, case.gain_bits, case.later_gain_bits, case.other_feature
    )
}

fn describe_ratio(submodularity: &Submodularity) -> String {
    let ratio = submodularity.ratio;
    match submodularity.greedy_factor {
        Some(factor) => {
            format!("{ratio:.4}, which guarantees greedy {:.1}% of the optimum", 100.0 * factor)
        }
        None => format!("{ratio:.4}"),
    }
}
