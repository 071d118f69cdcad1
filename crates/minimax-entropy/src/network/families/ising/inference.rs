//! The choice between exact inference and Markov chain Monte Carlo.

use maxent_core::{BinarySamples, Monitor};
use maxent_ising::{ExactModel, IsingModel, MAX_ENUMERATED_VARIABLES, Sampler, Terms};
use minimax_io::check_memory;

use super::diagnostics::IsingWarning;
use super::limits::{BYTES_PER_CELL, MAX_DEFAULT_EXACT_CELLS};
use crate::diagnostics::{Error, Warning};
use crate::network::options::Engine;

/// Returns whether to solve `terms` exactly. If that `is_required` and is not feasible, it fails.
pub(super) fn select_exact_inference(
    terms: &Terms,
    variable_count: usize,
    is_required: bool,
) -> Result<bool, Error> {
    // The sampler handles only pairs.
    let is_required = is_required || !terms.products.is_empty();
    let cell_count = match terms.count_exact_cells(variable_count) {
        Ok(cell_count) => cell_count,
        Err(error) if is_required => return Err(error.into()),
        Err(_) => return Ok(false),
    };
    let check_tables = || check_memory(BYTES_PER_CELL * cell_count as f64);
    if is_required {
        check_tables()?;
        return Ok(true);
    }
    let is_quick = variable_count <= MAX_ENUMERATED_VARIABLES
        || cell_count <= MAX_DEFAULT_EXACT_CELLS + 8 * variable_count;
    Ok(is_quick && check_tables().is_ok())
}

/// Solves `model` exactly if that is quick, or if its fit by `engine` was exact.
pub(super) fn solve_if_exact(
    model: &IsingModel,
    engine: Engine,
) -> Result<Option<ExactModel>, Error> {
    if select_exact_inference(model.terms(), model.variable_count(), engine == Engine::Exact)? {
        Ok(Some(model.solve()?))
    } else {
        Ok(None)
    }
}

/// Draws samples of `model`: exactly if [`solve_if_exact`] solves it, and else from Markov chains.
pub(super) fn draw_samples(
    model: &IsingModel,
    engine: Engine,
    sample_count: usize,
    seed: u64,
    warnings: &mut Vec<Warning>,
    monitor: &dyn Monitor,
) -> Result<BinarySamples, Error> {
    Ok(match solve_if_exact(model, engine)? {
        Some(exact_model) => exact_model.sample(sample_count, seed),
        None => create_sampler(model, seed, warnings, monitor)?.draw_samples(sample_count),
    })
}

/// Starts Markov chains on `model`, with a warning if they do not mix.
pub(super) fn create_sampler(
    model: &IsingModel,
    seed: u64,
    warnings: &mut Vec<Warning>,
    monitor: &dyn Monitor,
) -> Result<Sampler, Error> {
    let sampler = model.create_sampler(seed, monitor)?;
    if !sampler.has_mixed() {
        warnings.push(IsingWarning::UnmixedChains.into());
    }
    Ok(sampler)
}
