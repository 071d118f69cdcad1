//! The result of a subcommand: the library's summary, with the paths that were written.

use std::path::{Path, PathBuf};

use minimax_entropy::diagnostics::Syntax;
use minimax_entropy::job::Summary;

/// What a subcommand prints.
pub struct CommandResult {
    /// The metrics, text lines and warnings.
    pub summary: Summary,
    report_path: Option<PathBuf>,
}

impl From<Summary> for CommandResult {
    fn from(summary: Summary) -> Self {
        Self { summary, report_path: None }
    }
}

impl CommandResult {
    /// Appends the line that gives the output file or directory, or the first and last of several.
    #[must_use]
    pub fn with_output_paths(self, paths: &[impl AsRef<Path>]) -> Self {
        let format_path = |path: &dyn AsRef<Path>| path.as_ref().display().to_string();
        let summary = match paths {
            [] => self.summary,
            [path] => self.summary.with_line("written to", format_path(path)),
            [first_path, .., last_path] => self
                .summary
                .with_line("written to", format_path(first_path))
                .with_line("last file", format_path(last_path)),
        };
        Self { summary, ..self }
    }

    /// Records that a report was written to `path`.
    #[must_use]
    pub fn with_report_path(self, path: &Path) -> Self {
        let summary = self.summary.with_line("report", path.display().to_string());
        Self { summary, report_path: Some(path.into()) }
    }

    /// Returns the object that `--json` prints, with options spelled in `syntax`.
    pub fn to_json(&self, syntax: &dyn Syntax) -> serde_json::Value {
        let mut json = self.summary.to_json(syntax);
        if let Some(path) = &self.report_path {
            json["report"] = path.display().to_string().into();
        }
        json
    }
}
