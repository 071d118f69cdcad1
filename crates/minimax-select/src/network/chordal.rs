//! Selection of a tree or a GSP network, through a [`Decomposable`] engine.

use maxent_core::{Decomposable, Monitor};

use crate::certificate::{Certificate, Guarantee};
use crate::chordal::frontier::Frontier;
use crate::chordal::search::{estimate_search_work, search_constrained};
use crate::chordal::step::Step;
use crate::cross_validation::{FoldCurve, HeldOutCurve};
use crate::error::SelectionError;
use crate::network::context::SearchContext;
use crate::network::selected::SelectedNetwork;
use crate::options::Graph;
use crate::path::PathPoint;
use crate::termination::Termination;

/// Searches one fold, and returns its held-out information at every size that `graph` allows.
///
/// `engine` holds the fold's training samples, and `held_out_gain` returns a step's gain on its
/// test samples. A fold with a constant variable has fewer edges, and its curve is constant past
/// them.
///
/// # Errors
///
/// Returns [`SelectionError::RequiredEdgesInfeasible`] if the search finds no network with all
/// required edges.
pub fn compute_fold_curve(
    engine: &dyn Decomposable,
    graph: Graph,
    context: &SearchContext,
    monitor: &dyn Monitor,
    held_out_gain: impl Fn(&Step) -> f64 + Sync,
) -> Result<FoldCurve, SelectionError> {
    let mut held_out_nats =
        find_frontier(engine, graph, context, monitor)?.compute_curve(held_out_gain);
    let final_nats = held_out_nats[held_out_nats.len() - 1];
    held_out_nats.resize(graph.max_edges(engine.variables()) + 1, final_nats);
    Ok(FoldCurve::from(held_out_nats))
}

/// Selects a network of the class `graph`, of the size that `context` specifies.
///
/// `compute_held_out` cross-validates the search, and returns `None` if it is cancelled. If
/// `monitor` cancels, the result is the best network so far.
///
/// # Errors
///
/// Returns [`SelectionError::RequiredEdgesInfeasible`] if the search finds no network within
/// `context.fixed_size` that has all required edges, or the error of `compute_held_out`.
pub fn select_network<E: From<SelectionError>>(
    engine: &dyn Decomposable,
    graph: Graph,
    context: &SearchContext,
    monitor: &dyn Monitor,
    compute_held_out: impl FnOnce() -> Result<Option<HeldOutCurve>, E>,
) -> Result<SelectedNetwork, E> {
    monitor.begin_stage("searching", estimate_search_work(engine.variables(), graph));
    let frontier = find_frontier(engine, graph, context, monitor)?;
    if context.fixed_size.is_some_and(|size| size < frontier.min_edges()) {
        return Err(context.constraints.make_infeasible_error().into());
    }
    let held_out = if frontier.is_interrupted {
        None
    } else {
        context.run_cross_validation(compute_held_out)?
    };
    let held_out_curve = held_out.as_ref().map(|curve| curve.held_out_nats.as_slice());
    let points: Vec<PathPoint> = frontier
        .information_curve()
        .into_iter()
        .enumerate()
        .take(context.fixed_size.map_or(usize::MAX, |size| size.saturating_add(1)))
        .map(|(size, information_nats)| {
            PathPoint::new(size, information_nats).with_held_out(held_out_curve)
        })
        .collect();
    let selected_point = context.select_point(&points, frontier.min_edges());
    let termination = if frontier.is_interrupted || (context.needs_held_out() && held_out.is_none())
    {
        Termination::Interrupted
    } else {
        context.get_normal_termination(selected_point.size)
    };
    let steps = frontier.network(selected_point.size);
    let is_optimal = frontier.guarantee == Guarantee::Optimal;
    Ok(SelectedNetwork {
        gains_nats: steps.iter().map(|step| step.gain_nats).collect(),
        points,
        held_out_nats: selected_point.held_out_nats,
        certificate: Certificate { is_optimal, ..Certificate::default() },
        ..SelectedNetwork::new(steps.iter().map(|step| step.edge).collect(), termination)
    })
}

fn find_frontier(
    engine: &dyn Decomposable,
    graph: Graph,
    context: &SearchContext,
    monitor: &dyn Monitor,
) -> Result<Frontier, SelectionError> {
    search_constrained(engine, graph, context.search, context.seed, &context.constraints, monitor)
        .ok_or_else(|| context.constraints.make_infeasible_error())
}
