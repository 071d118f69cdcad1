//! The report's scatter plots of the rows, coloured by label and by volume element.

use std::cmp::Reverse;

use maxent_core::SampleMetadata;
use maxent_embed::Family;
use minimax_report::{Block, Chart, Colour, Figure, Mark, Value};
use minimax_select::find_group_ranges;

use crate::diagnostics::Error;

/// Rows are subsampled so that a map has about this many points at most.
const MAX_PLOTTED_ROWS: usize = 4000;
/// Numeric labels with more distinct values than this are grouped by quantile.
const MAX_CATEGORY_COUNT: usize = 12;
/// The maximum length of a label in the legend, in characters.
const MAX_LABEL_LENGTH: usize = 28;
/// The geodesic's endpoints are at the quantiles 1/n and 1 − 1/n of a coordinate, for this n.
const ENDPOINT_QUANTILE_DIVISOR: usize = 20;
const CATEGORY_COLOURS: [Colour; 6] = [
    Colour::Blue,
    Colour::Orange,
    Colour::Green,
    Colour::Vermilion,
    Colour::SkyBlue,
    Colour::Black,
];
/// One colour per quantile group, in ascending order.
const QUANTILE_COLOURS: [Colour; 5] =
    [Colour::Blue, Colour::SkyBlue, Colour::Grey, Colour::Orange, Colour::Vermilion];

/// The rows of one series of a map.
struct RowGroup {
    name: String,
    colour: Colour,
    rows: Vec<usize>,
}

/// The coordinates of one or more rows, for plotting. Each has at least one value.
struct RowMap<'a> {
    points: &'a [&'a [f64]],
}

impl RowMap<'_> {
    /// Returns whether there is a second coordinate. Without one, y is the row index.
    fn is_planar(&self) -> bool {
        self.points[0].len() > 1
    }

    /// Returns the interval between the plotted rows of a group.
    fn compute_stride(&self) -> usize {
        self.points.len().div_ceil(MAX_PLOTTED_ROWS)
    }

    fn get_position(&self, row: usize) -> [f64; 2] {
        let point = self.points[row];
        [point[0], point.get(1).copied().unwrap_or(row as f64)]
    }

    fn create_chart(&self, groups: &[RowGroup]) -> Chart {
        let y_label = if self.is_planar() { "coordinate 2" } else { "row (number)" };
        let mut chart = Chart::new("coordinate 1", y_label);
        for group in groups {
            let rows = group.rows.iter().step_by(self.compute_stride());
            let positions = rows.map(|&row| self.get_position(row)).collect();
            chart = chart.with(&group.name, Mark::DensePoints, group.colour, positions);
        }
        chart
    }

    /// Selects two rows that are far apart in the second coordinate, or in the only one.
    fn select_endpoints(&self) -> [usize; 2] {
        let axis = usize::from(self.is_planar());
        let values: Vec<f64> = self.points.iter().map(|point| point[axis]).collect();
        let sorted_rows = argsort_values(&values);
        let tail_count = sorted_rows.len() / ENDPOINT_QUANTILE_DIVISOR;
        [sorted_rows[tail_count], sorted_rows[sorted_rows.len() - 1 - tail_count]]
    }
}

/// Creates both maps of `points`, which are coordinates in `family` of the rows of `metadata`.
pub(super) fn create_map_blocks(
    family: &Family,
    points: &[&[f64]],
    metadata: &SampleMetadata,
) -> Result<Vec<Block>, Error> {
    let map = RowMap { points };
    Ok(vec![
        Block::Figure(create_label_figure(&map, metadata)),
        Block::Figure(create_geometry_figure(&map, family, &metadata.row_names)?),
    ])
}

fn create_label_figure(map: &RowMap, metadata: &SampleMetadata) -> Figure {
    let groups = if metadata.has_groups() {
        group_by_label(&metadata.groups)
    } else {
        let rows = (0..map.points.len()).collect();
        vec![RowGroup { name: "rows".into(), colour: Colour::Blue, rows }]
    };
    let mut caption = String::from("Each row is plotted at the multipliers of the first features.");
    let stride = map.compute_stride();
    if stride > 1 {
        caption += &format!(" One row in {stride} is shown.");
    }
    Figure::new("map", "The rows", &caption, map.create_chart(&groups))
}

fn create_geometry_figure(
    map: &RowMap,
    family: &Family,
    row_names: &[String],
) -> Result<Figure, Error> {
    let endpoints = map.select_endpoints();
    let [from, to] = endpoints.map(|row| map.points[row]);
    let geodesic = family.geodesic(from, to)?;
    let volume_elements = family.compute_volume_elements(map.points)?;
    let mut chart = map.create_chart(&group_by_quantile(&volume_elements));
    if map.is_planar() {
        let straight_line = endpoints.map(|row| map.get_position(row)).into();
        let path = geodesic.points.iter().map(|point| [point.coordinates[0], point.coordinates[1]]);
        chart = chart.with("straight line", Mark::Dashed, Colour::Green, straight_line).with(
            "geodesic",
            Mark::Line,
            Colour::Black,
            path.collect(),
        );
    }
    let [from_name, to_name] =
        endpoints.map(|row| row_names.get(row).cloned().unwrap_or_else(|| row.to_string()));
    let caption = format!(
        "Colour gives √det g of the Fisher–Rao metric g: where it is large, the distribution is sensitive to the coordinates. The geodesic from row {from_name} to row {to_name} has length {}, and the straight line {}.",
        Value::Number(geodesic.length),
        Value::Number(geodesic.straight_length),
    );
    Ok(Figure::new("geometry", "The volume element and a geodesic", &caption, chart))
}

/// Groups rows by their most frequent `labels`, with one group for all others. Numeric labels with
/// many distinct values are grouped by quantile instead.
fn group_by_label(labels: &[String]) -> Vec<RowGroup> {
    let mut rows_by_label: Vec<Vec<usize>> = find_group_ranges(labels)
        .into_iter()
        .map(|ranges| ranges.into_iter().flatten().collect())
        .collect();
    if rows_by_label.len() > MAX_CATEGORY_COUNT
        && let Ok(values) =
            labels.iter().map(|label| label.parse()).collect::<Result<Vec<f64>, _>>()
    {
        return group_by_quantile(&values);
    }
    rows_by_label.sort_by_key(|rows| Reverse(rows.len()));
    let remaining_rows =
        rows_by_label.split_off(CATEGORY_COLOURS.len().min(rows_by_label.len())).concat();
    let mut groups = Vec::new();
    for (rows, colour) in rows_by_label.into_iter().zip(CATEGORY_COLOURS) {
        let name = labels[rows[0]].chars().take(MAX_LABEL_LENGTH).collect();
        groups.push(RowGroup { name, colour, rows });
    }
    groups.push(RowGroup { name: "the others".into(), colour: Colour::Grey, rows: remaining_rows });
    groups
}

/// Splits rows into groups of equal size, in ascending order of their non-empty `values`.
fn group_by_quantile(values: &[f64]) -> Vec<RowGroup> {
    let group_size = values.len().div_ceil(QUANTILE_COLOURS.len());
    let mut groups = Vec::new();
    for (rows, colour) in argsort_values(values).chunks(group_size).zip(QUANTILE_COLOURS) {
        let min_value = Value::Number(values[rows[0]]);
        let max_value = Value::Number(values[rows[rows.len() - 1]]);
        groups.push(RowGroup {
            name: format!("{min_value} to {max_value}"),
            colour,
            rows: rows.into(),
        });
    }
    groups
}

/// Returns the indices of `values` in ascending order of value. The sort is stable.
fn argsort_values(values: &[f64]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..values.len()).collect();
    indices.sort_by(|&left, &right| values[left].total_cmp(&values[right]));
    indices
}
