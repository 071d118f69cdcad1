//! Empty, single-point and non-finite data render without a panic.

use minimax_report::{Chart, CorrelationHeatmaps, Drawing, Mark, Pictures, Plate, Shading};

use crate::support::{
    ALL_MARKS, RenderedFigure, create_chart, create_edge, create_heatmap, create_image,
    create_network, render_figure,
};

const NON_FINITE_VALUES: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

/// Renders `drawing`, and asserts that its data has `row_count` rows and its coordinates are
/// finite.
fn assert_renders(drawing: impl Into<Drawing>, row_count: usize) {
    let RenderedFigure { svg, data, .. } = render_figure(drawing);
    assert_eq!(data.rows.len(), row_count);
    // Embedded images come last, and their base64 data can contain any letters.
    let vector_part = svg.split("<image ").next().unwrap();
    assert!(!vector_part.contains("NaN"), "{vector_part}");
    assert!(!vector_part.contains("inf"), "{vector_part}");
}

#[test]
fn chart_without_series_renders() {
    assert_renders(Chart::new("x", "y").with_diagonal(), 0);
}

#[test]
fn log_chart_without_visible_points_renders() {
    assert_renders(create_chart(Mark::Bars, &[[0.0, 0.0]]).with_log_x(true).with_log_y(true), 0);
}

#[test]
fn single_point_chart_renders() {
    for mark in ALL_MARKS {
        assert_renders(create_chart(mark, &[[2.0, 3.0]]), 1);
    }
}

#[test]
fn single_point_log_chart_renders() {
    assert_renders(create_chart(Mark::Line, &[[2.0, 3.0]]).with_log_x(true).with_log_y(true), 1);
}

#[test]
fn single_point_line_has_marker() {
    assert!(render_figure(create_chart(Mark::Line, &[[2.0, 3.0]])).svg.contains("<circle"));
}

#[test]
fn constant_series_renders() {
    assert_renders(create_chart(Mark::Dashed, &[[0.0, 0.0], [0.0, 0.0]]).with_diagonal(), 4);
}

#[test]
fn chart_skips_non_finite_points() {
    let mut points = vec![[0.0, 1.0], [1.0, 2.0]];
    points.extend(NON_FINITE_VALUES.into_iter().flat_map(|value| [[value, 1.0], [1.0, value]]));
    assert_renders(create_chart(Mark::Dashed, &points).with_diagonal(), 4);
}

#[test]
fn log_axis_skips_values_that_overflow_its_limits() {
    let chart = create_chart(Mark::Line, &[[0.0, 1e-9], [1.0, 1e290], [2.0, f64::MAX]]);
    assert_renders(chart.with_log_y(true), 2);
}

#[test]
fn empty_network_renders() {
    assert_renders(create_network(&[], &[]), 0);
}

#[test]
fn single_node_network_renders() {
    assert_renders(create_network(&["a"], &[create_edge(0, 0, 0.0)]), 1);
}

#[test]
fn network_skips_non_finite_weights() {
    let edges = NON_FINITE_VALUES.map(|weight| create_edge(0, 1, weight));
    assert_renders(create_network(&["a", "b"], &edges), 0);
}

#[test]
fn network_skips_out_of_range_endpoints() {
    assert_renders(
        create_network(&["a", "b"], &[create_edge(0, 2, 1.0), create_edge(0, 1, 1.0)]),
        1,
    );
}

#[test]
fn heatmaps_without_matrices_render() {
    assert_renders(CorrelationHeatmaps::new(vec!["a".into()], &[]), 0);
}

#[test]
fn heatmap_without_variables_renders() {
    assert_renders(create_heatmap(0, |_row, _column| 0.0), 0);
}

#[test]
fn non_finite_heatmap_renders() {
    assert_renders(create_heatmap(3, |_row, column| NON_FINITE_VALUES[column]), 3);
}

#[test]
fn empty_image_list_renders() {
    assert_renders(Pictures { shading: Shading::Grey, panels: Vec::new() }, 0);
}

#[test]
fn image_without_pixels_renders() {
    assert_renders(create_image(Shading::Grey, &[]), 0);
}

#[test]
fn ragged_image_rows_are_padded() {
    let figure = render_figure(create_image(Shading::Grey, &[&[0.5, 0.5], &[]]));
    assert_eq!(figure.format_rows()[1], "image,1,–,–");
}

#[test]
fn non_finite_image_renders() {
    for shading in [Shading::Grey, Shading::Signed] {
        assert_renders(create_image(shading, &[&NON_FINITE_VALUES]), 1);
    }
}

#[test]
fn empty_plate_renders() {
    assert_renders(Plate::default().start_row(), 0);
}
