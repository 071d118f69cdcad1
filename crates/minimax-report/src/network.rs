//! A weighted graph in a circular layout, where labels never overlap each other or the edges.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use kuva::render::render::{Primitive, Scene, TextAnchor};

use crate::colour::Colour;
use crate::layout::FigureLayout;
use crate::primitives::{
    create_circle, create_polyline, create_rotated_text, create_scene, create_text,
};
use crate::table::{Table, Value};
use crate::text::{estimate_max_width, truncate_label};

/// The radius of the circle grows linearly with the node count, up to a maximum.
const BASE_RADIUS: f64 = 200.0;
const RADIUS_PER_NODE: f64 = 1.1;
const MAX_RADIUS: f64 = 340.0;
/// The space between the circle and the border of the figure, in addition to the label width.
const MARGIN: f64 = 20.0;
/// Half of the minimum width of the figure, which the legend needs.
const MIN_HALF_WIDTH: f64 = 250.0;

/// Above this many nodes, the diagram uses [`COMPACT_STYLE`].
const MAX_REGULAR_NODE_COUNT: usize = 60;
const REGULAR_STYLE: DiagramStyle = DiagramStyle { font_size: 13, stroke_width_range: 4.0 };
const COMPACT_STYLE: DiagramStyle = DiagramStyle { font_size: 10, stroke_width_range: 2.6 };
const FONT_SIZE_PER_NODE_RADIUS: f64 = 3.3;
/// The radial distance from a node to its label.
const LABEL_PADDING: f64 = 9.0;
/// The height of the middle of a letter above the baseline, relative to the font size.
const LETTER_CENTRE_RATIO: f64 = 0.35;
/// The rounding tolerance with which the top and bottom nodes count as part of the right half.
const COSINE_TOLERANCE: f64 = 1e-9;

/// The stroke width and the colour intensity of an edge of weight 0.
const MIN_STROKE_WIDTH: f64 = 0.6;
const MIN_INTENSITY: f64 = 0.25;
/// An edge's bundling strength is the fraction by which its control point moves from its midpoint
/// to the centre. It grows linearly with the chord length over the radius, up to a maximum.
const MIN_BUNDLING: f64 = 0.1;
const BUNDLING_SLOPE: f64 = 1.1;
const MAX_BUNDLING: f64 = 0.9;
const CURVE_SEGMENT_COUNT: u32 = 20;

const LEGEND_HEIGHT: f64 = 34.0;
const LEGEND_TOP_PADDING: f64 = 14.0;
const LEGEND_LINE_LENGTH: f64 = 24.0;
/// The position of a legend label, relative to the start of its line.
const LEGEND_LABEL_OFFSET: [f64; 2] = [30.0, 4.0];
const LEGEND_FONT_SIZE: u32 = 12;
const LEGEND_ENTRIES: [LegendEntry; 2] = [
    LegendEntry { x_offset: -235.0, sign: 1.0, sign_symbol: '+' },
    LegendEntry { x_offset: 5.0, sign: -1.0, sign_symbol: '−' },
];

/// The sizes that depend on the node count.
#[derive(Clone, Copy)]
struct DiagramStyle {
    font_size: u32,
    /// The stroke width of the strongest edge, minus [`MIN_STROKE_WIDTH`].
    stroke_width_range: f64,
}

/// A legend entry, which shows an edge of the maximum absolute weight with one sign.
struct LegendEntry {
    /// The start of the entry, relative to the centre of the circle.
    x_offset: f64,
    sign: f64,
    sign_symbol: char,
}

/// An edge of a [`NetworkDiagram`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightedEdge {
    /// The two nodes, as indices into [`NetworkDiagram::node_names`].
    pub endpoints: [usize; 2],
    /// The weight. Its sign sets the hue, and its magnitude the width and colour intensity.
    pub weight: f64,
}

/// A weighted graph with labelled nodes on a circle.
///
/// The CSV data has one row per edge, in descending order of absolute weight.
#[derive(Clone, Debug, PartialEq)]
pub struct NetworkDiagram {
    /// The node labels. Up to [`Self::MAX_NODE_COUNT`] are legible.
    pub node_names: Vec<String>,
    /// The edges. Those with an endpoint out of range or a non-finite weight are skipped.
    pub edges: Vec<WeightedEdge>,
    /// The name of the weights in the legend and the CSV header, such as `partial correlation`.
    pub weight_label: String,
}

impl NetworkDiagram {
    /// The maximum number of nodes whose labels fit around the circle.
    pub const MAX_NODE_COUNT: usize = 160;

    pub(crate) fn compute_layout(&self) -> FigureLayout {
        let edges = self.sort_valid_edges();
        let labels: Vec<String> = self.node_names.iter().map(|name| truncate_label(name)).collect();
        let circle = CircularLayout::new(&labels, &edges);
        let mut scene = create_scene(2.0 * circle.centre, 2.0 * circle.centre + LEGEND_HEIGHT);
        // Stronger edges are drawn later, over the weaker ones.
        scene.elements.extend(edges.iter().rev().map(|edge| circle.create_edge_curve(edge)));
        for (label, &angle) in labels.iter().zip(&circle.node_angles) {
            circle.draw_node(&mut scene, label, angle);
        }
        if !edges.is_empty() {
            circle.draw_legend(&mut scene, &self.weight_label);
        }
        FigureLayout { scene, grids: Vec::new(), data: self.build_data_table(&edges) }
    }

    /// Returns the edges that can be drawn, in descending order of absolute weight.
    fn sort_valid_edges(&self) -> Vec<WeightedEdge> {
        let is_valid = |edge: &WeightedEdge| {
            edge.endpoints.iter().all(|&node| node < self.node_names.len())
                && edge.weight.is_finite()
        };
        let mut edges: Vec<WeightedEdge> = self.edges.iter().copied().filter(is_valid).collect();
        edges.sort_by(|left, right| right.weight.abs().total_cmp(&left.weight.abs()));
        edges
    }

    fn build_data_table(&self, edges: &[WeightedEdge]) -> Table {
        let rows = edges.iter().map(|edge| {
            let [source, target] =
                edge.endpoints.map(|node| Value::Text(self.node_names[node].clone()));
            vec![source, target, Value::Number(edge.weight)]
        });
        Table::new("", &["source", "target", &self.weight_label], rows)
    }
}

/// The geometry and the scales of a diagram.
struct CircularLayout {
    /// Both coordinates of the centre of the circle.
    centre: f64,
    radius: f64,
    /// The angle of each node, in radians clockwise from the positive x axis.
    node_angles: Vec<f64>,
    max_abs_weight: f64,
    style: DiagramStyle,
}

impl CircularLayout {
    /// Lays out one node per label. `edges` must be in descending order of absolute weight.
    fn new(labels: &[String], edges: &[WeightedEdge]) -> Self {
        let node_count = labels.len();
        let style = if node_count > MAX_REGULAR_NODE_COUNT { COMPACT_STYLE } else { REGULAR_STYLE };
        let radius = (BASE_RADIUS + RADIUS_PER_NODE * node_count as f64).min(MAX_RADIUS);
        let centre =
            (radius + MARGIN + estimate_max_width(labels, style.font_size)).max(MIN_HALF_WIDTH);
        let mut node_angles = vec![0.0; node_count];
        for (position, node) in order_nodes(node_count, edges).into_iter().enumerate() {
            node_angles[node] = TAU * position as f64 / node_count as f64 - TAU / 4.0;
        }
        let max_abs_weight =
            edges.first().map_or(1.0, |edge| edge.weight.abs().max(f64::MIN_POSITIVE));
        Self { centre, radius, node_angles, max_abs_weight, style }
    }

    /// Converts polar coordinates about the centre to a position.
    fn to_cartesian(&self, angle: f64, distance: f64) -> [f64; 2] {
        [self.centre + distance * angle.cos(), self.centre + distance * angle.sin()]
    }

    /// Creates a polyline through `points`, whose colour and width show `weight`.
    fn create_weighted_line(
        &self,
        points: impl IntoIterator<Item = [f64; 2]>,
        weight: f64,
    ) -> Primitive {
        let intensity = MIN_INTENSITY + (1.0 - MIN_INTENSITY) * weight.abs() / self.max_abs_weight;
        let stroke_width =
            MIN_STROKE_WIDTH + self.style.stroke_width_range * weight.abs() / self.max_abs_weight;
        create_polyline(points, &Colour::from_sign(weight).to_tinted_hex(intensity), stroke_width)
    }

    /// Creates a quadratic Bézier curve: a small arc between nearby nodes, or a path near the
    /// centre between distant ones.
    fn create_edge_curve(&self, edge: &WeightedEdge) -> Primitive {
        let [start, end] =
            edge.endpoints.map(|node| self.to_cartesian(self.node_angles[node], self.radius));
        let chord_length = (start[0] - end[0]).hypot(start[1] - end[1]);
        let bundling =
            (MIN_BUNDLING + BUNDLING_SLOPE * chord_length / self.radius).min(MAX_BUNDLING);
        let control_point = [0, 1].map(|axis| {
            bundling * self.centre + (1.0 - bundling) * (start[axis] + end[axis]) / 2.0
        });
        let points = (0..=CURVE_SEGMENT_COUNT).map(|step| {
            let t = f64::from(step) / f64::from(CURVE_SEGMENT_COUNT);
            [0, 1].map(|axis| {
                (1.0 - t) * (1.0 - t) * start[axis]
                    + 2.0 * t * (1.0 - t) * control_point[axis]
                    + t * t * end[axis]
            })
        });
        self.create_weighted_line(points, edge.weight)
    }

    /// Draws the node at `angle`, with a radial `label` that is never upside down.
    fn draw_node(&self, scene: &mut Scene, label: &str, angle: f64) {
        let font_size = self.style.font_size;
        scene.add(create_circle(
            self.to_cartesian(angle, self.radius),
            f64::from(font_size) / FONT_SIZE_PER_NODE_RADIUS,
            &Colour::Black.to_hex(),
        ));
        // The baseline is shifted so that the middle of the letters is aligned with the node.
        let baseline_shift = LETTER_CENTRE_RATIO * f64::from(font_size) / self.radius;
        let create_label = |baseline_angle: f64, anchor: TextAnchor, rotation_degrees: f64| {
            let position = self.to_cartesian(baseline_angle, self.radius + LABEL_PADDING);
            create_rotated_text(position, label, font_size, anchor, Some(rotation_degrees))
        };
        scene.add(if angle.cos() >= -COSINE_TOLERANCE {
            create_label(angle + baseline_shift, TextAnchor::Start, angle.to_degrees())
        } else {
            create_label(angle - baseline_shift, TextAnchor::End, angle.to_degrees() - 180.0)
        });
    }

    fn draw_legend(&self, scene: &mut Scene, weight_label: &str) {
        let y = 2.0 * self.centre + LEGEND_TOP_PADDING;
        for LegendEntry { x_offset, sign, sign_symbol } in LEGEND_ENTRIES {
            let x = self.centre + x_offset;
            let points = [[x, y], [x + LEGEND_LINE_LENGTH, y]];
            scene.add(self.create_weighted_line(points, sign * self.max_abs_weight));
            scene.add(create_text(
                [x + LEGEND_LABEL_OFFSET[0], y + LEGEND_LABEL_OFFSET[1]],
                &format!("{weight_label} {sign_symbol}{}", Value::Number(self.max_abs_weight)),
                LEGEND_FONT_SIZE,
                TextAnchor::Start,
            ));
        }
    }
}

/// Orders the nodes around the circle so that clusters are contiguous.
///
/// Each node starts as a sequence of length 1. Each of `edges`, which must be in descending order
/// of absolute weight, concatenates the sequences of its endpoints at the ends nearest to them.
fn order_nodes(node_count: usize, edges: &[WeightedEdge]) -> Vec<usize> {
    let is_in_first_half =
        |sequence: &[usize], node: usize| sequence[..sequence.len() / 2].contains(&node);
    let mut sequences: Vec<Vec<usize>> = (0..node_count).map(|node| vec![node]).collect();
    let mut sequence_indices: Vec<usize> = (0..node_count).collect();
    for &WeightedEdge { endpoints: [source, target], .. } in edges {
        let prefix_index = sequence_indices[source];
        let suffix_index = sequence_indices[target];
        if prefix_index == suffix_index {
            continue;
        }
        let mut suffix = std::mem::take(&mut sequences[suffix_index]);
        let prefix = &mut sequences[prefix_index];
        if is_in_first_half(prefix, source) {
            prefix.reverse();
        }
        if !is_in_first_half(&suffix, target) {
            suffix.reverse();
        }
        for &node in &suffix {
            sequence_indices[node] = prefix_index;
        }
        prefix.append(&mut suffix);
    }
    sequences.sort_by_key(|sequence| Reverse(sequence.len()));
    sequences.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_order_keeps_clusters_contiguous() {
        let edges =
            [[0, 3], [1, 4], [3, 5]].map(|endpoints| WeightedEdge { endpoints, weight: 1.0 });
        assert_eq!(order_nodes(6, &edges), [0, 3, 5, 1, 4, 2]);
    }
}
