//! What the searches need from a family: gains, refits, held-out scores and the final fit.

use std::sync::Arc;

use maxent_core::{
    CorrelationRows, Decomposable, Edge, Growable, Monitor, Selectable, Subset, Values,
};
use minimax_select::network::{CandidateSet, SelectedNetwork};
use minimax_select::{KTree, Step};

use super::model::NetworkModel;
use crate::diagnostics::{Error, Warning};
use crate::job::StopReason;
use crate::network::error::FitError;
use crate::network::options::{Engine, ResolvedOptions};

/// The pairwise statistics of some samples: the object-safe part of [`NetworkStatistics`].
pub trait PairStatistics: Sync {
    /// Returns the exact gains from which trees and GSP networks are selected.
    fn as_decomposable(&self) -> &dyn Decomposable;

    /// Returns the Pearson correlations, which thin searches and some sections of a report need.
    fn create_correlation_rows(&self) -> Option<Box<dyn CorrelationRows + '_>> {
        None
    }
}

/// The statistics of some samples, from which a family selects and fits a network.
///
/// A scorer returns held-out information: the mean log-likelihood of the test samples, in nats,
/// less that under the independent model.
pub trait NetworkStatistics: PairStatistics {
    /// A fitted network that can gain and lose edges, or [`super::Unsupported`].
    type Growth<'a>: Growable
    where
        Self: 'a;

    /// The exact information of any subset of candidates, or [`super::Unsupported`].
    type Subsets<'a>: Selectable
    where
        Self: 'a;

    /// Fits the model of the selected network. `warm_start` is the last fit of a thin or free
    /// search, and has at least the network's edges.
    ///
    /// # Errors
    ///
    /// Fails if the network has no maximum entropy model, or if the fit exceeds a limit.
    fn fit_network<'a>(
        &'a self,
        input: FitInput,
        warm_start: Option<Self::Growth<'a>>,
    ) -> Result<NetworkFit, Error>;

    /// Returns a function that gives what one step of a tree or GSP search adds to the held-out
    /// information on `test_values`.
    ///
    /// # Errors
    ///
    /// Fails if the test values are invalid for the family.
    fn create_step_scorer<'a>(
        &'a self,
        test_values: &'a Values,
    ) -> Result<impl Fn(&Step) -> f64 + Sync + 'a, Error>;

    /// The number of parameters of an edge, which the MDL and BIC penalties count. Default: 1.
    fn count_edge_parameters(&self) -> usize {
        1
    }

    /// Lists the edges that have no fit, which every search excludes. Default: none.
    fn list_infeasible_edges(&self) -> Vec<Edge> {
        Vec::new()
    }

    /// Fits a given network, and returns its held-out information on `test_values`.
    ///
    /// # Errors
    ///
    /// Fails if the fit does. The default always fails.
    fn score_given_network(&self, _input: FitInput, _test_values: &Values) -> Result<f64, Error> {
        Err(FitError::UnsupportedHeldOut.into())
    }

    /// Returns the model with no edges from which a free search grows, or a thin search if the
    /// candidates are limited to `k_tree`.
    ///
    /// # Errors
    ///
    /// Fails if the search exceeds a limit. The default always fails.
    fn create_growth<'a>(
        &'a self,
        _k_tree: Option<&KTree>,
        options: &ResolvedOptions,
        _monitor: &'a dyn Monitor,
    ) -> Result<Self::Growth<'a>, Error> {
        Err(FitError::UnsupportedSearch { graph: options.graph }.into())
    }

    /// Returns a function that gives the held-out information of a grown network on `test_values`.
    /// A family that implements [`Self::create_growth`] implements this too.
    ///
    /// # Errors
    ///
    /// Fails if the test values are invalid for the family. The default always fails.
    fn create_growth_scorer<'a>(
        &'a self,
        _test_values: &'a Values,
    ) -> Result<impl Fn(&Self::Growth<'a>) -> f64 + 'a, Error> {
        Err::<fn(&Self::Growth<'a>) -> f64, _>(FitError::UnsupportedHeldOut.into())
    }

    /// Returns the treewidth of the thin search to try when a free search reaches its mixing
    /// limit. Default: none.
    fn select_fallback_width(&self) -> Option<usize> {
        None
    }

    /// Returns the objective over subsets of `candidates`, for an exact or a certified search.
    ///
    /// # Errors
    ///
    /// Fails if the required edges have no fit. The default always fails.
    fn create_subset_objective<'a>(
        &'a self,
        _candidates: &CandidateSet,
        options: &ResolvedOptions,
        _monitor: &'a dyn Monitor,
    ) -> Result<SubsetObjective<Self::Subsets<'a>>, Error> {
        Err(FitError::UnsupportedSearch { graph: options.graph }.into())
    }

    /// Returns whether a thin or free search should use the subset objective instead of growth.
    /// Default: false.
    fn prefers_subset_search(&self, _options: &ResolvedOptions) -> bool {
        false
    }

    /// Returns a function that gives the held-out information of a subset on `test_values`. A
    /// family that implements [`Self::prefers_subset_search`] implements this too.
    ///
    /// # Errors
    ///
    /// Fails if the test values are invalid for the family. The default always fails.
    fn create_subset_scorer<'a: 'b, 'b>(
        _objective: &'b Self::Subsets<'a>,
        _test_values: &'b Values,
    ) -> Result<SubsetScorer<'b, Self::Subsets<'a>>, Error>
    where
        Self: 'a,
    {
        Err(FitError::UnsupportedHeldOut.into())
    }
}

/// Gives the held-out information of a subset that `Objective` has fitted.
pub type SubsetScorer<'a, Objective> =
    Box<dyn Fn(&Subset<<Objective as Selectable>::Fit>) -> f64 + 'a>;

/// The objective of a subset search.
#[derive(Clone, Debug)]
pub struct SubsetObjective<Objective> {
    /// The information of any subset of the candidates, on top of the required edges.
    pub objective: Objective,
    /// The information of the required edges alone.
    pub required_nats: f64,
}

/// What a family needs for the fit of one network.
#[derive(Clone, Copy)]
pub struct FitInput<'a> {
    /// The network.
    pub network: &'a SelectedNetwork,
    /// The names of the variables, for warnings.
    pub variable_names: &'a [String],
    /// The number of samples; `None` for a matrix that came without it.
    pub sample_count: Option<usize>,
    /// The options.
    pub options: &'a ResolvedOptions,
    /// Receives progress, and can cancel the fit.
    pub monitor: &'a dyn Monitor,
}

/// The final fit of a network, in the data's own coding and units.
#[derive(Clone, Debug)]
pub struct NetworkFit {
    /// The family's own parameters.
    pub parameters: Arc<dyn NetworkModel>,
    /// Each variable's mean in the data.
    pub means: Vec<f64>,
    /// Each variable's [`crate::network::VariableRecord::parameter`].
    pub variable_parameters: Vec<Option<f64>>,
    /// The coupling of each edge of the network, and then of each product.
    pub couplings: Vec<f64>,
    /// The entropy of the model with no edges.
    pub independent_entropy_nats: f64,
    /// The reduction in entropy that the edges give.
    pub information_nats: f64,
    /// How accurate the fit is. The default describes an exact, converged fit.
    pub diagnostics: FitDiagnostics,
}

/// The accuracy of a [`NetworkFit`], and what limits it.
#[derive(Clone, Debug)]
pub struct FitDiagnostics {
    /// The engine that was used.
    pub engine: Engine,
    /// The standard error of the entropy: 0 if it is exact, and `None` for an approximation.
    pub entropy_error_nats: Option<f64>,
    /// The information of the complete network, if that is known and finite.
    pub total_information_nats: Option<f64>,
    /// The largest absolute error of a constrained moment.
    pub max_constraint_error: f64,
    /// For an inexact fit, the RMS error of the moments, in standard errors of the data.
    pub rms_constraint_error: Option<f64>,
    /// Why the fit does not satisfy its constraints, if it does not.
    pub failure: Option<StopReason>,
    /// Whether some variables are functions of others, so that some networks have no fit.
    pub is_rank_deficient: bool,
    /// The family's warnings about the data and the fit.
    pub warnings: Vec<Warning>,
}

impl Default for FitDiagnostics {
    fn default() -> Self {
        Self {
            engine: Engine::Exact,
            entropy_error_nats: Some(0.0),
            total_information_nats: None,
            max_constraint_error: 0.0,
            rms_constraint_error: None,
            failure: None,
            is_rank_deficient: false,
            warnings: Vec::new(),
        }
    }
}
