//! The factors of features: numeric columns and category indicators.

use maxent_core::{Column, SummaryStatistics};
use serde::{Deserialize, Serialize};

use crate::sparse::{CompressedMatrix, SparseVector};

/// One factor of a feature: a numeric column, or the indicator of one category.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The column name.
    pub column: String,
    /// The category whose rows have the value 1, or `None` for a numeric column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// The value subtracted from a numeric column in a conjunction: the lower value of a two-valued
    /// column, 0 for a sparse column, and otherwise the mean.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub origin: f64,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

/// The affine map (value − `origin`) / `scale`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scaling {
    pub origin: f64,
    pub scale: f64,
}

impl Scaling {
    /// Returns the map that subtracts `origin` and does not rescale.
    pub fn from_origin(origin: f64) -> Self {
        Self { origin, scale: 1.0 }
    }

    /// Returns the map that gives the values of `column` a magnitude of about 1.
    pub fn from_column(column: &Column) -> Self {
        match column {
            Column::Binary(coding, _) if coding.active != coding.silent => {
                Self { origin: coding.silent, scale: coding.active - coding.silent }
            }
            Column::Binary(coding, _) => Self::from_origin(coding.silent),
            Column::Sparse(_, values) if values.iter().any(|&value| value != 0.0) => {
                let statistics = SummaryStatistics::from_values(values);
                Self { origin: 0.0, scale: statistics.mean.hypot(statistics.standard_deviation) }
            }
            Column::Dense(values) if values.iter().any(|&value| value != values[0]) => {
                let statistics = SummaryStatistics::from_values(values);
                Self { origin: statistics.mean, scale: statistics.standard_deviation }
            }
            Column::Dense(values) => Self::from_origin(values[0]),
            Column::Sparse(..) | Column::Categories(..) => Self::from_origin(0.0),
        }
    }

    fn scale_value(self, value: f64) -> f64 {
        (value - self.origin) / self.scale
    }

    fn scale_values(self, values: &[f64]) -> Vec<f64> {
        values.iter().map(|&value| self.scale_value(value)).collect()
    }
}

/// A scaled numeric column. Columns are scaled in parallel, then appended to a matrix in order.
pub(crate) enum ScaledColumn<'a> {
    /// The nonzero rows and their values. `values` may be empty, which means that all are 1.
    Sparse { rows: &'a [u32], values: Vec<f64> },
    /// A value for every row.
    Dense(Vec<f64>),
}

impl<'a> ScaledColumn<'a> {
    /// Applies `scaling` to `column`. Returns `None` if the column is categorical.
    pub fn new(column: &'a Column, row_count: usize, scaling: Scaling) -> Option<Self> {
        Some(match column {
            Column::Binary(coding, rows) if coding.silent == scaling.origin => {
                let value = scaling.scale_value(coding.active);
                let values = if value == 1.0 { Vec::new() } else { vec![value; rows.len()] };
                Self::Sparse { rows, values }
            }
            Column::Sparse(rows, values) if scaling.origin == 0.0 => {
                Self::Sparse { rows, values: scaling.scale_values(values) }
            }
            Column::Dense(values) => Self::Dense(scaling.scale_values(values)),
            _ => Self::Dense(scaling.scale_values(&column.to_numbers(row_count)?)),
        })
    }

    /// Appends this column to `matrix`.
    pub fn append_to(self, matrix: &mut CompressedMatrix) {
        match self {
            Self::Sparse { rows, values } => {
                matrix.push_vector(SparseVector { indices: rows, values: &values });
            }
            Self::Dense(values) => matrix.push_dense_vector(values),
        }
    }
}
