//! The operations of a [`StateModel`] that front ends call by name.

use maxent_core::Dataset;
use serde_json::json;

use super::input::read_source;
use super::job::JOB_INFO;
use super::model::StateModel;
use super::options::StateScoreOptions;
use super::tables::create_multiplier_table;
use crate::diagnostics::{Error, Warning};
use crate::job::{
    FittedModel, JobInfo, NoOptions, OptionMap, Output, Request, Response, SampleOptions,
    StopReason, Summary, Table, ToJson,
};

/// How the error about an unknown option refers to the model.
const SUBJECT: &str = "a model of states";

impl FittedModel for StateModel {
    fn family_name(&self) -> &'static str {
        Self::FAMILY
    }

    fn job_info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn stop_reason(&self) -> StopReason {
        self.stop_reason
    }

    fn collect_warnings(&self) -> Vec<Warning> {
        // The inherent method takes precedence, so this does not recurse.
        self.collect_warnings()
    }

    fn to_options(&self) -> OptionMap {
        let mut options = self.settings.to_json_object();
        // The option `search` is not nullable.
        if self.settings.search.is_none() {
            options.shift_remove("search");
        }
        options
    }

    fn run_score(&self, request: &Request) -> Result<Response<'_>, Error> {
        let options: StateScoreOptions = request.parse_options(SUBJECT)?;
        let counts_name = self.resolve_counts_column(options.counts.as_deref())?;
        let data = read_source(request.data, |input| {
            self.read_data(input, &request.reading, Some(counts_name))
        })?;
        let score = self.score(&data, counts_name)?;
        let summary = Summary::new(&score, &score.warnings)
            .with_line("data", format!("{} states", score.state_count))
            .with_likelihood_lines(score.mean_log_likelihood_nats, score.description_length_bits);
        Ok(Response { summary, output: Output::None })
    }

    fn run_predict(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(SUBJECT)?;
        let data =
            read_source(request.data, |input| self.read_data(input, &request.reading, None))?;
        Ok(create_samples_response(self.predict(&data)?))
    }

    fn run_sample(&self, request: &Request) -> Result<Response<'_>, Error> {
        let options: SampleOptions = request.parse_options(SUBJECT)?;
        Ok(create_samples_response(self.sample(options.require_count()?, options.seed)?))
    }

    fn run_query(&self, name: &str, request: &Request) -> Result<Response<'_>, Error> {
        let table = match name {
            "probabilities" => {
                Table::default().with_numbers("probability", self.probabilities.iter().copied())
            }
            "features" => create_multiplier_table(self),
            _ => return Err(self.make_unsupported_error(name)),
        };
        request.parse_options::<NoOptions>(SUBJECT)?;
        Ok(Response { summary: Summary::default(), output: Output::Table(table) })
    }
}

/// Creates the response for `data`, which has a row for each sampled or predicted state.
fn create_samples_response(data: Dataset) -> Response<'static> {
    let state_count = data.sample_count();
    let values = json!({"model": StateModel::FAMILY, "states": state_count});
    let summary =
        Summary::new(&values, &data.warnings).with_line("data", format!("{state_count} states"));
    Response { summary, output: Output::Samples(data) }
}
