//! The job `fit`, which selects a family among those registered and hands it to the driver.

use maxent_core::{Dataset, Monitor, Values};
use minimax_io::{Expected, Input, check_memory, read_recordings};

use super::driver::{fit_data, fit_sums};
use super::error::FitError;
use super::family::{DataKind, NetworkFamily};
use super::handle::FamilyHandle;
use super::model_file::parse_model;
use super::operations::JOB_INFO;
use super::options::FitOptions;
use super::reading::read_single_matrix;
use super::result::Fitted;
use super::sums::SufficientStatistics;
use crate::diagnostics::Error;
use crate::job::{FittedModel, Job, JobInfo, ModelFile, Request, Saved, list_option_names};

/// The job `fit`, with its network families. [`crate::Registry::network_job`] returns it.
#[derive(Clone, Debug, Default)]
pub struct NetworkJob {
    families: Vec<FamilyHandle>,
}

impl NetworkJob {
    pub(crate) fn add_family<Family: NetworkFamily>(&mut self) {
        self.families.push(FamilyHandle::new::<Family>());
    }

    /// Lists the names of the families, in the order in which they are tried.
    pub fn list_family_names(&self) -> Vec<&'static str> {
        self.families.iter().map(|family| family.info.name).collect()
    }

    /// Reads the data for a fit with `options`: one recording, or several to be joined.
    ///
    /// # Errors
    ///
    /// Fails if an input cannot be read. If the options imply a binary family, a third distinct
    /// value is an error that gives its location.
    pub fn read_data(&self, inputs: &[impl Input], options: &FitOptions) -> Result<Dataset, Error> {
        if options.covariance {
            return read_single_matrix(inputs, &options.reading);
        }
        let is_possible = |family: &&FamilyHandle| match &options.model {
            Some(name) => family.info.name == name,
            None => family.info.capabilities.find_unsupported_option(options).is_none(),
        };
        let mut kinds =
            self.families.iter().filter(is_possible).map(|family| family.info.data_kind);
        let requires_binary =
            kinds.next() == Some(DataKind::Binary) && kinds.all(|kind| kind == DataKind::Binary);
        let expected = Expected { requires_binary, ..Expected::default() };
        Ok(read_recordings(inputs, &options.reading, expected)?)
    }

    /// Selects the network that explains the most of `data`, fits its model, and runs any
    /// bootstrap.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Option`] for invalid options, [`Error::Memory`] if the job is too large,
    /// and a [`FitError`] or the family's own error if the data has no fit.
    pub fn fit(
        &self,
        data: &Dataset,
        options: &FitOptions,
        monitor: &dyn Monitor,
    ) -> Result<Fitted, Error> {
        let family = self.select_family(options, matches!(data.values(), Values::Binary(..)))?;
        if options.reading.groups.is_some() && !options.covariance && !data.metadata.has_groups() {
            return Err(FitError::MissingGroups.into());
        }
        if options.covariance && data.metadata.has_groups() {
            return Err(FitError::SamplesRequired { option: "groups" }.into());
        }
        let mut fitted = fit_data(family, data, options, monitor)?;
        if options.bootstrap > 0 && fitted.summary.stop_reason.is_complete() {
            fitted.run_bootstrap(data, options.bootstrap, monitor)?;
        }
        Ok(fitted)
    }

    /// Computes the sufficient statistics of one part of the data, for [`Self::fit_sums`].
    ///
    /// Name the family in `options`, so that all parts get the same one.
    ///
    /// # Errors
    ///
    /// Fails if the family does not support that, or if the sums do not fit in memory.
    pub fn compute_sums(
        &self,
        data: &Dataset,
        options: &FitOptions,
    ) -> Result<SufficientStatistics, Error> {
        check_memory(24.0 * (data.variable_count() as f64).powi(2))?;
        let family = self.select_family(options, matches!(data.values(), Values::Binary(..)))?;
        (family.compute_sums)(data.values())
    }

    /// Gives the result of [`Self::fit`] from `sums` over the variables `variable_names`.
    ///
    /// # Errors
    ///
    /// As [`Self::fit`], and also if an option needs the samples, as cross-validation does.
    pub fn fit_sums(
        &self,
        sums: &SufficientStatistics,
        variable_names: &[String],
        options: &FitOptions,
        monitor: &dyn Monitor,
    ) -> Result<Fitted, Error> {
        let family = self.select_family(options, sums.coding.is_some())?;
        fit_sums(family, sums, variable_names, options, monitor)
    }

    fn find_family(&self, name: &str) -> Option<FamilyHandle> {
        self.families.iter().copied().find(|family| family.info.name == name)
    }

    /// Returns the family that `options` name, or else the first that accepts the data.
    fn select_family(
        &self,
        options: &FitOptions,
        is_binary: bool,
    ) -> Result<FamilyHandle, FitError> {
        if let Some(name) = &options.model {
            return self.find_family(name).ok_or_else(|| FitError::UnknownFamily {
                name: name.clone(),
                known_names: self.list_family_names(),
            });
        }
        let accepts_data = |family: &FamilyHandle| {
            if options.covariance {
                family.info.capabilities.accepts_covariance
            } else {
                is_binary || family.info.data_kind != DataKind::Binary
            }
        };
        self.families.iter().copied().find(accepts_data).ok_or(FitError::NoSuitableFamily)
    }
}

impl Job for NetworkJob {
    fn info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn list_option_names(&self) -> &'static [&'static str] {
        list_option_names::<FitOptions>()
    }

    fn run(&self, request: &Request) -> Result<Box<dyn Saved>, Error> {
        let options =
            FitOptions { reading: request.reading.clone(), ..request.parse_options("a network")? };
        let data = request.data.read_dataset(|tables| self.read_data(tables, &options))?;
        Ok(Box::new(self.fit(&data, &options, request.monitor)?))
    }

    fn load_model(&self, file: &ModelFile) -> Result<Option<Box<dyn FittedModel>>, Error> {
        let Some(family) = self.find_family(file.family()) else { return Ok(None) };
        Ok(Some(Box::new(parse_model(file, family)?)))
    }
}
