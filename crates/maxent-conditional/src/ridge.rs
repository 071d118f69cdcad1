//! The L2 penalty on the multipliers.

use crate::error::ConditionalError;

/// The L2 penalty that is added to the summed loss. Intercepts are not penalised.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ridge {
    /// ½·λ² with each feature in units of its scale, so that the fit is invariant to the units of
    /// a column. For indicators it equals `Given(1.0)`.
    #[default]
    Scaled,
    /// This coefficient times ½·λ², in the units of the data. It must be finite and non-negative.
    Given(f64),
}

impl Ridge {
    /// Returns the coefficient that is common to all features.
    pub(crate) fn get_coefficient(self) -> f64 {
        match self {
            Self::Scaled => 1.0,
            Self::Given(coefficient) => coefficient,
        }
    }

    /// Returns the relative prior variance of the multiplier of a feature that is divided by
    /// `scale`. The multiplier's penalty is the coefficient divided by this variance.
    pub(crate) fn compute_prior_variance(self, scale: f64) -> f64 {
        match self {
            Self::Given(coefficient) if coefficient > 0.0 => scale.powi(2),
            _ => 1.0,
        }
    }
}

/// Checks that the coefficient `ridge` is finite and non-negative.
pub(crate) fn check_ridge(ridge: f64) -> Result<(), ConditionalError> {
    if (0.0..f64::INFINITY).contains(&ridge) {
        Ok(())
    } else {
        Err(ConditionalError::InvalidRidge { ridge })
    }
}
