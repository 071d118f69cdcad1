//! Continuous optimisation of parameterised features, as an alternative to subset selection.
//!
//! For a feature f with parameters w, the maximum entropy S(w) is the minimum of the dual. By the
//! envelope theorem, ∇S = λ(⟨∇f⟩ under the model − ⟨∇f⟩ in the data). L-BFGS follows that gradient
//! from several random starting points. It finds a local minimum.

use std::borrow::Cow;

use rand::RngExt;
use rayon::prelude::*;

use super::error::StateError;
use super::options::SolveOptions;
use super::solution::StateSolution;
use super::table::StateTable;
use crate::dual::SolverStatus;
use crate::length::check_length;
use crate::minimise::minimise;
use crate::monitor::{Monitor, Silent};
use crate::random::create_rng;
use crate::vector::max_abs;

const MAX_ITERATIONS: u64 = 2000;
/// A search ends when no component of the entropy's gradient exceeds this.
const GRADIENT_TOLERANCE_NATS: f64 = 1e-9;
/// Differences in entropy below this are treated as rounding error.
const ENTROPY_RESOLUTION_NATS: f64 = 1e-11;

/// A differentiable, parameterised family of features of the states of one table.
pub trait FeatureFamily: Sync {
    /// Returns the number of parameters of one feature. Each is initialised uniformly in [−1, 1).
    fn parameter_count(&self) -> usize;

    /// Returns the value in every state of the feature with `parameters`.
    fn compute_values(&self, parameters: &[f64]) -> Vec<f64>;

    /// Returns Σ weight × ∇f over the states, where ∇f is the gradient of the feature with respect
    /// to `parameters`. `weights` has one entry per state.
    fn compute_weighted_gradient(&self, parameters: &[f64], weights: &[f64]) -> Vec<f64>;
}

/// The options of [`StateTable::tune_features`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TuningOptions {
    /// The number of features of the family in the model. The default is 1.
    pub feature_count: usize,
    /// The number of random starting points; 0 is treated as 1. The default is 8.
    pub start_count: usize,
    /// The seed of the starting points. The default is 0.
    pub seed: u64,
}

impl Default for TuningOptions {
    fn default() -> Self {
        Self { feature_count: 1, start_count: 8, seed: 0 }
    }
}

/// The best tuned features over all starting points, and their model.
#[derive(Clone, Debug, PartialEq)]
pub struct TuningResult {
    /// The parameters of each tuned feature.
    pub parameters: Vec<Vec<f64>>,
    /// The model of the table's features, followed by the tuned features.
    pub solution: StateSolution,
    /// The maximum absolute component of the entropy's gradient, which is 0 at a minimum.
    pub max_gradient_nats: f64,
}

impl StateTable<'_> {
    /// Adds features from `family` to those of this table, and optimises their parameters for the
    /// data in `counts`, which has one entry per state.
    ///
    /// The objective is the minimum entropy or, with a prior, the maximum information. If `monitor`
    /// cancels the run, the result is the best so far, with the status `Interrupted`.
    ///
    /// # Errors
    ///
    /// Fails if `counts` is invalid as in [`Self::averages`], if `family` returns a list of the
    /// wrong length or an out-of-range value, or if the model at a final point is infeasible.
    pub fn tune_features(
        &self,
        family: &dyn FeatureFamily,
        counts: &[f64],
        options: TuningOptions,
        monitor: &dyn Monitor,
    ) -> Result<TuningResult, StateError> {
        let frequencies = self.compute_frequencies(counts)?;
        let objective = TuningObjective { table: self, family, frequencies: &frequencies, options };
        monitor.begin_stage("tuning", options.start_count as u64);
        let mut best = (0..options.start_count.max(1))
            .into_par_iter()
            .map(|start_index| objective.run_search(start_index, monitor))
            .reduce_with(|left, right| Ok(choose_more_informative(left?, right?)))
            .unwrap_or(Err(StateError::Empty))?;
        if monitor.should_stop() {
            best.solution.status = SolverStatus::Interrupted;
        }
        Ok(best)
    }
}

/// Returns the result with more information, or `left` on a tie.
fn choose_more_informative(left: TuningResult, right: TuningResult) -> TuningResult {
    if right.solution.information_nats > left.solution.information_nats { right } else { left }
}

/// The maximum entropy as a function of the concatenated parameters of the tuned features.
struct TuningObjective<'a> {
    table: &'a StateTable<'a>,
    family: &'a dyn FeatureFamily,
    /// The observed frequency of each state in the support.
    frequencies: &'a [f64],
    options: TuningOptions,
}

/// The model at one parameter vector, and the gradient of its entropy.
struct Evaluation {
    result: TuningResult,
    gradient: Vec<f64>,
}

impl TuningObjective<'_> {
    /// Runs L-BFGS from the random starting point with index `start_index`.
    fn run_search(
        &self,
        start_index: usize,
        monitor: &dyn Monitor,
    ) -> Result<TuningResult, StateError> {
        let mut rng = create_rng(self.options.seed, start_index as u64);
        let start: Vec<f64> = (0..self.options.feature_count * self.family.parameter_count())
            .map(|_| rng.random_range(-1.0..1.0))
            .collect();
        let compute_loss = |parameters: &[f64]| {
            let Evaluation { result, gradient } = self.evaluate_model(parameters, monitor).ok()?;
            matches!(result.solution.status, SolverStatus::Converged | SolverStatus::Boundary)
                .then_some((-result.solution.information_nats, gradient))
        };
        let minimum = minimise(
            compute_loss,
            start,
            GRADIENT_TOLERANCE_NATS,
            ENTROPY_RESOLUTION_NATS,
            MAX_ITERATIONS,
        );
        monitor.advance_progress(1);
        // The final fit ignores cancellation, so that an interrupted search still has a model.
        Ok(self.evaluate_model(&minimum.point, &Silent)?.result)
    }

    fn evaluate_model(
        &self,
        all_parameters: &[f64],
        monitor: &dyn Monitor,
    ) -> Result<Evaluation, StateError> {
        let parameter_count = self.family.parameter_count();
        let parameters: Vec<Vec<f64>> = (0..self.options.feature_count)
            .map(|feature| all_parameters[feature * parameter_count..][..parameter_count].to_vec())
            .collect();
        let extended_table = self.extend_table(&parameters)?;
        let targets = extended_table.compute_expectations(self.frequencies);
        let solution = extended_table.solve(&targets, SolveOptions::default(), monitor)?;

        let mut model_minus_data = self.table.scatter_support(self.frequencies.to_vec());
        for (frequency, probability) in model_minus_data.iter_mut().zip(&solution.probabilities) {
            *frequency = probability - *frequency;
        }
        let tuned_multipliers = &solution.multipliers[self.table.feature_count()..];
        let mut gradient = Vec::new();
        for (feature_parameters, multiplier) in parameters.iter().zip(tuned_multipliers) {
            let derivatives =
                self.family.compute_weighted_gradient(feature_parameters, &model_minus_data);
            gradient.extend(derivatives.iter().map(|derivative| multiplier * derivative));
        }
        check_length("gradient components", all_parameters.len(), gradient.len())?;
        let result = TuningResult { parameters, solution, max_gradient_nats: max_abs(&gradient) };
        Ok(Evaluation { result, gradient })
    }

    /// Returns the table with one more column for each entry of `parameters`.
    fn extend_table(&self, parameters: &[Vec<f64>]) -> Result<StateTable<'_>, StateError> {
        let table = self.table;
        let mut columns: Vec<Cow<[f64]>> =
            table.columns.iter().map(|column| column.as_ref().into()).collect();
        for feature_parameters in parameters {
            let mut values = self.family.compute_values(feature_parameters);
            check_length("values", table.state_count(), values.len())?;
            if table.support_mask.is_some() {
                values = table.gather_support(&values).into_owned();
            }
            columns.push(values.into());
        }
        Ok(StateTable {
            ln_prior: table.ln_prior.clone(),
            support_mask: table.support_mask.clone(),
            ..StateTable::from_columns(table.support_size, columns)?
        })
    }
}
