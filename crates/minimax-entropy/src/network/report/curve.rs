//! The section on entropy against the number of edges, with two baselines.

use minimax_report::{Block, Chart, Colour, Figure, Mark, Section};

use super::baselines::{Baseline, InformationCurve, list_information};
use super::context::{MeasuredCorrelations, ReportContext};
use super::format::subsample_evenly;
use crate::diagnostics::Error;

const MAX_PLOTTED_POINTS: usize = 300;

pub(super) fn create_section(
    context: &ReportContext,
    measured: Option<&MeasuredCorrelations>,
) -> Result<Section, Error> {
    let max_edges = context.fitted.curve.last().map_or(0, |point| point.edge_count);
    let block = if context.model.settings.search.is_none() || max_edges == 0 {
        Block::Omitted("no edges were searched for, so there is no curve.".into())
    } else {
        let random = Baseline::fit_random(context, max_edges);
        let strongest = match measured {
            Some(measured) => Baseline::fit_strongest(context, measured, max_edges)?,
            None => Baseline::default(),
        };
        Block::Figure(create_figure(context, max_edges, random, strongest))
    };
    Ok(Section::new("curve", "Entropy and size", vec![block]))
}

fn create_figure(
    context: &ReportContext,
    max_edges: usize,
    random: Baseline,
    strongest: Baseline,
) -> Figure {
    let fitted = &context.fitted;
    let summary = &fitted.summary;
    let to_entropies = |curve: InformationCurve| {
        let points: Vec<[f64; 2]> = curve
            .into_iter()
            .filter(|&[edge_count, _]| edge_count <= max_edges as f64)
            .map(|[edge_count, bits]| [edge_count, summary.independent_entropy_bits - bits])
            .collect();
        subsample_evenly(&points, MAX_PLOTTED_POINTS)
    };
    let held_out = fitted
        .curve
        .iter()
        .filter_map(|point| Some([point.edge_count as f64, point.held_out_information_bits?]))
        .collect();
    let chart = Chart::new("edges (number)", "entropy (bits a sample)")
        .with("random edges", Mark::Dotted, Colour::Grey, to_entropies(random.curve))
        .with(
            "strongest correlations",
            Mark::DashDotted,
            Colour::Green,
            to_entropies(strongest.curve),
        )
        .with(
            "minimax, in sample",
            Mark::Line,
            Colour::Blue,
            to_entropies(list_information(fitted)),
        )
        .with("minimax, held out", Mark::Dashed, Colour::Orange, to_entropies(held_out))
        .with(
            &format!("chosen size, {}", summary.edge_count),
            Mark::Diamonds,
            Colour::Black,
            vec![[summary.edge_count as f64, summary.entropy_bits]],
        );
    let held_out_note = if summary.held_out_information_bits.is_some() {
        " The held-out curve is the independent entropy less the information on samples that the search did not see."
    } else {
        ""
    };
    let caption = format!(
        "Lower is better.{held_out_note} Baselines are in sample.{}{}",
        random.note, strongest.note
    );
    Figure::new("entropy-curve", "Entropy against the number of edges", &caption, chart)
}
