//! A change of coordinates that nearly decorrelates the features of a pairwise model.
//!
//! An edge's product x·y is strongly correlated with its two variables. Its residual after
//! regression on them has variance 1 / Σ(1 / cell), summed over the four cells of the pair's table.

use maxent_core::{Edge, Variable};

use crate::statistics::tables::build_pair_table;

/// The linear map between multipliers and whitened coordinates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Whitening {
    /// The inverse standard deviation of each residual: the variables, then the edges.
    scales: Vec<f64>,
    /// For each edge, the regression of its product on its two endpoints.
    regressions: Vec<[Regressor; 2]>,
}

/// An endpoint of an edge, with its regression coefficient.
#[derive(Clone, Copy, Debug)]
struct Regressor {
    variable: Variable,
    coefficient: f64,
}

impl Whitening {
    /// Builds the map from the `averages` of the variables, then of `edges`. `min_probability` is
    /// added to every cell, to keep the scales finite.
    pub fn new(edges: &[Edge], averages: &[f64], min_probability: f64) -> Self {
        let (means, edge_means) = averages.split_at(averages.len() - edges.len());
        let invert_cell = |cell: f64| 1.0 / (cell.max(0.0) + min_probability);
        let mut scales: Vec<f64> = means
            .iter()
            .map(|mean| (invert_cell(*mean) + invert_cell(1.0 - mean)).sqrt())
            .collect();
        let mut regressions = Vec::with_capacity(edges.len());
        for (edge, &edge_mean) in edges.iter().zip(edge_means) {
            let [first, second] = edge.ends();
            let weights =
                build_pair_table([means[first], means[second]], edge_mean).map(invert_cell);
            let total: f64 = weights.iter().sum();
            scales.push(total.sqrt());
            regressions.push([
                Regressor { variable: first, coefficient: (weights[0] + weights[1]) / total },
                Regressor { variable: second, coefficient: (weights[0] + weights[2]) / total },
            ]);
        }
        Self { scales, regressions }
    }

    /// Returns the inverse standard deviation of each residual.
    pub fn scales(&self) -> &[f64] {
        &self.scales
    }

    fn variable_count(&self) -> usize {
        self.scales.len() - self.regressions.len()
    }

    /// Converts a gradient, or a change in the averages, to whitened coordinates.
    pub fn whiten_gradient(&self, gradient: &[f64]) -> Vec<f64> {
        let mut whitened = gradient.to_vec();
        let edge_values = &mut whitened[self.variable_count()..];
        for (value, [first, second]) in edge_values.iter_mut().zip(&self.regressions) {
            *value -= first.coefficient * gradient[first.variable]
                + second.coefficient * gradient[second.variable];
        }
        for (value, scale) in whitened.iter_mut().zip(&self.scales) {
            *value *= scale;
        }
        whitened
    }

    /// Converts a `step` in whitened coordinates to a change in the multipliers.
    pub fn unwhiten_step(&self, step: &[f64]) -> Vec<f64> {
        let mut multipliers: Vec<f64> =
            step.iter().zip(&self.scales).map(|(component, scale)| component * scale).collect();
        let (fields, couplings) = multipliers.split_at_mut(self.variable_count());
        for (coupling, regressors) in couplings.iter().zip(&self.regressions) {
            for regressor in regressors {
                fields[regressor.variable] -= regressor.coefficient * coupling;
            }
        }
        multipliers
    }
}
