//! Options that are given by name, and those that several jobs share.

use minimax_select::{DEFAULT_TIME_LIMIT, Search};
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::diagnostics::{OptionError, OptionSetting};

/// Option values by their snake_case names. An absent option has its default.
pub type OptionMap = serde_json::Map<String, Value>;

/// The options of an operation that has none.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct NoOptions {}

/// The options of an operation that has only a seed.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SeedOptions {
    /// The seed of every random draw. Default: 0.
    pub seed: u64,
}

/// The options for drawing rows of samples.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SampleOptions {
    /// The number of samples. Required.
    pub count: Option<usize>,
    /// The seed of every random draw. Default: 0.
    pub seed: u64,
}

impl SampleOptions {
    /// Returns the number of samples.
    ///
    /// # Errors
    ///
    /// Returns [`OptionError::Missing`] if it is not set.
    pub fn require_count(&self) -> Result<usize, OptionError> {
        self.count.ok_or(OptionError::Missing {
            option: "count",
            meaning: "the number of samples to draw",
        })
    }
}

/// Returns the time limit in seconds that applies to `search`: `None` unless it is exact.
pub(crate) fn resolve_time_limit(
    time_limit: Option<f64>,
    search: Search,
) -> Result<Option<f64>, OptionError> {
    match time_limit {
        None => Ok((search == Search::Exact).then_some(DEFAULT_TIME_LIMIT)),
        Some(_) if search != Search::Exact => Err(OptionError::missing_dependency(
            "time_limit",
            "only an exact search has a time limit",
            &[OptionSetting::new("search", "exact")],
        )),
        Some(seconds) if seconds > 0.0 && seconds.is_finite() => Ok(Some(seconds)),
        Some(seconds) => {
            Err(OptionError::out_of_range("time_limit", seconds, "a positive number of seconds"))
        }
    }
}

/// Deserialises `options` into a struct whose fields all have defaults. `subject` describes what
/// they were given to, for the error about an unknown name.
pub(super) fn parse_options<Options: DeserializeOwned>(
    options: &OptionMap,
    subject: &str,
) -> Result<Options, OptionError> {
    let known_names = list_option_names::<Options>();
    if let Some(name) = options.keys().find(|name| !known_names.contains(&name.as_str())) {
        return Err(OptionError::NotApplicable { option: name.clone(), subject: subject.into() });
    }
    Options::deserialize(options).map_err(|error| {
        // serde does not report the key, so each option is tried alone.
        let is_invalid = |&(name, value): &(&String, &Value)| {
            Options::deserialize(OptionMap::from_iter([(name.clone(), value.clone())])).is_err()
        };
        let name = options.iter().find(is_invalid).map(|(name, _)| name.clone());
        OptionError::Malformed { option: name.unwrap_or_default(), cause: error.to_string() }
    })
}

/// Lists the names of the fields that the struct `Options` deserialises.
pub fn list_option_names<Options: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    // The recorder always fails, after it has seen the names.
    let _ = Options::deserialize(FieldNameRecorder(&mut names));
    names
}

/// A deserialiser that records the field names that a derived `Deserialize` asks for.
struct FieldNameRecorder<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNameRecorder<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _visitor: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only field names are recorded"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use serde_json::json;

    use super::*;

    fn parse(options: Value) -> Result<SampleOptions, OptionError> {
        parse_options(options.as_object().unwrap(), "this test")
    }

    #[test]
    fn list_option_names_gives_struct_fields() {
        assert_eq!(list_option_names::<SampleOptions>(), ["count", "seed"]);
    }

    #[test]
    fn parse_options_fills_defaults() {
        assert_matches!(parse(json!({"count": 3})), Ok(SampleOptions { count: Some(3), seed: 0 }));
    }

    #[test]
    fn parse_options_rejects_unknown_name() {
        assert_matches!(
            parse(json!({"size": 3})),
            Err(OptionError::NotApplicable { option, .. }) if option == "size"
        );
    }

    #[test]
    fn parse_options_names_malformed_option() {
        assert_matches!(
            parse(json!({"count": 3, "seed": -1})),
            Err(OptionError::Malformed { option, .. }) if option == "seed"
        );
    }
}
