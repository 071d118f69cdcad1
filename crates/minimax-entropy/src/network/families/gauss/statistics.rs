//! The searches and the final fit of a Gaussian, in terms of its engine.

use std::borrow::Cow;
use std::sync::Arc;

use maxent_core::{
    Accuracy, CorrelationRows, Decomposable, Edge, Growable, Monitor, RealSamples, Values,
};
use maxent_gauss::{Correlations, HeldOutScorer, MaxDetCompletion};
use minimax_select::network::CandidateSet;
use minimax_select::subsets::EdgeChoice;
use minimax_select::{KTree, SelectionError, Step};

use super::diagnostics::GaussWarning;
use super::model::GaussParameters;
use super::screening::{find_nearly_binary, find_outlier};
use crate::diagnostics::{Error, Warning};
use crate::job::StopReason;
use crate::network::family::{
    FitDiagnostics, FitInput, NetworkFit, NetworkStatistics, PairStatistics, SubsetObjective,
};
use crate::network::options::ResolvedOptions;
use crate::network::warnings::{FitWarning, select_names};

/// The correlations of some data, from which a Gaussian is selected and fitted.
pub struct GaussStatistics<'data> {
    pub(super) correlations: Correlations,
    /// The samples, if they are to be screened for outliers.
    pub(super) samples: Option<Cow<'data, RealSamples>>,
    /// The means, if they are known and `correlations` came from a matrix.
    pub(super) means: Option<&'data [f64]>,
}

impl GaussStatistics<'_> {
    pub(super) fn new(correlations: Correlations) -> Self {
        Self { correlations, samples: None, means: None }
    }

    fn create_scorer(&self, test_values: &Values) -> Result<HeldOutScorer<'_>, Error> {
        Ok(HeldOutScorer::new(&self.correlations, &test_values.to_real())?)
    }

    fn collect_warnings(&self, input: FitInput, dependent_variables: &[usize]) -> Vec<Warning> {
        let names = input.variable_names;
        let mut warnings: Vec<Warning> = Vec::new();
        if let Some(samples) = &self.samples {
            if input.options.is_family_inferred {
                warnings.extend(find_nearly_binary(samples, names).map(Warning::from));
            }
            warnings.extend(find_outlier(samples, names).map(Warning::from));
        }
        if !dependent_variables.is_empty() {
            let variable_count =
                (0..names.len()).filter(|&variable| self.correlations.is_varying(variable)).count();
            let rank = variable_count - dependent_variables.len();
            warnings.push(Warning::from(match input.sample_count {
                Some(sample_count) if rank + 1 >= sample_count => {
                    GaussWarning::TooFewSamples { variable_count, rank, sample_count }
                }
                _ => GaussWarning::DependentVariables {
                    variable_count,
                    names: select_names(dependent_variables, names),
                },
            }));
        }
        let duplicates: Vec<Vec<usize>> =
            self.list_infeasible_edges().iter().map(|edge| edge.ends().into()).collect();
        warnings.extend(FitWarning::for_duplicates(&duplicates, names).map(Warning::from));
        warnings
    }
}

impl PairStatistics for GaussStatistics<'_> {
    fn as_decomposable(&self) -> &dyn Decomposable {
        &self.correlations
    }

    fn create_correlation_rows(&self) -> Option<Box<dyn CorrelationRows + '_>> {
        Some(Box::new(&self.correlations))
    }
}

impl NetworkStatistics for GaussStatistics<'_> {
    type Growth<'a>
        = MaxDetCompletion<'a>
    where
        Self: 'a;

    type Subsets<'a>
        = EdgeChoice<MaxDetCompletion<'a>>
    where
        Self: 'a;

    fn fit_network<'a>(
        &'a self,
        input: FitInput,
        warm_start: Option<MaxDetCompletion<'a>>,
    ) -> Result<NetworkFit, Error> {
        let edges = &input.network.edges;
        let run_fit = || match warm_start {
            Some(completion) => completion.into_fit(edges, input.monitor),
            None => maxent_gauss::fit(&self.correlations, edges, input.monitor),
        };
        let (fit, rank) = rayon::join(run_fit, || self.correlations.analyze_rank());
        let fit = fit?;
        let failure = match fit.converged {
            true => None,
            false if input.monitor.should_stop() => Some(StopReason::Interrupted),
            false => Some(StopReason::NotConverged),
        };
        Ok(NetworkFit {
            parameters: Arc::new(GaussParameters::new(fit.ln_z)),
            means: self.means.unwrap_or(fit.model.means()).into(),
            variable_parameters: fit.model.precisions().into(),
            couplings: fit.model.couplings().into(),
            independent_entropy_nats: self.correlations.compute_independent_entropy_nats(),
            information_nats: fit.information_nats,
            diagnostics: FitDiagnostics {
                total_information_nats: rank.total_information_nats,
                max_constraint_error: fit.max_constraint_error,
                failure,
                is_rank_deficient: !rank.dependent_variables.is_empty(),
                warnings: self.collect_warnings(input, &rank.dependent_variables),
                ..FitDiagnostics::default()
            },
        })
    }

    fn create_step_scorer<'a>(
        &'a self,
        test_values: &'a Values,
    ) -> Result<impl Fn(&Step) -> f64 + Sync + 'a, Error> {
        let scorer = self.create_scorer(test_values)?;
        Ok(move |step: &Step| scorer.score_edge(step.edge, step.apex))
    }

    fn list_infeasible_edges(&self) -> Vec<Edge> {
        self.correlations.find_collinear_pairs()
    }

    fn score_given_network(&self, input: FitInput, test_values: &Values) -> Result<f64, Error> {
        // A variable may be constant in a fold, though not in the whole data.
        let is_feasible = |edge: &Edge| {
            edge.ends().iter().all(|&endpoint| self.correlations.is_varying(endpoint))
        };
        let edges: Vec<Edge> = input.network.edges.iter().copied().filter(is_feasible).collect();
        let scorer = self.create_scorer(test_values)?;
        Ok(scorer.score_fit(&maxent_gauss::fit(&self.correlations, &edges, input.monitor)?))
    }

    fn create_growth<'a>(
        &'a self,
        _k_tree: Option<&KTree>,
        _options: &ResolvedOptions,
        _monitor: &'a dyn Monitor,
    ) -> Result<MaxDetCompletion<'a>, Error> {
        Ok(MaxDetCompletion::new(&self.correlations))
    }

    fn create_growth_scorer<'a>(
        &'a self,
        test_values: &'a Values,
    ) -> Result<impl Fn(&MaxDetCompletion<'a>) -> f64 + 'a, Error> {
        let scorer = self.create_scorer(test_values)?;
        Ok(move |completion: &MaxDetCompletion<'a>| scorer.score_completion(completion))
    }

    fn create_subset_objective<'a>(
        &'a self,
        candidates: &CandidateSet,
        _options: &ResolvedOptions,
        _monitor: &'a dyn Monitor,
    ) -> Result<SubsetObjective<Self::Subsets<'a>>, Error> {
        let required: Vec<Edge> =
            candidates.required().iter().map(|pair| Edge::new(pair[0], pair[1])).collect();
        let base = MaxDetCompletion::new(&self.correlations)
            .refit_with_edits(&required, &[], Accuracy::Exact, f64::NEG_INFINITY)
            .map_err(|_| SelectionError::RequiredEdgesInfeasible {
                required_count: required.len(),
            })?;
        let required_nats = base.information_nats();
        Ok(SubsetObjective {
            objective: EdgeChoice::new(base, candidates.to_edges()),
            required_nats,
        })
    }
}
