//! Exact growth within a candidate graph of bounded treewidth. Its junction tree gives the model's
//! exact pair table for every candidate edge.

use maxent_core::dual::{self, Inference, SolverStatus};
use maxent_core::{Edge, Monitor, RefitError};

use crate::error::IsingError;
use crate::exact::elimination::EliminationPlan;
use crate::exact::propagation::JunctionTree;
use crate::growth::parameters::{NetworkEdit, NetworkParameters};
use crate::growth::shortlist::{Shortlist, estimate_divergence};
use crate::statistics::moments::Moments;
use crate::terms::Terms;

/// The constraint tolerance of a refit, as a fraction of one sample.
const TOLERANCE_IN_SAMPLES: f64 = 0.1;
/// The minimum cell probability in a gain estimate.
const MIN_PROBABILITY: f32 = 1e-9;

/// The candidate graph, with its elimination plan and its target averages.
pub(super) struct ThinEngine {
    /// Its edges are sorted.
    candidates: Terms,
    plan: EliminationPlan,
    targets: Vec<f64>,
}

impl ThinEngine {
    pub fn new(moments: &Moments, candidates: &Terms) -> Result<Self, IsingError> {
        let mut candidates = Terms { products: Vec::new(), ..candidates.clone() };
        candidates.edges.sort_unstable();
        candidates.validate(moments.variable_count())?;
        Ok(Self {
            plan: EliminationPlan::new(moments.variable_count(), &candidates)?,
            targets: moments.compute_pairwise_targets(&candidates.edges),
            candidates,
        })
    }

    pub fn is_candidate(&self, edge: Edge) -> bool {
        self.candidates.edges.binary_search(&edge).is_ok()
    }

    /// Fits the network after `edit`. Returns [`RefitError::Infeasible`] if it is too dense, or if
    /// the solver does not converge.
    pub fn refit_network(
        &self,
        moments: &Moments,
        edit: &NetworkEdit,
        monitor: &dyn Monitor,
    ) -> Result<NetworkParameters, RefitError> {
        let terms = Terms {
            edges: edit.list_edges(),
            products: Vec::new(),
            elimination_order: self.candidates.elimination_order.clone(),
        };
        let plan = EliminationPlan::new(moments.variable_count(), &terms)
            .map_err(|_| RefitError::Infeasible)?;
        let solution = dual::solve(
            &mut JunctionTree::new(plan),
            &moments.compute_pairwise_targets(&terms.edges),
            edit.list_initial_multipliers(),
            TOLERANCE_IN_SAMPLES / moments.statistics.total_weight(),
            monitor,
        );
        match solution.status {
            SolverStatus::Converged | SolverStatus::Boundary => Ok(NetworkParameters {
                edges: terms.edges,
                multipliers: solution.multipliers,
                ln_z: solution.ln_z,
            }),
            SolverStatus::NoProgress | SolverStatus::Interrupted => Err(RefitError::Infeasible),
        }
    }

    /// Lists, for each variable, its `capacity` eligible edges with the highest estimated gains.
    pub fn build_shortlists(
        &self,
        parameters: &NetworkParameters,
        capacity: usize,
        is_eligible: &dyn Fn(Edge) -> bool,
    ) -> Vec<Shortlist> {
        let variable_count = self.plan.cliques.len();
        let (fields, couplings) = parameters.multipliers.split_at(variable_count);
        let mut multipliers = fields.to_vec();
        multipliers.resize(self.targets.len(), 0.0);
        for (edge, &coupling) in parameters.edges.iter().zip(couplings) {
            if let Ok(index) = self.candidates.edges.binary_search(edge) {
                multipliers[variable_count + index] = coupling;
            }
        }
        let mut averages = vec![0.0; self.targets.len()];
        JunctionTree::new(self.plan.clone()).infer_averages(&multipliers, &mut averages);
        let mut shortlists = vec![Shortlist::new(capacity); variable_count];
        for (feature, &edge) in (variable_count..).zip(&self.candidates.edges) {
            if !is_eligible(edge) {
                continue;
            }
            let gain = estimate_divergence(
                edge.ends().map(|end| self.targets[end] as f32),
                self.targets[feature] as f32,
                averages[feature] as f32,
                MIN_PROBABILITY,
            );
            let [first, second] = edge.ends();
            shortlists[first].insert_entry(gain, second);
            shortlists[second].insert_entry(gain, first);
        }
        shortlists
    }
}
