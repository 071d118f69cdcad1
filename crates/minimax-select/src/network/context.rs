//! The inputs of a network search other than its engine.

use maxent_core::{CorrelationRows, Edge, Monitor, Variable};

use crate::constraints::Constraints;
use crate::criterion::Criterion;
use crate::cross_validation::HeldOutCurve;
use crate::folds::Fold;
use crate::k_tree::KTree;
use crate::network::products::count_candidates;
use crate::options::{DEFAULT_TIME_LIMIT, Graph, Search};
use crate::path::PathPoint;
use crate::termination::Termination;

/// The variables, constraints and options of a network search.
///
/// The caller must have validated the fields against each other. With neither `criterion` nor
/// `fixed_size`, a search selects as many edges as possible.
#[derive(Clone, Debug)]
pub struct SearchContext<'a> {
    /// The name of each of the engine's variables.
    pub variable_names: &'a [String],
    /// The required and the excluded edges. Default: none.
    pub constraints: Constraints,
    /// Each sample's group, for folds of whole groups. Default: empty, for folds of contiguous
    /// blocks.
    pub groups: &'a [String],
    /// The number of samples, which `criterion` and the folds need. Default: `None`, for unknown.
    pub sample_count: Option<usize>,
    /// The search algorithm. Default: [`Search::Greedy`].
    pub search: Search,
    /// The seed of random search and of annealing. Default: 0.
    pub seed: u64,
    /// The criterion that selects the size. It excludes `fixed_size`. Default: `None`.
    pub criterion: Option<Criterion>,
    /// The number of terms to select: at least the required edges, and at most the candidates.
    /// Default: `None`.
    pub fixed_size: Option<usize>,
    /// Whether to measure held-out information even if `criterion` does not use it. Default:
    /// `false`.
    pub measure_held_out: bool,
    /// The maximum treewidth, at least 1. Default: `None`, for no limit.
    pub max_treewidth: Option<usize>,
    /// The maximum number of variables in a term, at least 2. A higher order needs a
    /// [`CandidateSet`](crate::network::CandidateSet) and no `max_treewidth`. Default: 2.
    pub product_order: usize,
    /// The number of parameters of an edge, at least 1. It multiplies the ½ ln T term of the MDL
    /// and BIC penalties. Default: 1.
    pub parameters_per_edge: usize,
    /// The time limit of [`Search::Exact`], which must be positive. Default:
    /// [`DEFAULT_TIME_LIMIT`].
    pub time_limit_seconds: f64,
    /// Whether a [`CandidateSet`](crate::network::CandidateSet) fits every subset, which bounds the
    /// optimum and tests submodularity. Default: `false`.
    pub certify: bool,
}

impl<'a> SearchContext<'a> {
    /// Creates the context of the variables `variable_names`, with default values in all other
    /// fields.
    pub fn new(variable_names: &'a [String]) -> Self {
        Self {
            variable_names,
            constraints: Constraints::default(),
            groups: &[],
            sample_count: None,
            search: Search::Greedy,
            seed: 0,
            criterion: None,
            fixed_size: None,
            measure_held_out: false,
            max_treewidth: None,
            product_order: 2,
            parameters_per_edge: 1,
            time_limit_seconds: DEFAULT_TIME_LIMIT,
            certify: false,
        }
    }

    /// Returns the number of variables.
    pub fn variable_count(&self) -> usize {
        self.variable_names.len()
    }

    /// Returns whether a search cross-validates, because of `measure_held_out` or `criterion`.
    pub fn needs_held_out(&self) -> bool {
        self.measure_held_out || self.criterion == Some(Criterion::HeldOut)
    }

    /// Returns the chordal class that `max_treewidth` describes, if it is 1 or 2.
    pub fn chordal_graph(&self) -> Option<Graph> {
        match self.max_treewidth {
            Some(1) => Some(Graph::Tree),
            Some(2) => Some(Graph::Gsp),
            _ => None,
        }
    }

    /// Splits the samples into cross-validation folds, by `groups` if there are any.
    pub fn split_folds(&self) -> Vec<Fold> {
        if self.groups.is_empty() {
            Fold::split_blocks(self.sample_count.unwrap_or(0))
        } else {
            Fold::split_by_group(self.groups)
        }
    }

    /// Builds the K-tree whose edges are the candidates under `max_treewidth`, from the
    /// correlations that `create_rows` returns. It is random for [`Search::Random`], and otherwise
    /// greedy.
    ///
    /// Returns `None`, without calling `create_rows`, if `max_treewidth` is `None`. Each variable
    /// of a greedy K-tree is one unit of work for `monitor`.
    pub fn build_k_tree<Rows: CorrelationRows>(
        &self,
        create_rows: impl FnOnce() -> Rows,
        monitor: &dyn Monitor,
    ) -> Option<KTree> {
        let width = self.max_treewidth?;
        let rows = create_rows();
        Some(if self.search == Search::Random {
            KTree::build_random(&rows.get_varying_mask(), width, self.seed)
        } else {
            KTree::build_greedy(&rows, width, monitor)
        })
    }

    /// Lists every allowed edge whose endpoints both satisfy `is_varying`, sorted.
    pub fn list_allowed_edges(&self, is_varying: impl Fn(Variable) -> bool) -> Vec<Edge> {
        let variables: Vec<Variable> =
            (0..self.variable_count()).filter(|&variable| is_varying(variable)).collect();
        let list_edges_from = |(index, &low): (usize, &Variable)| {
            variables[index + 1..].iter().map(move |&high| Edge::new(low, high))
        };
        variables
            .iter()
            .enumerate()
            .flat_map(list_edges_from)
            .filter(|&edge| self.constraints.is_allowed(edge))
            .collect()
    }

    /// Calls `compute_held_out` if the search cross-validates, and otherwise returns `None`.
    pub(super) fn run_cross_validation<E>(
        &self,
        compute_held_out: impl FnOnce() -> Result<Option<HeldOutCurve>, E>,
    ) -> Result<Option<HeldOutCurve>, E> {
        if self.needs_held_out() { compute_held_out() } else { Ok(None) }
    }

    /// Returns the penalty of each size from 0 to `max_size`, or `None` if there is no criterion.
    ///
    /// [`Criterion::HeldOut`] gets the MDL penalties, which select the size if cross-validation is
    /// cancelled.
    pub(super) fn compute_penalties(&self, max_size: usize) -> Option<Vec<f64>> {
        let criterion = match self.criterion? {
            Criterion::HeldOut => Criterion::Mdl,
            criterion => criterion,
        };
        Some(criterion.compute_penalties(
            max_size,
            count_candidates(self.variable_count(), self.product_order),
            self.sample_count.unwrap_or(1),
            self.parameters_per_edge,
        ))
    }

    /// Returns the function that scores a point of at most `max_size` terms by the criterion, or by
    /// its information if there is no criterion.
    pub(super) fn create_scorer(&self, max_size: usize) -> impl Fn(&PathPoint) -> f64 {
        let penalties = self.compute_penalties(max_size);
        move |point| match point.held_out_nats {
            Some(held_out_nats) if self.criterion == Some(Criterion::HeldOut) => held_out_nats,
            _ => {
                point.information_nats
                    - penalties.as_ref().map_or(0.0, |penalties| penalties[point.size])
            }
        }
    }

    /// Returns the first of `points` with the maximum score among those of at least `min_size`
    /// terms. Returns the last point if there is none, or if there is no criterion.
    pub(super) fn select_point(&self, points: &[PathPoint], min_size: usize) -> PathPoint {
        let last_point = points.last().copied().unwrap_or(PathPoint::EMPTY);
        if self.criterion.is_none() {
            return last_point;
        }
        let score_point = self.create_scorer(last_point.size);
        points
            .iter()
            .copied()
            .filter(|point| point.size >= min_size)
            .reduce(
                |best, point| if score_point(&point) > score_point(&best) { point } else { best },
            )
            .unwrap_or(last_point)
    }

    /// Returns the termination of a search that completed normally and selected `size` terms.
    pub(super) fn get_normal_termination(&self, size: usize) -> Termination {
        if self.criterion.is_some() {
            Termination::BestSize
        } else if self.fixed_size == Some(size) {
            Termination::SizeReached
        } else {
            Termination::Saturated
        }
    }
}

/// Returns the number of unordered pairs of `variable_count` variables.
pub(super) fn count_pairs(variable_count: usize) -> usize {
    variable_count * variable_count.saturating_sub(1) / 2
}
