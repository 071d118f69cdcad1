//! The text summaries of a network fit and of the operations on its model.

use maxent_core::Dataset;
use minimax_select::{Criterion, Guarantee, Search};
use serde_json::json;

use super::model::Model;
use super::options::{Engine, Graph, Settings};
use super::queries::NetworkScore;
use super::result::{FitSummary, Fitted};
use crate::diagnostics::Warning;
use crate::job::{StopReason, Summary};

pub(super) fn summarize_fit(Fitted { summary, model, .. }: &Fitted) -> Summary {
    let family = model.family();
    let network = describe_network(&model.settings, summary.guarantee);
    let constraint_errors = summary.rms_constraint_error.map(|rms_error| {
        format!(
            "{rms_error:.2} standard errors of the data, RMS; at most {:.1e} in a probability",
            summary.max_constraint_error
        )
    });
    let bootstrap = summary
        .bootstrap_resample_count
        .zip(summary.bootstrap_failure_count)
        .map(|(fitted, failed)| format!("{fitted} resamples fitted, {failed} failed"));
    let format_information = |bits: f64| describe_information(summary, bits);
    Summary::new(summary, &summary.warnings)
        .with_stop_reason(summary.stop_reason)
        .with_shape_line(summary.variable_count, summary.sample_count)
        .with_line("model", format!("{}, on {network}", family.title))
        .with_line(
            "engine",
            family.capabilities.has_inexact_engines.then(|| describe_engine(summary)),
        )
        .with_line("smoothing", describe_smoothing(summary))
        .with_line("edges", describe_size(summary, &model.settings))
        .with_line("residual", constraint_errors)
        .with_line("independent", format!("{:.4} bits", summary.independent_entropy_bits))
        .with_line("entropy", describe_entropy(summary))
        .with_line("information", format_information(summary.information_bits))
        .with_line("held out", summary.held_out_information_bits.map(format_information))
        .with_line("bootstrap", bootstrap)
        .with_guarantee_lines(
            summary.guarantee_factor,
            summary.information_bound_bits,
            summary.submodularity.as_ref(),
        )
}

pub(super) fn summarize_score(score: &NetworkScore) -> Summary {
    let sampling_error = score
        .log_likelihood_error_nats
        .filter(|&error| error > 0.0)
        .map(|error| format!("sampled, to ±{error:.6} nats"));
    Summary::new(score, &score.warnings)
        .with_shape_line(score.variable_count, Some(score.sample_count))
        .with_likelihood_lines(score.mean_log_likelihood_nats, score.description_length_bits)
        .with_line("ln Z", sampling_error)
}

/// Summarises samples that were drawn from `model`, or predicted by it.
pub(super) fn summarize_samples(model: &Model, data: &Dataset) -> Summary {
    let variable_count = data.variable_count();
    let sample_count = data.sample_count();
    let values =
        json!({"model": model.family().name, "variables": variable_count, "samples": sample_count});
    Summary::new(&values, &data.warnings).with_shape_line(variable_count, Some(sample_count))
}

/// Summarises an operation whose output describes the whole `model`.
pub(super) fn summarize_model(model: &Model, warnings: &[Warning]) -> Summary {
    let variable_count = model.variables.len();
    let edge_count = model.edges.len();
    let values =
        json!({"model": model.family().name, "variables": variable_count, "edges": edge_count});
    Summary::new(&values, warnings)
        .with_shape_line(variable_count, None)
        .with_line("edges", edge_count.to_string())
}

fn describe_network(settings: &Settings, guarantee: Guarantee) -> String {
    let class = match settings.graph {
        Some(Graph::Tree) => "tree",
        Some(Graph::Gsp) => "GSP network",
        Some(Graph::Thin) => &format!("network of width {}", settings.width.unwrap_or_default()),
        Some(Graph::Free) => "network",
        Some(Graph::Full) if let Some(order) = settings.order => {
            return format!("all products of up to {order}");
        }
        Some(Graph::Full) => return "all pairs".into(),
        None => return "the given network".into(),
    };
    match settings.search {
        _ if guarantee == Guarantee::Optimal => format!("the optimal {class}"),
        Some(Search::Random) => format!("a random {class}"),
        Some(Search::Exact) => format!("the best {class} so far (not proven optimal)"),
        Some(Search::Refine) => format!("a refined {class} (not proven optimal)"),
        _ => format!("a greedy {class} (not proven optimal)"),
    }
}

fn describe_engine(summary: &FitSummary) -> String {
    let engine = match summary.engine {
        Engine::Exact => "exact",
        Engine::MonteCarlo => "Monte Carlo",
        Engine::Pseudolikelihood => "pseudolikelihood, an approximation",
        Engine::MeanField => "naive mean field, an approximation",
        Engine::Tap => "TAP mean field, an approximation",
        Engine::Bethe => "Bethe, an approximation",
    };
    if summary.stop_reason == StopReason::NotConverged {
        format!("{engine}; NOT CONVERGED, so this is not a model of the data")
    } else {
        engine.into()
    }
}

fn describe_smoothing(summary: &FitSummary) -> Option<String> {
    let pseudocount = summary.pseudocount.filter(|&pseudocount| pseudocount > 0.0)?;
    let percent = 100.0 * pseudocount / (pseudocount + summary.sample_count? as f64);
    Some(format!("a pseudocount of {pseudocount}, {percent:.2}% of the weight"))
}

fn describe_size(summary: &FitSummary, settings: &Settings) -> String {
    let products = match settings.order {
        Some(_) => format!(" ({} of them higher-order products)", summary.product_count),
        None => String::new(),
    };
    let reason = match (summary.stop_reason, settings.criterion) {
        (StopReason::BestSize, Some(Criterion::Mdl)) => ", the size of minimum description length",
        (StopReason::BestSize, Some(Criterion::Bic)) => ", the size of minimum BIC",
        (StopReason::BestSize, _) => ", the best size on held-out blocks",
        (StopReason::Saturated, _) => ", all that are allowed",
        (StopReason::RankLimit, _) => ", the largest size that has a fit",
        (StopReason::MixingLimit, _) => ", all that can be sampled",
        (StopReason::Interrupted, _) => ", interrupted",
        _ => "",
    };
    format!("{}{products}{reason}", summary.edge_count)
}

fn describe_entropy(summary: &FitSummary) -> String {
    let standard_error = match summary.entropy_error_bits {
        Some(error) if error > 0.0 => format!(" ± {error:.4}"),
        _ => String::new(),
    };
    format!("{:.4}{standard_error} bits, {}", summary.entropy_bits, summary.entropy_kind)
}

/// Formats `bits` of information with the percentage of the relevant total.
fn describe_information(summary: &FitSummary, bits: f64) -> String {
    if summary.fraction_of_independent_entropy.is_some() {
        let percent = 100.0 * bits / summary.independent_entropy_bits;
        format!("{bits:.4} bits, {percent:.2}% of the independent entropy")
    } else if let Some(fraction) = summary.fraction_of_total_information
        && fraction > 0.0
    {
        let percent = 100.0 * fraction * bits / summary.information_bits;
        format!("{bits:.4} bits, {percent:.2}% of the total information")
    } else {
        format!("{bits:.4} bits")
    }
}
