//! The schema of a network's `model.json`, and its validation.

use maxent_core::check_network;
use rustc_hash::FxHashSet;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::error::InvalidNetwork;
use super::handle::FamilyHandle;
use super::model::Model;
use super::options::Settings;
use super::records::{Bootstrap, EdgeRecord, ProductRecord, VariableRecord};
use crate::diagnostics::Error;
use crate::job::{ModelFile, StopReason};
use crate::storage::model_file::FORMAT_VERSION;

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The family's scalars precede the long lists, so that the head of the file describes it.
        let (lists, scalars): (Vec<_>, Vec<_>) =
            self.parameters.to_json_object().into_iter().partition(|(_, value)| value.is_array());
        let parameter_key = self.family.info.variable_parameter;
        let variables: Vec<VariableWriter> = self
            .variables
            .iter()
            .map(|variable| VariableWriter { variable, parameter_key })
            .collect();

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format_version", &FORMAT_VERSION)?;
        map.serialize_entry("model", self.family.info.name)?;
        map.serialize_entry("settings", &self.settings)?;
        map.serialize_entry("samples", &self.sample_count)?;
        map.serialize_entry("stop_reason", &self.stop_reason)?;
        for (key, value) in &scalars {
            map.serialize_entry(key, value)?;
        }
        map.serialize_entry("variables", &variables)?;
        map.serialize_entry("edges", &self.edges)?;
        if !self.products.is_empty() {
            map.serialize_entry("products", &self.products)?;
        }
        for (key, value) in &lists {
            map.serialize_entry(key, value)?;
        }
        if let Some(bootstrap) = &self.bootstrap {
            map.serialize_entry("bootstrap", bootstrap)?;
        }
        map.end()
    }
}

/// Serialises a variable with its parameter under the family's key.
struct VariableWriter<'a> {
    variable: &'a VariableRecord,
    parameter_key: &'static str,
}

impl Serialize for VariableWriter<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.variable.name)?;
        map.serialize_entry("mean", &self.variable.mean)?;
        if let Some(parameter) = self.variable.parameter {
            map.serialize_entry(self.parameter_key, &parameter)?;
        }
        map.end()
    }
}

#[derive(Deserialize)]
struct ParsedModel {
    settings: Settings,
    samples: Option<usize>,
    stop_reason: StopReason,
    variables: Vec<ParsedVariable>,
    edges: Vec<EdgeRecord>,
    #[serde(default)]
    products: Vec<ProductRecord>,
    bootstrap: Option<Bootstrap>,
}

#[derive(Deserialize)]
struct ParsedVariable {
    name: String,
    mean: f64,
    #[serde(flatten)]
    other_keys: Map<String, Value>,
}

impl ParsedVariable {
    fn into_record(self, parameter_key: &'static str) -> Result<VariableRecord, InvalidNetwork> {
        let Self { name, mean, other_keys } = self;
        match other_keys.get(parameter_key).unwrap_or(&Value::Null) {
            Value::Null => Ok(VariableRecord { name, mean, parameter: None }),
            Value::Number(number) => Ok(VariableRecord { name, mean, parameter: number.as_f64() }),
            _ => Err(InvalidNetwork::InvalidVariableParameter { name, parameter: parameter_key }),
        }
    }
}

/// Parses and validates `file` as a model of `family`.
pub(super) fn parse_model(file: &ModelFile, family: FamilyHandle) -> Result<Model, Error> {
    let parsed: ParsedModel = file.parse()?;
    let parameter_key = family.info.variable_parameter;
    let variables =
        parsed.variables.into_iter().map(|variable| variable.into_record(parameter_key));
    let model = Model {
        settings: parsed.settings,
        sample_count: parsed.samples,
        stop_reason: parsed.stop_reason,
        variables: variables
            .collect::<Result<_, _>>()
            .map_err(|error| file.make_invalid_error(error))?,
        edges: parsed.edges,
        products: parsed.products,
        bootstrap: parsed.bootstrap,
        family,
        parameters: (family.parse_parameters)(file)?,
    };
    let network = model.as_view();
    validate_records(&model).map_err(|error| file.make_invalid_error(error))?;
    check_network(model.variables.len(), &network.list_edges())
        .map_err(|error| file.make_invalid_error(error))?;
    model.parameters.validate(network).map_err(|error| file.make_invalid_error(error))?;
    Ok(model)
}

fn validate_records(model: &Model) -> Result<(), InvalidNetwork> {
    if model.variables.is_empty() {
        return Err(InvalidNetwork::NoVariables);
    }
    let mut names = FxHashSet::default();
    if let Some(variable) = model.variables.iter().find(|variable| !names.insert(&variable.name)) {
        return Err(InvalidNetwork::DuplicateName { name: variable.name.clone() });
    }
    if let Some(bootstrap) = &model.bootstrap
        && !bootstrap.edges.is_empty()
        && bootstrap.edges.len() != model.edges.len()
    {
        let expected = model.edges.len();
        return Err(InvalidNetwork::BootstrapLength { expected, actual: bootstrap.edges.len() });
    }
    Ok(())
}
