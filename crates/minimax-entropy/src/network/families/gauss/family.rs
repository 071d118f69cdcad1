//! The definition of the Gaussian family.

use maxent_core::{RealSamples, Values};
use maxent_gauss::{Correlations, GaussianMoments};

use super::diagnostics::GaussFamilyError;
use super::model::GaussParameters;
use super::screening::is_symmetric;
use super::statistics::GaussStatistics;
use crate::diagnostics::Error;
use crate::network::error::FitError;
use crate::network::family::{DataKind, FamilyInfo, NetworkFamily};
use crate::network::options::{Capabilities, Graph, ResolvedOptions};
use crate::network::sums::SufficientStatistics;

/// The approximate number of N × N matrices that a search holds at once.
const SEARCH_MATRIX_COUNT: f64 = 12.0;

/// The family `gauss`: continuous variables with a sparse precision matrix.
#[derive(Clone, Copy, Debug)]
pub struct Gauss;

impl NetworkFamily for Gauss {
    const INFO: &'static FamilyInfo = &FamilyInfo {
        variable_parameter: "precision",
        edge_weight: Some("partial_correlation"),
        coupling_note: Some(
            "A coupling is an entry of the precision matrix, so its sign is opposite to the partial correlation's.",
        ),
        capabilities: Capabilities {
            default_graph: Graph::Free,
            accepts_covariance: true,
            ..Capabilities::MINIMAL
        },
        max_quick_search_variables: 200,
        max_quick_fit_variables: usize::MAX,
        ..FamilyInfo::new("gauss", "Gaussian", DataKind::Continuous)
    };

    type Statistics<'data> = GaussStatistics<'data>;
    type Parameters = GaussParameters;

    fn compute_statistics<'data>(
        values: &'data Values,
        options: &ResolvedOptions,
    ) -> Result<GaussStatistics<'data>, Error> {
        let table = values.to_real();
        if options.settings.covariance {
            return Ok(GaussStatistics::new(Correlations::from_matrix(&table)?));
        }
        if is_symmetric(&table) {
            return Err(GaussFamilyError::SymmetricSamples { size: table.variables() }.into());
        }
        let statistics = GaussStatistics::new(Correlations::from_samples(&table)?);
        Ok(GaussStatistics { samples: Some(table), ..statistics })
    }

    fn compute_fold_statistics<'data>(
        values: &'data Values,
        _options: &ResolvedOptions,
    ) -> Result<GaussStatistics<'data>, Error> {
        Ok(GaussStatistics::new(Correlations::from_samples(&values.to_real())?))
    }

    fn estimate_search_bytes(values: &Values, _options: &ResolvedOptions) -> Result<f64, Error> {
        let variable_count = values.variable_count() as f64;
        Ok(8.0
            * variable_count
            * (SEARCH_MATRIX_COUNT * variable_count + values.sample_count() as f64))
    }

    fn compute_sums(values: &Values) -> Result<SufficientStatistics, Error> {
        let sample_count = values.sample_count();
        let GaussianMoments { means, covariances } =
            Correlations::from_samples(&values.to_real())?.to_moments();
        let pair_sums = covariances.into_iter().map(|covariance| covariance * sample_count as f64);
        Ok(SufficientStatistics {
            sample_count,
            coding: None,
            means,
            pair_sums: pair_sums.collect(),
        })
    }

    fn with_sum_statistics<Output>(
        sums: &SufficientStatistics,
        variable_count: usize,
        _options: &ResolvedOptions,
        run: impl FnOnce(&GaussStatistics<'_>) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        if sums.coding.is_some() || sums.means.len() != variable_count {
            return Err(FitError::InconsistentSums.into());
        }
        minimax_io::check_memory(8.0 * SEARCH_MATRIX_COUNT * (variable_count as f64).powi(2))?;
        let covariances = sums.pair_sums.iter().map(|sum| sum / sums.sample_count as f64).collect();
        let matrix = RealSamples::from_vec(variable_count, variable_count, covariances);
        let statistics = GaussStatistics::new(Correlations::from_matrix(&matrix)?);
        run(&GaussStatistics { means: Some(&sums.means), ..statistics })
    }
}
