"""Fits on a Dask cluster, with the same results as in a single process.

Every function takes a `dask.distributed.Client`, and uses the current one by default. To fit a Dask
array that is too large for one worker, pass it to the `fit` method of a network.
"""

import json
import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from dask import delayed
from distributed import get_client
from numpy.typing import NDArray
from sklearn.base import clone

from . import _core
from ._estimator import Estimator
from ._networks import Network

__all__ = ["bootstrap", "fit_many", "nulls"]

_Estimator = TypeVar("_Estimator", bound=Estimator)
_Network = TypeVar("_Network", bound=Network)

# With several tasks for each worker, little work is repeated when a worker is lost.
_TASKS_PER_WORKER = 8


def fit_many(
    estimator: _Estimator, recordings: Iterable[Any], *, client: Any = None
) -> list[_Estimator]:
    """Fits a clone of `estimator` to each of `recordings`.

    A recording is the data, a tuple of the arguments of `fit`, or a function that loads either on
    the worker.
    """
    tasks = [
        delayed(_fit_recording)(estimator, delayed(recording, traverse=False))
        for recording in recordings
    ]
    return list((client or get_client()).compute(tasks, sync=True))


def bootstrap(
    estimator: _Network, X: Any, resamples: int, *, groups: Any = None, client: Any = None
) -> _Network:
    """Fits a clone of `estimator` with `bootstrap=resamples`, with the resamples on the cluster."""
    model: _Network = clone(estimator).set_params(bootstrap=0).fit(X, groups=groups)
    if resamples > 0 and model.summary_["stop_reason"] != "not_converged":
        replicates = _map_ranges(client, resamples, _compute_replicates, model, X, groups)
        group_count = None if groups is None else len(np.unique(groups))
        result = _core.add_bootstrap(model._get_result(), json.dumps(replicates), group_count)
        model._set_result(result)
    model.set_params(bootstrap=resamples)
    return model


def nulls(model: Network, X: Any, count: int, *, client: Any = None) -> NDArray[np.float64]:
    """Returns the information, in bits, that the search of `model` finds in null surrogates of `X`.

    The `count` surrogates are the circularly shifted copies that the model's report uses. One that
    cannot be fitted gives NaN.
    """
    return np.array(_map_ranges(client, count, _compute_null_information, model, X))


def _fit_recording(estimator: Estimator, recording: Any) -> Any:
    data = recording() if callable(recording) else recording
    arguments = data if isinstance(data, tuple) else (data,)
    return clone(estimator).fit(*arguments)


def _map_ranges(
    client: Any, item_count: int, function: Callable[..., list[Any]], *arguments: Any
) -> list[Any]:
    """Concatenates `function(*arguments, start, end)` over ranges that cover `item_count`."""
    client = client or get_client()
    task_count = _TASKS_PER_WORKER * max(1, len(client.nthreads()))
    range_size = max(1, math.ceil(item_count / task_count))
    # Unlike scattered data, the value of a task is recomputed if the worker that holds it is lost.
    argument_tasks = [delayed(argument, traverse=False) for argument in arguments]
    tasks = [
        delayed(function)(*argument_tasks, start, min(item_count, start + range_size))
        for start in range(0, item_count, range_size)
    ]
    return [item for part in client.compute(tasks, sync=True) for item in part]


def _compute_replicates(model: Network, X: Any, groups: Any, start: int, end: int) -> list[Any]:
    table = model._create_aligned_table(X, groups=groups)
    context = model._create_context(bootstrap)._replace(progress=None)
    missing = model._get_missing_policy()
    response = model._run_operation(
        "bootstrap", context, table, start=start, end=end, missing=missing
    )
    return list(response.summary["replicates"])


def _compute_null_information(model: Network, X: Any, start: int, end: int) -> list[float]:
    table = model._create_aligned_table(X)
    context = model._create_context(nulls)._replace(progress=None)
    missing = model._get_missing_policy()
    response = model._run_operation(
        "nulls", context, table, start=start, end=end, seed=model.seed, missing=missing
    )
    return list(response.output["information_bits"].tolist())
