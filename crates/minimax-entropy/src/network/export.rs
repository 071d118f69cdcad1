//! Export of a network for other programs.

use std::path::Path;

use maxent_core::{Monitor, build_adjacency_lists};
use minimax_io::write::{GraphAttribute, write_files, write_graphml};

use super::error::FitError;
use super::model::Model;
use crate::diagnostics::Error;
use crate::storage::arrays::save_matrix;
use crate::storage::paths::{check_extension, has_extension};

impl Model {
    /// Writes the network as GraphML, or its coupling matrix as CSV or `.npy`, by the extension of
    /// `path`. A Gaussian's matrix is its precision matrix, and an Ising model's has a zero
    /// diagonal.
    ///
    /// # Errors
    ///
    /// Fails if the model has products of more than two variables, if the extension is none of
    /// those, or if writing fails or `monitor` cancels it.
    pub fn export(&self, path: &Path, monitor: &dyn Monitor) -> Result<(), Error> {
        self.parameters.validate(self.as_view())?;
        if !self.products.is_empty() {
            return Err(FitError::ExportWithProducts { product_count: self.products.len() }.into());
        }
        check_extension(path, &["graphml", "csv", "npy"])?;
        if has_extension(path, "graphml") {
            self.export_graphml(path)
        } else {
            self.export_matrix(path, monitor)
        }
    }

    fn export_matrix(&self, path: &Path, monitor: &dyn Monitor) -> Result<(), Error> {
        let network = self.as_view();
        let variable_count = self.variables.len();
        let adjacency =
            build_adjacency_lists(variable_count, &network.list_edges(), &network.list_couplings());
        let compute_row = |variable: usize| {
            let mut row = vec![0.0; variable_count];
            row[variable] =
                self.parameters.get_diagonal_coupling(&self.variables[variable]).unwrap_or(0.0);
            for neighbour in &adjacency[variable] {
                row[neighbour.variable] = neighbour.weight;
            }
            row
        };
        save_matrix(&network.list_names(), &compute_row, path, monitor)
    }

    fn export_graphml(&self, path: &Path) -> Result<(), Error> {
        let network = self.as_view();
        let create_attribute = |name, values: Vec<f64>| GraphAttribute {
            name,
            values: values.into_iter().map(Some).collect(),
        };
        let node_attributes = [
            create_attribute("mean", self.variables.iter().map(|variable| variable.mean).collect()),
            GraphAttribute {
                name: self.family().variable_parameter,
                values: self.variables.iter().map(|variable| variable.parameter).collect(),
            },
        ];
        let mut edge_attributes = vec![create_attribute("coupling", network.list_couplings())];
        if let Some(name) = self.family().edge_weight {
            edge_attributes
                .push(create_attribute(name, self.parameters.compute_edge_weights(network)?));
        }
        let names = network.list_names();
        let edges = network.list_edges();
        Ok(write_files(&[(path.into(), &|writer| {
            write_graphml(writer, &names, &node_attributes, &edges, &edge_attributes)
        })])?)
    }
}
