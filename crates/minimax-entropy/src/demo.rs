//! A simulated population of neurons with a known network, and a fit that recovers it.

use maxent_core::{Coding, Dataset, Edge, Monitor, Values, create_rng};
use maxent_ising::IsingModel;
use rand::RngExt;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::diagnostics::Error;
use crate::job::{Saved, Summary};
use crate::network::{FitOptions, Fitted};
use crate::registry::fit;

const DEMO_NEURON_COUNT: usize = 1000;
const DEMO_FRAME_COUNT: usize = 10_000;
/// A neuron attaches to one of this many latest edges. Hubs would make the whole population fire.
const RECENT_EDGE_COUNT: usize = 30;
/// The fraction of each coupling that is subtracted from its endpoints' fields, so that all
/// neurons fire at similar rates.
const FIELD_COMPENSATION: f64 = 0.17;

/// Sparsely firing neurons, coupled along a random GSP network.
#[derive(Clone, Debug, PartialEq)]
pub struct Population {
    /// The model that generates the data.
    pub true_model: IsingModel,
}

/// How much of a planted network a fit recovered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Recovery {
    /// The number of edges in the planted network.
    pub planted_edges: usize,
    /// The number of those that the fit has.
    pub recovered_edges: usize,
}

impl Population {
    /// Generates `neuron_count` neurons, each coupled to one or both endpoints of an earlier edge.
    ///
    /// # Errors
    ///
    /// Fails if the engine rejects the generated model.
    pub fn random(neuron_count: usize, seed: u64) -> Result<Self, Error> {
        let mut rng = create_rng(seed, u64::MAX);
        let mut edges: Vec<Edge> = Vec::new();
        for neuron in 1..neuron_count {
            let recent_indices = edges.len().saturating_sub(RECENT_EDGE_COUNT)..edges.len();
            let [older, newer] = if edges.is_empty() {
                [0, 0]
            } else {
                edges[rng.random_range(recent_indices)].ends()
            };
            edges.push(Edge::new(neuron, newer));
            if older != newer && rng.random_bool(0.5) {
                edges.push(Edge::new(neuron, older));
            }
        }
        let couplings: Vec<f64> = edges.iter().map(|_| rng.random_range(1.2..2.6)).collect();
        let mut fields: Vec<f64> =
            (0..neuron_count).map(|_| rng.random_range(-3.4..-2.4)).collect();
        for (edge, coupling) in edges.iter().zip(&couplings) {
            for endpoint in edge.ends() {
                fields[endpoint] -= FIELD_COMPENSATION * coupling;
            }
        }
        Ok(Self { true_model: IsingModel::new(fields, edges, couplings)? })
    }

    /// Draws a recording of `frame_count` independent frames.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Shape`] if there are no neurons or no frames.
    pub fn record(&self, frame_count: usize, seed: u64) -> Result<Dataset, Error> {
        let samples = self.true_model.solve()?.sample(frame_count, seed);
        Ok(Dataset::with_index_names(Values::Binary(samples, Coding::ZERO_ONE))?)
    }

    /// Counts the planted edges that `fitted` has.
    pub fn recovery(&self, fitted: &Fitted) -> Recovery {
        let planted: FxHashSet<Edge> = self.true_model.edges().iter().copied().collect();
        let recovered = fitted.model.edges.iter().filter(|edge| planted.contains(&edge.to_edge()));
        Recovery { planted_edges: planted.len(), recovered_edges: recovered.count() }
    }
}

/// The result of [`run_demo`].
#[derive(Clone, Debug, PartialEq)]
pub struct Demo {
    /// The simulated recording.
    pub recording: Dataset,
    /// Its fit, with the default options.
    pub fitted: Fitted,
    /// How much of the planted network that recovered.
    pub recovery: Recovery,
}

impl Demo {
    /// Returns the summary of the fit, with the recovery added.
    pub fn summarize(&self) -> Summary {
        let Recovery { planted_edges, recovered_edges } = self.recovery;
        let mut summary = self.fitted.summarize();
        summary.values.insert("planted_edges".into(), planted_edges.into());
        summary.values.insert("recovered_edges".into(), recovered_edges.into());
        let text =
            format!("{recovered_edges} of the simulated population's {planted_edges} true edges");
        summary.with_line("recovered", text)
    }
}

/// Simulates 10,000 frames of 1,000 neurons from `seed`, and fits them with the default options.
///
/// # Errors
///
/// Returns [`Error::Memory`] if the fit does not fit in memory.
pub fn run_demo(seed: u64, monitor: &dyn Monitor) -> Result<Demo, Error> {
    let population = Population::random(DEMO_NEURON_COUNT, seed)?;
    let recording = population.record(DEMO_FRAME_COUNT, seed)?;
    let fitted = fit(&recording, &FitOptions { seed, ..FitOptions::default() }, monitor)?;
    Ok(Demo { recovery: population.recovery(&fitted), recording, fitted })
}
