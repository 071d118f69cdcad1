//! The data that repeated scans of pair counts share.

use std::borrow::Cow;
use std::sync::OnceLock;

use maxent_core::{BinarySamples, Variable};

use crate::counts::matrix::CountMatrix;
use crate::counts::tile::ActiveSamples;

/// A variable's active samples are cached if they are at most one in this many.
const MIN_SAMPLES_PER_CACHED_INDEX: usize = 12;

/// The pair counts of a set of samples, or the lists from which they are computed.
#[derive(Debug)]
pub(crate) enum CountCache {
    /// All pair counts.
    Matrix(CountMatrix),
    /// The active samples of each sparse variable, listed on first use.
    ActiveSamples(Vec<OnceLock<ActiveSamples>>),
}

impl CountCache {
    pub fn new(samples: &BinarySamples) -> Self {
        if CountMatrix::should_store(samples) {
            Self::Matrix(CountMatrix::new(samples))
        } else {
            Self::ActiveSamples((0..samples.variables()).map(|_| OnceLock::new()).collect())
        }
    }

    /// Returns a view of this cache and the `samples` that it was built from.
    pub fn as_source<'a>(&'a self, samples: &'a BinarySamples) -> CountSource<'a> {
        match self {
            Self::Matrix(matrix) => CountSource::Stored(matrix),
            Self::ActiveSamples(lists) => CountSource::Streamed(StreamedCounts { samples, lists }),
        }
    }
}

/// Where a scan gets its pair counts.
#[derive(Clone, Copy)]
pub(crate) enum CountSource<'a> {
    /// Read from a matrix.
    Stored(&'a CountMatrix),
    /// Computed one tile at a time.
    Streamed(StreamedCounts<'a>),
}

/// Samples with their cached lists of active samples.
#[derive(Clone, Copy)]
pub(crate) struct StreamedCounts<'a> {
    pub samples: &'a BinarySamples,
    lists: &'a [OnceLock<ActiveSamples>],
}

impl<'a> StreamedCounts<'a> {
    /// Returns the `active_count` active samples of `variable`, and caches them if they are few.
    pub fn get_active_samples(
        self,
        variable: Variable,
        active_count: u32,
    ) -> Cow<'a, ActiveSamples> {
        let build_list = || ActiveSamples::new(self.samples.row(variable));
        if active_count as usize <= self.samples.samples() / MIN_SAMPLES_PER_CACHED_INDEX {
            Cow::Borrowed(self.lists[variable].get_or_init(build_list))
        } else {
            Cow::Owned(build_list())
        }
    }
}
