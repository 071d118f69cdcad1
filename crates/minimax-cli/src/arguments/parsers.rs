//! Parsers for the values of options.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, StringValueParser, TypedValueParser};
use minimax_entropy::diagnostics::Diagnostic;
use serde::de::DeserializeOwned;

use crate::syntax::FlagSyntax;

/// Creates a parser that accepts one of `names`, and returns the variant that serialises as it.
pub fn create_enum_parser<Value: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&str],
) -> impl TypedValueParser<Value = Value> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

/// Parses a `Value` by [`FromStr`], and spells the options in its error as the subcommand's flags.
#[derive(Clone)]
pub struct DiagnosticParser<Value>(PhantomData<Value>);

impl<Value> DiagnosticParser<Value> {
    /// Creates the parser.
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<Value> TypedValueParser for DiagnosticParser<Value>
where
    Value: FromStr<Err: Diagnostic> + Clone + Send + Sync + 'static,
{
    type Value = Value;

    fn parse_ref(
        &self,
        subcommand: &clap::Command,
        argument: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Value, clap::Error> {
        let syntax = FlagSyntax::default().with_flags(subcommand.get_arguments());
        let parse_text = move |text: String| {
            text.parse::<Value>().map_err(|error| error.to_message().render(&syntax))
        };
        StringValueParser::new().try_map(parse_text).parse_ref(subcommand, argument, text)
    }
}

/// Returns a column's `name` without surrounding whitespace, which `--columns "a, b"` leaves.
pub fn trim_name(name: impl AsRef<str>) -> String {
    name.as_ref().trim().into()
}
