//! Combines the layouts and the data of several panels into one multi-panel figure.

use kuva::render::render::{Primitive, TextAnchor};

use crate::layout::FigureLayout;
use crate::primitives::{create_scene, create_text};
use crate::table::{Table, Value};
use crate::text::estimate_max_width;

/// The height of the heading and the subheading together.
const HEADER_HEIGHT: f64 = 62.0;
const HEADING_BASELINE: f64 = 28.0;
const HEADING_FONT_SIZE: u32 = 19;
const SUBHEADING_BASELINE: f64 = 50.0;
const SUBHEADING_FONT_SIZE: u32 = 14;
/// The mean width of a character in a sentence, relative to that of a wide character.
const PROSE_WIDTH_RATIO: f64 = 0.8;
const PANEL_TITLE_HEIGHT: f64 = 30.0;
/// The distance from the baseline of a panel's title to the top of the panel.
const PANEL_TITLE_OFFSET: f64 = 6.0;
const PANEL_TITLE_FONT_SIZE: u32 = 15;
/// The space around and between the panels.
const MARGIN: f64 = 14.0;

/// The columns of a panel's data table.
#[derive(Clone, Copy)]
pub(crate) enum DataFormat<'a> {
    /// `series, x, y`.
    Points,
    /// `source, target, weight`.
    Edges { weight_label: &'a str },
    /// The matrix title, the row label, and one column per matrix column.
    Matrices,
    /// `panel, series, x, y, value`.
    Panels,
}

/// A panel after layout, positioned at the origin.
pub(crate) struct PanelLayout<'a> {
    pub letter: &'a str,
    pub title: &'a str,
    pub layout: FigureLayout,
    pub data_format: DataFormat<'a>,
}

/// A multi-panel layout that grows downwards, one row at a time.
pub(crate) struct PlateLayoutBuilder {
    layout: FigureLayout,
}

impl PlateLayoutBuilder {
    /// Creates a layout that contains only `heading` and `subheading`.
    pub fn new(heading: &str, subheading: &str) -> Self {
        let heading_width = estimate_max_width([heading], HEADING_FONT_SIZE);
        let subheading_width = estimate_max_width([subheading], SUBHEADING_FONT_SIZE);
        let text_width = PROSE_WIDTH_RATIO * subheading_width.max(heading_width);
        let mut scene = create_scene(2.0 * MARGIN + text_width, HEADER_HEIGHT);
        scene.elements.extend([
            create_text([MARGIN, HEADING_BASELINE], heading, HEADING_FONT_SIZE, TextAnchor::Start),
            create_text(
                [MARGIN, SUBHEADING_BASELINE],
                subheading,
                SUBHEADING_FONT_SIZE,
                TextAnchor::Start,
            ),
        ]);
        let data = Table::new("", &["panel", "series", "x", "y", "value"], []);
        Self { layout: FigureLayout { scene, grids: Vec::new(), data } }
    }

    /// Appends `panels`, from left to right, below the existing content.
    pub fn add_row<'a>(&mut self, panels: impl Iterator<Item = PanelLayout<'a>>) {
        let top = self.layout.scene.height + PANEL_TITLE_HEIGHT;
        let mut left = MARGIN;
        for panel in panels {
            let right = left + panel.layout.scene.width;
            let bottom = top + panel.layout.scene.height;
            self.add_panel_data(&panel);
            self.add_panel_graphics(panel, [left, top]);
            left = right + MARGIN;
            let scene = &mut self.layout.scene;
            scene.width = scene.width.max(left);
            scene.height = scene.height.max(bottom + MARGIN);
        }
    }

    pub fn into_layout(self) -> FigureLayout {
        self.layout
    }

    /// Appends the title, primitives and grids of `panel`, translated to `[left, top]`.
    fn add_panel_graphics(&mut self, panel: PanelLayout, [left, top]: [f64; 2]) {
        let scene = &mut self.layout.scene;
        scene.add(create_text(
            [left, top - PANEL_TITLE_OFFSET],
            &format!("({}) {}", panel.letter, panel.title),
            PANEL_TITLE_FONT_SIZE,
            TextAnchor::Start,
        ));
        let transform = Some(format!("translate({left},{top})"));
        scene.add(Primitive::GroupStart { transform, title: None, extra_attrs: None });
        scene.elements.extend(panel.layout.scene.elements);
        scene.add(Primitive::GroupEnd);
        for mut grid in panel.layout.grids {
            grid.top_left = [left + grid.top_left[0], top + grid.top_left[1]];
            self.layout.grids.push(grid);
        }
    }

    /// Appends the data of `panel`, converted to the columns `panel, series, x, y, value`.
    fn add_panel_data(&mut self, panel: &PanelLayout) {
        let Table { header, rows, .. } = &panel.layout.data;
        let mut add_record = |prefix: &[Value], suffix: &[Value]| {
            let letter = [Value::Text(panel.letter.into())];
            self.layout.data.rows.push([&letter, prefix, suffix].concat());
        };
        for row in rows {
            match panel.data_format {
                DataFormat::Points => add_record(row, &[Value::Number(f64::NAN)]),
                DataFormat::Edges { weight_label } => {
                    add_record(&[Value::Text(weight_label.into())], row);
                }
                DataFormat::Matrices => {
                    for (column_label, value) in header.iter().zip(row).skip(2) {
                        let key =
                            [row[0].clone(), Value::Text(column_label.clone()), row[1].clone()];
                        add_record(&key, std::slice::from_ref(value));
                    }
                }
                // The letter of the outer panel replaces that of the nested one.
                DataFormat::Panels => add_record(&row[1..], &[]),
            }
        }
    }
}
