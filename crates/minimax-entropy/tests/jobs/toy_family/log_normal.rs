//! A network family defined outside the crate: positive variables whose logarithms are Gaussian.

use std::sync::Arc;

use minimax_entropy::diagnostics::Warning;
use minimax_entropy::engines::core::Decomposable;
use minimax_entropy::engines::gauss::{self, Correlations, GaussianModel, HeldOutScorer};
use minimax_entropy::network::{
    DataKind, FamilyInfo, FitDiagnostics, FitInput, LogLikelihood, NetworkFamily, NetworkFit,
    NetworkModel, NetworkStatistics, NetworkView, PairStatistics, ResolvedOptions, Unsupported,
};
use minimax_entropy::select::Step;
use minimax_entropy::transform::align_real;
use minimax_entropy::{Dataset, Error, RealSamples, Values};
use serde::{Deserialize, Serialize};

pub struct LogNormal;

impl NetworkFamily for LogNormal {
    const INFO: &'static FamilyInfo = &FamilyInfo {
        variable_parameter: "log_precision",
        ..FamilyInfo::new("log-normal", "log-normal", DataKind::Continuous)
    };

    type Statistics<'data> = LogStatistics;
    type Parameters = LogParameters;

    fn compute_statistics(values: &Values, _: &ResolvedOptions) -> Result<LogStatistics, Error> {
        let samples = values.to_real();
        let means =
            (0..samples.variables()).map(|variable| samples.compute_statistics(variable).mean);
        let correlations = Correlations::from_samples(&take_logarithms(&samples))?;
        Ok(LogStatistics { means: means.collect(), correlations })
    }
}

pub struct LogStatistics {
    means: Vec<f64>,
    /// The correlations of the logarithms.
    correlations: Correlations,
}

impl PairStatistics for LogStatistics {
    fn as_decomposable(&self) -> &dyn Decomposable {
        &self.correlations
    }
}

impl NetworkStatistics for LogStatistics {
    type Growth<'a> = Unsupported;
    type Subsets<'a> = Unsupported;

    fn fit_network(&self, input: FitInput, _: Option<Unsupported>) -> Result<NetworkFit, Error> {
        let fit = gauss::fit(&self.correlations, &input.network.edges, input.monitor)?;
        let log_means = fit.model.means().to_vec();
        // The Jacobian adds the mean of each logarithm to the entropy.
        let independent_entropy_nats =
            self.correlations.compute_independent_entropy_nats() + log_means.iter().sum::<f64>();
        Ok(NetworkFit {
            parameters: Arc::new(LogParameters { ln_z: fit.ln_z, log_means }),
            means: self.means.clone(),
            variable_parameters: fit.model.precisions().into(),
            couplings: fit.model.couplings().into(),
            independent_entropy_nats,
            information_nats: fit.information_nats,
            diagnostics: FitDiagnostics::default(),
        })
    }

    fn create_step_scorer<'a>(
        &'a self,
        test_values: &'a Values,
    ) -> Result<impl Fn(&Step) -> f64 + Sync + 'a, Error> {
        let test_samples = take_logarithms(&test_values.to_real());
        let scorer = HeldOutScorer::new(&self.correlations, &test_samples)?;
        Ok(move |step: &Step| scorer.score_edge(step.edge, step.apex))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LogParameters {
    ln_z: f64,
    pub log_means: Vec<f64>,
}

impl NetworkModel for LogParameters {
    fn ln_z(&self) -> f64 {
        self.ln_z
    }

    fn compute_log_likelihood(
        &self,
        network: NetworkView,
        data: &Dataset,
        warnings: &mut Vec<Warning>,
    ) -> Result<LogLikelihood, Error> {
        let logarithms = take_logarithms(&*align_real(&network.list_names(), data, warnings)?);
        let precisions = network.variables.iter().map(|variable| variable.parameter).collect();
        let model = GaussianModel::new(
            self.log_means.clone(),
            precisions,
            network.list_edges(),
            network.list_couplings(),
        )?;
        let log_jacobian: f64 = (0..logarithms.variables())
            .map(|variable| logarithms.compute_statistics(variable).mean)
            .sum();
        let mean_nats = model.solve()?.compute_mean_log_likelihood(&logarithms)? - log_jacobian;
        Ok(LogLikelihood { mean_nats, error_nats: Some(0.0) })
    }
}

fn take_logarithms(samples: &RealSamples) -> RealSamples {
    RealSamples::from_fn(samples.variables(), samples.samples(), |variable, sample| {
        samples.row(variable)[sample].ln()
    })
}
