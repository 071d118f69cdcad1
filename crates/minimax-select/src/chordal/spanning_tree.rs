//! The optimal tree, and the bounds and extra edges that it provides to a GSP search.
//!
//! A forest's information is the sum of its edges' mutual information (Chow and Liu). The optimal
//! tree is therefore the maximum spanning tree, and the optimal forest of M edges consists of that
//! tree's M heaviest edges.

use maxent_core::{Anchor, Decomposable, Edge, Monitor, Variable, build_adjacency_lists};
use rayon::prelude::*;

use crate::chordal::attachment::{Attachment, attach_greedily};
use crate::chordal::step::Step;

/// The amount by which rounding can put a gain below its theoretical lower bound.
const ROUNDING_TOLERANCE_NATS: f64 = 1e-11;

/// Finds the maximum spanning tree of `variables` by Prim's algorithm. The steps are in order of
/// decreasing gain.
pub(crate) fn find_spanning_tree(
    engine: &dyn Decomposable,
    variables: &[Variable],
    monitor: &dyn Monitor,
) -> Vec<Step> {
    let Some((&root, targets)) = variables.split_first() else { return Vec::new() };
    let mut gain_thresholds = vec![f64::INFINITY; engine.variables()];
    for &target in targets {
        gain_thresholds[target] = f64::NEG_INFINITY;
    }
    let to_steps = |Attachment { variable, anchor, gain_nats }| {
        anchor.members().map(move |parent| Step {
            edge: Edge::new(variable, parent),
            apex: None,
            gain_nats,
        })
    };
    let attachments = attach_greedily(engine, Anchor::Variable(root), gain_thresholds, monitor);
    sort_by_decreasing_gain(attachments.into_iter().flat_map(to_steps).collect())
}

/// Sorts `steps` by decreasing gain, and then by edge.
fn sort_by_decreasing_gain(mut steps: Vec<Step>) -> Vec<Step> {
    steps.sort_unstable_by(|left, right| {
        right.gain_nats.total_cmp(&left.gain_nats).then(left.edge.cmp(&right.edge))
    });
    steps
}

/// A tree rooted at an edge, whose endpoints are each other's parents.
pub(crate) struct RootedTree {
    variable_count: usize,
    /// All other variables, with parents before their children.
    nodes: Vec<TreeNode>,
}

/// A variable that is not an endpoint of the root edge.
struct TreeNode {
    variable: Variable,
    parent: Variable,
    grandparent: Variable,
    /// The mutual information of `variable` and `parent`.
    information_nats: f64,
}

impl RootedTree {
    /// Roots `tree` at `root`, which must be one of its edges.
    pub fn new(variable_count: usize, tree: &[Step], root: Edge) -> Self {
        let edges: Vec<Edge> = tree.iter().map(|step| step.edge).collect();
        let gains: Vec<f64> = tree.iter().map(|step| step.gain_nats).collect();
        let adjacency = build_adjacency_lists(variable_count, &edges, &gains);
        let [low, high] = root.ends();
        let mut stack = vec![[low, high], [high, low]];
        let mut nodes = Vec::with_capacity(tree.len());
        while let Some([parent, grandparent]) = stack.pop() {
            for neighbour in &adjacency[parent] {
                let variable = neighbour.variable;
                if variable != grandparent {
                    let information_nats = neighbour.weight;
                    nodes.push(TreeNode { variable, parent, grandparent, information_nats });
                    stack.push([variable, parent]);
                }
            }
        }
        Self { variable_count, nodes }
    }

    /// Returns a strict lower bound on each variable's gain in greedy growth from the root, or ∞
    /// for a variable that is not to be attached.
    ///
    /// While a variable is unattached, some edge on its tree path from the root has exactly one
    /// attached endpoint, and attaching the other endpoint gains at least that edge's information.
    /// No greedy step, including the variable's, gains less than the path's minimum.
    pub fn compute_gain_thresholds(&self) -> Vec<f64> {
        let mut gain_thresholds = vec![f64::INFINITY; self.variable_count];
        for node in &self.nodes {
            gain_thresholds[node.variable] =
                gain_thresholds[node.parent].min(node.information_nats - ROUNDING_TOLERANCE_NATS);
        }
        gain_thresholds
    }

    /// Returns the steps that join each variable to its grandparent, in order of decreasing gain.
    ///
    /// They close triangles in any order, so they extend the tree's path to every size that a GSP
    /// network can have.
    pub fn list_closing_steps(&self, engine: &dyn Decomposable) -> Vec<Step> {
        let close_triangle = |&TreeNode { variable, parent, grandparent, information_nats }| {
            let gain_nats = engine.gain(variable, Anchor::Edge(Edge::new(parent, grandparent)))
                - information_nats;
            Step {
                edge: Edge::new(variable, grandparent),
                apex: Some(parent),
                gain_nats: gain_nats.max(0.0),
            }
        };
        sort_by_decreasing_gain(self.nodes.par_iter().map(close_triangle).collect())
    }
}
