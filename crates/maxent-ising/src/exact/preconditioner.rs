//! A preconditioner for conjugate gradients, built from the clique tables.
//!
//! The features assigned to each clique are regressed on all features among its parents, and the
//! residuals are whitened. On a tree, the residuals of different cliques are then uncorrelated, and
//! on any thin network nearly so. Conjugate gradients therefore need only a few iterations.

use faer::linalg::triangular_solve::solve_upper_triangular_in_place;
use faer::{Mat, Par, Side};
use maxent_core::vector::{add_scaled, dot};
use rayon::prelude::*;

use crate::exact::elimination::{Clique, EliminationPlan};
use crate::kernels::zeta_transform::sum_over_supersets;

/// The relative increase of each second moment on the diagonal, which covers rounding.
const RELATIVE_JITTER: f64 = 1e-12;
const MIN_CLIQUES_PER_TASK: usize = 64;

/// An approximate inverse of the feature covariance, with one block per clique.
#[derive(Clone, Debug)]
pub(super) struct CliquePreconditioner(Vec<CliqueBlock>);

/// The whitened residuals of one clique.
#[derive(Clone, Debug)]
struct CliqueBlock {
    /// The features among the parents, then those assigned to the clique.
    feature_indices: Vec<usize>,
    /// One column per residual, with its weight on each of those features.
    weights: Mat<f64>,
}

/// A feature whose variables all belong to a clique, with its bits in that clique.
#[derive(Clone, Copy)]
struct ContainedFeature {
    feature_index: usize,
    mask: usize,
}

impl CliquePreconditioner {
    /// Builds the blocks from the joint table of each clique. `damping` is added to every variance.
    pub fn new(
        plan: &EliminationPlan,
        compute_joint_table: impl Fn(&Clique) -> Vec<f64> + Sync,
        damping: f64,
    ) -> Self {
        let build_block = |(clique, features): (&Clique, Vec<ContainedFeature>)| {
            let mut averages = compute_joint_table(clique);
            sum_over_supersets(&mut averages);
            let feature_count = features.len();
            let covariance = Mat::from_fn(feature_count, feature_count, |row, column| {
                let row_mask = features[row].mask;
                let column_mask = features[column].mask;
                let jitter_factor = if row == column { 1.0 + RELATIVE_JITTER } else { 1.0 };
                averages[row_mask | column_mask] * jitter_factor
                    - averages[row_mask] * averages[column_mask]
                    + if row == column { damping } else { 0.0 }
            });
            let assigned_count = plan.iter_features(clique).count();
            let mut weights = Mat::from_fn(feature_count, assigned_count, |row, column| {
                f64::from(row + assigned_count == feature_count + column)
            });
            if let Ok(factor) = covariance.llt(Side::Lower) {
                solve_upper_triangular_in_place(factor.L().transpose(), weights.as_mut(), Par::Seq);
            }
            let feature_indices = features.iter().map(|feature| feature.feature_index).collect();
            CliqueBlock { feature_indices, weights }
        };
        let cliques = plan.cliques.par_iter().zip(list_contained_features(plan));
        Self(cliques.with_min_len(MIN_CLIQUES_PER_TASK).map(build_block).collect())
    }

    /// Multiplies `residual` by the approximate inverse.
    pub fn multiply_vector(&self, residual: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; residual.len()];
        let mut block_residual = Vec::new();
        let mut block_product = Vec::new();
        for CliqueBlock { feature_indices, weights } in &self.0 {
            block_residual.clear();
            block_residual.extend(feature_indices.iter().map(|&feature| residual[feature]));
            block_product.clear();
            block_product.resize(feature_indices.len(), 0.0);
            for column in (0..weights.ncols()).map(|index| weights.col_as_slice(index)) {
                add_scaled(&mut block_product, dot(column, &block_residual), column);
            }
            for (&feature, value) in feature_indices.iter().zip(&block_product) {
                product[feature] += value;
            }
        }
        product
    }
}

/// Lists the features that each clique contains. Those that are assigned to it come last.
fn list_contained_features(plan: &EliminationPlan) -> Vec<Vec<ContainedFeature>> {
    let mut lists: Vec<Vec<ContainedFeature>> = vec![Vec::new(); plan.cliques.len()];
    for (index, clique) in plan.cliques.iter().enumerate().rev() {
        let inherited = (clique.next.iter())
            .flat_map(|&next| &lists[next])
            .filter(|feature| clique.has_as_parents(feature.mask))
            .map(|feature| ContainedFeature {
                feature_index: feature.feature_index,
                mask: (plan.get_projection(clique)[feature.mask] as usize) << 1,
            });
        let assigned = plan.iter_features(clique).map(|feature| ContainedFeature {
            feature_index: feature.feature_index,
            mask: feature.parent_mask << 1 | 1,
        });
        lists[index] = inherited.chain(assigned).collect();
    }
    lists
}
