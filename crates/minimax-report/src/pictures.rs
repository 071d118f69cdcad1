//! A grid of small images, each under its title.

use std::iter;

use kuva::render::render::TextAnchor;

use crate::cell_grid::{CellGrid, count_columns};
use crate::colour::{Colour, Shading};
use crate::layout::FigureLayout;
use crate::primitives::{create_rectangle, create_scene, create_text};
use crate::table::{Table, Value};

/// The side length of the square in which each image is centred.
const PANEL_SIZE: f64 = 256.0;
const PANELS_PER_ROW: usize = 4;
/// The space around and between the panels.
const MARGIN: f64 = 12.0;
const BORDER_WIDTH: f64 = 1.0;
const TITLE_HEIGHT: f64 = 26.0;
/// The distance from the baseline of a title to the top of its panel.
const TITLE_OFFSET: f64 = 8.0;
const TITLE_FONT_SIZE: u32 = 13;
/// The distances between the origins of adjacent panels.
const COLUMN_PITCH: f64 = PANEL_SIZE + MARGIN;
const ROW_PITCH: f64 = PANEL_SIZE + TITLE_HEIGHT + MARGIN;
/// Exported pixel values are rounded to the reciprocal of this.
const DATA_ROUNDING_FACTOR: f64 = 1e3;

/// Titled images, drawn at a common scale, four to a row.
///
/// The CSV data has one row per pixel row, with values rounded to three decimal places.
#[derive(Clone, Debug, PartialEq)]
pub struct Pictures {
    /// The colour map of the pixel values.
    pub shading: Shading,
    /// The title and the pixel rows, from top to bottom, of each image.
    pub panels: Vec<(String, Vec<Vec<f64>>)>,
}

impl Pictures {
    pub(crate) fn compute_layout(&self) -> FigureLayout {
        let panel_count = self.panels.len();
        let max_dimension = self
            .panels
            .iter()
            .map(|(_, rows)| count_columns(rows).max(rows.len()))
            .max()
            .unwrap_or(1);
        let cell_size = PANEL_SIZE / max_dimension.max(1) as f64;
        let mut scene = create_scene(
            PANELS_PER_ROW.min(panel_count) as f64 * COLUMN_PITCH + MARGIN,
            panel_count.div_ceil(PANELS_PER_ROW) as f64 * ROW_PITCH + MARGIN,
        );
        let mut grids = Vec::new();
        for (index, (title, rows)) in self.panels.iter().enumerate() {
            let centre_x =
                MARGIN + PANEL_SIZE / 2.0 + (index % PANELS_PER_ROW) as f64 * COLUMN_PITCH;
            let panel_top = MARGIN + TITLE_HEIGHT + (index / PANELS_PER_ROW) as f64 * ROW_PITCH;
            let width = count_columns(rows) as f64 * cell_size;
            let height = rows.len() as f64 * cell_size;
            let top_left = [centre_x - width / 2.0, panel_top + (PANEL_SIZE - height) / 2.0];
            scene.add(create_text(
                [centre_x, panel_top - TITLE_OFFSET],
                title,
                TITLE_FONT_SIZE,
                TextAnchor::Middle,
            ));
            scene.add(create_rectangle(
                top_left.map(|coordinate| coordinate - BORDER_WIDTH),
                width + 2.0 * BORDER_WIDTH,
                height + 2.0 * BORDER_WIDTH,
                &Colour::Grey.to_hex(),
            ));
            grids.push(CellGrid { rows: rows.clone(), shading: self.shading, top_left, cell_size });
        }
        FigureLayout { scene, grids, data: self.build_data_table(max_dimension) }
    }

    /// Builds the CSV data, with each pixel row padded with NaN to `column_count` values.
    fn build_data_table(&self, column_count: usize) -> Table {
        let mut table = Table::new("", &["picture", "row"], []);
        table.header.extend((0..column_count).map(|column_index| column_index.to_string()));
        for (title, rows) in &self.panels {
            for (row_index, row) in rows.iter().enumerate() {
                let values = row
                    .iter()
                    .map(|value| (DATA_ROUNDING_FACTOR * value).round() / DATA_ROUNDING_FACTOR)
                    .chain(iter::repeat(f64::NAN))
                    .take(column_count)
                    .map(Value::Number);
                let key = [Value::Text(title.clone()), Value::Count(row_index)];
                table.rows.push(key.into_iter().chain(values).collect());
            }
        }
        table
    }
}
