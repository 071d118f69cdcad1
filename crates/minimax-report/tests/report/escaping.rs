//! A user's text is escaped in HTML and SVG, and is unchanged in the figure data.

use minimax_report::{
    Block, Chart, Colour, CorrelationHeatmaps, Figure, Mark, MatrixSource, NetworkDiagram,
    Pictures, Plate, Report, Section, Shading, Table, Value,
};

use crate::support::{RenderedFigure, create_chart, create_edge, create_network, render_figure};

/// A label with HTML, XML and mathematics syntax. It is short enough not to be truncated.
const MARKUP: &str = "<u>\"$x^2$'&lt;</svg>";

/// Asserts that exactly `label_count` SVG labels contain [`MARKUP`] as text, and that the data
/// contains it unescaped.
fn assert_markup_is_text(figure: &RenderedFigure, label_count: usize) {
    assert_eq!(figure.labels.iter().filter(|label| label.contains(MARKUP)).count(), label_count);
    assert!(!figure.html.contains("<u>"));
    assert_eq!(figure.html.matches("</svg>").count(), 1);
    assert_eq!(figure.data.rows[0][0], Value::Text(MARKUP.into()));
}

#[test]
fn html_escapes_every_string() {
    let chart = create_chart(Mark::Points, &[[0.0, 1.0]]);
    let blocks = vec![
        Block::Text(MARKUP.into()),
        Block::Warning(MARKUP.into()),
        Block::Omitted(MARKUP.into()),
        Block::Table(Table::new(MARKUP, &[MARKUP], [vec![Value::Text(MARKUP.into())]])),
        Block::Figure(Figure::new(MARKUP, MARKUP, MARKUP, chart)),
    ];
    let report =
        Report { title: MARKUP.into(), sections: vec![Section::new(MARKUP, MARKUP, blocks)] };
    let html = report.render(&|_table| MARKUP.into()).unwrap().html;
    assert!(!html.contains("<u>"));
    // The report title (2), section id (2) and title (2), paragraphs (3), table (3), and the
    // figure's name (4), title and caption.
    let escaped = "&#60;u&#62;&#34;$x^2$&#39;&#38;lt;&#60;/svg&#62;";
    assert_eq!(html.matches(escaped).count(), 18);
}

#[test]
fn chart_labels_are_text() {
    let chart = Chart::new(MARKUP, MARKUP)
        .with_categories([MARKUP])
        .with(MARKUP, Mark::Line, Colour::Blue, vec![[0.0, 1.0], [1.0, 2.0]])
        .with_diagonal();
    let figure = render_figure(chart);
    assert_markup_is_text(&figure, 4);
    assert_eq!(figure.data.header, ["series", MARKUP, MARKUP]);
}

#[test]
fn network_labels_are_text() {
    let network = create_network(&[MARKUP, "b"], &[create_edge(0, 1, 0.5)]);
    let figure = render_figure(NetworkDiagram { weight_label: MARKUP.into(), ..network });
    assert_markup_is_text(&figure, 3);
    assert_eq!(figure.data.header[2], MARKUP);
}

#[test]
fn heatmap_labels_are_text() {
    let matrix = MatrixSource { title: MARKUP, get_row: &|_row| vec![1.0] };
    let figure = render_figure(CorrelationHeatmaps::new(vec![MARKUP.into()], &[matrix]));
    assert_markup_is_text(&figure, 3);
    assert_eq!(figure.data.header[2], MARKUP);
}

#[test]
fn image_title_is_text() {
    let panels = vec![(MARKUP.into(), vec![vec![0.5]])];
    assert_markup_is_text(&render_figure(Pictures { shading: Shading::Grey, panels }), 1);
}

#[test]
fn plate_labels_are_text() {
    let chart = create_chart(Mark::Points, &[[0.0, 1.0]]);
    let plate = Plate::default().headed(MARKUP, MARKUP).with(MARKUP, MARKUP, chart);
    assert_markup_is_text(&render_figure(plate), 3);
}

#[test]
fn control_characters_are_replaced_only_in_svg() {
    let name = "a\0b\nc\u{ffff}d";
    let figure = render_figure(create_network(&[name, "b"], &[create_edge(0, 1, 0.5)]));
    assert!(figure.has_label("a b c d"));
    assert_eq!(figure.data.rows[0][0], Value::Text(name.into()));
}

#[test]
fn long_name_is_truncated_only_in_svg() {
    let name = "αβγδεζηθικλμνξοπρστυφχψω";
    let figure = render_figure(create_network(&[name, "b"], &[create_edge(0, 1, 0.5)]));
    assert!(figure.has_label("αβγδεζη…νξοπρστυφχψω"));
    assert_eq!(figure.data.rows[0][0], Value::Text(name.into()));
}
