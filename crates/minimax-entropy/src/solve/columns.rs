//! Access by name to the columns of a table of states.

use std::borrow::Cow;

use maxent_core::states::{StateError, StateTable};
use maxent_core::{Dataset, RealSamples};
use minimax_io::normalize_name;

use super::error::{SolveError, convert_feature_error};
use crate::diagnostics::Error;

/// The columns of a table of states, as real numbers.
pub(super) struct StateColumns<'a> {
    data: &'a Dataset,
    values: Cow<'a, RealSamples>,
}

impl<'a> StateColumns<'a> {
    pub fn new(data: &'a Dataset) -> Self {
        Self { data, values: data.values().to_real() }
    }

    pub fn state_count(&self) -> usize {
        self.values.samples()
    }

    pub fn names(&self) -> &[String] {
        self.data.names()
    }

    /// Returns the value of `column` in each state.
    pub fn get_values(&self, column: usize) -> &[f64] {
        self.values.row(column)
    }

    /// Returns the label of `state`, if the states have labels.
    pub fn get_state_label(&self, state: usize) -> Option<String> {
        self.data.metadata.state_labels.get(state).cloned()
    }

    /// Returns the names of `columns`.
    pub fn list_names(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.names()[column].clone()).collect()
    }

    /// Returns the index of the first column named `name`.
    pub fn find_column(&self, name: &str) -> Result<usize, SolveError> {
        let requested_name = normalize_name(name);
        let column =
            self.names().iter().position(|known_name| normalize_name(known_name) == requested_name);
        column.ok_or_else(|| SolveError::UnknownColumn {
            name: name.into(),
            known_names: self.names().into(),
        })
    }

    /// Returns the values of the first column named `name`.
    pub fn find_values(&self, name: &str) -> Result<&[f64], SolveError> {
        Ok(self.get_values(self.find_column(name)?))
    }

    /// Builds the table whose features are `columns`, with a uniform prior.
    pub fn build_table(&self, columns: &[usize]) -> Result<StateTable<'_>, Error> {
        let values = columns.iter().map(|&column| self.get_values(column));
        StateTable::from_columns(self.state_count(), values)
            .map_err(|error| convert_feature_error(error, &self.list_names(columns)))
    }

    /// Gives `table` the prior in the column `prior_name`, if that is set.
    pub fn apply_prior<'table>(
        &self,
        table: StateTable<'table>,
        prior_name: Option<&str>,
    ) -> Result<StateTable<'table>, Error> {
        let Some(prior_name) = prior_name else { return Ok(table) };
        let weights = self.find_values(prior_name).map_err(|_| SolveError::MissingPrior {
            name: prior_name.into(),
            known_names: self.names().into(),
        })?;
        table.with_prior(weights).map_err(|error| self.convert_weight_error(error, prior_name))
    }

    /// Converts an `error` in the counts or prior weights of the column `column_name`.
    pub fn convert_weight_error(&self, error: StateError, column_name: &str) -> Error {
        let column_name = column_name.into();
        match error {
            StateError::InvalidWeight { state, value } => {
                let label = self.get_state_label(state);
                SolveError::InvalidWeight { column_name, state, label, value }.into()
            }
            StateError::ZeroTotalWeight => SolveError::ZeroTotalWeight { column_name }.into(),
            StateError::ObservedImpossibleState { state } => {
                let label = self.get_state_label(state);
                SolveError::ObservedImpossibleState { column_name, state, label }.into()
            }
            _ => Error::from_engine(error),
        }
    }
}
