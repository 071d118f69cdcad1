//! The local optimisation of features and multipliers from one random start.
//!
//! Features are added one at a time, and all parameters are refitted after each. A fit is a
//! sequence of L-BFGS rounds. Each round starts from the canonical form, which removes the
//! directions that change no distribution, and is whitened by the Hessian blocks of every row and
//! every state.

use maxent_core::vector::dot;
use maxent_core::{Monitor, SeededRng};
use rand::RngExt;

use crate::layout::ParameterLayout;
use crate::objective::Objective;
use crate::settings::Settings;
use crate::table::Table;
use crate::whitening::minimise_whitened;

const STEPS_PER_ROUND: u64 = 15;
const MAX_ROUNDS: usize = 150;
/// The step count of each round that follows a new feature. The first round only aligns the feature
/// with the residual.
const COARSE_ROUND_STEPS: [u64; 2] = [5, 8];
const GRADIENT_TOLERANCE: f64 = 1e-10;
/// A new feature and its multipliers are drawn uniformly from ± this value.
const MAX_INITIAL_MAGNITUDE: f64 = 0.3;
/// The lower bound that keeps the logarithm of a state's summed probability finite.
const MIN_PROBABILITY_SUM: f64 = 1e-300;

/// The state of a fit.
pub(crate) struct Optimiser<'a> {
    pub objective: Objective<'a>,
    pub parameters: Vec<f64>,
    /// The value of `objective` at `parameters`.
    pub objective_value: f64,
    /// The mean divergence per row before each feature was added.
    pub curve_nats: Vec<f64>,
}

impl<'a> Optimiser<'a> {
    /// Creates a fit with no features, in which the optimal baseline is the mean distribution.
    pub fn new(table: &'a Table, settings: Settings) -> Self {
        let layout = ParameterLayout {
            row_count: table.row_count(),
            state_count: table.state_count(),
            feature_count: 0,
            has_baseline: settings.baseline,
        };
        let parameters = layout.build_parameters(
            |_, _| 0.0,
            |state, _| dot(table.counts[state], &table.row_scales).max(MIN_PROBABILITY_SUM).ln(),
        );
        let objective = Objective { table, layout, ridge: settings.ridge };
        let (objective_value, _) = objective.evaluate_with_gradient(&parameters);
        Self { objective, parameters, objective_value, curve_nats: Vec::new() }
    }

    /// Adds a random feature, and refits all parameters coarsely.
    pub fn add_feature(&mut self, rng: &mut SeededRng, monitor: &dyn Monitor) {
        let old_layout = self.objective.layout;
        let divergence = self.objective_value - self.objective.compute_penalty(&self.parameters);
        self.curve_nats.push(divergence.max(0.0) / old_layout.row_count as f64);

        let new_multipliers = draw_initial_values(old_layout.row_count, rng);
        let new_feature = draw_initial_values(old_layout.state_count, rng);
        let new_column = old_layout.feature_count;
        let old_factors = old_layout.split_parameters(&self.parameters);
        self.objective.layout.feature_count += 1;
        self.parameters = self.objective.layout.build_parameters(
            |row, column| {
                if column == new_column {
                    new_multipliers[row]
                } else {
                    old_factors.multipliers[(row, column)]
                }
            },
            |state, column| {
                if column == new_column {
                    new_feature[state]
                } else {
                    // The baseline moves from `new_column` to the column after it.
                    old_factors.state_parameters[(state, column.min(new_column))]
                }
            },
        );
        for max_steps in COARSE_ROUND_STEPS {
            self.run_round(max_steps, monitor);
        }
    }

    /// Runs rounds until one lowers the objective by less than `tolerance_nats` per row. Returns
    /// `false` if none does within [`MAX_ROUNDS`].
    pub fn iterate_to_convergence(&mut self, tolerance_nats: f64, monitor: &dyn Monitor) -> bool {
        let min_decrease = tolerance_nats * self.objective.layout.row_count as f64;
        (0..MAX_ROUNDS).any(|_| self.run_round(STEPS_PER_ROUND, monitor) < min_decrease)
    }

    /// Runs up to `max_steps` of L-BFGS, and returns the decrease of the objective.
    fn run_round(&mut self, max_steps: u64, monitor: &dyn Monitor) -> f64 {
        let objective = self.objective;
        let previous_value = self.objective_value;
        if !monitor.should_stop() && objective.layout.feature_count > 0 {
            let evaluate = |parameters: &[f64]| {
                (!monitor.should_stop()).then(|| objective.evaluate_with_gradient(parameters))
            };
            let blocks = objective.compute_whitening_blocks(&self.parameters);
            let minimum = minimise_whitened(
                evaluate,
                &self.parameters,
                &blocks,
                GRADIENT_TOLERANCE,
                max_steps,
            );
            self.parameters = objective.layout.canonicalise_parameters(&minimum.point);
            self.objective_value = minimum.value - objective.compute_penalty(&minimum.point)
                + objective.compute_penalty(&self.parameters);
        }
        previous_value - self.objective_value
    }
}

fn draw_initial_values(value_count: usize, rng: &mut SeededRng) -> Vec<f64> {
    (0..value_count)
        .map(|_| rng.random_range(-MAX_INITIAL_MAGNITUDE..MAX_INITIAL_MAGNITUDE))
        .collect()
}
