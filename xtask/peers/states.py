"""states.py NAME lbfgs|newton: the entropy in bits of NAME.npy with the averages in NAME.json."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from timing import print_measurement, time_call

FloatArray = NDArray[np.float64]
GRADIENT_TOLERANCE = 1e-9
# The increase of the objective that the line search attributes to rounding.
OBJECTIVE_TOLERANCE = 1e-12

table_name, solver_name = sys.argv[1:]
row_major_table = np.load(f"{table_name}.npy")
targets = np.array(json.loads(Path(f"{table_name}.json").read_text()))


class DualPoint(NamedTuple):
    """The dual objective at some multipliers. Its minimum is the entropy in nats."""

    value: float
    gradient: FloatArray
    probabilities: FloatArray


def evaluate_dual(multipliers: FloatArray, table: FloatArray) -> DualPoint:
    """Evaluates ln Z - multipliers @ targets for `table`, which has a row for each state."""
    logits = table @ multipliers
    max_logit = logits.max()
    logits -= max_logit
    probabilities = np.exp(logits, out=logits)
    partition_sum = probabilities.sum()
    probabilities /= partition_sum
    value = max_logit + np.log(partition_sum) - multipliers @ targets
    return DualPoint(value, probabilities @ table - targets, probabilities)


def solve_lbfgs(table: FloatArray) -> float:
    """Returns the entropy in nats, by SciPy's L-BFGS-B."""
    result = minimize(
        lambda multipliers: evaluate_dual(multipliers, table)[:2],
        np.zeros(len(targets)),
        jac=True,
        method="L-BFGS-B",
        options={"gtol": GRADIENT_TOLERANCE, "ftol": 0},
    )
    return float(result.fun)


def solve_newton(table: FloatArray) -> float:
    """Returns the entropy in nats, by Newton's method with a backtracking line search."""
    multipliers = np.zeros(len(targets))
    point = evaluate_dual(multipliers, table)
    while abs(point.gradient).max() > GRADIENT_TOLERANCE:
        weighted_table = table * np.sqrt(point.probabilities)[:, None]
        means = point.gradient + targets
        covariance = weighted_table.T @ weighted_table - np.outer(means, means)
        step = np.linalg.solve(covariance, point.gradient)
        max_value = point.value + OBJECTIVE_TOLERANCE
        while (point := evaluate_dual(multipliers - step, table)).value > max_value:
            step /= 2
        multipliers -= step
    return point.value


solve_table = {"lbfgs": solve_lbfgs, "newton": solve_newton}[solver_name]
column_major_table = np.asfortranarray(row_major_table)
# The peer is credited with the faster of the two memory layouts.
fastest_run = min(
    time_call(lambda: solve_table(row_major_table)),
    time_call(lambda: solve_table(column_major_table)),
    key=lambda run: run.seconds,
)
print_measurement(fastest_run.seconds, fastest_run.result / np.log(2))
