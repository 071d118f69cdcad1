//! The subcommands that create a model or a raster from data.

use std::slice;

use minimax_entropy::binning::{Raster, bin_spikes};
use minimax_entropy::io::{read_image, read_spikes};
use minimax_entropy::job::ModelReport;
use minimax_entropy::network::ReportOptions;
use minimax_entropy::{
    Dataset, Error, Fitted, Registry, Saved, Silent, classify, demo, embed, fit, save_samples,
    solve, texture,
};

use super::context::Context;
use super::destination::Destination;
use super::result::CommandResult;
use crate::arguments::{
    BinArguments, ClassifyArguments, DemoArguments, EmbedArguments, FitArguments, SolveArguments,
    TextureArguments,
};

/// The name of the simulated recording in the output directory of `minimax demo`.
const DEMO_RECORDING_FILE_NAME: &str = "demo-recording.npy";

pub fn run_fit(arguments: &FitArguments, context: &Context) -> Result<CommandResult, Error> {
    let destination = Destination::from(&arguments.output);
    destination.check_outputs("fit", &arguments.list_inputs())?;
    let mut options = arguments.to_options(context.seed)?;
    let data = Registry::built_in().network_job().read_data(&arguments.data_paths, &options)?;
    arguments.read_edge_lists(data.names(), &mut options)?;
    let fitted = fit(&data, &options, &context.start_monitor())?;
    destination
        .write_outputs(&fitted, context.syntax, || create_network_report(&fitted, &data, context))
}

fn create_network_report(
    fitted: &Fitted,
    data: &Dataset,
    context: &Context,
) -> Result<ModelReport, Error> {
    let options = ReportOptions { seed: context.seed, nulls: None };
    fitted.create_report(data, &options, &context.start_monitor(), context.syntax)
}

pub fn run_solve(arguments: &SolveArguments, context: &Context) -> Result<CommandResult, Error> {
    let directory = arguments.output_directory.as_deref();
    let destination = Destination { directory, is_report_requested: false };
    let inputs = arguments.reading.list_inputs(slice::from_ref(&arguments.state_path));
    destination.check_outputs("solve", &inputs)?;
    let options = arguments.to_options(context.seed)?;
    let data = options.read_data(&arguments.state_path)?;
    let solved = solve(&data, &options, &context.start_monitor())?;
    let saved_directory = destination.save_result(&solved, context.syntax)?;
    Ok(CommandResult::from(solved.summarize()).with_output_paths(saved_directory.as_slice()))
}

pub fn run_classify(
    arguments: &ClassifyArguments,
    context: &Context,
) -> Result<CommandResult, Error> {
    let destination = Destination::from(&arguments.output);
    destination.check_outputs("classify", &arguments.reading.list_inputs(&arguments.data_paths))?;
    let options = arguments.to_options()?;
    let data = options.read_data(&arguments.data_paths)?;
    let classified = classify(&data, &options, &context.start_monitor())?;
    destination.write_outputs(&classified, context.syntax, || {
        classified.model.create_report(&data, context.syntax)
    })
}

pub fn run_texture(
    arguments: &TextureArguments,
    context: &Context,
) -> Result<CommandResult, Error> {
    let destination = Destination::from(&arguments.output);
    destination.check_outputs("texture", &[&arguments.image_path])?;
    let image = read_image(&arguments.image_path)?;
    let textured = texture(&image, &arguments.to_options(context.seed), &context.start_monitor())?;
    destination.write_outputs(&textured, context.syntax, || {
        textured.model.create_report(&image, context.seed, &context.start_monitor(), context.syntax)
    })
}

pub fn run_embed(arguments: &EmbedArguments, context: &Context) -> Result<CommandResult, Error> {
    let destination = Destination::from(&arguments.output);
    destination.check_outputs("embed", &arguments.reading.list_inputs(&arguments.table_paths))?;
    let options = arguments.to_options(context.seed)?;
    let data = options.read_data(&arguments.table_paths)?;
    let embedded = embed(&data, &options, &context.start_monitor())?;
    destination.write_outputs(&embedded, context.syntax, || {
        embedded.model.create_report(&data, context.syntax)
    })
}

pub fn run_bin(arguments: &BinArguments, context: &Context) -> Result<CommandResult, Error> {
    Raster::check_destination(&arguments.output_path, &arguments.spike_path)?;
    // The spike times are a temporary, so their memory is freed before the raster is written.
    let raster = bin_spikes(
        &read_spikes(&arguments.spike_path, &arguments.to_spike_options())?,
        &arguments.to_bin_options(),
    )?;
    let names_path = raster.save(&arguments.output_path, &context.start_monitor())?;
    let names_text = names_path.map(|path| format!("{}, for --names", path.display()));
    let summary = raster.summarize().with_line("names", names_text);
    Ok(CommandResult::from(summary).with_output_paths(&[&arguments.output_path]))
}

pub fn run_demo(arguments: &DemoArguments, context: &Context) -> Result<CommandResult, Error> {
    let directory = &arguments.output_directory;
    let demo = demo::run_demo(context.seed, &context.start_monitor())?;
    let saved_directory = demo.fitted.save_with_syntax(directory, context.syntax)?;
    save_samples(&demo.recording, &saved_directory.join(DEMO_RECORDING_FILE_NAME), &Silent)?;
    let destination = Destination { directory: Some(directory), is_report_requested: true };
    destination.write_report(demo.summarize(), &saved_directory, || {
        create_network_report(&demo.fitted, &demo.recording, context)
    })
}
