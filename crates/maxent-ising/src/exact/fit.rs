//! The exact inverse problem: from moments to fields, couplings and entropy.
//!
//! A network without a closed form is fitted by Newton's method on exact averages, which come from
//! state enumeration or from variable elimination.

use maxent_core::dual::{self, Inference, SolverStatus};
use maxent_core::{Edge, Entropy, Monitor};

use crate::enumeration::engine::{EnumerationEngine, to_mask};
use crate::error::IsingError;
use crate::exact::closed_form::{FlippedSolution, fit_closed_form};
use crate::exact::elimination::EliminationPlan;
use crate::exact::model::ExactModel;
use crate::exact::propagation::JunctionTree;
use crate::limits::MAX_ENUMERATED_VARIABLES;
use crate::model::IsingModel;
use crate::statistics::moments::Moments;
use crate::statistics::targets::compute_max_error;
use crate::terms::Terms;

/// The maximum constraint error of an iterative fit.
const TOLERANCE: f64 = 1e-10;
/// Enumeration gives Newton's method the full Hessian, and so needs fewer passes by about this
/// factor.
const ENUMERATION_SPEEDUP: usize = 20;

/// The result of an exact fit.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The parameters. On the boundary, they are finite approximations of infinite values.
    pub model: IsingModel,
    /// The model after variable elimination.
    pub exact_model: ExactModel,
    /// The maximum entropy under the constraints, which is also correct on the boundary.
    pub entropy: Entropy,
    /// The maximum absolute difference between a moment of the model and its target.
    pub max_constraint_error: f64,
    /// Whether the fit converged, and whether it lies on the boundary.
    pub status: SolverStatus,
}

/// Fits the maximum entropy model that matches all means of `moments` and its correlations on
/// `edges`. If `monitor` cancels the fit, its status is [`SolverStatus::Interrupted`].
///
/// # Errors
///
/// Fails if `edges` is not a valid network on the variables, or is too dense to solve exactly.
pub fn fit(moments: &Moments, edges: &[Edge], monitor: &dyn Monitor) -> Result<Fit, IsingError> {
    fit_terms(moments, &edges.into(), None, monitor)
}

/// Like [`fit`], for `terms` that may include higher-order products. An iterative fit starts from
/// `warm_start` if there is one, and otherwise from the independent model.
///
/// # Errors
///
/// Fails if `terms` is invalid or too dense, if it has products and `moments` has no samples, or if
/// `warm_start` has another variable count.
pub fn fit_terms(
    moments: &Moments,
    terms: &Terms,
    warm_start: Option<&IsingModel>,
    monitor: &dyn Monitor,
) -> Result<Fit, IsingError> {
    terms.validate(moments.variable_count())?;
    let plan = EliminationPlan::new(moments.variable_count(), terms)?.with_projections();
    let targets = moments.compute_targets(terms)?;
    let FlippedSolution { multipliers, entropy_nats, status } = if plan.has_closed_form() {
        fit_closed_form(moments, &plan)
    } else {
        let start = moments.compute_initial_multipliers(terms, warm_start)?;
        let mut engine = create_engine(&plan, terms);
        let solution = dual::solve(&mut *engine, &targets, start, TOLERANCE, monitor);
        // Smoothed moments are never on the boundary, though a cell may be below the tolerance.
        let status = match solution.status {
            SolverStatus::Boundary if moments.statistics.is_smoothed() => SolverStatus::Converged,
            status => status,
        };
        FlippedSolution {
            multipliers: solution.multipliers,
            entropy_nats: solution.entropy_nats,
            status,
        }
    };
    let model = moments.bit_flip.unflip_model(terms.clone(), multipliers)?.model;
    let exact_model = ExactModel::from_plan(plan, &model);
    let entropy = match status {
        SolverStatus::Converged | SolverStatus::Boundary => Entropy::Exact(entropy_nats.max(0.0)),
        SolverStatus::NoProgress | SolverStatus::Interrupted => Entropy::Approximate(entropy_nats),
    };
    let unflipped_targets = moments.bit_flip.unflip_moments(terms, &targets);
    let max_constraint_error = compute_max_error(exact_model.averages(), &unflipped_targets);
    Ok(Fit { model, exact_model, entropy, max_constraint_error, status })
}

/// Creates the cheaper of the enumeration and elimination engines for `terms`.
fn create_engine(plan: &EliminationPlan, terms: &Terms) -> Box<dyn Inference> {
    let variable_count = plan.cliques.len();
    if variable_count <= MAX_ENUMERATED_VARIABLES
        && 1 << variable_count <= ENUMERATION_SPEEDUP * plan.cell_count()
    {
        let variable_masks = (0..variable_count).map(|variable| 1 << variable);
        let term_masks = terms.iter_variable_sets().map(|variables| to_mask(&variables));
        Box::new(EnumerationEngine::new(variable_count, variable_masks.chain(term_masks).collect()))
    } else {
        Box::new(JunctionTree::new(plan.clone()))
    }
}
