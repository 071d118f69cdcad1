//! A fitted network of any family.

use std::any::Any;
use std::sync::Arc;

use super::family::{FamilyInfo, NetworkModel, NetworkView};
use super::handle::FamilyHandle;
use super::options::{FitOptions, Settings};
use super::records::{Bootstrap, EdgeRecord, ProductRecord, VariableRecord};
use super::warnings::FitWarning;
use crate::diagnostics::{CommonWarning, Warning};
use crate::job::StopReason;

/// A fitted network, in the data's own coding and units.
///
/// Ising: ln P = Σ field·x + Σ coupling·x·x − ln Z. Gaussian, with d = x − mean:
/// ln P = −½ Σ precision·d² − Σ coupling·d·d − ln Z.
#[derive(Clone, Debug)]
pub struct Model {
    /// The options that affected the result.
    pub settings: Settings,
    /// The number of samples that it was fitted to; `None` for a matrix that came without it.
    pub sample_count: Option<usize>,
    /// Why the fit stopped.
    pub stop_reason: StopReason,
    /// The variables, isolated ones included.
    pub variables: Vec<VariableRecord>,
    /// The edges, each once.
    pub edges: Vec<EdgeRecord>,
    /// The products of more than two variables, which add coupling·x·x·x… to ln P.
    pub products: Vec<ProductRecord>,
    /// The stability of the edges, if that was measured.
    pub bootstrap: Option<Bootstrap>,
    pub(super) family: FamilyHandle,
    pub(super) parameters: Arc<dyn NetworkModel>,
}

impl Model {
    /// The model's family.
    pub fn family(&self) -> &'static FamilyInfo {
        self.family.info
    }

    /// The logarithm of the partition function.
    pub fn ln_z(&self) -> f64 {
        self.parameters.ln_z()
    }

    /// Returns the family's own parameters, if they have the type `Parameters`.
    pub fn downcast_parameters<Parameters: NetworkModel>(&self) -> Option<&Parameters> {
        (&*self.parameters as &dyn Any).downcast_ref()
    }

    /// Returns the parts of the model that every family has.
    pub fn as_view(&self) -> NetworkView<'_> {
        NetworkView {
            family: self.family.info,
            settings: &self.settings,
            variables: &self.variables,
            edges: &self.edges,
            products: &self.products,
        }
    }

    /// Lists the names of the variables.
    pub fn list_names(&self) -> Vec<String> {
        self.as_view().list_names()
    }

    /// Returns the warnings that apply to every use of the model.
    pub fn collect_warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        match self.stop_reason {
            StopReason::NotConverged => warnings.push(FitWarning::NotConverged.into()),
            StopReason::Interrupted => warnings.push(CommonWarning::IncompleteModel.into()),
            _ => {}
        }
        warnings.extend(self.parameters.collect_warnings());
        if self.settings.engine.is_approximate() {
            warnings.push(FitWarning::ApproximateModel.into());
        }
        warnings
    }

    /// Returns the options that repeat the fit, without its bootstrap.
    pub fn to_fit_options(&self) -> FitOptions {
        let settings = &self.settings;
        FitOptions {
            model: Some(self.family.info.name.into()),
            graph: settings.graph,
            width: settings.width,
            order: settings.order,
            edge_list: settings.graph.is_none().then(|| self.as_view().list_edges()),
            require: settings.require.clone(),
            forbid: settings.forbid.clone(),
            covariance: settings.covariance,
            samples: if settings.covariance { self.sample_count } else { None },
            edges: settings.edges.unwrap_or_default(),
            criterion: settings.criterion,
            search: settings.search.unwrap_or_default(),
            time_limit: settings.time_limit,
            // Another network may be exactly solvable where this one was not, or the reverse.
            engine: settings.engine.is_approximate().then_some(settings.engine),
            pseudocount: settings.pseudocount,
            seed: settings.seed,
            reading: settings.reading.clone(),
            ..FitOptions::default()
        }
    }

    /// Returns the options that repeat the search on other data, up to the model's own size.
    pub(super) fn to_fixed_size_options(&self) -> FitOptions {
        self.to_fit_options().with_fixed_size(self.edges.len() + self.products.len())
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.family.info.name == other.family.info.name
            && self.settings == other.settings
            && self.sample_count == other.sample_count
            && self.stop_reason == other.stop_reason
            && self.variables == other.variables
            && self.edges == other.edges
            && self.products == other.products
            && self.bootstrap == other.bootstrap
            && self.parameters.to_json_object() == other.parameters.to_json_object()
    }
}
