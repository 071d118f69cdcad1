//! Learning a family: optimisation from several starts, then an exact projection of every row.

use maxent_core::dual::SolverStatus;
use maxent_core::{Monitor, create_rng};
use rayon::prelude::*;

use crate::error::EmbedError;
use crate::family::Family;
use crate::layout::Factors;
use crate::optimiser::Optimiser;
use crate::projection::RowProjection;
use crate::settings::Settings;
use crate::table::Table;

/// The final fit ends when a round lowers the objective by less than this per row.
const FINAL_TOLERANCE_NATS: f64 = 1e-6;
/// Each start is fitted to this tolerance, because starts are comparable only near their minima.
const START_TOLERANCE_NATS: f64 = 100.0 * FINAL_TOLERANCE_NATS;
/// Without a ridge, a logit bound above this indicates that the optimum is at infinity.
const MAX_FINITE_LOGIT_NATS: f64 = 100.0;

/// The result of [`learn`].
#[derive(Clone, Debug, PartialEq)]
pub struct LearnResult {
    /// The features, sorted by decreasing norm, and the baseline.
    pub family: Family,
    /// The projection of each row onto `family`.
    pub rows: Vec<RowProjection>,
    /// The summed divergence plus the ridge penalty, divided by the number of rows.
    pub objective_nats: f64,
    /// The mean divergence with 0, 1, 2, … features. All but the last are from coarse fits.
    pub curve_nats: Vec<f64>,
    /// The termination status of the fit.
    pub status: SolverStatus,
}

/// Learns features and multipliers that locally minimise Σ KL(row ‖ model) over the rows of
/// `table`, plus the ridge penalty of `settings`.
///
/// If `monitor` cancels, the result holds the parameters so far, with an interrupted status.
///
/// # Errors
///
/// Fails if `settings.ridge` is negative or not finite, if a state is 0 in every row, or if
/// `settings.features` exceeds the number that the distinct rows and the states support.
pub fn learn(
    table: &Table,
    settings: Settings,
    monitor: &dyn Monitor,
) -> Result<LearnResult, EmbedError> {
    settings.validate(table)?;
    let mut optimiser = fit_best_start(table, settings, monitor);
    let has_converged = optimiser.iterate_to_convergence(FINAL_TOLERANCE_NATS, monitor);

    let Optimiser { objective, parameters, mut curve_nats, .. } = optimiser;
    let factors = objective.layout.split_parameters(&parameters);
    let family = extract_family(factors);
    let get_start = |row: usize| factors.multipliers.row(row).iter().copied().collect();
    let rows = family.project_rows_from(table, settings.ridge, &get_start, monitor);

    let row_count = table.row_count() as f64;
    let mean_divergence: f64 = rows.iter().map(|row| row.divergence_nats / row_count).sum();
    let penalty = objective.compute_penalty(&objective.layout.build_parameters(
        |row, column| rows[row].coordinates[column],
        |state, column| factors.state_parameters[(state, column)],
    ));
    curve_nats.push(mean_divergence);

    let logit_bound = factors.multipliers.norm_max() * factors.state_parameters.norm_max();
    let status = if monitor.should_stop() {
        SolverStatus::Interrupted
    } else if settings.ridge == 0.0 && logit_bound > MAX_FINITE_LOGIT_NATS {
        SolverStatus::Boundary
    } else if !has_converged {
        SolverStatus::NoProgress
    } else {
        let unconverged_row = rows.iter().find(|row| row.status != SolverStatus::Converged);
        unconverged_row.map_or(SolverStatus::Converged, |row| row.status)
    };
    let objective_nats = mean_divergence + penalty / row_count;
    Ok(LearnResult { family, rows, objective_nats, curve_nats, status })
}

/// Fits all starts in parallel, and returns the first one with the lowest objective.
fn fit_best_start<'a>(
    table: &'a Table,
    settings: Settings,
    monitor: &dyn Monitor,
) -> Optimiser<'a> {
    let start_count = settings.start_count.max(1);
    monitor.begin_stage("learning features", (start_count * settings.features) as u64 + 1);
    let fit_start = |start_index: usize| {
        let mut optimiser = Optimiser::new(table, settings);
        let mut rng = create_rng(settings.seed, start_index as u64);
        for _ in 0..settings.features {
            optimiser.add_feature(&mut rng, monitor);
            monitor.advance_progress(1);
        }
        if start_count > 1 {
            optimiser.iterate_to_convergence(START_TOLERANCE_NATS, monitor);
        }
        optimiser
    };
    let optimisers: Vec<Optimiser> =
        (0..start_count).into_par_iter().with_max_len(1).map(fit_start).collect();
    optimisers
        .into_iter()
        .min_by(|left, right| left.objective_value.total_cmp(&right.objective_value))
        .expect("start_count is at least 1")
}

/// Copies the features and the baseline out of `factors`.
fn extract_family(factors: Factors) -> Family {
    let mut features: Vec<Vec<f64>> = factors
        .state_parameters
        .col_iter()
        .map(|column| column.iter().copied().collect())
        .collect();
    let baseline = features
        .split_off(factors.multipliers.ncols())
        .pop()
        .unwrap_or_else(|| vec![0.0; factors.state_parameters.nrows()]);
    Family { baseline, features }
}
