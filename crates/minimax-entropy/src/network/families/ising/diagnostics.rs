//! The errors and warnings of the Ising family.

use std::fmt;

use maxent_core::diagnostic::{Diagnostic, Message, Warning, option, option_value};
use maxent_core::{Coding, message};
use maxent_ising::IsingError;

use crate::diagnostics::{Error, OptionSetting};
use crate::network::options::Graph;

/// A job that exceeds a limit of the Ising family, or a saved model that is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum IsingFamilyError {
    /// An option enumerates all states, and there are too many variables for that.
    TooManyVariables {
        /// That option.
        setting: OptionSetting,
        /// The number of variables.
        variable_count: usize,
        /// The limit.
        max_count: usize,
    },
    /// `order` gives too many candidate products.
    TooManyProducts {
        /// Their number.
        product_count: usize,
        /// The limit for the class of networks.
        max_count: usize,
    },
    /// The tables of a thin network exceed the memory limit.
    TooWide {
        /// The requested treewidth.
        width: usize,
        /// The size of the tables.
        required_bytes: f64,
        /// The limit.
        max_bytes: f64,
    },
    /// A saved model's silent value is not below its active value.
    InvalidCoding {
        /// The saved values.
        coding: Coding,
    },
}

impl Diagnostic for IsingFamilyError {
    fn to_message(&self) -> Message {
        let select_fewer = || message!["select fewer variables with ", option("columns")];
        match self {
            Self::TooManyVariables { setting, variable_count, max_count } => message![
                setting.to_message(),
                " takes an Ising model of at most {max_count} variables with this graph, but there are {variable_count}"
            ]
            .with_fix(select_fewer())
            .with_fix("omit the option"),
            Self::TooManyProducts { product_count, max_count } => message![
                option("order"),
                " gives {product_count} products, but the limit is {max_count} for this graph"
            ]
            .with_fix("lower it")
            .with_fix(select_fewer()),
            Self::TooWide { width, required_bytes, max_bytes } => {
                let required_gigabytes = required_bytes / 1e9;
                let max_gigabytes = max_bytes / 1e9;
                message![
                    option_value("width", width),
                    " needs tables of about {required_gigabytes:.1} GB, but the limit is {max_gigabytes:.1} GB"
                ]
                .with_fix("lower it")
            }
            Self::InvalidCoding { coding: Coding { silent, active } } => {
                message!["the coding's silent value {silent} is not below its active value {active}"]
            }
        }
    }
}

impl From<IsingFamilyError> for Error {
    fn from(error: IsingFamilyError) -> Self {
        Self::from_diagnostic(error)
    }
}

impl From<IsingError> for Error {
    fn from(error: IsingError) -> Self {
        Self::from_diagnostic(error)
    }
}

/// How far an inexact fit is from its constraints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConstraintErrors {
    /// The RMS error of the means and correlations, in standard errors of the data.
    pub rms_error: f64,
    /// The largest absolute error of a probability.
    pub max_error: f64,
    /// Whether chains from different initial states converged to one distribution.
    pub has_mixed: bool,
}

impl fmt::Display for ConstraintErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { rms_error, max_error, has_mixed } = self;
        write!(
            formatter,
            "its means and correlations have an RMS error of {rms_error:.1} standard errors of the data, and a maximum error of {max_error:.1e}"
        )?;
        if !has_mixed {
            formatter.write_str(
                ". Chains from silent, active and data states do not mix, so it is multimodal, and its entropy may be too low",
            )?;
        }
        Ok(())
    }
}

/// A warning about an Ising model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum IsingWarning {
    /// An exact fit has divergent parameters, because some states never occur.
    BoundaryFit,
    /// A saved model is such a fit.
    BoundaryModel,
    /// A Monte Carlo fit seems to have divergent parameters.
    NearBoundary,
    /// A Monte Carlo fit failed its convergence diagnostic.
    FailedDiagnostic(ConstraintErrors),
    /// An approximate engine gave a poor fit.
    PoorApproximation(ConstraintErrors),
    /// The chains that sampled a saved model did not mix.
    UnmixedChains,
    /// A saved model's ln Z comes from chains that did not mix.
    UnreliableLnZ,
    /// A model's correlations were estimated from samples.
    SampledCorrelations {
        /// The number of samples.
        sample_count: usize,
    },
}

impl From<IsingWarning> for Warning {
    fn from(warning: IsingWarning) -> Self {
        let use_smoothing = || message!["set ", option("pseudocount"), " above 0 to avoid this"];
        let use_thin = || message!["use ", option_value("graph", Graph::Thin), ", which is exact"];
        match warning {
            IsingWarning::BoundaryFit => Self::new(
                "boundary",
                message![
                    "the fit lies on the boundary: some states never occur, so some fields and couplings are infinite. The entropy is exact, and the saved values are finite approximations that satisfy the constraints"
                ]
                .with_fix(use_smoothing()),
            ),
            IsingWarning::BoundaryModel => Self::new(
                "boundary",
                "the model is an unsmoothed fit on the boundary, so it gives almost no probability to some states that its data lacked",
            ),
            IsingWarning::NearBoundary => Self::new(
                "near_boundary",
                message![
                    "unsmoothed, the fit seems to lie on the boundary, which Monte Carlo can only approach, so its entropy is too high"
                ]
                .with_fix(use_smoothing()),
            ),
            IsingWarning::FailedDiagnostic(errors) => Self::new(
                "failed_diagnostic",
                message!["independent chains reject the fit: {errors}"]
                    .with_fix(use_thin())
                    .with_fix(message!["weaken the couplings with a larger ", option("pseudocount")]),
            ),
            IsingWarning::PoorApproximation(errors) => Self::new(
                "poor_approximation",
                message!["the approximation is poor here: {errors}"]
                    .with_fix(message!["omit ", option("engine")])
                    .with_fix(use_thin()),
            ),
            IsingWarning::UnmixedChains => Self::new(
                "unmixed_chains",
                "chains from a silent and an active state did not mix, so the model has several modes of unknown weights. This result is of the mode reached from the silent state",
            ),
            IsingWarning::UnreliableLnZ => Self::new(
                "unreliable_ln_z",
                "the model has modes that Markov chains cannot pass between, so its ln Z is unreliable, and the likelihood may be too high",
            ),
            IsingWarning::SampledCorrelations { sample_count } => {
                let standard_error = (sample_count as f64).powf(-0.5);
                Self::new(
                    "sampled_correlations",
                    message![
                        "the predicted correlations come from {sample_count} samples of the model, so each has a standard error of about {standard_error:.0e}, or more for rare variables"
                    ],
                )
            }
        }
    }
}
