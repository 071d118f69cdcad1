//! The SVG and the data of each kind of figure. `render_figure` checks the three files.

use minimax_report::{Chart, Colour, Mark, Plate, Shading};

use crate::support::{
    ALL_MARKS, create_chart, create_edge, create_heatmap, create_image, create_network,
    render_figure,
};

#[test]
fn chart_exports_points() {
    let figure = render_figure(create_chart(Mark::Line, &[[0.0, 3.0], [1.0, 2.5]]));
    assert_eq!(figure.data.header, ["series", "x", "y"]);
    assert_eq!(figure.format_rows(), ["series,0,3.000", "series,1.000,2.500"]);
}

#[test]
fn legend_lists_every_mark() {
    let points: Vec<[f64; 2]> = (0..30).map(|x| [f64::from(x), f64::from(x * x)]).collect();
    let chart = ALL_MARKS.into_iter().fold(Chart::new("x", "y"), |chart, mark| {
        chart.with(&format!("{mark:?}"), mark, Colour::Green, points.clone())
    });
    let figure = render_figure(chart);
    for mark in ALL_MARKS {
        assert!(figure.has_label(&format!("{mark:?}")), "no legend entry for {mark:?}");
    }
}

#[test]
fn single_series_has_no_legend() {
    let figure = render_figure(create_chart(Mark::Line, &[[0.0, 3.0], [1.0, 2.5]]));
    assert!(!figure.has_label("series"));
}

#[test]
fn diagonal_spans_both_coordinates() {
    let chart = create_chart(Mark::Points, &[[1.0, 3.0], [2.0, -1.0]]).with_diagonal();
    assert_eq!(
        render_figure(chart).format_rows()[2..],
        ["equality,-1.000,-1.000", "equality,3.000,3.000"]
    );
}

#[test]
fn log_axis_skips_non_positive_values() {
    let chart = create_chart(Mark::Points, &[[-1.0, 2.0], [2.0, 0.0], [3.0, 4.0]]);
    assert_eq!(
        render_figure(chart.clone().with_log_x(true)).format_rows(),
        ["series,2.000,0", "series,3.000,4.000"]
    );
    assert_eq!(
        render_figure(chart.with_log_y(true)).format_rows(),
        ["series,-1.000,2.000", "series,3.000,4.000"]
    );
}

#[test]
fn count_axis_labels_only_integers() {
    let figure = render_figure(create_chart(Mark::Line, &[[0.0, 0.0], [1.0, 1.0]]));
    assert!(figure.has_label("1"));
    assert!(figure.labels.iter().all(|label| !label.contains('.')));
}

#[test]
fn network_exports_edges_by_absolute_weight() {
    let edges = [create_edge(0, 1, 0.25), create_edge(1, 2, -0.5)];
    let figure = render_figure(create_network(&["a", "b", "c"], &edges));
    assert_eq!(figure.data.header, ["source", "target", "coupling"]);
    assert_eq!(figure.format_rows(), ["b,c,-0.5000", "a,b,0.2500"]);
    assert!(figure.has_label("coupling −0.5000"));
}

#[test]
fn heatmap_exports_matrix_rows() {
    let figure =
        render_figure(create_heatmap(2, |row, column| if row == column { 1.0 } else { -0.25 }));
    assert_eq!(figure.data.header, ["matrix", "variable", "v0", "v1"]);
    assert_eq!(figure.format_rows(), ["measured,v0,1.000,-0.2500", "measured,v1,-0.2500,1.000"]);
    assert_eq!(figure.svg.matches("<image ").count(), 1);
}

#[test]
fn large_heatmap_averages_blocks() {
    let figure = render_figure(create_heatmap(201, |row, column| f64::from(row == column)));
    assert_eq!(figure.data.header[2..4], ["v0", "v2"]);
    let rows = figure.format_rows();
    assert_eq!(rows.len(), 101);
    assert!(rows[0].starts_with("measured,v0,0.5000,0,"));
    // The last block contains one variable.
    assert!(rows[100].ends_with(",0,1.000"));
}

#[test]
fn image_exports_rounded_pixels() {
    let figure = render_figure(create_image(Shading::Grey, &[&[0.0, 0.12345], &[1.0, 0.5]]));
    assert_eq!(figure.data.header, ["picture", "row", "0", "1"]);
    assert_eq!(figure.format_rows(), ["image,0,0,0.1230", "image,1,1.000,0.5000"]);
    assert_eq!(figure.svg.matches("<image ").count(), 1);
}

#[test]
fn plate_exports_long_format() {
    let nested_plate = Plate::default().with("z", "nested", create_image(Shading::Grey, &[&[0.5]]));
    let plate = Plate::default()
        .with("a", "chart", create_chart(Mark::Points, &[[1.0, 2.0]]))
        .with("b", "network", create_network(&["p", "q"], &[create_edge(0, 1, 0.5)]))
        .start_row()
        .with("c", "heatmap", create_heatmap(1, |_row, _column| 1.0))
        .with("d", "plate", nested_plate);
    let figure = render_figure(plate);
    assert_eq!(figure.data.header, ["panel", "series", "x", "y", "value"]);
    assert_eq!(
        figure.format_rows(),
        [
            "a,series,1.000,2.000,–",
            "b,coupling,p,q,0.5000",
            "c,measured,v0,v0,1.000",
            "d,image,0,0,0.5000"
        ]
    );
    assert!(figure.has_label("(c) heatmap"));
}
