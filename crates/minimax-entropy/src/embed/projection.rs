//! Projection of new rows onto a model's features: their coordinates and their score.

use maxent_core::dual::SolverStatus;
use maxent_core::{Dataset, RealSamples, Values, bits_from_nats};
use maxent_embed::RowProjection;

use super::counts::create_count_table;
use super::model::EmbeddingModel;
use super::summary::EmbedScore;
use super::tables::format_coordinate_name;
use super::warnings::EmbedWarning;
use crate::diagnostics::Error;
use crate::transform::align::match_variables;

/// The projection of every row of a data set.
pub(super) struct DataProjection {
    pub rows: Vec<RowProjection>,
    pub score: EmbedScore,
}

impl EmbeddingModel {
    /// Computes the coordinates of each row of `data`, as the variables `coordinate_1`,
    /// `coordinate_2` and so on. The result has the row names of `data`, and the warnings.
    ///
    /// # Errors
    ///
    /// Fails if `data` lacks a state of the model, has a negative count, or has a row that is 0 in
    /// all included states.
    pub fn predict(&self, data: &Dataset) -> Result<Dataset, Error> {
        let DataProjection { rows, score } = self.project_rows(data)?;
        let coordinates = RealSamples::from_fn(self.feature_count(), rows.len(), |feature, row| {
            rows[row].coordinates[feature]
        });
        let names = (0..self.feature_count()).map(format_coordinate_name).collect();
        let mut predictions = Dataset::new(names, Values::Real(coordinates))?;
        predictions.metadata.row_names = data.metadata.row_names.clone();
        predictions.warnings = score.warnings;
        Ok(predictions)
    }

    /// Measures how well the features describe the rows of `data`.
    ///
    /// # Errors
    ///
    /// See [`Self::predict`].
    pub fn score(&self, data: &Dataset) -> Result<EmbedScore, Error> {
        Ok(self.project_rows(data)?.score)
    }

    /// Projects and scores the rows of `data`, with the ridge that the model was fitted with.
    pub(super) fn project_rows(&self, data: &Dataset) -> Result<DataProjection, Error> {
        let mut warnings = [data.warnings.clone(), self.collect_warnings()].concat();
        let columns = match_variables(&self.state_names, data, &mut warnings)?;
        let counts = data.values().to_real();
        let included_columns: Vec<usize> =
            self.iter_included_states().map(|state| columns[state]).collect();
        let table = create_count_table(data, &counts, &included_columns)?;
        let rows = self.family.project_rows(&table, self.settings.ridge)?;
        let row_count = rows.len();

        let has_ignored_counts = |&row: &usize| {
            let mut excluded_columns =
                self.excluded_states.iter().filter_map(|&state| columns.get(state));
            excluded_columns.any(|&column| counts.row(column)[row] != 0.0)
        };
        let truncated_row_count = (0..row_count).filter(has_ignored_counts).count();
        if truncated_row_count > 0 {
            warnings.push(EmbedWarning::IgnoredCounts { row_count: truncated_row_count }.into());
        }
        let unconverged_count =
            rows.iter().filter(|row| row.status != SolverStatus::Converged).count();
        if unconverged_count > 0 {
            warnings
                .push(EmbedWarning::UnboundedCoordinates { row_count: unconverged_count }.into());
        }

        let mean_divergence_nats =
            rows.iter().map(|row| row.divergence_nats).sum::<f64>() / row_count as f64;
        let mean_entropy_nats = table.entropies_nats().iter().sum::<f64>() / row_count as f64;
        let cross_entropy_nats = mean_divergence_nats + mean_entropy_nats;
        let score = EmbedScore {
            family_name: Self::FAMILY,
            row_count,
            mean_divergence_nats,
            mean_log_likelihood_nats: -cross_entropy_nats,
            description_length_bits: bits_from_nats(cross_entropy_nats),
            warnings,
        };
        Ok(DataProjection { rows, score })
    }
}
