"""Conditional models: `minimax classify`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _core
from ._context import Progress
from ._estimator import Estimator
from ._options import serialize_options
from ._report import Report
from ._table import Table, Target, format_label

# An integer as `str` formats it.
_CANONICAL_INTEGER = re.compile("0|-?[1-9][0-9]*")


class MaxentClassifier(ClassifierMixin, Estimator, family="classifier"):
    """P(class | row) from the few features that minimise the conditional entropy of the class.

    The non-numeric columns of a data frame are categorical.

    Parameters
    ----------
    features : "auto", "all" or int
        The number of features. "auto" selects it by cross-validation.
    conjunctions : int
        The maximum number of columns in one feature.
    ridge : float
        Adds ridge/2 times the squared multipliers to the summed loss, as 1/C does in
        `LogisticRegression`. By default it is 1, with each feature in units of its scale.
    categorical : names or indices
        The numeric columns that hold categories.
    held_out, binarize, threads, progress
        As in `IsingNetwork`.
    """

    def __init__(
        self,
        *,
        features: int | str = "auto",
        conjunctions: int = 1,
        ridge: float | None = None,
        categorical: Sequence[int | str] = (),
        held_out: bool = False,
        binarize: float | None = None,
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self._store_params(locals())

    def fit(self, X: Any, y: Any, groups: Any = None) -> "MaxentClassifier":
        """Selects the features and fits them. No fold splits one of the rows' `groups`."""
        table = self._create_training_table(X, allow_categories=True, groups=groups)
        classes = _set_target(table, y)
        options = self._collect_options()
        options["features"] = str(self.features)
        options["categorical"] = [_get_column_name(table, column) for column in self.categorical]
        context = self._create_context(MaxentClassifier.fit)
        self._set_result(_core.run_job("classify", table, serialize_options(**options), context))
        self.classes_ = classes
        self._emit_fit_warnings()
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Returns the probability of each of `classes_`, for each row of `X`."""
        table = self._create_aligned_table(X, allow_categories=True)
        context = self._create_context(MaxentClassifier.predict_proba)
        response = self._run_with_warnings("predict", context, table)
        indices = {name: index for index, name in enumerate(response.column_names)}
        class_indices = [indices[format_label(label)] for label in self.classes_]
        return np.asarray(response.output[:, class_indices])

    def predict(self, X: Any) -> NDArray[Any]:
        """Returns the most probable class of each row of `X`."""
        class_indices = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[class_indices])

    def evaluate(self, X: Any, y: Any) -> dict[str, Any]:
        """Returns all metrics of `minimax score`. The method `score` returns only the accuracy."""
        table = self._create_aligned_table(X, allow_categories=True)
        _set_target(table, y)
        context = self._create_context(MaxentClassifier.evaluate)
        return self._run_with_warnings("score", context, table).summary

    def report(self, X: Any, y: Any) -> Report:
        """Creates a report of the features, the curve, and the predictions of `y` from `X`."""
        table = self._create_aligned_table(X, allow_categories=True)
        _set_target(table, y)
        context = self._create_context(MaxentClassifier.report)
        return Report(self._run_operation("report", context, table).output)

    @property
    def feature_table_(self) -> pd.DataFrame:
        """The features in the order of selection, with their multipliers: `features.csv`."""
        return self._get_table("features.csv")

    @property
    def class_table_(self) -> pd.DataFrame:
        """Each class's number of samples and its intercept: `classes.csv`."""
        return self._get_table("classes.csv")

    def _restore_result(self, result: _core.JobResult) -> None:
        super()._restore_result(result)
        classes = self._query_columns("classes")["class"]
        are_integers = all(map(_CANONICAL_INTEGER.fullmatch, classes))
        self.classes_ = np.array(classes, dtype=int if are_integers else object)


def _set_target(table: Table, y: Any) -> NDArray[Any]:
    """Validates `y`, stores it as the target of `table`, and returns its sorted classes."""
    if y is None:
        raise ValueError("a classifier requires y to be passed, but the target y is None")
    name = str(getattr(y, "name", None) or "y")
    y = column_or_1d(y, warn=True)
    check_consistent_length(range(table.shape[0]), y)
    if pd.isna(y).any():
        raise ValueError("`y` has a missing value (NaN); remove its row")
    assert_all_finite(y)
    check_classification_targets(y)
    while name in (table.column_names or []):
        name += "_"
    classes, labels = np.unique(y, return_inverse=True)
    table.target = Target(name, list(map(format_label, classes)), labels.astype(np.uint32))
    return np.asarray(classes)


def _get_column_name(table: Table, column: int | str) -> str:
    """Returns the name of an entry of `categorical`, which is a name or an index."""
    if isinstance(column, str):
        return column
    column_count = table.shape[1]
    if not -column_count <= column < column_count:
        raise ValueError(
            f"`categorical` has the index {column}, but `X` has {column_count} columns"
        )
    return str((table.column_names or range(column_count))[column])
