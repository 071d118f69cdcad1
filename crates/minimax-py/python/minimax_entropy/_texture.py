"""Models of an image: `minimax texture`."""

import os
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._context import Progress, create_context
from ._model import Model
from ._options import serialize_options
from ._paths import FilePath
from ._report import Report

# The grey level of white in the native module.
_MAX_GREY_LEVEL = 65535


class Texture(Model, family="texture"):
    """The result of `texture`."""

    @property
    def filter_table_(self) -> pd.DataFrame:
        """The filters in the order of selection: `filters.csv`."""
        return self._get_table("filters.csv")

    def step(self, filters: int) -> NDArray[np.uint8]:
        """Returns the image of the model with this number of `filters`."""
        [image] = self._run_operation("step", create_context(Texture.step), step=filters).output
        return np.asarray(image)

    def sample(self, size: int | None = None, seed: int = 0) -> NDArray[np.uint8]:
        """Draws a new square image with a side of `size` pixels."""
        context = create_context(Texture.sample)
        [image] = self._run_operation("sample", context, size=size, seed=seed).output
        return np.asarray(image)

    def report(self, image: FilePath | NDArray[Any], seed: int = 0) -> Report:
        """Creates a report of the steps beside `image`, and the histograms and potentials."""
        context = create_context(Texture.report)
        return Report(
            self._run_operation("report", context, _convert_image(image), seed=seed).output
        )


def texture(
    image: FilePath | NDArray[Any],
    *,
    filters: int | None = None,
    levels: int | None = None,
    size: int | None = None,
    search: str = "greedy",
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Texture:
    """Learns a texture from a PNG or JPEG file, or from an array of grey levels.

    The keywords are the options of `minimax texture`. An array whose type is neither `uint8` nor
    `uint16` is rescaled, so that its minimum is black and its maximum is white.
    """
    options = serialize_options(filters=filters, levels=levels, size=size, search=search, seed=seed)
    context = create_context(texture, threads=threads, progress=progress)
    model = Texture()
    model._set_result(_core.run_job("texture", _convert_image(image), options, context))
    model._emit_fit_warnings()
    return model


def _convert_image(image: Any) -> FilePath | NDArray[np.uint16]:
    """Converts an array to 16-bit grey levels. A path is returned unchanged."""
    if isinstance(image, str | os.PathLike):
        return image
    pixels = np.asarray(image)
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(
            f"`image` has the shape {pixels.shape}, but must be a path or a non-empty 2-D array"
        )
    if not np.isfinite(pixels).all():
        raise ValueError("`image` contains NaN or infinity, but its grey levels must be finite")
    if pixels.dtype in (np.uint8, np.uint16):
        return pixels.astype(np.uint16) * np.uint16(_MAX_GREY_LEVEL // np.iinfo(pixels.dtype).max)
    pixels = pixels.astype(float)
    rescaled = (pixels - pixels.min()) * _MAX_GREY_LEVEL / (np.ptp(pixels) or 1)
    return np.array(np.round(rescaled), dtype=np.uint16)
