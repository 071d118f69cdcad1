//! Maximum entropy models of textures: the FRAME model of Zhu, Wu and Mumford (1997).
//!
//! The features are histograms of filter responses, so the model is
//! P(image) ∝ exp(Σ over filters and pixels of potential[bin of the response]), on a torus of any
//! size. A [`Learner`] adds filters from a filter [`bank`](bank()) and fits their potentials. The
//! resulting [`Texture`] is sampled with a Gibbs sampler.
//!
//! ```
//! use maxent_core::{Pursuable, Silent};
//! use maxent_texture::{Image, Learner, bank};
//!
//! // Every fourth column is bright.
//! let stripes = Image::from_fn(48, 48, |x, _| u8::from(x % 4 == 0));
//! let mut learner = Learner::new(&stripes, bank(), 0)?;
//! learner.add(0); // The first filter of the bank is the intensity.
//! learner.refit(&Silent);
//!
//! let sample = learner.texture().sample(100, 1, &Silent)?;
//! let bright_count = sample.pixels().iter().filter(|&&level| level == 1).count();
//! assert!((2300..2700).contains(&bright_count));
//! # Ok::<(), maxent_texture::TextureError>(())
//! ```

mod bank;
mod chain;
mod energy;
mod error;
mod filter;
mod fit;
mod histogram;
mod image;
mod learner;
mod limits;
mod sampling;
mod texture;

pub use bank::bank;
pub use chain::Chain;
pub use error::TextureError;
pub use filter::{Filter, FilterTap};
pub use histogram::Histogram;
pub use image::{Image, QuantisedImage};
pub use learner::Learner;
pub use limits::{MAX_FILTERS, MAX_LEVELS, MAX_SIDE, MIN_SIDE};
pub use sampling::validate_side;
pub use texture::{Term, Texture};

/// The core crate, whose types and traits appear in this crate's API.
pub use maxent_core;
