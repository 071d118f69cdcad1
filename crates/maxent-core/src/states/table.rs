//! A table of states: the feature values and the prior.

use std::borrow::Cow;

use rayon::prelude::*;

use super::blocks::{MIN_PARALLEL_ELEMENTS, ValueRange, compute_centred_dot, compute_range};
use super::error::StateError;
use super::weights::{check_weights, compute_ln_total, normalise_weights};
use crate::length::check_length;

/// The limit on the magnitude of a feature, and on the reciprocal of its range. Features are scaled
/// before they are squared, so nearly the full range of `f64` is usable.
const MAX_MAGNITUDE: f64 = 1e290;

/// One column per feature, with one value per state, and an optional prior.
///
/// The *support* is the set of states whose prior is positive. Only those states are stored.
#[derive(Clone, Debug)]
pub struct StateTable<'a> {
    /// The values of each feature on the support.
    pub(super) columns: Vec<Cow<'a, [f64]>>,
    /// The range of each feature on the support.
    pub(super) ranges: Vec<ValueRange>,
    /// The logarithm of the normalised prior on the support, if there is a prior.
    pub(super) ln_prior: Option<Vec<f64>>,
    /// For each state, whether it is in the support. `None` if all states are.
    pub(super) support_mask: Option<Vec<bool>>,
    /// The number of states in the support.
    pub(super) support_size: usize,
}

impl<'a> StateTable<'a> {
    /// Creates a table from borrowed or owned `columns`, each with `state_count` values.
    ///
    /// # Errors
    ///
    /// Fails if `state_count` is 0, if a column has a different length, or if a column has a
    /// non-finite value, a magnitude of 1e290 or more, or a non-zero range of 1e-290 or less.
    pub fn from_columns(
        state_count: usize,
        columns: impl IntoIterator<Item = impl Into<Cow<'a, [f64]>>>,
    ) -> Result<Self, StateError> {
        let columns: Vec<Cow<[f64]>> = columns.into_iter().map(Into::into).collect();
        if state_count == 0 {
            return Err(StateError::Empty);
        }
        for column in &columns {
            check_length("values", state_count, column.len())?;
        }
        let ranges: Vec<ValueRange> = if state_count * columns.len() < MIN_PARALLEL_ELEMENTS {
            columns.iter().map(|column| compute_range(column)).collect()
        } else {
            columns.par_iter().map(|column| compute_range(column)).collect()
        };
        let is_valid = |range: &ValueRange| {
            -MAX_MAGNITUDE < range.min
                && range.max < MAX_MAGNITUDE
                && (range.is_constant() || range.width() > 1.0 / MAX_MAGNITUDE)
        };
        if let Some(feature) = ranges.iter().position(|range| !is_valid(range)) {
            return Err(StateError::FeatureOutOfRange { feature });
        }
        Ok(Self { columns, ranges, ln_prior: None, support_mask: None, support_size: state_count })
    }

    /// Creates a table by evaluating each of `features` on each of `states`.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::from_columns`] does.
    pub fn from_closures<State>(
        states: &[State],
        features: &[&dyn Fn(&State) -> f64],
    ) -> Result<Self, StateError> {
        let columns = features.iter().map(|feature| states.iter().map(feature).collect::<Vec<_>>());
        Self::from_columns(states.len(), columns)
    }

    /// Replaces the prior with one proportional to `weights`, which has one entry per state.
    ///
    /// A state of weight 0 is removed from the support. A state that was removed stays removed.
    ///
    /// # Errors
    ///
    /// Fails if `weights` has the wrong length, has a negative or non-finite entry, or is 0 on the
    /// entire support.
    pub fn with_prior(mut self, weights: &[f64]) -> Result<Self, StateError> {
        check_weights(weights, self.state_count())?;
        let weights = self.gather_support(weights);
        let ln_total = compute_ln_total(&weights, self.support_size)?;
        self.ln_prior = Some(weights.iter().map(|weight| weight.ln() - ln_total).collect());
        if weights.contains(&0.0) {
            let keep_mask: Vec<bool> = weights.iter().map(|&weight| weight > 0.0).collect();
            self = self.restrict_support(&keep_mask)?;
        }
        Ok(self)
    }

    /// Returns the number of states, including those outside the support.
    pub fn state_count(&self) -> usize {
        self.support_mask.as_ref().map_or(self.support_size, Vec::len)
    }

    /// Returns the number of features.
    pub fn feature_count(&self) -> usize {
        self.columns.len()
    }

    /// Computes the average of each feature, with each state weighted by its entry in `counts`.
    ///
    /// # Errors
    ///
    /// Fails if `counts` has the wrong length, has a negative or non-finite entry, is all 0, or is
    /// positive for a state outside the support.
    pub fn averages(&self, counts: &[f64]) -> Result<Vec<f64>, StateError> {
        Ok(self.compute_expectations(&self.compute_frequencies(counts)?))
    }

    /// Returns a table that borrows the columns of `features`, in that order, with the same prior.
    ///
    /// # Panics
    ///
    /// Panics if a feature index is out of bounds.
    pub fn select_features(&self, features: &[usize]) -> StateTable<'_> {
        StateTable {
            columns: features
                .iter()
                .map(|&feature| Cow::Borrowed(&*self.columns[feature]))
                .collect(),
            ranges: features.iter().map(|&feature| self.ranges[feature]).collect(),
            ln_prior: self.ln_prior.clone(),
            support_mask: self.support_mask.clone(),
            support_size: self.support_size,
        }
    }

    /// Converts one count per state to the relative frequency of each state in the support.
    pub(super) fn compute_frequencies(&self, counts: &[f64]) -> Result<Vec<f64>, StateError> {
        let frequencies = normalise_weights(counts, self.state_count())?;
        if let Some(support_mask) = &self.support_mask
            && let Some(state) = support_mask
                .iter()
                .zip(&frequencies)
                .position(|(&is_in_support, &frequency)| !is_in_support && frequency > 0.0)
        {
            return Err(StateError::ObservedImpossibleState { state });
        }
        Ok(self.gather_support(&frequencies).into_owned())
    }

    /// Computes the average of each feature under `frequencies` on the support. The result is exact
    /// for a feature that is constant on the observed states.
    pub(super) fn compute_expectations(&self, frequencies: &[f64]) -> Vec<f64> {
        let first_observed = frequencies.iter().position(|&frequency| frequency > 0.0).unwrap_or(0);
        self.columns
            .iter()
            .zip(&self.ranges)
            .map(|(column, range)| {
                let origin = column[first_observed];
                let average = origin + compute_centred_dot(column, origin, frequencies);
                average.clamp(range.min, range.max)
            })
            .collect()
    }

    /// Returns the table whose support is reduced to the states where `keep_mask`, which is indexed
    /// like the current support, is true. The prior is not renormalised.
    pub(super) fn restrict_support(
        &self,
        keep_mask: &[bool],
    ) -> Result<StateTable<'static>, StateError> {
        let support_size = keep_mask.iter().filter(|&&is_kept| is_kept).count();
        let columns = self.columns.iter().map(|column| apply_mask(column, keep_mask));
        Ok(StateTable {
            ln_prior: self.ln_prior.as_ref().map(|ln_prior| apply_mask(ln_prior, keep_mask)),
            support_mask: Some(self.scatter_support(keep_mask.to_vec())),
            ..StateTable::from_columns(support_size, columns)?
        })
    }

    /// Expands `values` on the support to all states, with the default value outside the support.
    pub(super) fn scatter_support<T: Default>(&self, values: Vec<T>) -> Vec<T> {
        let Some(support_mask) = &self.support_mask else { return values };
        let mut values = values.into_iter();
        support_mask
            .iter()
            .map(
                |&is_in_support| {
                    if is_in_support { values.next().unwrap_or_default() } else { T::default() }
                },
            )
            .collect()
    }

    /// Reduces `values` on all states to those on the support.
    pub(super) fn gather_support<'v>(&self, values: &'v [f64]) -> Cow<'v, [f64]> {
        match &self.support_mask {
            Some(support_mask) => Cow::Owned(apply_mask(values, support_mask)),
            None => Cow::Borrowed(values),
        }
    }
}

/// Returns the `values` where `keep_mask` is true.
fn apply_mask(values: &[f64], keep_mask: &[bool]) -> Vec<f64> {
    values.iter().zip(keep_mask).filter(|&(_, &is_kept)| is_kept).map(|(&value, _)| value).collect()
}
