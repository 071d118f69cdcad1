//! A network family with its type erased, as the registry and each model hold it.

use std::fmt;
use std::sync::Arc;

use maxent_core::{Dataset, Values};

use super::family::{FamilyInfo, NetworkFamily, NetworkModel, PairStatistics};
use super::options::{FitOptions, ResolvedOptions, validate_options};
use super::search::{SearchInput, SearchResult, search_data, search_sums};
use super::sums::SufficientStatistics;
use crate::diagnostics::{Error, OptionError};
use crate::job::ModelFile;

type StatisticsResult<'data> = Result<Box<dyn PairStatistics + 'data>, Error>;
type ParametersResult = Result<Arc<dyn NetworkModel>, Error>;

/// The functions of one [`NetworkFamily`].
#[derive(Clone, Copy)]
pub(super) struct FamilyHandle {
    pub info: &'static FamilyInfo,
    pub search_data: fn(&Dataset, SearchInput) -> Result<SearchResult, Error>,
    pub search_sums: fn(&SufficientStatistics, SearchInput) -> Result<SearchResult, Error>,
    pub compute_sums: fn(&Values) -> Result<SufficientStatistics, Error>,
    pub compute_statistics:
        for<'data> fn(&'data Values, &ResolvedOptions) -> StatisticsResult<'data>,
    pub parse_parameters: fn(&ModelFile) -> ParametersResult,
}

impl FamilyHandle {
    pub fn new<Family: NetworkFamily>() -> Self {
        Self {
            info: Family::INFO,
            search_data: search_data::<Family>,
            search_sums: search_sums::<Family>,
            compute_sums: Family::compute_sums,
            compute_statistics: |values, options| {
                Ok(Box::new(Family::compute_statistics(values, options)?))
            },
            parse_parameters: |file| Ok(Arc::new(file.parse::<Family::Parameters>()?)),
        }
    }

    /// Validates `options` for this family, and fills in its defaults.
    pub fn resolve_options(&self, options: &FitOptions) -> Result<ResolvedOptions, OptionError> {
        validate_options(options, &self.info.capabilities, self.info.title)
    }
}

impl fmt::Debug for FamilyHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.info.name)
    }
}
