//! Greedy growth: starting from no edges, repeatedly add the edge with the maximum gain.
//!
//! With few variables each step is exact: candidates are refitted in order of estimated gain, and
//! those whose upper bound is below the incumbent are skipped. With many variables, each step uses
//! the estimates alone and adds a batch of about 2% more edges, with few endpoints in common.

use std::collections::BinaryHeap;

use maxent_core::{Accuracy, Addition, Edge, Growable, Monitor, RefitError, create_rng};
use rand::RngExt;
use rustc_hash::FxHashSet;

use crate::free::batch::{
    MAX_EXACT_VARIABLE_COUNT, compute_batch_size, compute_max_degree, select_batch,
};
use crate::free::options::PathOptions;
use crate::path::SelectionPath;
use crate::termination::Termination;

/// The path ends after this many consecutive single edges have failed to refit.
const MAX_FAILURE_COUNT: usize = 8;
/// Gains that differ by no more than this are tied, and the higher estimate wins.
const TIE_TOLERANCE_NATS: f64 = 1e-11;
/// The relative margin on an upper bound, which comes from a fit with a finite tolerance.
const BOUND_MARGIN: f64 = 1e-4;
/// The minimum weight of an edge when a step's gain is divided, which keeps the sum positive.
const MIN_GAIN_WEIGHT: f64 = 1e-300;
/// A batch that fails to refit is retried with its size divided by this.
const RETRY_DIVISOR: usize = 4;
/// The number of proposals per variable in excess of its maximum degree in a batch.
const EXTRA_PROPOSAL_COUNT: usize = 2;
/// With expensive refits, the degree limit of a batch is scaled by 1 plus this many times the edges
/// per variable. There are few batches, so hubs must gain many edges in each.
const HUB_DEGREE_FACTOR: usize = 3;

/// The result of [`grow_path`].
#[derive(Clone, Debug)]
pub struct GrowthResult<Network> {
    /// The edges in the order of addition, with a point for the empty network and for each step.
    /// The edges of a batch divide its gain in proportion to their estimates.
    pub path: SelectionPath<Edge>,
    /// The reason that the path ended. It is [`Termination::BestSize`] if the observer ended it.
    pub termination: Termination,
    /// The fit of all edges of the path.
    pub network: Network,
}

/// Grows `network`, which must have no edges, within the limits of `options`.
///
/// `observe_step` receives the network and its edge count after each step, and returns whether to
/// continue. Each added edge is one unit of work for `monitor`.
pub fn grow_path<Network: Growable>(
    mut network: Network,
    options: PathOptions,
    monitor: &dyn Monitor,
    mut observe_step: impl FnMut(&Network, usize) -> bool,
) -> GrowthResult<Network> {
    let mut path = SelectionPath::default();
    let mut selector = StepSelector {
        options,
        failed_edges: FxHashSet::default(),
        refit_limit: Termination::RankLimit,
    };
    let termination = loop {
        if path.features.len() >= options.max_edges {
            break Termination::SizeReached;
        }
        let step = match selector.select_step(&network, path.features.len(), monitor) {
            Ok(step) => step,
            Err(termination) => break termination,
        };
        let weights =
            step.additions.iter().map(|addition| addition.estimate_nats.max(MIN_GAIN_WEIGHT));
        let total_weight: f64 = weights.clone().sum();
        path.push_step(
            step.additions.iter().map(|addition| addition.edge),
            step.network.information_nats(),
            |gain_nats| weights.map(move |weight| gain_nats * (weight / total_weight)),
        );
        monitor.advance_progress(step.additions.len() as u64);
        network = step.network;
        if !observe_step(&network, path.features.len()) {
            break Termination::BestSize;
        }
    };
    GrowthResult { path, termination, network }
}

/// The edges that a step adds, and the fit with them.
struct GrowthStep<Network> {
    additions: Vec<Addition>,
    network: Network,
}

/// The state that the steps of one path share.
struct StepSelector<'a> {
    options: PathOptions<'a>,
    /// The edges whose refit failed. It would also fail in any larger network.
    failed_edges: FxHashSet<Edge>,
    /// The termination that corresponds to the most recent of those failures.
    refit_limit: Termination,
}

impl StepSelector<'_> {
    /// Returns the next step from `network`, which has `edge_count` edges, or the reason that there
    /// is none.
    fn select_step<Network: Growable>(
        &mut self,
        network: &Network,
        edge_count: usize,
        monitor: &dyn Monitor,
    ) -> Result<GrowthStep<Network>, Termination> {
        let variable_count = network.variables();
        let is_small = variable_count <= MAX_EXACT_VARIABLE_COUNT;
        let accuracy = if is_small { Accuracy::Exact } else { Accuracy::Search };
        let refit_with = |additions: &[Addition]| {
            let edges: Vec<Edge> = additions.iter().map(|addition| addition.edge).collect();
            network.refit_with_edits(&edges, &[], accuracy, f64::NEG_INFINITY)
        };
        if edge_count < self.options.required.len() {
            let additions: Vec<Addition> =
                self.options.required.iter().copied().map(make_unscored_addition).collect();
            let network = refit_with(&additions).map_err(Termination::from_refit_error)?;
            return Ok(GrowthStep { additions, network });
        }
        let min_batch_size = network.min_batch_size(edge_count);
        let is_refit_expensive = min_batch_size.is_some();
        let is_exact = is_small && self.options.random_seed.is_none() && !is_refit_expensive;
        let mut batch_size = min_batch_size
            .unwrap_or_else(|| compute_batch_size(edge_count, variable_count))
            .min(self.options.max_edges - edge_count);
        let mut failure_count = 0;
        while failure_count < MAX_FAILURE_COUNT {
            if monitor.should_stop() {
                return Err(Termination::Interrupted);
            }
            let is_allowed =
                |edge: Edge| (self.options.is_allowed)(edge) && !self.failed_edges.contains(&edge);
            let additions = match self.options.random_seed {
                Some(seed) => propose_random_batch(network, batch_size, &is_allowed, seed),
                None if is_exact => network.propose_additions(variable_count, &is_allowed),
                None if is_refit_expensive => {
                    let degree_scale = 1 + HUB_DEGREE_FACTOR * edge_count / variable_count;
                    propose_greedy_batch(network, batch_size, degree_scale, &is_allowed)
                }
                None => propose_greedy_batch(network, batch_size, 1, &is_allowed),
            };
            if additions.is_empty() {
                let is_saturated = self.failed_edges.is_empty();
                return Err(if is_saturated { Termination::Saturated } else { self.refit_limit });
            }
            if is_exact {
                return self.select_exact_step(network, additions).ok_or(self.refit_limit);
            }
            match refit_with(&additions) {
                Ok(network) => return Ok(GrowthStep { additions, network }),
                Err(error) if is_refit_expensive && !monitor.should_stop() => {
                    return Err(Termination::from_refit_error(error));
                }
                Err(_) if additions.len() > 1 => {
                    batch_size = additions.len().div_ceil(RETRY_DIVISOR)
                }
                Err(error) => {
                    self.record_failure(additions[0].edge, error);
                    failure_count += 1;
                }
            }
        }
        Err(self.refit_limit)
    }

    /// Returns the one of `candidates` with the maximum exact gain, or `None` if every refit fails.
    fn select_exact_step<Network: Growable>(
        &mut self,
        network: &Network,
        candidates: Vec<Addition>,
    ) -> Option<GrowthStep<Network>> {
        let mut best_step = None;
        let mut threshold_nats = f64::NEG_INFINITY;
        for candidate in candidates {
            let bound_nats =
                network.information_nats() + candidate.bound_nats * (1.0 + BOUND_MARGIN);
            if bound_nats < threshold_nats {
                continue;
            }
            match network.refit_with_edits(&[candidate.edge], &[], Accuracy::Exact, threshold_nats)
            {
                Ok(refitted) if refitted.information_nats() > threshold_nats => {
                    threshold_nats = refitted.information_nats() + TIE_TOLERANCE_NATS;
                    best_step = Some(GrowthStep { additions: vec![candidate], network: refitted });
                }
                Ok(_) | Err(RefitError::BelowThreshold) => {}
                Err(error) => self.record_failure(candidate.edge, error),
            }
        }
        best_step
    }

    fn record_failure(&mut self, edge: Edge, error: RefitError) {
        self.failed_edges.insert(edge);
        self.refit_limit = Termination::from_refit_error(error);
    }
}

/// Creates the addition of `edge` with no estimate and no bound.
fn make_unscored_addition(edge: Edge) -> Addition {
    Addition { edge, estimate_nats: 0.0, bound_nats: f64::INFINITY }
}

/// Returns up to `batch_size` additions with the highest estimates, under the degree limit of a
/// batch that is `degree_scale` times as large.
fn propose_greedy_batch(
    network: &impl Growable,
    batch_size: usize,
    degree_scale: usize,
    is_allowed: &(dyn Fn(Edge) -> bool + Sync),
) -> Vec<Addition> {
    let variable_count = network.variables();
    let proposal_count = compute_max_degree(batch_size, variable_count) + EXTRA_PROPOSAL_COUNT;
    let additions = network.propose_additions(proposal_count, is_allowed);
    let max_degree = compute_max_degree(degree_scale * batch_size, variable_count);
    select_batch(additions, |addition| addition.edge, batch_size, max_degree, variable_count)
}

/// An edge with the random key that orders it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct KeyedEdge {
    key: u64,
    edge: Edge,
}

/// Returns the first `batch_size` absent, feasible and allowed edges in the random order of `seed`.
fn propose_random_batch(
    network: &impl Growable,
    batch_size: usize,
    is_allowed: &dyn Fn(Edge) -> bool,
    seed: u64,
) -> Vec<Addition> {
    let present_edges: FxHashSet<Edge> = network.edges().into_iter().collect();
    let mut rng = create_rng(seed, 0);
    let pairs =
        (0..network.variables()).flat_map(|high| (0..high).map(move |low| Edge::new(low, high)));
    // A max-heap of the `batch_size` smallest keys.
    let mut heap = BinaryHeap::new();
    for edge in pairs {
        let entry = KeyedEdge { key: rng.random(), edge };
        if (heap.len() < batch_size || heap.peek() > Some(&entry))
            && !present_edges.contains(&edge)
            && network.is_feasible(edge)
            && is_allowed(edge)
        {
            heap.push(entry);
            if heap.len() > batch_size {
                heap.pop();
            }
        }
    }
    heap.into_sorted_vec().into_iter().map(|entry| make_unscored_addition(entry.edge)).collect()
}
