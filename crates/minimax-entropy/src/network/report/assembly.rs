//! Computes each part of a report, and puts the sections in order.

use maxent_core::{Dataset, Monitor};
use minimax_report::Report;

use super::context::{MeasuredCorrelations, ReportContext, ReportOptions};
use super::null::NullDistribution;
use super::ranking::EdgeRanking;
use super::{correlations, curve, null, overview, stability, structure};
use crate::diagnostics::{Error, Syntax};
use crate::job::ModelReport;
use crate::network::family::ReportInput;
use crate::network::model::Model;
use crate::network::result::Fitted;

impl Model {
    /// Checks the model against `data`. Its search is repeated there, to measure its curve. Options
    /// in the report's text are spelled in `syntax`.
    ///
    /// # Errors
    ///
    /// Fails if the data does not match the model, if the model did not converge, if an option is
    /// out of range, or if `monitor` cancels the work.
    pub fn create_report(
        &self,
        data: &Dataset,
        options: &ReportOptions,
        monitor: &dyn Monitor,
        syntax: &dyn Syntax,
    ) -> Result<ModelReport, Error> {
        assemble_report(&ReportContext::new(self, data, None, *options, monitor, syntax)?)
    }
}

impl Fitted {
    /// Like [`Model::create_report`], for the `data` of this fit, whose search is not repeated.
    ///
    /// # Errors
    ///
    /// See [`Model::create_report`].
    pub fn create_report(
        &self,
        data: &Dataset,
        options: &ReportOptions,
        monitor: &dyn Monitor,
        syntax: &dyn Syntax,
    ) -> Result<ModelReport, Error> {
        assemble_report(&ReportContext::new(
            &self.model,
            data,
            Some(self),
            *options,
            monitor,
            syntax,
        )?)
    }
}

fn assemble_report(context: &ReportContext) -> Result<ModelReport, Error> {
    let model = context.model;
    // The data's own correlations are those without smoothing.
    let mut unsmoothed_options = context.resolved_options.clone();
    unsmoothed_options.settings.pseudocount = model.settings.pseudocount.map(|_| 0.0);
    let statistics = (model.family.compute_statistics)(context.data.values(), &unsmoothed_options)?;
    let measured = statistics.create_correlation_rows().map(MeasuredCorrelations::new);

    let null = NullDistribution::measure(context);
    context.monitor.begin_stage("checking the model", 1);
    let mut check_warnings = Vec::new();
    let mut sections = vec![
        curve::create_section(context, measured.as_ref())?,
        null::create_section(context, &null),
        correlations::create_section(context, measured.as_ref(), &mut check_warnings)?,
    ];
    let input = ReportInput {
        values: context.data.values(),
        noise_variance: context.compute_noise_variance(),
        seed: context.options.seed,
        monitor: context.monitor,
    };
    sections.extend(model.parameters.create_report_sections(
        model.as_view(),
        input,
        &mut check_warnings,
    )?);
    let ranking = EdgeRanking::new(model, context.data.values())?;
    sections.push(structure::create_section(model, &ranking));
    sections.push(stability::create_section(context, &ranking));

    let null = null.ok();
    let saved_information_bits = overview::score_new_data(context)?;
    let mut warnings = overview::collect_warnings(context, saved_information_bits, check_warnings);
    sections.insert(
        0,
        overview::create_section(context, saved_information_bits, null.as_ref(), &warnings),
    );
    warnings.extend(null.and_then(|null| null.get_failure_warning()));
    if context.monitor.should_stop() {
        return Err(Error::Interrupted);
    }
    Ok(ModelReport { report: Report { title: overview::create_title(model), sections }, warnings })
}
