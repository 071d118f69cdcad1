//! The result of a chordal search: the best network found at each size.

use rayon::prelude::*;

use crate::certificate::Guarantee;
use crate::chordal::step::Step;

/// The minimum number of steps that one parallel task evaluates.
const MIN_STEPS_PER_TASK: usize = 256;

/// A sequence of nested chordal networks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChordalPath {
    pub steps: Vec<Step>,
    /// The length of the shortest prefix that contains all required edges.
    pub min_size: usize,
}

/// The Pareto frontier of size and information: the best network of each size among several paths.
///
/// One path is not sufficient. At some sizes the optimal forest has more information than the
/// pruned GSP network, and is not a subgraph of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Frontier {
    paths: Vec<ChordalPath>,
    /// The index of the best path at each size from 0.
    best_path_indices: Vec<usize>,
    min_edges: usize,
    /// The optimality guarantee of these networks.
    pub guarantee: Guarantee,
    /// Whether the monitor cancelled the search.
    pub is_interrupted: bool,
}

impl Frontier {
    /// Creates the frontier of one or more `paths`. The earlier path wins a tie.
    pub(crate) fn new(paths: Vec<ChordalPath>, guarantee: Guarantee, is_interrupted: bool) -> Self {
        let min_edges = paths.iter().map(|path| path.min_size).min().unwrap_or(0);
        let curves: Vec<Vec<f64>> = paths
            .iter()
            .map(|path| compute_prefix_sums(path.steps.iter().map(|step| step.gain_nats)))
            .collect();
        let find_best_path = |size: usize| {
            let is_valid = |&index: &usize| {
                (paths[index].min_size..curves[index].len()).contains(&size.max(min_edges))
            };
            (0..paths.len()).filter(is_valid).reduce(|best_index, index| {
                if curves[index][size] > curves[best_index][size] { index } else { best_index }
            })
        };
        let best_path_indices = (0..).map_while(find_best_path).collect();
        Self { paths, best_path_indices, min_edges, guarantee, is_interrupted }
    }

    /// Returns the size of the smallest network that has all required edges.
    pub fn min_edges(&self) -> usize {
        self.min_edges
    }

    /// Returns the size of the largest network.
    pub fn max_edges(&self) -> usize {
        self.best_path_indices.len() - 1
    }

    /// Returns the steps of the best network with `edge_count` edges, which is clamped to
    /// [`Self::max_edges`]. Every prefix of the steps is also a chordal network.
    pub fn network(&self, edge_count: usize) -> &[Step] {
        let size = edge_count.min(self.max_edges());
        &self.paths[self.best_path_indices[size]].steps[..size]
    }

    /// Returns the information of the best network of each size from 0, in nats.
    pub fn information_curve(&self) -> Vec<f64> {
        self.compute_curve(|step| step.gain_nats)
    }

    /// Returns the sum of `score_step` over the steps of the best network of each size from 0.
    pub fn compute_curve(&self, score_step: impl Fn(&Step) -> f64 + Sync) -> Vec<f64> {
        let compute_path_curve = |(path_index, path): (usize, &ChordalPath)| {
            let max_size =
                self.best_path_indices.iter().rposition(|&index| index == path_index).unwrap_or(0);
            let scores: Vec<f64> = path.steps[..max_size]
                .par_iter()
                .with_min_len(MIN_STEPS_PER_TASK)
                .map(&score_step)
                .collect();
            compute_prefix_sums(scores)
        };
        let curves: Vec<Vec<f64>> = self.paths.iter().enumerate().map(compute_path_curve).collect();
        self.best_path_indices
            .iter()
            .enumerate()
            .map(|(size, &index)| curves[index][size])
            .collect()
    }
}

/// Returns the sum of the first n `terms`, for each n from 0.
fn compute_prefix_sums(terms: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut sum = 0.0;
    let add_term = |term: f64| {
        sum += term;
        sum
    };
    std::iter::once(0.0).chain(terms).map(add_term).collect()
}
