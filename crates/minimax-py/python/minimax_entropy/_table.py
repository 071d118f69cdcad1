"""The conversion of arrays, sparse matrices and data frames for the native module."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from ._frames import normalize_frame

# The NumPy kinds of Boolean, signed, unsigned and floating-point values.
_NUMERIC_KINDS = "biuf"
# The size in bytes of the widest value that the native module reads.
_MAX_ITEM_SIZE = 8


class SparseIndices(NamedTuple):
    """The index arrays of a matrix in CSC format."""

    indptr: NDArray[np.uintp]
    indices: NDArray[np.uint32]


class Target(NamedTuple):
    """A column of classes. Each row's label is an index into `classes`."""

    name: str
    classes: list[str]
    labels: NDArray[np.uint32]


@dataclass
class Table:
    """A table with a row for each sample, in the form that the native module reads.

    Attributes
    ----------
    data, dtype, shape, column_major
        The bytes of the values, their NumPy type string, and their layout.
    sparse_indices
        The positions of the values, if the table is sparse.
    column_names
        None if the columns are identified by index.
    row_names, groups
        Each is empty, or has an entry for each row.
    categories
        For each column of category codes, the categories that the codes index.
    target
        The classes, for a classifier.
    """

    data: NDArray[np.uint8]
    dtype: str
    shape: tuple[int, int]
    column_major: bool
    sparse_indices: SparseIndices | None = None
    column_names: list[str] | None = None
    row_names: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    categories: dict[str, list[str]] = field(default_factory=dict)
    target: Target | None = None

    def list_names(self) -> list[str]:
        """Lists the names of the columns, or their indices if they have none."""
        return self.column_names or list_index_names(self.shape[1])

    def rename_columns(self, column_names: list[str] | None) -> None:
        """Replaces the names of the columns. With None, they are identified by index."""
        previous_names = self.column_names or []
        self.column_names = column_names
        if self.categories:
            self.categories = {
                name: self.categories[previous_name]
                for previous_name, name in zip(previous_names, self.list_names(), strict=False)
                if previous_name in self.categories
            }


def list_index_names(column_count: int) -> list[str]:
    """Lists the names by which the native module identifies unnamed columns."""
    return [str(index) for index in range(column_count)]


def format_label(value: Any) -> str:
    """Formats a class, category or group as a file would have it: 1.0 as "1"."""
    is_integer = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value)) if is_integer else str(value)


def create_table(X: Any, *, allow_categories: bool = False, groups: Any = None) -> Table:
    """Converts `X`, without copying it if it is a contiguous array.

    With `allow_categories`, the non-numeric columns of a data frame become category codes.
    Otherwise they raise `ValueError`. `groups` has a group or label for each row.
    """
    X = normalize_frame(X)
    table = (
        _convert_frame(X, allow_categories) if isinstance(X, pd.DataFrame) else _convert_array(X)
    )
    if groups is not None:
        table.groups = [format_label(group) for group in np.asarray(groups).ravel()]
    return table


def _convert_frame(frame: pd.DataFrame, allow_categories: bool) -> Table:
    dtypes = set(frame.dtypes)
    if all(isinstance(dtype, np.dtype) and dtype.kind in _NUMERIC_KINDS for dtype in dtypes):
        table = _convert_array(frame.to_numpy(dtype=np.result_type(np.bool_, *dtypes)))
    else:
        table = _convert_mixed_frame(frame, allow_categories)
    table.column_names = [str(name) for name in frame.columns]
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        table.row_names = [str(name) for name in frame.index]
    return table


def _convert_mixed_frame(frame: pd.DataFrame, allow_categories: bool) -> Table:
    values = np.empty(frame.shape, order="F")
    categories = {}
    for index, (name, column) in enumerate(frame.infer_objects().items()):
        if pd.api.types.is_numeric_dtype(column):
            values[:, index] = column.to_numpy(dtype=float, na_value=np.nan)
        elif allow_categories:
            codes, levels = pd.factorize(column)
            values[:, index] = np.where(codes < 0, np.nan, codes)
            categories[str(name)] = [format_label(level) for level in levels]
        else:
            raise ValueError(f"column `{name}` has the non-numeric type {column.dtype}; remove it")
    table = _convert_array(values)
    table.categories = categories
    return table


def _convert_array(X: Any) -> Table:
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(float), np.nan)
    # `check_array` takes longer than a small fit, so an array that it would accept skips it.
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and _is_numeric(X)):
        X = check_array(X, accept_sparse=True, ensure_all_finite=False)
    if not _is_numeric(X):
        raise TypeError(f"the array has the type {X.dtype}, but must be Boolean or numeric")
    if X.dtype.itemsize > _MAX_ITEM_SIZE:
        X = X.astype(float)
    if sparse.issparse(X):
        X = X.tocsc(copy=True).astype("<f8", copy=False)
        X.sum_duplicates()
        indices = SparseIndices(X.indptr.astype(np.uintp), X.indices.astype(np.uint32))
        data = X.data.view(np.uint8)
        return Table(data, "<f8", X.shape, column_major=True, sparse_indices=indices)
    column_major = X.flags.f_contiguous and not X.flags.c_contiguous
    values = X.ravel(order="F" if column_major else "C")
    return Table(values.view(np.uint8), X.dtype.str, X.shape, column_major)


def _is_numeric(array: Any) -> bool:
    return array.dtype.kind in _NUMERIC_KINDS
