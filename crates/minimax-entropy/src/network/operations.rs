//! The network's implementations of [`FittedModel`] and [`Saved`].

use std::ops::Range;
use std::path::Path;

use maxent_core::{Dataset, Monitor};
use serde::Deserialize;
use serde_json::json;

use super::family::JOB_NAME;
use super::model::Model;
use super::result::Fitted;
use super::summary::{summarize_fit, summarize_model, summarize_samples, summarize_score};
use super::tables::LAYOUT;
use crate::diagnostics::{Error, Warning};
use crate::job::{
    FittedModel, JobInfo, ModelReport, NoOptions, OptionMap, Output, OutputFile, Request, Response,
    SampleOptions, Saved, StopReason, Summary, Table, ToJson,
};

pub(super) static JOB_INFO: JobInfo = JobInfo { name: JOB_NAME, layout: LAYOUT };

/// What errors call the model that options were given to.
const SUBJECT: &str = "a network";

/// The options of the queries that compute a range of resamples, one part of a distributed job.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ResampleRange {
    start: usize,
    end: usize,
    /// The seed of null surrogates. The bootstrap uses the model's own.
    seed: u64,
}

impl ResampleRange {
    fn to_indices(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl Model {
    fn read_request_data(&self, request: &Request) -> Result<Dataset, Error> {
        request.data.read_dataset(|tables| self.read_data(tables, &request.reading))
    }

    fn create_samples_response(&self, data: Dataset) -> Response<'static> {
        Response { summary: summarize_samples(self, &data), output: Output::Samples(data) }
    }

    fn create_table_response<'a>(&self, table: Table<'a>) -> Response<'a> {
        Response { summary: summarize_model(self, &[]), output: Output::Table(table) }
    }
}

/// Besides the shared operations, a network has these queries:
///
/// | query | options | result |
/// |---|---|---|
/// | `variables`, `edges` | | A table of the parameters |
/// | `bootstrap` | `start`, `end` | The summary's `replicates`, for [`Fitted::add_bootstrap`] |
/// | `nulls` | `start`, `end`, `seed` | A table of each null surrogate's `information_bits` |
///
/// Without data, `predict` gives the model's correlation matrix.
impl FittedModel for Model {
    fn family_name(&self) -> &'static str {
        self.family().name
    }

    fn job_info(&self) -> &'static JobInfo {
        &JOB_INFO
    }

    fn stop_reason(&self) -> StopReason {
        self.stop_reason
    }

    fn collect_warnings(&self) -> Vec<Warning> {
        Model::collect_warnings(self)
    }

    fn to_options(&self) -> OptionMap {
        let fit_options = self.to_fit_options();
        let mut options = self.settings.to_json_object();
        options.insert("edge_list".into(), json!(fit_options.edge_list));
        options.insert("samples".into(), json!(fit_options.samples));
        options
    }

    fn list_variable_names(&self) -> Option<Vec<String>> {
        Some(self.list_names())
    }

    fn run_score(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(SUBJECT)?;
        let score = self.score(&self.read_request_data(request)?)?;
        Ok(Response { summary: summarize_score(&score), output: Output::None })
    }

    fn run_predict(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(SUBJECT)?;
        if !request.data.is_empty() {
            return Ok(
                self.create_samples_response(self.predict(&self.read_request_data(request)?)?)
            );
        }
        let mut warnings = self.collect_warnings();
        let compute_row = self.parameters.create_correlation_rows(
            self.as_view(),
            &mut warnings,
            request.monitor,
        )?;
        let output = Output::Matrix { names: self.list_names(), compute_row };
        Ok(Response { summary: summarize_model(self, &warnings), output })
    }

    fn run_sample(&self, request: &Request) -> Result<Response<'_>, Error> {
        let options: SampleOptions = request.parse_options(SUBJECT)?;
        Ok(self.create_samples_response(self.sample(options.require_count()?, options.seed)?))
    }

    fn run_report(&self, request: &Request) -> Result<Response<'_>, Error> {
        let options = request.parse_options(SUBJECT)?;
        let data =
            request.data.read_dataset(|tables| self.read_report_data(tables, &request.reading))?;
        let ModelReport { report, warnings } =
            self.create_report(&data, &options, request.monitor, request.syntax)?;
        Ok(Response { summary: summarize_model(self, &warnings), output: Output::Report(report) })
    }

    fn run_export(&self, path: &Path, monitor: &dyn Monitor) -> Result<Summary, Error> {
        self.export(path, monitor)?;
        Ok(summarize_model(self, &self.collect_warnings()))
    }

    fn run_query(&self, name: &str, request: &Request) -> Result<Response<'_>, Error> {
        match name {
            "variables" => Ok(self.create_table_response(self.create_variable_table())),
            "edges" => Ok(self.create_table_response(self.create_edge_table())),
            "bootstrap" => {
                let range: ResampleRange = request.parse_options(SUBJECT)?;
                let data = self.read_request_data(request)?;
                let replicates =
                    self.compute_replicates(&data, range.to_indices(), request.monitor);
                let summary = Summary::new(&json!({"replicates": replicates}), &[]);
                Ok(Response { summary, output: Output::None })
            }
            "nulls" => {
                let range: ResampleRange = request.parse_options(SUBJECT)?;
                let data = self.read_request_data(request)?;
                let results = self.compute_null_information(
                    &data,
                    range.to_indices(),
                    range.seed,
                    request.monitor,
                );
                let information_bits = results.into_iter().map(Result::ok);
                let table = Table::default().with_numbers("information_bits", information_bits);
                Ok(self.create_table_response(table))
            }
            _ => Err(self.make_unsupported_error(name)),
        }
    }
}

impl Saved for Fitted {
    fn fitted_model(&self) -> &dyn FittedModel {
        &self.model
    }

    fn summarize(&self) -> Summary {
        summarize_fit(self)
    }

    fn create_outputs(&self) -> Result<Vec<OutputFile<'_>>, Error> {
        Ok(self.create_tables())
    }
}
