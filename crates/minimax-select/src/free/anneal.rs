//! Refinement of a network of any shape.
//!
//! The network is first grown to twice its size and pruned back, which removes early greedy choices
//! that later edges made redundant. Two chains then run simulated annealing: a move adds an edge
//! with a high estimated gain, removes one with a low estimated loss, and is accepted by the
//! Metropolis rule. The budget is an operation count and not a time, so the seed determines the
//! result.

use maxent_core::{
    Accuracy, Addition, Edge, Growable, Monitor, RefitError, Removal, SeededRng, create_rng,
};
use rand::RngExt;
use rayon::prelude::*;

use crate::free::batch::{compute_batch_size, select_batch_edges};
use crate::free::options::{PathOptions, SizeRule};

const CHAIN_COUNT: u64 = 2;
/// The number of temperatures in the linear cooling schedule.
const STAGE_COUNT: u64 = 20;
/// The number of moves of a chain per squared edge count, within `MULTIPLICATION_BUDGET`.
const MOVES_PER_EDGE_PAIR: f64 = 0.25;
/// The approximate limit on the multiplications of one chain.
const MULTIPLICATION_BUDGET: f64 = 6e9;
/// The minimum number of moves per stage, regardless of that budget.
const MIN_MOVES_PER_STAGE: f64 = 2.0;
/// The initial temperature, as a fraction of the estimated loss of a weak edge.
const INITIAL_TEMPERATURE_FACTOR: f64 = 0.12;
/// That weak edge's rank by increasing loss is the edge count divided by this.
const WEAK_EDGE_RANK_DIVISOR: usize = 20;
/// The number of additions per variable that overgrowth considers.
const OVERGROWTH_PROPOSAL_COUNT: usize = 3;
/// The number of additions per variable that annealing considers.
const ANNEALING_PROPOSAL_COUNT: usize = 6;
/// A move is refitted if it would be accepted when its estimates are in error by this factor.
const ESTIMATE_TOLERANCE: f64 = 1.1;
/// The approximate cost of a failed refit, in moves.
const FAILED_REFIT_COST: u64 = 100;
/// The number of size changes that a move proposes before it falls back to a swap.
const RESIZE_ATTEMPT_COUNT: usize = 10;
/// The `bias_exponent` of the edge that a size change adds or removes: a uniform draw.
const RESIZE_BIAS: i32 = 1;
/// The `bias_exponent` of the edge that a swap adds.
const SWAP_ADDITION_BIAS: i32 = 4;
/// The `bias_exponent` of the edge that a swap removes.
const SWAP_REMOVAL_BIAS: i32 = 3;

/// The state of an annealing chain.
#[derive(Clone)]
struct ChainState<Network> {
    network: Network,
    edge_count: usize,
    /// The information minus the size penalty, in nats.
    score: f64,
}

/// The state after an accepted move, or the reason that it was rejected.
type MoveResult<Network> = Result<ChainState<Network>, RefitError>;

/// The edits that are available from one state, each list with the most promising first.
struct Proposals {
    additions: Vec<Addition>,
    removals: Vec<Removal>,
}

/// The settings of one refinement.
struct Refiner<'a> {
    options: PathOptions<'a>,
    size_rule: SizeRule<'a>,
    monitor: &'a dyn Monitor,
}

/// Improves `network` within the required and allowed edges of `options`.
///
/// The result's information, minus the penalty of `size_rule`, is at least that of `network`.
/// `seed` determines the moves. If `monitor` cancels, the result is the best network so far.
pub fn refine_network<Network: Growable>(
    network: Network,
    options: PathOptions,
    size_rule: SizeRule,
    seed: u64,
    monitor: &dyn Monitor,
) -> Network {
    let refiner = Refiner { options, size_rule, monitor };
    let edge_count = network.edges().len();
    let mut best_state = refiner.create_state(network, edge_count);
    let mut refit_cost = best_state.network.estimate_cost();
    monitor.begin_stage("refining", STAGE_COUNT);
    if let Some(pruned_state) = refiner.run_overgrowth(&best_state) {
        refit_cost = refit_cost.max(pruned_state.network.estimate_cost());
        best_state = select_better_state(best_state, pruned_state);
    }
    // The loss of a weak edge is the scale of the differences between near-optimal networks.
    let removals = best_state.network.propose_removals();
    let Some(weak_edge) = removals.get(edge_count / WEAK_EDGE_RANK_DIVISOR) else {
        return best_state.network;
    };
    let initial_temperature = INITIAL_TEMPERATURE_FACTOR * weak_edge.estimate_nats;
    let move_count = (MULTIPLICATION_BUDGET / refit_cost)
        .min(MOVES_PER_EDGE_PAIR * (edge_count * edge_count) as f64)
        .max(MIN_MOVES_PER_STAGE * STAGE_COUNT as f64) as u64;
    let mut chains = vec![best_state.clone(); CHAIN_COUNT as usize];
    for stage in 0..STAGE_COUNT {
        let temperature = initial_temperature * (1.0 - (stage + 1) as f64 / STAGE_COUNT as f64);
        let run_chain = |(chain_index, state): (usize, &mut ChainState<Network>)| {
            let mut rng = create_rng(seed, stage * CHAIN_COUNT + chain_index as u64);
            refiner.run_stage(state, temperature, move_count / STAGE_COUNT, &mut rng)
        };
        let stage_results: Vec<_> = chains.par_iter_mut().enumerate().map(run_chain).collect();
        best_state = stage_results.into_iter().fold(best_state, select_better_state);
        monitor.advance_progress(1);
    }
    best_state.network
}

impl Refiner<'_> {
    fn get_penalty(&self, edge_count: usize) -> f64 {
        match self.size_rule {
            SizeRule::Fixed => 0.0,
            SizeRule::Penalised(get_penalty) => get_penalty(edge_count),
        }
    }

    fn create_state<Network: Growable>(
        &self,
        network: Network,
        edge_count: usize,
    ) -> ChainState<Network> {
        let score = network.information_nats() - self.get_penalty(edge_count);
        ChainState { network, edge_count, score }
    }

    /// Returns the removals of the edges that are not required, in order of increasing loss.
    fn propose_removals(&self, network: &impl Growable) -> Vec<Removal> {
        let mut removals = network.propose_removals();
        removals.retain(|removal| self.options.required.binary_search(&removal.edge).is_err());
        removals
    }

    /// Grows `start` to twice its size, and prunes it back. Returns `None` if pruning fails or is
    /// cancelled.
    fn run_overgrowth<Network: Growable>(
        &self,
        start: &ChainState<Network>,
    ) -> Option<ChainState<Network>> {
        let variable_count = start.network.variables();
        let mut network = start.network.clone();
        let mut edge_count = start.edge_count;
        while edge_count < 2 * start.edge_count && !self.monitor.should_stop() {
            let additions =
                network.propose_additions(OVERGROWTH_PROPOSAL_COUNT, self.options.is_allowed);
            let batch_size = 2 * compute_batch_size(edge_count, variable_count);
            let candidates = additions.iter().map(|addition| addition.edge);
            let edges = select_batch_edges(candidates, batch_size, variable_count);
            match network.refit_with_edits(&edges, &[], Accuracy::Search, f64::NEG_INFINITY) {
                Ok(grown) if !edges.is_empty() => network = grown,
                _ => break,
            }
            edge_count += edges.len();
        }
        while edge_count > start.edge_count && !self.monitor.should_stop() {
            let batch_size = compute_batch_size(edge_count, variable_count)
                .div_ceil(2)
                .min(edge_count - start.edge_count);
            let candidates =
                self.propose_removals(&network).into_iter().map(|removal| removal.edge);
            let edges = select_batch_edges(candidates, batch_size, variable_count);
            network =
                network.refit_with_edits(&[], &edges, Accuracy::Search, f64::NEG_INFINITY).ok()?;
            edge_count -= edges.len();
        }
        (edge_count == start.edge_count).then(|| self.create_state(network, edge_count))
    }

    /// Advances `state` by `move_count` moves at `temperature`, and returns the best state visited.
    fn run_stage<Network: Growable>(
        &self,
        state: &mut ChainState<Network>,
        temperature: f64,
        move_count: u64,
        rng: &mut SeededRng,
    ) -> ChainState<Network> {
        let mut best_state = state.clone();
        let mut cached_proposals = None;
        let mut total_cost = 0;
        while total_cost < move_count && !self.monitor.should_stop() {
            let proposals = cached_proposals.get_or_insert_with(|| Proposals {
                additions: state
                    .network
                    .propose_additions(ANNEALING_PROPOSAL_COUNT, self.options.is_allowed),
                removals: self.propose_removals(&state.network),
            });
            let resize_result = (0..RESIZE_ATTEMPT_COUNT)
                .find_map(|_| self.try_resize(state, proposals, temperature, rng));
            let max_loss = draw_max_loss(temperature, rng);
            total_cost += 1;
            match resize_result
                .or_else(|| self.try_swap(state, &proposals.additions, max_loss, rng))
            {
                Some(Ok(next_state)) => {
                    *state = next_state;
                    cached_proposals = None;
                }
                Some(Err(RefitError::BelowThreshold)) | None => {}
                Some(Err(RefitError::Infeasible | RefitError::NotMixed)) => {
                    total_cost += FAILED_REFIT_COST;
                }
            }
            if state.score > best_state.score {
                best_state = state.clone();
            }
        }
        best_state
    }

    /// Proposes to add or to remove one edge. Returns `None`, without a refit, if the size is fixed
    /// or the estimate rejects the move.
    fn try_resize<Network: Growable>(
        &self,
        state: &ChainState<Network>,
        proposals: &Proposals,
        temperature: f64,
        rng: &mut SeededRng,
    ) -> Option<MoveResult<Network>> {
        let SizeRule::Penalised(get_penalty) = self.size_rule else { return None };
        let edge_count = state.edge_count;
        let max_loss = draw_max_loss(temperature, rng);
        let min_score = state.score - max_loss;
        let is_removal: bool = rng.random();
        if is_removal {
            let removal = sample_ranked(&proposals.removals, RESIZE_BIAS, rng)?;
            let marginal_penalty = get_penalty(edge_count) - get_penalty(edge_count - 1);
            (removal.estimate_nats < ESTIMATE_TOLERANCE * (marginal_penalty + max_loss)).then(
                || {
                    self.refit_state(
                        &state.network,
                        &[],
                        &[removal.edge],
                        edge_count - 1,
                        min_score,
                    )
                },
            )
        } else {
            let addition = sample_ranked(&proposals.additions, RESIZE_BIAS, rng)?;
            if edge_count >= self.options.max_edges {
                return None;
            }
            let marginal_penalty = get_penalty(edge_count + 1) - get_penalty(edge_count);
            (ESTIMATE_TOLERANCE * addition.estimate_nats + max_loss > marginal_penalty).then(|| {
                self.refit_state(&state.network, &[addition.edge], &[], edge_count + 1, min_score)
            })
        }
    }

    /// Proposes to add an edge, and then to remove one whose estimated loss exceeds that gain by at
    /// most about `max_loss`. Returns `None` if there is no such pair.
    fn try_swap<Network: Growable>(
        &self,
        state: &ChainState<Network>,
        additions: &[Addition],
        max_loss: f64,
        rng: &mut SeededRng,
    ) -> Option<MoveResult<Network>> {
        let added_edge = sample_ranked(additions, SWAP_ADDITION_BIAS, rng)?.edge;
        let grown = state
            .network
            .refit_with_edits(&[added_edge], &[], Accuracy::Coarse, f64::NEG_INFINITY)
            .ok()?;
        let mut removals = self.propose_removals(&grown);
        let gain_nats = removals.iter().find(|removal| removal.edge == added_edge)?.estimate_nats;
        removals.retain(|removal| {
            removal.edge != added_edge
                && removal.estimate_nats < ESTIMATE_TOLERANCE * (gain_nats + max_loss)
        });
        let removed_edge = sample_ranked(&removals, SWAP_REMOVAL_BIAS, rng)?.edge;
        Some(self.refit_state(
            &grown,
            &[],
            &[removed_edge],
            state.edge_count,
            state.score - max_loss,
        ))
    }

    /// Refits `network` with edits that leave `edge_count` edges. Fails unless the score of the
    /// result exceeds `min_score`.
    fn refit_state<Network: Growable>(
        &self,
        network: &Network,
        added: &[Edge],
        removed: &[Edge],
        edge_count: usize,
        min_score: f64,
    ) -> MoveResult<Network> {
        let min_information_nats = min_score + self.get_penalty(edge_count);
        let refitted =
            network.refit_with_edits(added, removed, Accuracy::Search, min_information_nats)?;
        if refitted.information_nats() > min_information_nats {
            Ok(self.create_state(refitted, edge_count))
        } else {
            Err(RefitError::BelowThreshold)
        }
    }
}

/// Returns the state with the higher score. `incumbent` wins a tie.
fn select_better_state<Network>(
    incumbent: ChainState<Network>,
    candidate: ChainState<Network>,
) -> ChainState<Network> {
    if candidate.score > incumbent.score { candidate } else { incumbent }
}

/// Draws the maximum decrease in score that the Metropolis rule accepts at `temperature`.
fn draw_max_loss(temperature: f64, rng: &mut SeededRng) -> f64 {
    -temperature * rng.random::<f64>().ln()
}

/// Draws the item whose relative index is a uniform variate raised to `bias_exponent`, so a higher
/// exponent favours the first items. Returns `None` if `items` is empty.
fn sample_ranked<'a, Item>(
    items: &'a [Item],
    bias_exponent: i32,
    rng: &mut SeededRng,
) -> Option<&'a Item> {
    items.get((rng.random::<f64>().powi(bias_exponent) * items.len() as f64) as usize)
}
