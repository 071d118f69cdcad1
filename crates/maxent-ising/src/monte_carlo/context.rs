//! The inputs that every stage of a sample-based fit uses.

use maxent_core::{BinarySamples, Monitor};

use crate::error::IsingError;
use crate::statistics::moments::Moments;

/// Moments whose samples are available, with the seed and the monitor of a fit.
#[derive(Clone, Copy)]
pub(crate) struct FitContext<'a> {
    pub moments: &'a Moments<'a>,
    /// The samples of the flipped variables.
    pub samples: &'a BinarySamples,
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

impl<'a> FitContext<'a> {
    /// Returns [`IsingError::SamplesRequired`] if `moments` has only pair counts.
    pub fn new(
        moments: &'a Moments<'a>,
        seed: u64,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, IsingError> {
        Ok(Self { moments, samples: moments.data.require_samples()?, seed, monitor })
    }
}
