"""classifier.py FILE SOLVER: the summed loss with a ridge of 1.

The solver is timed at the largest tolerance that brings it within 1e-6 of the optimum.
"""

import sys
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import OneHotEncoder
from timing import Timed, print_measurement, time_call

MAX_CONJUNCTION_SIZE = 4
RELATIVE_TOLERANCE = 1e-6

input_path, solver_name = sys.argv[1:]
if input_path.endswith(".svm"):
    inputs, classes = load_svmlight_file(input_path)
elif input_path.endswith(".npy"):
    table = np.load(input_path)
    inputs = table[:, 1:].copy()
    classes = table[:, 0].copy()
else:
    words = pd.read_csv(input_path, dtype=str, keep_default_na=False)
    classes = words.pop("attachment").factorize()[0]
    column_subsets = [
        subset
        for size in range(1, MAX_CONJUNCTION_SIZE + 1)
        for subset in combinations(words.columns, size)
    ]
    conjunctions = [
        words[first].str.cat([words[name] for name in rest], sep="|") if rest else words[first]
        for first, *rest in column_subsets
    ]
    inputs = OneHotEncoder().fit_transform(np.column_stack(conjunctions))


def fit_classifier(solver: str, tolerance: float) -> Timed[float]:
    """Fits a logistic regression, and returns its penalised loss with the time of the fit."""
    model = LogisticRegression(solver=solver, tol=tolerance, max_iter=10_000)
    seconds = time_call(lambda: model.fit(inputs, classes)).seconds
    loss = log_loss(classes, model.predict_proba(inputs), normalize=False)
    return Timed(seconds, loss + (model.coef_**2).sum() / 2)


optimal_objective = fit_classifier("newton-cg", 1e-8).result
for exponent in range(3, 10):
    run = fit_classifier(solver_name, 10.0**-exponent)
    if run.result <= optimal_objective * (1 + RELATIVE_TOLERANCE):
        break
print_measurement(run.seconds, run.result)
