//! Heatmaps of correlation matrices, side by side, with a shared colour bar.

use kuva::render::render::{Primitive, Scene, TextAnchor};

use crate::cell_grid::CellGrid;
use crate::colour::Shading;
use crate::layout::FigureLayout;
use crate::primitives::{create_rectangle, create_rotated_text, create_scene, create_text};
use crate::table::{Table, Value};
use crate::text::{estimate_max_width, truncate_label};

/// A matrix with more rows than this is downsampled by averaging square blocks.
const MAX_CELLS_PER_SIDE: usize = 200;
/// Exported correlations are rounded to the reciprocal of this.
const DATA_ROUNDING_FACTOR: f64 = 1e4;

/// The side length of a heatmap.
const PANEL_SIZE: f64 = 400.0;
const PANEL_TOP: f64 = 36.0;
/// The distance from the baseline of a title to the top of its heatmap.
const TITLE_OFFSET: f64 = 12.0;
const TITLE_FONT_SIZE: u32 = 15;

/// Up to this many variables, each has a tick label.
const MAX_TICK_COUNT: usize = 30;
/// The maximum number of tick labels when there are more variables.
const SPARSE_TICK_COUNT: usize = 10;
const TICK_FONT_SIZE: u32 = 11;
const TICK_PADDING: f64 = 5.0;
/// The baseline shift that centres a tick label on its position.
const TICK_BASELINE_SHIFT: f64 = 4.0;

/// The part of a heatmap's margin that is reserved for the axis label.
const AXIS_LABEL_SPACE: f64 = 40.0;
/// The distances from the outer edge of the margin to the baseline of each axis label.
const X_AXIS_LABEL_INSET: f64 = 14.0;
const Y_AXIS_LABEL_INSET: f64 = 24.0;
const AXIS_FONT_SIZE: u32 = 14;
/// The rotation, in degrees, of text that reads upwards.
const VERTICAL: Option<f64> = Some(-90.0);

/// The width that is reserved for the colour bar and its labels.
const COLOUR_BAR_SPACE: f64 = 110.0;
const COLOUR_BAR_MARGIN: f64 = 24.0;
const COLOUR_BAR_WIDTH: f64 = 16.0;
const COLOUR_BAR_BAND_COUNT: u32 = 100;
/// Each band extends this far under the next, so that anti-aliasing leaves no lines between them.
const COLOUR_BAR_BAND_OVERLAP: f64 = 0.5;
/// The evenly spaced tick labels, from top to bottom.
const COLOUR_BAR_TICKS: [&str; 5] = ["1", "0.5", "0", "−0.5", "−1"];
const COLOUR_BAR_FONT_SIZE: u32 = 12;
/// The distance from the left edge of the colour bar to the baseline of its axis label.
const COLOUR_BAR_LABEL_OFFSET: f64 = 72.0;

/// A square matrix that is read one row at a time, so that it need not be held in memory.
#[derive(Clone, Copy)]
pub struct MatrixSource<'a> {
    /// The title above the heatmap.
    pub title: &'a str,
    /// Returns the row with the given index, with one value from −1 to 1 per variable.
    pub get_row: &'a dyn Fn(usize) -> Vec<f64>,
}

/// Heatmaps of correlation matrices over the same variables.
///
/// The CSV data has one row per heatmap row, with values rounded to four decimal places.
#[derive(Clone, Debug, PartialEq)]
pub struct CorrelationHeatmaps {
    variable_names: Vec<String>,
    heatmaps: Vec<Heatmap>,
}

/// One matrix, after downsampling.
#[derive(Clone, Debug, PartialEq)]
struct Heatmap {
    title: String,
    rows: Vec<Vec<f64>>,
}

/// The label of a variable on both axes.
struct Tick {
    /// The distance from the top or left edge of the heatmap.
    offset: f64,
    label: String,
}

impl CorrelationHeatmaps {
    /// Creates one heatmap for each of `matrices`, whose rows and columns are `variable_names`.
    ///
    /// Above 200 variables, each cell is the mean of a square block of the matrix.
    pub fn new(variable_names: Vec<String>, matrices: &[MatrixSource]) -> Self {
        let heatmaps = matrices
            .iter()
            .map(|matrix| Heatmap {
                title: matrix.title.into(),
                rows: downsample_matrix(matrix, variable_names.len()),
            })
            .collect();
        Self { variable_names, heatmaps }
    }

    pub(crate) fn compute_layout(&self) -> FigureLayout {
        let ticks = self.select_ticks();
        let tick_width = estimate_max_width(ticks.iter().map(|tick| &tick.label), TICK_FONT_SIZE);
        let margin = AXIS_LABEL_SPACE + tick_width;
        let total_width = self.heatmaps.len() as f64 * (margin + PANEL_SIZE);
        let mut scene =
            create_scene(total_width + COLOUR_BAR_SPACE, PANEL_TOP + PANEL_SIZE + margin);
        let mut grids = Vec::new();
        for (index, Heatmap { title, rows }) in self.heatmaps.iter().enumerate() {
            let left = margin + index as f64 * (margin + PANEL_SIZE);
            scene.add(create_text(
                [left + PANEL_SIZE / 2.0, PANEL_TOP - TITLE_OFFSET],
                title,
                TITLE_FONT_SIZE,
                TextAnchor::Middle,
            ));
            scene.elements.extend(ticks.iter().flat_map(|tick| create_tick_labels(tick, left)));
            scene.elements.extend(create_axis_labels(left, margin));
            grids.push(CellGrid {
                rows: rows.clone(),
                shading: Shading::Signed,
                top_left: [left, PANEL_TOP],
                cell_size: PANEL_SIZE / rows.len().max(1) as f64,
            });
        }
        draw_colour_bar(&mut scene, total_width + COLOUR_BAR_MARGIN);
        FigureLayout { scene, grids, data: self.build_data_table() }
    }

    /// Selects evenly spaced variables to label.
    fn select_ticks(&self) -> Vec<Tick> {
        let variable_count = self.variable_names.len();
        let stride = if variable_count <= MAX_TICK_COUNT {
            1
        } else {
            variable_count.div_ceil(SPARSE_TICK_COUNT)
        };
        let named_variables = self.variable_names.iter().enumerate().step_by(stride);
        named_variables
            .map(|(index, name)| Tick {
                offset: (index as f64 + 0.5) * PANEL_SIZE / variable_count as f64,
                label: truncate_label(name),
            })
            .collect()
    }

    /// Builds the CSV data. A block of variables is labelled with the name of its first variable.
    fn build_data_table(&self) -> Table {
        let block_size = compute_block_size(self.variable_names.len());
        let block_names = self.variable_names.iter().step_by(block_size);
        let mut table = Table::new("", &["matrix", "variable"], []);
        table.header.extend(block_names.clone().cloned());
        for Heatmap { title, rows } in &self.heatmaps {
            for (name, row) in block_names.clone().zip(rows) {
                let values = row.iter().map(|value| {
                    Value::Number((DATA_ROUNDING_FACTOR * value).round() / DATA_ROUNDING_FACTOR)
                });
                let key = [Value::Text(title.clone()), Value::Text(name.clone())];
                table.rows.push(key.into_iter().chain(values).collect());
            }
        }
        table
    }
}

/// Returns the number of variables along each side of a cell.
fn compute_block_size(variable_count: usize) -> usize {
    variable_count.div_ceil(MAX_CELLS_PER_SIDE).max(1)
}

/// Returns the means of the square blocks of `matrix`.
fn downsample_matrix(matrix: &MatrixSource, variable_count: usize) -> Vec<Vec<f64>> {
    let block_size = compute_block_size(variable_count);
    let block_starts = (0..variable_count).step_by(block_size);
    let downsample_rows = |first_row: usize| {
        let row_indices = first_row..variable_count.min(first_row + block_size);
        let rows: Vec<Vec<f64>> = row_indices.map(matrix.get_row).collect();
        let compute_block_mean = |first_column: usize| {
            let values = rows.iter().flat_map(|row| row.iter().skip(first_column).take(block_size));
            values.clone().sum::<f64>() / values.count().max(1) as f64
        };
        block_starts.clone().map(compute_block_mean).collect()
    };
    block_starts.clone().map(downsample_rows).collect()
}

/// Creates the row label and the column label of `tick`, for the heatmap whose left edge is `left`.
fn create_tick_labels(Tick { offset, label }: &Tick, left: f64) -> [Primitive; 2] {
    let row_position = [left - TICK_PADDING, PANEL_TOP + offset + TICK_BASELINE_SHIFT];
    let column_position =
        [left + offset + TICK_BASELINE_SHIFT, PANEL_TOP + PANEL_SIZE + TICK_PADDING];
    [
        create_text(row_position, label, TICK_FONT_SIZE, TextAnchor::End),
        create_rotated_text(column_position, label, TICK_FONT_SIZE, TextAnchor::End, VERTICAL),
    ]
}

/// Creates the x and y axis labels in the `margin` of the heatmap whose left edge is `left`.
fn create_axis_labels(left: f64, margin: f64) -> [Primitive; 2] {
    let x_position =
        [left + PANEL_SIZE / 2.0, PANEL_TOP + PANEL_SIZE + margin - X_AXIS_LABEL_INSET];
    let y_position = [left - margin + Y_AXIS_LABEL_INSET, PANEL_TOP + PANEL_SIZE / 2.0];
    [
        create_text(x_position, "variable", AXIS_FONT_SIZE, TextAnchor::Middle),
        create_rotated_text(y_position, "variable", AXIS_FONT_SIZE, TextAnchor::Middle, VERTICAL),
    ]
}

/// Draws the colour bar with its left edge at `left`.
fn draw_colour_bar(scene: &mut Scene, left: f64) {
    let band_count = f64::from(COLOUR_BAR_BAND_COUNT);
    let value_step = 2.0 / band_count;
    let first_value = 1.0 - value_step / 2.0;
    for band in (0..COLOUR_BAR_BAND_COUNT).map(f64::from) {
        scene.add(create_rectangle(
            [left, PANEL_TOP + band * PANEL_SIZE / band_count],
            COLOUR_BAR_WIDTH,
            PANEL_SIZE / band_count + COLOUR_BAR_BAND_OVERLAP,
            &Shading::Signed.map_to_hex(first_value - value_step * band),
        ));
    }
    let tick_x = left + (COLOUR_BAR_WIDTH + TICK_PADDING);
    for (index, label) in COLOUR_BAR_TICKS.into_iter().enumerate() {
        let fraction = index as f64 / (COLOUR_BAR_TICKS.len() - 1) as f64;
        let position = [tick_x, PANEL_TOP + fraction * PANEL_SIZE + TICK_BASELINE_SHIFT];
        scene.add(create_text(position, label, COLOUR_BAR_FONT_SIZE, TextAnchor::Start));
    }
    scene.add(create_rotated_text(
        [left + COLOUR_BAR_LABEL_OFFSET, PANEL_TOP + PANEL_SIZE / 2.0],
        "correlation (Pearson r)",
        AXIS_FONT_SIZE,
        TextAnchor::Middle,
        VERTICAL,
    ));
}
