"""Minimax entropy models: the few statistics that explain the most.

>>> from minimax_entropy import IsingNetwork
>>> raster = [[0, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 0], [1, 0, 0], [0, 1, 1]]
>>> IsingNetwork(graph="tree", edges="all").fit(raster).edges_
2
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._core import VERSION as __version__

if TYPE_CHECKING:
    from ._classifier import MaxentClassifier
    from ._embedding import SharedFeatures
    from ._files import bin_spikes, load, read
    from ._networks import GaussianNetwork, IsingNetwork
    from ._report import Report
    from ._solve import Solution, solve
    from ._texture import Texture, texture
    from ._warnings import MinimaxWarning

__all__ = [
    "GaussianNetwork",
    "IsingNetwork",
    "MaxentClassifier",
    "MinimaxWarning",
    "Report",
    "SharedFeatures",
    "Solution",
    "Texture",
    "__version__",
    "bin_spikes",
    "load",
    "read",
    "solve",
    "texture",
]

# The modules that define the public names.
_MODULE_NAMES = [
    "_warnings",
    "_report",
    "_classifier",
    "_embedding",
    "_networks",
    "_solve",
    "_texture",
    "_files",
]


def __getattr__(name: str) -> Any:
    # Imports are lazy, because the command is in this package and must not wait for scikit-learn.
    if name in __all__:
        for module_name in _MODULE_NAMES:
            module = import_module(f".{module_name}", __name__)
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
