//! The report of an embedding: its divergence curve, its features, and the maps of the rows.

use maxent_core::Dataset;
use maxent_core::diagnostic::format::format_count;
use maxent_core::vector::max_abs;
use minimax_report::{
    Block, Chart, Colour, Figure, Mark, Pictures, Report, Section, Shading, Table, Value,
};

use super::map::create_map_blocks;
use super::model::EmbeddingModel;
use super::projection::DataProjection;
use super::summary::EmbedScore;
use crate::diagnostics::{Error, Syntax};
use crate::job::ModelReport;

/// The maximum number of features that a report shows.
const MAX_DISPLAYED_FEATURES: usize = 24;
/// A feature's table lists this many states at each end of its range.
const EXTREME_STATE_COUNT: usize = 6;
/// The lower bound on the scale of a feature's image, which prevents a division by 0.
const MIN_IMAGE_SCALE: f64 = 1e-300;

impl EmbeddingModel {
    /// Creates a report of the model, with the rows of `data` projected onto its features and
    /// coloured by their groups. Options in its warnings are spelled in `syntax`.
    ///
    /// # Errors
    ///
    /// See [`Self::predict`].
    pub fn create_report(&self, data: &Dataset, syntax: &dyn Syntax) -> Result<ModelReport, Error> {
        let DataProjection { rows, score } = self.project_rows(data)?;
        let points: Vec<&[f64]> = rows.iter().map(|row| row.coordinates.as_slice()).collect();
        let feature_blocks = match self.settings.shape {
            Some([_, width]) => vec![Block::Figure(create_feature_figure(self, width))],
            None => create_feature_tables(self),
        };
        let sections = vec![
            Section::new("summary", "Summary", create_summary_blocks(self, &score, syntax)),
            Section::new("features", "Features", feature_blocks),
            Section::new(
                "map",
                "The map",
                create_map_blocks(&self.family, &points, &data.metadata)?,
            ),
        ];
        let title = format!(
            "{} shared by {}",
            format_count(self.feature_count(), "feature"),
            format_count(score.row_count, "distribution")
        );
        Ok(ModelReport { report: Report { title, sections }, warnings: score.warnings })
    }
}

fn create_summary_blocks(
    model: &EmbeddingModel,
    score: &EmbedScore,
    syntax: &dyn Syntax,
) -> Vec<Block> {
    let text = format!(
        "The data is {} over {}. With {}{}, the mean divergence of a row from its model is {} nats. With no features, it was {} nats in the training data.",
        format_count(score.row_count, "distribution"),
        format_count(model.state_names.len(), "state"),
        format_count(model.feature_count(), "feature"),
        if model.settings.has_baseline { " and a shared baseline" } else { "" },
        Value::Number(score.mean_divergence_nats),
        Value::Number(model.curve_nats.first().copied().unwrap_or(f64::NAN)),
    );
    let mut blocks = vec![Block::Text(text)];
    for warning in &score.warnings {
        blocks.push(Block::Warning(format!("{}.", warning.message.render(syntax))));
    }
    blocks.push(Block::Figure(create_curve_figure(&model.curve_nats)));
    blocks
}

fn create_curve_figure(curve_nats: &[f64]) -> Figure {
    let points = curve_nats
        .iter()
        .enumerate()
        .map(|(feature_count, &divergence_nats)| [feature_count as f64, divergence_nats])
        .collect();
    let chart = Chart::new("features (number)", "mean divergence (nats a row)").with(
        "in sample",
        Mark::Line,
        Colour::Blue,
        points,
    );
    Figure::new(
        "divergence-curve",
        "Divergence against the number of features",
        "The features are refitted at each size. All fits except the last are coarse.",
        chart,
    )
}

/// Iterates over the title and the values of each feature that is displayed.
fn iter_displayed_features(model: &EmbeddingModel) -> impl Iterator<Item = (String, &[f64])> {
    let features = model.family.features.iter().map(Vec::as_slice);
    (1..=MAX_DISPLAYED_FEATURES).map(|number| format!("feature {number}")).zip(features)
}

/// Creates a table of the highest and lowest states of each feature.
fn create_feature_tables(model: &EmbeddingModel) -> Vec<Block> {
    let state_names: Vec<&String> =
        model.iter_included_states().map(|state| &model.state_names[state]).collect();
    let mut blocks = Vec::new();
    for (title, values) in iter_displayed_features(model) {
        let mut indices: Vec<usize> = (0..values.len()).collect();
        indices.sort_by(|&left, &right| values[right].total_cmp(&values[left]));
        if indices.len() > 2 * EXTREME_STATE_COUNT {
            indices.drain(EXTREME_STATE_COUNT..indices.len() - EXTREME_STATE_COUNT);
        }
        let rows = indices.into_iter().map(|index| {
            vec![Value::Text(state_names[index].clone()), Value::Number(values[index])]
        });
        let caption = format!("The extremes of {title}");
        blocks.push(Block::Table(Table::new(&caption, &["state", "value"], rows)));
    }
    blocks
}

/// Draws the baseline and the features as images that are `width` pixels wide.
fn create_feature_figure(model: &EmbeddingModel, width: usize) -> Figure {
    let to_image = |values: &[f64]| {
        let scale = max_abs(values).max(MIN_IMAGE_SCALE);
        let pixels = model.expand_to_all_states(values);
        pixels.chunks(width).map(|row| row.iter().map(|value| value / scale).collect()).collect()
    };
    let mut panels = Vec::new();
    if model.settings.has_baseline {
        panels.push(("baseline".into(), to_image(&model.family.baseline)));
    }
    for (title, values) in iter_displayed_features(model) {
        panels.push((title, to_image(values)));
    }
    Figure::new(
        "features",
        "The features",
        "Vermilion is positive and blue is negative. Each image is scaled separately. Excluded states are white.",
        Pictures { shading: Shading::Signed, panels },
    )
}
