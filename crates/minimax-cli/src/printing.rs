//! Results on standard output, and warnings and errors on standard error.

use std::io::{self, Write};

use clap_complete::Shell;
use minimax_entropy::StopReason;
use minimax_entropy::diagnostics::Syntax;
use minimax_entropy::job::SummaryLine;
use serde_json::json;

use crate::arguments::GlobalArguments;
use crate::commands::CommandResult;
use crate::exit_status::{FAILURE, SUCCESS};

/// Prints `result` in the format that `global` selects, and returns the exit status.
pub fn print_result(result: &CommandResult, global: &GlobalArguments, syntax: &dyn Syntax) -> u8 {
    let summary = &result.summary;
    let write_result = if global.json {
        writeln!(io::stdout(), "{:#}", result.to_json(syntax))
    } else if global.quiet {
        Ok(())
    } else {
        let write_result = write!(io::stdout(), "{}", format_lines(&summary.lines));
        for warning in &summary.warnings {
            print_diagnostic("warning", &warning.message.render(syntax));
        }
        write_result
    };
    match summary.stop_reason {
        Some(StopReason::Interrupted) => print_error("interrupted, so the result is incomplete"),
        Some(StopReason::NotConverged) => print_error("the fit did not converge"),
        _ => return report_write_result(write_result, "the summary"),
    }
    FAILURE
}

/// Prints the completion `script` for `shell`, and returns the exit status.
pub fn print_script(script: &str, shell: Shell, is_json: bool) -> u8 {
    let write_result = if is_json {
        writeln!(io::stdout(), "{:#}", json!({"shell": shell.to_string(), "script": script}))
    } else {
        write!(io::stdout(), "{script}")
    };
    report_write_result(write_result, "the script")
}

/// Prints the error `message` to standard error.
pub fn print_error(message: &str) {
    print_diagnostic("error", message);
}

fn print_diagnostic(severity: &str, message: &str) {
    // A failure to print cannot be reported either.
    let _ = writeln!(io::stderr(), "{severity}: {}", replace_control_characters(message));
}

/// Prints an error if writing `subject` to standard output failed, and returns the exit status.
fn report_write_result(write_result: io::Result<()>, subject: &str) -> u8 {
    match write_result {
        // A reader such as `head` closes the pipe early, which is not a failure.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            print_error(&format!("cannot print {subject}: {error}"));
            FAILURE
        }
        _ => SUCCESS,
    }
}

/// Formats `lines` as two aligned columns.
fn format_lines(lines: &[SummaryLine]) -> String {
    let label_width = lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
    let format_line = |line: &SummaryLine| {
        format!("{:label_width$}  {}\n", line.label, replace_control_characters(&line.text))
    };
    lines.iter().map(format_line).collect()
}

/// Replaces control characters by spaces, because names from input files could otherwise send
/// escape sequences to the terminal.
fn replace_control_characters(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_lines_aligns_by_character_count() {
        let lines = [
            SummaryLine { label: "ratio γ", text: "1".into() },
            SummaryLine { label: "data", text: "2".into() },
        ];
        assert_eq!(format_lines(&lines), "ratio γ  1\ndata     2\n");
    }

    #[test]
    fn format_lines_replaces_control_characters() {
        let lines = [SummaryLine { label: "target", text: "a\u{1b}[2J\nb".into() }];
        assert_eq!(format_lines(&lines), "target  a [2J b\n");
    }
}
