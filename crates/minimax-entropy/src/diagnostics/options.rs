//! Errors in the options of a job or operation.

use std::fmt::Display;

use maxent_core::diagnostic::{Diagnostic, Message, option, option_value};
use maxent_core::message;

/// An option, with the value that is relevant to an error if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionSetting {
    /// The option's snake_case name.
    pub name: &'static str,
    /// Its value, as the user writes it.
    pub value: Option<String>,
}

impl OptionSetting {
    /// Refers to the option `name`, set to `value`.
    pub fn new(name: &'static str, value: impl Display) -> Self {
        Self { name, value: Some(value.to_string()) }
    }

    /// Returns the reference to the option, for use in a message.
    pub fn to_message(&self) -> Message {
        match &self.value {
            Some(value) => option_value(self.name, value),
            None => option(self.name),
        }
    }
}

impl From<&'static str> for OptionSetting {
    fn from(name: &'static str) -> Self {
        Self { name, value: None }
    }
}

/// An invalid option, or an invalid combination of options.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum OptionError {
    /// A value is outside the option's range.
    OutOfRange {
        /// The option's name.
        option: &'static str,
        /// The given value.
        value: String,
        /// The valid values, as a phrase that follows "must be".
        expected: String,
    },
    /// A size exceeds the number of candidates, for an option that also takes the value `all`.
    AboveMaximum {
        /// The option's name.
        option: &'static str,
        /// The given value.
        value: String,
        /// The largest valid size.
        maximum: usize,
        /// What has that maximum, as a noun phrase.
        subject: String,
    },
    /// Two settings exclude each other.
    Conflict {
        /// The setting that cannot be applied.
        setting: OptionSetting,
        /// The setting that excludes it.
        other: Box<OptionSetting>,
        /// Why, as a clause.
        reason: &'static str,
        /// Settings to use instead, if any would work.
        alternatives: Vec<OptionSetting>,
    },
    /// A setting is valid only together with another.
    MissingDependency {
        /// The given setting.
        setting: OptionSetting,
        /// Why, as a clause.
        reason: &'static str,
        /// The settings of which it needs one.
        alternatives: Vec<OptionSetting>,
    },
    /// A required option is absent.
    Missing {
        /// The option's name.
        option: &'static str,
        /// What the option specifies, as a noun phrase.
        meaning: &'static str,
    },
    /// A job, family or operation does not have the option.
    NotApplicable {
        /// The option's name.
        option: String,
        /// What it was given to, as a noun phrase.
        subject: String,
    },
    /// A value that was given by name has the wrong type or spelling.
    Malformed {
        /// The option's name.
        option: String,
        /// The deserialiser's description of the mismatch.
        cause: String,
    },
}

impl OptionError {
    /// Creates an [`OptionError::OutOfRange`].
    pub fn out_of_range(option: &'static str, value: impl Display, expected: impl Display) -> Self {
        Self::OutOfRange { option, value: value.to_string(), expected: expected.to_string() }
    }

    /// Creates an [`OptionError::Conflict`].
    pub fn conflict(
        setting: impl Into<OptionSetting>,
        other: impl Into<OptionSetting>,
        reason: &'static str,
        alternatives: &[OptionSetting],
    ) -> Self {
        Self::Conflict {
            setting: setting.into(),
            other: Box::new(other.into()),
            reason,
            alternatives: alternatives.into(),
        }
    }

    /// Creates an [`OptionError::MissingDependency`].
    pub fn missing_dependency(
        setting: impl Into<OptionSetting>,
        reason: &'static str,
        alternatives: &[OptionSetting],
    ) -> Self {
        Self::MissingDependency {
            setting: setting.into(),
            reason,
            alternatives: alternatives.into(),
        }
    }
}

impl Diagnostic for OptionError {
    fn to_message(&self) -> Message {
        match self {
            Self::OutOfRange { option: name, value, expected } => {
                message![option(name), " is {value}, but must be {expected}"]
            }
            Self::AboveMaximum { option: name, value, maximum, subject } => {
                message![option(name), " is {value}, but must be at most {maximum} for {subject}"]
                    .with_fix(message!["use ", option_value(name, "all")])
            }
            Self::Conflict { setting, other, reason, alternatives } => {
                let mut conflict = message![
                    setting.to_message(),
                    " cannot be used with ",
                    other.to_message(),
                    ": {reason}"
                ];
                for alternative in alternatives {
                    conflict = conflict.with_fix(message!["use ", alternative.to_message()]);
                }
                conflict
            }
            Self::MissingDependency { setting, reason, alternatives } => {
                let mut requirement = message![setting.to_message(), " requires "];
                for (index, alternative) in alternatives.iter().enumerate() {
                    let separator = if index == 0 { "" } else { " or " };
                    requirement = message![requirement, separator, alternative.to_message()];
                }
                message![requirement, ": {reason}"]
            }
            Self::Missing { option: name, meaning } => {
                message!["{meaning} is not specified"].with_fix(message!["set ", option(name)])
            }
            Self::NotApplicable { option: name, subject } => {
                message![option(name), " does not apply to {subject}"]
            }
            Self::Malformed { option: name, cause } => {
                message![option(name), " has an invalid value: {cause}"]
            }
        }
    }
}
