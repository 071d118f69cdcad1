//! Minimax entropy models: the few statistics that explain the most.
//!
//! This crate holds the jobs behind the command and the Python package, and is the only one that
//! combines engines with strategies. A job is a function of data, options and a monitor. Results
//! are in bits unless their names say nats.
//!
//! | job | options | result | model |
//! |---|---|---|---|
//! | [`fit()`] | [`FitOptions`] | [`Fitted`] | [`Model`] |
//! | [`solve()`] | [`SolveOptions`] | [`Solved`] | [`StateModel`] |
//! | [`classify()`] | [`ClassifyOptions`] | [`Classified`] | [`ClassifierModel`] |
//! | [`texture()`] | [`TextureOptions`] | [`Textured`] | [`TextureModel`] |
//! | [`embed()`] | [`EmbedOptions`] | [`Embedded`] | [`EmbeddingModel`] |
//!
//! [`Saved::save`] writes any result to a directory, and [`SavedModel::load`] reads its model back.
//! A [`Registry`] lists the jobs and network families, and [`dynamic`] runs them by name.
//!
//! ```
//! use minimax_entropy::{FitOptions, Graph, Population, Silent, fit};
//!
//! let population = Population::random(50, 1)?;
//! let training_data = population.record(5000, 2)?;
//! let test_data = population.record(5000, 3)?;
//!
//! let options = FitOptions { graph: Some(Graph::Gsp), ..FitOptions::default() };
//! let fitted = fit(&training_data, &options, &Silent)?;
//! let score = fitted.model.score(&test_data)?;
//! assert!(score.description_length_bits < fitted.summary.independent_entropy_bits);
//! # Ok::<(), minimax_entropy::Error>(())
//! ```

pub mod binning;
pub mod classify;
pub mod demo;
pub mod diagnostics;
pub mod dynamic;
pub mod embed;
pub mod job;
pub mod network;
mod registry;
pub mod solve;
mod storage;
pub mod texture;
pub mod transform;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorials.md")]
struct Tutorials;

pub use maxent_core::{
    BinarySamples, Coding, Column, Dataset, Edge, Frame, Monitor, RealSamples, SampleMetadata,
    Silent, Values,
};
pub use minimax_io as io;
pub use minimax_report as drawing;
pub use minimax_select as select;
pub use minimax_select::{Criterion, Guarantee, Search};

/// The crates that fit each family. Models hold their types, and [`Error`] their errors.
pub mod engines {
    pub use maxent_conditional as conditional;
    pub use maxent_core as core;
    pub use maxent_embed as embed;
    pub use maxent_gauss as gauss;
    pub use maxent_ising as ising;
    pub use maxent_texture as texture;
}

pub use classify::{Classified, ClassifierModel, ClassifyOptions, classify};
pub use demo::{Population, Recovery};
pub use diagnostics::Error;
pub use embed::{EmbedOptions, Embedded, EmbeddingModel, embed};
pub use job::{Saved, StopReason};
pub use network::{Engine, FitOptions, Fitted, Graph, Model, Size};
pub use registry::{Registry, SavedModel, fit};
pub use solve::{SolveOptions, Solved, StateModel, solve};
pub use storage::arrays::save_samples;
pub use storage::model_file::FORMAT_VERSION;
pub use storage::paths::check_output_path;
pub use storage::report::{check_report_destination, render_report_html, save_report};
pub use texture::{TextureModel, TextureOptions, Textured, texture};
