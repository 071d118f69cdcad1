//! Constructors for the plotting library's scenes and graphics primitives.
//!
//! A position is `[x, y]` in SVG units, from the top left corner. A colour is `#rrggbb`.

use kuva::render::render::{Primitive, Scene, TextAnchor};

use crate::text::escape_text;

const FONT_FAMILY: &str = "DejaVu Sans, Verdana, Arial, sans-serif";
/// Polyline coordinates are rounded to the reciprocal of this, to keep the SVG small.
const COORDINATE_ROUNDING_FACTOR: f64 = 10.0;

/// Creates an empty scene.
pub(crate) fn create_scene(width: f64, height: f64) -> Scene {
    let mut scene = Scene::new(width, height);
    scene.font_family = Some(FONT_FAMILY.into());
    scene
}

/// Creates horizontal text whose `anchor` point on the baseline is at `position`.
pub(crate) fn create_text(
    position: [f64; 2],
    text: &str,
    font_size: u32,
    anchor: TextAnchor,
) -> Primitive {
    create_rotated_text(position, text, font_size, anchor, None)
}

/// Creates text that is rotated clockwise about `[x, y]` by `rotation_degrees`, if given.
pub(crate) fn create_rotated_text(
    [x, y]: [f64; 2],
    text: &str,
    font_size: u32,
    anchor: TextAnchor,
    rotation_degrees: Option<f64>,
) -> Primitive {
    Primitive::Text {
        x,
        y,
        content: escape_text(text),
        size: font_size,
        anchor,
        rotate: rotation_degrees,
        bold: false,
        color: None,
    }
}

/// Creates a filled rectangle whose top left corner is `[x, y]`.
pub(crate) fn create_rectangle([x, y]: [f64; 2], width: f64, height: f64, fill: &str) -> Primitive {
    Primitive::Rect {
        x,
        y,
        width,
        height,
        fill: fill.into(),
        stroke: None,
        stroke_width: None,
        opacity: None,
    }
}

/// Creates a filled circle whose centre is `[x, y]`.
pub(crate) fn create_circle([x, y]: [f64; 2], radius: f64, fill: &str) -> Primitive {
    Primitive::Circle {
        cx: x,
        cy: y,
        r: radius,
        fill: fill.into(),
        fill_opacity: None,
        stroke: None,
        stroke_width: None,
    }
}

/// Creates a solid polyline through `points`, with coordinates rounded to one decimal place.
pub(crate) fn create_polyline(
    points: impl IntoIterator<Item = [f64; 2]>,
    colour: &str,
    stroke_width: f64,
) -> Primitive {
    let round_coordinate = |coordinate: f64| {
        (COORDINATE_ROUNDING_FACTOR * coordinate).round() / COORDINATE_ROUNDING_FACTOR
    };
    Primitive::PolyLine {
        points: points.into_iter().map(|point| point.map(round_coordinate).into()).collect(),
        stroke: colour.into(),
        stroke_width,
        stroke_dasharray: None,
    }
}
