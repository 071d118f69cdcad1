//! The tables of a network fit.

use serde::Deserialize;

use super::model::Model;
use super::records::{ProductRecord, Stability};
use super::result::Fitted;
use crate::job::{ModelFile, OutputFile, OutputLayout, Table};

const EDGES_FILE: &str = "edges.csv";
const CURVE_FILE: &str = "curve.csv";
const VARIABLES_FILE: &str = "variables.csv";
/// Written only if `order` exceeds 2.
const PRODUCTS_FILE: &str = "products.csv";

pub(super) const LAYOUT: OutputLayout = OutputLayout {
    list_possible_files: || list_files(true),
    list_saved_files,
    text_columns: &["source", "target", "name", "indices", "names"],
};

fn list_files(has_products: bool) -> Vec<String> {
    let products_file = has_products.then_some(PRODUCTS_FILE);
    [EDGES_FILE, CURVE_FILE, VARIABLES_FILE]
        .into_iter()
        .chain(products_file)
        .map(String::from)
        .collect()
}

fn list_saved_files(file: &ModelFile) -> Vec<String> {
    /// Only a network's model has `edges`.
    #[derive(Deserialize)]
    struct SavedNetwork {
        settings: SavedSettings,
        #[serde(rename = "edges")]
        _edges: Vec<serde::de::IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct SavedSettings {
        order: Option<usize>,
    }
    file.parse()
        .map_or(Vec::new(), |saved: SavedNetwork| list_files(saved.settings.order.is_some()))
}

impl Model {
    /// Creates the table of each variable's name, mean, and field or precision.
    pub fn create_variable_table(&self) -> Table<'_> {
        let variables = || self.variables.iter();
        Table::default()
            .with_texts("name", variables().map(|variable| &variable.name))
            .with_numbers("mean", variables().map(|variable| variable.mean))
            .with_numbers(
                self.family().variable_parameter,
                variables().map(|variable| variable.parameter),
            )
    }

    /// Creates the table of each edge's endpoints, by index and by name, and its coupling.
    pub fn create_edge_table(&self) -> Table<'_> {
        let get_name =
            |index: usize| self.variables.get(index).map_or("", |variable| variable.name.as_str());
        let edges = || self.edges.iter();
        Table::default()
            .with_counts("i", edges().map(|edge| edge.i))
            .with_counts("j", edges().map(|edge| edge.j))
            .with_texts("source", edges().map(|edge| get_name(edge.i)))
            .with_texts("target", edges().map(|edge| get_name(edge.j)))
            .with_numbers("coupling", edges().map(|edge| edge.coupling))
    }
}

impl Fitted {
    pub(super) fn create_tables(&self) -> Vec<OutputFile<'_>> {
        let mut tables = vec![
            OutputFile::from_table(EDGES_FILE, self.create_edge_table()),
            OutputFile::from_table(CURVE_FILE, self.create_curve_table()),
            OutputFile::from_table(VARIABLES_FILE, self.model.create_variable_table()),
        ];
        if self.model.settings.order.is_some() {
            tables.push(OutputFile::from_table(PRODUCTS_FILE, self.create_product_table()));
        }
        tables
    }

    fn create_edge_table(&self) -> Table<'_> {
        let model = &self.model;
        let indices = || 0..model.edges.len();
        let gains_bits = indices().map(|index| self.gains_bits.get(index).copied());
        let mut table = model.create_edge_table().with_numbers("gain_bits", gains_bits);
        if let Some(name) = model.family().edge_weight {
            // A fit that did not converge may have no valid weights, and is still saved.
            let weights =
                model.parameters.compute_edge_weights(model.as_view()).unwrap_or_default();
            table = table.with_numbers(name, indices().map(|index| weights.get(index).copied()));
        }
        if let Some(bootstrap) = &model.bootstrap {
            let select = |get_value: fn(&Stability) -> f64| {
                indices().map(move |index| bootstrap.edges.get(index).map(get_value))
            };
            table = table
                .with_numbers("selection_frequency", select(|edge| edge.selection_frequency))
                .with_numbers("coupling_low", select(|edge| edge.coupling_low))
                .with_numbers("coupling_high", select(|edge| edge.coupling_high));
        }
        table
    }

    fn create_curve_table(&self) -> Table<'_> {
        let points = || self.curve.iter();
        let mut table = Table::default()
            .with_counts("edges", points().map(|point| point.edge_count))
            .with_numbers("entropy_bits", points().map(|point| point.entropy_bits))
            .with_numbers("information_bits", points().map(|point| point.information_bits));
        if self.summary.held_out_information_bits.is_some() {
            let held_out_bits = points().map(|point| point.held_out_information_bits);
            table = table.with_numbers("held_out_information_bits", held_out_bits);
        }
        if self.summary.information_bound_bits.is_some() {
            let bound_bits = points().map(|point| point.information_bound_bits);
            table = table.with_numbers("information_bound_bits", bound_bits);
        }
        table
    }

    fn create_product_table(&self) -> Table<'_> {
        let model = &self.model;
        let join_indices = |product: &ProductRecord| {
            product.variables.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
        };
        let join_names = |product: &ProductRecord| {
            let variables =
                product.variables.iter().filter_map(|&index| model.variables.get(index));
            variables.map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(" × ")
        };
        let products = || model.products.iter();
        let gain_indices = model.edges.len()..model.edges.len() + model.products.len();
        Table::default()
            .with_counts("order", products().map(|product| product.variables.len()))
            .with_texts("indices", products().map(join_indices))
            .with_texts("names", products().map(join_names))
            .with_numbers("coupling", products().map(|product| product.coupling))
            .with_numbers(
                "gain_bits",
                gain_indices.map(|index| self.gains_bits.get(index).copied()),
            )
    }
}
