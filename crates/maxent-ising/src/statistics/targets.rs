//! The target averages and initial multipliers of a fit, for the flipped variables.

use maxent_core::{Edge, Variable, check_length};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::IsingError;
use crate::model::IsingModel;
use crate::statistics::moments::Moments;
use crate::statistics::smoothing::BOUNDARY_SMOOTHING_FRACTION;
use crate::terms::Terms;

/// Monte Carlo fits target the standard errors of at most this many samples.
const MAX_EFFECTIVE_SAMPLE_COUNT: usize = 1_000_000;

impl Moments<'_> {
    /// Computes the smoothed probability that all of the distinct `variables` are active. More than
    /// two variables require the samples.
    pub(crate) fn compute_product_mean(&self, variables: &[Variable]) -> Result<f64, IsingError> {
        let joint_count = match *variables {
            [variable] => self.marginals()[variable].active_count as usize,
            [first, second] => self.data.count_pair(first, second) as usize,
            _ => self.data.require_samples()?.count_all_active(variables),
        };
        Ok(self.statistics.compute_product_mean(variables, joint_count))
    }

    /// Computes the smoothed averages of the variables, then of `edges`.
    pub(crate) fn compute_pairwise_targets(&self, edges: &[Edge]) -> Vec<f64> {
        let means = self.marginals().par_iter().map(|marginal| marginal.mean);
        let edge_means = edges.par_iter().map(|edge| self.compute_pair_table(edge.ends())[3]);
        means.chain(edge_means).collect()
    }

    /// Computes the smoothed averages of the variables, then of the edges and products of `terms`.
    pub(crate) fn compute_targets(&self, terms: &Terms) -> Result<Vec<f64>, IsingError> {
        let product_means: Vec<f64> = (terms.products.par_iter())
            .map(|product| self.compute_product_mean(product))
            .collect::<Result<_, _>>()?;
        let mut targets = self.compute_pairwise_targets(&terms.edges);
        targets.extend(product_means);
        Ok(targets)
    }

    /// Computes the field of `variable` in the model with no edges. It is always finite.
    pub(crate) fn compute_independent_field(&self, variable: Variable) -> f64 {
        let mean = self.marginals()[variable].mean;
        (mean.max(BOUNDARY_SMOOTHING_FRACTION) / (1.0 - mean)).ln()
    }

    /// Computes the fields of the model with no edges, followed by `term_count` zero couplings.
    pub(crate) fn compute_independent_multipliers(&self, term_count: usize) -> Vec<f64> {
        (0..self.variable_count())
            .map(|variable| self.compute_independent_field(variable))
            .chain(std::iter::repeat_n(0.0, term_count))
            .collect()
    }

    /// Computes the initial multipliers of the variables and `terms`: the fields and edge couplings
    /// of `warm_start` if there is one, and otherwise those of the independent model.
    pub(crate) fn compute_initial_multipliers(
        &self,
        terms: &Terms,
        warm_start: Option<&IsingModel>,
    ) -> Result<Vec<f64>, IsingError> {
        let mut multipliers = self.compute_independent_multipliers(terms.term_count());
        let Some(warm_start) = warm_start else { return Ok(multipliers) };
        check_length("variables", self.variable_count(), warm_start.variable_count())?;
        // The bit flip is its own inverse, so this converts to the flipped variables.
        let flipped_model = (self.bit_flip)
            .unflip_model(warm_start.terms().clone(), warm_start.to_multipliers())?
            .model;
        let coupling_by_edge: FxHashMap<_, _> =
            flipped_model.edges().iter().zip(flipped_model.couplings()).collect();
        let couplings =
            terms.edges.iter().map(|edge| coupling_by_edge.get(edge).copied().unwrap_or(&0.0));
        let warm_values = flipped_model.fields().iter().chain(couplings);
        for (multiplier, &value) in multipliers.iter_mut().zip(warm_values) {
            *multiplier = value;
        }
        Ok(multipliers)
    }

    /// Returns the sample count on which standard errors are based.
    pub(crate) fn effective_sample_count(&self) -> f64 {
        self.sample_count().min(MAX_EFFECTIVE_SAMPLE_COUNT) as f64
    }

    /// Returns whether an unsmoothed fit of `edges` certainly or probably has infinite multipliers:
    /// a pair table has an empty cell, or there are more multipliers than samples.
    pub(crate) fn is_boundary_likely(&self, edges: &[Edge]) -> bool {
        !self.statistics.is_smoothed()
            && (edges.len() + self.variable_count() > self.sample_count()
                || edges.iter().any(|edge| self.compute_pair_table(edge.ends()).contains(&0.0)))
    }
}

/// Computes the maximum absolute difference between an average and its target.
pub(crate) fn compute_max_error(averages: &[f64], targets: &[f64]) -> f64 {
    let errors = averages.iter().zip(targets).map(|(average, target)| (average - target).abs());
    errors.fold(0.0, f64::max)
}

/// Computes the standard error of each average over `sample_count` independent samples. Each is at
/// least one count.
pub(crate) fn compute_standard_errors(averages: &[f64], sample_count: f64) -> Vec<f64> {
    averages
        .iter()
        .map(|average| {
            (sample_count * (average * (1.0 - average)).max(0.0) + 1.0).sqrt() / sample_count
        })
        .collect()
}
