//! The first section: the data, the information of the network, and the warnings.

use maxent_core::diagnostic::format::format_count;
use minimax_report::{Block, Section, Table, Value};
use rustc_hash::FxHashSet;

use super::context::ReportContext;
use super::format::format_number;
use super::null::NullDistribution;
use crate::diagnostics::{Error, Warning};
use crate::job::{StopReason, ToJson};
use crate::network::family::DataKind;
use crate::network::model::Model;
use crate::network::options::Graph;
use crate::network::records::Bootstrap;
use crate::network::result::FitSummary;
use crate::network::warnings::FitWarning;

/// The settings that the section lists, if they had an effect.
const LISTED_SETTINGS: [&str; 9] =
    ["graph", "width", "order", "edges", "criterion", "search", "engine", "pseudocount", "seed"];

pub(super) fn create_title(model: &Model) -> String {
    let title = model.family().title;
    let article =
        if title.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) { "An" } else { "A" };
    format!("{article} {title} model of {} variables", model.variables.len())
}

/// For samples that the model was not fitted to, returns its information in bits, measured from
/// their own independent entropy.
pub(super) fn score_new_data(context: &ReportContext) -> Result<Option<f64>, Error> {
    if context.is_training_data || context.model.settings.covariance {
        return Ok(None);
    }
    let length_bits = context.model.score(&context.data)?.description_length_bits;
    Ok(Some(context.fitted.summary.independent_entropy_bits - length_bits))
}

/// Returns the distinct warnings of the search, the model and the other sections' checks.
pub(super) fn collect_warnings(
    context: &ReportContext,
    saved_information_bits: Option<f64>,
    check_warnings: Vec<Warning>,
) -> Vec<Warning> {
    let model = context.model;
    let summary = &context.fitted.summary;
    let mut warnings = summary.warnings.clone();
    warnings.extend(model.bootstrap.iter().flat_map(Bootstrap::collect_warnings));
    warnings.extend(model.collect_warnings());
    warnings.extend(check_warnings);
    if saved_information_bits.is_some_and(|bits| bits < 0.0) && !model.edges.is_empty() {
        warnings.push(FitWarning::WorseThanIndependent.into());
    }
    if summary.stop_reason == StopReason::NotConverged {
        warnings.push(FitWarning::RefitNotConverged.into());
    }
    let mut seen = FxHashSet::default();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings
}

pub(super) fn create_section(
    context: &ReportContext,
    saved_information_bits: Option<f64>,
    null: Option<&NullDistribution>,
    warnings: &[Warning],
) -> Section {
    let summary = &context.fitted.summary;
    let mut blocks = vec![Block::Text(describe_model(context))];
    if !context.is_training_data {
        blocks.push(Block::Text(describe_new_data(summary, saved_information_bits)));
    }
    blocks.push(Block::Text(describe_information(context)));
    blocks.extend(null.map(|null| Block::Text(null.describe_result())));
    for warning in warnings {
        blocks.push(Block::Warning(warning.message.render(context.syntax) + "."));
    }
    blocks.push(Block::Table(create_metric_table(summary)));
    blocks.push(Block::Table(create_settings_table(context.model)));
    Section::new("summary", "Summary", blocks)
}

fn describe_model(context: &ReportContext) -> String {
    let model = context.model;
    let variable_count = context.variable_count();
    let data_kind = match model.family().data_kind {
        DataKind::Binary => "binary",
        DataKind::Continuous => "continuous",
    };
    let data = match context.sample_count() {
        None => format!("a covariance matrix of {variable_count} variables"),
        Some(sample_count) if model.settings.covariance => {
            format!(
                "a covariance matrix of {variable_count} variables, from {sample_count} samples"
            )
        }
        Some(sample_count) => {
            format!("{sample_count} samples of {variable_count} {data_kind} variables")
        }
    };
    let class = match model.settings.graph {
        Some(Graph::Tree) => "a tree",
        Some(Graph::Gsp) => "a series-parallel (GSP) network",
        Some(Graph::Thin) => "a network of bounded treewidth",
        Some(Graph::Free) => "a network of any shape",
        Some(Graph::Full) => "the complete network",
        None => "a given network",
    };
    let ordered_pair_count = (variable_count * (variable_count - 1)).max(1);
    format!(
        "The data is {data}. The model is {class}, with {}: {}% of all pairs.",
        format_count(model.edges.len(), "edge"),
        format_number(200.0 * model.edges.len() as f64 / ordered_pair_count as f64)
    )
}

fn describe_new_data(summary: &FitSummary, saved_information_bits: Option<f64>) -> String {
    let score = saved_information_bits.map_or(String::new(), |bits| {
        format!(
            " The saved model explains {} bits of it, measured from this data's own independent entropy.",
            format_number(bits)
        )
    });
    format!(
        "This is not the data that the model was fitted to.{score} The information, the curve and the null below come from a new search of this data with the model's settings, which selected {}. All other checks are of the saved model.",
        format_count(summary.edge_count, "edge")
    )
}

fn describe_information(context: &ReportContext) -> String {
    let summary = &context.fitted.summary;
    let percentage =
        match (summary.fraction_of_independent_entropy, summary.fraction_of_total_information) {
            (Some(fraction), _) => {
                format!(", {}% of the independent entropy", format_number(100.0 * fraction))
            }
            (_, Some(fraction)) => {
                format!(
                    ", {}% of the information in all correlations",
                    format_number(100.0 * fraction)
                )
            }
            (None, None) => String::new(),
        };
    let fold_unit = if context.data.metadata.has_groups() { "groups" } else { "blocks" };
    let held_out = match summary.held_out_information_bits {
        Some(bits) => format!(
            "On held-out {fold_unit} of samples, with the selection redone without them, it explains {} bits.",
            format_number(bits)
        ),
        None if context.model.settings.covariance => "A matrix has no samples to hold out.".into(),
        None => "The folds do not repeat this search, so there is no held-out information.".into(),
    };
    let network = if context.is_training_data { "network" } else { "new network" };
    let bits = format_number(summary.information_bits);
    format!("In sample, the {network} explains {bits} bits{percentage}. {held_out}")
}

fn create_metric_table(summary: &FitSummary) -> Table {
    let metrics = [
        ("independent entropy", Some(summary.independent_entropy_bits)),
        (&format!("entropy of the model ({})", summary.entropy_kind), Some(summary.entropy_bits)),
        ("its standard error", summary.entropy_error_bits.filter(|&error| error > 0.0)),
        ("information in sample", Some(summary.information_bits)),
        ("information held out", summary.held_out_information_bits),
    ];
    let rows = metrics.into_iter().filter_map(|(name, bits)| {
        Some(vec![Value::Text(name.into()), Value::Text(format!("{:.4}", bits?))])
    });
    Table::new("Metrics", &["quantity", "bits a sample"], rows)
}

fn create_settings_table(model: &Model) -> Table {
    let settings = model.settings.to_json_object();
    let create_row = |name: &str| {
        let value = settings.get(name).filter(|value| !value.is_null())?;
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        Some(vec![Value::Text(name.into()), Value::Text(text)])
    };
    Table::new("Settings", &["option", "value"], LISTED_SETTINGS.into_iter().filter_map(create_row))
}
