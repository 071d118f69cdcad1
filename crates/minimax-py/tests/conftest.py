"""Fixtures: the installed command, and small simulated data."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="module")
def working_directory(tmp_path_factory):
    """A temporary directory, which is the current one for the rest of the module."""
    directory = tmp_path_factory.mktemp("working_directory")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(directory)
        yield directory


@pytest.fixture(scope="module")
def run_command(working_directory):
    """A function that runs the installed command in `working_directory`, and returns its JSON."""

    def run_with_arguments(arguments):
        command_line = [Path(sys.executable).with_name("minimax"), *arguments.split(), "--json"]
        return json.loads(subprocess.run(command_line, check=True, capture_output=True).stdout)

    return run_with_arguments


@pytest.fixture(scope="session")
def raster():
    """A binary Markov chain: each of 12 neurons equals the previous one with probability 0.8."""
    flips = np.random.default_rng(0).random((2000, 12)) < 0.2
    return (np.cumsum(flips, axis=1) % 2).astype(np.uint8)


@pytest.fixture(scope="session")
def traces():
    """A Gaussian Markov chain of 8 variables."""
    return np.cumsum(np.random.default_rng(1).normal(3, 1, size=(600, 8)), axis=1)
