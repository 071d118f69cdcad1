"""Reading the recordings and models that the command reads and writes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from . import _classifier, _core, _embedding, _networks, _solve, _texture  # noqa: F401
from ._context import create_context
from ._model import MODEL_CLASSES
from ._options import serialize_options
from ._paths import FilePath
from ._warnings import emit_warnings


def read(
    *paths: FilePath,
    variables: str | None = None,
    array: str | None = None,
    header: bool | None = None,
    names: FilePath | None = None,
    common: bool = False,
    columns: Sequence[str] = (),
    drop: Sequence[str] = (),
    missing: str = "error",
    binarize: float | None = None,
) -> pd.DataFrame:
    """Reads a numeric table in any format that the command reads, or joins several.

    The keywords are the command's read options.
    """
    options = serialize_options(
        variables=variables,
        array=array,
        header=header,
        common=common,
        columns=columns,
        drop=drop,
        missing=missing,
        binarize=binarize,
    )
    return _create_frame(_core.read_tables(list(paths), names, options, create_context(read)))


def bin_spikes(
    path: FilePath,
    bin: float,
    *,
    start: float = 0.0,
    end: float | None = None,
    counts: bool = False,
    labels: Sequence[str] = (),
    sample_rate: float | None = None,
    unit_column: str | None = None,
    time_column: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Converts the spike times at `path` into a raster, with bins of `bin` seconds.

    The keywords are the options of `minimax bin`.
    """
    options = serialize_options(
        bin=bin,
        start=start,
        end=end,
        counts=counts,
        labels=labels,
        sample_rate=sample_rate,
        unit_column=unit_column,
        time_column=time_column,
        sheet=sheet,
    )
    return _create_frame(_core.bin_spikes(path, options, create_context(bin_spikes)))


def load(path: FilePath) -> Any:
    """Loads the model that `save` or the command wrote, from its directory or its `model.json`."""
    result = _core.load_result(path)
    # Each class registered itself when this module imported the one that defines it.
    model = MODEL_CLASSES[result.family_name]()
    model._restore_result(result)
    return model


def _create_frame(response: _core.Response) -> pd.DataFrame:
    emit_warnings(response.summary)
    return pd.DataFrame(response.output, columns=response.column_names, copy=False)
