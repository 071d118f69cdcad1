//! The stochastic Newton fit of a pairwise model.

use maxent_core::dual::{SolverStatus, solve_conjugate_gradients};
use maxent_core::stochastic::{Sampling, StageResult, StochasticNewtonSolver, average_vectors};
use maxent_core::vector::dot;
use maxent_core::{Edge, Monitor};

use crate::kernels::adjacency::CsrAdjacency;
use crate::monte_carlo::chains::{Chains, InitialState};
use crate::monte_carlo::context::FitContext;
use crate::monte_carlo::convergence::{
    ConvergenceDiagnostic, DiagnosticBudget, diagnose_convergence,
};
use crate::monte_carlo::covariance::SampleCovariance;
use crate::monte_carlo::streams;
use crate::statistics::moments::Moments;
use crate::statistics::targets::compute_standard_errors;
use crate::whitening::Whitening;

const GROUP_COUNT: usize = 8;
const STEPS_PER_STAGE: usize = 20;
/// The covariance of the chains is recomputed after this many steps.
const STEPS_PER_COVARIANCE: usize = 4;
/// It is estimated from about this many variable states, and from 1 to 16 samples per chain.
const COVARIANCE_STATE_COUNT: usize = 1 << 23;
const MAX_COVARIANCE_SAMPLES_PER_CHAIN: usize = 16;
/// The number of samples that whitening adds to each cell of a pair table.
const WHITENING_CELL_COUNT: f64 = 5.0;
/// Smaller data sets are fitted as precisely as this many samples, to keep the entropy accurate.
const MIN_EFFECTIVE_SAMPLE_COUNT: f64 = 1000.0;
/// A fit ends at this many cycles, stages or failed diagnostics, or at this step size.
const MAX_CYCLES: f64 = 1e12;
const MAX_STAGE_COUNT: usize = 60;
const MAX_DIAGNOSTIC_COUNT: u64 = 3;
const MIN_STEP_SIZE: f64 = 0.004;
/// Each failed diagnostic multiplies the tolerance by this factor.
const TOLERANCE_DECAY: f64 = 0.7;

/// The stopping rule of conjugate gradients.
#[derive(Clone, Copy)]
struct IterationLimits {
    max_iterations: usize,
    /// The fraction of the initial squared residual that may remain.
    relative_tolerance: f64,
}

const NEWTON_STEP_LIMITS: IterationLimits =
    IterationLimits { max_iterations: 15, relative_tolerance: 0.01 };
const EXCESS_ENTROPY_LIMITS: IterationLimits =
    IterationLimits { max_iterations: 150, relative_tolerance: 1e-5 };

/// The persistent chains and the solver state of a stochastic fit.
pub(crate) struct StochasticFitter<'a> {
    pub chains: Chains,
    pub adjacency: CsrAdjacency,
    targets: Vec<f64>,
    /// The standard error of each target.
    standard_errors: Vec<f64>,
    /// `None` once a limit is reached or the fit is cancelled.
    solver: Option<StochasticNewtonSolver>,
    min_damping: f64,
    whitening: Whitening,
    data_covariance: &'a SampleCovariance,
    /// `None` while the covariance of the data is used instead.
    chain_covariance: Option<SampleCovariance>,
    step_count: usize,
    elapsed_cycles: f64,
}

/// Creates the persistent chains of a fit, which start at samples of the data.
pub(crate) fn create_persistent_chains(context: FitContext) -> Chains {
    let variable_count = context.moments.variable_count();
    let initial_state = InitialState::Data(context.samples);
    Chains::new(variable_count, GROUP_COUNT, initial_state, context.seed, streams::FIT)
}

impl<'a> StochasticFitter<'a> {
    pub fn new(
        moments: &Moments,
        edges: &[Edge],
        data_covariance: &'a SampleCovariance,
        chains: Chains,
        initial_multipliers: Vec<f64>,
    ) -> Self {
        let variable_count = moments.variable_count();
        let targets = moments.compute_pairwise_targets(edges);
        let sample_count = moments.effective_sample_count().max(MIN_EFFECTIVE_SAMPLE_COUNT);
        // More precise data needs more sweeps per step, and a few always amortise the step's cost.
        let sweep_count = ((moments.effective_sample_count() / 20_000.0) as usize).clamp(3, 16);
        // The more features there are per chain, the noisier their covariance is.
        let damping = (targets.len() as f64 / 1000.0).clamp(0.2, 3.0);
        let max_divergence_nats = 0.05 * (variable_count as f64 / 100.0).max(1.0);
        let solver = StochasticNewtonSolver::new(
            initial_multipliers,
            sweep_count,
            damping,
            max_divergence_nats,
        );
        Self {
            chains,
            adjacency: CsrAdjacency::new(variable_count, edges),
            standard_errors: compute_standard_errors(&targets, sample_count),
            min_damping: solver.min_damping,
            solver: Some(solver),
            whitening: Whitening::new(edges, &targets, WHITENING_CELL_COUNT / sample_count),
            targets,
            data_covariance,
            chain_covariance: None,
            step_count: 0,
            elapsed_cycles: 0.0,
        }
    }

    /// Runs a stage of `step_count` steps. Returns `None` if an earlier stage reached a limit.
    pub fn run_stage(&mut self, step_count: usize, monitor: &dyn Monitor) -> Option<StageResult> {
        let mut solver = self.solver.take()?;
        let targets = self.targets.clone();
        let standard_errors = self.standard_errors.clone();
        let stage = solver.run_stage(self, &targets, &standard_errors, step_count, monitor);
        if solver.step_size > MIN_STEP_SIZE
            && self.elapsed_cycles < MAX_CYCLES
            && self.step_count < MAX_STAGE_COUNT * STEPS_PER_STAGE
            && !monitor.should_stop()
        {
            self.solver = Some(solver);
        }
        Some(stage)
    }

    fn sample_chain_covariance(&mut self) -> SampleCovariance {
        let chain_count = self.chains.chain_count();
        let sample_count = (COVARIANCE_STATE_COUNT / self.adjacency.variable_count().max(1))
            .clamp(chain_count, MAX_COVARIANCE_SAMPLES_PER_CHAIN * chain_count);
        SampleCovariance::new(&self.chains.draw_samples(&self.adjacency, sample_count, 1))
    }

    /// Estimates how far the dual objective is above its minimum, if the model has `averages`.
    fn estimate_excess_entropy(&mut self, averages: &[f64]) -> f64 {
        self.chain_covariance = Some(self.sample_chain_covariance());
        let errors: Vec<f64> =
            averages.iter().zip(&self.targets).map(|(average, target)| average - target).collect();
        let whitened = self.whitening.whiten_gradient(&errors);
        // The low-variance directions dominate the excess, so almost no damping is applied.
        let damping = self.min_damping.powi(3) * 8.0;
        let step = self.solve_newton_system(&errors, damping, EXCESS_ENTROPY_LIMITS);
        dot(&errors, &step).max(dot(&whitened, &whitened)) / 2.0
    }

    /// Solves (covariance + `damping`) × step = `residual` in whitened coordinates.
    fn solve_newton_system(
        &self,
        residual: &[f64],
        damping: f64,
        limits: IterationLimits,
    ) -> Vec<f64> {
        let covariance = self.chain_covariance.as_ref().unwrap_or(self.data_covariance);
        let whitening = &self.whitening;
        let multiply_covariance = |step: &[f64]| {
            let direction = whitening.unwhiten_step(step);
            whitening
                .whiten_gradient(&covariance.multiply_vector(&self.adjacency.factors, &direction))
        };
        whitening.unwhiten_step(&solve_conjugate_gradients(
            multiply_covariance,
            <[f64]>::to_vec,
            damping,
            &whitening.whiten_gradient(residual),
            limits.max_iterations,
            |_| limits.relative_tolerance,
        ))
    }

    /// Computes the RMS error at which the fit is diagnosed, in standard errors. A cheap fit is
    /// made precise, and an expensive one only precise enough to pass.
    fn compute_tolerance(&self) -> f64 {
        (0.1 * (self.elapsed_cycles / 1e9).powf(0.3)).clamp(0.1, 0.65)
    }
}

impl Sampling for StochasticFitter<'_> {
    fn sample_averages(&mut self, multipliers: &[f64], sweep_count: usize) -> [Vec<f64>; 2] {
        self.adjacency.set_multipliers(multipliers);
        self.elapsed_cycles +=
            (sweep_count * GROUP_COUNT) as f64 * self.adjacency.estimate_sweep_cycles();
        let group_averages = self.chains.measure_averages(&self.adjacency, sweep_count);
        let (first_half, second_half) = group_averages.split_at(GROUP_COUNT / 2);
        [average_vectors(first_half), average_vectors(second_half)]
    }

    fn compute_newton_step(&mut self, residual: &[f64], damping: f64) -> Vec<f64> {
        if self.step_count.is_multiple_of(STEPS_PER_COVARIANCE) {
            let covariance = self.sample_chain_covariance();
            let is_reliable = covariance.activity_variance < self.data_covariance.activity_variance;
            self.chain_covariance = is_reliable.then_some(covariance);
        }
        self.step_count += 1;
        self.solve_newton_system(residual, damping, NEWTON_STEP_LIMITS)
    }
}

/// The result of [`fit_monte_carlo`].
pub(crate) struct MonteCarloFit {
    pub multipliers: Vec<f64>,
    pub diagnostic: ConvergenceDiagnostic,
    pub status: SolverStatus,
    /// An estimate of how much the remaining constraint errors add to the entropy.
    pub excess_entropy_nats: f64,
}

/// Fits `edges` from `initial_multipliers`, until the convergence diagnostic passes.
pub(crate) fn fit_monte_carlo(
    context: FitContext,
    edges: &[Edge],
    initial_multipliers: Vec<f64>,
) -> MonteCarloFit {
    let FitContext { moments, samples, monitor, .. } = context;
    let data_covariance = SampleCovariance::new(samples);
    let chains = create_persistent_chains(context);
    let mut multipliers = initial_multipliers.clone();
    let mut fitter =
        StochasticFitter::new(moments, edges, &data_covariance, chains, initial_multipliers);
    let mut diagnostic_count = 0;
    let mut tolerance_factor = 1.0;
    monitor.begin_stage("fitting by Monte Carlo", MAX_STAGE_COUNT as u64);
    loop {
        let should_diagnose = match fitter.run_stage(STEPS_PER_STAGE, monitor) {
            Some(stage) => {
                multipliers = stage.multipliers;
                stage.rms_error.hypot(stage.rms_noise)
                    <= tolerance_factor * fitter.compute_tolerance()
            }
            None => true,
        };
        monitor.advance_progress(1);
        if !should_diagnose {
            continue;
        }
        fitter.adjacency.set_multipliers(&multipliers);
        let diagnostic = diagnose_convergence(
            context,
            &fitter.adjacency,
            &fitter.targets,
            DiagnosticBudget::THOROUGH,
            diagnostic_count,
        );
        diagnostic_count += 1;
        tolerance_factor *= TOLERANCE_DECAY;
        let status = if monitor.should_stop() {
            SolverStatus::Interrupted
        } else if diagnostic.has_passed() {
            SolverStatus::Converged
        } else if diagnostic_count == MAX_DIAGNOSTIC_COUNT || fitter.solver.is_none() {
            SolverStatus::NoProgress
        } else {
            continue;
        };
        let excess_entropy_nats = fitter.estimate_excess_entropy(&diagnostic.averages);
        return MonteCarloFit { multipliers, diagnostic, status, excess_entropy_nats };
    }
}
