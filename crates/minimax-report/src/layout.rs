//! A drawing after layout, and its rendering as SVG and PNG.

use kuva::backend::svg::SvgBackend;
use kuva::render::render::Scene;

use crate::cell_grid::CellGrid;
use crate::encoding::encode_png;
use crate::error::RasterError;
use crate::table::Table;

/// The positioned primitives of a drawing, and the data that they show.
pub(crate) struct FigureLayout {
    pub scene: Scene,
    /// The grids, which are drawn over `scene`.
    pub grids: Vec<CellGrid>,
    /// The content of the figure's CSV file.
    pub data: Table,
}

impl FigureLayout {
    /// Renders an SVG that scales with its container, and can be inlined in a page beside others.
    pub fn render_svg(&self) -> Result<String, RasterError> {
        let images: String =
            self.grids.iter().map(CellGrid::render_svg_image).collect::<Result<_, _>>()?;
        let start_tag = format!("<svg viewBox=\"0 0 {} {}\" ", self.scene.width, self.scene.height);
        let svg = SvgBackend::default().render_scene(&self.scene).replacen("<svg ", &start_tag, 1);
        Ok(svg.replacen("</svg>", &(images + "</svg>"), 1))
    }

    /// Renders a PNG at `scale` pixels per SVG unit.
    pub fn render_png(mut self, scale: f32) -> Result<Vec<u8>, RasterError> {
        for grid in &self.grids {
            self.scene.elements.extend(grid.create_rectangles(grid.top_left, grid.cell_size));
        }
        encode_png(self.scene, scale)
    }
}
