//! Figure 4: trees and GSP networks of a large population of neurons.

use minimax_entropy::drawing::{Chart, Colour, Mark, Plate};
use minimax_entropy::{Dataset, FitOptions, Fitted, Graph, Search, Silent, Size, fit};

use super::reproduction::{Finding, NOT_STATED, Reproduction};
use crate::error::Result;
use crate::sources::{DataSources, LoadedData};

/// The approximate number of points that are drawn of each curve.
const CURVE_POINT_COUNT: usize = 200;
const BAR_HALF_WIDTH: f64 = 0.35;

/// One kind of network in the figure.
struct NetworkKind {
    name: &'static str,
    graph: Graph,
    search: Search,
    mark: Mark,
    /// Its colour in the paper.
    colour: Colour,
    /// The paper's information, as a percentage of the independent entropy.
    paper_information_percent: &'static str,
    /// The paper's number of edges, as a percentage of all pairs.
    paper_edge_percent: &'static str,
}

const OPTIMAL_TREE: NetworkKind = NetworkKind {
    name: "optimal tree",
    graph: Graph::Tree,
    search: Search::Greedy,
    mark: Mark::Line,
    colour: Colour::Orange,
    paper_information_percent: "9",
    paper_edge_percent: "0.02",
};
const OPTIMAL_GSP: NetworkKind = NetworkKind {
    name: "optimal GSP",
    graph: Graph::Gsp,
    search: Search::Greedy,
    mark: Mark::Line,
    colour: Colour::Blue,
    paper_information_percent: "11",
    paper_edge_percent: "0.04",
};
const RANDOM_TREE: NetworkKind = NetworkKind {
    name: "random tree",
    search: Search::Random,
    colour: Colour::Green,
    paper_information_percent: "almost none",
    ..OPTIMAL_TREE
};
const RANDOM_GSP: NetworkKind = NetworkKind {
    name: "random GSP",
    search: Search::Random,
    mark: Mark::Dashed,
    colour: Colour::Purple,
    paper_information_percent: "almost none",
    ..OPTIMAL_GSP
};
const NETWORK_KINDS: [NetworkKind; 4] = [OPTIMAL_TREE, OPTIMAL_GSP, RANDOM_TREE, RANDOM_GSP];

impl NetworkKind {
    fn to_options(&self) -> FitOptions {
        FitOptions {
            graph: Some(self.graph),
            search: self.search,
            edges: Size::All,
            ..FitOptions::default()
        }
    }

    /// Fits the network without smoothing, as the paper does.
    fn fit_unsmoothed(&self, data: &Dataset) -> Result<Fitted> {
        Ok(fit(data, &FitOptions { pseudocount: Some(0.0), ..self.to_options() }, &Silent)?)
    }

    /// Measures held-out information. That needs smoothing, because an unsmoothed model gives
    /// probability 0 to patterns that are absent from its training data.
    fn compute_held_out_bits(&self, data: &Dataset) -> Result<f64> {
        let fitted = fit(data, &FitOptions { held_out: true, ..self.to_options() }, &Silent)?;
        Ok(fitted.summary.held_out_information_bits.unwrap_or(f64::NAN))
    }
}

pub(super) fn reproduce_figure(sources: &DataSources) -> Result<Reproduction> {
    let LoadedData { data, description } = sources.load_neurons()?;
    let neuron_count = data.variable_count();
    let mut curve_chart =
        Chart::new("correlations in the model (% of all)", "entropy / independent entropy");
    let mut bar_chart = Chart::new("network", "information (% of independent entropy)")
        .with_categories(NETWORK_KINDS.map(|kind| kind.name));
    let mut findings = Vec::new();
    let mut held_out_points = Vec::new();
    let mut min_relative_entropy = 1.0_f64;
    for (bar_position, kind) in (0..).map(f64::from).zip(NETWORK_KINDS) {
        let fitted = kind.fit_unsmoothed(&data)?;
        let summary = &fitted.summary;
        let independent_bits = summary.independent_entropy_bits;
        curve_chart = curve_chart.with(kind.name, kind.mark, kind.colour, subsample_curve(&fitted));
        min_relative_entropy = min_relative_entropy.min(summary.entropy_bits / independent_bits);

        let information_percent = 100.0 * summary.information_bits / independent_bits;
        let bar = create_bar_outline(bar_position, information_percent);
        bar_chart = bar_chart.with(kind.name, Mark::Bars, kind.colour, bar);
        findings.push(Finding::new(
            format!("{}: % of the independent entropy", kind.name),
            information_percent,
            kind.paper_information_percent,
        ));
        if kind.search == Search::Greedy {
            let held_out_percent = 100.0 * kind.compute_held_out_bits(&data)? / independent_bits;
            held_out_points.push([bar_position, held_out_percent]);
            let edge_percent = to_pair_percent(summary.edge_count, neuron_count);
            findings.extend([
                Finding::new("the same on held-out frames, smoothed", held_out_percent, NOT_STATED),
                Finding::new("its % of all correlations", edge_percent, kind.paper_edge_percent),
            ]);
        }
    }
    for (name, max_edge_count) in
        [("a tree's limit", neuron_count - 1), ("a GSP network's limit", 2 * neuron_count - 3)]
    {
        let edge_percent = to_pair_percent(max_edge_count, neuron_count);
        let line = vec![[edge_percent, min_relative_entropy], [edge_percent, 1.0]];
        curve_chart = curve_chart.with(name, Mark::Dotted, Colour::Black, line);
    }
    bar_chart =
        bar_chart.with("on held-out frames", Mark::Diamonds, Colour::Black, held_out_points);
    Ok(Reproduction {
        title: "Ising models of a large population of neurons",
        data_description: description,
        plate: Plate::default().with("a", "entropy against size", curve_chart).with(
            "b",
            "information of the full networks",
            bar_chart,
        ),
        caption: "The tree is the proven optimum. The GSP network is the paper's greedy one.",
        differences: "The paper's 9% and 11% are means over 45 recordings, and its error bars are \
            their spread. The public file is one recording from the same experiments, so there \
            are no error bars. The held-out values are our addition.",
        findings,
    })
}

/// Converts `edge_count` into a percentage of all pairs of `neuron_count` neurons.
fn to_pair_percent(edge_count: usize, neuron_count: usize) -> f64 {
    200.0 * edge_count as f64 / (neuron_count * (neuron_count - 1)) as f64
}

/// Returns evenly spaced points of the curve of `fitted`, and its last, in the units of panel (a).
fn subsample_curve(fitted: &Fitted) -> Vec<[f64; 2]> {
    let Fitted { curve, summary, .. } = fitted;
    let stride = curve.len().div_ceil(CURVE_POINT_COUNT);
    (curve.iter().step_by(stride).chain(curve.last()))
        .map(|point| {
            let edge_percent = to_pair_percent(point.edge_count, summary.variable_count);
            [edge_percent, point.entropy_bits / summary.independent_entropy_bits]
        })
        .collect()
}

fn create_bar_outline(centre: f64, height: f64) -> Vec<[f64; 2]> {
    let left = centre - BAR_HALF_WIDTH;
    let right = centre + BAR_HALF_WIDTH;
    vec![[left, 0.0], [left, height], [right, height], [right, 0.0]]
}
