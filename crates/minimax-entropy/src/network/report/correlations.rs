//! The section on measured against predicted correlations, by distance in the network.

use std::collections::VecDeque;

use maxent_core::{Neighbour, Values, build_adjacency_lists};
use minimax_report::{Block, Chart, Colour, Figure, Mark, Section, Table, Value};
use rayon::prelude::*;

use super::context::{MeasuredCorrelations, ReportContext};
use super::format::{compute_rms, describe_agreement, format_number, subsample_evenly};
use crate::diagnostics::{Error, Warning};
use crate::job::RowFunction;

/// Only the pairs that include one of this many evenly spaced variables are compared.
const MAX_SOURCE_COUNT: usize = 400;
/// Pairs at this distance or more are pooled.
const MAX_DISTANCE: usize = 8;
/// The distance of a pair in different connected components.
const DISCONNECTED: usize = MAX_DISTANCE + 1;

/// The correlation of one pair of variables.
#[derive(Clone, Copy)]
struct Pair {
    measured: f64,
    predicted: f64,
    /// Their difference in standard errors; NaN if the number of samples is unknown.
    standardised_error: f64,
    /// The number of edges on the shortest path between the two.
    distance: usize,
}

impl Pair {
    fn residual(&self) -> f64 {
        self.measured - self.predicted
    }
}

/// The pairs at one distance.
struct DistanceGroup {
    distance: usize,
    pairs: Vec<Pair>,
}

pub(super) fn create_section(
    context: &ReportContext,
    measured: Option<&MeasuredCorrelations>,
    warnings: &mut Vec<Warning>,
) -> Result<Section, Error> {
    let model = context.model;
    let predicted =
        model.parameters.create_correlation_rows(model.as_view(), warnings, context.monitor);
    let blocks = match (measured, predicted) {
        (None, _) | (_, Err(Error::Unsupported { .. })) => {
            vec![Block::Omitted("this family does not compute correlations.".into())]
        }
        (Some(measured), predicted) => create_blocks(context, measured, &predicted?),
    };
    Ok(Section::new("correlations", "Correlations", blocks))
}

fn create_blocks(
    context: &ReportContext,
    measured: &MeasuredCorrelations,
    predict_row: &RowFunction,
) -> Vec<Block> {
    let pairs = compare_pairs(context, measured, predict_row);
    let groups: Vec<DistanceGroup> = (1..=DISCONNECTED)
        .map(|distance| DistanceGroup {
            distance,
            pairs: select_pairs(&pairs, |actual| actual == distance),
        })
        .filter(|group| !group.pairs.is_empty())
        .collect();
    let mut text = describe_residuals(&select_pairs(&pairs, |distance| distance != 1));
    if context.variable_count() > MAX_SOURCE_COUNT {
        text += &format!(
            " These are the pairs of {MAX_SOURCE_COUNT} evenly spaced variables with all others."
        );
    }
    let mut blocks = vec![
        Block::Text(text),
        Block::Figure(create_scatter_figure(&pairs)),
        Block::Figure(create_distance_figure(&groups)),
        Block::Table(create_distance_table(&groups)),
    ];
    let model = context.model;
    let measure_row = |variable| measured.compute_row(variable);
    let figure =
        model.parameters.create_correlation_figure(model.as_view(), &measure_row, predict_row);
    blocks.extend(figure.map(Block::Figure));
    blocks
}

fn select_pairs(pairs: &[Pair], has_distance: impl Fn(usize) -> bool) -> Vec<Pair> {
    pairs.iter().copied().filter(|pair| has_distance(pair.distance)).collect()
}

fn compute_pair_rms(pairs: &[Pair], get_value: fn(&Pair) -> f64) -> f64 {
    compute_rms(pairs.iter().map(get_value))
}

fn describe_residuals(unconstrained_pairs: &[Pair]) -> String {
    if unconstrained_pairs.is_empty() {
        return "Every correlation is constrained, so none is a prediction.".into();
    }
    let text = format!(
        "The correlations that are not constrained have an RMS size of {}, and the model's RMS error is {}.",
        format_number(compute_pair_rms(unconstrained_pairs, |pair| pair.measured)),
        format_number(compute_pair_rms(unconstrained_pairs, Pair::residual))
    );
    let rms_error = compute_pair_rms(unconstrained_pairs, |pair| pair.standardised_error);
    if rms_error.is_nan() {
        return text;
    }
    format!(
        "{text} That is {}. Standard errors assume independent samples, and are too small for an autocorrelated time series.",
        describe_agreement(rms_error, unconstrained_pairs.len())
    )
}

fn create_scatter_figure(pairs: &[Pair]) -> Figure {
    // Five decimals are more than a plot shows, and keep the page small.
    let round = |correlation: f64| (1e5 * correlation).round() / 1e5;
    let select_points = |has_distance: fn(usize) -> bool, max_count: usize| {
        let selected = subsample_evenly(&select_pairs(pairs, has_distance), max_count);
        selected.iter().map(|pair| [round(pair.measured), round(pair.predicted)]).collect()
    };
    let mark = Mark::DensePoints;
    let chart = Chart::new("measured correlation (Pearson r)", "predicted correlation (Pearson r)")
        .with(
            "further apart",
            mark,
            Colour::SkyBlue,
            select_points(|distance| !(1..=2).contains(&distance), 1500),
        )
        .with("two edges apart", mark, Colour::Blue, select_points(|distance| distance == 2, 1000))
        .with(
            "constrained: the edges",
            mark,
            Colour::Orange,
            select_points(|distance| distance == 1, 700),
        )
        .with_diagonal();
    Figure::new(
        "correlations",
        "Predicted against measured correlations",
        "Each point is a pair; of many, an evenly spaced subsample is drawn. Only the edges were fitted, and the rest are predictions.",
        chart,
    )
}

fn create_distance_figure(groups: &[DistanceGroup]) -> Figure {
    let create_series = |get_value: fn(&Pair) -> f64| {
        let connected = groups.iter().filter(|group| group.distance < DISCONNECTED);
        connected
            .map(|group| [group.distance as f64, compute_pair_rms(&group.pairs, get_value)])
            .collect()
    };
    let chart = Chart::new("distance in the network (edges)", "size of correlations (RMS r)")
        .with("predicted", Mark::Line, Colour::Blue, create_series(|pair| pair.predicted))
        .with("measured", Mark::Points, Colour::Black, create_series(|pair| pair.measured))
        .with("their difference", Mark::Dashed, Colour::Orange, create_series(Pair::residual));
    let caption = format!(
        "Distance is the length of the shortest path between two variables; {MAX_DISTANCE} means {MAX_DISTANCE} or more. Measured sizes include sampling noise."
    );
    Figure::new("correlations-by-distance", "Correlations by distance", &caption, chart)
}

fn create_distance_table(groups: &[DistanceGroup]) -> Table {
    let create_row = |DistanceGroup { distance, pairs }: &DistanceGroup| {
        let compute_mean = |get_value: fn(&Pair) -> f64| {
            pairs.iter().map(get_value).sum::<f64>() / pairs.len() as f64
        };
        let label = match *distance {
            DISCONNECTED => "not connected".into(),
            MAX_DISTANCE => format!("{MAX_DISTANCE} or more"),
            distance => distance.to_string(),
        };
        vec![
            Value::Text(label),
            Value::Count(pairs.len()),
            Value::Number(compute_mean(|pair| pair.measured)),
            Value::Number(compute_mean(|pair| pair.predicted)),
            Value::Number(compute_pair_rms(pairs, Pair::residual)),
            Value::Number(compute_pair_rms(pairs, |pair| pair.standardised_error)),
        ]
    };
    let header = [
        "distance",
        "pairs",
        "mean measured",
        "mean predicted",
        "RMS difference",
        "in standard errors",
    ];
    Table::new("Correlations by distance", &header, groups.iter().map(create_row))
}

/// Compares the correlations of each source variable with every other varying variable.
fn compare_pairs(
    context: &ReportContext,
    measured: &MeasuredCorrelations,
    predict_row: &RowFunction,
) -> Vec<Pair> {
    let variable_count = context.variable_count();
    let varying_mask = &measured.varying_mask;
    let network = context.model.as_view();
    let adjacency =
        build_adjacency_lists(variable_count, &network.list_edges(), &network.list_couplings());
    let noise_variance = context.compute_noise_variance();
    let varying: Vec<usize> =
        (0..variable_count).filter(|&variable| varying_mask[variable]).collect();
    let sources = subsample_evenly(&varying, MAX_SOURCE_COUNT);
    let skewnesses = compute_binary_skewnesses(context.data.values());
    let compare_source = |&source: &usize| {
        let distances = compute_distances(&adjacency, source);
        let measured_row = measured.compute_row(source);
        let predicted_row = predict_row(source);
        // A pair of two sources is counted at the lower one.
        let is_counted =
            |&&partner: &&usize| partner > source || sources.binary_search(&partner).is_err();
        let compare_pair = |&partner: &usize| {
            let measured = measured_row[partner];
            let predicted = predicted_row[partner];
            let pair_skewnesses =
                skewnesses.as_ref().map(|values| [values[source], values[partner]]);
            let variance =
                compute_correlation_variance(predicted, pair_skewnesses).max(noise_variance);
            let standardised_error =
                (measured - predicted) * (noise_variance * variance).sqrt().recip();
            Pair { measured, predicted, standardised_error, distance: distances[partner] }
        };
        varying.iter().filter(is_counted).map(compare_pair).collect::<Vec<_>>()
    };
    sources.par_iter().flat_map_iter(compare_source).collect()
}

/// Computes the skewness of each variable, if the data is binary.
fn compute_binary_skewnesses(values: &Values) -> Option<Vec<f64>> {
    let Values::Binary(samples, _) = values else { return None };
    let compute_skewness = |variable: usize| {
        let mean = samples.count_active([variable]) as f64 / samples.samples() as f64;
        (1.0 - 2.0 * mean) / (mean * (1.0 - mean)).sqrt()
    };
    Some((0..samples.variables()).map(compute_skewness).collect())
}

/// Computes T times the variance of a sample correlation whose true value is `r`: Yule's formula
/// for binary variables with these `skewnesses`, and else Pearson's for Gaussians.
fn compute_correlation_variance(r: f64, skewnesses: Option<[f64; 2]>) -> f64 {
    match skewnesses {
        Some([left, right]) => {
            1.0 - r * r + (r + r.powi(3) / 2.0) * left * right
                - 0.75 * r * r * (left.powi(2) + right.powi(2))
        }
        None => (1.0 - r * r).powi(2),
    }
}

/// Computes each variable's distance from `source` by breadth-first search.
fn compute_distances(adjacency: &[Vec<Neighbour>], source: usize) -> Vec<usize> {
    let mut distances = vec![DISCONNECTED; adjacency.len()];
    distances[source] = 0;
    let mut queue = VecDeque::from([source]);
    while let Some(variable) = queue.pop_front() {
        for neighbour in &adjacency[variable] {
            if distances[neighbour.variable] == DISCONNECTED {
                distances[neighbour.variable] = (distances[variable] + 1).min(MAX_DISTANCE);
                queue.push_back(neighbour.variable);
            }
        }
    }
    distances
}
