//! The dispatch from options to the strategies of `minimax-select`, and their cross-validation.

use maxent_core::{CancellationOnly, CorrelationRows, Edge, Monitor, Values, Variable};
use minimax_io::check_memory;
use minimax_select::network::{
    CandidateSet, SearchContext, SelectedNetwork, chordal, growth, list_products,
};
use minimax_select::{
    FoldCost, FoldCurve, HeldOutCurve, KTree, Termination, cross_validate, estimate_search_work,
};

use super::error::FitError;
use super::family::{FitInput, NetworkFamily, NetworkStatistics, PairStatistics, SubsetObjective};
use super::options::{Engine, Graph, ResolvedOptions, Size};
use super::warnings::FitWarning;
use crate::diagnostics::Error;

/// Thin folds run in parallel if the memory of this many searches is available.
const THIN_FOLD_MEMORY_FACTOR: f64 = 15.0;

pub(super) type Growth<'a, 'data, Family> =
    <<Family as NetworkFamily>::Statistics<'data> as NetworkStatistics>::Growth<'a>;

/// A network before its final fit.
pub(super) struct Selection<WarmStart> {
    pub network: SelectedNetwork,
    pub warm_start: Option<WarmStart>,
    pub warning: Option<FitWarning>,
}

/// The state of one search, which dispatches to the strategies of `minimax-select`.
pub(super) struct Searcher<'a, 'data, 'options, Family: NetworkFamily> {
    pub statistics: &'a Family::Statistics<'data>,
    /// The samples that the folds are taken from; `None` for sufficient statistics.
    pub values: Option<&'a Values>,
    pub options: &'options ResolvedOptions,
    pub context: SearchContext<'a>,
    /// The estimated memory of one search.
    pub search_bytes: f64,
    pub monitor: &'a dyn Monitor,
}

impl<'a, 'data, Family: NetworkFamily> Searcher<'a, 'data, '_, Family> {
    /// Selects the network with the strategy that the options ask for.
    pub fn select_network(&self) -> Result<Selection<Growth<'a, 'data, Family>>, Error> {
        let Self { statistics, options, ref context, monitor, .. } = *self;
        let decomposable = statistics.as_decomposable();
        let network = if let Some(edges) = &options.edge_list {
            self.evaluate_given_network(edges.clone(), Vec::new())?
        } else if options.graph == Graph::Full {
            let edges = context.list_allowed_edges(|variable| decomposable.is_varying(variable));
            let products = list_products(&edges, options.order());
            self.evaluate_given_network(edges, products)?
        } else if options.needs_proof() {
            self.select_subset()?
        } else if let Some(graph) = options.graph.to_chordal() {
            chordal::select_network(decomposable, graph, context, monitor, || {
                self.cross_validate_greedy()
            })?
        } else if statistics.prefers_subset_search(options) {
            self.select_subset()?
        } else {
            return self.grow_with_fallback();
        };
        Ok(Selection { network, warm_start: None, warning: None })
    }

    /// Cross-validates a network that needs no search, if the options ask for that.
    fn evaluate_given_network(
        &self,
        edges: Vec<Edge>,
        products: Vec<Vec<Variable>>,
    ) -> Result<SelectedNetwork, Error> {
        let network =
            SelectedNetwork { products, ..SelectedNetwork::new(edges, Termination::Given) };
        let mut held_out_nats = None;
        if self.options.held_out {
            let curve = self.cross_validate(0, &|statistics, test_values| {
                let input = FitInput {
                    network: &network,
                    variable_names: self.context.variable_names,
                    sample_count: None,
                    options: self.options,
                    monitor: &CancellationOnly(self.monitor),
                };
                Ok(vec![statistics.score_given_network(input, test_values)?].into())
            })?;
            held_out_nats = curve.map(|curve| curve.held_out_nats[0]);
        }
        Ok(SelectedNetwork {
            products: network.products,
            ..SelectedNetwork::from_given_edges(network.edges, held_out_nats, &self.context)
        })
    }

    /// Selects from an explicit list of all candidates.
    fn select_subset(&self) -> Result<SelectedNetwork, Error> {
        let Self { statistics, options, monitor, .. } = *self;
        let decomposable = statistics.as_decomposable();
        let candidates =
            CandidateSet::new(&self.context, |variable| decomposable.is_varying(variable))?;
        let SubsetObjective { objective, required_nats } =
            statistics.create_subset_objective(&candidates, options, monitor)?;
        candidates.select_network(&objective, required_nats, monitor, || {
            if options.graph != Graph::Free || !statistics.prefers_subset_search(options) {
                return self.cross_validate_greedy();
            }
            self.cross_validate(0, &|statistics, test_values| {
                let objective =
                    statistics.create_subset_objective(&candidates, options, monitor)?.objective;
                let scorer = Family::Statistics::create_subset_scorer(&objective, test_values)?;
                Ok(candidates.compute_fold_curve(&objective, monitor, scorer))
            })
        })
    }

    /// Grows a thin or free network. If a free one reaches its mixing limit, an exact thin search
    /// may replace it.
    fn grow_with_fallback(&self) -> Result<Selection<Growth<'a, 'data, Family>>, Error> {
        let free = self.grow_network()?;
        let options = self.options;
        let needs_fallback = options.graph == Graph::Free
            && free.network.termination == Termination::MixingLimit
            && options.settings.require.is_empty()
            && options.engine != Some(Engine::MonteCarlo);
        let (true, Some(width), Some(values)) =
            (needs_fallback, self.statistics.select_fallback_width(), self.values)
        else {
            return Ok(free);
        };

        let max_edges = KTree::max_edges(self.context.variable_count(), width);
        let fixed_size = self.context.fixed_size.map(|size| size.min(max_edges));
        let mut thin_options = ResolvedOptions { graph: Graph::Thin, ..options.clone() };
        thin_options.settings.width = Some(width);
        thin_options.settings.edges = fixed_size.map(Size::Edges).or(options.settings.edges);
        let thin_searcher = Searcher::<Family> {
            options: &thin_options,
            context: SearchContext {
                max_treewidth: Some(width),
                fixed_size,
                ..self.context.clone()
            },
            search_bytes: Family::estimate_search_bytes(values, &thin_options)?,
            statistics: self.statistics,
            values: self.values,
            monitor: self.monitor,
        };
        let mut thin = thin_searcher.grow_network()?;
        let score = |network| thin_searcher.context.score_network(network);
        if thin.network.termination == Termination::Interrupted
            || score(&thin.network) <= score(&free.network)
        {
            return Ok(free);
        }
        if self.context.criterion.is_none()
            && self.context.fixed_size != Some(thin.network.edges.len())
        {
            thin.network.termination = Termination::MixingLimit;
        }
        thin.warning =
            Some(FitWarning::ThinFallback { edge_count: free.network.edges.len(), width });
        Ok(thin)
    }

    fn grow_network(&self) -> Result<Selection<Growth<'a, 'data, Family>>, Error> {
        let Self { statistics, options, ref context, monitor, .. } = *self;
        monitor.begin_stage("preparing the search", context.variable_count() as u64);
        let k_tree = self.build_k_tree(statistics, monitor)?;
        let empty_model = statistics.create_growth(k_tree.as_ref(), options, monitor)?;
        let grown = growth::select_network(empty_model, context, k_tree.as_ref(), monitor, || {
            self.cross_validate_greedy()
        })?;
        Ok(Selection { network: grown.network, warm_start: Some(grown.warm_start), warning: None })
    }

    /// Builds the candidate edges of a thin search. A free search has none.
    fn build_k_tree(
        &self,
        statistics: &dyn PairStatistics,
        monitor: &dyn Monitor,
    ) -> Result<Option<KTree>, FitError> {
        if self.options.graph != Graph::Thin {
            return Ok(None);
        }
        let rows = statistics
            .create_correlation_rows()
            .ok_or(FitError::UnsupportedSearch { graph: Graph::Thin })?;
        Ok(self.context.build_k_tree(|| BoxedRows(rows), monitor))
    }

    /// Repeats the greedy search of the class in each fold.
    fn cross_validate_greedy(&self) -> Result<Option<HeldOutCurve>, Error> {
        let Self { options, ref context, monitor, .. } = *self;
        if let Some(graph) = options.graph.to_chordal() {
            let work = estimate_search_work(context.variable_count(), graph);
            return self.cross_validate(work, &|statistics, test_values| {
                let scorer = statistics.create_step_scorer(test_values)?;
                let decomposable = statistics.as_decomposable();
                Ok(chordal::compute_fold_curve(decomposable, graph, context, monitor, scorer)?)
            });
        }
        self.cross_validate(0, &|statistics, test_values| {
            let k_tree = self.build_k_tree(statistics, &CancellationOnly(monitor))?;
            let empty_model = statistics.create_growth(k_tree.as_ref(), options, monitor)?;
            let scorer = statistics.create_growth_scorer(test_values)?;
            Ok(growth::compute_fold_curve(empty_model, context, k_tree.as_ref(), monitor, scorer))
        })
    }

    /// Averages `compute_curve` over the folds. Each fold reports `work` units of progress.
    fn cross_validate(
        &self,
        work: u64,
        compute_curve: &FoldFunction<Family>,
    ) -> Result<Option<HeldOutCurve>, Error> {
        let values = self.values.ok_or(FitError::NoSamplesToHoldOut)?;
        // A thin search uses one thread, so its folds run in parallel if memory is ample.
        let has_ample_memory = self.options.graph == Graph::Thin
            && check_memory(THIN_FOLD_MEMORY_FACTOR * self.search_bytes).is_ok();
        let bytes = if has_ample_memory { 0.0 } else { self.search_bytes };
        let folds = self.context.split_folds();
        cross_validate(&folds, FoldCost { work, bytes }, self.monitor, |fold| {
            let training_values = values.select_rows(&fold.train);
            let statistics = Family::compute_fold_statistics(&training_values, self.options)?;
            compute_curve(&statistics, &values.select_rows(&fold.test))
        })
    }
}

/// Computes one fold's curve from its training statistics and its test values.
type FoldFunction<'a, Family> = dyn for<'data> Fn(
        &<Family as NetworkFamily>::Statistics<'data>,
        &Values,
    ) -> Result<FoldCurve, Error>
    + Sync
    + 'a;

/// Passes boxed correlations to a strategy that takes them by value.
struct BoxedRows<'a>(Box<dyn CorrelationRows + 'a>);

impl CorrelationRows for BoxedRows<'_> {
    fn get_varying_mask(&self) -> Vec<bool> {
        self.0.get_varying_mask()
    }

    fn fill_correlations(&self, variable: Variable, row: &mut [f32]) {
        self.0.fill_correlations(variable, row);
    }

    fn ridge(&self) -> f32 {
        self.0.ridge()
    }
}
