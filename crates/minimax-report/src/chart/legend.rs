//! The legend of a chart. It is drawn below the axes, where it cannot hide data.

use kuva::render::render::{Primitive, Scene, TextAnchor};

use super::series::{Mark, POINT_RADIUS, Series};
use crate::primitives::{create_circle, create_polyline, create_rectangle, create_text};

const COLUMN_COUNT: usize = 2;
const COLUMN_WIDTH: f64 = 230.0;
const ROW_HEIGHT: f64 = 20.0;
const LEFT_MARGIN: f64 = 50.0;
/// The distance from the bottom of the axes' area to the middle of the first row.
const TOP_MARGIN: f64 = 16.0;
/// The height of the legend, in addition to that of its rows.
const VERTICAL_PADDING: f64 = 12.0;
/// The position of a label, relative to the left end of its symbol.
const LABEL_OFFSET: [f64; 2] = [30.0, 4.0];
const FONT_SIZE: u32 = 12;

const SYMBOL_WIDTH: f64 = 24.0;
const BAR_WIDTH: f64 = 16.0;
const BAR_HEIGHT: f64 = 10.0;
/// A diamond is drawn as a small outline whose stroke is thick enough to fill it.
const DIAMOND_RADIUS: f64 = 2.5;
const DIAMOND_STROKE_WIDTH: f64 = 3.6;

/// Extends `scene` downwards by a legend with one entry for each of `series`.
pub(super) fn draw_legend(scene: &mut Scene, series: &[Series]) {
    let top = scene.height + TOP_MARGIN;
    scene.height += VERTICAL_PADDING + ROW_HEIGHT * series.len().div_ceil(COLUMN_COUNT) as f64;
    for (index, Series { label, mark, colour, .. }) in series.iter().enumerate() {
        let x = LEFT_MARGIN + COLUMN_WIDTH * (index % COLUMN_COUNT) as f64;
        let y = top + ROW_HEIGHT * (index / COLUMN_COUNT) as f64;
        scene.add(create_symbol([x, y], *mark, &colour.to_hex()));
        let label_position = [x + LABEL_OFFSET[0], y + LABEL_OFFSET[1]];
        scene.add(create_text(label_position, label, FONT_SIZE, TextAnchor::Start));
    }
}

/// Creates the symbol of `mark`, starting at `left` and vertically centred on `y`.
fn create_symbol([left, y]: [f64; 2], mark: Mark, colour: &str) -> Primitive {
    let centre_x = left + SYMBOL_WIDTH / 2.0;
    match mark {
        Mark::Line | Mark::Dashed | Mark::DashDotted | Mark::Dotted => Primitive::PolyLine {
            points: vec![(left, y), (left + SYMBOL_WIDTH, y)],
            stroke: colour.into(),
            stroke_width: mark.get_stroke_width(),
            stroke_dasharray: mark.get_line_style().dasharray(),
        },
        Mark::Bars => {
            let top_left = [centre_x - BAR_WIDTH / 2.0, y - BAR_HEIGHT / 2.0];
            create_rectangle(top_left, BAR_WIDTH, BAR_HEIGHT, colour)
        }
        Mark::Diamonds => {
            let corners = [
                [centre_x, y - DIAMOND_RADIUS],
                [centre_x + DIAMOND_RADIUS, y],
                [centre_x, y + DIAMOND_RADIUS],
                [centre_x - DIAMOND_RADIUS, y],
            ];
            // Repeating the first side gives the first corner a line join.
            let outline = corners.into_iter().cycle().take(corners.len() + 2);
            create_polyline(outline, colour, DIAMOND_STROKE_WIDTH)
        }
        Mark::Points | Mark::DensePoints => create_circle([centre_x, y], POINT_RADIUS, colour),
    }
}
