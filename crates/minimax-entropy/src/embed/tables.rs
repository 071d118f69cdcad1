//! The tables of an embedding, and the layout of its output directory.

use std::borrow::Cow;

use super::model::EmbeddingModel;
use crate::diagnostics::Error;
use crate::job::{ColumnValues, ModelFile, OutputLayout, Table};

pub(super) const FEATURES_FILE_NAME: &str = "features.csv";
pub(super) const COORDINATES_FILE_NAME: &str = "coordinates.csv";
pub(super) const CURVE_FILE_NAME: &str = "curve.csv";

pub(super) const LAYOUT: OutputLayout = OutputLayout {
    list_possible_files,
    list_saved_files,
    text_columns: &["state", "row", "label"],
};

fn list_possible_files() -> Vec<String> {
    [FEATURES_FILE_NAME, COORDINATES_FILE_NAME, CURVE_FILE_NAME].map(String::from).into()
}

fn list_saved_files(file: &ModelFile) -> Vec<String> {
    if file.family() == EmbeddingModel::FAMILY { list_possible_files() } else { Vec::new() }
}

/// Formats the column name of the coordinate with the zero-based index `feature`.
pub(super) fn format_coordinate_name(feature: usize) -> String {
    format!("coordinate_{}", feature + 1)
}

/// Creates `features.csv`, with a row per state.
pub(super) fn create_feature_table(model: &EmbeddingModel) -> Table<'_> {
    let mut table = Table::default().with_texts("state", &model.state_names);
    table = append_feature_columns(table, model);
    if model.settings.has_baseline {
        let baseline = model.expand_to_all_states(&model.family.baseline);
        table = table.with_numbers("baseline", baseline.into_iter().map(to_finite));
    }
    let is_excluded = (0..model.state_names.len()).map(|state| model.is_excluded_state(state));
    table.with_column("set_aside", ColumnValues::Flags(is_excluded.collect()))
}

/// Creates `coordinates.csv`, with a row per training row. `labels` may be empty.
pub(super) fn create_coordinate_table<'a>(
    model: &'a EmbeddingModel,
    labels: &'a [String],
    divergences_nats: &[f64],
) -> Result<Table<'a>, Error> {
    let volume_elements = model.family.compute_volume_elements(&model.list_points())?;
    let row_names = (0..model.coordinates.len())
        .map(|row| model.row_names.get(row).map_or_else(|| row.to_string().into(), Cow::from));
    let mut table = Table::default().with_texts("row", row_names);
    if !labels.is_empty() {
        table = table.with_texts("label", labels);
    }
    Ok(append_coordinate_columns(table, model)
        .with_numbers("divergence_nats", divergences_nats.iter().copied().map(to_finite))
        .with_numbers("volume_element", volume_elements.into_iter().map(to_finite)))
}

/// Creates `curve.csv`, with a row per number of features.
pub(super) fn create_curve_table(model: &EmbeddingModel) -> Table<'static> {
    Table::default()
        .with_counts("features", 0..model.curve_nats.len())
        .with_numbers("mean_divergence_nats", model.curve_nats.iter().copied().map(to_finite))
}

/// Appends a column per feature, with a row per state. Excluded states have 0.
pub(super) fn append_feature_columns<'a>(
    mut table: Table<'a>,
    model: &EmbeddingModel,
) -> Table<'a> {
    for (feature, number) in model.family.features.iter().zip(1..) {
        let values = model.expand_to_all_states(feature);
        table = table.with_numbers(format!("feature_{number}"), values.into_iter().map(to_finite));
    }
    table
}

/// Appends a column per coordinate, with a row per training row.
pub(super) fn append_coordinate_columns<'a>(
    mut table: Table<'a>,
    model: &EmbeddingModel,
) -> Table<'a> {
    for feature in 0..model.feature_count() {
        let values = model.coordinates.iter().map(|point| to_finite(point[feature]));
        table = table.with_numbers(format_coordinate_name(feature), values);
    }
    table
}

fn to_finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}
