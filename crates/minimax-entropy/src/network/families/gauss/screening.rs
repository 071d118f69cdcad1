//! Checks for samples that a Gaussian does not suit.

use maxent_core::RealSamples;
use rayon::prelude::*;

use super::diagnostics::GaussWarning;
use crate::network::warnings::select_names;

/// A value is an outlier beyond this many standard deviations from its variable's mean.
const OUTLIER_Z_SCORE: f64 = 8.0;
/// The relative asymmetry that rounding a saved matrix can cause.
const SYMMETRY_TOLERANCE: f64 = 2e-3;

/// Returns whether `table` is square and symmetric up to rounding, which samples never are.
pub(super) fn is_symmetric(table: &RealSamples) -> bool {
    let size = table.variables();
    let is_mirrored = |row: usize, column: usize| {
        let value = table.row(row)[column];
        let scale = (table.row(row)[row] * table.row(column)[column]).abs().sqrt();
        (value - table.row(column)[row]).abs() <= SYMMETRY_TOLERANCE * value.abs().max(scale)
    };
    size > 1
        && size == table.samples()
        && (0..size).all(|row| (0..row).all(|column| is_mirrored(row, column)))
}

/// Finds the most extreme outlier.
pub(super) fn find_outlier(samples: &RealSamples, names: &[String]) -> Option<GaussWarning> {
    struct Outlier {
        variable: usize,
        value: f64,
        z_score: f64,
    }
    let find_in_variable = |variable: usize| {
        let statistics = samples.compute_statistics(variable);
        let distance = |value: &f64| (value - statistics.mean).abs();
        let min_distance = OUTLIER_Z_SCORE * statistics.standard_deviation;
        let outliers = samples.row(variable).iter().filter(|value| distance(value) > min_distance);
        let value = *outliers.max_by(|left, right| distance(left).total_cmp(&distance(right)))?;
        let z_score = distance(&value) / statistics.standard_deviation;
        (z_score > OUTLIER_Z_SCORE).then_some(Outlier { variable, value, z_score })
    };
    let Outlier { variable, value, z_score } = (0..samples.variables())
        .into_par_iter()
        .filter_map(find_in_variable)
        .max_by(|left, right| left.z_score.total_cmp(&right.z_score))?;
    Some(GaussWarning::Outlier { name: names[variable].clone(), value, z_score })
}

/// Finds the variables with more than two values, if they are at most a quarter of all.
pub(super) fn find_nearly_binary(samples: &RealSamples, names: &[String]) -> Option<GaussWarning> {
    let has_third_value = |&variable: &usize| {
        let row = samples.row(variable);
        let mut other_values = row.iter().filter(|&&value| value != row[0]);
        other_values.next().is_some_and(|second| other_values.any(|value| value != second))
    };
    let non_binary: Vec<usize> = (0..samples.variables()).filter(has_third_value).collect();
    (!non_binary.is_empty() && 4 * non_binary.len() <= samples.variables())
        .then(|| GaussWarning::NearlyBinary { names: select_names(&non_binary, names) })
}
