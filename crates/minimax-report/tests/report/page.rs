//! The HTML page, its tables and its errors.

use std::assert_matches;

use base64::Engine;
use minimax_report::{Block, Figure, Mark, RenderError, Section, Shading, Table, Value};

use crate::support::{create_chart, create_image, create_report, render_html};

fn create_figure_block(name: &str) -> Block {
    Block::Figure(Figure::new(name, "Title", "Caption.", create_image(Shading::Grey, &[&[0.5]])))
}

#[test]
fn page_embeds_every_file() {
    let report = create_report(vec![create_figure_block("first"), create_figure_block("second")]);
    let page = report.render(&|_table| b"data".to_vec()).unwrap();
    let media_types = ["image/svg+xml", "image/png", "text/csv"];
    assert_eq!(page.files.len(), 2 * media_types.len());
    for ((name, bytes), media_type) in page.files.iter().zip(media_types.iter().cycle()) {
        let encoded = base64::prelude::BASE64_STANDARD.encode(bytes);
        let link = format!(r#"<a download="{name}" href="data:{media_type};base64,{encoded}">"#);
        assert!(page.html.contains(&link), "no link to {name}");
    }
}

#[test]
fn empty_report_renders() {
    let mut report = create_report(Vec::new());
    report.sections.clear();
    let page = report.render(&|_table| Vec::new()).unwrap();
    assert!(page.html.starts_with("<!doctype html>"));
    assert!(page.files.is_empty());
}

#[test]
fn section_omits_empty_chart() {
    let chart = create_chart(Mark::Line, &[[f64::NAN, 1.0]]);
    let figure = Figure::new("degrees", "Degrees", "Caption.", chart);
    let section = Section::new("network", "Network", vec![Block::Figure(figure)]);
    assert_matches!(&section.blocks[..], [Block::Omitted(reason)] if reason.contains("Degrees"));
}

#[test]
fn warnings_are_collected_in_order() {
    let report = create_report(vec![
        Block::Warning("first".into()),
        Block::Text("paragraph".into()),
        Block::Warning("second".into()),
    ]);
    assert_eq!(report.collect_warnings(), ["first", "second"]);
}

#[test]
fn text_column_is_left_aligned() {
    let row = vec![Value::Text("a".into()), Value::Count(3)];
    let html = render_html(vec![Block::Table(Table::new("Hubs", &["name", "degree"], [row]))]);
    assert!(html.contains(r#"<th class="text">name</th><th>degree</th>"#));
    assert!(html.contains(r#"<td class="text">a</td><td>3</td>"#));
}

#[test]
fn table_spans_page_above_five_columns() {
    let is_wide = |column_count: usize| {
        let table = Table::new("Empty", &vec!["column"; column_count], []);
        render_html(vec![Block::Table(table)]).contains(r#"<div class="wide">"#)
    };
    assert!(!is_wide(5));
    assert!(is_wide(6));
}

#[test]
fn number_format_depends_on_magnitude() {
    let numbers = [-0.0, 1.23456, -1234.56, 0.000_123_4, 1e-5, 1e6, f64::NAN, f64::INFINITY];
    assert_eq!(
        numbers.map(|number| Value::Number(number).to_string()),
        ["0", "1.235", "-1235", "0.00012", "1.00e-5", "1.00e6", "–", "–"]
    );
}

#[test]
fn render_error_duplicate_figure_name() {
    let mut report = create_report(vec![create_figure_block("map"), create_figure_block("curve")]);
    report.sections.push(Section::new("appendix", "Appendix", vec![create_figure_block("curve")]));
    assert_matches!(
        report.render(&|_table| Vec::new()),
        Err(RenderError::DuplicateFigureName { figure_name }) if figure_name == "curve"
    );
}
