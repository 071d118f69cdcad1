//! The factorisation of a sparse precision matrix K.
//!
//! Eliminating a variable expresses it as a regression on its neighbours, and adds fill-in edges
//! between them. Variables are eliminated in minimum-degree order, until the remainder is so dense
//! that a dense factorisation is faster. A tree or a GSP network therefore takes linear time.

use std::collections::{BTreeMap, BTreeSet};

use faer::Mat;
use maxent_core::vector::add_scaled;
use maxent_core::{Edge, Neighbour, Variable};

use crate::dense::Cholesky;

/// A variable is eliminated sparsely while its degree is at most `BASE_MAX_DEGREE` plus the number
/// of remaining variables divided by `SPARSITY_DIVISOR`.
const BASE_MAX_DEGREE: usize = 2;
const SPARSITY_DIVISOR: usize = 40;

/// Returns the `[low, high]` indices of the non-zero entries of K: the diagonal, followed by
/// `edges`.
pub(crate) fn build_sparsity_pattern(variable_count: usize, edges: &[Edge]) -> Vec<[Variable; 2]> {
    let diagonal = (0..variable_count).map(|variable| [variable; 2]);
    diagonal.chain(edges.iter().map(|edge| edge.ends())).collect()
}

/// The distribution of a variable, conditional on the variables that are eliminated after it.
#[derive(Clone, Debug)]
struct Conditional {
    variable: Variable,
    precision: f64,
    /// The predictors in ascending order, with their regression coefficients as weights.
    parents: Vec<Neighbour>,
}

/// A positive definite K, as a product of sparse conditionals and a dense core.
#[derive(Clone, Debug)]
pub(crate) struct SparseFactor {
    /// The conditionals, in elimination order.
    conditionals: Vec<Conditional>,
    /// The variables that were not eliminated.
    core_variables: Vec<Variable>,
    /// The factorisation of the marginal precision matrix of `core_variables`.
    core_factor: Cholesky,
    /// Each variable's index in the concatenation of `conditionals` and `core_variables`.
    positions: Vec<usize>,
}

impl SparseFactor {
    /// Factorises the symmetric `size` × `size` matrix whose upper triangle has `entries` at the
    /// indices `pattern`, and is otherwise 0. Returns `None` if it is not positive definite.
    pub fn new(size: usize, pattern: &[[Variable; 2]], entries: &[f64]) -> Option<Self> {
        let mut diagonal = vec![0.0; size];
        // The off-diagonal entries of each row, by column.
        let mut rows = vec![BTreeMap::new(); size];
        for (&[low, high], &entry) in pattern.iter().zip(entries) {
            if low == high {
                diagonal[low] = entry;
            } else {
                rows[low].insert(high, entry);
                rows[high].insert(low, entry);
            }
        }
        let mut degree_queue: BTreeSet<_> = rows.iter().map(BTreeMap::len).zip(0..size).collect();
        let mut conditionals = Vec::new();
        while let Some(&(degree, variable)) = degree_queue.first()
            && degree <= BASE_MAX_DEGREE + degree_queue.len() / SPARSITY_DIVISOR
        {
            degree_queue.pop_first();
            let precision = diagonal[variable];
            let pivot_row = std::mem::take(&mut rows[variable]);
            if !(precision > 0.0 && precision.is_finite()) {
                return None;
            }
            for (&row, &row_entry) in &pivot_row {
                degree_queue.remove(&(rows[row].len(), row));
                rows[row].remove(&variable);
                for (&column, &column_entry) in &pivot_row {
                    let entry = if row == column {
                        &mut diagonal[row]
                    } else {
                        rows[row].entry(column).or_default()
                    };
                    *entry -= row_entry * column_entry / precision;
                }
                degree_queue.insert((rows[row].len(), row));
            }
            let parents = pivot_row
                .into_iter()
                .map(|(parent, entry)| Neighbour { variable: parent, weight: -entry / precision })
                .collect();
            conditionals.push(Conditional { variable, precision, parents });
        }

        let core_variables: Vec<Variable> =
            degree_queue.into_iter().map(|(_, variable)| variable).collect();
        let mut positions = vec![0; size];
        let eliminated_variables = conditionals.iter().map(|conditional| &conditional.variable);
        for (position, &variable) in eliminated_variables.chain(&core_variables).enumerate() {
            positions[variable] = position;
        }
        let mut core_matrix = Mat::zeros(core_variables.len(), core_variables.len());
        for (column, &variable) in core_variables.iter().enumerate() {
            for (&neighbour, &entry) in &rows[variable] {
                core_matrix[(positions[neighbour] - conditionals.len(), column)] = entry;
            }
            core_matrix[(column, column)] = diagonal[variable];
        }
        let core_factor = Cholesky::new(core_matrix.as_ref())?;
        Some(Self { conditionals, core_variables, core_factor, positions })
    }

    pub fn compute_ln_determinant(&self) -> f64 {
        self.conditionals.iter().map(|conditional| conditional.precision.ln()).sum::<f64>()
            + self.core_factor.compute_ln_determinant()
    }

    /// Computes the entries of K⁻¹ at `pairs` by Takahashi's recurrence. Each pair must be in the
    /// sparsity pattern of K.
    pub fn compute_inverse_entries(&self, pairs: &[[Variable; 2]]) -> Vec<f64> {
        let core_inverse = self.core_factor.compute_inverse();
        let core_start = self.conditionals.len();
        // For each conditional, the covariance with each of its parents, followed by its variance.
        let mut covariances = vec![Vec::new(); core_start];
        let get_covariance = |covariances: &[Vec<f64>], [left, right]: [Variable; 2]| {
            let is_ordered = self.positions[left] <= self.positions[right];
            let [earlier, later] = if is_ordered { [left, right] } else { [right, left] };
            let position = self.positions[earlier];
            let Some(Conditional { parents, .. }) = self.conditionals.get(position) else {
                return core_inverse[(self.positions[later] - core_start, position - core_start)];
            };
            let index = parents.binary_search_by_key(&later, |parent| parent.variable);
            covariances[position][index.unwrap_or(parents.len())]
        };
        for (position, Conditional { precision, parents, .. }) in
            self.conditionals.iter().enumerate().rev()
        {
            let compute_covariance = |target: &Neighbour| {
                let terms = parents.iter().map(|parent| {
                    parent.weight * get_covariance(&covariances, [target.variable, parent.variable])
                });
                terms.sum()
            };
            let mut row: Vec<f64> = parents.iter().map(compute_covariance).collect();
            let explained_variance: f64 = parents
                .iter()
                .zip(&row)
                .map(|(parent, covariance)| parent.weight * covariance)
                .sum();
            row.push(precision.recip() + explained_variance);
            covariances[position] = row;
        }
        pairs.iter().map(|&pair| get_covariance(&covariances, pair)).collect()
    }

    /// Computes all of K⁻¹.
    pub fn compute_inverse(&self) -> Mat<f64> {
        let core_inverse = self.core_factor.compute_inverse();
        let size = self.positions.len();
        let mut inverse = Mat::zeros(size, size);
        for (column, &column_variable) in self.core_variables.iter().enumerate() {
            for (row, &row_variable) in self.core_variables.iter().enumerate() {
                inverse[(row_variable, column_variable)] =
                    core_inverse[(row.max(column), row.min(column))];
            }
        }
        // The rows and columns of the variables that are yet to be processed are 0.
        for &Conditional { variable, precision, ref parents } in self.conditionals.iter().rev() {
            let mut column = combine_columns(&inverse, parents);
            let explained_variance: f64 =
                parents.iter().map(|parent| parent.weight * column[parent.variable]).sum();
            column[variable] = precision.recip() + explained_variance;
            inverse.col_as_slice_mut(variable).copy_from_slice(&column);
            for (entry, covariance) in inverse.row_mut(variable).iter_mut().zip(column) {
                *entry = covariance;
            }
        }
        inverse
    }

    /// Transforms standard normal `noise`, with one row per sample and one column per variable,
    /// into samples with precision matrix K.
    pub fn transform_noise(&self, noise: &mut Mat<f64>) {
        let mut core_samples =
            Mat::from_fn(self.core_variables.len(), noise.nrows(), |index, sample| {
                noise[(sample, self.core_variables[index])]
            });
        self.core_factor
            .lower_factor()
            .transpose()
            .solve_upper_triangular_in_place(&mut core_samples);
        for (index, &variable) in self.core_variables.iter().enumerate() {
            noise.col_mut(variable).copy_from(core_samples.row(index).transpose());
        }
        for &Conditional { variable, precision, ref parents } in self.conditionals.iter().rev() {
            let mut column = combine_columns(noise, parents);
            add_scaled(&mut column, precision.sqrt().recip(), noise.col_as_slice(variable));
            noise.col_as_slice_mut(variable).copy_from_slice(&column);
        }
    }
}

/// Returns the weighted sum of the columns of `matrix` at `parents`.
fn combine_columns(matrix: &Mat<f64>, parents: &[Neighbour]) -> Vec<f64> {
    let mut sum = vec![0.0; matrix.nrows()];
    for parent in parents {
        add_scaled(&mut sum, parent.weight, matrix.col_as_slice(parent.variable));
    }
    sum
}

#[cfg(test)]
mod tests {
    use maxent_core::create_rng;
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]

        #[test]
        fn sparse_factor_matches_dense_cholesky(
            size in 1..150_usize,
            mean_degree in 0.0..9.0,
            seed: u64,
        ) {
            let mut rng = create_rng(seed, 0);
            let pattern: Vec<[Variable; 2]> = (0..size)
                .flat_map(|high| (0..=high).map(move |low| [low, high]))
                .filter(|[low, high]| low == high || rng.random::<f64>() * (size as f64) < mean_degree)
                .collect();
            let entries: Vec<f64> = pattern
                .iter()
                .map(|[low, high]| rng.random_range(if low == high { 0.5..2.0 } else { -0.25..0.25 }))
                .collect();
            let mut matrix = Mat::<f64>::zeros(size, size);
            for (&[low, high], &entry) in pattern.iter().zip(&entries) {
                matrix[(low, high)] = entry;
                matrix[(high, low)] = entry;
            }
            let sparse = SparseFactor::new(size, &pattern, &entries);
            let dense = Cholesky::new(matrix.as_ref());
            prop_assert_eq!(sparse.is_some(), dense.is_some());
            let Some((sparse, dense)) = sparse.zip(dense) else { return Ok(()) };

            let inverse = dense.compute_inverse();
            let tolerance = 1e-11 * inverse.norm_max().powi(2);
            let ln_determinant = dense.compute_ln_determinant();
            prop_assert!((sparse.compute_ln_determinant() - ln_determinant).abs() < tolerance);
            prop_assert!((sparse.compute_inverse() - &inverse).norm_max() < tolerance);
            for (&[low, high], entry) in pattern.iter().zip(sparse.compute_inverse_entries(&pattern)) {
                prop_assert!((entry - inverse[(low, high)]).abs() < tolerance);
            }
            let mut samples = Mat::identity(size, size);
            sparse.transform_noise(&mut samples);
            prop_assert!((samples.transpose() * &samples - &inverse).norm_max() < tolerance);
        }
    }
}
