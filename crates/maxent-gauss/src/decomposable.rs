//! The interfaces for tree, GSP and thin searches, whose gains are local regressions on the data.

use maxent_core::{Anchor, CorrelationRows, Decomposable, Edge, Scanner, Variable};

use crate::correlations::{Correlations, SINGULAR_VARIANCE};
use crate::scanner::ResidualScanner;

impl Decomposable for Correlations {
    fn variables(&self) -> usize {
        self.variable_count()
    }

    /// Returns −½ ln of the residual variance of `variable` given `parent_clique`.
    ///
    /// An edge that leaves no residual variance is infeasible, and adds no gain.
    fn gain(&self, variable: Variable, parent_clique: Anchor) -> f64 {
        let residual_variance = self.regress_on_clique(variable, parent_clique).residual_variance;
        if residual_variance >= SINGULAR_VARIANCE {
            return -0.5 * residual_variance.min(1.0).ln();
        }
        match parent_clique {
            Anchor::Variable(_) => 0.0,
            Anchor::Edge(edge) => edge
                .ends()
                .map(|parent| self.gain(variable, Anchor::Variable(parent)))
                .into_iter()
                .fold(0.0, f64::max),
        }
    }

    fn has_fit(&self, [first, second, third]: [Variable; 3]) -> bool {
        let is_nonsingular = |variable: Variable, opposite_edge: Edge| {
            let regression = self.regress_on_clique(variable, Anchor::Edge(opposite_edge));
            regression.residual_variance >= SINGULAR_VARIANCE
        };
        is_nonsingular(first, Edge::new(second, third))
            && is_nonsingular(second, Edge::new(third, first))
            && is_nonsingular(third, Edge::new(first, second))
    }

    fn is_varying(&self, variable: Variable) -> bool {
        self.has_variance(variable)
    }

    fn create_scanner(&self, targets: &[Variable]) -> Box<dyn Scanner + '_> {
        Box::new(ResidualScanner::new(self, targets))
    }
}

impl CorrelationRows for &Correlations {
    fn get_varying_mask(&self) -> Vec<bool> {
        (0..self.variable_count()).map(|variable| self.has_variance(variable)).collect()
    }

    fn fill_correlations(&self, variable: Variable, row: &mut [f32]) {
        for (entry, &correlation) in row.iter_mut().zip(self.matrix.row(variable)) {
            *entry = correlation as f32;
        }
    }
}
