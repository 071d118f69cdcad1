//! Parsing of the command line, and the flags that the subcommand's messages may name.

use std::ffi::OsString;

use clap::{Arg, CommandFactory, FromArgMatches};
use minimax_entropy::Registry;

use super::command::{Arguments, Command};
use super::reading::READING_HEADING;
use super::shared::GlobalArguments;
use crate::syntax::FlagSyntax;

/// The options of individual jobs that control reading, and that only read errors name.
const JOB_READ_OPTIONS: [&str; 2] = ["covariance", "categorical"];

/// A parsed command line.
pub struct Invocation {
    /// The subcommand, with its arguments.
    pub command: Command,
    /// The arguments that every subcommand takes.
    pub global: GlobalArguments,
    /// The spelling of options in the subcommand's messages.
    pub syntax: FlagSyntax,
}

impl Invocation {
    /// Parses `arguments`, of which the first is the program name.
    ///
    /// # Errors
    ///
    /// Fails if they are invalid, or if they request the help or the version.
    pub fn parse(
        arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    ) -> Result<Self, clap::Error> {
        let mut definition = Arguments::command();
        let matches = definition.try_get_matches_from_mut(arguments)?;
        let Arguments { command, global } =
            Arguments::from_arg_matches(&matches).map_err(|error| error.format(&mut definition))?;
        let mut syntax = create_syntax(&definition, matches.subcommand_name().unwrap_or_default());
        if let Command::Operation(operation) = &command
            && operation.lacks_fitting_options()
        {
            // A model's warnings and report describe its fit, and advise on repeating it.
            syntax = syntax.with_flags(iter_fitting_arguments(&definition));
        }
        Ok(Self { command, global, syntax })
    }
}

/// Creates the syntax with the global flags of `definition` and those of one subcommand.
fn create_syntax(definition: &clap::Command, subcommand_name: &str) -> FlagSyntax {
    FlagSyntax::default()
        .with_flags(iter_arguments(definition, subcommand_name))
        .with_flags(definition.get_arguments())
}

fn iter_arguments<'a>(
    definition: &'a clap::Command,
    subcommand_name: &str,
) -> impl Iterator<Item = &'a Arg> + use<'a> {
    definition.find_subcommand(subcommand_name).into_iter().flat_map(clap::Command::get_arguments)
}

/// Iterates over the arguments of every job's subcommand, except those for reading data.
fn iter_fitting_arguments(definition: &clap::Command) -> impl Iterator<Item = &Arg> {
    Registry::built_in()
        .iter_jobs()
        .flat_map(|job| iter_arguments(definition, job.info().name))
        .filter(|argument| argument.get_help_heading() != Some(READING_HEADING))
        .filter(|argument| !JOB_READ_OPTIONS.contains(&argument.get_id().as_str()))
}

#[cfg(test)]
mod tests {
    use minimax_entropy::binning::BinOptions;
    use minimax_entropy::diagnostics::Syntax;
    use minimax_entropy::io::{ReadOptions, SpikeOptions};
    use minimax_entropy::job::list_option_names;

    use super::*;

    fn parse(command_line: &str) -> Result<Invocation, clap::Error> {
        Invocation::parse(command_line.split(' '))
    }

    fn format_option(command_line: &str, name: &str, value: Option<&str>) -> Option<String> {
        parse(command_line).unwrap().syntax.format_option(name, value)
    }

    fn assert_has_flags(subcommand_name: &str, option_names: &[&str]) {
        let syntax = create_syntax(&Arguments::command(), subcommand_name);
        assert!(!option_names.is_empty(), "`{subcommand_name}` lists no options");
        // `reading` holds the `ReadOptions`, which have a flag each.
        for name in option_names.iter().filter(|&&name| name != "reading") {
            let flag = syntax.format_option(name, None);
            assert!(flag.is_some(), "`{subcommand_name}` has no flag for `{name}`");
        }
    }

    #[test]
    fn definition_is_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn job_options_have_flags() {
        for job in Registry::built_in().iter_jobs() {
            assert_has_flags(job.info().name, job.list_option_names());
        }
    }

    #[test]
    fn read_options_have_flags() {
        // Serde skips `names`, so the list lacks it.
        let option_names = [list_option_names::<ReadOptions>(), &["names"]].concat();
        for subcommand_name in ["fit", "solve", "classify", "embed", "score", "predict", "report"] {
            assert_has_flags(subcommand_name, &option_names);
        }
    }

    #[test]
    fn bin_options_have_flags() {
        assert_has_flags("bin", list_option_names::<BinOptions>());
        assert_has_flags("bin", list_option_names::<SpikeOptions>());
    }

    #[test]
    fn syntax_spells_option_in_kebab_case() {
        assert_eq!(format_option("minimax fit a", "time_limit", None).unwrap(), "--time-limit");
    }

    #[test]
    fn syntax_appends_value() {
        let formatted = format_option("minimax fit a", "missing", Some("drop"));
        assert_eq!(formatted.unwrap(), "--missing drop");
    }

    #[test]
    fn syntax_prefers_short_flag() {
        assert_eq!(format_option("minimax sample a -o b", "count", None).unwrap(), "-n");
    }

    #[test]
    fn syntax_spells_alias() {
        assert_eq!(format_option("minimax fit a", "sheet", None).unwrap(), "--sheet");
        assert_eq!(format_option("minimax fit a", "array", None).unwrap(), "--array");
    }

    #[test]
    fn syntax_spells_command_in_backquotes() {
        let syntax = parse("minimax fit a").unwrap().syntax;
        assert_eq!(syntax.format_command("bin").unwrap(), "`minimax bin`");
    }

    #[test]
    fn fitting_syntax_lacks_flags_of_other_jobs() {
        assert_eq!(format_option("minimax fit a", "ridge", None), None);
    }

    #[test]
    fn saved_model_syntax_has_fitting_flags() {
        for name in ["pseudocount", "bootstrap", "ridge", "graph"] {
            let formatted = format_option("minimax sample a -o b", name, None);
            assert_eq!(formatted, Some(format!("--{name}")));
        }
    }

    #[test]
    fn saved_model_syntax_lacks_reading_flags_of_jobs() {
        for name in ["binarize", "covariance", "categorical"] {
            assert_eq!(format_option("minimax sample a -o b", name, None), None);
        }
    }

    #[test]
    fn value_error_names_flag() {
        let message = parse("minimax fit a --edges many").err().unwrap().to_string();
        assert!(message.contains("--edges is `many`"), "{message}");
    }
}
