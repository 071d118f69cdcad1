//! The data types, traits, solvers and kernels that engines and strategies have in common.
//!
//! Minimax entropy is two nested problems. An *engine* fits the maximum entropy model of given
//! features, and a *strategy* selects the features. Neither depends on the other: engines implement
//! [`Decomposable`], [`Growable`], [`Selectable`] or [`Pursuable`], strategies call those traits,
//! and both report progress to a [`Monitor`].
//!
//! An engine that can compute its feature averages can delegate the fit to the [`dual`] solver.
//! The [`states`] module is the most general engine: it fits any features of a finite list of
//! states. All entropies are in nats.
//!
//! ```
//! use maxent_core::BinarySamples;
//!
//! // Two variables, active in every second and every third of twelve samples.
//! let samples = BinarySamples::from_fn(2, 12, |variable, sample| sample % (variable + 2) == 0);
//! assert_eq!(samples.count_active([0]), 6);
//! assert_eq!(samples.count_active([0, 1]), 2);
//! ```

pub mod bits;
mod data;
mod decomposable;
pub mod diagnostic;
pub mod dual;
mod entropy;
mod growable;
mod length;
pub mod minimise;
mod monitor;
mod network;
mod pursuable;
mod random;
mod samples;
mod selectable;
pub mod simd;
pub mod states;
mod statistics;
pub mod stochastic;
pub mod transform;
pub mod vector;

pub use data::coding::Coding;
pub use data::column::Column;
pub use data::dataset::Dataset;
pub use data::frame::Frame;
pub use data::metadata::SampleMetadata;
pub use data::shape::ShapeError;
pub use data::values::Values;
pub use decomposable::{Anchor, AttachmentGain, CorrelationRows, Decomposable, Scanner};
pub use entropy::{Entropy, bits_from_nats, compute_entropy};
pub use growable::{Accuracy, Addition, Growable, RefitError, Removal};
pub use length::{LengthError, check_length};
pub use monitor::{CancellationOnly, Monitor, Silent};
pub use network::{Edge, Neighbour, NetworkError, Variable, build_adjacency_lists, check_network};
pub use pursuable::Pursuable;
pub use random::{SeededRng, create_rng};
pub use samples::binary::BinarySamples;
pub use samples::real::RealSamples;
pub use selectable::{Selectable, Subset};
pub use statistics::SummaryStatistics;
