//! The list of jobs and network families. No other file enumerates them.

use std::any::Any;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use maxent_core::{Dataset, Monitor};

use crate::classify::ClassifyJob;
use crate::diagnostics::{Error, StorageError};
use crate::embed::EmbedJob;
use crate::job::{FittedModel, Job, ModelFile};
use crate::network::families::gauss::Gauss;
use crate::network::families::ising::Ising;
use crate::network::{FitOptions, Fitted, NetworkFamily, NetworkJob};
use crate::solve::SolveJob;
use crate::texture::TextureJob;

/// The jobs that can be run by name, and the families whose models can be fitted and loaded.
#[derive(Clone, Default)]
pub struct Registry {
    network_job: NetworkJob,
    other_jobs: Vec<Arc<dyn Job>>,
}

static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
    Registry::default()
        .with_family::<Ising>()
        .with_family::<Gauss>()
        .with_job(SolveJob)
        .with_job(ClassifyJob)
        .with_job(TextureJob)
        .with_job(EmbedJob)
});

impl Registry {
    /// Returns the registry of this crate's jobs and families. Clone it to add more.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// Adds a network family to the job `fit`. Unless a family is named in the options, the first
    /// that accepts the data is used.
    #[must_use]
    pub fn with_family<Family: NetworkFamily>(mut self) -> Self {
        self.network_job.add_family::<Family>();
        self
    }

    /// Adds a job.
    #[must_use]
    pub fn with_job(mut self, job: impl Job + 'static) -> Self {
        self.other_jobs.push(Arc::new(job));
        self
    }

    /// The job `fit`, with the registered families.
    pub fn network_job(&self) -> &NetworkJob {
        &self.network_job
    }

    /// Iterates over all jobs.
    pub fn iter_jobs(&self) -> impl Iterator<Item = &dyn Job> {
        let other_jobs = self.other_jobs.iter().map(|job| &**job);
        std::iter::once(&self.network_job as &dyn Job).chain(other_jobs)
    }

    /// Finds the job `name`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::UnknownJob`] if there is none.
    pub fn find_job(&self, name: &str) -> Result<&dyn Job, Error> {
        let job = self.iter_jobs().find(|job| job.info().name == name);
        job.ok_or_else(|| Error::UnknownJob { name: name.into() })
    }

    /// Loads and validates the model file at `path`, or in the directory `path`.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, is invalid, has a later format version, or names a family
    /// that is not registered.
    pub fn load_model(&self, path: &Path) -> Result<SavedModel, Error> {
        self.parse_model(&ModelFile::read(path)?)
    }

    pub(crate) fn parse_model(&self, file: &ModelFile) -> Result<SavedModel, Error> {
        for job in self.iter_jobs() {
            if let Some(model) = job.load_model(file)? {
                return Ok(SavedModel(model.into()));
            }
        }
        let family = file.family().into();
        Err(StorageError::UnknownFamily { path: file.path().into(), family }.into())
    }
}

/// A loaded model of any job. Its operations are those of [`FittedModel`].
#[derive(Clone, Debug)]
pub struct SavedModel(Arc<dyn FittedModel>);

impl SavedModel {
    /// Loads and validates the model file at `path`, or in the directory `path`.
    ///
    /// # Errors
    ///
    /// See [`Registry::load_model`].
    pub fn load(path: &Path) -> Result<Self, Error> {
        Registry::built_in().load_model(path)
    }

    /// Returns the model as its concrete type, such as [`crate::Model`], if that is `Concrete`.
    pub fn downcast_ref<Concrete: FittedModel>(&self) -> Option<&Concrete> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl Deref for SavedModel {
    type Target = dyn FittedModel;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// Selects the network of correlations that explains the most of `data`, and fits its model.
///
/// If `monitor` cancels the search, the result is the best network so far, and its summary says so.
///
/// # Errors
///
/// See [`NetworkJob::fit`].
pub fn fit(data: &Dataset, options: &FitOptions, monitor: &dyn Monitor) -> Result<Fitted, Error> {
    Registry::built_in().network_job().fit(data, options, monitor)
}
