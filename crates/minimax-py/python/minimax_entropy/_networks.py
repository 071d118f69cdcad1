"""Networks of correlations: `minimax fit`."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from . import _core
from ._chunks import fit_chunks, is_dask_collection, list_column_names
from ._context import Progress
from ._edges import Edges, resolve_edges
from ._estimator import Estimator
from ._options import serialize_options
from ._paths import FilePath
from ._report import Report

# The parameters that take edges.
_EDGE_PARAMETERS = ("edge_list", "require", "forbid")


class Network(Estimator):
    """The methods of every family of networks."""

    seed: int

    def fit(self, X: Any, y: None = None, groups: Any = None) -> Self:
        """Selects the network and fits its model.

        `X` has a row for each sample. No fold or resample splits one of the samples' `groups`. A
        Dask array is fitted from sums over its chunks, and is never gathered.
        """
        context = self._create_context(Network.fit)
        if is_dask_collection(X):
            if groups is not None:
                raise ValueError("`groups` cannot be used when `X` is a Dask collection")
            names = list_column_names(X)
            self._set_column_names(names)
            result = fit_chunks(X, names, self._serialize_fit_options(names), context)
        else:
            table = self._create_training_table(X, groups=groups)
            options = self._serialize_fit_options(table.list_names())
            result = _core.run_job("fit", table, options, context)
        self._set_result(result)
        self._emit_fit_warnings()
        return self

    def score(self, X: Any, y: None = None) -> float:
        """Returns the mean log-likelihood of the samples `X`, in nats."""
        table = self._create_aligned_table(X)
        context = self._create_context(Network.score)
        response = self._run_with_warnings(
            "score", context, table, missing=self._get_missing_policy()
        )
        return float(response.summary["mean_log_likelihood_nats"])

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Predicts each variable of each sample from the sample's other variables.

        An Ising model gives its probability of being active, and a Gaussian its mean.
        """
        table = self._create_aligned_table(X)
        # The result needs a row for each sample, so `missing` does not apply.
        context = self._create_context(Network.predict).exclude_option("missing")
        return np.asarray(self._run_with_warnings("predict", context, table).output)

    def sample(self, n: int = 1, seed: int | None = None) -> NDArray[Any]:
        """Draws `n` samples, one in each row. The default `seed` is the estimator's."""
        seed = self.seed if seed is None else seed
        context = self._create_context(Network.sample)
        return np.asarray(self._run_with_warnings("sample", context, count=n, seed=seed).output)

    def correlations(self) -> NDArray[np.float64]:
        """Returns the model's correlation of every pair of variables, with or without an edge."""
        context = self._create_context(Network.correlations)
        return np.asarray(self._run_with_warnings("predict", context).output)

    def report(self, X: Any, *, groups: Any = None, nulls: int | None = None) -> Report:
        """Checks the model against `X`, and against `nulls` circularly shifted copies of `X`."""
        table = self._create_aligned_table(X, groups=groups)
        context = self._create_context(Network.report)
        response = self._run_operation("report", context, table, nulls=nulls, seed=self.seed)
        return Report(response.output)

    def export(self, path: FilePath) -> None:
        """Writes GraphML, or the coupling matrix as CSV or `.npy`, by the extension of `path`."""
        self._get_result().export(path, self._create_context(Network.export))

    @property
    def edge_table_(self) -> pd.DataFrame:
        """The edges in the order of selection: `edges.csv`."""
        return self._get_table("edges.csv")

    @property
    def variable_table_(self) -> pd.DataFrame:
        """Each variable's name, mean, and field or precision."""
        return pd.DataFrame(self._query_columns("variables"))

    @property
    def couplings_(self) -> sparse.csr_array:
        """The symmetric matrix of couplings, with no entries on its diagonal."""
        edges = self._query_columns("edges")
        rows = np.concatenate([edges["i"], edges["j"]])
        columns = np.concatenate([edges["j"], edges["i"]])
        variable_count = len(self._get_result().list_variable_names() or [])
        shape = (variable_count, variable_count)
        return sparse.csr_array((np.tile(edges["coupling"], 2), (rows, columns)), shape=shape)

    def to_networkx(self) -> Any:
        """Returns a graph of all variables, with the columns of the tables as attributes."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.variable_table_.set_index("name").to_dict("index").items())
        for edge in self.edge_table_.drop(columns=["i", "j"]).to_dict("records"):
            graph.add_edge(edge.pop("source"), edge.pop("target"), **edge)
        return graph

    def _serialize_fit_options(self, variable_names: list[str]) -> str:
        options = self._collect_options()
        for keyword in _EDGE_PARAMETERS:
            if options[keyword] is not None:
                options[keyword] = resolve_edges(options[keyword], variable_names, keyword)
        options["edges"] = str(options["edges"])
        return serialize_options(model=self._family, **options)

    def _get_missing_policy(self) -> str:
        """Returns the value of `missing` that the model was fitted with."""
        return str(self._get_result().to_options()["reading"]["missing"])


class IsingNetwork(Network, family="ising"):
    """The Ising model of binary data on the network of correlations that explains the most.

    Parameters
    ----------
    graph : "tree", "gsp", "thin", "free" or "full"
        The class of networks; by default "gsp".
    edges : "auto", "all", int, or a percentage such as "5%"
        The size. With "auto", `criterion` selects it: "held-out", "mdl" or "bic".
    width, order : int
        The maximum treewidth of a thin network, and the maximum number of variables in a product.
    search : "greedy", "refine", "exact" or "random"
        `time_limit` limits an exact search, in seconds. `certify` tests whether gains diminish.
    engine : "exact", "monte-carlo", "pseudolikelihood", "mean-field", "tap" or "bethe"
        The fitting method; by default exact where that is feasible.
    pseudocount : float
        The weight of smoothing, in samples; by default 16.
    edge_list, require, forbid : pairs of names or indices, an edge table, or a graph
        A network to fit without a search, or edges that the search must include or exclude.
    held_out : bool
        Whether to measure held-out information even when it does not select the size.
    bootstrap : int
        The number of resamples on which to repeat the search.
    binarize : float
        A value is active if it is over this many standard deviations above its variable's mean.
    missing : "error" or "drop"
        Whether a sample with a NaN is rejected or skipped.
    seed, threads : int
        The result depends on the seed, and never on the number of threads.
    progress : bool or callable
        Whether to print progress, or a callback that takes the name of a stage, its completed work
        and its total work.
    """

    def __init__(
        self,
        *,
        graph: str | None = None,
        edges: int | str = "auto",
        criterion: str | None = None,
        width: int | None = None,
        order: int | None = None,
        search: str = "greedy",
        time_limit: float | None = None,
        certify: bool = False,
        engine: str | None = None,
        pseudocount: float | None = None,
        edge_list: Edges | None = None,
        require: Edges | None = None,
        forbid: Edges | None = None,
        held_out: bool = False,
        bootstrap: int = 0,
        binarize: float | None = None,
        missing: str = "error",
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self._store_params(locals())


class GaussianNetwork(Network, family="gauss"):
    """The Gaussian whose precision matrix has the sparse network that explains the most.

    Its parameters are as in `IsingNetwork`, with `graph` "free" by default. With `covariance`, `X`
    is a covariance or correlation matrix, and `samples` is the number of samples behind it.
    """

    def __init__(
        self,
        *,
        graph: str | None = None,
        edges: int | str = "auto",
        criterion: str | None = None,
        width: int | None = None,
        search: str = "greedy",
        time_limit: float | None = None,
        certify: bool = False,
        covariance: bool = False,
        samples: int | None = None,
        edge_list: Edges | None = None,
        require: Edges | None = None,
        forbid: Edges | None = None,
        held_out: bool = False,
        bootstrap: int = 0,
        missing: str = "error",
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self._store_params(locals())

    @property
    def location_(self) -> NDArray[np.float64]:
        """The means."""
        return np.asarray(self._query_columns("variables")["mean"])

    @property
    def precision_(self) -> NDArray[np.float64]:
        """The precision matrix. A constant variable has zeros."""
        diagonal = np.nan_to_num(self._query_columns("variables")["precision"])
        return np.asarray(self.couplings_.toarray() + np.diag(diagonal))

    @property
    def covariance_(self) -> NDArray[np.float64]:
        """The inverse of the precision matrix of the variables that are not constant."""
        matrix = self.precision_
        is_varying = np.diag(matrix) > 0
        varying_block = np.ix_(is_varying, is_varying)
        inverse = np.linalg.inv(matrix[varying_block])
        matrix[varying_block] = (inverse + inverse.T) / 2
        return matrix
