//! The searches and the final fit of an Ising model, in terms of its engine.

use std::sync::Arc;

use maxent_core::{
    BinarySamples, Coding, CorrelationRows, Decomposable, Growable, Monitor, Values,
};
use maxent_ising::{GrowingNetwork, Moments, PairCorrelations, ProductSubsetObjective, Terms};
use minimax_select::network::CandidateSet;
use minimax_select::{KTree, Search, Step};

use super::engine::run_engine;
use super::limits::{MAX_DEFAULT_EXACT_CELLS, MAX_EXACT_SEARCH_VARIABLES};
use super::model::IsingParameters;
use crate::diagnostics::{DataError, Error};
use crate::network::family::{
    FitInput, NetworkFit, NetworkStatistics, PairStatistics, SubsetObjective, SubsetScorer,
};
use crate::network::options::{Engine, Graph, ResolvedOptions};
use crate::network::warnings::FitWarning;

/// The maximum treewidth of the thin search that replaces a free one.
const MAX_FALLBACK_WIDTH: usize = 10;

/// The smoothed moments of some binary data, from which an Ising model is selected and fitted.
pub struct IsingStatistics<'data> {
    pub(super) moments: Moments<'data>,
    pub(super) coding: Coding,
}

fn get_binary_samples(values: &Values) -> Result<&BinarySamples, DataError> {
    match values {
        Values::Binary(samples, _) => Ok(samples),
        Values::Real(_) => Err(DataError::NotBinary),
    }
}

impl PairStatistics for IsingStatistics<'_> {
    fn as_decomposable(&self) -> &dyn Decomposable {
        &self.moments
    }

    fn create_correlation_rows(&self) -> Option<Box<dyn CorrelationRows + '_>> {
        Some(Box::new(PairCorrelations::new(&self.moments)))
    }
}

impl NetworkStatistics for IsingStatistics<'_> {
    type Growth<'a>
        = GrowingNetwork<'a>
    where
        Self: 'a;

    type Subsets<'a>
        = ProductSubsetObjective<'a>
    where
        Self: 'a;

    fn fit_network<'a>(
        &'a self,
        input: FitInput,
        warm_start: Option<GrowingNetwork<'a>>,
    ) -> Result<NetworkFit, Error> {
        let Self { ref moments, coding } = *self;
        let network = input.network;
        // A search that went past the selected size ended with the parameters of another network.
        let warm_start = warm_start
            .filter(|grown| grown.edges().len() == network.edges.len())
            .map(|grown| grown.to_model())
            .transpose()?;
        let (fit, duplicates) = rayon::join(
            || run_engine(moments, input, warm_start.as_ref()),
            || moments.find_duplicate_variables(),
        );
        let mut fit = fit?;
        if let Some(warning) = FitWarning::for_duplicates(&duplicates, input.variable_names) {
            fit.diagnostics.warnings.insert(0, warning.into());
        }

        let independent_entropy_nats = moments.independent_entropy_nats();
        let entropy_difference = independent_entropy_nats - fit.entropy.nats();
        let information_nats = match fit.diagnostics.engine {
            Engine::Exact if network.edges.is_empty() => 0.0,
            Engine::Exact => entropy_difference.clamp(0.0, independent_entropy_nats),
            _ => entropy_difference,
        };
        let coded = fit.model.coded(coding);
        Ok(NetworkFit {
            parameters: Arc::new(IsingParameters {
                is_on_boundary: fit.is_on_boundary,
                coding,
                ln_z: fit.ln_z + coded.ln_z_shift,
                ln_z_error: fit.ln_z_error,
                elimination_order: network.elimination_order.clone(),
            }),
            means: moments.iter_empirical_means().map(|mean| coding.compute_mean(mean)).collect(),
            variable_parameters: coded.fields.into_iter().map(Some).collect(),
            couplings: coded.couplings,
            independent_entropy_nats,
            information_nats,
            diagnostics: fit.diagnostics,
        })
    }

    fn create_step_scorer<'a>(
        &'a self,
        test_values: &'a Values,
    ) -> Result<impl Fn(&Step) -> f64 + Sync + 'a, Error> {
        let test_samples = get_binary_samples(test_values)?;
        Ok(|step: &Step| self.moments.compute_held_out_gain(step.edge, step.apex, test_samples))
    }

    fn score_given_network(&self, input: FitInput, test_values: &Values) -> Result<f64, Error> {
        let test_samples = get_binary_samples(test_values)?;
        let fit = run_engine(&self.moments, input, None)?;
        let independent_model = maxent_ising::fit(&self.moments, &[], input.monitor)?.exact_model;
        let independent_nats = independent_model.compute_mean_log_likelihood(test_samples)?;
        Ok(fit.model.compute_mean_energy(test_samples)? - fit.ln_z - independent_nats)
    }

    fn create_growth<'a>(
        &'a self,
        k_tree: Option<&KTree>,
        options: &ResolvedOptions,
        monitor: &'a dyn Monitor,
    ) -> Result<GrowingNetwork<'a>, Error> {
        let Some(KTree { edges, elimination_order }) = k_tree.cloned() else {
            return Ok(GrowingNetwork::new_sampled(&self.moments, options.settings.seed, monitor)?);
        };
        let candidates = Terms { edges, products: Vec::new(), elimination_order };
        Ok(GrowingNetwork::new_thin(&self.moments, &candidates, monitor)?)
    }

    fn create_growth_scorer<'a>(
        &'a self,
        test_values: &'a Values,
    ) -> Result<impl Fn(&GrowingNetwork<'a>) -> f64 + 'a, Error> {
        let test_samples = get_binary_samples(test_values)?;
        Ok(|network: &GrowingNetwork<'a>| {
            network.compute_held_out_information(test_samples).unwrap_or(f64::NAN)
        })
    }

    fn select_fallback_width(&self) -> Option<usize> {
        let cells_per_variable = (MAX_DEFAULT_EXACT_CELLS / self.moments.variable_count()).max(16);
        Some((cells_per_variable.ilog2() as usize - 1).min(MAX_FALLBACK_WIDTH))
    }

    fn create_subset_objective<'a>(
        &'a self,
        candidates: &CandidateSet,
        _options: &ResolvedOptions,
        monitor: &'a dyn Monitor,
    ) -> Result<SubsetObjective<ProductSubsetObjective<'a>>, Error> {
        let objective = ProductSubsetObjective::new(
            &self.moments,
            candidates.required(),
            candidates.candidates(),
            monitor,
        )?;
        Ok(SubsetObjective { required_nats: objective.required_information_nats(), objective })
    }

    fn prefers_subset_search(&self, options: &ResolvedOptions) -> bool {
        let is_small = self.moments.variable_count() <= MAX_EXACT_SEARCH_VARIABLES;
        options.order() > 2
            || (is_small && (options.graph == Graph::Free || options.search() == Search::Refine))
    }

    fn create_subset_scorer<'a: 'b, 'b>(
        objective: &'b ProductSubsetObjective<'a>,
        test_values: &'b Values,
    ) -> Result<SubsetScorer<'b, ProductSubsetObjective<'a>>, Error>
    where
        Self: 'a,
    {
        Ok(Box::new(objective.create_held_out_scorer(get_binary_samples(test_values)?)?))
    }
}
