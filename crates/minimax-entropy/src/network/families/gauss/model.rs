//! The saved parameters of a Gaussian, and its queries.

use std::borrow::Cow;

use maxent_core::{Dataset, Monitor, RealSamples, Values};
use maxent_gauss::GaussianModel;
use minimax_io::check_memory;
use minimax_report::{CorrelationHeatmaps, Figure, MatrixSource};
use serde::{Deserialize, Serialize};

use super::diagnostics::{GaussFamilyError, GaussWarning};
use crate::diagnostics::{Error, Warning};
use crate::job::RowFunction;
use crate::network::family::{LogLikelihood, NetworkModel, NetworkView};
use crate::network::records::VariableRecord;
use crate::transform::{align_real, match_variables};

/// The keys of a Gaussian's model file beside its variables and edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GaussParameters {
    /// Always false. Format 1 has this key in every network.
    boundary: bool,
    /// Always null, likewise.
    #[serde(skip_deserializing)]
    coding: (),
    /// The logarithm of the partition function.
    pub ln_z: f64,
}

impl GaussParameters {
    pub(super) fn new(ln_z: f64) -> Self {
        Self { boundary: false, coding: (), ln_z }
    }

    /// Converts `network` to the engine's model.
    ///
    /// # Errors
    ///
    /// Fails if the parameters are invalid, or if the model's dense matrices do not fit in memory.
    pub fn to_engine_model(&self, network: NetworkView) -> Result<GaussianModel, Error> {
        check_memory(32.0 * (network.variables.len() as f64).powi(2))?;
        let means = network.variables.iter().map(|variable| variable.mean).collect();
        let precisions = network.variables.iter().map(|variable| variable.parameter).collect();
        Ok(GaussianModel::new(means, precisions, network.list_edges(), network.list_couplings())?)
    }
}

fn align_samples<'a>(
    network: NetworkView,
    data: &'a Dataset,
    warnings: &mut Vec<Warning>,
) -> Result<Cow<'a, RealSamples>, Error> {
    if network.settings.covariance {
        warnings.push(GaussWarning::MatrixModel.into());
    }
    align_real(&network.list_names(), data, warnings)
}

/// Reorders the rows and the columns of the covariance matrix `data`.
fn align_matrix(
    network: NetworkView,
    data: &Dataset,
    warnings: &mut Vec<Warning>,
) -> Result<RealSamples, Error> {
    let indices = match_variables(&network.list_names(), data, warnings)?;
    let row_count = data.sample_count();
    let column_count = data.variable_count();
    if row_count != column_count {
        return Err(GaussFamilyError::ExpectedMatrix { row_count, column_count }.into());
    }
    let matrix = data.values().to_real();
    Ok(RealSamples::from_fn(indices.len(), indices.len(), |row, column| {
        matrix.row(indices[row])[indices[column]]
    }))
}

impl NetworkModel for GaussParameters {
    fn ln_z(&self) -> f64 {
        self.ln_z
    }

    fn compute_log_likelihood(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<LogLikelihood, Error> {
        let model = self.to_engine_model(network)?;
        let samples = align_samples(network, data, warnings)?;
        let mean_nats = model.solve()?.compute_mean_log_likelihood(&samples)?;
        Ok(LogLikelihood { mean_nats, error_nats: Some(0.0) })
    }

    fn validate(&self, network: NetworkView) -> Result<(), Error> {
        self.to_engine_model(network).map(drop)
    }

    fn align_data(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<Values, Error> {
        Ok(Values::Real(if network.settings.covariance {
            align_matrix(network, data, warnings)?
        } else {
            align_samples(network, data, warnings)?.into_owned()
        }))
    }

    fn draw_samples(
        &self,
        network: NetworkView,
        sample_count: usize,
        seed: u64,
        _warnings: &mut Vec<Warning>,
    ) -> Result<Values, Error> {
        let model = self.to_engine_model(network)?;
        // Each value is held twice, as a double.
        check_memory(16.0 * network.variables.len() as f64 * sample_count as f64)?;
        Ok(Values::Real(model.solve()?.sample(sample_count, seed)))
    }

    fn predict_conditionals(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<RealSamples, Error> {
        let model = self.to_engine_model(network)?;
        Ok(model.compute_conditional_means(&*align_samples(network, data, warnings)?)?)
    }

    fn create_correlation_rows(
        &self,
        network: NetworkView,
        _warnings: &mut Vec<Warning>,
        _monitor: &dyn Monitor,
    ) -> Result<RowFunction<'static>, Error> {
        let correlations = self.to_engine_model(network)?.solve()?.correlations();
        Ok(Box::new(move |variable| correlations[variable].clone()))
    }

    fn compute_edge_weights(&self, network: NetworkView) -> Result<Vec<f64>, Error> {
        Ok(self.to_engine_model(network)?.partial_correlations())
    }

    fn get_diagonal_coupling(&self, variable: &VariableRecord) -> Option<f64> {
        variable.parameter
    }

    fn create_correlation_figure(
        &self,
        network: NetworkView,
        measure_row: &dyn Fn(usize) -> Vec<f64>,
        predict_row: &dyn Fn(usize) -> Vec<f64>,
    ) -> Option<Figure> {
        let matrices = [
            MatrixSource { title: "measured", get_row: measure_row },
            MatrixSource { title: "predicted by the network", get_row: predict_row },
        ];
        Some(Figure::new(
            "matrices",
            "The two correlation matrices",
            "Variables are in the model's order. Above 200 of them, each cell is the mean of a block.",
            CorrelationHeatmaps::new(network.list_names(), &matrices),
        ))
    }
}
