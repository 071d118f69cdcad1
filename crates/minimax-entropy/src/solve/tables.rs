//! The CSV files of a result.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::curve::StatePoint;
use super::model::StateModel;
use crate::job::{ModelFile, OutputLayout, Table};

pub(super) const STATES_FILE_NAME: &str = "states.csv";
pub(super) const FEATURES_FILE_NAME: &str = "features.csv";
pub(super) const CURVE_FILE_NAME: &str = "curve.csv";
/// Written only for tuned features.
pub(super) const WEIGHTS_FILE_NAME: &str = "weights.csv";

/// The files that the job writes.
pub(super) const LAYOUT: OutputLayout = OutputLayout {
    list_possible_files: || list_file_names(true),
    list_saved_files,
    text_columns: &["state", "name", "feature", "column"],
};

/// The key of a model file that determines whether [`WEIGHTS_FILE_NAME`] was saved with it.
#[derive(Deserialize)]
struct TunedColumns {
    columns: Vec<IgnoredAny>,
}

fn list_file_names(has_weights: bool) -> Vec<String> {
    let mut file_names = vec![STATES_FILE_NAME, FEATURES_FILE_NAME, CURVE_FILE_NAME];
    if has_weights {
        file_names.push(WEIGHTS_FILE_NAME);
    }
    file_names.into_iter().map(String::from).collect()
}

fn list_saved_files(file: &ModelFile) -> Vec<String> {
    if file.family() == StateModel::FAMILY
        && let Ok(TunedColumns { columns }) = file.parse()
    {
        return list_file_names(!columns.is_empty());
    }
    Vec::new()
}

/// Creates the table of each state's label, or else its index, and its probability.
pub(super) fn create_state_table(model: &StateModel) -> Table<'_> {
    let states = if model.state_labels.is_empty() {
        Table::default().with_counts("state", 0..model.probabilities.len())
    } else {
        Table::default().with_texts("state", &model.state_labels)
    };
    states.with_numbers("probability", model.probabilities.iter().copied())
}

/// Creates the table of each feature's name and multiplier.
pub(super) fn create_multiplier_table(model: &StateModel) -> Table<'_> {
    Table::default()
        .with_texts("name", model.features.iter().map(|feature| &feature.name))
        .with_numbers("multiplier", model.features.iter().map(|feature| feature.multiplier))
}

/// Creates the table of each feature's name, multiplier, target and gain, if `gains_bits` has one.
pub(super) fn create_feature_table<'a>(model: &'a StateModel, gains_bits: &[f64]) -> Table<'a> {
    let gains = (0..model.features.len()).map(|index| gains_bits.get(index).copied());
    create_multiplier_table(model)
        .with_numbers("target", model.features.iter().map(|feature| feature.target))
        .with_numbers("gain_bits", gains)
}

/// Creates the table of `curve`, with a column of upper bounds if `has_bounds`.
pub(super) fn create_curve_table(curve: &[StatePoint], has_bounds: bool) -> Table<'static> {
    let table = Table::default()
        .with_counts("features", curve.iter().map(|point| point.feature_count))
        .with_numbers("entropy_bits", curve.iter().map(|point| point.entropy_bits))
        .with_numbers("information_bits", curve.iter().map(|point| point.information_bits));
    if !has_bounds {
        return table;
    }
    let bounds = curve.iter().map(|point| point.information_bound_bits);
    table.with_numbers("information_bound_bits", bounds)
}

/// Creates the table with a row for each weight of each tuned feature.
pub(super) fn create_weight_table(model: &StateModel) -> Table<'_> {
    let mut feature_names = Vec::new();
    let mut column_names = Vec::new();
    let mut weights = Vec::new();
    for feature in &model.features {
        for (name, &weight) in model.column_names.iter().zip(feature.weights.iter().flatten()) {
            feature_names.push(&feature.name);
            column_names.push(name);
            weights.push(weight);
        }
    }
    Table::default()
        .with_texts("feature", feature_names)
        .with_texts("column", column_names)
        .with_numbers("weight", weights)
}
