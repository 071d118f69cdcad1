//! Conditional maximum entropy models: P(y|x) ∝ exp(Σ λ f(x, y)).
//!
//! A [`Task`] is a classification problem in which each feature has one multiplier per class, or a
//! single multiplier if there are two classes. The features are a table's numeric columns, the
//! indicators of its categories, and their conjunctions. [`Task::fit`] fits any set of them, and an
//! [`Induction`] supports forward selection. [`JointFeatures`] accepts arbitrary features f(x, y).
//!
//! ```
//! use maxent_conditional::{Candidates, Ridge, Task};
//! use maxent_core::{Column, Frame, Silent};
//!
//! // P(rain | grey sky) = 3/4 and P(rain | blue sky) = 1/4.
//! let sky = Column::Categories(vec!["blue".into(), "grey".into()], vec![0, 0, 0, 0, 1, 1, 1, 1]);
//! let rain = Column::numbers(&[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
//! let frame = Frame::new(8, vec!["sky".into(), "rain".into()], vec![sky, rain])?;
//!
//! let (classes, labels) = frame.columns()[1].to_categories(8);
//! let candidates = Candidates::new(&frame, &[0], 1)?;
//! let task = Task::new(&candidates, classes, labels, Ridge::Given(0.0))?;
//! let (classifier, _) = task.fit(None, &Silent);
//! let log_probabilities = classifier.log_probabilities(&frame, &|_| Some(0))?;
//! assert!((log_probabilities.row(1)[7].exp() - 0.75).abs() < 1e-7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod candidates;
mod categories;
mod classifier;
mod design;
mod error;
mod gain;
mod induction;
mod input;
mod joint;
mod likelihood;
mod merge;
mod ridge;
mod softmax;
mod sparse;
mod task;
mod tilt;

pub use candidates::Candidates;
pub use categories::CategoryIndex;
pub use classifier::{Classifier, Term};
pub use error::ConditionalError;
pub use induction::Induction;
pub use input::Input;
pub use joint::JointFeatures;
pub use likelihood::FitMetrics;
pub use ridge::Ridge;
pub use task::{MAX_CLASSES, Task};

/// The core crate, whose types and traits appear in this crate's API.
pub use maxent_core;
