//! The spelling of options and commands in messages, derived from clap's definitions.

use std::collections::BTreeMap;

use clap::Arg;
use minimax_entropy::diagnostics::Syntax;

/// The name of the executable.
pub const PROGRAM_NAME: &str = "minimax";

/// Spells the library's options as command-line flags. An option with no flag is unavailable, so a
/// fix that names it is omitted.
#[derive(Clone, Debug, Default)]
pub struct FlagSyntax {
    /// The flag of each snake_case option name.
    flags: BTreeMap<String, String>,
}

impl FlagSyntax {
    /// Adds the flags of `arguments`. An option that has a flag already keeps it.
    ///
    /// An option's name is a long flag or an alias in snake_case, or else the argument's ID. It is
    /// spelled as the short flag if there is one.
    #[must_use]
    pub fn with_flags<'a>(mut self, arguments: impl IntoIterator<Item = &'a Arg>) -> Self {
        for argument in arguments {
            let Some(long_names) = argument.get_long_and_visible_aliases() else { continue };
            for long_name in long_names {
                let flag = match argument.get_short() {
                    Some(short_name) => format!("-{short_name}"),
                    None => format!("--{long_name}"),
                };
                self.flags.entry(argument.get_id().to_string()).or_insert_with(|| flag.clone());
                self.flags.entry(long_name.replace('-', "_")).or_insert(flag);
            }
        }
        self
    }
}

impl Syntax for FlagSyntax {
    fn format_option(&self, name: &str, value: Option<&str>) -> Option<String> {
        let flag = self.flags.get(name)?;
        Some(match value {
            Some(value) => format!("{flag} {value}"),
            None => flag.clone(),
        })
    }

    fn format_command(&self, name: &str) -> Option<String> {
        Some(format!("`{PROGRAM_NAME} {name}`"))
    }
}
