//! Selection of a small network from an explicit list of candidates, through a [`Selectable`]
//! engine. This strategy supports products of more than two variables, and optimality proofs.

use maxent_core::{Edge, Monitor, Selectable, Subset, Variable};

use crate::criterion::Criterion;
use crate::cross_validation::{FoldCurve, HeldOutCurve};
use crate::error::SelectionError;
use crate::network::context::{SearchContext, count_pairs};
use crate::network::limits::{FoldRecorder, PathLimits};
use crate::network::products::list_products;
use crate::network::selected::SelectedNetwork;
use crate::options::Search;
use crate::path::{PathPoint, SelectionPath, get_held_out_nats};
use crate::subsets::selection::{ProofScope, SubsetSearchOptions};
use crate::termination::Termination;
use crate::treewidth::has_width_at_most;

/// The required terms and the candidate terms of a search. A term is a sorted list of variables.
#[derive(Clone, Debug)]
pub struct CandidateSet<'a> {
    context: &'a SearchContext<'a>,
    required: Vec<Vec<Variable>>,
    candidates: Vec<Vec<Variable>>,
}

impl<'a> CandidateSet<'a> {
    /// Lists the terms that `context` allows among the variables that satisfy `is_varying`.
    ///
    /// # Errors
    ///
    /// Returns the errors of [`SubsetSearchOptions::check_candidate_count`] for the number of
    /// candidate pairs, or [`SelectionError::RequiredEdgesInfeasible`] if the required edges exceed
    /// `context.max_treewidth`.
    pub fn new(
        context: &'a SearchContext<'a>,
        is_varying: impl Fn(Variable) -> bool,
    ) -> Result<Self, SelectionError> {
        let constraints = &context.constraints;
        let required = constraints.required().iter().map(to_term).collect();
        let mut candidate_set = Self { context, required, candidates: Vec::new() };
        // The pairs are counted before they are listed, since there can be billions.
        let varying_count =
            (0..context.variable_count()).filter(|&variable| is_varying(variable)).count();
        let pair_count = count_pairs(varying_count)
            .saturating_sub(constraints.required().len() + constraints.forbidden_count());
        candidate_set.with_search_options(|options| options.check_candidate_count(pair_count))?;
        let edges = context.list_allowed_edges(is_varying);
        candidate_set.candidates = edges
            .iter()
            .filter(|&&edge| !constraints.is_required(edge))
            .map(to_term)
            .chain(list_products(&edges, context.product_order))
            .collect();
        if candidate_set.is_feasible(&[]) {
            Ok(candidate_set)
        } else {
            Err(constraints.make_infeasible_error())
        }
    }

    /// Returns the required terms, which are all pairs.
    pub fn required(&self) -> &[Vec<Variable>] {
        &self.required
    }

    /// Returns the candidate terms: the sorted pairs, followed by the higher-order products. An
    /// engine's candidates must have the same order.
    pub fn candidates(&self) -> &[Vec<Variable>] {
        &self.candidates
    }

    /// Returns the candidates as edges. `context.product_order` must be 2.
    pub fn to_edges(&self) -> Vec<Edge> {
        self.candidates.iter().map(|term| to_edge(term)).collect()
    }

    /// Returns one fold's held-out information at each size from 0, along its greedy or random
    /// path.
    ///
    /// `engine` holds the fold's training samples, and `measure_held_out` returns a subset's
    /// information on its test samples, including that of the required edges.
    pub fn compute_fold_curve<Engine: Selectable>(
        &self,
        engine: &Engine,
        monitor: &dyn Monitor,
        measure_held_out: impl Fn(&Subset<Engine::Fit>) -> f64,
    ) -> FoldCurve {
        let required_count = self.required.len();
        let max_size = self
            .context
            .fixed_size
            .map_or(self.candidates.len(), |size| size.saturating_sub(required_count));
        let mut recorder = FoldRecorder::new(self.context);
        let mut observe_step = |subset: &Subset<Engine::Fit>| {
            recorder.record_step(required_count + subset.features.len(), measure_held_out(subset))
        };
        if let Some(required_only) = engine.fit_subset(&[], None) {
            observe_step(&required_only);
        }
        self.with_search_options(|options| {
            options.grow_initial_path(engine, max_size, monitor, observe_step)
        });
        FoldCurve::from(recorder.held_out_nats)
    }

    /// Selects a network of the size that the context specifies.
    ///
    /// The information of `engine` is relative to the model of the required edges, whose
    /// information is `required_nats`. `compute_held_out` cross-validates greedy search, and
    /// returns `None` if it is cancelled. If `monitor` cancels, the result is the best network so
    /// far.
    ///
    /// # Errors
    ///
    /// Returns [`SelectionError::InfeasibleSubset`] if `context.certify` is set and a subset has no
    /// fit, or the error of `compute_held_out`.
    pub fn select_network<Engine: Selectable, E: From<SelectionError>>(
        &self,
        engine: &Engine,
        required_nats: f64,
        monitor: &dyn Monitor,
        compute_held_out: impl FnOnce() -> Result<Option<HeldOutCurve>, E>,
    ) -> Result<SelectedNetwork, E> {
        let context = self.context;
        let required_count = self.required.len();
        let term_count = required_count + self.candidates.len();
        let is_unconstrained = context.max_treewidth.is_none();
        let held_out = context.run_cross_validation(compute_held_out)?;
        let held_out_curve = held_out.as_ref().map(|curve| curve.held_out_nats.as_slice());
        let limits = PathLimits::new(context, held_out_curve, term_count);
        let scope = match context.criterion {
            Some(Criterion::Mdl | Criterion::Bic) => ProofScope::AllSizes,
            None if limits.max_size >= term_count && is_unconstrained => ProofScope::AllSizes,
            _ => ProofScope::SelectedSize,
        };

        let max_size = limits.max_size - required_count;
        monitor.begin_stage("searching", max_size as u64);
        let mut should_continue = limits.create_stopping_rule(context.variable_count());
        // An exact search needs an initial incumbent at every size, so its path does not stop
        // early.
        let observe_step = |subset: &Subset<Engine::Fit>| {
            context.search == Search::Exact
                || should_continue(required_count + subset.features.len(), subset.information_nats)
        };
        let select_size = |points: &[PathPoint]| {
            let points = self.offset_points(points, required_nats, held_out_curve);
            context.select_point(&points, required_count).size - required_count
        };
        let selection = self.with_search_options(|options| {
            let initial_path = options.grow_initial_path(engine, max_size, monitor, observe_step);
            options.select_from_path(engine, initial_path, scope, select_size, monitor)
        })?;

        let size = required_count + selection.path.features.len();
        // The folds measured greedy paths, so their curve does not apply to any other network.
        let held_out_curve =
            if selection.is_on_initial_path && is_unconstrained { held_out_curve } else { None };
        let termination = if monitor.should_stop() {
            Termination::Interrupted
        } else if selection.is_timed_out {
            Termination::TimeLimit
        } else {
            context.get_normal_termination(size)
        };
        let mut certificate = selection.certificate;
        certificate.bound_nats =
            certificate.bound_nats.map(|bound_nats| required_nats + bound_nats);
        Ok(SelectedNetwork {
            points: self.offset_points(&selection.path.points, required_nats, held_out_curve),
            held_out_nats: get_held_out_nats(held_out_curve, size),
            certificate,
            ..self.assemble_network(&selection.path, required_nats, termination)
        })
    }

    /// Returns the network of the required edges, which divide `required_nats` equally, and the
    /// features of `path`.
    fn assemble_network(
        &self,
        path: &SelectionPath<usize>,
        required_nats: f64,
        termination: Termination,
    ) -> SelectedNetwork {
        let required = self.context.constraints.required();
        let mut network = SelectedNetwork::new(required.to_vec(), termination);
        let mut edge_gains = vec![required_nats / required.len() as f64; required.len()];
        let mut product_gains = Vec::new();
        for (index, &feature) in path.features.iter().enumerate() {
            let term = &self.candidates[feature];
            if term.len() == 2 {
                network.edges.push(to_edge(term));
                edge_gains.extend(path.gains.get(index));
            } else {
                network.products.push(term.clone());
                product_gains.extend(path.gains.get(index));
            }
        }
        if path.gains.len() == path.features.len() {
            network.gains_nats = [edge_gains, product_gains].concat();
        }
        network
    }

    /// Converts the `points` of subsets of the candidates to points of networks, which include the
    /// required edges. The result starts at size 0.
    fn offset_points(
        &self,
        points: &[PathPoint],
        required_nats: f64,
        held_out_curve: Option<&[f64]>,
    ) -> Vec<PathPoint> {
        let required_count = self.required.len();
        let offset_point = |point: &PathPoint| PathPoint {
            bound_nats: point.bound_nats.map(|bound_nats| required_nats + bound_nats),
            ..PathPoint::new(required_count + point.size, required_nats + point.information_nats)
        };
        (required_count > 0)
            .then_some(PathPoint::EMPTY)
            .into_iter()
            .chain(points.iter().map(offset_point))
            .map(|point| point.with_held_out(held_out_curve))
            .collect()
    }

    /// Returns whether the required edges and `features` together are within the treewidth limit.
    fn is_feasible(&self, features: &[usize]) -> bool {
        self.context.max_treewidth.is_none_or(|width| {
            let selected = features.iter().map(|&feature| &self.candidates[feature]);
            has_width_at_most(self.required.iter().chain(selected).map(|term| to_edge(term)), width)
        })
    }

    /// Calls `run_search` with the options of a subset search over the candidates.
    fn with_search_options<Output>(
        &self,
        run_search: impl FnOnce(SubsetSearchOptions) -> Output,
    ) -> Output {
        let context = self.context;
        let is_feasible = |features: &[usize]| self.is_feasible(features);
        let format_feature = |feature: usize| {
            let names: Vec<&str> = self.candidates[feature]
                .iter()
                .map(|&variable| context.variable_names[variable].as_str())
                .collect();
            names.join("–")
        };
        run_search(SubsetSearchOptions {
            search: context.search,
            seed: context.seed,
            time_limit_seconds: context.time_limit_seconds,
            certify: context.certify,
            is_feasible: if context.max_treewidth.is_some() { Some(&is_feasible) } else { None },
            format_feature: &format_feature,
        })
    }
}

fn to_term(edge: &Edge) -> Vec<Variable> {
    edge.ends().into()
}

fn to_edge(pair: &[Variable]) -> Edge {
    Edge::new(pair[0], pair[1])
}
