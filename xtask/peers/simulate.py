"""Writes the synthetic inputs of the comparison into the current directory."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

STATE_COUNT = 1_000_000
FEATURE_COUNT = 50
ROW_COUNT = 200_000
INPUT_COUNT = 100
FACTOR_COUNT = 5

rng = np.random.default_rng(0)


def write_state_table(name: str, table: NDArray[np.float64], max_multiplier: float) -> None:
    """Writes `table` as `name`.npy, and its averages under random multipliers as `name`.json."""
    np.save(f"{name}.npy", table)
    multipliers = rng.uniform(-max_multiplier, max_multiplier, FEATURE_COUNT)
    averages = softmax(table @ multipliers) @ table
    Path(f"{name}.json").write_text(json.dumps(averages.tolist()))


def write_classification_table() -> None:
    """Writes dense.npy: a column of classes, and then inputs that share latent factors."""
    inputs = rng.normal(size=(ROW_COUNT, INPUT_COUNT))
    factors = rng.normal(size=(ROW_COUNT, FACTOR_COUNT))
    inputs += factors @ rng.normal(scale=0.5, size=(FACTOR_COUNT, INPUT_COUNT))
    classes = rng.random(ROW_COUNT) < expit(inputs @ rng.normal(scale=0.2, size=INPUT_COUNT))
    np.save("dense.npy", np.column_stack([classes, inputs]))


uniform_table = rng.uniform(-1, 1, (STATE_COUNT, FEATURE_COUNT))
write_state_table("independent", uniform_table, max_multiplier=0.5)
write_state_table("correlated", uniform_table.cumsum(1), max_multiplier=0.15)
write_classification_table()
