//! The definition of the Ising family.

use maxent_core::Values;
use maxent_ising::{IsingError, MAX_SAMPLE_COUNT, Moments, PairCountStatistics, count_pairs};

use super::limits::estimate_search_bytes;
use super::model::IsingParameters;
use super::statistics::IsingStatistics;
use crate::diagnostics::{DataError, Error};
use crate::network::error::FitError;
use crate::network::family::{DataKind, FamilyInfo, NetworkFamily};
use crate::network::options::{Capabilities, Engine, ResolvedOptions};
use crate::network::sums::SufficientStatistics;

/// The default weight of smoothing, in samples.
pub const DEFAULT_PSEUDOCOUNT: f64 = 16.0;
/// A pseudocount below this counts as no smoothing.
const MIN_FOLD_PSEUDOCOUNT: f64 = 1e-12;

/// The family `ising`: binary variables with fields and couplings.
#[derive(Clone, Copy, Debug)]
pub struct Ising;

fn get_pseudocount(options: &ResolvedOptions) -> f64 {
    options.settings.pseudocount.unwrap_or(DEFAULT_PSEUDOCOUNT)
}

fn compute_moments(values: &Values, pseudocount: f64) -> Result<IsingStatistics<'_>, Error> {
    let &Values::Binary(ref samples, coding) = values else {
        return Err(DataError::NotBinary.into());
    };
    Ok(IsingStatistics { moments: Moments::new(samples, pseudocount)?, coding })
}

impl NetworkFamily for Ising {
    const INFO: &'static FamilyInfo = &FamilyInfo {
        capabilities: Capabilities {
            default_pseudocount: Some(DEFAULT_PSEUDOCOUNT),
            has_products: true,
            has_inexact_engines: true,
            allows_constant_endpoints: true,
            ..Capabilities::MINIMAL
        },
        max_quick_search_variables: 14,
        max_quick_fit_variables: 16,
        ..FamilyInfo::new("ising", "Ising", DataKind::Binary)
    };

    type Statistics<'data> = IsingStatistics<'data>;
    type Parameters = IsingParameters;

    fn compute_statistics<'data>(
        values: &'data Values,
        options: &ResolvedOptions,
    ) -> Result<IsingStatistics<'data>, Error> {
        compute_moments(values, get_pseudocount(options))
    }

    fn compute_fold_statistics<'data>(
        values: &'data Values,
        options: &ResolvedOptions,
    ) -> Result<IsingStatistics<'data>, Error> {
        // Unsmoothed, one test state that the training samples lack would have a likelihood of 0.
        let pseudocount = get_pseudocount(options);
        let is_smoothed = pseudocount >= MIN_FOLD_PSEUDOCOUNT;
        compute_moments(values, if is_smoothed { pseudocount } else { DEFAULT_PSEUDOCOUNT })
    }

    fn estimate_search_bytes(values: &Values, options: &ResolvedOptions) -> Result<f64, Error> {
        estimate_search_bytes(values.variable_count(), values.sample_count(), options)
    }

    fn compute_sums(values: &Values) -> Result<SufficientStatistics, Error> {
        let &Values::Binary(ref samples, coding) = values else {
            return Err(DataError::NotBinary.into());
        };
        Ok(SufficientStatistics {
            sample_count: values.sample_count(),
            coding: Some(coding),
            means: Vec::new(),
            pair_sums: count_pairs(samples).into_iter().map(f64::from).collect(),
        })
    }

    fn with_sum_statistics<Output>(
        sums: &SufficientStatistics,
        _variable_count: usize,
        options: &ResolvedOptions,
        run: impl FnOnce(&IsingStatistics<'_>) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        let has_closed_form = options.graph.to_chordal().is_some()
            && options.is_searched()
            && !options.needs_proof()
            && options.engine.is_none_or(|engine| engine == Engine::Exact);
        if !has_closed_form {
            return Err(FitError::UnsupportedSums.into());
        }
        let coding = sums.coding.ok_or(FitError::InconsistentSums)?;
        // Checked before the counts are narrowed to 32 bits.
        if sums.sample_count > MAX_SAMPLE_COUNT {
            return Err(IsingError::InvalidSampleCount { sample_count: sums.sample_count }.into());
        }
        let counts: Vec<u32> = sums.pair_sums.iter().map(|&count| count as u32).collect();
        let pair_counts = PairCountStatistics::new(&counts, sums.sample_count)?;
        drop(counts);
        let moments = Moments::from_pair_counts(&pair_counts, get_pseudocount(options))?;
        run(&IsingStatistics { moments, coding })
    }
}
