//! The tables of a classifier's output directory.

use std::iter::repeat_n;

use super::model::ClassifierModel;
use crate::job::{ModelFile, OutputFile, OutputLayout, Table};

const FEATURES_FILE_NAME: &str = "features.csv";
const CLASSES_FILE_NAME: &str = "classes.csv";
const CURVE_FILE_NAME: &str = "curve.csv";

/// The files of every classifier.
pub(super) const OUTPUT_LAYOUT: OutputLayout =
    OutputLayout { list_possible_files, list_saved_files, text_columns: &["name", "class"] };

fn list_possible_files() -> Vec<String> {
    [FEATURES_FILE_NAME, CLASSES_FILE_NAME, CURVE_FILE_NAME].map(String::from).into()
}

fn list_saved_files(file: &ModelFile) -> Vec<String> {
    if file.family() == ClassifierModel::FAMILY { list_possible_files() } else { Vec::new() }
}

/// Creates the files of [`OUTPUT_LAYOUT`] for `model`.
pub(super) fn create_output_files(model: &ClassifierModel) -> Vec<OutputFile<'_>> {
    vec![
        OutputFile::from_table(FEATURES_FILE_NAME, create_feature_table(model)),
        OutputFile::from_table(CLASSES_FILE_NAME, create_class_table(model)),
        OutputFile::from_table(CURVE_FILE_NAME, create_curve_table(model)),
    ]
}

fn create_feature_table(model: &ClassifierModel) -> Table<'_> {
    let classifier = &model.classifier;
    let names = classifier.iter_terms().map(|term| classifier.format_feature_name(term.factors));
    let mut table = Table::default().with_texts("name", names);
    let headers: Vec<String> = match &classifier.classes[..] {
        [_, _] => vec!["multiplier".into()],
        classes => classes.iter().map(|class| format!("multiplier_{class}")).collect(),
    };
    for (index, header) in headers.into_iter().enumerate() {
        let multipliers = classifier.iter_terms().map(|term| term.multipliers.get(index).copied());
        table = table.with_numbers(header, multipliers);
    }
    let gains = (0..classifier.features.len()).map(|index| model.gains_bits.get(index).copied());
    table.with_numbers("gain_bits", gains)
}

fn create_class_table(model: &ClassifierModel) -> Table<'_> {
    let classes = &model.classifier.classes;
    let intercepts = &model.classifier.intercepts;
    // The first of two classes has an implicit intercept of 0.
    let implicit_intercepts = repeat_n(0.0, classes.len().saturating_sub(intercepts.len()));
    Table::default()
        .with_texts("class", classes)
        .with_counts("samples", model.class_counts.iter().copied())
        .with_numbers("intercept", implicit_intercepts.chain(intercepts.iter().copied()))
}

fn create_curve_table(model: &ClassifierModel) -> Table<'_> {
    let iter_points = || model.curve.iter();
    let table = Table::default()
        .with_counts("features", iter_points().map(|point| point.feature_count))
        .with_numbers(
            "conditional_entropy_bits",
            iter_points().map(|point| point.conditional_entropy_bits),
        )
        .with_numbers(
            "description_length_bits",
            iter_points().map(|point| point.description_length_bits),
        )
        .with_numbers("information_bits", iter_points().map(|point| point.information_bits));
    if model.curve.first().is_some_and(|point| point.held_out_information_bits.is_some()) {
        let held_out = iter_points().map(|point| point.held_out_information_bits);
        table.with_numbers("held_out_information_bits", held_out)
    } else {
        table
    }
}
