//! The state of an iterative fit: a network, and the current completion of its correlations.

use std::sync::Arc;

use maxent_core::{Edge, RefitError, Variable};

use crate::correlations::Correlations;
use crate::dense::{AlignedMatrix, Cholesky};
use crate::precision::PrecisionMatrix;
use crate::regression::RegressionProblem;

/// The cost model of a sweep, in multiplications. A variable of degree d among N costs
/// `ROW_OVERHEAD + (d + ROW_PASS_COUNT) N + d² (GATHER_COST + d / 6)`, and the determinant N³ / 12.
const ROW_OVERHEAD: f64 = 400.0;
const ROW_PASS_COUNT: f64 = 8.0;
const GATHER_COST: f64 = 30.0;

/// The maximum number of parameters (variables plus edges) for Newton's method.
const MAX_NEWTON_PARAMETER_COUNT: usize = 4000;
/// The limit for rank-deficient data, where Newton's method usually only confirms, slowly, that
/// the network is infeasible.
const MAX_RANK_DEFICIENT_NEWTON_PARAMETER_COUNT: usize = MAX_NEWTON_PARAMETER_COUNT / 5;
/// The minimum number of sweeps before the switch to Newton's method.
const MIN_SWEEPS_BEFORE_NEWTON: usize = 60;

/// The maximum-determinant completion of the data's correlations on a network, which is the
/// correlation matrix of the network's maximum entropy model.
///
/// A search adds and removes edges through [`maxent_core::Growable`].
#[derive(Clone, Debug)]
pub struct MaxDetCompletion<'a> {
    pub(crate) data: &'a Correlations,
    /// The model's correlation matrix W.
    pub(crate) matrix: AlignedMatrix,
    /// The adjacency lists, each in ascending order.
    pub(crate) neighbours: Vec<Vec<Variable>>,
    pub(crate) information_nats: f64,
    /// The number of sweeps of the last refit, or its cost in sweeps if it used Newton's method.
    pub(crate) sweep_count: usize,
    /// The most recently tuned over-relaxation factor, from 1 to below 2.
    pub(crate) relaxation_factor: f64,
    /// For each variable, the residual variance below which a network counts as infeasible.
    pub(crate) variance_bounds: Arc<[f64]>,
}

impl<'a> MaxDetCompletion<'a> {
    /// Creates the independent model of `data`, which has no edges.
    pub fn new(data: &'a Correlations) -> Self {
        Self { variance_bounds: data.compute_variance_bounds().into(), ..Self::new_unbounded(data) }
    }

    /// Creates the independent model with variance bounds of 0. A fixed network needs no bounds,
    /// and for rank-deficient data they cost a matrix inversion.
    fn new_unbounded(data: &'a Correlations) -> Self {
        let variable_count = data.variable_count();
        Self {
            data,
            matrix: AlignedMatrix::from_fn(variable_count, |row, column| f64::from(row == column)),
            neighbours: vec![Vec::new(); variable_count],
            information_nats: 0.0,
            sweep_count: 0,
            relaxation_factor: 1.0,
            variance_bounds: vec![0.0; variable_count].into(),
        }
    }

    /// Creates a starting point for sweeps on `edges`. Off the diagonal, W is `data_weight` × S
    /// within each connected component, and 0 between components. `data_weight` is from 0 to 1.
    pub(crate) fn from_shrunk_data(
        data: &'a Correlations,
        edges: &[Edge],
        data_weight: f64,
    ) -> Self {
        let mut completion = Self::new_unbounded(data);
        completion.insert_edges(edges);
        let component_roots = completion.find_component_roots();
        completion.matrix = AlignedMatrix::from_fn(data.variable_count(), |row, column| {
            if row == column {
                1.0
            } else if component_roots[row] == component_roots[column] {
                data_weight * data.matrix.row(row)[column]
            } else {
                0.0
            }
        });
        completion
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.neighbours.len()
    }

    /// Returns the problem of regressing `variable` on its neighbours under W.
    #[inline]
    pub(crate) fn get_regression_problem(&self, variable: Variable) -> RegressionProblem<'_> {
        RegressionProblem { matrix: &self.matrix, variable, neighbours: &self.neighbours[variable] }
    }

    /// Returns the edges, in ascending order of their endpoints.
    pub(crate) fn collect_edges(&self) -> Vec<Edge> {
        let adjacency_lists = self.neighbours.iter().enumerate();
        adjacency_lists
            .flat_map(|(low, neighbours)| {
                let higher_neighbours = neighbours.iter().filter(move |&&high| high > low);
                higher_neighbours.map(move |&high| Edge::new(low, high))
            })
            .collect()
    }

    /// Adds those of `edges` that are absent, without updating W.
    pub(crate) fn insert_edges(&mut self, edges: &[Edge]) {
        for [source, target] in iter_directed_edges(edges) {
            if let Err(index) = self.neighbours[source].binary_search(&target) {
                self.neighbours[source].insert(index, target);
            }
        }
    }

    /// Removes those of `edges` that are present, without updating W.
    pub(crate) fn remove_edges(&mut self, edges: &[Edge]) {
        for [source, target] in iter_directed_edges(edges) {
            if let Ok(index) = self.neighbours[source].binary_search(&target) {
                self.neighbours[source].remove(index);
            }
        }
    }

    /// Estimates the number of multiplications in one sweep.
    pub(crate) fn estimate_sweep_cost(&self) -> f64 {
        let size = self.variable_count() as f64;
        let row_costs = self.neighbours.iter().map(|neighbours| {
            let degree = neighbours.len() as f64;
            ROW_OVERHEAD
                + (degree + ROW_PASS_COUNT) * size
                + degree * degree * (GATHER_COST + degree / 6.0)
        });
        row_costs.sum::<f64>() + size.powi(3) / 12.0
    }

    /// Estimates the number of sweeps that cost as much as a fit by Newton's method. Returns `None`
    /// if the network is too large for Newton's method.
    pub(crate) fn estimate_newton_cost_in_sweeps(&self) -> Option<usize> {
        let edge_count = self.neighbours.iter().map(Vec::len).sum::<usize>() / 2;
        let parameter_count = self.variable_count() + edge_count;
        let max_parameter_count = if self.data.has_full_rank() {
            MAX_NEWTON_PARAMETER_COUNT
        } else {
            MAX_RANK_DEFICIENT_NEWTON_PARAMETER_COUNT
        };
        if parameter_count > max_parameter_count {
            return None;
        }
        let cost_ratio = (parameter_count as f64).powi(3) / self.estimate_sweep_cost();
        Some(MIN_SWEEPS_BEFORE_NEWTON + cost_ratio as usize)
    }

    /// Computes W⁻¹, restricted to `pattern`. Returns `None` if W is not positive definite.
    pub(crate) fn compute_precision(&self, pattern: &[[Variable; 2]]) -> Option<PrecisionMatrix> {
        let inverse = Cholesky::new(self.matrix.as_faer())?.compute_inverse();
        PrecisionMatrix::from_dense(&inverse, pattern)
    }

    /// Computes −½ ln det W, which is the information once W has converged.
    pub(crate) fn compute_information_nats(&self) -> Result<f64, RefitError> {
        let factor = Cholesky::new(self.matrix.as_faer()).ok_or(RefitError::Infeasible)?;
        Ok(-0.5 * factor.compute_ln_determinant())
    }

    /// Returns, for each variable, the lowest variable in its connected component.
    fn find_component_roots(&self) -> Vec<Option<Variable>> {
        let mut component_roots = vec![None; self.variable_count()];
        for root in 0..self.variable_count() {
            let mut stack = vec![root];
            while let Some(variable) = stack.pop() {
                if component_roots[variable].is_none() {
                    component_roots[variable] = Some(root);
                    stack.extend(&self.neighbours[variable]);
                }
            }
        }
        component_roots
    }
}

/// Iterates over both directions, `[source, target]`, of each of `edges`.
fn iter_directed_edges(edges: &[Edge]) -> impl Iterator<Item = [Variable; 2]> {
    edges.iter().map(|edge| edge.ends()).flat_map(|[low, high]| [[low, high], [high, low]])
}
