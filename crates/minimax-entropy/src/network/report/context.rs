//! The inputs of a report: the model, its data in the model's order, and a search of that data.

use std::borrow::Cow;

use maxent_core::{CorrelationRows, Dataset, Monitor, Variable};
use serde::Deserialize;

use crate::diagnostics::{Error, OptionError, Syntax};
use crate::job::StopReason;
use crate::network::driver::fit_data;
use crate::network::error::FitError;
use crate::network::model::Model;
use crate::network::options::{FitOptions, ResolvedOptions};
use crate::network::result::Fitted;

const MAX_NULL_COUNT: usize = 10_000;

/// The options of [`Model::create_report`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct ReportOptions {
    /// The number of null surrogates to search: 0, or from 2 to 10,000. Default: 19, or 4 if a
    /// search is slow.
    pub nulls: Option<usize>,
    /// The seed of the surrogates and of the model's samples. Default: 0.
    pub seed: u64,
}

/// What every section of a report is computed from.
pub(super) struct ReportContext<'a> {
    pub model: &'a Model,
    /// The data, with the model's variables in the model's order.
    pub data: Dataset,
    /// The model's options, for searches of this data.
    pub fit_options: FitOptions,
    pub resolved_options: ResolvedOptions,
    /// The search of this data with those options.
    pub fitted: Cow<'a, Fitted>,
    /// Whether this is the data that the model was fitted to.
    pub is_training_data: bool,
    pub options: ReportOptions,
    pub monitor: &'a dyn Monitor,
    pub syntax: &'a dyn Syntax,
}

impl<'a> ReportContext<'a> {
    /// Aligns `data` to `model`, and searches it unless `fitted` is that search already.
    pub fn new(
        model: &'a Model,
        data: &Dataset,
        fitted: Option<&'a Fitted>,
        options: ReportOptions,
        monitor: &'a dyn Monitor,
        syntax: &'a dyn Syntax,
    ) -> Result<Self, Error> {
        if let Some(null_count) = options.nulls
            && (null_count == 1 || null_count > MAX_NULL_COUNT)
        {
            let expected = format!("from 2 to {MAX_NULL_COUNT}, or 0 for none");
            return Err(OptionError::out_of_range("nulls", null_count, expected).into());
        }
        if model.stop_reason == StopReason::NotConverged {
            return Err(FitError::NotConverged.into());
        }
        let mut warnings = data.warnings.clone();
        let values = model.parameters.align_data(model.as_view(), data, &mut warnings)?;
        let mut aligned = Dataset::new(model.list_names(), values)?;
        aligned.metadata = data.metadata.clone();
        aligned.warnings = warnings;

        let fit_options =
            FitOptions { held_out: !model.settings.covariance, ..model.to_fit_options() };
        let fitted = match fitted {
            Some(fitted) => Cow::Borrowed(fitted),
            None => Cow::Owned(fit_data(model.family, &aligned, &fit_options, monitor)?),
        };
        Ok(Self {
            model,
            data: aligned,
            resolved_options: model.family.resolve_options(&fit_options)?,
            fit_options,
            is_training_data: has_same_training_data(model, &fitted.model),
            fitted,
            options,
            monitor,
            syntax,
        })
    }

    pub fn variable_count(&self) -> usize {
        self.model.variables.len()
    }

    /// The number of samples that the data has or, for a matrix, came from.
    pub fn sample_count(&self) -> Option<usize> {
        self.fitted.summary.sample_count
    }

    /// Returns the variance of a difference between model and data, relative to that of one sample.
    /// It is NaN if a number of samples is unknown.
    pub fn compute_noise_variance(&self) -> f64 {
        let invert = |count: Option<usize>| count.map_or(f64::NAN, |count| 1.0 / count as f64);
        let model_variance =
            if self.is_training_data { 0.0 } else { invert(self.model.sample_count) };
        invert(self.sample_count()) + model_variance
    }
}

/// Returns whether `refit` shows no sign of having other training data than `model`.
fn has_same_training_data(model: &Model, refit: &Model) -> bool {
    let is_close =
        |left: f64, right: f64| (left - right).abs() <= 1e-9 * left.abs().max(right.abs());
    let is_reproducible = model.settings == refit.settings
        && !matches!(model.stop_reason, StopReason::Interrupted | StopReason::TimeLimit);
    let mut variable_pairs = model.variables.iter().zip(&refit.variables);
    model.sample_count == refit.sample_count
        && variable_pairs.all(|(saved, refitted)| is_close(saved.mean, refitted.mean))
        && (!is_reproducible || is_close(model.ln_z(), refit.ln_z()))
}

/// The Pearson correlations of the data.
pub(super) struct MeasuredCorrelations<'a> {
    rows: Box<dyn CorrelationRows + 'a>,
    /// For each variable, whether it varies.
    pub varying_mask: Vec<bool>,
}

impl<'a> MeasuredCorrelations<'a> {
    pub fn new(rows: Box<dyn CorrelationRows + 'a>) -> Self {
        Self { varying_mask: rows.get_varying_mask(), rows }
    }

    /// Computes the correlations of `variable` with every variable.
    pub fn compute_row(&self, variable: Variable) -> Vec<f64> {
        let mut row = vec![0.0; self.varying_mask.len()];
        self.rows.fill_correlations(variable, &mut row);
        row.into_iter().map(f64::from).collect()
    }
}
