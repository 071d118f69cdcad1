//! The validated options of `solve`, which the model file records.

use std::str::FromStr;

use minimax_io::ReadOptions;
use minimax_select::Search;
use serde::{Deserialize, Serialize};

use super::error::SolveError;

/// The required average of a column. It parses from `face=4.5` or `left=3/10`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The name of the column.
    pub name: String,
    /// The required average.
    pub value: f64,
}

/// A family of features of the columns x, whose weights w are tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ParametricFamily {
    /// w·x.
    Linear,
    /// (w·x)².
    Squared,
}

/// The validated [`super::SolveOptions`], with their defaults resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolveSettings {
    /// The features, with their required averages. Empty if `counts` is set.
    pub targets: Vec<Target>,
    /// The column of observed counts.
    pub counts: Option<String>,
    /// The column of prior weights.
    pub prior: Option<String>,
    /// The requested number of features.
    pub features: Option<usize>,
    /// The maximum entropy, in bits, at which the selection stops.
    pub max_entropy: Option<f64>,
    /// The minimum information, in bits, at which the selection stops.
    pub min_information: Option<f64>,
    /// The search strategy. `None` if all features are used, or if they are tuned.
    pub search: Option<Search>,
    /// The time limit in seconds. `None` unless the search is exact.
    pub time_limit: Option<f64>,
    /// The family of the tuned features.
    pub family: Option<ParametricFamily>,
    /// Whether the columns remain features beside the tuned ones.
    pub keep_means: bool,
    /// The seed of every random draw.
    pub seed: u64,
    /// How the table was read.
    pub reading: ReadOptions,
}

/// A column that an option names.
#[derive(Clone, Copy)]
pub(super) struct ColumnRole<'a> {
    pub option_name: &'static str,
    pub column_name: &'a str,
}

impl SolveSettings {
    /// Iterates over the columns that the options name: the targets, the counts, then the prior.
    pub(super) fn iter_column_roles(&self) -> impl Iterator<Item = ColumnRole<'_>> {
        let create_role = |option_name, column_name| ColumnRole { option_name, column_name };
        let target_roles =
            self.targets.iter().map(move |target| create_role("target", &target.name));
        target_roles
            .chain(self.counts.as_deref().map(|name| create_role("counts", name)))
            .chain(self.prior.as_deref().map(|name| create_role("prior", name)))
    }
}

impl FromStr for Target {
    type Err = SolveError;

    fn from_str(text: &str) -> Result<Self, SolveError> {
        if let Some((name, value_text)) = text.rsplit_once('=')
            && let Some(value) = parse_fraction(value_text)
        {
            return Ok(Self { name: name.trim().into(), value });
        }
        Err(SolveError::MalformedTarget { text: text.into() })
    }
}

/// Parses a number or a quotient of two. Returns `None` unless the value is finite.
fn parse_fraction(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let value = numerator.trim().parse::<f64>().ok()? / denominator.trim().parse::<f64>().ok()?;
    value.is_finite().then_some(value)
}
