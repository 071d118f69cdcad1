//! Errors in the data that is given to a job or a model.

use maxent_core::diagnostic::format::format_count;
use maxent_core::diagnostic::{Diagnostic, Message, option_value};
use maxent_core::{Coding, message};

/// A mismatch between data and the job or model that it was given to.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum DataError {
    /// The operation needs an input, and has none.
    NoInput,
    /// The operation takes exactly one input.
    MultipleInputs {
        /// The number of inputs that were given.
        input_count: usize,
    },
    /// The operation takes a table, and was given an image.
    ExpectedTable,
    /// The operation takes an image, and was given a table.
    ExpectedImage,
    /// A binary model was given data with more than two distinct values.
    NotBinary,
    /// Binary data has a single value, which is neither of the model's.
    UnknownBinaryValue {
        /// The value in the data.
        value: f64,
        /// The model's values.
        coding: Coding,
    },
    /// The data lacks some of the model's variables.
    MissingVariables {
        /// The name of the first missing variable.
        first_name: String,
        /// The number of missing variables.
        missing_count: usize,
    },
}

impl Diagnostic for DataError {
    fn to_message(&self) -> Message {
        match self {
            Self::NoInput => message!["this operation needs input data, but none was given"]
                .with_fix("give the table or image to apply the model to"),
            Self::MultipleInputs { input_count } => {
                message!["this operation takes one input, but {input_count} were given"]
            }
            Self::ExpectedTable => "this operation takes a table, but was given an image".into(),
            Self::ExpectedImage => "this operation takes an image, but was given a table".into(),
            Self::NotBinary => {
                message!["the data takes more than two values, but the model needs 0/1 or -1/+1"]
                    .with_fix(message!["try ", option_value("binarize", 2)])
            }
            Self::UnknownBinaryValue { value, coding: Coding { silent, active } } => message![
                "every value in the data is {value}, but the model's values are {silent} and {active}"
            ],
            Self::MissingVariables { first_name, missing_count } => {
                let missing = format_count(*missing_count, "variable");
                message!["the data lacks {missing} of the model, the first being `{first_name}`"]
                    .with_fix("give the variables that the model was fitted to")
            }
        }
    }
}
