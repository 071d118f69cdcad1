//! Renders a report as an HTML page that embeds all its files and needs no network access.

use std::collections::HashSet;

use askama::Template;
use rayon::prelude::*;

use crate::drawing::Drawing;
use crate::encoding::encode_data_url;
use crate::error::{RasterError, RenderError};
use crate::layout::FigureLayout;
use crate::report::{Block, Figure, Report, Section};
use crate::table::Table;

/// PNG pixels per SVG unit, for a chart and for a full-width figure.
const CHART_PNG_SCALE: f32 = 2.5;
const WIDE_PNG_SCALE: f32 = 2.0;
/// A table with more columns than this spans the page.
const MAX_NARROW_COLUMN_COUNT: usize = 5;

/// A rendered report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// The complete HTML document.
    pub html: String,
    /// The file name and contents of each figure's SVG, PNG and CSV, in that order. `html` embeds
    /// copies of them, so it does not depend on these files.
    pub files: Vec<(String, Vec<u8>)>,
}

/// A callback that encodes a table as CSV.
type CsvEncoder<'a> = &'a (dyn Fn(&Table) -> Vec<u8> + Sync);

/// The variables of `templates/page.html`.
#[derive(Template)]
#[template(path = "page.html")]
struct PageTemplate<'a> {
    title: &'a str,
    sections: &'a [RenderedSection<'a>],
}

/// A section with its figures rendered.
struct RenderedSection<'a> {
    section: &'a Section,
    blocks: Vec<RenderedBlock<'a>>,
}

/// A block with its inline SVG and its files, which are empty unless it is a figure.
struct RenderedBlock<'a> {
    block: &'a Block,
    is_wide: bool,
    svg: String,
    files: Vec<FigureFile>,
}

/// A downloadable file of a figure.
struct FigureFile {
    name: String,
    /// The link text, which is the extension in upper case.
    format_name: &'static str,
    data_url: String,
    bytes: Vec<u8>,
}

impl FigureFile {
    fn new(figure_name: &str, format_name: &'static str, media_type: &str, bytes: Vec<u8>) -> Self {
        Self {
            name: format!("{figure_name}.{}", format_name.to_lowercase()),
            format_name,
            data_url: encode_data_url(media_type, &bytes),
            bytes,
        }
    }
}

impl Report {
    /// Renders the figures, in parallel, and the HTML page.
    ///
    /// `encode_csv` receives the data of each figure, with unescaped text, and returns the contents
    /// of its CSV file.
    ///
    /// # Errors
    ///
    /// Returns [`RenderError::DuplicateFigureName`] if two figures have the same name,
    /// [`RenderError::Rasterization`] if a PNG cannot be encoded, and [`RenderError::Template`] if
    /// the template engine fails.
    pub fn render(&self, encode_csv: CsvEncoder) -> Result<Page, RenderError> {
        self.validate_figure_names()?;
        let sections: Vec<RenderedSection> = self
            .sections
            .par_iter()
            .map(|section| render_section(section, encode_csv))
            .collect::<Result<_, _>>()?;
        let html = PageTemplate { title: &self.title, sections: &sections }
            .render()
            .map_err(|error| RenderError::Template { reason: error.to_string() })?;
        let files = sections
            .into_iter()
            .flat_map(|section| section.blocks)
            .flat_map(|block| block.files)
            .map(|file| (file.name, file.bytes))
            .collect();
        Ok(Page { html, files })
    }

    fn validate_figure_names(&self) -> Result<(), RenderError> {
        let mut figure_names = HashSet::new();
        for block in self.iter_blocks() {
            if let Block::Figure(Figure { name, .. }) = block
                && !figure_names.insert(name)
            {
                return Err(RenderError::DuplicateFigureName { figure_name: name.clone() });
            }
        }
        Ok(())
    }
}

fn render_section<'a>(
    section: &'a Section,
    encode_csv: CsvEncoder,
) -> Result<RenderedSection<'a>, RenderError> {
    let blocks = section
        .blocks
        .par_iter()
        .map(|block| render_block(block, encode_csv))
        .collect::<Result<_, _>>()?;
    Ok(RenderedSection { section, blocks })
}

fn render_block<'a>(
    block: &'a Block,
    encode_csv: CsvEncoder,
) -> Result<RenderedBlock<'a>, RenderError> {
    let is_wide = is_wide_block(block);
    let Block::Figure(figure) = block else {
        return Ok(RenderedBlock { block, is_wide, svg: String::new(), files: Vec::new() });
    };
    let layout = figure.drawing.compute_layout();
    let csv = encode_csv(&layout.data);
    let png_scale = if is_wide { WIDE_PNG_SCALE } else { CHART_PNG_SCALE };
    let FigureImages { svg, png } = render_images(&figure.name, layout, png_scale)?;
    let files = vec![
        FigureFile::new(&figure.name, "SVG", "image/svg+xml", svg.clone().into_bytes()),
        FigureFile::new(&figure.name, "PNG", "image/png", png),
        FigureFile::new(&figure.name, "CSV", "text/csv", csv),
    ];
    Ok(RenderedBlock { block, is_wide, svg, files })
}

/// Returns whether `block` spans all columns of the page.
fn is_wide_block(block: &Block) -> bool {
    match block {
        Block::Figure(figure) => !matches!(figure.drawing, Drawing::Chart(_)),
        Block::Table(table) => table.header.len() > MAX_NARROW_COLUMN_COUNT,
        Block::Text(_) | Block::Warning(_) | Block::Omitted(_) => true,
    }
}

/// The vector and raster images of a figure.
#[derive(Debug)]
struct FigureImages {
    svg: String,
    png: Vec<u8>,
}

fn render_images(
    figure_name: &str,
    layout: FigureLayout,
    png_scale: f32,
) -> Result<FigureImages, RenderError> {
    let to_render_error = |RasterError { reason }| RenderError::Rasterization {
        figure_name: figure_name.into(),
        reason,
    };
    let svg = layout.render_svg().map_err(to_render_error)?;
    let png = layout.render_png(png_scale).map_err(to_render_error)?;
    Ok(FigureImages { svg, png })
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;
    use crate::primitives::create_scene;

    #[test]
    fn rasterization_error_names_figure() {
        let layout = FigureLayout {
            scene: create_scene(0.0, 0.0),
            grids: Vec::new(),
            data: Table::default(),
        };
        assert_matches!(
            render_images("degrees", layout, 1.0),
            Err(RenderError::Rasterization { figure_name, reason })
                if figure_name == "degrees" && !reason.is_empty()
        );
    }
}
