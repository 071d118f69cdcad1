//! Tunes the features of a parametric family, and normalises their weights.

use maxent_core::Monitor;
use maxent_core::states::{
    FeatureFamily, LinearProjection, SquaredProjection, StateError, StateTable, TuningOptions,
    TuningResult,
};
use maxent_core::vector::dot;

use super::error::convert_feature_error;
use super::model::FeatureRecord;
use super::problem::{StateFit, StateProblem};
use super::settings::ParametricFamily;
use super::warnings::SolveWarning;
use crate::diagnostics::Error;

/// Tuning that ends with a larger gradient component than this has not reached a minimum.
const GRADIENT_TOLERANCE_NATS: f64 = 1e-5;
/// The number of tuned features, unless `features` is set.
const DEFAULT_TUNED_FEATURE_COUNT: usize = 1;

/// The arguments of a tuning run, other than the family.
struct Tuner<'a> {
    /// The features that are not tuned, and the prior.
    fixed_features: StateTable<'a>,
    counts: &'a [f64],
    options: TuningOptions,
    monitor: &'a dyn Monitor,
}

/// The result of a tuning run, with its parameters converted to weights of the columns.
struct TunedModel {
    projections: Vec<Projection>,
    result: TuningResult,
}

/// A tuned feature before normalisation.
struct Projection {
    /// The weight of each column.
    weights: Vec<f64>,
    /// The feature's average over the observed counts.
    target: f64,
}

/// Tunes features of `family` to minimise the entropy, and fits their model to `counts`.
///
/// `coordinates` is the table of `problem` without its prior.
pub(super) fn tune_features(
    problem: &StateProblem,
    family: ParametricFamily,
    coordinates: &StateTable,
    counts: &[f64],
    monitor: &dyn Monitor,
) -> Result<StateFit, Error> {
    let settings = &problem.settings;
    let feature_count = problem.resolve_feature_count(DEFAULT_TUNED_FEATURE_COUNT)?;
    let fixed_count = if settings.keep_means { problem.candidate_count() } else { 0 };
    let fixed_columns: Vec<usize> = (0..fixed_count).collect();
    let mut names = problem.names[..fixed_count].to_vec();
    names.extend((1..=feature_count).map(|number| format!("{}_{number}", family.name())));

    let tuner = Tuner {
        fixed_features: problem.table.select_features(&fixed_columns),
        counts,
        options: TuningOptions { feature_count, seed: settings.seed, ..TuningOptions::default() },
        monitor,
    };
    let tuned_model = match family {
        ParametricFamily::Linear => LinearProjection::new(coordinates)
            .and_then(|linear| tuner.tune_family(&linear, LinearProjection::compute_weights)),
        ParametricFamily::Squared => SquaredProjection::new(coordinates)
            .and_then(|squared| tuner.tune_family(&squared, SquaredProjection::compute_weights)),
    };
    let TunedModel { projections, result } =
        tuned_model.map_err(|error| convert_feature_error(error, &names))?;

    let features = names.into_iter().enumerate().map(|(index, name)| {
        let multiplier = result.solution.multipliers[index];
        if index < fixed_count {
            FeatureRecord { name, multiplier, target: problem.targets[index], weights: None }
        } else {
            projections[index - fixed_count].to_record(name, multiplier, family.degree())
        }
    });
    let mut fit = StateFit::new(features.collect(), result.solution);
    let max_gradient_nats = result.max_gradient_nats;
    if max_gradient_nats > GRADIENT_TOLERANCE_NATS {
        fit.warnings.push(SolveWarning::TuningNotConverged { max_gradient_nats }.into());
    }
    Ok(fit)
}

impl ParametricFamily {
    /// The prefix of the names of the family's features.
    fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Squared => "squared",
        }
    }

    /// The degree of a feature as a polynomial in its weights.
    fn degree(self) -> i32 {
        match self {
            Self::Linear => 1,
            Self::Squared => 2,
        }
    }
}

impl Tuner<'_> {
    /// Tunes features of `family`. `compute_weights` converts its parameters to column weights.
    fn tune_family<Family: FeatureFamily>(
        &self,
        family: &Family,
        compute_weights: fn(&Family, &[f64]) -> Vec<f64>,
    ) -> Result<TunedModel, StateError> {
        let result =
            self.fixed_features.tune_features(family, self.counts, self.options, self.monitor)?;
        let total_count: f64 = self.counts.iter().sum();
        let projections = result.parameters.iter().map(|parameters| Projection {
            weights: compute_weights(family, parameters),
            target: dot(&family.compute_values(parameters), self.counts) / total_count,
        });
        Ok(TunedModel { projections: projections.collect(), result })
    }
}

impl Projection {
    /// Returns the equivalent feature with unit norm and a positive dominant weight, since scale
    /// and sign are arbitrary. `degree` is the family's, and `multiplier` the one before rescaling.
    fn to_record(&self, name: String, multiplier: f64, degree: i32) -> FeatureRecord {
        let signed_norm = self.compute_signed_norm();
        FeatureRecord {
            name,
            multiplier: multiplier * signed_norm.powi(degree),
            target: self.target / signed_norm.powi(degree),
            weights: Some(self.weights.iter().map(|weight| weight / signed_norm).collect()),
        }
    }

    /// Returns the Euclidean norm of the weights, with the sign of the one of maximum magnitude.
    /// Returns 1 if all weights are 0.
    fn compute_signed_norm(&self) -> f64 {
        let weights = self.weights.iter().copied();
        match weights.clone().max_by(|left, right| left.abs().total_cmp(&right.abs())) {
            Some(dominant) if dominant != 0.0 => {
                dominant * weights.map(|weight| (weight / dominant).powi(2)).sum::<f64>().sqrt()
            }
            _ => 1.0,
        }
    }
}
