//! The rank of the data, and the limits on residual variances that rank deficiency requires.

use faer::Mat;
use maxent_core::Variable;

use crate::correlations::{Correlations, SINGULAR_VARIANCE};
use crate::dense::Cholesky;

/// The minimum residual variance of a fit to full-rank data. Every network is then feasible, so
/// this only detects numerical failure.
const MIN_FULL_RANK_VARIANCE: f64 = 1e-13;
/// The ridge that makes a rank-deficient correlation matrix invertible.
const RIDGE: f64 = 1e-3 * SINGULAR_VARIANCE;
/// The lower bound on a linearly dependent variable's residual variance during a search is the
/// smaller of `MAX_VARIANCE_BOUND` and `PAIR_VARIANCE_FRACTION` times its residual variance given
/// its most correlated non-collinear variable.
const MAX_VARIANCE_BOUND: f64 = 1e-3;
const PAIR_VARIANCE_FRACTION: f64 = 0.1;

/// The linear dependencies among the variables.
#[derive(Clone, Debug, PartialEq)]
pub struct RankAnalysis {
    /// The variables that are linear functions of variables with lower indices, in ascending order.
    pub dependent_variables: Vec<Variable>,
    /// The information of the complete network. It is `None`, meaning infinite, if the data is
    /// rank-deficient.
    pub total_information_nats: Option<f64>,
}

impl Correlations {
    /// Finds the variables whose residual variance, given the variables before them, is below 1e-7.
    pub fn analyze_rank(&self) -> RankAnalysis {
        match self.get_ln_determinant() {
            Some(ln_determinant) => RankAnalysis {
                dependent_variables: Vec::new(),
                total_information_nats: Some(-0.5 * ln_determinant),
            },
            None => RankAnalysis {
                dependent_variables: self.find_dependent_variables(),
                total_information_nats: None,
            },
        }
    }

    /// Runs a Cholesky factorisation that skips the variables with no residual variance, and
    /// returns those variables.
    fn find_dependent_variables(&self) -> Vec<Variable> {
        let size = self.variable_count();
        let mut dependent_variables = Vec::new();
        let mut factor = Mat::<f64>::zeros(size, 0);
        let mut residual_variances = vec![1.0; size];
        for variable in 0..size {
            if residual_variances[variable] < SINGULAR_VARIANCE {
                dependent_variables.push(variable);
                continue;
            }
            let rank = factor.ncols();
            let trailing_rows = factor.get(variable.., ..);
            let column = self.matrix.as_faer().get(variable.., variable)
                - trailing_rows * trailing_rows.row(0).transpose();
            factor.reserve(size, (rank + 1).next_power_of_two().min(size));
            factor.resize_with(size, rank + 1, |_, _| 0.0);
            factor
                .get_mut(variable.., rank)
                .copy_from(&column / residual_variances[variable].sqrt());
            for (variance, entry) in residual_variances.iter_mut().zip(factor.col_as_slice(rank)) {
                *variance -= entry * entry;
            }
        }
        dependent_variables
    }

    /// Returns ln det S, or `None` if S is rank-deficient.
    fn get_ln_determinant(&self) -> Option<f64> {
        *self
            .ln_determinant
            .get_or_init(|| self.factorise_matrix().map(|factor| factor.compute_ln_determinant()))
    }

    pub(crate) fn has_full_rank(&self) -> bool {
        self.get_ln_determinant().is_some()
    }

    /// Returns the residual variance below which a fit counts as infeasible.
    pub(crate) fn get_min_residual_variance(&self) -> f64 {
        if self.has_full_rank() { MIN_FULL_RANK_VARIANCE } else { SINGULAR_VARIANCE }
    }

    /// Computes each variable's lower bound on its residual variance during a search.
    ///
    /// If a variable is a linear function of the others, the likelihood diverges as its residual
    /// variance approaches 0. The bound stops a search well before that, but always allows the
    /// variable's strongest edge. It is 0 for all other variables.
    pub(crate) fn compute_variance_bounds(&self) -> Vec<f64> {
        let size = self.variable_count();
        if self.has_full_rank() {
            return vec![0.0; size];
        }
        let regularised = self.matrix.as_faer() + Mat::<f64>::identity(size, size) * RIDGE;
        let precision = Cholesky::new(regularised.as_ref()).map(|factor| factor.compute_inverse());
        let compute_bound = |variable: Variable| {
            if let Some(precision) = &precision
                && SINGULAR_VARIANCE * precision[(variable, variable)] < 1.0
            {
                return 0.0;
            }
            let correlations = self.matrix.row(variable);
            (0..size)
                .filter(|&partner| !self.is_collinear_pair(variable, partner))
                .map(|partner| PAIR_VARIANCE_FRACTION * (1.0 - correlations[partner].powi(2)))
                .fold(MAX_VARIANCE_BOUND, f64::min)
        };
        (0..size).map(compute_bound).collect()
    }

    /// Factorises S. Returns `None` if it is rank-deficient.
    pub(crate) fn factorise_matrix(&self) -> Option<Cholesky> {
        Cholesky::new(self.matrix.as_faer())
            .filter(|factor| factor.iter_pivots().all(|pivot| pivot >= SINGULAR_VARIANCE))
    }
}
