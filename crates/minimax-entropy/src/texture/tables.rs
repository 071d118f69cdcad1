//! The tables of a texture, and the layout of its output directory.

use maxent_texture::{MAX_FILTERS, Texture};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::model::TextureModel;
use super::summary::FilterDistance;
use crate::job::{ModelFile, OutputLayout, Table};

pub(super) const FILTERS_FILE_NAME: &str = "filters.csv";
pub(super) const BANK_FILE_NAME: &str = "bank.csv";

pub(super) const LAYOUT: OutputLayout = OutputLayout {
    list_possible_files: || list_file_names(MAX_FILTERS),
    list_saved_files,
    text_columns: &["name"],
};

/// Formats the file name of the sample of the model with `step` filters.
pub(super) fn format_step_file_name(step: usize) -> String {
    format!("step-{step}.png")
}

/// Lists the files of a result with `filter_count` filters.
fn list_file_names(filter_count: usize) -> Vec<String> {
    let table_names = [FILTERS_FILE_NAME, BANK_FILE_NAME].map(String::from);
    table_names.into_iter().chain((0..=filter_count).map(format_step_file_name)).collect()
}

fn list_saved_files(file: &ModelFile) -> Vec<String> {
    #[derive(Deserialize)]
    struct PartialModel {
        texture: PartialTexture,
    }
    #[derive(Deserialize)]
    struct PartialTexture {
        terms: Vec<IgnoredAny>,
    }

    if file.family() == TextureModel::FAMILY
        && let Ok(model) = file.parse::<PartialModel>()
    {
        list_file_names(model.texture.terms.len().min(MAX_FILTERS))
    } else {
        Vec::new()
    }
}

/// Creates `filters.csv`, with a row per selected filter. The distances are those just before each
/// filter was added, and those of the final model.
pub(super) fn create_filter_table<'a>(
    texture: &'a Texture,
    initial_distances: &[f64],
    final_distances: &[f64],
) -> Table<'a> {
    let filters = texture.terms.iter().map(|term| &term.histogram.filter);
    Table::default()
        .with_counts("step", 1..=texture.terms.len())
        .with_texts("name", filters.clone().map(|filter| &filter.name))
        .with_counts("width", filters.clone().map(|filter| filter.width))
        .with_counts("height", filters.clone().map(|filter| filter.height()))
        .with_counts("taps", filters.map(|filter| filter.count_taps()))
        .with_numbers("distance_before", initial_distances.iter().copied())
        .with_numbers("distance", final_distances.iter().copied())
}

/// Creates `bank.csv`, with a row per filter of the bank.
pub(super) fn create_bank_table(filters: &[FilterDistance]) -> Table<'_> {
    Table::default()
        .with_texts("name", filters.iter().map(|filter| &filter.name))
        .with_numbers("distance", filters.iter().map(|filter| filter.distance))
}
