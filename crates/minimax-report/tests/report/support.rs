//! Helpers that build drawings, render them and parse the output.

use std::sync::OnceLock;

use minimax_report::{
    Block, Chart, Colour, CorrelationHeatmaps, Drawing, Figure, Mark, MatrixSource, NetworkDiagram,
    Page, Pictures, Report, Section, Shading, Table, Value, WeightedEdge,
};
use quick_xml::events::Event;

pub const ALL_MARKS: [Mark; 8] = [
    Mark::Line,
    Mark::Dashed,
    Mark::DashDotted,
    Mark::Dotted,
    Mark::Bars,
    Mark::Points,
    Mark::Diamonds,
    Mark::DensePoints,
];

/// The output of a report that contains one figure.
pub struct RenderedFigure {
    pub html: String,
    pub svg: String,
    /// The content of each `<text>` element of the SVG, after XML unescaping.
    pub labels: Vec<String>,
    /// The table that the CSV encoder received.
    pub data: Table,
}

impl RenderedFigure {
    pub fn has_label(&self, text: &str) -> bool {
        self.labels.iter().any(|label| label == text)
    }

    /// Returns each row of the data as its displayed values, separated by commas.
    pub fn format_rows(&self) -> Vec<String> {
        let format_row =
            |row: &Vec<Value>| row.iter().map(Value::to_string).collect::<Vec<_>>().join(",");
        self.data.rows.iter().map(format_row).collect()
    }
}

/// Creates a report with one section that contains exactly `blocks`, including empty charts.
pub fn create_report(blocks: Vec<Block>) -> Report {
    let section = Section { id: "section", title: "Section".into(), blocks };
    Report { title: "Report".into(), sections: vec![section] }
}

pub fn render_html(blocks: Vec<Block>) -> String {
    create_report(blocks).render(&|_table| Vec::new()).unwrap().html
}

/// Renders `drawing`, and asserts that it has a well-formed SVG, a PNG and a CSV file.
pub fn render_figure(drawing: impl Into<Drawing>) -> RenderedFigure {
    let report =
        create_report(vec![Block::Figure(Figure::new("plot", "Title", "Caption.", drawing))]);
    let data = OnceLock::new();
    let encode_csv = |table: &Table| {
        data.set(table.clone()).expect("the data should be encoded once");
        b"encoded data".to_vec()
    };
    let Page { html, files } = report.render(&encode_csv).unwrap();
    let (file_names, contents): (Vec<String>, Vec<Vec<u8>>) = files.into_iter().unzip();
    assert_eq!(file_names, ["plot.svg", "plot.png", "plot.csv"]);
    let [svg, png, csv] = contents.try_into().unwrap();
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n"));
    assert_eq!(csv, b"encoded data");
    let svg = String::from_utf8(svg).unwrap();
    assert!(svg.starts_with("<svg viewBox="));
    assert!(html.contains(&svg));

    let data = data.into_inner().unwrap();
    assert!(data.rows.iter().all(|row| row.len() == data.header.len()));
    RenderedFigure { html, labels: parse_labels(&svg), svg, data }
}

/// Returns the unescaped content of each `<text>` element. Panics if `svg` is not well-formed XML.
fn parse_labels(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    let mut labels = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) if element.name() == quick_xml::name::QName("text") => {
                let span = reader.read_to_end(element.name()).unwrap();
                let content = &svg[span.start as usize..span.end as usize];
                assert!(!content.contains('<'), "label contains markup: {content}");
                labels.push(quick_xml::escape::unescape(content).unwrap().into_owned());
            }
            Event::Eof => return labels,
            _ => {}
        }
    }
}

pub fn create_chart(mark: Mark, points: &[[f64; 2]]) -> Chart {
    Chart::new("x", "y").with("series", mark, Colour::Blue, points.to_vec())
}

pub fn create_network(node_names: &[&str], edges: &[WeightedEdge]) -> NetworkDiagram {
    NetworkDiagram {
        node_names: node_names.iter().map(|&name| name.into()).collect(),
        edges: edges.to_vec(),
        weight_label: "coupling".into(),
    }
}

pub fn create_edge(source: usize, target: usize, weight: f64) -> WeightedEdge {
    WeightedEdge { endpoints: [source, target], weight }
}

/// Creates one heatmap over the variables `v0`, `v1`, …, with entries `get_entry(row, column)`.
pub fn create_heatmap(
    variable_count: usize,
    get_entry: impl Fn(usize, usize) -> f64,
) -> CorrelationHeatmaps {
    let get_row = |row| (0..variable_count).map(|column| get_entry(row, column)).collect();
    CorrelationHeatmaps::new(
        (0..variable_count).map(|variable| format!("v{variable}")).collect(),
        &[MatrixSource { title: "measured", get_row: &get_row }],
    )
}

pub fn create_image(shading: Shading, rows: &[&[f64]]) -> Pictures {
    let rows = rows.iter().map(|row| row.to_vec()).collect();
    Pictures { shading, panels: vec![("image".into(), rows)] }
}
