//! The operations of an [`EmbeddingModel`] that front ends call by name.

use maxent_core::Dataset;
use serde_json::json;

use super::geodesic::GeodesicOptions;
use super::job::{JOB_INFO, SUBJECT};
use super::model::EmbeddingModel;
use super::tables::{append_coordinate_columns, append_feature_columns};
use crate::diagnostics::{Error, Warning};
use crate::job::{
    DataSource, FittedModel, JobInfo, NoOptions, OptionMap, Output, Request, Response, SeedOptions,
    StopReason, Summary, Table, ToJson,
};

impl FittedModel for EmbeddingModel {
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
        self.settings.to_json_object()
    }

    fn list_variable_names(&self) -> Option<Vec<String>> {
        Some(self.state_names.clone())
    }

    fn run_score(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(SUBJECT)?;
        let score = self.score(&self.read_request_data(request, false)?)?;
        Ok(Response { summary: Summary::from(&score), output: Output::None })
    }

    fn run_predict(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<NoOptions>(SUBJECT)?;
        let coordinates = self.predict(&self.read_request_data(request, false)?)?;
        let row_count = coordinates.sample_count();
        let values = json!({"model": Self::FAMILY, "samples": row_count});
        let summary = Summary::new(&values, &coordinates.warnings)
            .with_line("data", format!("{row_count} samples"));
        Ok(Response { summary, output: Output::Samples(coordinates) })
    }

    fn run_report(&self, request: &Request) -> Result<Response<'_>, Error> {
        request.parse_options::<SeedOptions>(SUBJECT)?;
        // A table in memory has its labels as metadata, not as a column.
        let includes_labels = matches!(request.data, DataSource::Files(_));
        let data = self.read_request_data(request, includes_labels)?;
        Ok(self.create_report(&data, request.syntax)?.into_response(Self::FAMILY))
    }

    fn run_query(&self, name: &str, request: &Request) -> Result<Response<'_>, Error> {
        let table = match name {
            "geodesic" => return self.run_geodesic(request),
            "coordinates" => append_coordinate_columns(Table::default(), self),
            "components" => append_feature_columns(Table::default(), self),
            _ => return Err(self.make_unsupported_error(name)),
        };
        request.parse_options::<NoOptions>(SUBJECT)?;
        Ok(Response { summary: Summary::default(), output: Output::Table(table) })
    }
}

impl EmbeddingModel {
    fn read_request_data(
        &self,
        request: &Request,
        includes_labels: bool,
    ) -> Result<Dataset, Error> {
        request
            .data
            .read_dataset(|inputs| self.read_data(inputs, &request.reading, includes_labels))
    }

    fn run_geodesic(&self, request: &Request) -> Result<Response<'static>, Error> {
        let options: GeodesicOptions = request.parse_options("a geodesic")?;
        let geodesic = self.geodesic(options.require_endpoints()?)?;
        Ok(Response {
            summary: Summary::from(&geodesic),
            output: Output::Table(geodesic.to_table()),
        })
    }
}
