//! The section on the network: a diagram, its degrees and weights, its strongest edges and its
//! hubs.

use std::collections::BinaryHeap;

use maxent_core::{Neighbour, build_adjacency_lists};
use minimax_report::{
    Block, Chart, Colour, Figure, Mark, NetworkDiagram, Section, Table, Value, WeightedEdge,
};
use ordered_float::OrderedFloat;

use super::format::format_number;
use super::histogram::{create_histogram, list_bar_corners};
use super::ranking::{EdgeRanking, LISTED_ROW_COUNT};
use crate::network::model::Model;

/// The maximum number of edges in the diagram, in all and for each node.
const MAX_DRAWN_EDGES: usize = 350;
const MAX_DRAWN_EDGES_PER_NODE: usize = 4;
/// The number of nodes in the diagram of a network that is too large to draw whole.
const SUBNETWORK_NODE_COUNT: usize = 100;

pub(super) fn create_section(model: &Model, ranking: &EdgeRanking) -> Section {
    let blocks = if model.edges.is_empty() {
        vec![Block::Omitted("the model has no edges.".into())]
    } else {
        create_blocks(model, ranking)
    };
    Section::new("network", "The network", blocks)
}

fn create_blocks(model: &Model, ranking: &EdgeRanking) -> Vec<Block> {
    let weight_name = &ranking.weight_name;
    let edges = model.as_view().list_edges();
    let adjacency = build_adjacency_lists(model.variables.len(), &edges, &ranking.weights);
    let degrees: Vec<usize> = adjacency.iter().map(Vec::len).collect();
    let sum_weights = |variable: usize| {
        adjacency[variable].iter().map(|neighbour| neighbour.weight.abs()).sum::<f64>()
    };
    let mut hubs: Vec<usize> =
        (0..degrees.len()).filter(|&variable| degrees[variable] > 0).collect();
    hubs.sort_by(|&left, &right| {
        degrees[right].cmp(&degrees[left]).then(sum_weights(right).total_cmp(&sum_weights(left)))
    });

    let get_name = |variable: usize| Value::Text(model.variables[variable].name.clone());
    let edge_rows = ranking.order.iter().take(LISTED_ROW_COUNT).map(|&index| {
        let edge = model.edges[index];
        vec![get_name(edge.i), get_name(edge.j), Value::Number(ranking.weights[index])]
    });
    let hub_rows = hubs.iter().take(LISTED_ROW_COUNT).map(|&hub| {
        vec![get_name(hub), Value::Count(degrees[hub]), Value::Number(sum_weights(hub))]
    });
    let hub_header = ["variable", "edges", &format!("sum of absolute {weight_name}s")];
    vec![
        Block::Text(describe_structure(model, ranking, &degrees)),
        Block::Figure(create_diagram(model, ranking)),
        Block::Figure(Figure::new(
            "degrees",
            "Degrees",
            "How many variables have each number of edges.",
            create_degree_chart(&degrees),
        )),
        Block::Figure(Figure::new(
            "couplings",
            "Edge weights",
            &format!("The distribution of the {weight_name} over the edges."),
            create_histogram(&ranking.weights, None, &ranking.weight_label, "edges (number)"),
        )),
        Block::Table(Table::new(
            "The strongest edges",
            &["variable", "variable", weight_name],
            edge_rows,
        )),
        Block::Table(Table::new("The hubs", &hub_header, hub_rows)),
    ]
}

fn describe_structure(model: &Model, ranking: &EdgeRanking, degrees: &[usize]) -> String {
    let edge_count = ranking.weights.len() as f64;
    let positive_count = ranking.weights.iter().filter(|&&weight| weight > 0.0).count();
    let mut text = format!(
        "A variable has {} edges on average, and at most {}. Of the {}s, {}% are positive.",
        format_number(2.0 * edge_count / degrees.len() as f64),
        degrees.iter().max().unwrap_or(&0),
        ranking.weight_name,
        format_number(100.0 * positive_count as f64 / edge_count),
    );
    let isolated_count = degrees.iter().filter(|&&degree| degree == 0).count();
    if isolated_count > 0 {
        text += &format!(" Variables with no edge: {isolated_count}.");
    }
    if ranking.is_weighted_by_covariance {
        text +=
            " The strongest edges are those with the largest product of coupling and covariance.";
    }
    if !model.products.is_empty() {
        text += &format!(
            " The model's {} higher-order products are not shown here.",
            model.products.len()
        );
    }
    text
}

fn create_diagram(model: &Model, ranking: &EdgeRanking) -> Figure {
    let variable_count = model.variables.len();
    let mut caption = String::new();
    let nodes: Vec<usize> = if variable_count <= NetworkDiagram::MAX_NODE_COUNT {
        (0..variable_count).collect()
    } else {
        let nodes = select_subnetwork(model, ranking);
        caption = format!(
            "The {} variables most strongly connected to the strongest edge, of {variable_count}. ",
            nodes.len()
        );
        nodes
    };
    let to_drawn_edge = |&index: &usize| {
        let edge = model.edges[index];
        let endpoints = [nodes.binary_search(&edge.i).ok()?, nodes.binary_search(&edge.j).ok()?];
        Some(WeightedEdge { endpoints, weight: ranking.weights[index] })
    };
    let mut edges: Vec<WeightedEdge> = ranking.order.iter().filter_map(to_drawn_edge).collect();
    let max_edges = MAX_DRAWN_EDGES.min(MAX_DRAWN_EDGES_PER_NODE * nodes.len());
    if edges.len() > max_edges {
        caption += &format!("Of {} edges, the strongest {max_edges} are drawn. ", edges.len());
        edges.truncate(max_edges);
    }
    caption +=
        "Width and depth of colour show an edge's size. Strongly connected variables are adjacent.";
    let diagram = NetworkDiagram {
        node_names: nodes.iter().map(|&node| model.variables[node].name.clone()).collect(),
        edges,
        weight_label: ranking.weight_name.clone(),
    };
    Figure::new("network", "The network", &caption, diagram)
}

/// Selects the nodes of a large network's diagram, in increasing order, by best-first search from
/// the strongest edge.
fn select_subnetwork(model: &Model, ranking: &EdgeRanking) -> Vec<usize> {
    let edges = model.as_view().list_edges();
    let adjacency = build_adjacency_lists(model.variables.len(), &edges, &ranking.strengths);
    let mut start_nodes = ranking.order.iter().map(|&index| model.edges[index].i);
    let mut frontier = BinaryHeap::new();
    let mut nodes = Vec::new();
    while nodes.len() < SUBNETWORK_NODE_COUNT
        && let Some(node) = frontier.pop().map(|(_, node)| node).or_else(|| start_nodes.next())
    {
        if !nodes.contains(&node) {
            nodes.push(node);
            let to_entry =
                |neighbour: &Neighbour| (OrderedFloat(neighbour.weight), neighbour.variable);
            frontier.extend(adjacency[node].iter().map(to_entry));
        }
    }
    nodes.sort_unstable();
    nodes
}

/// Plots the degree distribution: as bars, or for a large network as points on logarithmic axes.
fn create_degree_chart(degrees: &[usize]) -> Chart {
    let mut counts = vec![0.0; degrees.iter().max().unwrap_or(&0) + 1];
    for &degree in degrees {
        counts[degree] += 1.0;
    }
    let chart = Chart::new("degree (edges)", "variables (number)");
    if degrees.len() > 500 {
        let points =
            counts.iter().enumerate().map(|(degree, &count)| [degree as f64, count]).collect();
        let chart = chart.with_log_x(counts.len() > 50).with_log_y(true);
        return chart.with("variables", Mark::Points, Colour::Blue, points);
    }
    let min_degree = counts.iter().position(|&count| count > 0.0).unwrap_or(0);
    let corners = list_bar_corners(&counts[min_degree..], min_degree as f64 - 0.5, 1.0);
    chart.with("variables", Mark::Bars, Colour::Blue, corners)
}
