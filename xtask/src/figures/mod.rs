//! Figures 1 to 6 of "Minimax entropy: the statistical physics of optimal models", and a page that
//! compares their values with the paper's.

mod brain;
mod compression;
mod digits;
mod divergence;
mod fur;
mod neurons;
mod reproduction;
mod spin_system;

use std::path::Path;
use std::time::Instant;

use minimax_entropy::drawing::{Block, Figure, Report, Section, Table, Value};
use minimax_entropy::io::write::{Cell, write_csv, write_files};
use minimax_entropy::save_report;

use self::reproduction::{Finding, Reproduction};
use crate::error::Result;
use crate::sources::{DataSources, SYNTHETIC_PREFIX};

/// One figure of the paper.
struct PaperFigure {
    /// The stem of its output files.
    name: &'static str,
    reproduce: fn(&DataSources) -> Result<Reproduction>,
}

/// The figures, in the paper's order.
const FIGURES: [PaperFigure; 6] = [
    PaperFigure { name: "figure-1", reproduce: compression::reproduce_figure },
    PaperFigure { name: "figure-2", reproduce: divergence::reproduce_figure },
    PaperFigure { name: "figure-3", reproduce: brain::reproduce_figure },
    PaperFigure { name: "figure-4", reproduce: neurons::reproduce_figure },
    PaperFigure { name: "figure-5", reproduce: fur::reproduce_figure },
    PaperFigure { name: "figure-6", reproduce: digits::reproduce_figure },
];

/// Writes every figure, `index.html` and `beside-the-paper.csv` into `output_directory`.
///
/// # Errors
///
/// Fails if a data set cannot be loaded or fitted, or if a file cannot be written.
pub fn write_figures(sources: &DataSources, output_directory: &Path) -> Result<()> {
    let mut sections = Vec::new();
    let mut findings_by_figure = Vec::new();
    for (figure_number, PaperFigure { name, reproduce }) in (1..).zip(FIGURES) {
        let start_time = Instant::now();
        let reproduction = reproduce(sources)?;
        let seconds = start_time.elapsed().as_secs_f64();
        println!("{name}  {seconds:5.1} s  {}", reproduction.data_description);
        sections.push(create_section(name, figure_number, &reproduction));
        findings_by_figure.push(reproduction.findings);
    }
    let title = "“Minimax entropy: the statistical physics of optimal models”, reproduced".into();
    let page_path = output_directory.join("index.html");
    save_report(&Report { title, sections }, &page_path, Some(output_directory), &[])?;
    write_findings(&findings_by_figure, &output_directory.join("beside-the-paper.csv"))?;
    println!("written to {}", page_path.display());
    Ok(())
}

fn write_findings(findings_by_figure: &[Vec<Finding>], path: &Path) -> Result<()> {
    let iter_rows = || {
        (1..).zip(findings_by_figure).flat_map(|(figure_number, findings)| {
            findings.iter().map(move |finding| {
                [
                    Cell::Count(figure_number),
                    Cell::Text(&finding.quantity),
                    Cell::Number(Some(finding.value)),
                    Cell::Text(finding.paper_value),
                ]
            })
        })
    };
    let header = ["figure", "quantity", "ours", "paper"];
    Ok(write_files(&[(path.into(), &|writer| write_csv(writer, &header, iter_rows()))])?)
}

fn create_section(
    name: &'static str,
    figure_number: usize,
    reproduction: &Reproduction,
) -> Section {
    let Reproduction { title, data_description, plate, caption, differences, findings } =
        reproduction;
    let heading = format!("Figure {figure_number}: {title}");
    let plate = plate.clone().headed(&heading, data_description);
    let rows = findings.iter().map(|finding| {
        vec![
            Value::Text(finding.quantity.clone()),
            Value::Number(finding.value),
            Value::Text(finding.paper_value.into()),
        ]
    });
    let disclaimer = if data_description.starts_with(SYNTHETIC_PREFIX) {
        "These values come from simulated data, and do not test the paper's claims. With --data: "
    } else {
        ""
    };
    let blocks = vec![
        Block::Figure(Figure::new(name, data_description, caption, plate)),
        Block::Table(Table::new("Beside the paper", &["quantity", "ours", "the paper"], rows)),
        Block::Text(format!("{disclaimer}{differences}")),
    ];
    Section::new(name, &heading, blocks)
}
