//! The subcommands that use a saved model, whichever job fitted it.

use std::path::{Path, PathBuf};

use minimax_entropy::job::{DataSource, Output, Request, Response};
use minimax_entropy::{
    Error, Monitor, SavedModel, check_output_path, check_report_destination, save_report,
};

use super::context::Context;
use super::result::CommandResult;
use crate::arguments::{
    ExportArguments, GeodesicArguments, PredictArguments, ReadArguments, ReportArguments,
    SampleArguments, ScoreArguments,
};
use crate::progress::ProgressMonitor;

pub fn run_score(arguments: &ScoreArguments, context: &Context) -> Result<CommandResult, Error> {
    let monitor = context.create_monitor();
    let request =
        create_data_request(&arguments.data_paths, &arguments.reading, &monitor, context)?
            .with_option("counts", arguments.counts.as_deref());
    let model = SavedModel::load(&arguments.model_path)?;
    Ok(model.run_score(&request)?.summary.into())
}

pub fn run_sample(arguments: &SampleArguments, context: &Context) -> Result<CommandResult, Error> {
    let model = SavedModel::load(&arguments.model_path)?;
    let monitor = context.create_monitor();
    let request = create_request(&monitor, context)
        .with_option("count", arguments.count)
        .with_option("size", arguments.size)
        .with_option("seed", context.seed);
    save_response(model.run_sample(&request)?, &arguments.output_path, &monitor)
}

pub fn run_predict(
    arguments: &PredictArguments,
    context: &Context,
) -> Result<CommandResult, Error> {
    let model = SavedModel::load(&arguments.model_path)?;
    let monitor = context.create_monitor();
    let request =
        create_data_request(&arguments.data_paths, &arguments.reading, &monitor, context)?;
    let inputs = arguments.reading.list_inputs(&arguments.data_paths);
    check_output_path(&arguments.output_path, &inputs)?;
    save_response(model.run_predict(&request)?, &arguments.output_path, &monitor)
}

pub fn run_report(arguments: &ReportArguments, context: &Context) -> Result<CommandResult, Error> {
    let report_path = &arguments.output_path;
    let figure_directory = arguments.figure_directory.as_deref();
    let inputs = arguments.reading.list_inputs(&arguments.data_paths);
    check_report_destination(report_path, figure_directory, &inputs)?;
    let model = SavedModel::load(&arguments.model_path)?;
    let monitor = context.create_monitor();
    let request =
        create_data_request(&arguments.data_paths, &arguments.reading, &monitor, context)?
            .with_option("nulls", arguments.nulls)
            .with_option("seed", context.seed);
    let Response { summary, output: Output::Report(report) } = model.run_report(&request)? else {
        return Err(model.make_unsupported_error("report"));
    };
    save_report(&report, report_path, figure_directory, &inputs)?;
    Ok(CommandResult::from(summary).with_report_path(report_path))
}

pub fn run_export(arguments: &ExportArguments, context: &Context) -> Result<CommandResult, Error> {
    let model = SavedModel::load(&arguments.model_path)?;
    let summary = model.run_export(&arguments.output_path, &context.start_monitor())?;
    Ok(CommandResult::from(summary).with_output_paths(&[&arguments.output_path]))
}

pub fn run_geodesic(
    arguments: &GeodesicArguments,
    context: &Context,
) -> Result<CommandResult, Error> {
    let model = SavedModel::load(&arguments.model_path)?;
    let monitor = context.create_monitor();
    let request = create_request(&monitor, context)
        .with_option("from", arguments.from.as_str())
        .with_option("to", arguments.to.as_str());
    let response = model.run_query("geodesic", &request)?;
    match &arguments.output_path {
        Some(path) => save_response(response, path, &monitor),
        None => Ok(response.summary.into()),
    }
}

/// Creates a request with no data and no options.
fn create_request<'a>(monitor: &'a dyn Monitor, context: &Context<'a>) -> Request<'a> {
    Request { monitor, syntax: context.syntax, ..Request::default() }
}

/// Creates a request with no options, for the files `data_paths`.
fn create_data_request<'a>(
    data_paths: &'a [PathBuf],
    reading: &ReadArguments,
    monitor: &'a dyn Monitor,
    context: &Context<'a>,
) -> Result<Request<'a>, Error> {
    Ok(Request {
        data: DataSource::Files(data_paths),
        reading: reading.to_options()?,
        ..create_request(monitor, context)
    })
}

/// Writes the output of `response` to `path`, and returns its summary with the paths written.
fn save_response(
    response: Response,
    path: &Path,
    monitor: &ProgressMonitor,
) -> Result<CommandResult, Error> {
    // Ctrl-C must cancel the write, so that its temporary file is removed.
    monitor.ensure_started();
    let written_paths = response.output.save(path, monitor)?;
    Ok(CommandResult::from(response.summary).with_output_paths(&written_paths))
}
