//! The input of a job or of a model operation.

use maxent_core::{Monitor, Silent};
use minimax_io::ReadOptions;
use serde::de::DeserializeOwned;

use super::options::{OptionMap, parse_options};
use super::source::DataSource;
use crate::diagnostics::{Error, FieldSyntax, Syntax};

/// Data and options, as a front end passes them. The default has no data and no options.
#[derive(Clone)]
pub struct Request<'a> {
    /// The input data.
    pub data: DataSource<'a>,
    /// How to read it.
    pub reading: ReadOptions,
    /// The options of the job or operation.
    pub options: OptionMap,
    /// Receives progress, and can cancel the work.
    pub monitor: &'a dyn Monitor,
    /// How to spell options in text that the result embeds, such as a report.
    pub syntax: &'a dyn Syntax,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Self {
            data: DataSource::Files(&[]),
            reading: ReadOptions::default(),
            options: OptionMap::new(),
            monitor: &Silent,
            syntax: &FieldSyntax,
        }
    }
}

impl Request<'_> {
    /// Sets the option `name`, unless `value` converts to null, as `None` does.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: impl Into<serde_json::Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.options.insert(name.into(), value);
        }
        self
    }

    /// Deserialises the options into a struct whose fields all have defaults. `subject` names the
    /// job or model in an error, such as "a network".
    ///
    /// # Errors
    ///
    /// Returns [`Error::Option`] if `Options` lacks one of the names, or a value has the wrong
    /// type.
    pub fn parse_options<Options: DeserializeOwned>(
        &self,
        subject: &str,
    ) -> Result<Options, Error> {
        Ok(parse_options(&self.options, subject)?)
    }
}
