//! The by-name operations of a classifier: `score`, `predict`, `report` and `classes`.

use maxent_core::Frame;
use serde_json::json;

use super::job::{JOB_INFO, OPTION_SUBJECT};
use super::model::ClassifierModel;
use super::source::{append_target, convert_table, has_column_transforms};
use crate::diagnostics::{Error, Warning};
use crate::job::{
    DataSource, FittedModel, JobInfo, NoOptions, OptionMap, Output, Request, Response, SeedOptions,
    StopReason, Summary, Table, ToJson,
};

impl ClassifierModel {
    /// Reads the data of `request`, with the target column if `includes_target`.
    fn read_request(&self, request: &Request, includes_target: bool) -> Result<Frame, Error> {
        let DataSource::Table(table) = request.data else {
            return self.read_data(&request.data.list_tables()?, &request.reading, includes_target);
        };
        let requires_reader = self.settings.reading.binarize.is_some()
            || has_column_transforms(&request.reading, &self.settings.categorical);
        let is_target_in_array = includes_target && table.target.is_none();
        let frame = convert_table(table, requires_reader, |arrays| {
            self.read_data(arrays, &request.reading, is_target_in_array)
        })?;
        if includes_target { append_target(frame, table, &self.target) } else { Ok(frame) }
    }
}

impl FittedModel for ClassifierModel {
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
        ClassifierModel::collect_warnings(self)
    }

    fn to_options(&self) -> OptionMap {
        self.settings.to_json_object()
    }

    fn run_score(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(OPTION_SUBJECT)?;
        let score = self.score(&self.read_request(request, true)?)?;
        Ok(Response { summary: score.to_summary(), output: Output::None })
    }

    fn run_predict(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(OPTION_SUBJECT)?;
        let predictions = self.predict(&self.read_request(request, false)?)?;
        let sample_count = predictions.sample_count();
        let values = json!({"model": Self::FAMILY, "samples": sample_count});
        let summary = Summary::new(&values, &predictions.warnings)
            .with_line("data", format!("{sample_count} samples"));
        Ok(Response { summary, output: Output::Samples(predictions) })
    }

    fn run_report(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<SeedOptions>(OPTION_SUBJECT)?;
        let report = self.create_report(&self.read_request(request, true)?, request.syntax)?;
        Ok(report.into_response(Self::FAMILY))
    }

    fn run_query(&self, name: &str, request: &Request) -> Result<Response<'_>, Error> {
        if name != "classes" {
            return Err(self.make_unsupported_error(name));
        }
        request.parse_options::<NoOptions>(OPTION_SUBJECT)?;
        let table = Table::default().with_texts("class", &self.classifier.classes);
        Ok(Response { summary: Summary::default(), output: Output::Table(table) })
    }
}
