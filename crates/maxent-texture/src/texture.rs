//! The parameters of a texture model, and their validation.

use serde::{Deserialize, Serialize};

use crate::error::TextureError;
use crate::histogram::Histogram;
use crate::image::validate_level_count;
use crate::limits::{MAX_BINS, MAX_FILTERS, MAX_POTENTIAL_NATS};

/// One filter's contribution to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The filter and its bins.
    pub histogram: Histogram,
    /// For each bin, the amount that one response in it adds to ln P.
    pub potentials: Vec<f64>,
}

/// A distribution over images of any size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// The number of grey levels.
    #[serde(rename = "levels")]
    pub level_count: usize,
    /// One term per filter.
    pub terms: Vec<Term>,
}

impl Term {
    fn validate(&self, level_count: usize) -> Result<(), TextureError> {
        let Histogram { filter, edges, target } = &self.histogram;
        filter.validate(level_count)?;
        let name = filter.name.clone();
        let bin_count = edges.len() + 1;
        if !edges.is_sorted() {
            return Err(TextureError::UnsortedBinEdges { name });
        }
        if bin_count > MAX_BINS {
            return Err(TextureError::TooManyBins { name, bin_count });
        }
        if target.len() != bin_count || self.potentials.len() != bin_count {
            return Err(TextureError::BinCountMismatch {
                name,
                bin_count,
                target_count: target.len(),
                potential_count: self.potentials.len(),
            });
        }
        for &potential in &self.potentials {
            if potential.is_nan() || potential.abs() >= MAX_POTENTIAL_NATS {
                return Err(TextureError::PotentialOutOfRange { name, potential });
            }
        }
        Ok(())
    }
}

impl Texture {
    /// Validates a model, such as one that was deserialised.
    ///
    /// # Errors
    ///
    /// Fails if the number of levels or of filters is out of range, or if a term has an invalid
    /// filter, unsorted edges, inconsistent bin counts or a potential of magnitude 10⁶ or more.
    pub fn validate(&self) -> Result<(), TextureError> {
        validate_level_count(self.level_count)?;
        if self.terms.len() > MAX_FILTERS {
            return Err(TextureError::TooManyFilters { filter_count: self.terms.len() });
        }
        self.terms.iter().try_for_each(|term| term.validate(self.level_count))
    }

    /// Concatenates the potentials of all terms.
    pub(crate) fn concat_potentials(&self) -> Vec<f64> {
        self.terms.iter().flat_map(|term| term.potentials.iter().copied()).collect()
    }

    /// Sets the potentials of all terms, in the order of [`Self::concat_potentials`].
    pub(crate) fn set_potentials(&mut self, values: &[f64]) {
        let potentials = self.terms.iter_mut().flat_map(|term| &mut term.potentials);
        for (potential, &value) in potentials.zip(values) {
            *potential = value;
        }
    }
}
