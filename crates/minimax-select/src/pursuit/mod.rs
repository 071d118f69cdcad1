//! Feature pursuit, through a [`maxent_core::Pursuable`] engine: add the candidates with the
//! highest gains at fixed multipliers, and refit.
//!
//! [`Pursuit`] grows one model. [`select_features`] grows one per cross-validation fold, and
//! selects the size.

mod forward;
mod selection;

pub use self::forward::{AddedFeature, Pursuit};
pub use self::selection::{PursuitPoint, PursuitSelection, StepMetrics, select_features};
