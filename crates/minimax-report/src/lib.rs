//! Renders text, tables and figures as a self-contained HTML page.
//!
//! This crate depends on no model family. A [`Report`] is a list of sections, and
//! [`Report::render`] produces the page, with an SVG, a PNG and a CSV file for each figure. Every
//! string is escaped, so names from a user's file are never interpreted as markup.
//!
//! ```
//! use minimax_report::{Block, Chart, Colour, Figure, Mark, Report, Section};
//!
//! let points = vec![[0.0, 3.0], [1.0, 2.1]];
//! let chart = Chart::new("edges", "entropy (bits)").with("<b>", Mark::Line, Colour::Blue, points);
//! let figure = Figure::new("curve", "Entropy", "Each edge reduces the entropy.", chart);
//! let sections = vec![Section::new("curve", "Entropy curve", vec![Block::Figure(figure)])];
//! let page = Report { title: "A model".into(), sections }.render(&|_table| Vec::new())?;
//! assert!(page.html.contains("entropy (bits)"));
//! assert!(!page.html.contains("<b>"));
//! assert_eq!(page.files[1].0, "curve.png");
//! # Ok::<(), minimax_report::RenderError>(())
//! ```

mod cell_grid;
mod chart;
mod colour;
mod drawing;
mod encoding;
mod error;
mod heatmaps;
mod layout;
mod network;
mod page;
mod pictures;
mod plate_layout;
mod primitives;
mod report;
mod table;
mod text;

pub use chart::Chart;
pub use chart::series::Mark;
pub use colour::{Colour, Shading};
pub use drawing::{Drawing, Plate};
pub use error::RenderError;
pub use heatmaps::{CorrelationHeatmaps, MatrixSource};
pub use network::{NetworkDiagram, WeightedEdge};
pub use page::Page;
pub use pictures::Pictures;
pub use report::{Block, Figure, Report, Section};
pub use table::{Table, Value};
