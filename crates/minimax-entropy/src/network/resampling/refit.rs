//! Many fits of derived data sets, in parallel and in bounded memory.

use std::ops::Range;

use maxent_core::{CancellationOnly, Dataset, Monitor};
use rayon::prelude::*;

use crate::diagnostics::Error;
use crate::network::driver::fit_data;
use crate::network::model::Model;
use crate::network::options::FitOptions;
use crate::network::result::Fitted;

/// A fit of more variables than this uses all threads itself, so such fits run one at a time.
const MAX_PARALLEL_VARIABLES: usize = 2000;
/// The maximum number of fits for each thread in one batch.
const MAX_FITS_PER_THREAD: usize = 8;

/// Fits the family of `model` to the data set of each of `indices`, and keeps what `extract`
/// returns, or the cause of the failure. Fits that `monitor` cancels are omitted.
pub(super) fn fit_each<Kept: Send>(
    model: &Model,
    options: &FitOptions,
    indices: Range<usize>,
    create_data: &(dyn Fn(usize) -> Result<Dataset, Error> + Sync),
    extract: &(dyn Fn(Fitted) -> Kept + Sync),
    monitor: &dyn Monitor,
) -> Vec<Result<Kept, String>> {
    let fit_one = |index: usize| {
        if monitor.should_stop() {
            return None;
        }
        let result = create_data(index)
            .and_then(|data| fit_data(model.family, &data, options, &CancellationOnly(monitor)));
        monitor.advance_progress(1);
        if monitor.should_stop() {
            return None;
        }
        Some(match result {
            Ok(fitted) if fitted.summary.stop_reason.is_complete() => Ok(extract(fitted)),
            Ok(_) => Err("the fit did not converge".into()),
            Err(error) => Err(error.to_string()),
        })
    };
    // A waiting thread steals other fits, so only batches bound the number held in memory.
    let variable_count = model.variables.len().max(1);
    let batch_size = if variable_count > MAX_PARALLEL_VARIABLES {
        1
    } else {
        let fits_per_thread = MAX_PARALLEL_VARIABLES / 4 / variable_count;
        rayon::current_num_threads() * fits_per_thread.clamp(1, MAX_FITS_PER_THREAD)
    };
    let mut results = Vec::new();
    for start in indices.clone().step_by(batch_size) {
        let batch = start..indices.end.min(start + batch_size);
        results.par_extend(batch.into_par_iter().filter_map(fit_one));
    }
    results
}
