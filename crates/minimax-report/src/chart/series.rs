//! A data series of a chart, and its conversion to a line or scatter plot.

use kuva::plot::{LinePlot, LineStyle, MarkerShape, ScatterPlot};
use kuva::render::plots::Plot;

use crate::colour::Colour;

/// The marker radius of [`Mark::Points`].
pub(super) const POINT_RADIUS: f64 = 3.6;
const DIAMOND_RADIUS: f64 = 5.0;
const DENSE_POINT_RADIUS: f64 = 1.9;
const DENSE_POINT_OPACITY: f64 = 0.5;
/// Up to this many points, [`Mark::DensePoints`] is drawn as [`Mark::Points`].
const MAX_SPARSE_POINT_COUNT: usize = 20;
const BAR_FILL_OPACITY: f64 = 0.45;
const LINE_WIDTH: f64 = 2.0;
const DOTTED_LINE_WIDTH: f64 = 1.3;
const BAR_OUTLINE_WIDTH: f64 = 1.0;

/// The line or marker style of a series. It distinguishes series without relying on colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A solid line.
    Line,
    /// A dashed line.
    Dashed,
    /// A line of alternating dashes and dots.
    DashDotted,
    /// A thin dotted line, for a reference value.
    Dotted,
    /// A filled histogram outline. The points are the corners of the bars.
    Bars,
    /// Large circular markers, for a few points.
    Points,
    /// Large diamond markers, for a few points.
    Diamonds,
    /// Small translucent markers, for many points.
    DensePoints,
}

impl Mark {
    pub(super) fn get_line_style(self) -> LineStyle {
        match self {
            Self::Dashed => LineStyle::Dashed,
            Self::DashDotted => LineStyle::DashDot,
            Self::Dotted => LineStyle::Dotted,
            _ => LineStyle::Solid,
        }
    }

    pub(super) fn get_stroke_width(self) -> f64 {
        match self {
            Self::Dotted => DOTTED_LINE_WIDTH,
            Self::Bars => BAR_OUTLINE_WIDTH,
            _ => LINE_WIDTH,
        }
    }
}

/// A labelled list of `[x, y]` points.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Series {
    pub label: String,
    pub mark: Mark,
    pub colour: Colour,
    pub points: Vec<[f64; 2]>,
}

impl Series {
    /// Creates a series, with [`Mark::Points`] if there are too few `points` for `mark` to be
    /// visible.
    pub fn new(label: &str, mark: Mark, colour: Colour, points: Vec<[f64; 2]>) -> Self {
        let mark = match mark {
            Mark::Line | Mark::Dashed | Mark::DashDotted if points.len() == 1 => Mark::Points,
            Mark::DensePoints if points.len() <= MAX_SPARSE_POINT_COUNT => Mark::Points,
            _ => mark,
        };
        Self { label: label.into(), mark, colour, points }
    }

    /// Converts the series to the plotting library's type.
    pub fn to_plot(&self) -> Plot {
        let iter_points = || self.points.iter().copied().map(<(f64, f64)>::from);
        let create_scatter_plot = |radius: f64| {
            ScatterPlot::new()
                .with_data(iter_points())
                .with_color(self.colour.to_hex())
                .with_size(radius)
        };
        let create_line_plot = || {
            LinePlot::new()
                .with_data(iter_points())
                .with_color(self.colour.to_hex())
                .with_stroke_width(self.mark.get_stroke_width())
                .with_line_style(self.mark.get_line_style())
        };
        match self.mark {
            Mark::Line | Mark::Dashed | Mark::DashDotted | Mark::Dotted => {
                Plot::Line(create_line_plot())
            }
            Mark::Bars => {
                Plot::Line(create_line_plot().with_fill().with_fill_opacity(BAR_FILL_OPACITY))
            }
            Mark::Points => Plot::Scatter(create_scatter_plot(POINT_RADIUS)),
            Mark::Diamonds => {
                Plot::Scatter(create_scatter_plot(DIAMOND_RADIUS).with_marker(MarkerShape::Diamond))
            }
            Mark::DensePoints => Plot::Scatter(
                create_scatter_plot(DENSE_POINT_RADIUS).with_marker_opacity(DENSE_POINT_OPACITY),
            ),
        }
    }
}
