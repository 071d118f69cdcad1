"""The conversion of any library's data frame to pandas."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray


def normalize_frame(data: Any) -> Any:
    """Converts `data` to pandas if it is an eager data frame, such as one of polars or pyarrow.

    Any other `data` is returned unchanged.
    """
    # The first test avoids the slower detection in the most common cases.
    if isinstance(data, np.ndarray | pd.DataFrame) or not nw.dependencies.is_into_dataframe(data):
        return data
    # The `to_pandas` of polars would require pyarrow.
    columns = nw.from_native(data, eager_only=True).iter_columns()
    return pd.DataFrame({column.name: _convert_column(column) for column in columns}, copy=False)


def _convert_column(column: nw.Series[Any]) -> NDArray[Any]:
    """Converts `column` to an array in which a null is NaN or None."""
    dtype = column.dtype
    if dtype == nw.Decimal or (dtype == nw.Boolean and column.null_count() > 0):
        # These would become object arrays, which are not read as numbers.
        column = column.cast(nw.Float64)
    elif dtype == nw.Categorical:
        # Categories that are numbers must not be read as numbers.
        column = column.cast(nw.String)
    return column.to_numpy()
