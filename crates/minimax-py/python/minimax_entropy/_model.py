"""The base class of every model: its summary, its tables, its operations and its files."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from . import _core
from ._context import Context, Function, create_context
from ._options import serialize_options
from ._paths import FilePath
from ._warnings import emit_warning, emit_warnings

# The class of each family of models, by the name that `model.json` gives the family.
MODEL_CLASSES: dict[str, type["Model"]] = {}


class Model:
    """The result of a job. Each key of `summary_` is an attribute, with a trailing underscore.

    A subclass registers itself for `load` with the class keyword `family`.
    """

    _family: ClassVar[str]
    _result: _core.JobResult
    summary_: dict[str, Any]

    def __init_subclass__(cls, family: str | None = None, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if family is not None:
            cls._family = family
            MODEL_CLASSES[family] = cls

    def save(self, folder: FilePath) -> Path:
        """Writes the command's output files into the directory `folder`.

        Returns the directory that holds them: a subdirectory, if an incomplete result would
        otherwise replace an earlier model.
        """
        return self._get_result().save(folder)

    def _get_result(self) -> _core.JobResult:
        return self._result

    def _set_result(self, result: _core.JobResult) -> None:
        self._result = result
        self.summary_ = result.get_summary()
        vars(self).update((f"{key}_", value) for key, value in self.summary_.items())

    def _restore_result(self, result: _core.JobResult) -> None:
        """Sets the state of a new instance from a loaded `result`."""
        self._set_result(result)

    def _emit_fit_warnings(self) -> None:
        emit_warnings(self.summary_)
        if self.summary_["stop_reason"] == "not_converged":
            emit_warning(ConvergenceWarning("the fit did not converge"))

    def _create_context(self, method: Function) -> Context:
        """Creates the context of a call of the public `method`."""
        return create_context(method)

    def _run_operation(
        self, operation: str, context: Context, data: Any = None, **options: Any
    ) -> _core.Response:
        """Runs the model's `operation` on `data`, without emitting its warnings."""
        return self._get_result().call(operation, data, serialize_options(**options), context)

    def _run_with_warnings(
        self, operation: str, context: Context, data: Any = None, **options: Any
    ) -> _core.Response:
        """Runs the model's `operation` on `data`, and emits its warnings."""
        response = self._run_operation(operation, context, data, **options)
        emit_warnings(response.summary)
        return response

    def _query_columns(self, query: str) -> dict[str, Any]:
        """Returns the columns of a table of the model's parameters, by name."""
        return dict(self._run_operation(query, create_context()).output)

    def _get_table(self, file_name: str) -> pd.DataFrame:
        """Returns a copy of the result's table that is saved as `file_name`."""
        columns = self._get_result().get_table(file_name)
        if columns is None:
            raise AttributeError(f"the model was loaded without its {file_name}")
        table = pd.DataFrame(columns, copy=True)
        # A CSV file with no rows has no types, and a loaded table must equal the fitted one.
        return table.astype(object) if table.empty else table

    if TYPE_CHECKING:
        # The attributes that come from the summary.
        def __getattr__(self, name: str) -> Any: ...
