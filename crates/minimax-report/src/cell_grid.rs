//! A grid of coloured cells: the pixels of an image or the entries of a heatmap.

use kuva::render::render::Primitive;

use crate::colour::Shading;
use crate::encoding::{encode_data_url, encode_png};
use crate::error::RasterError;
use crate::primitives::{create_rectangle, create_scene};

/// A matrix of values, drawn as square cells at a position in a figure.
pub(crate) struct CellGrid {
    pub rows: Vec<Vec<f64>>,
    pub shading: Shading,
    pub top_left: [f64; 2],
    /// The side length of a cell, in SVG units.
    pub cell_size: f64,
}

impl CellGrid {
    /// Renders the grid as an SVG `<image>` element with one pixel per cell. One element per cell
    /// would take megabytes.
    pub fn render_svg_image(&self) -> Result<String, RasterError> {
        let pixel_width = count_columns(&self.rows).max(1) as f64;
        let pixel_height = self.rows.len().max(1) as f64;
        let mut scene = create_scene(pixel_width, pixel_height);
        scene.elements.extend(self.create_rectangles([0.0; 2], 1.0));
        let data_url = encode_data_url("image/png", &encode_png(scene, 1.0)?);

        let [left, top] = self.top_left;
        let width = pixel_width * self.cell_size;
        let height = pixel_height * self.cell_size;
        Ok(format!(
            r#"<image x="{left}" y="{top}" width="{width}" height="{height}" style="image-rendering:pixelated" href="{data_url}"/>"#
        ))
    }

    /// Creates one rectangle per cell, in row-major order, for a grid at `[left, top]`.
    pub fn create_rectangles(
        &self,
        [left, top]: [f64; 2],
        cell_size: f64,
    ) -> impl Iterator<Item = Primitive> {
        // A cell extends under the next row and column, so that anti-aliasing leaves no lines
        // between cells.
        let compute_extent = move |index: usize, cell_count: usize| {
            cell_size * if index + 1 < cell_count { 2.0 } else { 1.0 }
        };
        self.rows.iter().enumerate().flat_map(move |(row_index, row)| {
            row.iter().enumerate().map(move |(column_index, &value)| {
                create_rectangle(
                    [left + column_index as f64 * cell_size, top + row_index as f64 * cell_size],
                    compute_extent(column_index, row.len()),
                    compute_extent(row_index, self.rows.len()),
                    &self.shading.map_to_hex(value),
                )
            })
        })
    }
}

/// Returns the length of the longest of `rows`.
pub(crate) fn count_columns(rows: &[Vec<f64>]) -> usize {
    rows.iter().map(Vec::len).max().unwrap_or(0)
}
