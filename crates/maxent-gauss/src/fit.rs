//! Fits the model of a given network to full accuracy.

use maxent_core::{Edge, Monitor, Variable, check_network};

use crate::completion::MaxDetCompletion;
use crate::convergence::StoppingCriteria;
use crate::correlations::Correlations;
use crate::error::GaussError;
use crate::model::{GaussianModel, validate_endpoints};
use crate::newton::refine_by_newton;
use crate::precision::PrecisionMatrix;
use crate::sparse::build_sparsity_pattern;

/// The maximum error of a converged fit, in its correlations on edges and its relative variances.
const CONSTRAINT_TOLERANCE: f64 = 1e-8;
/// The sweep tolerances that are tried in turn until the fit meets [`CONSTRAINT_TOLERANCE`].
const SWEEP_TOLERANCES: [f64; 4] = [1e-9, 1e-10, 1e-11, 1e-12];
/// The sweep limit per tolerance, if the network is too large for Newton's method.
const MAX_SWEEP_COUNT: usize = 20_000;
/// The weights of S in the starting points for rank-deficient data, where S itself is singular.
/// Minimal shrinkage is the most reliable, unless rounding has made S indefinite.
const RANK_DEFICIENT_DATA_WEIGHTS: [f64; 2] = [0.9999, 0.9];

/// A fitted model, with its information and its accuracy.
#[derive(Clone, Debug)]
pub struct GaussianFit {
    /// The parameters, in the data's units.
    pub model: GaussianModel,
    /// The entropy of the independent model minus that of this model.
    pub information_nats: f64,
    /// The natural logarithm of the model's normalising constant.
    pub ln_z: f64,
    /// The maximum absolute error of a constrained variance or covariance, divided by the product
    /// of the two standard deviations. It is computed from the fitted parameters.
    pub max_constraint_error: f64,
    /// Whether `max_constraint_error` is at most 1e-8.
    pub converged: bool,
}

/// Fits the maximum entropy model that matches all variances of `data`, and its covariances on
/// `edges`. The model's couplings are in the order of `edges`.
///
/// If `monitor` cancels the fit, the result is the current iterate, which may not have converged.
///
/// # Errors
///
/// Returns [`GaussError::Network`] if an edge is out of range, a self-loop or a duplicate,
/// [`GaussError::ConstantEndpoint`] if an endpoint has zero variance, and
/// [`GaussError::Infeasible`] if the network has no model, which requires rank-deficient `data`.
pub fn fit(
    data: &Correlations,
    edges: &[Edge],
    monitor: &dyn Monitor,
) -> Result<GaussianFit, GaussError> {
    validate_edges(data, edges)?;
    let data_weights: &[f64] =
        if data.has_full_rank() { &[1.0] } else { &RANK_DEFICIENT_DATA_WEIGHTS };
    data_weights
        .iter()
        .find_map(|&data_weight| {
            MaxDetCompletion::from_shrunk_data(data, edges, data_weight)
                .into_fit(edges, monitor)
                .ok()
        })
        .ok_or_else(|| create_infeasible_error(data, edges))
}

impl MaxDetCompletion<'_> {
    /// Fits `edges` as [`fit`] does, but warm-started from this completion, whose network may
    /// differ from `edges`.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`fit`].
    pub fn into_fit(
        mut self,
        edges: &[Edge],
        monitor: &dyn Monitor,
    ) -> Result<GaussianFit, GaussError> {
        let data = self.data;
        validate_edges(data, edges)?;
        self.variance_bounds = vec![0.0; data.variable_count()].into();
        for neighbours in &mut self.neighbours {
            neighbours.clear();
        }
        self.insert_edges(edges);
        self.fit_network(edges, monitor).ok_or_else(|| create_infeasible_error(data, edges))
    }

    /// Fits the current network, which must be `edges`. It uses a closed form if there is one, and
    /// otherwise sweeps, followed if necessary by Newton's method. Returns `None` if it is
    /// infeasible.
    fn fit_network(&mut self, edges: &[Edge], monitor: &dyn Monitor) -> Option<GaussianFit> {
        let data = self.data;
        let pattern = build_sparsity_pattern(data.variable_count(), edges);
        let to_fit = |precision: PrecisionMatrix| build_fit(data, edges, &pattern, &precision);
        if let Some(precision) =
            PrecisionMatrix::from_closed_form(data, &pattern, self.neighbours.clone())
        {
            return Some(to_fit(precision));
        }
        let varying_count = data.count_varying_variables();
        let is_complete_network =
            2 * edges.len() == varying_count * varying_count.saturating_sub(1);
        if is_complete_network {
            let inverse = data.factorise_matrix()?.compute_inverse();
            return PrecisionMatrix::from_dense(&inverse, &pattern).map(to_fit);
        }
        let newton_cost = self.estimate_newton_cost_in_sweeps();
        for tolerance in SWEEP_TOLERANCES {
            let criteria = StoppingCriteria {
                tolerance,
                max_sweep_count: newton_cost.unwrap_or(MAX_SWEEP_COUNT),
                min_information_nats: f64::NEG_INFINITY,
                monitor,
            };
            if !self.iterate_to_convergence(criteria).ok()? {
                break;
            }
            if let Some(fit) = self.compute_precision(&pattern).map(to_fit)
                && fit.converged
            {
                return Some(fit);
            }
        }
        let mut precision = self.compute_precision(&pattern)?;
        if newton_cost.is_some() {
            precision =
                refine_by_newton(precision, data, &pattern, &self.variance_bounds, monitor)?;
        }
        Some(to_fit(precision))
    }
}

fn validate_edges(data: &Correlations, edges: &[Edge]) -> Result<(), GaussError> {
    check_network(data.variable_count(), edges)?;
    validate_endpoints(edges, |variable| !data.has_variance(variable))
}

fn create_infeasible_error(data: &Correlations, edges: &[Edge]) -> GaussError {
    GaussError::Infeasible { variable_count: data.variable_count(), edge_count: edges.len() }
}

/// Converts `precision` to the data's units, and measures its constraint error.
fn build_fit(
    data: &Correlations,
    edges: &[Edge],
    pattern: &[[Variable; 2]],
    precision: &PrecisionMatrix,
) -> GaussianFit {
    let max_constraint_error = pattern
        .iter()
        .zip(precision.factor.compute_inverse_entries(pattern))
        .map(|(&[low, high], correlation)| (correlation - data.matrix.row(high)[low]).abs())
        .fold(0.0, f64::max);

    let rescale_entry = |index: usize| {
        let [low, high] = pattern[index];
        precision.entries[index] / (data.standard_deviations[low] * data.standard_deviations[high])
    };
    let model = GaussianModel {
        means: data.means.clone(),
        precisions: (0..data.variable_count())
            .map(|variable| data.has_variance(variable).then(|| rescale_entry(variable)))
            .collect(),
        edges: edges.to_vec(),
        couplings: (data.variable_count()..pattern.len()).map(rescale_entry).collect(),
    };
    let varying_count = data.count_varying_variables() as f64;
    GaussianFit {
        model,
        information_nats: precision.compute_information_nats(data, pattern).max(0.0),
        ln_z: data.compute_independent_entropy_nats()
            - 0.5 * (varying_count + precision.factor.compute_ln_determinant()),
        max_constraint_error,
        converged: max_constraint_error <= CONSTRAINT_TOLERANCE,
    }
}
