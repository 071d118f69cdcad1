//! Figure 6: two features shared by images of sixes and nines.

use minimax_entropy::diagnostics::FieldSyntax;
use minimax_entropy::drawing::{Block, Drawing, Pictures, Plate, Report, Shading};
use minimax_entropy::{Dataset, EmbedOptions, Embedded, EmbeddingModel, Silent, embed};

use super::reproduction::{Finding, NOT_STATED, Reproduction};
use crate::error::Result;
use crate::sources::{DataSources, LoadedData};
use crate::synthetic::{DIGIT_LABELS, DIGIT_SIDE, MAX_INTENSITY};

/// The number of geodesics that are measured, each from a six to a nine.
const GEODESIC_COUNT: usize = 20;
/// The number of images along each side of the grid of examples.
const GRID_SIDE: usize = 4;
const EXAMPLES_PER_DIGIT: usize = GRID_SIDE * GRID_SIDE / 2;

pub(super) fn reproduce_figure(sources: &DataSources) -> Result<Reproduction> {
    let LoadedData { data, description } = sources.load_digits()?;
    let options = EmbedOptions { shape: Some([DIGIT_SIDE; 2]), ..EmbedOptions::default() };
    let embedded = embed(&data, &options, &Silent)?;
    let Embedded { model, summary, labels, .. } = &embedded;
    let report = model.create_report(&data, &FieldSyntax)?.report;
    let rows_by_digit: [Vec<usize>; 2] =
        DIGIT_LABELS.map(|digit| (0..labels.len()).filter(|&row| labels[row] == digit).collect());
    let [six_count, nine_count] = rows_by_digit.each_ref().map(Vec::len);
    if six_count.min(nine_count) < GEODESIC_COUNT {
        let message = format!(
            "the table has {six_count} sixes and {nine_count} nines, but needs {GEODESIC_COUNT} of each"
        );
        return Err(message.into());
    }
    Ok(Reproduction {
        title: "features shared by handwritten digits",
        data_description: description,
        plate: Plate::default()
            .with("a", "the images", draw_examples(&data, &rows_by_digit))
            .with("b", "the two optimal features", find_drawing(&report, "features")?)
            .start_row()
            .with("c", "the map, by Fisher–Rao volume element", find_drawing(&report, "geometry")?)
            .with("d", "the same map, by digit", find_drawing(&report, "map")?),
        caption: "A feature is vermilion where it is positive, and blue where it is negative. \
            Each image is a point at its two multipliers.",
        differences: "The paper does not say which images it used; the public table has 1,000. \
            Features are determined only up to a linear map, so ours may be rotated or reflected. \
            Panel (d) is our addition.",
        findings: vec![
            Finding::new(
                "mean divergence with no features, in nats",
                summary.baseline_divergence_nats,
                NOT_STATED,
            ),
            Finding::new("with two", summary.mean_divergence_nats, "a large compression"),
            Finding::new(
                "fraction of images whose nearest neighbour is the same digit",
                compute_nearest_neighbour_accuracy(&embedded),
                "the features capture the structure",
            ),
            Finding::new(
                "geodesic over straight length, from six to nine",
                compute_mean_length_ratio(model, &rows_by_digit)?,
                "the two paths differ",
            ),
        ],
    })
}

/// Draws the first images of each digit in one grid.
fn draw_examples(data: &Dataset, rows_by_digit: &[Vec<usize>; 2]) -> Pictures {
    let intensities = data.values().to_real();
    let compute_grey = |x: usize, y: usize| {
        let cell_index = y / DIGIT_SIDE * GRID_SIDE + x / DIGIT_SIDE;
        let row = rows_by_digit[cell_index / EXAMPLES_PER_DIGIT][cell_index % EXAMPLES_PER_DIGIT];
        let pixel = y % DIGIT_SIDE * DIGIT_SIDE + x % DIGIT_SIDE;
        1.0 - intensities.row(pixel)[row] / MAX_INTENSITY
    };
    let side = GRID_SIDE * DIGIT_SIDE;
    let pixel_rows = (0..side).map(|y| (0..side).map(|x| compute_grey(x, y)).collect()).collect();
    Pictures { shading: Shading::Grey, panels: vec![("sixteen of them".into(), pixel_rows)] }
}

fn find_drawing(report: &Report, figure_name: &str) -> Result<Drawing> {
    for block in report.sections.iter().flat_map(|section| &section.blocks) {
        if let Block::Figure(figure) = block
            && figure.name == figure_name
        {
            return Ok(figure.drawing.clone());
        }
    }
    Err(format!("the report has no figure `{figure_name}`").into())
}

/// Computes the fraction of images whose nearest neighbour in the embedding has the same label.
fn compute_nearest_neighbour_accuracy(embedded: &Embedded) -> f64 {
    let points = &embedded.model.coordinates;
    let is_correct = |&row: &usize| {
        let compute_distance = |&candidate: &usize| {
            (points[row][0] - points[candidate][0]).hypot(points[row][1] - points[candidate][1])
        };
        (0..points.len())
            .filter(|&candidate| candidate != row)
            .min_by(|left, right| compute_distance(left).total_cmp(&compute_distance(right)))
            .is_some_and(|nearest| embedded.labels[nearest] == embedded.labels[row])
    };
    (0..points.len()).filter(is_correct).count() as f64 / points.len() as f64
}

/// Computes the mean ratio of the geodesic's length to the straight line's, from a six to a nine.
fn compute_mean_length_ratio(
    model: &EmbeddingModel,
    [six_rows, nine_rows]: &[Vec<usize>; 2],
) -> Result<f64> {
    let mut mean_ratio = 0.0;
    for (six_row, nine_row) in six_rows.iter().zip(nine_rows).take(GEODESIC_COUNT) {
        let geodesic = model.geodesic([&six_row.to_string(), &nine_row.to_string()])?;
        mean_ratio += geodesic.length / geodesic.straight_length / GEODESIC_COUNT as f64;
    }
    Ok(mean_ratio)
}
