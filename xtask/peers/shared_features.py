"""shared_features.py COUNTS.csv FEATURE_COUNT scipy|glmpca: an embedding's fit, in nats per row.

The answer of scipy is the penalised objective; that of glmpca is the divergence with a baseline.
"""

import sys

import numpy as np
import pandas as pd
from glmpca_fast import fit_poisson
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import entr, rel_entr, softmax
from threadpoolctl import threadpool_limits
from timing import print_measurement, time_call

RIDGE = 0.01

counts = pd.read_csv(sys.argv[1]).drop(columns="label").to_numpy(float)
counts = counts[:, counts.any(axis=0)]
frequencies = counts / counts.sum(axis=1, keepdims=True)
row_count, state_count = frequencies.shape
feature_count = int(sys.argv[2])
total_entropy = entr(frequencies).sum()


def compute_objective(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    """Returns the objective and its gradient. `parameters` holds coordinates, then features."""
    coordinates = parameters[: row_count * feature_count].reshape(row_count, -1)
    features = parameters[row_count * feature_count :].reshape(feature_count, -1)
    logits = coordinates @ features
    logits -= logits.max(axis=1, keepdims=True)
    expected_logit = np.vdot(frequencies, logits)
    # The residuals reuse the memory of the logits.
    residuals = np.exp(logits, out=logits)
    partition_sums = residuals.sum(axis=1, keepdims=True)
    residuals /= partition_sums
    residuals -= frequencies
    gradient = np.concatenate(
        [(residuals @ features.T).ravel(), (coordinates.T @ residuals).ravel()]
    )
    divergence = np.log(partition_sums).sum() - expected_logit - total_entropy
    return divergence + RIDGE / 2 * parameters @ parameters, gradient + RIDGE * parameters


if sys.argv[3] == "scipy":
    parameter_count = (row_count + state_count) * feature_count
    initial_parameters = np.random.default_rng(0).normal(scale=0.1, size=parameter_count)
    # SciPy is fastest on this problem with one BLAS thread.
    with threadpool_limits(1):
        run = time_call(
            lambda: minimize(compute_objective, initial_parameters, jac=True, method="L-BFGS-B")
        )
    print_measurement(run.seconds, run.result.fun / row_count)
else:
    run = time_call(lambda: fit_poisson(counts, feature_count))
    log_rates = run.result["factors"] @ run.result["loadings"].T + run.result["intercept"]
    probabilities = softmax(log_rates.astype(float), axis=1)
    print_measurement(run.seconds, rel_entr(frequencies, probabilities).sum() / row_count)
