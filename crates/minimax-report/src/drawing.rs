//! The kinds of drawing. [`Plate`] is defined here because it and [`Drawing`] contain each other.

use crate::chart::Chart;
use crate::heatmaps::CorrelationHeatmaps;
use crate::layout::FigureLayout;
use crate::network::NetworkDiagram;
use crate::pictures::Pictures;
use crate::plate_layout::{DataFormat, PanelLayout, PlateLayoutBuilder};

/// The graphical content of a figure.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    /// Data series on two axes.
    Chart(Chart),
    /// Heatmaps of correlation matrices, side by side.
    Heatmaps(CorrelationHeatmaps),
    /// A weighted graph in a circular layout.
    Network(NetworkDiagram),
    /// A grid of small images.
    Pictures(Pictures),
    /// A multi-panel figure.
    Plate(Plate),
}

impl Drawing {
    pub(crate) fn compute_layout(&self) -> FigureLayout {
        match self {
            Self::Chart(chart) => chart.compute_layout(),
            Self::Heatmaps(heatmaps) => heatmaps.compute_layout(),
            Self::Network(network) => network.compute_layout(),
            Self::Pictures(pictures) => pictures.compute_layout(),
            Self::Plate(plate) => plate.compute_layout(),
        }
    }

    fn get_data_format(&self) -> DataFormat<'_> {
        match self {
            Self::Chart(_) => DataFormat::Points,
            Self::Heatmaps(_) | Self::Pictures(_) => DataFormat::Matrices,
            Self::Network(network) => DataFormat::Edges { weight_label: &network.weight_label },
            Self::Plate(_) => DataFormat::Panels,
        }
    }
}

impl From<Chart> for Drawing {
    fn from(chart: Chart) -> Self {
        Self::Chart(chart)
    }
}

impl From<CorrelationHeatmaps> for Drawing {
    fn from(heatmaps: CorrelationHeatmaps) -> Self {
        Self::Heatmaps(heatmaps)
    }
}

impl From<NetworkDiagram> for Drawing {
    fn from(network: NetworkDiagram) -> Self {
        Self::Network(network)
    }
}

impl From<Pictures> for Drawing {
    fn from(pictures: Pictures) -> Self {
        Self::Pictures(pictures)
    }
}

impl From<Plate> for Drawing {
    fn from(plate: Plate) -> Self {
        Self::Plate(plate)
    }
}

/// A multi-panel figure: rows of lettered panels under a heading.
///
/// Its CSV data is one long-format table with the columns `panel, series, x, y, value`:
///
/// | panel content | one row per | `x`, `y` | `value` |
/// |---|---|---|---|
/// | chart | point | its coordinates | NaN |
/// | image or heatmap | cell | its column and row | the cell's value |
/// | network | edge | its endpoints | the weight |
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plate {
    heading: String,
    data_source: String,
    rows: Vec<Vec<Panel>>,
}

/// One drawing of a [`Plate`].
#[derive(Clone, Debug, PartialEq)]
struct Panel {
    letter: String,
    title: String,
    drawing: Drawing,
}

impl Plate {
    /// Sets the `heading`, and the subheading `data_source`, which states the origin of the data.
    /// Both are empty by default.
    pub fn headed(self, heading: &str, data_source: &str) -> Self {
        Self { heading: heading.into(), data_source: data_source.into(), ..self }
    }

    /// Appends a panel to the current row. It shows `drawing` under the label `(letter) title`.
    pub fn with(mut self, letter: &str, title: &str, drawing: impl Into<Drawing>) -> Self {
        let panel = Panel { letter: letter.into(), title: title.into(), drawing: drawing.into() };
        match self.rows.last_mut() {
            Some(row) => row.push(panel),
            None => self.rows.push(vec![panel]),
        }
        self
    }

    /// Starts a new row of panels.
    pub fn start_row(mut self) -> Self {
        self.rows.push(Vec::new());
        self
    }

    fn compute_layout(&self) -> FigureLayout {
        let mut builder = PlateLayoutBuilder::new(&self.heading, &self.data_source);
        for row in &self.rows {
            builder.add_row(row.iter().map(|panel| PanelLayout {
                letter: &panel.letter,
                title: &panel.title,
                layout: panel.drawing.compute_layout(),
                data_format: panel.drawing.get_data_format(),
            }));
        }
        builder.into_layout()
    }
}
