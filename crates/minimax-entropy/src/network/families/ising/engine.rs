//! The fit of one Ising network, by the engine that is requested or feasible.

use maxent_core::Entropy;
use maxent_core::dual::SolverStatus;
use maxent_ising::{
    EstimationMethod, IsingModel, ModelEstimate, Moments, Terms, Theory, estimate_model, fit_terms,
};

use super::diagnostics::{ConstraintErrors, IsingWarning};
use super::inference::select_exact_inference;
use crate::diagnostics::{Error, Warning};
use crate::job::StopReason;
use crate::network::family::{FitDiagnostics, FitInput};
use crate::network::options::Engine;

/// An approximation is poor above this RMS error, in standard errors of the data.
const MAX_RMS_ERROR: f64 = 2.0;
/// It is also poor above this error in any probability.
const MAX_PROBABILITY_ERROR: f64 = 0.1;
/// It is also poor if its entropy exceeds the independent model's by this factor.
const MAX_ENTROPY_RATIO: f64 = 1.01;

/// A fit by any engine, for variables that are 0 or 1.
pub(super) struct EngineFit {
    pub model: IsingModel,
    pub ln_z: f64,
    /// The standard error of `ln_z`, if it was sampled by chains that mixed.
    pub ln_z_error: Option<f64>,
    pub entropy: Entropy,
    pub is_on_boundary: bool,
    pub diagnostics: FitDiagnostics,
}

/// Fits the network of `input`. An iterative engine starts from `warm_start` if that is given.
pub(super) fn run_engine(
    moments: &Moments,
    input: FitInput,
    warm_start: Option<&IsingModel>,
) -> Result<EngineFit, Error> {
    let FitInput { network, options, monitor, .. } = input;
    let terms = Terms {
        edges: network.edges.clone(),
        products: network.products.clone(),
        elimination_order: network.elimination_order.clone(),
    };
    let has_bounded_width = options.edge_list.is_none() && options.max_treewidth().is_some();
    let engine = match options.engine {
        None if has_bounded_width => Engine::Exact,
        None | Some(Engine::Exact)
            if select_exact_inference(
                &terms,
                moments.variable_count(),
                options.engine.is_some(),
            )? =>
        {
            Engine::Exact
        }
        engine => engine.unwrap_or(Engine::MonteCarlo),
    };
    let method = match engine {
        Engine::Exact => {
            return Ok(convert_exact_fit(fit_terms(moments, &terms, warm_start, monitor)?));
        }
        Engine::MonteCarlo => EstimationMethod::MonteCarlo { warm_start },
        Engine::Pseudolikelihood => EstimationMethod::Pseudolikelihood,
        Engine::MeanField => EstimationMethod::MeanField(Theory::Naive),
        Engine::Tap => EstimationMethod::MeanField(Theory::Tap),
        Engine::Bethe => EstimationMethod::MeanField(Theory::Bethe),
    };
    let estimate = estimate_model(moments, &terms.edges, method, options.settings.seed, monitor)?;
    let warning = assess_estimate(engine, &estimate, moments.independent_entropy_nats());
    Ok(EngineFit {
        diagnostics: FitDiagnostics {
            engine,
            entropy_error_nats: estimate.entropy.error_nats(),
            max_constraint_error: estimate.max_constraint_error,
            rms_constraint_error: Some(estimate.rms_constraint_error),
            failure: to_failure(estimate.status),
            warnings: warning.into_iter().map(Warning::from).collect(),
            ..FitDiagnostics::default()
        },
        model: estimate.model,
        ln_z: estimate.ln_z.value,
        ln_z_error: estimate.has_mixed.then_some(estimate.ln_z.standard_error),
        entropy: estimate.entropy,
        is_on_boundary: false,
    })
}

fn convert_exact_fit(fit: maxent_ising::Fit) -> EngineFit {
    let is_on_boundary = fit.status == SolverStatus::Boundary;
    EngineFit {
        diagnostics: FitDiagnostics {
            entropy_error_nats: fit.entropy.error_nats(),
            max_constraint_error: fit.max_constraint_error,
            failure: to_failure(fit.status),
            warnings: is_on_boundary
                .then(|| IsingWarning::BoundaryFit.into())
                .into_iter()
                .collect(),
            ..FitDiagnostics::default()
        },
        model: fit.model,
        ln_z: fit.exact_model.ln_z(),
        ln_z_error: None,
        entropy: fit.entropy,
        is_on_boundary,
    }
}

fn to_failure(status: SolverStatus) -> Option<StopReason> {
    Some(StopReason::from(status)).filter(|reason| !reason.is_complete())
}

/// Returns the warning that an inexact fit deserves, if any.
fn assess_estimate(
    engine: Engine,
    estimate: &ModelEstimate,
    independent_entropy_nats: f64,
) -> Option<IsingWarning> {
    let errors = ConstraintErrors {
        rms_error: estimate.rms_constraint_error,
        max_error: estimate.max_constraint_error,
        has_mixed: estimate.has_mixed,
    };
    let is_poor = errors.rms_error > MAX_RMS_ERROR
        || errors.max_error > MAX_PROBABILITY_ERROR
        || estimate.entropy.nats() > MAX_ENTROPY_RATIO * independent_entropy_nats;
    match (engine, estimate.status) {
        (Engine::MonteCarlo, SolverStatus::NoProgress) => {
            Some(IsingWarning::FailedDiagnostic(errors))
        }
        (Engine::MonteCarlo, SolverStatus::Converged)
            if estimate.entropy.error_nats().is_none() =>
        {
            Some(IsingWarning::NearBoundary)
        }
        (_, SolverStatus::Converged) if engine.is_approximate() && is_poor => {
            Some(IsingWarning::PoorApproximation(errors))
        }
        _ => None,
    }
}
