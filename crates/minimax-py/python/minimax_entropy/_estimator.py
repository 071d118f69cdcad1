"""The base class of the scikit-learn estimators: their parameters and their input columns."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._context import Context, Function, Progress, create_context, list_keywords
from ._frames import normalize_frame
from ._model import MODEL_CLASSES, Model
from ._table import Table, create_table

# The parameters that configure a call, and are not options of the job.
_CONTEXT_PARAMETERS = ("threads", "progress")


class Estimator(Model, BaseEstimator):
    """A model whose constructor takes the options of its job, and whose `fit` runs the job."""

    threads: int | None
    progress: Progress
    # The names of the training data's columns; None if it had none.
    _column_names: list[str] | None

    @property
    def curve_(self) -> pd.DataFrame:
        """The information or the divergence against the size of the model: `curve.csv`."""
        return self._get_table("curve.csv")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _store_params(self, arguments: dict[str, Any]) -> None:
        """Stores the arguments of a constructor as attributes, given its `locals()`."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    def _get_constructor(self) -> Function:
        """Returns the family's constructor. That of a user's subclass may have other parameters."""
        return MODEL_CLASSES[self._family].__init__

    def _collect_options(self) -> dict[str, Any]:
        """Returns the parameters that are options of the job, by name."""
        names = list_keywords(self._get_constructor())
        return {name: getattr(self, name) for name in names if name not in _CONTEXT_PARAMETERS}

    def _create_context(self, method: Function) -> Context:
        constructor = self._get_constructor()
        return create_context(constructor, method, threads=self.threads, progress=self.progress)

    def _get_result(self) -> _core.JobResult:
        if "_result" not in self.__dict__:
            check_is_fitted(self, "summary_")
        return self._result

    def _restore_result(self, result: _core.JobResult) -> None:
        super()._restore_result(result)
        options = result.to_options()
        options |= options["reading"]
        parameters = {name: options.get(name) for name in list_keywords(self._get_constructor())}
        self.__dict__.update(
            (name, value) for name, value in parameters.items() if value not in (None, [])
        )
        variable_names = result.list_variable_names()
        if variable_names is not None:
            self._set_column_names(variable_names)

    def _set_column_names(self, names: list[str]) -> None:
        """Records the columns of a model that was loaded, or fitted to sums."""
        self._column_names = names
        self.n_features_in_ = len(names)
        if all(name.isdigit() for name in names):
            self.__dict__.pop("feature_names_in_", None)
        else:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _create_training_table(self, X: Any, **table_options: Any) -> Table:
        """Converts `X` with `create_table`, and records its columns."""
        X = normalize_frame(X)
        table = create_table(X, **table_options)
        if table.column_names is None:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = table.shape[1]
        else:
            validate_data(self, X, reset=True, skip_check_array=True)
        self._column_names = table.column_names
        return table

    def _create_aligned_table(self, X: Any, **table_options: Any) -> Table:
        """Converts `X` with `create_table`, and matches its columns to the training data's."""
        self._get_result()
        X = normalize_frame(X)
        names = list(getattr(self, "feature_names_in_", []))
        if names and isinstance(X, pd.DataFrame) and set(names) <= set(X.columns):
            X = X[names]
        table = create_table(X, **table_options)
        # A loaded classifier has no list of columns, and finds those that it needs by name.
        if hasattr(self, "_column_names"):
            columns = X if table.column_names else np.empty((0, table.shape[1]))
            validate_data(self, columns, reset=False, skip_check_array=True)
            table.rename_columns(self._column_names)
        return table
