//! The engines, monitors and helpers that the test modules share.

use std::sync::atomic::{AtomicUsize, Ordering};

use maxent_core::{
    Accuracy, Addition, Anchor, Decomposable, Edge, Growable, Monitor, RefitError, Removal,
    Variable, create_rng,
};
use minimax_select::{Constraints, HeldOutCurve, SelectionError};
use rand::RngExt;

/// The dimension of the vectors whose inner products are a [`GaussianEngine`]'s correlations.
const DIMENSION: usize = 8;

/// Iterates over all edges on `variable_count` variables, sorted.
pub fn iterate_pairs(variable_count: usize) -> impl Iterator<Item = Edge> {
    (0..variable_count)
        .flat_map(move |low| (low + 1..variable_count).map(move |high| Edge::new(low, high)))
}

/// Returns the names `v0`, `v1`, and so on.
pub fn make_names(variable_count: usize) -> Vec<String> {
    (0..variable_count).map(|variable| format!("v{variable}")).collect()
}

pub fn require_edges(edges: &[Edge]) -> Constraints {
    Constraints::new(edges.to_vec(), Vec::new(), &[]).unwrap()
}

/// The `compute_held_out` argument of a search that must not cross-validate.
pub fn forbid_cross_validation() -> Result<Option<HeldOutCurve>, SelectionError> {
    panic!("unexpected cross-validation")
}

/// Returns the result of a cross-validation whose mean curve is `held_out_nats`.
pub fn make_held_out_curve(held_out_nats: &[f64]) -> Result<Option<HeldOutCurve>, SelectionError> {
    Ok(Some(HeldOutCurve { held_out_nats: held_out_nats.to_vec(), mixing_limit_size: None }))
}

/// A monitor that cancels once `should_stop` has returned `false` a given number of times.
pub struct CancelAfterPolls {
    max_poll_count: usize,
    poll_count: AtomicUsize,
}

impl CancelAfterPolls {
    pub fn new(max_poll_count: usize) -> Self {
        Self { max_poll_count, poll_count: AtomicUsize::new(0) }
    }
}

impl Monitor for CancelAfterPolls {
    fn should_stop(&self) -> bool {
        self.poll_count.fetch_add(1, Ordering::Relaxed) >= self.max_poll_count
    }
}

/// A Gaussian whose correlations are the inner products of random unit vectors.
pub struct GaussianEngine {
    pub correlations: Vec<Vec<f64>>,
}

impl GaussianEngine {
    pub fn from_seed(variable_count: usize, seed: u64) -> Self {
        let mut rng = create_rng(seed, 0);
        let compute_dot = |left: &[f64; DIMENSION], right: &[f64; DIMENSION]| -> f64 {
            left.iter().zip(right).map(|(left, right)| left * right).sum()
        };
        let mut draw_unit_vector = || {
            let vector = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
            let norm = compute_dot(&vector, &vector).sqrt();
            vector.map(|component| component / norm)
        };
        let vectors: Vec<_> = (0..variable_count).map(|_| draw_unit_vector()).collect();
        let compute_row = |left| vectors.iter().map(|right| compute_dot(left, right)).collect();
        Self { correlations: vectors.iter().map(compute_row).collect() }
    }

    pub fn compute_mutual_information(&self, edge: Edge) -> f64 {
        let [low, high] = edge.ends();
        self.gain(low, Anchor::Variable(high))
    }
}

impl Decomposable for GaussianEngine {
    fn variables(&self) -> usize {
        self.correlations.len()
    }

    fn gain(&self, variable: Variable, anchor: Anchor) -> f64 {
        let r_squared = match anchor {
            Anchor::Variable(parent) => self.correlations[variable][parent].powi(2),
            Anchor::Edge(edge) => {
                let [low, high] = edge.ends();
                let r_low = self.correlations[variable][low];
                let r_high = self.correlations[variable][high];
                let r_parents = self.correlations[low][high];
                (r_low * r_low + r_high * r_high - 2.0 * r_low * r_high * r_parents)
                    / (1.0 - r_parents * r_parents)
            }
        };
        -0.5 * (1.0 - r_squared).ln()
    }
}

/// A network of 5 variables whose information is a sum of edge weights. The i-th edge in sorted
/// order has the weight 2⁻ⁱ, counting from 1.
#[derive(Clone, Debug, Default)]
pub struct AdditiveNetwork {
    pub edges: Vec<Edge>,
    /// The extra information of a network that has both of the last two edges.
    pub synergy_nats: f64,
    /// If set, a refit of more than `FEASIBLE_EDGE_COUNT` edges fails with this error.
    pub refit_error: Option<RefitError>,
    pub min_batch_size: Option<usize>,
}

impl AdditiveNetwork {
    pub const VARIABLE_COUNT: usize = 5;
    pub const FEASIBLE_EDGE_COUNT: usize = 4;

    /// Returns all 10 edges, in order of decreasing weight.
    pub fn list_ranked_edges() -> Vec<Edge> {
        iterate_pairs(Self::VARIABLE_COUNT).collect()
    }

    fn compute_information(&self, contains_edge: impl Fn(Edge) -> bool) -> f64 {
        let additive_nats: f64 = iterate_pairs(Self::VARIABLE_COUNT)
            .zip(1..)
            .filter(|&(edge, _)| contains_edge(edge))
            .map(|(_, rank)| 0.5_f64.powi(rank))
            .sum();
        let has_synergy = contains_edge(Edge::new(2, 4)) && contains_edge(Edge::new(3, 4));
        additive_nats + if has_synergy { self.synergy_nats } else { 0.0 }
    }

    /// Returns the absolute change in information from adding or removing `toggled_edge`.
    fn compute_toggle_nats(&self, toggled_edge: Edge) -> f64 {
        let toggled_nats =
            self.compute_information(|edge| self.edges.contains(&edge) != (edge == toggled_edge));
        (toggled_nats - self.information_nats()).abs()
    }
}

impl Growable for AdditiveNetwork {
    fn variables(&self) -> usize {
        Self::VARIABLE_COUNT
    }

    fn is_feasible(&self, _: Edge) -> bool {
        true
    }

    fn edges(&self) -> Vec<Edge> {
        self.edges.clone()
    }

    fn information_nats(&self) -> f64 {
        self.compute_information(|edge| self.edges.contains(&edge))
    }

    fn propose_additions(
        &self,
        _: usize,
        is_allowed: &(dyn Fn(Edge) -> bool + Sync),
    ) -> Vec<Addition> {
        let mut additions: Vec<Addition> = iterate_pairs(Self::VARIABLE_COUNT)
            .filter(|&edge| is_allowed(edge) && !self.edges.contains(&edge))
            .map(|edge| {
                let gain_nats = self.compute_toggle_nats(edge);
                Addition { edge, estimate_nats: gain_nats, bound_nats: gain_nats }
            })
            .collect();
        additions.sort_by(|left, right| right.estimate_nats.total_cmp(&left.estimate_nats));
        additions
    }

    fn propose_removals(&self) -> Vec<Removal> {
        let make_removal =
            |&edge: &Edge| Removal { edge, estimate_nats: self.compute_toggle_nats(edge) };
        let mut removals: Vec<Removal> = self.edges.iter().map(make_removal).collect();
        removals.sort_by(|left, right| left.estimate_nats.total_cmp(&right.estimate_nats));
        removals
    }

    fn refit_with_edits(
        &self,
        added: &[Edge],
        removed: &[Edge],
        _: Accuracy,
        _: f64,
    ) -> Result<Self, RefitError> {
        let mut edges = [&self.edges, added].concat();
        edges.retain(|edge| !removed.contains(edge));
        match self.refit_error {
            Some(error) if edges.len() > Self::FEASIBLE_EDGE_COUNT => Err(error),
            _ => Ok(Self { edges, ..*self }),
        }
    }

    fn estimate_cost(&self) -> f64 {
        1.0
    }

    fn min_batch_size(&self, _: usize) -> Option<usize> {
        self.min_batch_size
    }
}
