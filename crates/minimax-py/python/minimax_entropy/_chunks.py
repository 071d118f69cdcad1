"""Fitting a network to a Dask collection, from sums over its chunks."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._context import Context
from ._table import create_table, list_index_names


def is_dask_collection(X: Any) -> bool:
    """Returns whether `X` is a Dask array or data frame, without importing Dask."""
    return hasattr(X, "dask") and hasattr(X, "to_delayed")


def list_column_names(X: Any) -> list[str]:
    """Lists the names of the columns of the Dask collection `X`, which must have two axes."""
    if getattr(X, "ndim", 0) != 2:
        raise ValueError("`X` is a Dask collection, so it must have two axes")
    if nw.dependencies.is_dask_dataframe(X):
        return [str(name) for name in X.columns]
    return list_index_names(X.shape[1])


def fit_chunks(X: Any, column_names: list[str], options: str, context: Context) -> _core.JobResult:
    """Fits a network with the JSON `options` to the merged sums of the chunks of `X`."""
    from dask import delayed

    if nw.dependencies.is_dask_dataframe(X):
        chunks = X.to_delayed()
    else:
        chunks = X.rechunk({1: -1}).to_delayed().ravel()
    worker_context = delayed(context._replace(progress=None), traverse=False)
    parts = [delayed(_compute_sums)(chunk, options, worker_context) for chunk in chunks]
    while len(parts) > 1:
        pairs = (parts[index : index + 2] for index in range(0, len(parts), 2))
        parts = [delayed(_merge_sums)(worker_context, *pair) for pair in pairs]
    sums = parts[0].compute()
    if sums is None:
        raise ValueError("`X` has no samples")
    return _core.fit_sums(_align_sums(sums), column_names, options, context)


def _compute_sums(chunk: Any, options: str, context: Context) -> Any:
    """Computes the sums of `chunk`, or returns None if it has no rows."""
    if chunk.shape[0] == 0:
        return None
    return _core.compute_sums(create_table(chunk), options, context)


def _merge_sums(context: Context, left: Any, right: Any = None) -> Any:
    if left is None or right is None:
        return left or right
    return _core.merge_sums(_align_sums(left), _align_sums(right), context)


def _align_sums(sums: Any) -> Any:
    # An array that was received over the network may start at any address.
    return sums | {"pair_sums": np.require(sums["pair_sums"], requirements="A")}
