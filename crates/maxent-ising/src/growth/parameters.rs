//! The parameters of a growing network, and the edits between two fits.

use maxent_core::{BinarySamples, Edge};
use rustc_hash::FxHashSet;

use crate::error::IsingError;
use crate::logistic::softplus;
use crate::model::IsingModel;
use crate::statistics::moments::Moments;

/// A pairwise model of the flipped variables.
#[derive(Clone)]
pub(super) struct NetworkParameters {
    pub edges: Vec<Edge>,
    /// The fields, then the couplings.
    pub multipliers: Vec<f64>,
    pub ln_z: f64,
}

impl NetworkParameters {
    /// Fits the model with no edges.
    pub fn fit_independent(moments: &Moments) -> Self {
        let multipliers = moments.compute_independent_multipliers(0);
        let ln_z = multipliers.iter().map(|&field| softplus(field)).sum();
        Self { edges: Vec::new(), multipliers, ln_z }
    }

    pub fn compute_mean_log_likelihood(
        &self,
        flipped_samples: &BinarySamples,
    ) -> Result<f64, IsingError> {
        let model =
            IsingModel::from_multipliers(self.edges.as_slice().into(), self.multipliers.clone())?;
        Ok(model.compute_mean_energy(flipped_samples)? - self.ln_z)
    }
}

/// The insertion and removal of edges in a fitted network.
pub(super) struct NetworkEdit {
    /// The model before the edit, with a zero coupling on each added edge. It still has the removed
    /// edges, so that their couplings can be annealed to 0.
    pub previous: NetworkParameters,
    /// For each multiplier of `previous`, whether it remains after the edit.
    is_retained: Vec<bool>,
}

impl NetworkEdit {
    pub fn new(parameters: &NetworkParameters, added: &[Edge], removed: &[Edge]) -> Self {
        let variable_count = parameters.multipliers.len() - parameters.edges.len();
        let mut previous = parameters.clone();
        previous.edges.extend(added);
        previous.multipliers.resize(variable_count + previous.edges.len(), 0.0);
        let removed: FxHashSet<&Edge> = removed.iter().collect();
        let is_retained = std::iter::repeat_n(true, variable_count)
            .chain(previous.edges.iter().map(|edge| !removed.contains(edge)))
            .collect();
        Self { previous, is_retained }
    }

    /// Lists the edges after the edit.
    pub fn list_edges(&self) -> Vec<Edge> {
        let variable_count = self.is_retained.len() - self.previous.edges.len();
        select_retained(&self.previous.edges, &self.is_retained[variable_count..])
    }

    /// Lists the previous multipliers of the network after the edit.
    pub fn list_initial_multipliers(&self) -> Vec<f64> {
        select_retained(&self.previous.multipliers, &self.is_retained)
    }

    /// Converts `multipliers` of the network after the edit to the layout of `previous`, with a
    /// zero coupling on each removed edge.
    pub fn pad_multipliers(&self, multipliers: &[f64]) -> Vec<f64> {
        let mut remaining = multipliers.iter().copied();
        (self.is_retained.iter())
            .map(|&is_retained| if is_retained { remaining.next().unwrap_or(0.0) } else { 0.0 })
            .collect()
    }
}

fn select_retained<Item: Copy>(items: &[Item], is_retained: &[bool]) -> Vec<Item> {
    (items.iter().zip(is_retained))
        .filter_map(|(&item, &is_retained)| is_retained.then_some(item))
        .collect()
}
