"""pseudolikelihood.py SAMPLES.npy SOLVER: the mean loss of each variable given the others."""

import sys

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from timing import print_measurement, time_call

input_path, solver_name = sys.argv[1:]
raster = np.load(input_path).astype(float)
targets = list(raster.T)
design_matrices = [csr_array(np.delete(raster, index, 1)) for index in range(len(targets))]
run = time_call(
    lambda: [
        LogisticRegression(solver=solver_name).fit(inputs, target)
        for inputs, target in zip(design_matrices, targets, strict=True)
    ]
)
losses = [
    log_loss(target, model.predict_proba(inputs))
    for model, inputs, target in zip(run.result, design_matrices, targets, strict=True)
]
print_measurement(run.seconds, sum(losses) / len(losses))
