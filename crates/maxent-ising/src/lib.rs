//! Ising models, P(x) ∝ exp(Σ field·x + Σ coupling·x·x), on networks from trees to complete graphs.
//!
//! [`Moments`] holds the smoothed statistics of binary samples. It scores edges for a search
//! through [`maxent_core::Decomposable`], and [`fit`] turns it and a network into an
//! [`IsingModel`]. In the forward direction, [`IsingModel::solve`] gives ln Z, means, correlations,
//! likelihoods and independent samples. These results are exact, and require a small treewidth or
//! few variables. For any other network, [`estimate_model`] and [`IsingModel::create_sampler`] use
//! Monte Carlo or an approximation, and report its error. All quantities are in nats.
//!
//! ```
//! use maxent_ising::maxent_core::{Edge, Silent};
//! use maxent_ising::{IsingModel, Moments, fit};
//!
//! let ring: Vec<Edge> = (0..5).map(|spin| Edge::new(spin, (spin + 1) % 5)).collect();
//! let true_model = IsingModel::new(vec![-1.5; 5], ring.clone(), vec![1.0; 5])?;
//! let samples = true_model.solve()?.sample(100_000, 7);
//!
//! let fitted = fit(&Moments::new(&samples, 0.0)?, &ring, &Silent)?;
//! assert!(fitted.max_constraint_error < 1e-8);
//! assert!(fitted.model.couplings().iter().all(|coupling| (coupling - 1.0).abs() < 0.1));
//! # Ok::<(), maxent_ising::IsingError>(())
//! ```

mod approximate;
mod counts;
mod enumeration;
mod error;
mod estimate;
mod exact;
mod gain;
mod growth;
mod kernels;
mod limits;
mod logistic;
mod model;
mod monte_carlo;
mod statistics;
mod terms;
mod whitening;

/// The sample, edge and monitor types and the traits that appear in this crate's signatures.
pub use maxent_core;

pub use approximate::forward::MeanField;
pub use approximate::theory::Theory;
pub use enumeration::subset_objective::{ProductFit, ProductSubsetObjective};
pub use error::IsingError;
pub use estimate::{EstimationMethod, ModelEstimate, estimate_model};
pub use exact::fit::{Fit, fit, fit_terms};
pub use exact::model::ExactModel;
pub use growth::network::GrowingNetwork;
pub use limits::{MAX_ENUMERATED_VARIABLES, MAX_SAMPLE_COUNT, MAX_WIDTH};
pub use model::{CodedParameters, IsingModel};
pub use monte_carlo::annealing::MonteCarloEstimate;
pub use monte_carlo::sampler::Sampler;
pub use statistics::correlations::PairCorrelations;
pub use statistics::moments::Moments;
pub use statistics::pair_counts::{PairCountStatistics, count_pairs};
pub use terms::Terms;
