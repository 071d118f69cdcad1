//! Encodes scenes as PNG, and files as data URLs.

use base64::Engine;
use kuva::backend::raster::RasterBackend;
use kuva::render::render::{Primitive, Scene};

use crate::error::RasterError;

/// Returns a base64 `data:` URL that contains `bytes`.
pub(crate) fn encode_data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// Rasterises `scene` at `scale` pixels per SVG unit, and encodes it as PNG.
pub(crate) fn encode_png(mut scene: Scene, scale: f32) -> Result<Vec<u8>, RasterError> {
    scene.elements = scene.elements.into_iter().flat_map(split_into_dashes).collect();
    RasterBackend::new()
        .with_scale(scale)
        .render_scene(&scene)
        .map_err(|reason| RasterError { reason })
}

/// Converts a dashed polyline into one solid polyline per dash. Other primitives are unchanged.
///
/// The rasteriser restarts the dash pattern at every vertex, so it would draw a densely sampled
/// curve as a solid line.
fn split_into_dashes(primitive: Primitive) -> Vec<Primitive> {
    let Primitive::PolyLine { points, stroke, stroke_width, stroke_dasharray: Some(dash_pattern) } =
        primitive
    else {
        return vec![primitive];
    };
    let mut interval_lengths =
        dash_pattern.split([' ', ',']).filter_map(|length| length.parse::<f64>().ok()).cycle();
    // The vertices of each interval. Dashes have even indices, and the spaces between them odd.
    let mut intervals: Vec<Vec<(f64, f64)>> = Vec::new();
    // The distance from the start of the current segment to the end of the current interval.
    let mut boundary_distance = 0.0;
    for &[(start_x, start_y), (end_x, end_y)] in points.array_windows() {
        let segment_length = (end_x - start_x).hypot(end_y - start_y);
        while boundary_distance < segment_length {
            let boundary = (
                start_x + (end_x - start_x) * boundary_distance / segment_length,
                start_y + (end_y - start_y) * boundary_distance / segment_length,
            );
            if let Some(interval) = intervals.last_mut() {
                interval.push(boundary);
            }
            intervals.push(vec![boundary]);
            boundary_distance += interval_lengths.next().unwrap_or(f64::INFINITY);
        }
        boundary_distance -= segment_length;
        if let Some(interval) = intervals.last_mut() {
            interval.push((end_x, end_y));
        }
    }
    let create_dash = |points| Primitive::PolyLine {
        points,
        stroke: stroke.clone(),
        stroke_width,
        stroke_dasharray: None,
    };
    intervals.into_iter().step_by(2).map(create_dash).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dash_pattern_continues_across_vertices() {
        let polyline = Primitive::PolyLine {
            points: (0..=10).map(|x| (f64::from(x), 0.0)).collect(),
            stroke: "#000000".into(),
            stroke_width: 1.0,
            stroke_dasharray: Some("4 2".into()),
        };
        let x_ranges: Vec<_> = split_into_dashes(polyline)
            .into_iter()
            .map(|dash| match dash {
                Primitive::PolyLine { points, stroke_dasharray: None, .. } => {
                    points[0].0..points[points.len() - 1].0
                }
                _ => panic!("expected a solid polyline"),
            })
            .collect();
        assert_eq!(x_ranges, [0.0..4.0, 6.0..10.0]);
    }
}
