"""The conversion of edge lists, edge tables and graphs into pairs of indices."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import pandas as pd

from ._frames import normalize_frame

Edges: TypeAlias = Iterable[Sequence[int | str]] | pd.DataFrame


def resolve_edges(edges: Edges, variable_names: list[str], keyword: str) -> list[list[int]]:
    """Converts the `edges` of the parameter `keyword` into distinct, sorted pairs of indices.

    Raises `ValueError` if an endpoint is a name that is not in `variable_names`.
    """
    edges = normalize_frame(edges)
    if isinstance(edges, pd.DataFrame):
        edges = edges[["source", "target"] if "source" in edges else ["i", "j"]].to_numpy()
    indices = {name: index for index, name in enumerate(variable_names)}

    def resolve_endpoint(endpoint: int | str) -> int:
        if not isinstance(endpoint, str):
            return endpoint
        if endpoint not in indices:
            raise ValueError(f"`{keyword}`: there is no variable named `{endpoint}`")
        return indices[endpoint]

    pairs = (tuple(sorted(map(resolve_endpoint, edge))) for edge in getattr(edges, "edges", edges))
    return [list(pair) for pair in dict.fromkeys(pairs)]
