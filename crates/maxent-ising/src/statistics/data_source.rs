//! The flipped data behind a set of moments: either the samples, or only their pair counts.

use std::borrow::Cow;
use std::sync::OnceLock;

use maxent_core::{BinarySamples, Variable};

use crate::counts::cache::{CountCache, CountSource};
use crate::counts::matrix::CountMatrix;
use crate::counts::rows::CountRows;
use crate::error::IsingError;

/// A source of coincidence counts of the flipped variables.
#[derive(Debug)]
pub(crate) enum DataSource<'a> {
    /// The samples, which support every engine.
    Samples {
        samples: Cow<'a, BinarySamples>,
        /// Filled by the first scan.
        count_cache: OnceLock<CountCache>,
    },
    /// The pair counts only, which support exact pairwise fits.
    PairCounts(&'a CountMatrix),
}

impl DataSource<'_> {
    /// Returns the flipped samples, or [`IsingError::SamplesRequired`] if there are only counts.
    pub fn require_samples(&self) -> Result<&BinarySamples, IsingError> {
        match self {
            Self::Samples { samples, .. } => Ok(samples),
            Self::PairCounts(_) => Err(IsingError::SamplesRequired),
        }
    }

    /// Counts the samples in which both `first` and `second` are active.
    pub fn count_pair(&self, first: Variable, second: Variable) -> u32 {
        match self {
            Self::Samples { samples, count_cache } => match count_cache.get() {
                Some(CountCache::Matrix(matrix)) => matrix.row(first)[second],
                _ => samples.count_active([first, second]) as u32,
            },
            Self::PairCounts(matrix) => matrix.row(first)[second],
        }
    }

    /// Counts the pairs (0, 1), (0, 2) and (1, 2) of `triple`.
    pub fn count_triangle_pairs(&self, triple: [Variable; 3]) -> [u32; 3] {
        let [first, second, third] = triple;
        [
            self.count_pair(first, second),
            self.count_pair(first, third),
            self.count_pair(second, third),
        ]
    }

    /// Returns the pair counts in the form that a scan reads, and builds them on first use.
    pub fn get_count_source(&self) -> CountSource<'_> {
        match self {
            Self::Samples { samples, count_cache } => {
                // Built outside the lock: a pool thread must not hold it while it waits for others.
                let cache = count_cache.get().unwrap_or_else(|| {
                    let cache = CountCache::new(samples);
                    count_cache.get_or_init(|| cache)
                });
                cache.as_source(samples)
            }
            Self::PairCounts(matrix) => CountSource::Stored(matrix),
        }
    }

    /// Builds a structure for random access to rows of pair counts.
    pub fn build_count_rows(&self) -> CountRows {
        match self {
            Self::Samples { samples, .. } => CountRows::new(samples),
            Self::PairCounts(matrix) => CountRows::Stored((*matrix).clone()),
        }
    }
}
