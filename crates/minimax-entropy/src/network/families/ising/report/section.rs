//! Assembly of the section from samples of the model.

use maxent_core::{Values, create_rng};
use maxent_ising::IsingModel;
use minimax_report::{Block, Section};

use super::calibration::Calibration;
use super::synchrony::Synchrony;
use super::triplets::TripletCorrelations;
use crate::diagnostics::{DataError, Error, Warning};
use crate::network::families::ising::inference::draw_samples;
use crate::network::family::ReportInput;
use crate::network::options::Engine;
use crate::network::report::format::{compute_rms, describe_agreement};

/// The model is sampled ten times as often as the data was, within these limits.
const MIN_SAMPLE_COUNT: usize = 100_000;
const MAX_SAMPLE_COUNT: usize = 1_000_000;
/// A wide model gets fewer samples, so that they have at most this many values.
const MAX_VALUE_COUNT: usize = 600_000_000;
/// The random stream that selects the triplets.
const TRIPLET_STREAM: u64 = 1 << 42;
/// A bin or a triplet is tested only if it is expected to occur this often.
const MIN_EXPECTED_COUNT: f64 = 5.0;

/// Compares the data of `input` with samples of `model`, which was fitted by `engine`.
pub(in crate::network::families::ising) fn create_activity_section(
    model: &IsingModel,
    engine: Engine,
    input: ReportInput,
    warnings: &mut Vec<Warning>,
) -> Result<Section, Error> {
    let Values::Binary(data, _) = input.values else { return Err(DataError::NotBinary.into()) };
    let sample_count = (10 * data.samples())
        .clamp(MIN_SAMPLE_COUNT, MAX_SAMPLE_COUNT)
        .min((MAX_VALUE_COUNT / data.variables()).max(5000));
    let model_samples =
        draw_samples(model, engine, sample_count, input.seed, warnings, input.monitor)?;
    let noise_variance = input.noise_variance + 1.0 / sample_count as f64;

    let synchrony = Synchrony::new(data, &model_samples);
    let mut rng = create_rng(input.seed, TRIPLET_STREAM);
    let triplets = TripletCorrelations::new(model, data, &model_samples, &mut rng);
    let calibration = Calibration::new(model, data)?;

    let constrained = if model.terms().products.is_empty() {
        "none of these statistics"
    } else {
        "its own higher-order products, but to no other statistic here"
    };
    let text = format!(
        "The model was fitted to {constrained}. Its values come from {sample_count} samples of it.{}{}",
        describe_errors("Synchrony", &synchrony.compute_errors(noise_variance, MIN_EXPECTED_COUNT)),
        describe_errors(
            "The set of triplets whose states are all common enough to test",
            &triplets.compute_errors(noise_variance, MIN_EXPECTED_COUNT)
        ),
    );
    let blocks = vec![
        Block::Text(text),
        Block::Figure(synchrony.create_figure()),
        Block::Figure(triplets.create_figure()),
        Block::Figure(calibration.create_pooled_figure(MIN_EXPECTED_COUNT)),
        Block::Figure(calibration.create_variable_figure(data)),
    ];
    Ok(Section::new("activity", "Collective activity", blocks))
}

/// Returns a sentence on the standardised `errors` of `subject`, or none if there are none.
fn describe_errors(subject: &str, errors: &[f64]) -> String {
    if errors.is_empty() {
        return String::new();
    }
    let agreement = describe_agreement(compute_rms(errors.iter().copied()), errors.len());
    format!(" {subject} has an error of {agreement}.")
}
