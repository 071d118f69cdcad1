"""inputs.py EXPRESSION N: writes one synthetic input into the current directory.

EXPRESSION calls a function of this file, and may use the size N as `n`.
"""

import sys

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.special import softmax
from scipy.stats import norm

MAX_INFORMATIVE_INPUTS = 20
VOCABULARY_SIZE = 3000
WORD_CLASS_COUNT = 5
WORD_COLUMNS = list("abcde")
INFORMATIVE_WORD_COUNT = 3
COUNT_TABLE_RANK = 6
UNIT_COUNT = 300
SPIKES_PER_SECOND = 1000

rng = np.random.default_rng(2027)


def simulate_signals(variable_count: int, sample_count: int) -> NDArray[np.float32]:
    """Returns columns of unit variance, each driven by two latent factors and a common input."""
    factors = rng.standard_normal((2 + variable_count // 12, sample_count), np.float32)
    signals = rng.standard_normal((variable_count, sample_count), np.float32)
    common_input = rng.standard_normal(sample_count, np.float32)
    for signal in signals:
        first_index, second_index = rng.choice(factors.shape[0], 2, replace=False)
        signal += rng.uniform(0.4, 1.2) * factors[first_index] + 0.2 * common_input
        signal += rng.uniform(-0.5, 0.5) * factors[second_index]
        signal /= signal.std()
    return np.ascontiguousarray(signals.T)


def sample_classes(logits: NDArray[np.float64]) -> NDArray[np.intp]:
    """Draws a class for each row of `logits` from its softmax, by the Gumbel-max method."""
    return (logits + rng.gumbel(size=logits.shape)).argmax(1)


def write_raster(neuron_count: int, frame_count: int, mean_activity: float) -> None:
    """Writes thresholded signals, of which about the fraction `mean_activity` is active."""
    thresholds = norm.isf(mean_activity * rng.uniform(0.5, 1.5, neuron_count))
    raster = simulate_signals(neuron_count, frame_count) > thresholds
    np.save("data.npy", raster.astype(np.uint8))


def write_traces(variable_count: int, sample_count: int) -> None:
    """Writes continuous signals with log-normal scales."""
    signals = simulate_signals(variable_count, sample_count)
    np.save("data.npy", signals * rng.lognormal(size=variable_count))


def write_states(state_count: int, feature_count: int) -> None:
    """Writes a table of states: a column of observed counts, and then the features."""
    table = simulate_signals(feature_count, state_count).astype(float)
    multipliers = rng.normal(scale=0.7 * feature_count**-0.5, size=feature_count)
    counts = rng.multinomial(20 * state_count, softmax(table @ multipliers))
    np.save("data.npy", np.column_stack([counts, table]))


def write_labelled_rows(row_count: int, input_count: int, class_count: int) -> None:
    """Writes a column of classes, and then inputs of which the first few are informative."""
    table = simulate_signals(input_count, row_count).astype(float)
    informative_count = min(input_count, MAX_INFORMATIVE_INPUTS)
    weights = rng.normal(scale=0.4, size=(informative_count, class_count))
    classes = sample_classes(table[:, :informative_count] @ weights)
    np.save("data.npy", np.column_stack([classes, table]))


def write_words(row_count: int) -> None:
    """Writes columns of Zipf-distributed words, and a class that depends on the first few."""
    word_indices = rng.zipf(1.4, (row_count, len(WORD_COLUMNS))) % VOCABULARY_SIZE
    weights = rng.normal(size=(VOCABULARY_SIZE, WORD_CLASS_COUNT))
    logits = weights[word_indices[:, :INFORMATIVE_WORD_COUNT]].sum(axis=1)
    table = "w" + pd.DataFrame(word_indices, columns=WORD_COLUMNS).astype(str)
    table["class"] = sample_classes(logits)
    table.to_csv("data.csv", index=False)


def write_image(pixel_count: int) -> None:
    """Writes a square image of anisotropically blurred noise, as PNG and as an array."""
    side = round(pixel_count**0.5)
    noise = gaussian_filter(rng.normal(size=(side, side)), (0.8, 2.5))
    pixels = (127 + 127 * np.tanh(noise / noise.std() / 1.5)).astype(np.uint8)
    Image.fromarray(pixels).save("data.png")
    np.save("data.npy", pixels)


def write_counts(row_count: int, state_count: int) -> None:
    """Writes Poisson counts whose log rates are a low-rank matrix plus a baseline."""
    coordinates = rng.normal(size=(row_count, COUNT_TABLE_RANK))
    features = rng.normal(scale=0.5, size=(COUNT_TABLE_RANK, state_count))
    baseline = rng.normal(size=state_count)
    np.save("data.npy", rng.poisson(np.exp(coordinates @ features + baseline)))


def write_spikes(spike_count: int) -> None:
    """Writes a table of units and uniformly distributed spike times."""
    times = np.sort(rng.uniform(0, spike_count / SPIKES_PER_SECOND, spike_count)).round(5)
    units = rng.integers(UNIT_COUNT, size=spike_count)
    pd.DataFrame({"unit": units, "time": times}).to_csv("data.csv", index=False)


eval(sys.argv[1], globals(), {"n": int(sys.argv[2])})
