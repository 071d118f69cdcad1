//! The section on the null: what the same search finds in circularly shifted data.

use maxent_core::{SummaryStatistics, Values};
use minimax_report::{Block, Chart, Colour, Figure, Mark, Section};
use minimax_select::Search;
use rayon::prelude::*;

use super::baselines::{InformationCurve, list_information};
use super::context::ReportContext;
use super::format::{compute_rms, format_number, subsample_evenly};
use crate::diagnostics::Warning;
use crate::network::resampling::fit_null_surrogates;
use crate::network::warnings::FitWarning;

/// The default number of surrogates: enough for a test at 5% if a search is quick.
const QUICK_NULL_COUNT: usize = 19;
const SLOW_NULL_COUNT: usize = 4;
/// A tree or GSP search is quick up to this many variables.
const MAX_QUICK_CHORDAL_VARIABLES: usize = 20_000;
/// A variable drifts if its autocorrelation exceeds this at a lag of a twentieth of the recording.
const MAX_LONG_LAG_AUTOCORRELATION: f64 = 0.4;
const MAX_PLOTTED_SIZES: usize = 200;

/// The information curves of the data and of its surrogates, up to one size.
pub(super) struct NullDistribution {
    edge_count: usize,
    /// Whether that is the selected size. If no edge was selected, it is the largest searched.
    is_selected_size: bool,
    observed: InformationCurve,
    surrogates: Vec<InformationCurve>,
    failure_count: usize,
    /// The number of variables that drift, if that is enough to mislead.
    drifting_count: Option<usize>,
}

/// Why a report has no null.
pub(super) enum NullOmission {
    Covariance,
    ApproximateFit,
    NotRequested,
    NoEdges,
    SurrogatesFailed { cause: String },
}

impl NullDistribution {
    /// Searches the surrogates of the data.
    pub fn measure(context: &ReportContext) -> Result<Self, NullOmission> {
        let model = context.model;
        let observed = list_information(&context.fitted);
        let is_selected_size = context.fitted.summary.edge_count > 0;
        let edge_count = if is_selected_size {
            context.fitted.summary.edge_count
        } else {
            context.fitted.curve.last().map_or(0, |point| point.edge_count)
        };
        let null_count = context.options.nulls.unwrap_or_else(|| select_null_count(context));
        if model.settings.covariance {
            return Err(NullOmission::Covariance);
        } else if model.settings.engine.is_approximate() {
            return Err(NullOmission::ApproximateFit);
        } else if null_count == 0 {
            return Err(NullOmission::NotRequested);
        } else if edge_count == 0 {
            return Err(NullOmission::NoEdges);
        }
        let results = fit_null_surrogates(
            model,
            &context.data,
            &context.fit_options.with_fixed_size(edge_count),
            0..null_count,
            context.options.seed,
            &|fitted| list_information(&fitted),
            context.monitor,
        );
        let surrogates: Vec<InformationCurve> = results.iter().flatten().cloned().collect();
        if surrogates.len() < 2
            && let Some(cause) = results.iter().find_map(|result| result.as_ref().err())
        {
            return Err(NullOmission::SurrogatesFailed { cause: cause.clone() });
        }
        Ok(Self {
            edge_count,
            is_selected_size,
            observed,
            failure_count: results.len() - surrogates.len(),
            surrogates,
            drifting_count: count_drifting_variables(context.data.values()),
        })
    }

    fn iter_surrogate_bits(&self, edge_count: f64) -> impl Iterator<Item = f64> {
        self.surrogates.iter().map(move |curve| interpolate(curve, edge_count))
    }

    fn compute_mean_bits(&self, edge_count: f64) -> f64 {
        self.iter_surrogate_bits(edge_count).sum::<f64>() / self.surrogates.len() as f64
    }

    pub fn get_failure_warning(&self) -> Option<Warning> {
        let failure_count = self.failure_count;
        (failure_count > 0).then(|| FitWarning::NullFailures { failure_count }.into())
    }

    /// Says whether the data's information exceeds the null's.
    pub fn describe_result(&self) -> String {
        let edge_count = self.edge_count as f64;
        let null_count = self.surrogates.len() as f64;
        let observed = interpolate(&self.observed, edge_count);
        let mean = self.compute_mean_bits(edge_count);
        let deviations = self.iter_surrogate_bits(edge_count).map(|bits| bits - mean);
        let standard_deviation = compute_rms(deviations) * (null_count / (null_count - 1.0)).sqrt();
        // Three standard deviations, and more when few surrogates have estimated those.
        let exceeds_null = observed > mean + (3.0 + 10.0 / (null_count - 1.0)) * standard_deviation
            && self.iter_surrogate_bits(edge_count).all(|bits| observed > bits);
        let size_note = if self.is_selected_size {
            String::new()
        } else {
            format!(
                "No edge was selected, so the test is at the largest size searched, {edge_count} edges. "
            )
        };
        let comparison = format!(
            "{} bits, against {} ± {} (mean and standard deviation) in {null_count} circularly shifted copies of the data",
            format_number(observed),
            format_number(mean),
            format_number(standard_deviation)
        );
        match (exceeds_null, self.drifting_count) {
            (true, Some(drifting_count)) => format!(
                "{size_note}The null cannot judge this data. The in-sample information is {comparison}. But {drifting_count} variables drift over the length of the recording, or the samples are sorted, and unrelated drifts correlate more than their shifted copies do."
            ),
            (true, None) => format!(
                "{size_note}The in-sample information exceeds the null's: {comparison}. Chance and each variable's autocorrelation account for {}% of it.",
                format_number(100.0 * mean / observed)
            ),
            (false, _) => format!(
                "{size_note}The in-sample information is no more than the null's: {comparison}. It is no evidence that the variables interact."
            ),
        }
    }

    fn create_figure(&self) -> Figure {
        let tested_size = self.edge_count as f64;
        let mut chart = Chart::new("edges (number)", "information in sample (bits)");
        // A network that was not searched for has no smaller sizes.
        if self.observed.len() > 2 {
            let all_sizes: Vec<f64> = (0..=self.edge_count).map(|size| size as f64).collect();
            let sizes = subsample_evenly(&all_sizes, MAX_PLOTTED_SIZES);
            let observed = sizes.iter().map(|&size| [size, interpolate(&self.observed, size)]);
            let means = sizes.iter().map(|&size| [size, self.compute_mean_bits(size)]);
            chart = chart.with("data", Mark::Line, Colour::Blue, observed.collect()).with(
                "shifted, mean",
                Mark::Dashed,
                Colour::Orange,
                means.collect(),
            );
        }
        let surrogates =
            self.iter_surrogate_bits(tested_size).map(|bits| [tested_size, bits]).collect();
        let tested = vec![[tested_size, interpolate(&self.observed, tested_size)]];
        let chart = chart.with("each shifted copy", Mark::Points, Colour::Orange, surrogates).with(
            "data, at the size tested",
            Mark::Diamonds,
            Colour::Blue,
            tested,
        );
        let caption = "Each variable is rotated in time by its own random amount, which keeps its rate and its autocorrelation. The selection is then redone.";
        Figure::new("null", "Information against the null", caption, chart)
    }
}

pub(super) fn create_section(
    context: &ReportContext,
    null: &Result<NullDistribution, NullOmission>,
) -> Section {
    let blocks = match null {
        Ok(null) => {
            let mut blocks =
                vec![Block::Text(null.describe_result()), Block::Figure(null.create_figure())];
            if let Some(warning) = null.get_failure_warning() {
                blocks.push(Block::Warning(warning.message.render(context.syntax) + "."));
            }
            blocks
        }
        Err(omission) => vec![Block::Omitted(match omission {
            NullOmission::Covariance => "a matrix has no samples to shift.".into(),
            NullOmission::ApproximateFit => {
                "the information of an approximate fit is too uncertain to test.".into()
            }
            NullOmission::NotRequested => "no nulls were requested.".into(),
            NullOmission::NoEdges => "there are no edges to test.".into(),
            NullOmission::SurrogatesFailed { cause } => {
                format!("the shifted data could not be fitted: {cause}.")
            }
        })],
    };
    Section::new("null", "Null by circular shifts", blocks)
}

fn select_null_count(context: &ReportContext) -> usize {
    let options = &context.resolved_options;
    let max_variable_count = match options.graph.to_chordal() {
        Some(_) => MAX_QUICK_CHORDAL_VARIABLES,
        None => context.model.family().max_quick_search_variables,
    };
    let is_quick = matches!(options.search(), Search::Greedy | Search::Random)
        && context.variable_count() <= max_variable_count;
    if is_quick { QUICK_NULL_COUNT } else { SLOW_NULL_COUNT }
}

/// Evaluates `curve` at `edge_count`: linearly between its points, and constant beyond its ends.
fn interpolate(curve: &[[f64; 2]], edge_count: f64) -> f64 {
    match curve.partition_point(|&[size, _]| size < edge_count) {
        next if next == curve.len() => curve.last().map_or(0.0, |&[_, bits]| bits),
        0 => curve[0][1],
        next => {
            let [left_size, left_bits] = curve[next - 1];
            let [right_size, right_bits] = curve[next];
            left_bits
                + (right_bits - left_bits) * (edge_count - left_size) / (right_size - left_size)
        }
    }
}

/// Counts the variables that drift, if they are at least two and a tenth of all. Unrelated drifts
/// correlate by chance, and more so than their rotations, which have a discontinuity.
fn count_drifting_variables(values: &Values) -> Option<usize> {
    let variable_count = values.variable_count();
    let sample_count = values.sample_count();
    let is_drifting = |&variable: &usize| {
        let series: Vec<f64> = match values {
            Values::Binary(samples, _) => (0..sample_count)
                .map(|sample| f64::from(samples.is_active(variable, sample)))
                .collect(),
            Values::Real(samples) => samples.row(variable).into(),
        };
        let SummaryStatistics { mean, standard_deviation } =
            SummaryStatistics::from_values(&series);
        let lagged_pairs = series.iter().zip(&series[sample_count.div_ceil(20)..]);
        let lagged_sum: f64 =
            lagged_pairs.map(|(earlier, later)| (earlier - mean) * (later - mean)).sum();
        lagged_sum
            > MAX_LONG_LAG_AUTOCORRELATION
                * sample_count as f64
                * standard_deviation
                * standard_deviation
    };
    let drifting_count = (0..variable_count).into_par_iter().filter(is_drifting).count();
    (drifting_count >= 2.max(variable_count / 10)).then_some(drifting_count)
}
