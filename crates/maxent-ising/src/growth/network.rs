//! The implementation of [`Growable`], through which thin and free searches edit a network.

use std::sync::Arc;

use maxent_core::vector::dot;
use maxent_core::{
    Accuracy, Addition, BinarySamples, Edge, Growable, Monitor, RefitError, Removal,
};
use rustc_hash::FxHashSet;

use crate::error::IsingError;
use crate::growth::parameters::{NetworkEdit, NetworkParameters};
use crate::growth::sampled::SampledEngine;
use crate::growth::shortlist::merge_shortlists;
use crate::growth::thin::ThinEngine;
use crate::model::IsingModel;
use crate::monte_carlo::context::FitContext;
use crate::statistics::moments::Moments;
use crate::terms::Terms;
use crate::whitening::Whitening;

/// Added to each cell of a pair table when the loss of removing an edge is estimated.
const REMOVAL_CELL_PROBABILITY: f64 = 1e-12;
/// The approximate number of multiplications per multiplier in a refit.
const COST_PER_MULTIPLIER: f64 = 1e4;
/// A batch grows the network by the variable count over this number, as a fraction within the
/// limits below.
const BATCH_FRACTION_DIVISOR: f64 = 2000.0;
const MIN_THIN_BATCH_FRACTION: f64 = 0.02;
const MIN_SAMPLED_BATCH_FRACTION: f64 = 0.08;
const MAX_BATCH_FRACTION: f64 = 0.15;

/// A fitted Ising network that supports edge insertion and removal.
///
/// A refit that fails or is cancelled returns [`RefitError::Infeasible`] for a thin network, and
/// [`RefitError::NotMixed`] for a sampled one.
#[derive(Clone)]
pub struct GrowingNetwork<'a> {
    moments: &'a Moments<'a>,
    monitor: &'a dyn Monitor,
    engine: GrowthEngine,
    parameters: NetworkParameters,
    information_nats: f64,
}

#[derive(Clone)]
enum GrowthEngine {
    Thin(Arc<ThinEngine>),
    Sampled(SampledEngine),
}

impl<'a> GrowingNetwork<'a> {
    /// Creates an empty network that can contain only the edges of `candidates`, and is fitted
    /// exactly. The products of `candidates` are ignored. `monitor` can cancel a refit.
    ///
    /// # Errors
    ///
    /// Fails if `candidates` is invalid, or too dense to solve exactly.
    pub fn new_thin(
        moments: &'a Moments,
        candidates: &Terms,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, IsingError> {
        let engine = ThinEngine::new(moments, candidates)?;
        Ok(Self::from_engine(moments, GrowthEngine::Thin(Arc::new(engine)), monitor))
    }

    /// Creates an empty network that can contain any edge, and is fitted by Monte Carlo from
    /// `seed`. `monitor` can cancel a refit.
    ///
    /// # Errors
    ///
    /// Returns [`IsingError::SamplesRequired`] if `moments` has only pair counts.
    pub fn new_sampled(
        moments: &'a Moments,
        seed: u64,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, IsingError> {
        let engine = SampledEngine::new(FitContext::new(moments, seed, monitor)?);
        Ok(Self::from_engine(moments, GrowthEngine::Sampled(engine), monitor))
    }

    fn from_engine(moments: &'a Moments, engine: GrowthEngine, monitor: &'a dyn Monitor) -> Self {
        let parameters = NetworkParameters::fit_independent(moments);
        Self { moments, monitor, engine, parameters, information_nats: 0.0 }
    }

    /// Returns the current model.
    ///
    /// # Errors
    ///
    /// Fails if a fitted parameter is not finite.
    pub fn to_model(&self) -> Result<IsingModel, IsingError> {
        let NetworkParameters { edges, multipliers, .. } = &self.parameters;
        Ok(self.moments.bit_flip.unflip_model(edges.as_slice().into(), multipliers.clone())?.model)
    }

    /// Computes how much the edges add to the mean log-likelihood of `test_samples`, in nats.
    ///
    /// # Errors
    ///
    /// Fails if `test_samples` is empty or has another variable count, or if a fitted parameter is
    /// not finite.
    pub fn compute_held_out_information(
        &self,
        test_samples: &BinarySamples,
    ) -> Result<f64, IsingError> {
        let flipped = self.moments.bit_flip.flip_test_samples(test_samples)?;
        let independent = NetworkParameters::fit_independent(self.moments);
        Ok(self.parameters.compute_mean_log_likelihood(&flipped)?
            - independent.compute_mean_log_likelihood(&flipped)?)
    }
}

impl Growable for GrowingNetwork<'_> {
    fn variables(&self) -> usize {
        self.moments.variable_count()
    }

    fn is_feasible(&self, edge: Edge) -> bool {
        edge.ends().iter().all(|&end| self.moments.marginals()[end].active_count > 0)
            && match &self.engine {
                GrowthEngine::Thin(engine) => engine.is_candidate(edge),
                GrowthEngine::Sampled(_) => true,
            }
    }

    fn edges(&self) -> Vec<Edge> {
        self.parameters.edges.clone()
    }

    fn information_nats(&self) -> f64 {
        self.information_nats
    }

    fn propose_additions(
        &self,
        max_per_variable: usize,
        is_allowed: &(dyn Fn(Edge) -> bool + Sync),
    ) -> Vec<Addition> {
        let parameters = &self.parameters;
        let present_edges: FxHashSet<Edge> = parameters.edges.iter().copied().collect();
        let is_eligible = |edge: Edge| {
            !present_edges.contains(&edge) && self.is_feasible(edge) && is_allowed(edge)
        };
        merge_shortlists(match &self.engine {
            GrowthEngine::Thin(engine) => {
                engine.build_shortlists(parameters, max_per_variable, &is_eligible)
            }
            GrowthEngine::Sampled(engine) => {
                engine.build_shortlists(self.moments, parameters, max_per_variable, &is_eligible)
            }
        })
    }

    fn propose_removals(&self) -> Vec<Removal> {
        let NetworkParameters { edges, multipliers, .. } = &self.parameters;
        let targets = self.moments.compute_pairwise_targets(edges);
        let whitening = Whitening::new(edges, &targets, REMOVAL_CELL_PROBABILITY);
        let scaled_couplings = multipliers.iter().zip(whitening.scales()).skip(self.variables());
        let mut removals: Vec<Removal> = (edges.iter().zip(scaled_couplings))
            .map(|(&edge, (coupling, scale))| Removal {
                edge,
                estimate_nats: 0.5 * (coupling / scale).powi(2),
            })
            .collect();
        removals.sort_by(|left, right| left.estimate_nats.total_cmp(&right.estimate_nats));
        removals
    }

    fn refit_with_edits(
        &self,
        added: &[Edge],
        removed: &[Edge],
        _accuracy: Accuracy,
        min_information_nats: f64,
    ) -> Result<Self, RefitError> {
        let edit = NetworkEdit::new(&self.parameters, added, removed);
        let mut engine = self.engine.clone();
        let parameters = match &mut engine {
            GrowthEngine::Thin(thin) => thin.refit_network(self.moments, &edit, self.monitor)?,
            GrowthEngine::Sampled(sampled) => {
                sampled.refit_network(self.moments, &edit, self.monitor)?
            }
        };
        let targets = self.moments.compute_pairwise_targets(&parameters.edges);
        let entropy_nats = parameters.ln_z - dot(&parameters.multipliers, &targets);
        let information_nats = self.moments.independent_entropy_nats() - entropy_nats;
        if information_nats >= min_information_nats {
            Ok(Self { engine, parameters, information_nats, ..*self })
        } else {
            Err(RefitError::BelowThreshold)
        }
    }

    fn estimate_cost(&self) -> f64 {
        COST_PER_MULTIPLIER * self.parameters.multipliers.len() as f64
    }

    fn min_batch_size(&self, edge_count: usize) -> Option<usize> {
        let min_fraction = match self.engine {
            GrowthEngine::Thin(_) => MIN_THIN_BATCH_FRACTION,
            GrowthEngine::Sampled(_) => MIN_SAMPLED_BATCH_FRACTION,
        };
        let fraction = (self.variables() as f64 / BATCH_FRACTION_DIVISOR)
            .clamp(min_fraction, MAX_BATCH_FRACTION);
        Some(((fraction * edge_count.max(2 * self.variables()) as f64) as usize).max(1))
    }
}
