//! The section on the bootstrap that was saved with a model.

use maxent_core::diagnostic::format::format_count;
use maxent_core::diagnostic::option;
use maxent_core::message;
use minimax_report::{Block, Chart, Colour, Figure, Mark, Section, Table, Value};

use super::context::ReportContext;
use super::format::subsample_evenly;
use super::histogram::create_histogram;
use super::ranking::{EdgeRanking, LISTED_ROW_COUNT};
use crate::network::model::Model;
use crate::network::records::{Bootstrap, Stability};

const MAX_PLOTTED_EDGES: usize = 600;

pub(super) fn create_section(context: &ReportContext, ranking: &EdgeRanking) -> Section {
    let model = context.model;
    let mut blocks = match &model.bootstrap {
        None if model.settings.covariance => {
            vec![Block::Omitted("a matrix has no samples to resample.".into())]
        }
        None => {
            let reason = message!["the model has no bootstrap"]
                .with_fix(message!["fit it with ", option("bootstrap")]);
            vec![Block::Omitted(reason.render(context.syntax) + ".")]
        }
        Some(bootstrap) if bootstrap.edges.is_empty() => {
            vec![Block::Omitted("there is no edge, or no resample could be fitted.".into())]
        }
        Some(bootstrap) => vec![
            Block::Text(describe_bootstrap(model, bootstrap)),
            Block::Figure(create_interval_figure(model, &bootstrap.edges)),
            Block::Figure(create_frequency_figure(&bootstrap.edges)),
            Block::Table(create_edge_table(model, &bootstrap.edges, ranking)),
        ],
    };
    if let Some(bootstrap) = &model.bootstrap
        && !bootstrap.failures.is_empty()
    {
        blocks.push(Block::Table(create_failure_table(&bootstrap.failures)));
    }
    Section::new("bootstrap", "Stability", blocks)
}

fn describe_bootstrap(model: &Model, bootstrap: &Bootstrap) -> String {
    let edges = &bootstrap.edges;
    let mut text = format!(
        "The search and the fit were repeated on {} of {}, at the chosen size. The model has {}: {} chosen in at least half of the resamples, and {} with an interval that excludes 0.",
        format_count(bootstrap.resample_count, "resample"),
        if bootstrap.group_count.is_some() { "whole groups" } else { "blocks of the data" },
        format_count(edges.len(), "edge"),
        edges.iter().filter(|edge| edge.selection_frequency >= 0.5).count(),
        edges.iter().filter(|edge| edge.coupling_low * edge.coupling_high > 0.0).count(),
    );
    if let Some(note) = model.family().coupling_note {
        text += &format!(" {note}");
    }
    text
}

fn create_interval_figure(model: &Model, stabilities: &[Stability]) -> Figure {
    // Couplings that have units are divided by the scales of their endpoints.
    let get_scale = |variable: usize| {
        model.parameters.get_diagonal_coupling(&model.variables[variable]).map_or(1.0, f64::sqrt)
    };
    let standardise = |index: usize, coupling: f64| {
        coupling / get_scale(model.edges[index].i) / get_scale(model.edges[index].j)
    };
    let get_fitted = |index: usize| model.edges[index].coupling;
    let mut order: Vec<usize> = (0..stabilities.len()).collect();
    order.sort_by(|&left, &right| {
        standardise(left, get_fitted(left)).total_cmp(&standardise(right, get_fitted(right)))
    });
    let ranks = subsample_evenly(&(0..order.len()).collect::<Vec<_>>(), MAX_PLOTTED_EDGES);
    let create_series = |get_coupling: &dyn Fn(usize) -> f64| {
        let to_point = |&rank: &usize| {
            [(rank + 1) as f64, standardise(order[rank], get_coupling(order[rank]))]
        };
        ranks.iter().map(to_point).collect()
    };
    let mark = if ranks.len() > 60 { Mark::DensePoints } else { Mark::Points };
    let y_label = if model.family().edge_weight.is_some() {
        "coupling (standardised)"
    } else {
        "coupling (nats)"
    };
    let chart = Chart::new("edge (rank by coupling)", y_label)
        .with(
            "2.5th percentile",
            mark,
            Colour::Blue,
            create_series(&|index| stabilities[index].coupling_low),
        )
        .with(
            "97.5th percentile",
            mark,
            Colour::Orange,
            create_series(&|index| stabilities[index].coupling_high),
        )
        .with("fitted coupling", Mark::Line, Colour::Black, create_series(&get_fitted));
    let caption = "A resample that does not choose an edge gives it a coupling of 0.";
    Figure::new("intervals", "Intervals of the couplings", caption, chart)
}

fn create_frequency_figure(stabilities: &[Stability]) -> Figure {
    let frequencies: Vec<f64> = stabilities.iter().map(|edge| edge.selection_frequency).collect();
    let x_label = "selection frequency (fraction of resamples)";
    Figure::new(
        "selection",
        "How often the edges are chosen",
        "The fraction of resamples in which each of the model's edges was chosen again.",
        create_histogram(&frequencies, Some([0.0, 1.0]), x_label, "edges (number)"),
    )
}

fn create_edge_table(model: &Model, stabilities: &[Stability], ranking: &EdgeRanking) -> Table {
    let create_row = |&index: &usize| {
        let edge = model.edges[index];
        let Stability { selection_frequency, coupling_low, coupling_high } = stabilities[index];
        let names =
            [edge.i, edge.j].map(|variable| Value::Text(model.variables[variable].name.clone()));
        let numbers =
            [edge.coupling, coupling_low, coupling_high, selection_frequency].map(Value::Number);
        names.into_iter().chain(numbers).collect()
    };
    let header = [
        "variable",
        "variable",
        "coupling",
        "2.5th percentile",
        "97.5th percentile",
        "selection frequency",
    ];
    Table::new(
        "The strongest edges",
        &header,
        ranking.order.iter().take(LISTED_ROW_COUNT).map(create_row),
    )
}

fn create_failure_table(failures: &[(usize, String)]) -> Table {
    let create_row =
        |(index, cause): &(usize, String)| vec![Value::Count(*index), Value::Text(cause.clone())];
    let title = format!("Resamples that failed: {}", failures.len());
    Table::new(
        &title,
        &["resample", "cause"],
        failures.iter().take(LISTED_ROW_COUNT).map(create_row),
    )
}
