//! Monte Carlo and approximate fits, and the measurement of their errors.
//!
//! For every method, the reported entropy is ln Z − Σ multiplier·target: the cross-entropy of the
//! data under the model. It equals the maximum entropy if the parameters are exact, and exceeds it
//! otherwise.

use maxent_core::dual::SolverStatus;
use maxent_core::stochastic::compute_rms_error;
use maxent_core::vector::dot;
use maxent_core::{Edge, Entropy, Monitor};

use crate::approximate::inverse::fit_mean_field;
use crate::approximate::pseudolikelihood::fit_pseudolikelihood;
use crate::approximate::theory::Theory;
use crate::error::IsingError;
use crate::exact::elimination::BASE_CELLS_PER_VARIABLE;
use crate::kernels::adjacency::CsrAdjacency;
use crate::model::IsingModel;
use crate::monte_carlo::annealing::{AnnealingBudget, MonteCarloEstimate, estimate_ln_z};
use crate::monte_carlo::context::FitContext;
use crate::monte_carlo::convergence::{
    ConvergenceDiagnostic, DiagnosticBudget, diagnose_convergence,
};
use crate::monte_carlo::fit::fit_monte_carlo;
use crate::statistics::moments::Moments;
use crate::statistics::targets::{compute_max_error, compute_standard_errors};
use crate::terms::Terms;

/// An approximate fit is evaluated exactly if that takes at most this many cells, beyond
/// [`BASE_CELLS_PER_VARIABLE`].
const MAX_EXACT_EVALUATION_CELLS: usize = 1 << 23;

/// At or above this RMS error, in standard errors, ln Z gets the minimal annealing budget.
const MAX_RMS_ERROR_FOR_ANNEALING: f64 = 100.0;

/// A fitting method that does not require exact inference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EstimationMethod<'a> {
    /// Matches the moments by sampling.
    MonteCarlo {
        /// A model with similar edges to start from, or `None` for the independent model.
        warm_start: Option<&'a IsingModel>,
    },
    /// Maximises the likelihood of each variable given the others.
    Pseudolikelihood,
    /// Inverts a mean-field theory.
    MeanField(Theory),
}

/// A fitted model with its measured errors.
#[derive(Clone, Debug)]
pub struct ModelEstimate {
    /// The parameters.
    pub model: IsingModel,
    /// Their ln Z. If `has_mixed` is false, it may be too low by more than its standard error.
    pub ln_z: MonteCarloEstimate,
    /// Sampled for a converged Monte Carlo fit, and otherwise approximate. It is also approximate
    /// for an unsmoothed fit that is probably on the boundary, which chains approach too slowly.
    pub entropy: Entropy,
    /// The maximum absolute difference between a moment of the model and its target.
    pub max_constraint_error: f64,
    /// The RMS of those differences for the worst initial state, in standard errors of the data.
    pub rms_constraint_error: f64,
    /// Whether chains from the silent, active and data starts agreed with each other.
    pub has_mixed: bool,
    /// Whether the method met its convergence criterion. For Monte Carlo, that is an
    /// `rms_constraint_error` of at most 1.
    pub status: SolverStatus,
}

/// Fits all means of `moments` and its correlations on `edges` by `method`, and measures the
/// errors of the result. The same `seed` gives the same result. If `monitor` cancels the fit, its
/// status is [`SolverStatus::Interrupted`].
///
/// # Errors
///
/// Fails if `edges` is not a valid network on the variables, if `moments` has no samples, if a warm
/// start has another variable count, or if a fitted parameter is not finite.
pub fn estimate_model(
    moments: &Moments,
    edges: &[Edge],
    method: EstimationMethod,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<ModelEstimate, IsingError> {
    let terms = Terms::from(edges);
    terms.validate(moments.variable_count())?;
    let context = FitContext::new(moments, seed, monitor)?;
    let targets = moments.compute_pairwise_targets(edges);
    let mut status = SolverStatus::Converged;
    let mut fit_diagnostic = None;
    let mut excess_entropy_nats = None;
    let multipliers = match method {
        EstimationMethod::MonteCarlo { warm_start } => {
            let initial_multipliers = moments.compute_initial_multipliers(&terms, warm_start)?;
            let fit = fit_monte_carlo(context, edges, initial_multipliers);
            status = fit.status;
            fit_diagnostic = Some(fit.diagnostic);
            excess_entropy_nats = Some(fit.excess_entropy_nats);
            fit.multipliers
        }
        EstimationMethod::Pseudolikelihood => {
            let fit = fit_pseudolikelihood(moments, context.samples, edges, &targets, monitor);
            status = fit.status;
            fit.multipliers
        }
        EstimationMethod::MeanField(theory) => fit_mean_field(moments, edges, &targets, theory),
    };
    monitor.begin_stage("measuring the model", 1);
    let Evaluation { diagnostic, ln_z } =
        evaluate_model(context, &terms, &multipliers, &targets, fit_diagnostic)?;
    if monitor.should_stop() {
        status = SolverStatus::Interrupted;
    }
    let nats = ln_z.value - dot(&multipliers, &targets);
    let entropy = if let Some(excess_nats) = excess_entropy_nats
        && status == SolverStatus::Converged
        && !moments.is_boundary_likely(edges)
    {
        Entropy::Sampled { nats, error_nats: ln_z.standard_error.hypot(excess_nats) }
    } else {
        Entropy::Approximate(nats)
    };
    let max_constraint_error = compute_max_error(
        &moments.bit_flip.unflip_moments(&terms, &diagnostic.averages),
        &moments.bit_flip.unflip_moments(&terms, &targets),
    );
    let unflipped = moments.bit_flip.unflip_model(terms, multipliers)?;
    Ok(ModelEstimate {
        model: unflipped.model,
        ln_z: MonteCarloEstimate { value: ln_z.value + unflipped.ln_z_shift, ..ln_z },
        entropy,
        max_constraint_error,
        rms_constraint_error: diagnostic.rms_error,
        has_mixed: diagnostic.has_mixed,
        status,
    })
}

/// The averages and ln Z of a model of the flipped variables.
struct Evaluation {
    diagnostic: ConvergenceDiagnostic,
    ln_z: MonteCarloEstimate,
}

/// Evaluates the model with `multipliers`. A Monte Carlo fit supplies its `fit_diagnostic`.
fn evaluate_model(
    context: FitContext,
    terms: &Terms,
    multipliers: &[f64],
    targets: &[f64],
    fit_diagnostic: Option<ConvergenceDiagnostic>,
) -> Result<Evaluation, IsingError> {
    let FitContext { moments, seed, monitor, .. } = context;
    let variable_count = moments.variable_count();
    let flipped_model = IsingModel::from_multipliers(terms.clone(), multipliers.to_vec())?;
    if fit_diagnostic.is_none()
        && let Ok(cell_count) = terms.count_exact_cells(variable_count)
        && cell_count <= MAX_EXACT_EVALUATION_CELLS + BASE_CELLS_PER_VARIABLE * variable_count
    {
        let exact_model = flipped_model.solve()?;
        let standard_errors = compute_standard_errors(targets, moments.effective_sample_count());
        let diagnostic = ConvergenceDiagnostic {
            averages: exact_model.averages().to_vec(),
            rms_error: compute_rms_error(exact_model.averages(), targets, &standard_errors),
            has_mixed: true,
            averages_by_start: Vec::new(),
        };
        let ln_z = MonteCarloEstimate { value: exact_model.ln_z(), standard_error: 0.0 };
        return Ok(Evaluation { diagnostic, ln_z });
    }
    let mut adjacency = CsrAdjacency::from_multipliers(&terms.edges, multipliers);
    let has_converged = fit_diagnostic.as_ref().is_some_and(ConvergenceDiagnostic::has_passed);
    let diagnostic = fit_diagnostic.unwrap_or_else(|| {
        diagnose_convergence(context, &adjacency, targets, DiagnosticBudget::QUICK, 0)
    });
    let budget = if has_converged {
        AnnealingBudget::THOROUGH
    } else if diagnostic.has_mixed && diagnostic.rms_error < MAX_RMS_ERROR_FOR_ANNEALING {
        AnnealingBudget::QUICK
    } else {
        AnnealingBudget::MINIMAL
    };
    // Annealing finds only the mode nearest to its initial model, so each mode is tried.
    let initial_averages = if diagnostic.has_mixed {
        vec![targets]
    } else {
        diagnostic.averages_by_start.iter().map(Vec::as_slice).collect()
    };
    let ln_z = initial_averages
        .into_iter()
        .map(|averages| {
            let means = &averages[..variable_count];
            estimate_ln_z(&mut adjacency, means, multipliers, budget, seed, monitor)
        })
        .max_by(|left, right| left.value.total_cmp(&right.value))
        .unwrap_or_default();
    Ok(Evaluation { diagnostic, ln_z })
}
