//! The options of a classifier, with their defaults and validation.

use std::fmt;
use std::str::FromStr;

use maxent_core::Frame;
use minimax_io::{ColumnRoles, Input, ReadOptions, read_frame};
use serde::{Deserialize, Serialize};

use crate::diagnostics::{Error, OptionError, OptionSetting};

/// The options of [`crate::classify()`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassifyOptions {
    /// The name of the column of classes. Required, except for a libsvm file.
    pub target: Option<String>,
    /// The numeric columns to read as categories. Default: none.
    pub categorical: Vec<String>,
    /// The maximum number of columns in one feature, at least 1. Default: 1.
    pub conjunctions: usize,
    /// The number of features to select. Default: [`FeatureCount::Auto`].
    pub features: FeatureCount,
    /// The non-negative coefficient of ½‖λ‖², which is added to the summed loss. Default: 1, with
    /// each feature in units of its scale.
    pub ridge: Option<f64>,
    /// Whether to measure held-out information even if the size is fixed. Default: false.
    pub held_out: bool,
    /// How the table is read.
    pub reading: ReadOptions,
}

impl Default for ClassifyOptions {
    fn default() -> Self {
        Self {
            target: None,
            categorical: Vec::new(),
            conjunctions: 1,
            features: FeatureCount::Auto,
            ridge: None,
            held_out: false,
            reading: ReadOptions::default(),
        }
    }
}

impl ClassifyOptions {
    /// Reads the training data from `inputs`, whose rows are concatenated.
    ///
    /// # Errors
    ///
    /// Fails if the options are invalid, or if an input cannot be read.
    pub fn read_data(&self, inputs: &[impl Input]) -> Result<Frame, Error> {
        self.validate()?;
        let roles = ColumnRoles {
            target: self.target.as_deref(),
            categorical: &self.categorical,
            model_columns: &[],
        };
        Ok(read_frame(inputs, &self.reading, roles)?)
    }

    /// Checks the options that do not depend on the data. The engine checks `ridge`.
    pub(super) fn validate(&self) -> Result<(), OptionError> {
        if self.conjunctions == 0 {
            let expected = "at least 1, which gives single columns";
            return Err(OptionError::out_of_range("conjunctions", 0, expected));
        }
        if self.held_out && self.features == FeatureCount::All {
            return Err(OptionError::conflict(
                "held_out",
                OptionSetting::new("features", self.features),
                "held-out information is measured during a search, so score the model on other rows instead",
                &[],
            ));
        }
        let Some(target) = &self.target else { return Ok(()) };
        let conflicting_option = if self.reading.drop.contains(target) {
            "drop"
        } else if self.reading.groups.as_ref() == Some(target) {
            "groups"
        } else {
            return Ok(());
        };
        Err(OptionError::conflict(
            OptionSetting::new("target", target),
            OptionSetting::new(conflicting_option, target),
            "a column can have only one role",
            &[],
        ))
    }
}

/// The number of features to select, written as `auto`, `all` or an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum FeatureCount {
    /// The number that cross-validation selects.
    #[default]
    Auto,
    /// Every candidate, without a search.
    All,
    /// A fixed number.
    Exactly(usize),
}

/// The error for text that is not a [`FeatureCount`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected auto, all, or a number of features, but got `{text}`")]
pub struct ParseFeatureCountError {
    /// The invalid text.
    pub text: String,
}

impl FromStr for FeatureCount {
    type Err = ParseFeatureCountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "all" => Ok(Self::All),
            _ if let Ok(count) = text.parse() => Ok(Self::Exactly(count)),
            _ => Err(ParseFeatureCountError { text: text.into() }),
        }
    }
}

impl fmt::Display for FeatureCount {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => write!(formatter, "auto"),
            Self::All => write!(formatter, "all"),
            Self::Exactly(count) => write!(formatter, "{count}"),
        }
    }
}

impl From<FeatureCount> for String {
    fn from(count: FeatureCount) -> Self {
        count.to_string()
    }
}

impl TryFrom<String> for FeatureCount {
    type Error = ParseFeatureCountError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
