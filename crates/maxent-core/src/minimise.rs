//! Unconstrained minimisation of a smooth function by L-BFGS.

use std::cell::RefCell;

use basin::{CostFunction, Executor, FirstOrderState, Gradient, Lbfgs};

/// The number of correction pairs that L-BFGS stores.
const HISTORY_LENGTH: usize = 20;

/// The evaluated point with the lowest function value.
#[derive(Clone, Debug, PartialEq)]
pub struct Minimum {
    /// The coordinates of the point.
    pub point: Vec<f64>,
    /// The function value at `point`. Infinite if no evaluation succeeded.
    pub value: f64,
    /// The gradient at `point`.
    pub gradient: Vec<f64>,
}

/// Minimises `function`, which returns its value and gradient, from the point `start`.
///
/// The search ends when no gradient component exceeds `gradient_tolerance` in magnitude, after
/// `max_iterations`, when rounding prevents further progress, or when `function` returns `None`.
/// A difference in value below `value_resolution` is treated as rounding error, and is estimated
/// from the gradients instead; 0 disables this.
pub fn minimise(
    function: impl Fn(&[f64]) -> Option<(f64, Vec<f64>)>,
    start: Vec<f64>,
    gradient_tolerance: f64,
    value_resolution: f64,
    max_iterations: u64,
) -> Minimum {
    let best = RefCell::new(Minimum {
        point: start.clone(),
        value: f64::INFINITY,
        gradient: vec![f64::INFINITY; start.len()],
    });
    let objective = Objective { function, value_resolution, best: &best };
    // The results are ignored because `best` is valid however the search terminates.
    if start.is_empty() {
        let _ = objective.cost_and_gradient(&start);
    } else {
        let solver = Lbfgs::new()
            .with_m_capacity(HISTORY_LENGTH)
            .with_absolute_gradient_infinity_tolerance(gradient_tolerance);
        let _ = Executor::new(objective, solver, FirstOrderState::new(start))
            .max_iter(max_iterations)
            .run();
    }
    best.into_inner()
}

/// Adapts a closure to basin's traits, and records the best evaluated point.
struct Objective<'a, Function> {
    function: Function,
    value_resolution: f64,
    best: &'a RefCell<Minimum>,
}

impl<Function: Fn(&[f64]) -> Option<(f64, Vec<f64>)>> CostFunction for Objective<'_, Function> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = ();

    fn cost(&self, point: &Vec<f64>) -> Result<f64, ()> {
        self.cost_and_gradient(point).map(|(value, _)| value)
    }
}

impl<Function: Fn(&[f64]) -> Option<(f64, Vec<f64>)>> Gradient for Objective<'_, Function> {
    type Gradient = Vec<f64>;

    fn gradient(&self, point: &Vec<f64>) -> Result<Vec<f64>, ()> {
        self.cost_and_gradient(point).map(|(_, gradient)| gradient)
    }

    fn cost_and_gradient(&self, point: &Vec<f64>) -> Result<(f64, Vec<f64>), ()> {
        let (mut value, gradient) = (self.function)(point).ok_or(())?;
        let mut best = self.best.borrow_mut();
        // The trapezoid rule on the gradients resolves differences that rounding hides in the
        // values.
        let mean_gradient = gradient
            .iter()
            .zip(&best.gradient)
            .map(|(current, previous)| (current + previous) / 2.0);
        let estimated_change: f64 = mean_gradient
            .zip(point.iter().zip(&best.point))
            .map(|(derivative, (current, previous))| derivative * (current - previous))
            .sum();
        if estimated_change.abs() < self.value_resolution
            && (value - best.value).abs() < 2.0 * self.value_resolution
        {
            value = best.value + estimated_change;
        }
        if value <= best.value {
            *best = Minimum { point: point.clone(), value, gradient: gradient.clone() };
        }
        Ok((value, gradient))
    }
}
