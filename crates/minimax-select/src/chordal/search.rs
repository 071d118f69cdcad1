//! The entry points of the tree and GSP searches.

use maxent_core::{Anchor, Decomposable, Edge, Monitor, Variable};

use crate::certificate::Guarantee;
use crate::chordal::attachment::{Attachment, attach_greedily};
use crate::chordal::bonus::{BonusEngine, remove_bonuses};
use crate::chordal::frontier::{ChordalPath, Frontier};
use crate::chordal::local_search::refine_triangles;
use crate::chordal::prune::build_pruning_path;
use crate::chordal::random::build_random_path;
use crate::chordal::spanning_tree::{RootedTree, find_spanning_tree};
use crate::chordal::step::{Step, Triangle, make_triangle};
use crate::constraints::Constraints;
use crate::options::{Graph, Search};

/// The cost of a GSP step relative to a tree step. It scans three rows of counts and two edges,
/// where a tree step scans one row.
const GSP_WORK_FACTOR: u64 = 3;

/// The paths that one search produces.
struct SearchPaths {
    paths: Vec<Vec<Step>>,
    guarantee: Guarantee,
    is_interrupted: bool,
}

/// Finds a network of the class `graph` at every size, using the gains of `engine`.
///
/// Only [`Search::Random`] uses `seed`. With any other `algorithm`, a tree search is optimal at
/// every size, a GSP search has at least the information of a tree search, and refinement has at
/// least that of greedy search. If `monitor` cancels, the frontier holds the networks found so far.
pub fn search(
    engine: &dyn Decomposable,
    graph: Graph,
    algorithm: Search,
    seed: u64,
    monitor: &dyn Monitor,
) -> Frontier {
    let result = find_paths(engine, graph, algorithm, seed, monitor);
    let paths = result.paths.into_iter().map(|steps| ChordalPath { steps, min_size: 0 }).collect();
    Frontier::new(paths, result.guarantee, result.is_interrupted)
}

/// Runs [`search`] subject to `constraints`.
///
/// Returns `None` if it finds no network with all required edges. For a tree search, that proves
/// that none exists. A random search does not try to satisfy the constraints, and a required edge
/// with a constant endpoint is ignored.
pub fn search_constrained(
    engine: &dyn Decomposable,
    graph: Graph,
    algorithm: Search,
    seed: u64,
    constraints: &Constraints,
    monitor: &dyn Monitor,
) -> Option<Frontier> {
    if constraints.is_empty() {
        return Some(search(engine, graph, algorithm, seed, monitor));
    }
    let constraints = constraints.drop_constant_endpoints(|variable| engine.is_varying(variable));
    let result =
        find_paths(&BonusEngine::new(engine, &constraints), graph, algorithm, seed, monitor);
    let mut paths: Vec<ChordalPath> =
        result.paths.into_iter().filter_map(|steps| remove_bonuses(&constraints, steps)).collect();
    if result.is_interrupted && paths.is_empty() {
        paths.push(ChordalPath::default());
    }
    (!paths.is_empty()).then(|| Frontier::new(paths, result.guarantee, result.is_interrupted))
}

/// Estimates the work that [`search`] reports to its monitor for a `graph` on `variable_count`
/// variables. Refinement is not included, and reports no work.
pub fn estimate_search_work(variable_count: usize, graph: Graph) -> u64 {
    let pair_count = variable_count as u64 * variable_count.saturating_sub(1) as u64 / 2;
    match graph {
        Graph::Tree => pair_count,
        Graph::Gsp => pair_count * (1 + GSP_WORK_FACTOR),
    }
}

fn find_paths(
    engine: &dyn Decomposable,
    graph: Graph,
    algorithm: Search,
    seed: u64,
    monitor: &dyn Monitor,
) -> SearchPaths {
    let variables: Vec<Variable> =
        (0..engine.variables()).filter(|&variable| engine.is_varying(variable)).collect();
    if algorithm == Search::Random {
        let steps = truncate_infeasible(engine, build_random_path(engine, graph, variables, seed));
        return SearchPaths {
            paths: vec![steps],
            guarantee: Guarantee::None,
            is_interrupted: false,
        };
    }
    let tree = find_spanning_tree(engine, &variables, monitor);
    let mut is_interrupted = tree.len() + 1 < variables.len();
    let mut paths = vec![tree];
    if graph == Graph::Gsp && variables.len() > 2 && !is_interrupted {
        let root = paths[0][0].edge;
        let rooted_tree = RootedTree::new(engine.variables(), &paths[0], root);
        paths[0].extend(rooted_tree.list_closing_steps(engine));
        let triangles =
            find_greedy_triangles(engine, root, rooted_tree.compute_gain_thresholds(), monitor);
        is_interrupted = triangles.len() + 2 < variables.len();
        paths.push(build_pruning_path(engine, &triangles));
        if algorithm != Search::Greedy && !is_interrupted {
            paths.push(build_pruning_path(engine, &refine_triangles(engine, &triangles, monitor)));
            is_interrupted = monitor.should_stop();
        }
    }
    let guarantee =
        if graph == Graph::Tree && !is_interrupted { Guarantee::Optimal } else { Guarantee::None };
    let paths = paths.into_iter().map(|steps| truncate_infeasible(engine, steps)).collect();
    SearchPaths { paths, guarantee, is_interrupted }
}

/// Truncates `steps` before the first triangle that has no fit.
fn truncate_infeasible(engine: &dyn Decomposable, mut steps: Vec<Step>) -> Vec<Step> {
    let is_feasible = |step: &&Step| {
        let [low, high] = step.edge.ends();
        step.apex.is_none_or(|apex| engine.has_fit([low, high, apex]))
    };
    steps.truncate(steps.iter().take_while(is_feasible).count());
    steps
}

/// Runs the greedy algorithm of Carcamo and Lynn: starting from `root`, the pair with the highest
/// mutual information, each step attaches the variable and the edge with the highest gain.
fn find_greedy_triangles(
    engine: &dyn Decomposable,
    root: Edge,
    gain_thresholds: Vec<f64>,
    monitor: &dyn Monitor,
) -> Vec<Triangle> {
    let to_triangle = |attachment: Attachment| match attachment.anchor {
        Anchor::Edge(base) => Some(make_triangle(attachment.variable, base)),
        Anchor::Variable(_) => None,
    };
    let monitor = ScaledMonitor { inner: monitor, work_factor: GSP_WORK_FACTOR };
    attach_greedily(engine, Anchor::Edge(root), gain_thresholds, &monitor)
        .into_iter()
        .filter_map(to_triangle)
        .collect()
}

/// A monitor that multiplies the reported work by `work_factor`.
struct ScaledMonitor<'a> {
    inner: &'a dyn Monitor,
    work_factor: u64,
}

impl Monitor for ScaledMonitor<'_> {
    fn advance_progress(&self, work: u64) {
        self.inner.advance_progress(work * self.work_factor);
    }

    fn should_stop(&self) -> bool {
        self.inner.should_stop()
    }
}
