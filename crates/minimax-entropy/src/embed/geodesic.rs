//! The geodesic between two of a model's training rows.

use maxent_embed::GeodesicPoint;
use serde::{Deserialize, Serialize};

use super::error::EmbedJobError;
use super::model::EmbeddingModel;
use super::tables::format_coordinate_name;
use crate::diagnostics::{Error, OptionError, Warning};
use crate::job::{Summary, Table, serialize_warnings};

/// The options of the query `geodesic`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct GeodesicOptions {
    /// The name or the index of the first row. Required.
    pub from: Option<String>,
    /// The name or the index of the last row. Required.
    pub to: Option<String>,
}

impl GeodesicOptions {
    /// Returns `from` and `to`, or an error if either is absent.
    pub(super) fn require_endpoints(&self) -> Result<[&str; 2], OptionError> {
        let make_error = |option, meaning| OptionError::Missing { option, meaning };
        Ok([
            self.from.as_deref().ok_or(make_error("from", "the first row of the geodesic"))?,
            self.to.as_deref().ok_or(make_error("to", "the last row of the geodesic"))?,
        ])
    }
}

/// The result of [`EmbeddingModel::geodesic`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GeodesicResult {
    /// The indices of the two rows.
    #[serde(rename = "rows")]
    pub row_indices: [usize; 2],
    /// The Fisher–Rao length of the geodesic.
    pub length: f64,
    /// The Fisher–Rao length of the straight line between the rows' coordinates.
    pub straight_length: f64,
    /// The metric at each endpoint, as a list of matrix rows.
    pub metrics: [Vec<Vec<f64>>; 2],
    /// The square root of the determinant of each of `metrics`.
    pub volume_elements: Vec<f64>,
    /// The vertices of the geodesic.
    #[serde(skip)]
    pub points: Vec<GeodesicPoint>,
    /// The warnings.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

impl EmbeddingModel {
    /// Computes the geodesic between two training rows. Each of `endpoints` is a row's name or,
    /// if no row has that name, its index from 0.
    ///
    /// # Errors
    ///
    /// Returns [`EmbedJobError::UnknownRow`] if an endpoint identifies no row.
    pub fn geodesic(&self, endpoints: [&str; 2]) -> Result<GeodesicResult, Error> {
        let row_indices = [self.find_row(endpoints[0])?, self.find_row(endpoints[1])?];
        let [from, to] = row_indices.map(|row| self.coordinates[row].as_slice());
        let path = self.family.geodesic(from, to)?;
        Ok(GeodesicResult {
            row_indices,
            length: path.length,
            straight_length: path.straight_length,
            metrics: [self.family.compute_metric(from)?, self.family.compute_metric(to)?],
            volume_elements: self.family.compute_volume_elements(&[from, to])?,
            points: path.points,
            warnings: self.collect_warnings(),
        })
    }

    fn find_row(&self, name: &str) -> Result<usize, EmbedJobError> {
        let row_count = self.coordinates.len();
        let named_row = self.row_names.iter().position(|row_name| row_name == name);
        match named_row.or_else(|| name.parse().ok()) {
            Some(row) if row < row_count => Ok(row),
            _ => Err(EmbedJobError::UnknownRow { name: name.into(), row_count }),
        }
    }
}

impl GeodesicResult {
    /// Returns a table with a row per vertex: its `distance`, then `coordinate_1` and so on.
    pub fn to_table(&self) -> Table<'static> {
        let distances = self.points.iter().map(|point| point.distance);
        let mut table = Table::default().with_numbers("distance", distances);
        for feature in 0..self.metrics[0].len() {
            let coordinates = self.points.iter().map(|point| point.coordinates[feature]);
            table = table.with_numbers(format_coordinate_name(feature), coordinates);
        }
        table
    }
}

impl From<&GeodesicResult> for Summary {
    fn from(geodesic: &GeodesicResult) -> Self {
        let [from, to] = geodesic.row_indices;
        let volume_elements: Vec<String> =
            geodesic.volume_elements.iter().map(|volume| format!("{volume:.6e}")).collect();
        Self::new(geodesic, &geodesic.warnings)
            .with_line("data", format!("rows {from} and {to}, counted from 0"))
            .with_line("geodesic", format!("{:.6}", geodesic.length))
            .with_line("straight line", format!("{:.6}", geodesic.straight_length))
            .with_line("volume elements", volume_elements.join(" and "))
    }
}
