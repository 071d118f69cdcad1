"""The distribution over a table of states: `minimax solve`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._context import Progress, create_context
from ._model import Model
from ._options import serialize_options
from ._table import Table, create_table


class Solution(Model, family="states"):
    """The result of `solve`."""

    @property
    def probabilities_(self) -> NDArray[np.float64]:
        """The probability of each state."""
        return np.asarray(self._query_columns("probabilities")["probability"])

    @property
    def multipliers_(self) -> dict[str, float]:
        """Each feature's multiplier, in the order of selection."""
        features = self._query_columns("features")
        return dict(zip(features["name"], features["multiplier"].tolist(), strict=True))

    @property
    def curve_(self) -> pd.DataFrame:
        """The entropy against the number of features: `curve.csv`."""
        return self._get_table("curve.csv")

    def predict(self, states: Any) -> NDArray[np.float64]:
        """Returns the probability of each row of `states`, normalised over those rows."""
        context = create_context(Solution.predict)
        response = self._run_with_warnings("predict", context, _create_state_table(states))
        return np.asarray(response.output[:, 0])

    def score(self, states: Any, counts: str | None = None) -> float:
        """Returns the mean log-likelihood, in nats, of the observations in the column `counts`."""
        table = _create_state_table(states)
        context = create_context(Solution.score)
        response = self._run_with_warnings("score", context, table, counts=counts or None)
        return float(response.summary["mean_log_likelihood_nats"])

    def sample(self, n: int = 1, seed: int = 0) -> NDArray[np.intp]:
        """Draws `n` states, each as the index of its row."""
        response = self._run_operation(
            "sample", create_context(Solution.sample), count=n, seed=seed
        )
        return np.array(response.output[:, 0], dtype=np.intp)


def solve(
    states: Any,
    target: Mapping[str | int, float] | None = None,
    *,
    counts: str | int | None = None,
    prior: str | int | None = None,
    features: int | None = None,
    max_entropy: float | None = None,
    min_information: float | None = None,
    search: str = "greedy",
    time_limit: float | None = None,
    certify: bool = False,
    family: str | None = None,
    keep_means: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Solution:
    """Fits the maximum entropy distribution over a table with a row for each state.

    `target` gives the averages of some columns, or the column `counts` gives those of all. The
    other keywords are the options of `minimax solve`.

    >>> round(solve({"face": [1, 2, 3, 4, 5, 6]}, {"face": 4.5}).multipliers_["face"], 6)
    0.371049
    """
    options = serialize_options(
        targets=_list_targets(target or {}),
        counts=None if counts is None else str(counts),
        prior=None if prior is None else str(prior),
        features=features,
        max_entropy=max_entropy,
        min_information=min_information,
        search=search,
        time_limit=time_limit,
        certify=certify,
        family=family,
        keep_means=keep_means,
        seed=seed,
    )
    context = create_context(solve, threads=threads, progress=progress)
    solution = Solution()
    solution._set_result(_core.run_job("solve", _create_state_table(states), options, context))
    solution._emit_fit_warnings()
    return solution


def _list_targets(target: Mapping[str | int, float]) -> list[dict[str, Any]]:
    """Converts `target` into the job's option `targets`."""
    # An error from `serialize_options` must name the keyword, and not that option.
    serialize_options(target=list(target.values()))
    return [{"name": str(name), "value": value} for name, value in target.items()]


def _create_state_table(states: Any) -> Table:
    return create_table(pd.DataFrame(states) if isinstance(states, Mapping) else states)
