//! The sparse precision matrix K of a fit, and its closed form on trees and GSP networks.
//!
//! The cost of the closed form does not depend on the conditioning of the data.

use std::collections::BTreeMap;

use faer::Mat;
use maxent_core::{Anchor, Edge, Variable};

use crate::correlations::{CliqueRegression, Correlations};
use crate::sparse::SparseFactor;

/// A positive definite K for standardised variables. Its sparsity pattern is stored by the caller.
pub(crate) struct PrecisionMatrix {
    /// One value per index pair of the pattern.
    pub entries: Vec<f64>,
    pub factor: SparseFactor,
}

impl PrecisionMatrix {
    /// Factorises the `size` × `size` matrix with `entries` at `pattern`. Returns `None` if it is
    /// not positive definite.
    pub fn new(size: usize, pattern: &[[Variable; 2]], entries: Vec<f64>) -> Option<Self> {
        let factor = SparseFactor::new(size, pattern, &entries)?;
        Some(Self { entries, factor })
    }

    /// Restricts the positive definite matrix `dense` to `pattern`.
    ///
    /// If the result is not positive definite, the magnitude of each dropped entry is added to the
    /// diagonal of its row and column, which restores that. Returns `None` on numerical failure.
    pub fn from_dense(dense: &Mat<f64>, pattern: &[[Variable; 2]]) -> Option<Self> {
        let size = dense.nrows();
        let mut entries: Vec<f64> = pattern.iter().map(|&[low, high]| dense[(high, low)]).collect();
        if let Some(precision) = Self::new(size, pattern, entries.clone()) {
            return Some(precision);
        }
        let mut dropped = dense.clone();
        for &[low, high] in pattern {
            dropped[(high, low)] = 0.0;
        }
        for high in 0..size {
            for low in 0..high {
                entries[high] += dropped[(high, low)].abs();
                entries[low] += dropped[(high, low)].abs();
            }
        }
        Self::new(size, pattern, entries)
    }

    /// Computes the exact fit of a chordal network of treewidth at most 2, as the product of each
    /// variable's regression on its parent clique. `neighbours` are the adjacency lists of
    /// `pattern`.
    ///
    /// Returns `None` for any other network, or if the network is infeasible.
    pub fn from_closed_form(
        data: &Correlations,
        pattern: &[[Variable; 2]],
        neighbours: Vec<Vec<Variable>>,
    ) -> Option<Self> {
        let mut sums = BTreeMap::<[Variable; 2], f64>::new();
        for EliminationStep { variable, parent_clique } in find_elimination_order(neighbours)? {
            let CliqueRegression { coefficients, residual_variance } = match parent_clique {
                Some(parent_clique) => data.regress_on_clique(variable, parent_clique),
                None => CliqueRegression { coefficients: [0.0; 2], residual_variance: 1.0 },
            };
            if residual_variance.is_nan() || residual_variance < data.get_min_residual_variance() {
                return None;
            }
            // The regression adds w wᵀ / `residual_variance` to K, where wᵀx is its error.
            let iter_weights = || {
                let parents = parent_clique.into_iter().flat_map(Anchor::members);
                parents.zip(coefficients).chain([(variable, -1.0)])
            };
            for (high, high_weight) in iter_weights() {
                for (low, low_weight) in iter_weights().filter(|&(low, _)| low <= high) {
                    *sums.entry([low, high]).or_default() +=
                        high_weight * low_weight / residual_variance;
                }
            }
        }
        Self::new(data.variable_count(), pattern, pattern.iter().map(|pair| sums[pair]).collect())
    }

    /// Computes ½ (ln det K − tr(KS) + N), for N variables. It is a lower bound on the network's
    /// information, and equals it at the optimum.
    pub fn compute_information_nats(&self, data: &Correlations, pattern: &[[Variable; 2]]) -> f64 {
        let trace: f64 = pattern
            .iter()
            .zip(&self.entries)
            .map(|(&[low, high], entry)| {
                get_multiplicity([low, high]) * entry * data.matrix.row(high)[low]
            })
            .sum();
        0.5 * (self.factor.compute_ln_determinant() - trace + data.variable_count() as f64)
    }
}

/// Returns how many times the entry at `[row, column]` occurs in a symmetric matrix.
pub(crate) fn get_multiplicity([row, column]: [Variable; 2]) -> f64 {
    if row == column { 1.0 } else { 2.0 }
}

/// A variable, and the clique of its remaining neighbours when it is eliminated, if it has any.
struct EliminationStep {
    variable: Variable,
    parent_clique: Option<Anchor>,
}

/// Finds a perfect elimination order in which each variable has at most two remaining neighbours.
/// Returns `None` if there is no such order.
fn find_elimination_order(mut neighbours: Vec<Vec<Variable>>) -> Option<Vec<EliminationStep>> {
    let variable_count = neighbours.len();
    let mut stack: Vec<Variable> = (0..variable_count).collect();
    let mut is_eliminated = vec![false; variable_count];
    let mut order = Vec::new();
    while let Some(variable) = stack.pop() {
        if is_eliminated[variable] {
            continue;
        }
        let parent_clique = match neighbours[variable][..] {
            [] => None,
            [parent] => Some(Anchor::Variable(parent)),
            [low, high] if neighbours[low].contains(&high) => {
                Some(Anchor::Edge(Edge::new(low, high)))
            }
            _ => continue,
        };
        is_eliminated[variable] = true;
        order.push(EliminationStep { variable, parent_clique });
        for parent in parent_clique.into_iter().flat_map(Anchor::members) {
            neighbours[parent].retain(|&neighbour| neighbour != variable);
            stack.push(parent);
        }
    }
    (order.len() == variable_count).then_some(order)
}
