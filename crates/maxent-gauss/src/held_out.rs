//! The mean log-likelihood of held-out samples, relative to that under the independent model.

use maxent_core::{Anchor, Edge, RealSamples, Variable, check_length};

use crate::completion::MaxDetCompletion;
use crate::correlations::{CliqueRegression, Correlations, SINGULAR_VARIANCE};
use crate::dense::AlignedMatrix;
use crate::error::GaussError;
use crate::fit::GaussianFit;
use crate::regression::{NeighbourRegression, RegressionSolver};

/// Scores models of the training data on test samples.
///
/// A score is the mean test log-likelihood of a model minus that of the independent model, in nats.
#[derive(Clone, Debug)]
pub struct HeldOutScorer<'a> {
    train: &'a Correlations,
    /// The mean products of the test samples, standardised with the moments of `train`.
    test_products: AlignedMatrix,
}

impl<'a> HeldOutScorer<'a> {
    /// Computes the statistics of `test` that are needed to score models of `train`.
    ///
    /// # Errors
    ///
    /// Returns [`GaussError::Length`] if `train` and `test` have different variable counts.
    pub fn new(train: &'a Correlations, test: &RealSamples) -> Result<Self, GaussError> {
        check_length("variables", train.variable_count(), test.variables())?;
        Ok(Self { train, test_products: train.compute_mean_products(test) })
    }

    /// Scores `completion`, which must be a completion of the training data. Returns negative
    /// infinity if it is not positive definite on the neighbours of some variable.
    ///
    /// # Panics
    ///
    /// May panic if `completion` and the training data have different variable counts.
    pub fn score_completion(&self, completion: &MaxDetCompletion) -> f64 {
        let mut solver = RegressionSolver::default();
        // The terms of tr((K − I) T), for the test products T. A variable's regression on its
        // neighbours determines its row of K.
        let compute_trace_term = |variable: Variable| {
            let problem = completion.get_regression_problem(variable);
            let NeighbourRegression { coefficients, residual_variance } =
                solver.regress_variable(problem)?;
            let products = self.test_products.row(variable);
            let predicted_product: f64 = problem
                .neighbours
                .iter()
                .zip(coefficients)
                .map(|(&neighbour, coefficient)| coefficient * products[neighbour])
                .sum();
            Some((products[variable] - predicted_product) / residual_variance - products[variable])
        };
        let trace: Option<f64> = (0..self.train.variable_count()).map(compute_trace_term).sum();
        trace.map_or(f64::NEG_INFINITY, |trace| completion.information_nats - 0.5 * trace)
    }

    /// Scores `fit`, which must be a fit of the training data.
    ///
    /// # Panics
    ///
    /// May panic if `fit` and the training data have different variable counts.
    pub fn score_fit(&self, fit: &GaussianFit) -> f64 {
        let model = &fit.model;
        let standard_deviations = &self.train.standard_deviations;
        // The terms of tr((K − I)(T − S)), for the test products T and K in standardised units.
        let compute_trace_term = |[row, column]: [Variable; 2], entry: f64| {
            entry
                * standard_deviations[row]
                * standard_deviations[column]
                * (self.test_products.row(row)[column] - self.train.matrix.row(row)[column])
        };
        let diagonal_terms =
            model.precisions.iter().enumerate().filter_map(|(variable, &precision)| {
                let excess_precision = precision? - standard_deviations[variable].powi(-2);
                Some(compute_trace_term([variable; 2], excess_precision))
            });
        let edge_terms = model
            .edges
            .iter()
            .zip(&model.couplings)
            .map(|(edge, &coupling)| 2.0 * compute_trace_term(edge.ends(), coupling));
        fit.information_nats - 0.5 * diagonal_terms.chain(edge_terms).sum::<f64>()
    }

    /// Returns the increase in score from adding `edge` to a chordal network.
    ///
    /// If `apex` is `None`, the edge joins two connected components. Otherwise it closes a triangle
    /// with `apex`, the common neighbour of its endpoints.
    ///
    /// # Panics
    ///
    /// May panic if an endpoint or `apex` is not a variable of the training data.
    pub fn score_edge(&self, edge: Edge, apex: Option<Variable>) -> f64 {
        let [low, high] = edge.ends();
        match apex {
            None => self.score_attachment(low, Anchor::Variable(high)),
            Some(apex) => {
                self.score_attachment(low, Anchor::Edge(Edge::new(high, apex)))
                    - self.score_attachment(low, Anchor::Variable(apex))
            }
        }
    }

    /// Returns the score of attaching `variable` to `parent_clique`, or 0 if that is infeasible.
    fn score_attachment(&self, variable: Variable, parent_clique: Anchor) -> f64 {
        let CliqueRegression { coefficients, residual_variance } =
            self.train.regress_on_clique(variable, parent_clique);
        if residual_variance.is_nan() || residual_variance < SINGULAR_VARIANCE {
            return 0.0;
        }
        let iter_weights = || parent_clique.members().zip(coefficients).chain([(variable, -1.0)]);
        let mean_squared_error: f64 = iter_weights()
            .flat_map(|(row, row_weight)| {
                iter_weights().map(move |(column, column_weight)| {
                    row_weight * column_weight * self.test_products.row(row)[column]
                })
            })
            .sum();
        let mean_square = self.test_products.row(variable)[variable];
        0.5 * (mean_square - mean_squared_error / residual_variance - residual_variance.ln())
    }
}
