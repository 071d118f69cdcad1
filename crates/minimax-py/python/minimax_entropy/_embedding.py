"""Features that many distributions have in common: `minimax embed`."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import _check_feature_names_in

from . import _core
from ._context import Progress
from ._estimator import Estimator
from ._options import serialize_options
from ._report import Report


class SharedFeatures(TransformerMixin, Estimator, family="embedding"):
    """The few features that describe every row of a table of counts, and the rows' coordinates.

    Parameters
    ----------
    features : int
        The number of features to learn.
    ridge : float
        Adds ridge/2 times the squared features and coordinates to the summed divergence. By
        default it is 0.002·√(rows/states).
    baseline : bool
        Whether all rows have a common baseline.
    starts : int
        The number of starting points, of which the best fit is kept; by default up to 12, for a
        small table.
    shape : height and width
        The shape of the image whose pixels are the states. The report then draws the features.
    seed, threads, progress
        As in `IsingNetwork`.
    """

    def __init__(
        self,
        features: int = 2,
        *,
        ridge: float | None = None,
        baseline: bool = False,
        starts: int | None = None,
        shape: tuple[int, int] | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self._store_params(locals())

    def fit(self, X: Any, y: Any = None) -> "SharedFeatures":
        """Learns the features of `X`, which has a distribution in each row. `y` is ignored."""
        table = self._create_training_table(X)
        options = serialize_options(**self._collect_options())
        context = self._create_context(SharedFeatures.fit)
        self._set_result(_core.run_job("embed", table, options, context))
        self._emit_fit_warnings()
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Returns the coordinates of each row of `X` on the features."""
        table = self._create_aligned_table(X)
        context = self._create_context(SharedFeatures.transform)
        return np.asarray(self._run_with_warnings("predict", context, table).output)

    def score(self, X: Any, y: Any = None) -> float:
        """Returns the mean log-likelihood of one count, in nats, after projecting each row."""
        table = self._create_aligned_table(X)
        response = self._run_with_warnings(
            "score", self._create_context(SharedFeatures.score), table
        )
        return float(response.summary["mean_log_likelihood_nats"])

    def geodesic(self, start: int | str, end: int | str) -> dict[str, Any]:
        """Returns the shortest path between two training rows, each given by name or by index.

        The result has the keys of `minimax geodesic`, and the path's `points` and `distances`.
        """
        options = {"from": str(start), "to": str(end)}
        context = self._create_context(SharedFeatures.geodesic)
        response = self._run_operation("geodesic", context, **options)
        columns = response.output
        distances = columns.pop("distance")
        points = np.column_stack(list(columns.values()))
        return {**response.summary, "points": points, "distances": distances}

    def report(self, X: Any, label: Any = None) -> Report:
        """Creates a report of the features, and the map of `X` coloured by each row's `label`."""
        table = self._create_aligned_table(X, groups=label)
        context = self._create_context(SharedFeatures.report)
        return Report(self._run_operation("report", context, table).output)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Returns the names of the coordinates."""
        _check_feature_names_in(self, input_features)
        feature_count = len(self.components_)
        return np.array([f"coordinate_{index + 1}" for index in range(feature_count)], dtype=object)

    @property
    def embedding_(self) -> NDArray[np.float64]:
        """The coordinates of the training rows."""
        return np.column_stack(list(self._query_columns("coordinates").values()))

    @property
    def components_(self) -> NDArray[np.float64]:
        """A row for each feature, and a column for each state. Excluded states have zeros."""
        return np.array(list(self._query_columns("components").values()))

    @property
    def feature_table_(self) -> pd.DataFrame:
        """The features' values in each state: `features.csv`."""
        return self._get_table("features.csv")

    @property
    def coordinate_table_(self) -> pd.DataFrame:
        """Each row's coordinates, divergence and volume element: `coordinates.csv`."""
        return self._get_table("coordinates.csv")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
