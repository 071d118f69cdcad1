//! Selection of any network, or of a subgraph of a K-tree, by greedy growth of a [`Growable`]
//! engine.

use maxent_core::{Accuracy, Edge, Growable, Monitor, Silent};
use rustc_hash::FxHashSet;

use crate::cross_validation::{FoldCurve, HeldOutCurve};
use crate::error::SelectionError;
use crate::free::{GrowthResult, PathOptions, SizeRule, grow_path, refine_network};
use crate::k_tree::KTree;
use crate::network::context::{SearchContext, count_pairs};
use crate::network::limits::{FoldRecorder, PathLimits};
use crate::network::selected::SelectedNetwork;
use crate::options::Search;
use crate::path::{PathPoint, SelectionPath};
use crate::termination::Termination;

/// The result of [`select_network`].
#[derive(Clone, Debug)]
pub struct GrownNetwork<Engine> {
    /// The selected network.
    pub network: SelectedNetwork,
    /// A fit of a superset of its edges, from which the final fit can start.
    pub warm_start: Engine,
}

/// Grows one fold's network, and returns its held-out information at each size from 0.
///
/// `empty_model` is the model of the fold's training samples with no edges. If `k_tree` is set,
/// only its edges are candidates. `measure_held_out` returns a model's information on the test
/// samples.
pub fn compute_fold_curve<Engine: Growable>(
    empty_model: Engine,
    context: &SearchContext,
    k_tree: Option<&KTree>,
    monitor: &dyn Monitor,
    measure_held_out: impl Fn(&Engine) -> f64,
) -> FoldCurve {
    let max_edges = context.fixed_size.unwrap_or(count_pairs(context.variable_count()));
    let is_allowed = create_edge_filter(context, k_tree);
    let options = create_path_options(context, max_edges, &is_allowed);
    let mut recorder = FoldRecorder::new(context);
    let GrowthResult { termination, .. } =
        grow_path(empty_model, options, monitor, |model, size| {
            recorder.record_step(size, measure_held_out(model))
        });
    let refit_limit = termination.is_refit_limit().then_some(termination);
    FoldCurve { held_out_nats: recorder.held_out_nats, refit_limit }
}

/// Grows `empty_model`, which must have no edges, and selects the size that `context` specifies.
/// [`Search::Refine`] then anneals the network.
///
/// If `k_tree` is set, only its edges are candidates. `compute_held_out` cross-validates the
/// search, and returns `None` if it is cancelled. If `monitor` cancels, the result is the best
/// network so far.
///
/// If a failed refit ended the path at the selected size, the termination is
/// [`Termination::MixingLimit`] for [`maxent_core::RefitError::NotMixed`], and otherwise
/// [`Termination::RankLimit`]. It is also `MixingLimit` if the criterion selects a size of at least
/// [`HeldOutCurve::mixing_limit_size`].
///
/// # Errors
///
/// Returns [`SelectionError::RequiredEdgesInfeasible`] if the required edges have no fit, or the
/// error of `compute_held_out`.
pub fn select_network<Engine: Growable, E: From<SelectionError>>(
    empty_model: Engine,
    context: &SearchContext,
    k_tree: Option<&KTree>,
    monitor: &dyn Monitor,
    compute_held_out: impl FnOnce() -> Result<Option<HeldOutCurve>, E>,
) -> Result<GrownNetwork<Engine>, E> {
    let required_count = context.constraints.required().len();
    let pair_count = count_pairs(context.variable_count());
    let held_out = context.run_cross_validation(compute_held_out)?;
    let held_out_curve = held_out.as_ref().map(|curve| curve.held_out_nats.as_slice());
    let mut limits = PathLimits::new(context, held_out_curve, pair_count);
    let is_refit_expensive = empty_model.min_batch_size(0).is_some();
    // Points past the best size would only extend the curve, which does not justify expensive
    // refits.
    if is_refit_expensive
        && context.fixed_size.is_none()
        && limits.penalties.is_none()
        && let Some(curve) = held_out_curve
        && let Some(best_size) = find_best_size(curve, required_count)
    {
        limits.max_size = best_size;
    }

    // With early stopping, the amount of work is unknown.
    let work = if limits.penalties.is_some() { 0 } else { limits.max_size as u64 };
    monitor.begin_stage("searching", work);
    let is_allowed = create_edge_filter(context, k_tree);
    let options = create_path_options(context, limits.max_size, &is_allowed);
    let mut should_continue = limits.create_stopping_rule(context.variable_count());
    let GrowthResult { mut path, termination: path_termination, network: mut warm_start } =
        grow_path(empty_model.clone(), options, monitor, |model, size| {
            should_continue(size, model.information_nats())
        });
    if path.features.len() < required_count {
        return Err(context.constraints.make_infeasible_error().into());
    }
    for point in &mut path.points {
        *point = point.with_held_out(held_out_curve);
    }
    let mut selected_point = context.select_point(&path.points, required_count);
    let is_at_refit_limit =
        path_termination.is_refit_limit() && selected_point.size == path.features.len();

    if context.search == Search::Refine
        && !monitor.should_stop()
        && (1..pair_count).contains(&selected_point.size)
        && let excess_edges = &path.features[selected_point.size..]
        && let Ok(greedy_model) =
            warm_start.refit_with_edits(&[], excess_edges, Accuracy::Search, f64::NEG_INFINITY)
    {
        let refined_model = match &limits.penalties {
            Some(penalties) => {
                let size_rule = SizeRule::Penalised(&|size| penalties[size]);
                refine_network(greedy_model, options, size_rule, context.seed, monitor)
            }
            None => refine_network(greedy_model, options, SizeRule::Fixed, context.seed, monitor),
        };
        // The folds measured greedy paths, so the refined path has no held-out information.
        if let Some(refined_path) =
            order_edges(empty_model, &refined_model.edges(), options.required)
        {
            path = refined_path;
            warm_start = refined_model;
            selected_point = path.points.last().copied().unwrap_or(PathPoint::EMPTY);
        }
    }
    let mixing_limit_size = held_out.and_then(|curve| curve.mixing_limit_size);
    let termination = if monitor.should_stop() {
        Termination::Interrupted
    } else if is_at_refit_limit {
        path_termination
    } else if context.criterion.is_some()
        && mixing_limit_size.is_some_and(|limit| selected_point.size >= limit)
    {
        Termination::MixingLimit
    } else {
        context.get_normal_termination(selected_point.size)
    };
    path.truncate_features(selected_point.size);
    let network = SelectedNetwork {
        elimination_order: k_tree
            .map(|k_tree| k_tree.elimination_order.clone())
            .unwrap_or_default(),
        gains_nats: path.gains,
        points: path.points,
        held_out_nats: selected_point.held_out_nats,
        ..SelectedNetwork::new(path.features, termination)
    };
    Ok(GrownNetwork { network, warm_start })
}

/// Returns the predicate of the edges that satisfy the constraints and are in `k_tree`.
fn create_edge_filter(
    context: &SearchContext,
    k_tree: Option<&KTree>,
) -> impl Fn(Edge) -> bool + Sync {
    move |edge| {
        context.constraints.is_allowed(edge)
            && k_tree.is_none_or(|k_tree| k_tree.contains_edge(edge))
    }
}

fn create_path_options<'a>(
    context: &'a SearchContext,
    max_edges: usize,
    is_allowed: &'a (dyn Fn(Edge) -> bool + Sync),
) -> PathOptions<'a> {
    let random_seed = (context.search == Search::Random).then_some(context.seed);
    PathOptions { max_edges, required: context.constraints.required(), is_allowed, random_seed }
}

/// Returns the smallest size of at least `min_size` at which `held_out_curve` has its maximum.
fn find_best_size(held_out_curve: &[f64], min_size: usize) -> Option<usize> {
    (min_size..held_out_curve.len())
        .rev()
        .max_by(|&left, &right| held_out_curve[left].total_cmp(&held_out_curve[right]))
}

/// Returns the greedy path through exactly `edges`, which gives each a gain. Returns `None` if the
/// path does not reach all of them.
fn order_edges(
    empty_model: impl Growable,
    edges: &[Edge],
    required: &[Edge],
) -> Option<SelectionPath<Edge>> {
    let edge_set: FxHashSet<Edge> = edges.iter().copied().collect();
    let options = PathOptions {
        max_edges: edges.len(),
        required,
        is_allowed: &|edge| edge_set.contains(&edge),
        random_seed: None,
    };
    let path = grow_path(empty_model, options, &Silent, |_, _| true).path;
    (path.features.len() == edges.len()).then_some(path)
}
