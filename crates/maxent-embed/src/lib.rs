//! Features shared by many distributions: P(state | row) ∝ exp(baseline + Σ λ(row)·f(state)).
//!
//! [`learn`] optimises the features f and every row's multipliers λ jointly. The result is an
//! exponential [`Family`]. Further rows can be projected onto it, and its Fisher–Rao metric defines
//! volume elements and geodesics.
//!
//! ```
//! use maxent_core::{RealSamples, Silent};
//! use maxent_embed::{Settings, Table, learn};
//!
//! // Four loaded dice. In each, the probabilities of the faces form a geometric sequence.
//! let counts = RealSamples::from_fn(6, 4, |face, die| (1.0 + die as f64).powi(face as i32));
//! let table = Table::new(4, (0..6).map(|face| counts.row(face)).collect())?;
//! let settings = Settings { features: 1, ridge: 0.0, ..Settings::default() };
//! let result = learn(&table, settings, &Silent)?;
//! assert!(result.rows.iter().all(|row| row.divergence_nats < 1e-8));
//!
//! let path = result.family.geodesic(&result.rows[0].coordinates, &result.rows[3].coordinates)?;
//! assert!(path.length > 1.0);
//! # Ok::<(), maxent_embed::EmbedError>(())
//! ```

mod error;
mod family;
mod geodesic;
mod layout;
mod learn;
mod objective;
mod optimiser;
mod projection;
mod settings;
mod softmax;
mod table;
mod whitening;

pub use error::EmbedError;
pub use family::{Family, MAX_FEATURES};
pub use geodesic::{Geodesic, GeodesicPoint};
pub use learn::{LearnResult, learn};
pub use projection::RowProjection;
pub use settings::Settings;
pub use table::Table;

/// The core crate, whose types and traits appear in this crate's API.
pub use maxent_core;
