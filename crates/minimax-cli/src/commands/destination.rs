//! The output directory of a job: the checks before the job, and the files written after it.

use std::path::{Path, PathBuf};

use minimax_entropy::diagnostics::{Message, Syntax, Warning};
use minimax_entropy::engines::core::diagnostic::option;
use minimax_entropy::job::{ModelReport, Summary};
use minimax_entropy::{Error, Registry, Saved, StopReason, check_output_path, save_report};

use super::result::CommandResult;
use crate::arguments::OutputArguments;

/// The name of the report in an output directory.
const REPORT_FILE_NAME: &str = "report.html";

/// Where a job's result is written, if anywhere.
pub struct Destination<'a> {
    /// The output directory.
    pub directory: Option<&'a Path>,
    /// Whether to write a report there.
    pub is_report_requested: bool,
}

impl<'a> From<&'a OutputArguments> for Destination<'a> {
    fn from(arguments: &'a OutputArguments) -> Self {
        Self {
            directory: arguments.output_directory.as_deref(),
            is_report_requested: arguments.report,
        }
    }
}

impl Destination<'_> {
    /// Checks, before the job `job_name` starts, that its result can be written.
    ///
    /// # Errors
    ///
    /// Fails if the directory is not writable, or if an output would replace one of `inputs`.
    pub fn check_outputs(&self, job_name: &str, inputs: &[&Path]) -> Result<(), Error> {
        let Some(directory) = self.directory else { return Ok(()) };
        let job = Registry::built_in().find_job(job_name)?;
        job.info().layout.check_destination(directory, inputs)?;
        check_output_path(&directory.join(REPORT_FILE_NAME), inputs)
    }

    /// Saves `result`, and returns the directory that holds it, if there is one.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be written.
    pub fn save_result(
        &self,
        result: &dyn Saved,
        syntax: &dyn Syntax,
    ) -> Result<Option<PathBuf>, Error> {
        self.directory.map(|directory| result.save_with_syntax(directory, syntax)).transpose()
    }

    /// Saves `result` and, as in [`Self::write_report`], its report.
    ///
    /// # Errors
    ///
    /// Fails if `create_report` does, or if a file cannot be written.
    pub fn write_outputs(
        &self,
        result: &dyn Saved,
        syntax: &dyn Syntax,
        create_report: impl FnOnce() -> Result<ModelReport, Error>,
    ) -> Result<CommandResult, Error> {
        match self.save_result(result, syntax)? {
            Some(directory) => self.write_report(result.summarize(), &directory, create_report),
            None => Ok(result.summarize().into()),
        }
    }

    /// Writes the report of the result in `saved_directory`, if one is requested and `summary` says
    /// that the job completed. Otherwise warns if an earlier report is there.
    ///
    /// # Errors
    ///
    /// Fails if `create_report` does, or if the report cannot be written.
    pub fn write_report(
        &self,
        summary: Summary,
        saved_directory: &Path,
        create_report: impl FnOnce() -> Result<ModelReport, Error>,
    ) -> Result<CommandResult, Error> {
        let is_complete = summary.stop_reason.is_none_or(StopReason::is_complete);
        let report_path = saved_directory.join(REPORT_FILE_NAME);
        let mut result = CommandResult::from(summary).with_output_paths(&[saved_directory]);
        if self.is_report_requested && is_complete {
            save_report(&create_report()?.report, &report_path, None, &[])?;
            return Ok(result.with_report_path(&report_path));
        }
        if report_path.exists() {
            result.summary.warnings.push(create_stale_report_warning());
        }
        Ok(result)
    }
}

fn create_stale_report_warning() -> Warning {
    let cause = format!("the {REPORT_FILE_NAME} in the output directory describes an earlier fit");
    let fix = Message::from("pass ").append(option("report")).append(" to replace it");
    Warning::new("stale_report", Message::from(cause).with_fix(fix))
}
