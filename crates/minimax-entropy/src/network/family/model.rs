//! What the queries of a saved network need from its family.

use std::any::Any;
use std::fmt::Debug;

use maxent_core::{Dataset, Edge, Monitor, RealSamples, Values};
use minimax_report::{Figure, Section};

use super::info::FamilyInfo;
use crate::diagnostics::{Error, Warning};
use crate::job::{RowFunction, ToJson};
use crate::network::options::Settings;
use crate::network::records::{EdgeRecord, ProductRecord, VariableRecord};
use crate::transform::match_variables;

/// The name of the job that fits networks.
pub(in crate::network) const JOB_NAME: &str = "fit";

/// The parts of a model that every family has, as its [`NetworkModel`] sees them.
#[derive(Clone, Copy, Debug)]
pub struct NetworkView<'a> {
    /// The family.
    pub family: &'static FamilyInfo,
    /// The options of the fit.
    pub settings: &'a Settings,
    /// The variables.
    pub variables: &'a [VariableRecord],
    /// The edges.
    pub edges: &'a [EdgeRecord],
    /// The products of more than two variables.
    pub products: &'a [ProductRecord],
}

impl NetworkView<'_> {
    /// Lists the names of the variables.
    pub fn list_names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    /// Lists the edges, without their couplings.
    pub fn list_edges(&self) -> Vec<Edge> {
        self.edges.iter().map(EdgeRecord::to_edge).collect()
    }

    /// Lists the couplings of the edges.
    pub fn list_couplings(&self) -> Vec<f64> {
        self.edges.iter().map(|edge| edge.coupling).collect()
    }

    pub(in crate::network) fn make_unsupported_error(&self, operation: &str) -> Error {
        Error::Unsupported { family: self.family.name, job: JOB_NAME, operation: operation.into() }
    }
}

/// The mean log-likelihood of some samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogLikelihood {
    /// The mean of ln P.
    pub mean_nats: f64,
    /// Its standard error from a sampled ln Z: 0 if that is exact, and `None` if it is unknown.
    pub error_nats: Option<f64>,
}

/// What a family needs for its own sections of a report.
#[derive(Clone, Copy)]
pub struct ReportInput<'a> {
    /// The data, aligned to the model.
    pub values: &'a Values,
    /// The variance of a difference between model and data, relative to that of one sample.
    pub noise_variance: f64,
    /// The seed of every random draw.
    pub seed: u64,
    /// Receives progress, and can cancel the work.
    pub monitor: &'a dyn Monitor,
}

/// A family's own parameters of a fitted network, and the queries that depend on the family.
///
/// Its serialised fields become keys of the model file. Each method gets the shared parts of the
/// model as `network`, and appends to `warnings` what the user should know about its result.
pub trait NetworkModel: Any + Debug + Send + Sync + ToJson {
    /// The logarithm of the partition function.
    fn ln_z(&self) -> f64;

    /// Computes the mean log-likelihood of `data`, whose variables may be in any order.
    ///
    /// # Errors
    ///
    /// Fails if the data does not match the model, or if the parameters are invalid.
    fn compute_log_likelihood(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<LogLikelihood, Error>;

    /// Validates a model that was read from a file, after the shared parts have been validated.
    ///
    /// # Errors
    ///
    /// Fails if the parameters do not define a distribution.
    fn validate(&self, _network: NetworkView) -> Result<(), Error> {
        Ok(())
    }

    /// Returns the family's warnings that apply to every use of the model.
    fn collect_warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// Returns the values of `data` as the model's training data had them. The default only
    /// reorders the variables.
    ///
    /// # Errors
    ///
    /// Fails if the data does not match the model.
    fn align_data(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<Values, Error> {
        Ok(data.values().select_variables(&match_variables(&network.list_names(), data, warnings)?))
    }

    /// Draws `sample_count` samples, in the coding of the training data.
    ///
    /// # Errors
    ///
    /// Fails if they do not fit in memory. The default always fails.
    fn draw_samples(
        &self,
        network: NetworkView,
        _sample_count: usize,
        _seed: u64,
        _warnings: &mut Vec<Warning>,
    ) -> Result<Values, Error> {
        Err(network.make_unsupported_error("sample"))
    }

    /// Predicts each variable of each sample of `data` from the sample's other variables.
    ///
    /// # Errors
    ///
    /// Fails if the data does not match the model. The default always fails.
    fn predict_conditionals(
        &self,
        network: NetworkView,
        _data: &Dataset,
        _warnings: &mut Vec<Warning>,
    ) -> Result<RealSamples, Error> {
        Err(network.make_unsupported_error("predict"))
    }

    /// Returns a function that gives one variable's Pearson correlations with all, under the model.
    ///
    /// # Errors
    ///
    /// Fails if the model cannot be solved. The default always fails.
    fn create_correlation_rows(
        &self,
        network: NetworkView,
        _warnings: &mut Vec<Warning>,
        _monitor: &dyn Monitor,
    ) -> Result<RowFunction<'static>, Error> {
        Err(network.make_unsupported_error("predict"))
    }

    /// Computes a unitless weight for each edge, for a family whose couplings have units. Such a
    /// family names the weight in [`FamilyInfo::edge_weight`]. The default is the couplings.
    ///
    /// # Errors
    ///
    /// Fails if the parameters are invalid.
    fn compute_edge_weights(&self, network: NetworkView) -> Result<Vec<f64>, Error> {
        Ok(network.list_couplings())
    }

    /// Returns the entry of `variable` on the diagonal of the coupling matrix. A report divides
    /// couplings by the square roots of these. Default: `None`, which is exported as 0.
    fn get_diagonal_coupling(&self, _variable: &VariableRecord) -> Option<f64> {
        None
    }

    /// Creates the family's own figure for the report's section on correlations, from functions
    /// that give a variable's measured and predicted correlations. Default: none.
    fn create_correlation_figure(
        &self,
        _network: NetworkView,
        _measure_row: &dyn Fn(usize) -> Vec<f64>,
        _predict_row: &dyn Fn(usize) -> Vec<f64>,
    ) -> Option<Figure> {
        None
    }

    /// Creates the family's own sections of a report. Default: none.
    ///
    /// # Errors
    ///
    /// Fails if the model cannot be solved or sampled.
    fn create_report_sections(
        &self,
        _network: NetworkView,
        _input: ReportInput,
        _warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Section>, Error> {
        Ok(Vec::new())
    }
}
