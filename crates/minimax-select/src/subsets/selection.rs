//! The complete subset selection: an initial path, a size, refinement or branch and bound, and a
//! certificate.

use maxent_core::{Monitor, Selectable, Subset, bits_from_nats};

use crate::certificate::{Certificate, Counterexample, Submodularity};
use crate::deadline::Deadline;
use crate::error::SelectionError;
use crate::options::Search;
use crate::path::{PathPoint, SelectionPath};
use crate::subsets::branch_and_bound::{BoundedSolution, Prover};
use crate::subsets::enumeration::{
    MAX_ENUMERATED_CANDIDATES, SubmodularityViolation, SubsetEnumeration,
};
use crate::subsets::path::SubsetPath;
use crate::subsets::searcher::{FeasibilityTest, Searcher, TIE_NATS};

/// The maximum candidate count of an exact search. It admits the 496 pairs of 32 variables.
const MAX_EXACT_CANDIDATES: usize = 500;

/// The options of subset selection.
#[derive(Clone, Copy)]
pub struct SubsetSearchOptions<'a> {
    /// The search algorithm.
    pub search: Search,
    /// The seed of [`Search::Random`].
    pub seed: u64,
    /// The time limit of [`Search::Exact`]. It must be positive.
    pub time_limit_seconds: f64,
    /// Whether to fit every subset, which bounds the optimum and tests submodularity.
    pub certify: bool,
    /// The constraint on subsets, or `None` if all are feasible.
    pub is_feasible: Option<FeasibilityTest<'a>>,
    /// Returns the name of a candidate, for a [`Counterexample`].
    pub format_feature: &'a (dyn Fn(usize) -> String + Sync),
}

/// The result of subset selection.
#[derive(Clone, Debug, PartialEq)]
pub struct SubsetSelection {
    /// The selected candidates in greedy order, with their gains and the best subset found at each
    /// size. If no greedy path reaches them all, they are sorted by index and have no gains.
    pub path: SelectionPath<usize>,
    /// Whether the selection is a prefix of the initial greedy or random path.
    pub is_on_initial_path: bool,
    /// The proven properties of the selection.
    pub certificate: Certificate,
    /// Whether an exact search reached its time limit.
    pub is_timed_out: bool,
}

/// The sizes that an exact search must solve.
#[derive(Clone, Copy)]
pub(crate) enum ProofScope {
    /// Only the size that was selected on the initial path.
    SelectedSize,
    /// Every size, after which the size is selected again.
    AllSizes,
    /// The smallest size that reaches `target_nats`.
    SmallestSize { target_nats: f64 },
}

/// The result of branch and bound within a [`ProofScope`].
struct ExactResult<Fit> {
    solution: BoundedSolution<Fit>,
    /// The best subset of each size from 0 for [`ProofScope::AllSizes`], and otherwise empty.
    frontier: Vec<PathPoint>,
}

impl SubsetSearchOptions<'_> {
    /// Checks that the search can complete with `candidate_count` candidates.
    ///
    /// # Errors
    ///
    /// Returns [`SelectionError::TooManyCandidatesToCertify`] if `certify` is set and there are
    /// more than [`MAX_ENUMERATED_CANDIDATES`], or
    /// [`SelectionError::TooManyCandidatesForExactSearch`] if `search` is [`Search::Exact`] and
    /// there are more than 500.
    pub fn check_candidate_count(&self, candidate_count: usize) -> Result<(), SelectionError> {
        if self.certify && candidate_count > MAX_ENUMERATED_CANDIDATES {
            let max_count = MAX_ENUMERATED_CANDIDATES;
            Err(SelectionError::TooManyCandidatesToCertify { candidate_count, max_count })
        } else if self.search == Search::Exact && candidate_count > MAX_EXACT_CANDIDATES {
            let max_count = MAX_EXACT_CANDIDATES;
            Err(SelectionError::TooManyCandidatesForExactSearch { candidate_count, max_count })
        } else {
            Ok(())
        }
    }

    /// Selects up to `max_size` candidates of `engine`.
    ///
    /// With `min_information_nats`, the selection is the smallest one found that reaches it.
    /// Without, it has `max_size` features if that is feasible; if that is all candidates, an exact
    /// search solves every size. If `monitor` cancels, the result is the best selection so far.
    ///
    /// # Errors
    ///
    /// Returns the errors of [`Self::check_candidate_count`], or
    /// [`SelectionError::InfeasibleSubset`] if `certify` is set and a subset has no fit.
    pub fn select_features<Engine: Selectable>(
        &self,
        engine: &Engine,
        max_size: usize,
        min_information_nats: Option<f64>,
        monitor: &dyn Monitor,
    ) -> Result<SubsetSelection, SelectionError> {
        self.check_candidate_count(engine.candidate_count())?;
        monitor.begin_stage("searching", max_size as u64);
        let is_below_target = |information_nats: f64| {
            min_information_nats.is_none_or(|target_nats| information_nats < target_nats - TIE_NATS)
        };
        let initial_path = self.grow_initial_path(engine, max_size, monitor, |subset| {
            is_below_target(subset.information_nats)
        });
        let select_size = |points: &[PathPoint]| {
            let first_sufficient =
                points.iter().find(|point| !is_below_target(point.information_nats));
            first_sufficient.or(points.last()).map_or(0, |point| point.size)
        };
        let scope = match min_information_nats {
            Some(target_nats) => ProofScope::SmallestSize { target_nats },
            None if max_size == engine.candidate_count() => ProofScope::AllSizes,
            None => ProofScope::SelectedSize,
        };
        self.select_from_path(engine, initial_path, scope, select_size, monitor)
    }

    /// Grows the greedy or random path of up to `max_size` features. Returns `None` if the empty
    /// set has no fit, as after an immediate cancellation.
    pub(crate) fn grow_initial_path<Engine: Selectable>(
        &self,
        engine: &Engine,
        max_size: usize,
        monitor: &dyn Monitor,
        observe_step: impl FnMut(&Subset<Engine::Fit>) -> bool,
    ) -> Option<SubsetPath<Engine::Fit>> {
        let searcher = Searcher { engine, is_feasible: self.is_feasible, monitor };
        if self.search == Search::Random {
            searcher.grow_random_path(max_size, self.seed, observe_step)
        } else {
            searcher.greedy(max_size, observe_step)
        }
    }

    /// Takes the prefix of `initial_path` whose size `select_size` returns, and then refines,
    /// solves or certifies it as the options specify.
    pub(crate) fn select_from_path<Engine: Selectable>(
        &self,
        engine: &Engine,
        initial_path: Option<SubsetPath<Engine::Fit>>,
        scope: ProofScope,
        select_size: impl Fn(&[PathPoint]) -> usize,
        monitor: &dyn Monitor,
    ) -> Result<SubsetSelection, SelectionError> {
        let mut selection = SubsetSelection {
            path: SelectionPath::default(),
            is_on_initial_path: true,
            certificate: Certificate::default(),
            is_timed_out: false,
        };
        let Some(initial_path) = initial_path else { return Ok(selection) };
        let searcher = Searcher { engine, is_feasible: self.is_feasible, monitor };
        let size = select_size(&initial_path.path.points);
        let mut features = initial_path.get_prefix(size);
        let mut frontier = Vec::new();
        if self.search == Search::Refine
            && let Some(start) = engine.fit_subset(&features, None)
        {
            monitor.begin_stage("refining", 1);
            features = searcher.refine_subset(start).features;
        } else if self.search == Search::Exact
            && let Some(start) = engine.fit_subset(&features, None)
        {
            let deadline = Deadline::start_timer(self.time_limit_seconds, monitor);
            let prover = Prover::new(Searcher { monitor: &deadline, ..searcher });
            let result = solve_exactly(&prover, &initial_path, start, size, scope, select_size);
            selection.is_timed_out = deadline.has_expired();
            selection.certificate.is_optimal = result.solution.is_optimal();
            selection.certificate.bound_nats = to_path_point(&result.solution).bound_nats;
            features = result.solution.best.features;
            frontier = result.frontier;
        }

        let size = features.len();
        selection.is_on_initial_path = features == initial_path.get_prefix(size);
        selection.path = if selection.is_on_initial_path {
            initial_path.path.clone()
        } else if let Some(ordered) = searcher.order_features(&features) {
            ordered.path
        } else {
            SelectionPath { features, ..SelectionPath::default() }
        };
        selection.path.truncate_features(size);
        if frontier.len() > size {
            selection.path.points = frontier;
        }
        let is_exact_first_step =
            size == 1 && initial_path.is_exact && selection.is_on_initial_path;
        let is_trivially_optimal =
            size == 0 || size == engine.candidate_count() || is_exact_first_step;
        selection.certificate.is_optimal |= !monitor.should_stop() && is_trivially_optimal;
        if self.certify {
            self.certify_selection(engine, &initial_path, &mut selection, monitor)?;
        }
        Ok(selection)
    }

    /// Fits every subset, and updates the certificate of `selection` unless `monitor` cancels.
    fn certify_selection<Engine: Selectable>(
        &self,
        engine: &Engine,
        initial_path: &SubsetPath<Engine::Fit>,
        selection: &mut SubsetSelection,
        monitor: &dyn Monitor,
    ) -> Result<(), SelectionError> {
        let candidate_count = engine.candidate_count();
        monitor.begin_stage("fitting every subset", 1 << candidate_count);
        let Some(enumeration) = SubsetEnumeration::from_engine(engine, monitor) else {
            return if monitor.should_stop() {
                Ok(())
            } else {
                Err(SelectionError::InfeasibleSubset { candidate_count })
            };
        };
        let counterexample = enumeration
            .check_submodularity()
            .err()
            .map(|violation| self.format_violation(violation));
        let size = selection.path.features.len();
        let optimum_nats = enumeration.find_optimum_nats(size);
        let information_nats: f64 = selection.path.gains.iter().sum();
        let certificate = &mut selection.certificate;
        certificate.is_optimal |= information_nats + TIE_NATS >= optimum_nats;
        certificate.bound_nats = Some(optimum_nats);
        certificate.submodularity = Some(Submodularity {
            gains_diminish: counterexample.is_none(),
            ratio: enumeration.compute_submodularity_ratio(size),
            greedy_factor: enumeration.compute_greedy_factor(initial_path, size),
            counterexample,
        });
        Ok(())
    }

    fn format_violation(&self, violation: SubmodularityViolation) -> Counterexample {
        Counterexample {
            feature: (self.format_feature)(violation.feature),
            given: violation.given.into_iter().map(self.format_feature).collect(),
            gain_bits: bits_from_nats(violation.gain_nats),
            other_feature: (self.format_feature)(violation.other_feature),
            later_gain_bits: bits_from_nats(violation.later_gain_nats),
        }
    }
}

/// Runs branch and bound over `scope`. `start` is the fit of the first `size` features of
/// `initial_path`.
fn solve_exactly<Engine: Selectable>(
    prover: &Prover<Engine>,
    initial_path: &SubsetPath<Engine::Fit>,
    start: Subset<Engine::Fit>,
    size: usize,
    scope: ProofScope,
    select_size: impl Fn(&[PathPoint]) -> usize,
) -> ExactResult<Engine::Fit> {
    let mut frontier = Vec::new();
    let solution = match scope {
        ProofScope::SelectedSize => prover.prove(start),
        ProofScope::SmallestSize { target_nats } => {
            prover.find_smallest_subset(target_nats, start).solution
        }
        ProofScope::AllSizes => {
            let solutions = prover.prove_frontier(initial_path, size);
            frontier = solutions.iter().map(to_path_point).collect();
            let size = if solutions.len() > size { select_size(&frontier) } else { size };
            solutions.into_iter().nth(size).unwrap_or_else(|| prover.prove(start))
        }
    };
    ExactResult { solution, frontier }
}

fn to_path_point<Fit>(solution: &BoundedSolution<Fit>) -> PathPoint {
    PathPoint {
        bound_nats: solution.bound_nats.is_finite().then_some(solution.bound_nats),
        ..PathPoint::new(solution.best.features.len(), solution.best.information_nats)
    }
}
