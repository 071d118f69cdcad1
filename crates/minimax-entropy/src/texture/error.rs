//! The errors of `texture` and of its model.

use maxent_core::diagnostic::{Diagnostic, Message, command};
use maxent_core::message;
use maxent_texture::TextureError;

use crate::diagnostics::Error;

/// An operation that a texture does not support, but that has an alternative.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum TextureJobError {
    /// A texture cannot be scored, because its partition function is unknown.
    NoLikelihood,
    /// A texture has no predictions.
    NoPredictions,
}

impl Diagnostic for TextureJobError {
    fn to_message(&self) -> Message {
        match self {
            Self::NoLikelihood => {
                message!["a texture has no likelihood, because its partition function Z is unknown"]
                    .with_fix(message!["compare it with an image using ", command("report")])
            }
            Self::NoPredictions => message!["a texture has no predictions"]
                .with_fix(message!["draw an image using ", command("sample")]),
        }
    }
}

impl From<TextureJobError> for Error {
    fn from(error: TextureJobError) -> Self {
        Self::from_diagnostic(error)
    }
}

impl From<TextureError> for Error {
    fn from(error: TextureError) -> Self {
        Self::from_diagnostic(error)
    }
}

/// An inconsistency in a deserialised [`super::TextureModel`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureModelError {
    /// The number of levels, a filter or a potential is invalid.
    #[error(transparent)]
    Texture(#[from] TextureError),
    /// Some level has no grey value.
    #[error("`greys` has {grey_count} values, but the texture has {level_count} levels")]
    TooFewGreys {
        /// The number of grey values.
        grey_count: usize,
        /// The number of levels.
        level_count: usize,
    },
    /// There are more steps than the initial model and one per filter.
    #[error("`steps` has {step_count} entries, but the texture has {filter_count} filters")]
    TooManySteps {
        /// The number of steps.
        step_count: usize,
        /// The number of filters.
        filter_count: usize,
    },
}
