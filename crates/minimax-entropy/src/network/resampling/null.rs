//! Null surrogates: the data with each variable shifted circularly in time.

use std::ops::Range;

use maxent_core::bits::copy_bits;
use maxent_core::{BinarySamples, Dataset, Monitor, RealSamples, SeededRng, Values, create_rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::refit::fit_each;
use crate::diagnostics::Error;
use crate::network::model::Model;
use crate::network::options::FitOptions;
use crate::network::result::Fitted;

/// The random stream of the first surrogate. Each further one uses the next.
const FIRST_STREAM: u64 = 1 << 41;

impl Model {
    /// Returns the information, in bits, that the model's search finds at the model's size in the
    /// null surrogates of `data` that have these `indices`, or why one could not be fitted.
    ///
    /// With the same `seed`, they are the surrogates of the report.
    pub fn compute_null_information(
        &self,
        data: &Dataset,
        indices: Range<usize>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Vec<Result<f64, String>> {
        let options = self.to_fixed_size_options();
        let extract = |fitted: Fitted| fitted.summary.information_bits;
        fit_null_surrogates(self, data, &options, indices, seed, &extract, monitor)
    }
}

/// Fits the null surrogates of `data` that have these `indices`, and keeps what `extract` returns.
pub(in crate::network) fn fit_null_surrogates<Kept: Send>(
    model: &Model,
    data: &Dataset,
    options: &FitOptions,
    indices: Range<usize>,
    seed: u64,
    extract: &(dyn Fn(Fitted) -> Kept + Sync),
    monitor: &dyn Monitor,
) -> Vec<Result<Kept, String>> {
    monitor.begin_stage("searching shifted data", indices.len() as u64);
    let create_surrogate =
        |index: usize| shift_variables(data, &mut create_rng(seed, FIRST_STREAM + index as u64));
    fit_each(model, options, indices, &create_surrogate, extract, monitor)
}

/// Rotates each variable in time by its own random shift, which keeps its distribution and its
/// autocorrelation and breaks its dependence on the others.
fn shift_variables(data: &Dataset, rng: &mut SeededRng) -> Result<Dataset, Error> {
    let variable_count = data.variable_count();
    let sample_count = data.sample_count();
    // Two variables with similar shifts would stay correlated, so the shifts are stratified.
    let mut shifts: Vec<usize> = (0..variable_count)
        .map(|stratum| {
            let position = stratum as f64 + 0.5 * rng.random::<f64>();
            (position * sample_count as f64 / variable_count as f64) as usize
        })
        .collect();
    shifts.shuffle(rng);
    let values = match data.values() {
        Values::Binary(samples, coding) => {
            let rotate_row = |variable: usize, row: &mut [u64]| {
                let shift = shifts[variable];
                copy_bits(samples.row(variable), shift..sample_count, row, 0);
                copy_bits(samples.row(variable), 0..shift, row, sample_count - shift);
            };
            Values::Binary(
                BinarySamples::from_rows(variable_count, sample_count, rotate_row),
                *coding,
            )
        }
        Values::Real(samples) => {
            let rotate_row = |variable: usize, row: &mut [f64]| {
                row.copy_from_slice(samples.row(variable));
                row.rotate_left(shifts[variable]);
            };
            Values::Real(RealSamples::from_rows(variable_count, sample_count, rotate_row))
        }
    };
    Ok(Dataset::new(data.names().to_vec(), values)?)
}
