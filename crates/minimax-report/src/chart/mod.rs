//! Line plots, scatter plots and histograms on two axes.

mod axis;
mod legend;
pub(crate) mod series;

use kuva::render::layout::Layout;
use kuva::render::plots::Plot;
use kuva::render::render::{Primitive, render_multiple};

use self::axis::{Axis, Interval, create_category_tick_format, create_numeric_tick_format};
use self::legend::draw_legend;
use self::series::{Mark, Series};
use crate::colour::Colour;
use crate::layout::FigureLayout;
use crate::table::{Table, Value};
use crate::text::escape_text;

/// The size of the axes with their labels, without the legend.
const WIDTH: f64 = 508.0;
const HEIGHT: f64 = 390.0;
/// The additional width for the last x tick label, which extends past the axes.
const RIGHT_PADDING: f64 = 12.0;
const TARGET_TICK_COUNT: usize = 5;

/// A plot of data series against two labelled axes.
///
/// A point is visible if both coordinates are finite and, on a logarithmic axis, from 1e-9 to
/// 1e290. Other points are skipped in the plot and in the CSV data, which has one row per point.
/// There is a legend if more than one series has visible points.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    x_axis: Axis,
    y_axis: Axis,
    /// The escaped x tick labels. It is empty for a numeric axis.
    categories: Vec<String>,
    series: Vec<Series>,
}

impl Chart {
    /// Creates a chart with linear axes and no series. `x_label` and `y_label` should include
    /// units.
    pub fn new(x_label: &str, y_label: &str) -> Self {
        Self {
            x_axis: Axis::new(x_label),
            y_axis: Axis::new(y_label),
            categories: Vec::new(),
            series: Vec::new(),
        }
    }

    /// Sets whether the x axis is logarithmic. The default is linear.
    pub fn with_log_x(mut self, is_logarithmic: bool) -> Self {
        self.x_axis.is_logarithmic = is_logarithmic;
        self
    }

    /// Sets whether the y axis is logarithmic. The default is linear.
    pub fn with_log_y(mut self, is_logarithmic: bool) -> Self {
        self.y_axis.is_logarithmic = is_logarithmic;
        self
    }

    /// Labels the x ticks 0, 1, 2, … with `names`.
    pub fn with_categories<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { categories: names.into_iter().map(escape_text).collect(), ..self }
    }

    /// Adds a series of `[x, y]` `points`, drawn over the earlier series, with `label` in the
    /// legend.
    ///
    /// `mark` is replaced by [`Mark::Points`] if it is a solid, dashed or dash-dotted line with one
    /// point, or [`Mark::DensePoints`] with at most 20.
    pub fn with(mut self, label: &str, mark: Mark, colour: Colour, points: Vec<[f64; 2]>) -> Self {
        self.series.push(Series::new(label, mark, colour, points));
        self
    }

    /// Adds the identity line y = x, over the range of the visible points added so far.
    pub fn with_diagonal(self) -> Self {
        let points = self.series.iter().flat_map(|series| self.iter_visible_points(series));
        let Interval { min, max } = Interval::from_values(points.flatten());
        self.with("equality", Mark::Dotted, Colour::Black, vec![[min; 2], [max; 2]])
    }

    /// Returns whether the chart has no visible points.
    pub fn is_empty(&self) -> bool {
        self.series.iter().all(|series| self.iter_visible_points(series).next().is_none())
    }

    pub(crate) fn compute_layout(&self) -> FigureLayout {
        let visible_series = self.collect_visible_series();
        let plots: Vec<Plot> = visible_series.iter().map(Series::to_plot).collect();
        let axes = self.configure_axes(&visible_series, &plots);
        let mut scene = render_multiple(plots, axes);
        // The limits contain all points, so clipping could only cut the markers on the limits.
        scene.elements.retain(|primitive| {
            !matches!(primitive, Primitive::ClipStart { .. } | Primitive::ClipEnd)
        });
        scene.defs.clear();
        scene.width += RIGHT_PADDING;
        if visible_series.len() > 1 {
            draw_legend(&mut scene, &visible_series);
        }
        FigureLayout { scene, grids: Vec::new(), data: self.build_data_table(&visible_series) }
    }

    fn iter_visible_points(&self, series: &Series) -> impl Iterator<Item = [f64; 2]> {
        let points = series.points.iter().copied();
        points.filter(|&[x, y]| self.x_axis.is_plottable(x) && self.y_axis.is_plottable(y))
    }

    /// Returns the series that have visible points, with only those points.
    fn collect_visible_series(&self) -> Vec<Series> {
        self.series
            .iter()
            .map(|series| Series {
                label: series.label.clone(),
                points: self.iter_visible_points(series).collect(),
                ..*series
            })
            .filter(|series| !series.points.is_empty())
            .collect()
    }

    /// Returns the plotting library's axis settings. `plots` is the conversion of `visible_series`.
    fn configure_axes(&self, visible_series: &[Series], plots: &[Plot]) -> Layout {
        let points = visible_series.iter().flat_map(|series| &series.points);
        let x_values = points.clone().map(|&[x, _]| x);
        let y_values = points.map(|&[_, y]| y);
        let x_tick_format = if self.categories.is_empty() {
            create_numeric_tick_format(x_values.clone())
        } else {
            create_category_tick_format(self.categories.clone())
        };
        let automatic_axes = if plots.is_empty() {
            Layout::new((0.0, 1.0), (0.0, 1.0))
        } else {
            Layout::auto_from_plots(plots)
        };
        let mut axes = automatic_axes
            .with_width(WIDTH)
            .with_height(HEIGHT)
            .with_ticks(TARGET_TICK_COUNT)
            .with_show_grid(false)
            .with_x_label(escape_text(&self.x_axis.label))
            .with_y_label(escape_text(&self.y_axis.label))
            .with_x_tick_format(x_tick_format)
            .with_y_tick_format(create_numeric_tick_format(y_values.clone()));

        let has_bars = visible_series.iter().any(|series| series.mark == Mark::Bars);
        if let Some(limits) = self.x_axis.compute_limits(Interval::from_values(x_values), has_bars)
        {
            axes = axes.with_x_axis_min(limits.min).with_x_axis_max(limits.max);
        }
        if let Some(limits) = self.y_axis.compute_limits(Interval::from_values(y_values), false) {
            axes = axes.with_y_axis_min(limits.min).with_y_axis_max(limits.max);
        }
        axes.log_x = self.x_axis.is_logarithmic;
        axes.log_y = self.y_axis.is_logarithmic;
        axes
    }

    fn build_data_table(&self, visible_series: &[Series]) -> Table {
        let rows = visible_series.iter().flat_map(|series| {
            series.points.iter().map(|&[x, y]| {
                vec![Value::Text(series.label.clone()), Value::Number(x), Value::Number(y)]
            })
        });
        Table::new("", &["series", &self.x_axis.label, &self.y_axis.label], rows)
    }
}
