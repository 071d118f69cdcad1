//! The enumerated values of a fit's options.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Unexpected};
use serde::{Deserialize, Serialize};

use crate::diagnostics::OptionError;

/// The method that fits a model's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// Variable elimination or enumeration, or determinant maximisation.
    Exact,
    /// Moment matching by Markov chain Monte Carlo.
    MonteCarlo,
    /// Maximum pseudolikelihood.
    Pseudolikelihood,
    /// Naive mean-field theory.
    MeanField,
    /// Second-order mean-field theory, after Thouless, Anderson and Palmer.
    Tap,
    /// The Bethe approximation.
    Bethe,
}

impl Engine {
    /// Returns whether the engine's models need not satisfy their constraints.
    pub fn is_approximate(self) -> bool {
        !matches!(self, Self::Exact | Self::MonteCarlo)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The class of networks to select from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Graph {
    /// Acyclic: at most N − 1 edges.
    Tree,
    /// Generalised series-parallel, or treewidth 2: at most 2N − 3 edges.
    Gsp,
    /// Treewidth at most a given width.
    Thin,
    /// Any network.
    Free,
    /// All pairs.
    Full,
}

impl Graph {
    /// Returns the class for the chordal strategy, if this is a tree or a GSP network.
    pub(crate) fn to_chordal(self) -> Option<minimax_select::Graph> {
        match self {
            Self::Tree => Some(minimax_select::Graph::Tree),
            Self::Gsp => Some(minimax_select::Graph::Gsp),
            Self::Thin | Self::Free | Self::Full => None,
        }
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The number of edges to select. It is written `auto`, `all`, `120` or `2.5%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Size {
    /// The size that is optimal under the criterion.
    #[default]
    Auto,
    /// The maximum for the class of networks.
    All,
    /// This number.
    Edges(usize),
    /// This percentage of all pairs, from 0 to 100, rounded to a number.
    Percent(f64),
}

const VALID_SIZES: &str = "auto, all, a number of edges, or a percentage from 0% to 100%";

impl Size {
    pub(super) fn make_range_error(text: impl fmt::Display) -> OptionError {
        OptionError::out_of_range("edges", format_args!("`{text}`"), VALID_SIZES)
    }
}

impl FromStr for Size {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        let size = match (text, text.strip_suffix('%')) {
            ("auto", _) => Some(Self::Auto),
            ("all", _) => Some(Self::All),
            (_, Some(percent)) => percent.trim().parse().ok().map(Self::Percent),
            (_, None) => text.parse().ok().map(Self::Edges),
        };
        size.ok_or_else(|| Self::make_range_error(text))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => write!(formatter, "auto"),
            Self::All => write!(formatter, "all"),
            Self::Edges(edge_count) => write!(formatter, "{edge_count}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

impl TryFrom<String> for Size {
    type Error = de::value::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // The caller of the deserialiser names the option.
        text.parse().map_err(|_| de::Error::invalid_value(Unexpected::Str(&text), &VALID_SIZES))
    }
}
