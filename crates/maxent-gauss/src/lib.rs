//! Maximum entropy Gaussian models on any network.
//!
//! Among all distributions with given variances, and given covariances on the edges of a network,
//! the one with maximum entropy is the Gaussian whose precision matrix is zero off the network. Its
//! covariance matrix is the maximum-determinant completion of the given entries.
//!
//! [`Correlations`] holds the data's moments, from samples or from a matrix. [`fit`] computes the
//! [`GaussianModel`] of a network. For structure searches, [`Correlations`] implements
//! [`maxent_core::Decomposable`] and [`MaxDetCompletion`] implements [`maxent_core::Growable`].
//!
//! ```
//! use maxent_core::{Edge, RealSamples, Silent};
//! use maxent_gauss::{Correlations, fit};
//!
//! let rows = [[1.0, 0.6, 0.0], [0.6, 1.0, 0.6], [0.0, 0.6, 1.0]];
//! let matrix = RealSamples::from_fn(3, 3, |column, row| rows[row][column]);
//! let data = Correlations::from_matrix(&matrix)?;
//! let chain = fit(&data, &[Edge::new(0, 1), Edge::new(1, 2)], &Silent)?;
//!
//! // Variables 0 and 2 are correlated only through variable 1.
//! assert!((chain.model.solve()?.correlations()[0][2] - 0.36).abs() < 1e-12);
//! assert!((chain.information_nats + (1.0_f64 - 0.36).ln()).abs() < 1e-12);
//! # Ok::<(), maxent_gauss::GaussError>(())
//! ```
//!
//! # Notation
//!
//! S is the data's correlation matrix, W is the model's, and K = W⁻¹ is the precision matrix. A
//! *residual variance* is the variance of a standardised variable conditional on other variables.
//! The *information* of a network is the entropy of the independent model minus that of the
//! network's model.

mod completion;
mod convergence;
mod correlations;
mod decomposable;
mod dense;
mod edge_gains;
mod error;
mod fit;
mod growable;
mod held_out;
mod matrix_input;
mod model;
mod newton;
mod precision;
mod rank;
mod refit;
mod regression;
mod scanner;
mod sparse;
mod sweep;

pub use completion::MaxDetCompletion;
pub use correlations::{Correlations, GaussianMoments};
pub use error::GaussError;
pub use fit::{GaussianFit, fit};
pub use held_out::HeldOutScorer;
pub use model::{GaussianModel, SolvedGaussian};
pub use rank::RankAnalysis;

/// The core crate, whose types and traits appear in this crate's API.
pub use maxent_core;
