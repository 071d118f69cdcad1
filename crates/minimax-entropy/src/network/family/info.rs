//! The static description of a network family.

use crate::network::options::Capabilities;

/// The kind of values that a family models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    /// Two distinct values in all. Entropies are Shannon entropies.
    Binary,
    /// Any finite values. Entropies are differential.
    Continuous,
}

/// The names and properties of a network family.
#[derive(Clone, Copy, Debug)]
pub struct FamilyInfo {
    /// The value of the option `model`, and of that key in the model file.
    pub name: &'static str,
    /// The name in text, such as `Gaussian`.
    pub title: &'static str,
    /// The kind of values that it models.
    pub data_kind: DataKind,
    /// The key and the column header of [`crate::network::VariableRecord::parameter`].
    pub variable_parameter: &'static str,
    /// The column header of [`super::NetworkModel::compute_edge_weights`], if the family has them.
    pub edge_weight: Option<&'static str>,
    /// A sentence for a report on how to read the couplings, if their sign could mislead.
    pub coupling_note: Option<&'static str>,
    /// The options that it supports.
    pub capabilities: Capabilities,
    /// Up to this many variables, a thin or free search is quick enough for a report to repeat it
    /// on many null surrogates.
    pub max_quick_search_variables: usize,
    /// Up to this many variables, any network is fitted exactly and quickly. Above it, a report's
    /// baselines are GSP networks.
    pub max_quick_fit_variables: usize,
}

impl FamilyInfo {
    /// Describes a family with [`Capabilities::MINIMAL`], whose variables each have a `field`.
    pub const fn new(name: &'static str, title: &'static str, data_kind: DataKind) -> Self {
        Self {
            name,
            title,
            data_kind,
            variable_parameter: "field",
            edge_weight: None,
            coupling_note: None,
            capabilities: Capabilities::MINIMAL,
            max_quick_search_variables: 0,
            max_quick_fit_variables: 0,
        }
    }
}
