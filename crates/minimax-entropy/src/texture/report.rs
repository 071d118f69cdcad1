//! The report of a texture: a sample of each step, and each filter's histogram and potential.

use maxent_core::Monitor;
use maxent_core::diagnostic::format::format_count;
use maxent_texture::{Filter, Image, Term};
use minimax_io::GreyImage;
use minimax_report::{
    Block, Chart, Colour, Figure, Mark, Pictures, Report, Section, Shading, Table, Value,
};

use super::model::{TextureModel, TextureStep};
use super::warnings::TextureWarning;
use crate::diagnostics::{Error, Syntax};
use crate::job::ModelReport;

/// The side of each displayed image, in pixels.
const DISPLAY_SIDE: usize = 128;
/// The side of the sample whose histograms are plotted, in pixels.
const EVALUATION_SIDE: usize = 384;
/// An image with a histogram distance above this value is not the training image.
const SAME_IMAGE_TOLERANCE: f64 = 1e-9;
const RESPONSE_AXIS_LABEL: &str = "response (levels × weight)";

/// One term of the model, with its bin frequencies in the given image and in a sample.
struct TermComparison<'a> {
    term: &'a Term,
    image_frequencies: Vec<f64>,
    sample_frequencies: Vec<f64>,
}

impl TextureModel {
    /// Creates a report that compares `image`, usually the training image, with a sample from
    /// `seed`. Options in its warnings are spelled in `syntax`.
    ///
    /// # Errors
    ///
    /// Fails if `image` is constant, or with [`Error::Interrupted`] if `monitor` cancels.
    pub fn create_report(
        &self,
        image: &GreyImage,
        seed: u64,
        monitor: &dyn Monitor,
        syntax: &dyn Syntax,
    ) -> Result<ModelReport, Error> {
        let target = Image::quantise_greys(image.width, &image.pixels, self.settings.levels)?.image;
        let sample = self.texture.sample(EVALUATION_SIDE, seed, monitor)?;
        let step_images = self.sample_all_steps(DISPLAY_SIDE, monitor)?;
        let comparisons: Vec<TermComparison> = self
            .texture
            .terms
            .iter()
            .map(|term| TermComparison {
                term,
                image_frequencies: term.histogram.compute_frequencies(&target),
                sample_frequencies: term.histogram.compute_frequencies(&sample),
            })
            .collect();

        let mut warnings = [image.warnings.clone(), self.collect_warnings()].concat();
        if comparisons.iter().any(TermComparison::is_different_image) {
            warnings.push(TextureWarning::DifferentImage.into());
        }
        let filter_count_text = format_count(comparisons.len(), "filter");
        let mut summary_blocks = vec![Block::Text(format!(
            "The image is {} × {} pixels, in {} grey levels. The model has {filter_count_text}. A distance is the total variation between a filter's histogram in the model's target and in a new sample: 0 if they are equal, and 1 if they are disjoint.",
            target.width(),
            target.height(),
            self.texture.level_count,
        ))];
        for warning in &warnings {
            summary_blocks.push(Block::Warning(format!("{}.", warning.message.render(syntax))));
        }
        summary_blocks.push(Block::Table(create_distance_table(&comparisons)));
        summary_blocks.push(Block::Figure(create_curve_figure(&self.steps)));

        let step_figure = create_step_figure(image, &step_images);
        let mut sections = vec![
            Section::new("summary", "Summary", summary_blocks),
            Section::new("steps", "Steps", vec![Block::Figure(step_figure)]),
        ];
        if !comparisons.is_empty() {
            sections.push(Section::new("filters", "Filters", create_filter_blocks(&comparisons)));
        }
        let title = format!("A texture of {filter_count_text}");
        Ok(ModelReport { report: Report { title, sections }, warnings })
    }
}

impl TermComparison<'_> {
    fn is_different_image(&self) -> bool {
        self.term.histogram.compute_distance(&self.image_frequencies) > SAME_IMAGE_TOLERANCE
    }

    /// Pairs each of the per-bin `values` with the centre of its bin.
    fn to_points(&self, values: &[f64]) -> Vec<[f64; 2]> {
        let edges = &self.term.histogram.edges;
        values
            .iter()
            .enumerate()
            .map(|(bin, &value)| [compute_bin_centre(edges, bin), value])
            .collect()
    }

    fn create_histogram_figure(&self, step: usize) -> Figure {
        let chart = Chart::new(RESPONSE_AXIS_LABEL, "fraction of pixels")
            .with_log_y(true)
            .with("the image", Mark::Points, Colour::Black, self.to_points(&self.image_frequencies))
            .with(
                "a fresh sample",
                Mark::Line,
                Colour::Blue,
                self.to_points(&self.sample_frequencies),
            );
        Figure::new(
            &format!("histogram-{step}"),
            &format!("Histogram of {}", self.term.histogram.filter.name),
            "Bin widths increase with the distance from the median.",
            chart,
        )
    }

    fn create_potential_figure(&self, step: usize) -> Figure {
        let points = self.to_points(&self.term.potentials);
        let chart = Chart::new(RESPONSE_AXIS_LABEL, "potential (nats)").with(
            "potential",
            Mark::Line,
            Colour::Vermilion,
            points,
        );
        Figure::new(
            &format!("potential-{step}"),
            &format!("Potential of {}", self.term.histogram.filter.name),
            "The contribution of one response to ln P.",
            chart,
        )
    }
}

/// Computes the midpoint of the responses in `bin`. An unbounded bin uses its innermost response.
fn compute_bin_centre(edges: &[i32], bin: usize) -> f64 {
    let lower_edge = bin.checked_sub(1).and_then(|index| edges.get(index));
    let min_response = lower_edge.map(|&edge| f64::from(edge));
    let max_response = edges.get(bin).map(|&edge| f64::from(edge) - 1.0);
    match (min_response, max_response) {
        (Some(min_response), Some(max_response)) => (min_response + max_response) / 2.0,
        _ => min_response.or(max_response).unwrap_or(0.0),
    }
}

fn create_distance_table(comparisons: &[TermComparison]) -> Table {
    let rows = comparisons.iter().zip(1..).map(|(comparison, step)| {
        let histogram = &comparison.term.histogram;
        vec![
            Value::Count(step),
            Value::Text(histogram.filter.name.clone()),
            Value::Count(histogram.filter.count_taps()),
            Value::Number(histogram.compute_distance(&comparison.sample_frequencies)),
        ]
    });
    Table::new(
        "The filters, in order of selection",
        &["step", "filter", "weights", "distance"],
        rows,
    )
}

fn create_curve_figure(steps: &[TextureStep]) -> Figure {
    let points = steps
        .iter()
        .enumerate()
        .map(|(filter_count, step)| [filter_count as f64, step.bank_distance])
        .collect();
    let chart = Chart::new("filters (number)", "mean distance (total variation)").with(
        "whole bank",
        Mark::Line,
        Colour::Blue,
        points,
    );
    Figure::new(
        "distance-curve",
        "Histogram distance against the number of filters",
        "The mean is over every filter of the bank, selected or not.",
        chart,
    )
}

fn create_step_figure(image: &GreyImage, step_images: &[GreyImage]) -> Figure {
    let mut panels = vec![("the image".into(), crop_centre(image))];
    for (step, step_image) in step_images.iter().enumerate() {
        panels.push((format_count(step, "filter"), crop_centre(step_image)));
    }
    Figure::new(
        "steps",
        "The image, and a sample at each step",
        "All images have the same scale, and the samples start from the same noise.",
        Pictures { shading: Shading::Grey, panels },
    )
}

/// Creates the figure of all filters' weights, then each filter's histogram and potential.
fn create_filter_blocks(comparisons: &[TermComparison]) -> Vec<Block> {
    let panels = comparisons
        .iter()
        .map(|comparison| &comparison.term.histogram.filter)
        .map(|filter| (filter.name.clone(), normalise_weights(filter)))
        .collect();
    let mut blocks = vec![Block::Figure(Figure::new(
        "filters",
        "The selected filters",
        "Each cell is one pixel. Vermilion weights are positive, and blue weights are negative.",
        Pictures { shading: Shading::Signed, panels },
    ))];
    for (comparison, step) in comparisons.iter().zip(1..) {
        blocks.push(Block::Figure(comparison.create_histogram_figure(step)));
        blocks.push(Block::Figure(comparison.create_potential_figure(step)));
    }
    blocks
}

/// Returns the rows of the central [`DISPLAY_SIDE`] square of `image`, scaled to [0, 1].
fn crop_centre(image: &GreyImage) -> Vec<Vec<f64>> {
    let left_margin = image.width.saturating_sub(DISPLAY_SIDE) / 2;
    let top_margin = image.height().saturating_sub(DISPLAY_SIDE) / 2;
    let crop_row = |row: &[u16]| {
        let pixels = row[left_margin..].iter().take(DISPLAY_SIDE);
        pixels.map(|&grey| f64::from(grey) / f64::from(u16::MAX)).collect()
    };
    image.pixels.chunks(image.width).skip(top_margin).take(DISPLAY_SIDE).map(crop_row).collect()
}

/// Returns the rows of the weights of `filter`, scaled to [-1, 1].
fn normalise_weights(filter: &Filter) -> Vec<Vec<f64>> {
    let max_magnitude =
        f64::from(filter.iter_taps().map(|tap| tap.weight.abs()).max().unwrap_or(1));
    let normalise_row =
        |row: &[i8]| row.iter().map(|&weight| f64::from(weight) / max_magnitude).collect();
    filter.weights.chunks(filter.width).map(normalise_row).collect()
}
