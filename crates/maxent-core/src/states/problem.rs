//! The dual problem for a subset of the features of a table, in whitened coordinates.

use std::cell::RefCell;

use faer::Mat;

use super::basis::{Basis, Contradiction, choose_block_stride};
use super::options::{NewtonMethod, SolveOptions};
use super::table::StateTable;
use super::tilted::TiltedDistribution;
use crate::dual::{self, Inference, Solution, SolverStatus};
use crate::monitor::Monitor;
use crate::vector::max_abs;

/// [`NewtonMethod::Auto`] always factorises up to this many features.
const MAX_ALWAYS_FACTORISED_FEATURES: usize = 1500;
/// It factorises more features if their covariance takes at most this many multiplications.
const MAX_FACTORISATION_COST: f64 = 5e10;
/// Rounding can prevent the solver from reaching its tolerance. A constraint error up to this
/// value still counts as convergence.
const ACCEPTABLE_ERROR: f64 = 1e-9;
/// The tolerance of the initial solve on a subsample of the states.
const SUBSAMPLE_TOLERANCE: f64 = 1e-3;
/// The covariance from before the last Newton step is reused if that step was shorter than this.
const MAX_STEP_NORM_FOR_REUSE: f64 = 1e-3;

/// The maximum entropy problem of some features of a table.
pub(super) struct DualProblem<'a> {
    table: &'a StateTable<'a>,
    pub basis: Basis<'a>,
    tolerance: f64,
}

/// The solution of a [`DualProblem`], with the engine at its multipliers.
pub(super) struct DualFit<'a> {
    /// The multipliers are in whitened coordinates.
    pub solution: Solution,
    pub engine: WhitenedEngine<'a>,
}

/// The [`Inference`] engine of a [`DualProblem`]. In its coordinates every target is 0.
pub(super) struct WhitenedEngine<'a> {
    pub distribution: TiltedDistribution<'a>,
    basis: &'a Basis<'a>,
    max_abs_multiplier: f64,
    /// The covariance of the columns that was last computed for the solver.
    cached_covariance: RefCell<Option<Mat<f64>>>,
    /// The covariance on a subsample of the states, for the first step. The exact covariance is
    /// then computed so close to the solution that one factorisation is sufficient.
    subsample_covariance: RefCell<Option<Mat<f64>>>,
}

impl<'a> DualProblem<'a> {
    /// Creates the problem of the increasing feature indices `selected`. `targets` has an entry for
    /// every feature of `table`, within that feature's range.
    pub fn new(
        table: &'a StateTable,
        selected: &[usize],
        targets: &[f64],
        options: SolveOptions,
    ) -> Result<Self, Contradiction> {
        let feature_count = selected.len();
        let is_matrix_free = match options.method {
            NewtonMethod::Auto => {
                let cost =
                    (table.support_size + feature_count) as f64 * (feature_count as f64).powi(2);
                feature_count > MAX_ALWAYS_FACTORISED_FEATURES && cost > MAX_FACTORISATION_COST
            }
            NewtonMethod::Factorised => false,
            NewtonMethod::MatrixFree => true,
        };
        let basis = if is_matrix_free {
            Basis::build_standardised(table, selected, targets)
        } else {
            Basis::build_whitened(table, selected, targets)?
        };
        Ok(Self { table, basis, tolerance: options.tolerance })
    }

    /// Solves from the whitened multipliers `start` or, if it is `None`, from the solution on a
    /// subsample of the states. A solution on the boundary has the status `Converged`.
    pub fn solve(&self, mut start: Option<Vec<f64>>, monitor: &dyn Monitor) -> DualFit<'_> {
        let zeros = vec![0.0; self.basis.columns.len()];
        let block_stride = choose_block_stride(self.table.support_size, zeros.len());
        let mut engine = self.create_engine(1);
        if start.is_none() && block_stride > 1 {
            let mut subsample = self.create_engine(block_stride);
            let initial =
                dual::solve(&mut subsample, &zeros, zeros.clone(), SUBSAMPLE_TOLERANCE, monitor);
            if initial.status == SolverStatus::Converged {
                engine.subsample_covariance = subsample.cached_covariance;
                start = Some(initial.multipliers);
            }
        }
        let start = start.unwrap_or_else(|| zeros.clone());
        let mut solution = dual::solve(&mut engine, &zeros, start, self.tolerance, monitor);
        if solution.status != SolverStatus::Interrupted
            && solution.max_constraint_error <= ACCEPTABLE_ERROR.max(self.tolerance)
        {
            solution.status = SolverStatus::Converged;
        }
        DualFit { solution, engine }
    }

    /// Returns the Kullback–Leibler divergence of `solution` from the prior.
    pub fn compute_information_nats(&self, solution: &Solution) -> f64 {
        let dual_at_prior =
            if self.table.ln_prior.is_some() { 0.0 } else { (self.table.support_size as f64).ln() };
        (dual_at_prior - solution.entropy_nats).max(0.0)
    }

    fn create_engine(&self, block_stride: usize) -> WhitenedEngine<'_> {
        let distribution = TiltedDistribution::new(
            &self.basis.columns,
            self.table.ln_prior.as_deref(),
            self.table.support_size,
            block_stride,
        );
        WhitenedEngine {
            distribution,
            basis: &self.basis,
            max_abs_multiplier: 0.0,
            cached_covariance: RefCell::default(),
            subsample_covariance: RefCell::default(),
        }
    }
}

impl DualFit<'_> {
    /// Returns the covariance of the columns at the solution, or one short step before it. This
    /// clears the engine's cached covariance.
    pub fn take_column_covariance(&self) -> Mat<f64> {
        match self.engine.cached_covariance.take() {
            Some(covariance) if self.solution.last_step_norm < MAX_STEP_NORM_FOR_REUSE => {
                covariance
            }
            _ => self.engine.distribution.compute_covariance(),
        }
    }
}

impl Inference for WhitenedEngine<'_> {
    fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64 {
        let ln_z =
            self.distribution.set_multipliers(&self.basis.to_column_multipliers(multipliers));
        averages.copy_from_slice(&self.basis.whiten_values(&self.distribution.averages));
        self.max_abs_multiplier = max_abs(multipliers);
        ln_z
    }

    fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
        let column_direction = self.basis.to_column_multipliers(direction);
        self.basis.whiten_values(&self.distribution.multiply_covariance(&column_direction))
    }

    fn compute_covariance(&self) -> Option<Mat<f64>> {
        let whitening = self.basis.whitening.as_ref()?;
        if let Some(covariance) = self.subsample_covariance.take() {
            return Some(whitening.transform_covariance(&covariance));
        }
        let covariance = self.distribution.compute_covariance();
        let whitened = whitening.transform_covariance(&covariance);
        self.cached_covariance.replace(Some(covariance));
        Some(whitened)
    }

    /// The columns are centred on their targets, so Σ λf must average 0. That is impossible if it
    /// is negative in every state.
    fn has_infeasible_targets(&self) -> bool {
        self.distribution.max_energy < -ACCEPTABLE_ERROR * self.max_abs_multiplier
    }
}
