//! Times one run of `minimax` or of a peer.

use std::f64::consts::LN_2;
use std::fs;
use std::path::Path;
use std::time::Instant;

use minimax_entropy::io::{Expected, ReadOptions, read_dataset};
use minimax_entropy::network::families::ising::IsingParameters;
use minimax_entropy::solve::Target;
use minimax_entropy::{Dataset, Model, SavedModel, Silent, SolveOptions, solve};
use serde_json::Value;

use super::environment::Environment;
use super::job::{Peer, Workload};
use crate::error::Result;
use crate::tools::run_command;

/// The result of one run.
#[derive(Clone, Copy)]
pub(super) struct Measurement {
    pub seconds: f64,
    pub answer: f64,
}

/// Runs `peer`, which prints a JSON object with its elapsed seconds and then its answer.
pub(super) fn measure_peer(peer: &Peer, environment: &Environment) -> Result<Measurement> {
    let mut command = environment.create_peer_command(peer);
    let output = run_command(&mut command)?;
    let object: serde_json::Map<String, Value> = serde_json::from_str(&output)?;
    match object.values().map(Value::as_f64).collect::<Vec<_>>()[..] {
        [Some(seconds), Some(answer)] => Ok(Measurement { seconds, answer }),
        _ => Err(format!("expected two numbers from {command:?}, but it printed {output}").into()),
    }
}

/// Runs `workload` with `minimax`.
pub(super) fn measure_workload(
    workload: &Workload,
    environment: &Environment,
) -> Result<Measurement> {
    let input_directory = &environment.input_directory;
    match *workload {
        Workload::SummaryValue { arguments, key } => {
            measure_command(environment, arguments, |summary| get_number(summary, key))
        }
        Workload::Bic { arguments } => measure_command(environment, arguments, compute_bic),
        Workload::Pseudolikelihood => {
            let arguments = "fit hundred.npy --graph full --engine pseudolikelihood -o pseudo";
            measure_command(environment, arguments, |_| compute_conditional_loss(input_directory))
        }
        Workload::Sampler => measure_sampler(input_directory),
        Workload::Solve { table_name } => measure_solve(input_directory, table_name),
    }
}

/// Times the whole process, and then computes the answer from its JSON summary.
fn measure_command(
    environment: &Environment,
    arguments: &str,
    compute_answer: impl Fn(&Value) -> Result<f64>,
) -> Result<Measurement> {
    let mut command = environment.create_minimax_command(arguments);
    let start_time = Instant::now();
    let summary = run_command(&mut command)?;
    let seconds = start_time.elapsed().as_secs_f64();
    Ok(Measurement { seconds, answer: compute_answer(&serde_json::from_str(&summary)?)? })
}

fn get_number(summary: &Value, key: &str) -> Result<f64> {
    Ok(summary[key]
        .as_f64()
        .ok_or_else(|| format!("no number `{key}` in the summary {summary}"))?)
}

/// Computes the BIC of a network, relative to the independent model.
fn compute_bic(summary: &Value) -> Result<f64> {
    let sample_count = get_number(summary, "samples")?;
    let information_nats = get_number(summary, "information_bits")? * LN_2;
    Ok(get_number(summary, "edges")? * sample_count.ln() - 2.0 * sample_count * information_nats)
}

fn read_input(path: &Path) -> Result<Dataset> {
    Ok(read_dataset(path, &ReadOptions::default(), Expected::default())?)
}

fn load_network(path: &Path) -> Result<Model> {
    let model = SavedModel::load(path)?.downcast_ref::<Model>().cloned();
    Ok(model.ok_or_else(|| format!("{} is not a network", path.display()))?)
}

/// Computes the mean of −ln P(variable | all other variables) under the model `pseudo`.
fn compute_conditional_loss(input_directory: &Path) -> Result<f64> {
    let data = read_input(&input_directory.join("hundred.npy"))?;
    let predictions = load_network(&input_directory.join("pseudo"))?.predict(&data)?;
    let values = data.values().to_real();
    let probabilities = predictions.values().to_real();
    let total_loss: f64 = (0..values.variables())
        .flat_map(|variable| values.row(variable).iter().zip(probabilities.row(variable)))
        .map(|(value, probability)| -(1.0 - (value - probability).abs()).ln())
        .sum();
    Ok(total_loss / (values.variables() * values.samples()) as f64)
}

/// Times the Gibbs sampler of the model `hundred`. The answer is the mean activity.
fn measure_sampler(input_directory: &Path) -> Result<Measurement> {
    /// The number of updates that the elapsed time is scaled to.
    const REFERENCE_UPDATE_COUNT: f64 = 1e8;
    const SWEEP_COUNT: usize = 4000;
    const SAMPLE_COUNT: usize = 20_000;
    let network = load_network(&input_directory.join("hundred"))?;
    let parameters = network
        .downcast_parameters::<IsingParameters>()
        .ok_or("the model of the neurons is not an Ising model")?;
    let model = parameters.to_engine_model(network.as_view())?;
    let mut sampler = model.create_sampler(0, &Silent)?;
    let start_time = Instant::now();
    let update_count = sampler.run_sweeps(SWEEP_COUNT);
    let seconds = start_time.elapsed().as_secs_f64() * REFERENCE_UPDATE_COUNT / update_count as f64;
    let samples = sampler.draw_samples(SAMPLE_COUNT);
    let active_count: usize =
        (0..samples.variables()).map(|variable| samples.count_active([variable])).sum();
    let mean_activity = active_count as f64 / (samples.variables() * samples.samples()) as f64;
    Ok(Measurement { seconds, answer: mean_activity })
}

/// Times the solve of `{table_name}.npy` for the averages in `{table_name}.json`. The answer is the
/// entropy in bits.
fn measure_solve(input_directory: &Path, table_name: &str) -> Result<Measurement> {
    let data = read_input(&input_directory.join(format!("{table_name}.npy")))?;
    let averages: Vec<f64> =
        serde_json::from_slice(&fs::read(input_directory.join(format!("{table_name}.json")))?)?;
    let names = data.names().iter().cloned();
    let targets = names.zip(averages).map(|(name, value)| Target { name, value }).collect();
    let start_time = Instant::now();
    let solved = solve(&data, &SolveOptions { targets, ..SolveOptions::default() }, &Silent)?;
    let seconds = start_time.elapsed().as_secs_f64();
    Ok(Measurement { seconds, answer: solved.summary.entropy_bits })
}
