"""Functions that several test modules use."""

from pathlib import Path

import pandas as pd


def create_frame(array):
    """Creates a data frame of `array`, with the column names n0, n1 and so on."""
    return pd.DataFrame(array).add_prefix("n")


def read_files(directory):
    """Reads the contents of every file in `directory`, by file name."""
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}
