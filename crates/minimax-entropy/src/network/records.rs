//! The parts of a network's model that every family has.

use maxent_core::Edge;
use serde::{Deserialize, Serialize};

/// One variable of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableRecord {
    /// Its name, exactly as in the data.
    pub name: String,
    /// Its mean in the data.
    pub mean: f64,
    /// Its field in an Ising model, or its diagonal precision in a Gaussian, where a constant
    /// variable has none. It is saved under [`super::FamilyInfo::variable_parameter`].
    pub parameter: Option<f64>,
}

/// One edge of a model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EdgeRecord {
    /// The index of its first variable.
    pub i: usize,
    /// The index of its second variable.
    pub j: usize,
    /// Its coupling.
    pub coupling: f64,
}

impl EdgeRecord {
    /// Returns the edge without its coupling.
    pub fn to_edge(&self) -> Edge {
        Edge::new(self.i, self.j)
    }
}

/// One product of more than two variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProductRecord {
    /// Their indices, in increasing order.
    pub variables: Vec<usize>,
    /// Its coupling.
    pub coupling: f64,
}

/// The result of a bootstrap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bootstrap {
    /// The number of resamples that were fitted.
    #[serde(rename = "resamples")]
    pub resample_count: usize,
    /// The number of groups that they were drawn from; `None` if they were drawn in blocks.
    #[serde(rename = "groups", default, skip_serializing_if = "Option::is_none")]
    pub group_count: Option<usize>,
    /// The index and the cause of each resample that could not be fitted.
    pub failures: Vec<(usize, String)>,
    /// One entry for each edge of the model, or none if every resample failed.
    pub edges: Vec<Stability>,
}

/// The distribution of one edge over the bootstrap resamples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stability {
    /// The fraction of resamples that selected it.
    pub selection_frequency: f64,
    /// The 2.5th percentile of its coupling, which counts as 0 where it was not selected.
    pub coupling_low: f64,
    /// The 97.5th percentile.
    pub coupling_high: f64,
}
