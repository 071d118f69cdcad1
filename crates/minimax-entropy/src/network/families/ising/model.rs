//! The saved parameters of an Ising model, and its queries.

use maxent_core::{Coding, CorrelationRows, Dataset, Monitor, RealSamples, Silent, Values};
use maxent_ising::{IsingModel, Moments, PairCorrelations, Terms};
use minimax_io::check_memory;
use minimax_report::Section;
use serde::{Deserialize, Serialize};

use super::diagnostics::{IsingFamilyError, IsingWarning};
use super::inference::{create_sampler, draw_samples, solve_if_exact};
use super::report::create_activity_section;
use crate::diagnostics::{Error, Warning};
use crate::job::RowFunction;
use crate::network::error::InvalidNetwork;
use crate::network::family::{LogLikelihood, NetworkModel, NetworkView, ReportInput};
use crate::transform::align_binary;

/// The approximate number of single-variable updates spent on sampled correlations.
const CORRELATION_UPDATE_BUDGET: usize = 4_000_000_000;

/// The keys of an Ising model's file beside its variables, edges and products.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IsingParameters {
    /// Whether some parameters are finite approximations of infinite ones.
    #[serde(rename = "boundary")]
    pub is_on_boundary: bool,
    /// The two values of a variable.
    pub coding: Coding,
    /// The logarithm of the partition function.
    pub ln_z: f64,
    /// Its standard error, unless the engine is exact or the chains did not mix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ln_z_error: Option<f64>,
    /// For a thin network, an elimination order that stays within its treewidth.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elimination_order: Vec<usize>,
}

impl IsingParameters {
    /// Converts `network` to the engine's model, whose variables are 0 or 1.
    ///
    /// # Errors
    ///
    /// Fails if the coding, a field, a coupling, a product or the elimination order is invalid.
    pub fn to_engine_model(&self, network: NetworkView) -> Result<IsingModel, Error> {
        let coding = self.coding;
        if coding.silent >= coding.active {
            return Err(IsingFamilyError::InvalidCoding { coding }.into());
        }
        let mut fields = Vec::with_capacity(network.variables.len());
        for variable in network.variables {
            fields.push(variable.parameter.ok_or_else(|| {
                Error::from_engine(InvalidNetwork::InvalidVariableParameter {
                    name: variable.name.clone(),
                    parameter: network.family.variable_parameter,
                })
            })?);
        }
        let terms = Terms {
            edges: network.list_edges(),
            products: network.products.iter().map(|product| product.variables.clone()).collect(),
            elimination_order: self.elimination_order.clone(),
        };
        let mut couplings = network.list_couplings();
        couplings.extend(network.products.iter().map(|product| product.coupling));
        Ok(IsingModel::from_terms(coding, fields, terms, couplings)?)
    }
}

impl NetworkModel for IsingParameters {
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
        let samples = align_binary(&network.list_names(), self.coding, data, warnings)?;
        let mean_energy = model.compute_mean_energy(&samples)?;
        if let Some(exact_model) = solve_if_exact(&model, network.settings.engine)? {
            return Ok(LogLikelihood {
                mean_nats: mean_energy - exact_model.ln_z(),
                error_nats: Some(0.0),
            });
        }
        if self.ln_z_error.is_none() {
            warnings.push(IsingWarning::UnreliableLnZ.into());
        }
        let ln_z = self.ln_z - model.coded(self.coding).ln_z_shift;
        Ok(LogLikelihood { mean_nats: mean_energy - ln_z, error_nats: self.ln_z_error })
    }

    fn validate(&self, network: NetworkView) -> Result<(), Error> {
        self.to_engine_model(network).map(drop)
    }

    fn collect_warnings(&self) -> Vec<Warning> {
        if self.is_on_boundary { vec![IsingWarning::BoundaryModel.into()] } else { Vec::new() }
    }

    fn align_data(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<Values, Error> {
        let samples = align_binary(&network.list_names(), self.coding, data, warnings)?;
        Ok(Values::Binary(samples.into_owned(), self.coding))
    }

    fn draw_samples(
        &self,
        network: NetworkView,
        sample_count: usize,
        seed: u64,
        warnings: &mut Vec<Warning>,
    ) -> Result<Values, Error> {
        let model = self.to_engine_model(network)?;
        // Each value is held twice, as a bit.
        check_memory(network.variables.len() as f64 * sample_count as f64 / 4.0)?;
        let engine = network.settings.engine;
        let samples = draw_samples(&model, engine, sample_count, seed, warnings, &Silent)?;
        Ok(Values::Binary(samples, self.coding))
    }

    fn predict_conditionals(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<RealSamples, Error> {
        let model = self.to_engine_model(network)?;
        let samples = align_binary(&network.list_names(), self.coding, data, warnings)?;
        Ok(model.compute_conditional_probabilities(&samples)?)
    }

    fn create_correlation_rows(
        &self,
        network: NetworkView,
        warnings: &mut Vec<Warning>,
        monitor: &dyn Monitor,
    ) -> Result<RowFunction<'static>, Error> {
        let model = self.to_engine_model(network)?;
        if let Some(exact_model) = solve_if_exact(&model, network.settings.engine)? {
            return Ok(Box::new(move |variable| {
                exact_model.compute_correlations(variable).unwrap_or_default()
            }));
        }
        let variable_count = model.variable_count();
        let mut sampler = create_sampler(&model, network.settings.seed, warnings, monitor)?;
        let updates_per_sample = variable_count * sampler.thinning_interval();
        let sample_count = (CORRELATION_UPDATE_BUDGET / updates_per_sample).clamp(1 << 15, 1 << 20);
        warnings.push(IsingWarning::SampledCorrelations { sample_count }.into());
        let samples = sampler.draw_samples(sample_count);
        let correlations = PairCorrelations::new(&Moments::new(&samples, 0.0)?);
        Ok(Box::new(move |variable| {
            let mut row = vec![0.0; variable_count];
            correlations.fill_correlations(variable, &mut row);
            row.into_iter().map(|correlation| f64::from(correlation).clamp(-1.0, 1.0)).collect()
        }))
    }

    fn create_report_sections(
        &self,
        network: NetworkView,
        input: ReportInput,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Section>, Error> {
        let model = self.to_engine_model(network)?;
        Ok(vec![create_activity_section(&model, network.settings.engine, input, warnings)?])
    }
}
