//! A convergence diagnostic that runs new chains from all-silent, all-active and data starts.
//!
//! Models of neurons often have a metastable mode in which most neurons are active, and the
//! persistent chains of a fit may never visit it. Each start is therefore measured separately, over
//! runs that double in length, with all earlier runs as burn-in.

use maxent_core::Variable;
use maxent_core::stochastic::{average_vectors, compute_rms_error};

use crate::kernels::adjacency::CsrAdjacency;
use crate::monte_carlo::chains::{Chains, InitialState};
use crate::monte_carlo::context::FitContext;
use crate::monte_carlo::streams;
use crate::statistics::targets::compute_standard_errors;

const START_COUNT: usize = 3;
/// The difference between the two groups of a start estimates its noise.
const GROUPS_PER_START: usize = 2;
const MAX_SWEEP_COUNT: usize = 1 << 17;
/// A model passes if its RMS error is at most this many standard errors.
const MAX_RMS_ERROR: f64 = 1.0;
/// A pass with a larger RMS error than this is refined while runs are cheap.
const PRECISE_RMS_ERROR: f64 = 0.3;
/// The starts agree if they differ by less than this multiple of the noise, plus the tolerance.
const MIXING_NOISE_FACTOR: f64 = 3.0;
const MIXING_TOLERANCE: f64 = 0.1;
/// A failure is significant if it exceeds [`MAX_RMS_ERROR`] by this multiple of the noise, in
/// quadrature.
const FAILURE_NOISE_FACTOR: f64 = 2.5;
/// The error has plateaued if doubling the run leaves more than this fraction of it.
const PLATEAU_FRACTION: f64 = 0.9;

/// The sweep and cycle limits of a diagnostic.
#[derive(Clone, Copy)]
pub(crate) struct DiagnosticBudget {
    /// The length of the first run. No pass or failure is accepted from a shorter one.
    min_sweep_count: usize,
    /// A plateau counts only in longer runs than this, since a start may still equilibrate.
    min_plateau_cycles: f64,
    /// A run that exceeds this many cycles is the last.
    max_cycles: f64,
}

impl DiagnosticBudget {
    /// For a model that is expected to pass.
    pub const THOROUGH: Self =
        Self { min_sweep_count: 128, min_plateau_cycles: 1e10, max_cycles: 1.5e11 };
    /// For a model whose error is only reported.
    pub const QUICK: Self = Self { min_sweep_count: 8, min_plateau_cycles: 0.0, max_cycles: 1e9 };
}

/// The result of [`diagnose_convergence`].
pub(crate) struct ConvergenceDiagnostic {
    /// The averages of the flipped variables and the edges, over all starts.
    pub averages: Vec<f64>,
    /// The RMS error of the worst start, including noise, in standard errors of the data.
    pub rms_error: f64,
    /// Whether the starts agree with each other, though not necessarily with the data.
    pub has_mixed: bool,
    /// The averages from each start.
    pub averages_by_start: Vec<Vec<f64>>,
}

impl ConvergenceDiagnostic {
    pub fn has_passed(&self) -> bool {
        self.rms_error <= MAX_RMS_ERROR
    }
}

/// Compares the averages of the model in `adjacency` with `targets`. Each `attempt` uses different
/// random streams.
pub(crate) fn diagnose_convergence(
    context: FitContext,
    adjacency: &CsrAdjacency,
    targets: &[f64],
    budget: DiagnosticBudget,
    attempt: u64,
) -> ConvergenceDiagnostic {
    let mut chains = create_diagnostic_chains(context, attempt);
    let standard_errors =
        compute_standard_errors(targets, context.moments.effective_sample_count());
    let mut sweep_count = budget.min_sweep_count;
    let mut previous_error = f64::INFINITY;
    chains.run_sweeps(adjacency, sweep_count);
    loop {
        let group_averages = chains.measure_averages(adjacency, sweep_count);
        let averages_by_start: Vec<_> =
            group_averages.chunks(GROUPS_PER_START).map(average_vectors).collect();
        let averages = average_vectors(&group_averages);
        let compute_worst_error = |reference: &[f64]| {
            (averages_by_start.iter())
                .map(|start| compute_rms_error(start, reference, &standard_errors))
                .fold(0.0, f64::max)
        };
        // The mean of two groups has a quarter of the variance of their difference.
        let squared_differences = (group_averages.chunks(GROUPS_PER_START))
            .map(|pair| compute_rms_error(&pair[0], &pair[1], &standard_errors).powi(2));
        let noise = (squared_differences.sum::<f64>() / (4 * START_COUNT) as f64).sqrt();
        let rms_error = compute_worst_error(targets);
        let has_mixed =
            compute_worst_error(&averages) < MIXING_NOISE_FACTOR * noise + MIXING_TOLERANCE;
        let cycles =
            chains.groups.len() as f64 * adjacency.estimate_sweep_cycles() * sweep_count as f64;
        let is_precise = rms_error < PRECISE_RMS_ERROR || cycles > budget.min_plateau_cycles / 10.0;
        let has_plateaued =
            rms_error > PLATEAU_FRACTION * previous_error && cycles > budget.min_plateau_cycles;
        let has_failed = rms_error > (FAILURE_NOISE_FACTOR * noise).hypot(MAX_RMS_ERROR)
            && (has_mixed || has_plateaued);
        if (rms_error <= MAX_RMS_ERROR && is_precise)
            || has_failed
            || cycles > budget.max_cycles
            || sweep_count >= MAX_SWEEP_COUNT
            || context.monitor.should_stop()
        {
            return ConvergenceDiagnostic { averages, rms_error, has_mixed, averages_by_start };
        }
        sweep_count *= 2;
        previous_error = rms_error;
    }
}

/// Creates the groups of the three starts. Silent and active refer to the original variables.
fn create_diagnostic_chains(context: FitContext, attempt: u64) -> Chains {
    let FitContext { moments, samples, seed, .. } = context;
    let is_flipped = |variable: Variable| moments.bit_flip.is_flipped(variable);
    let is_unflipped = |variable: Variable| !is_flipped(variable);
    let initial_states: [InitialState; START_COUNT] = [
        InitialState::Fixed(&is_flipped),
        InitialState::Fixed(&is_unflipped),
        InitialState::Data(samples),
    ];
    let first_stream = streams::DIAGNOSTIC + START_COUNT as u64 * attempt;
    let groups = (first_stream..).zip(initial_states).flat_map(|(stream, initial_state)| {
        Chains::new(moments.variable_count(), GROUPS_PER_START, initial_state, seed, stream).groups
    });
    Chains { groups: groups.collect() }
}
