"""Times a peer's call, and prints its elapsed seconds and its answer as JSON."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Timed(Generic[Result]):
    """The result of a call, with its elapsed time."""

    seconds: float
    result: Result


def time_call(function: Callable[[], Result]) -> Timed[Result]:
    """Calls `function`, and measures its wall-clock time."""
    start_time = time.perf_counter()
    result = function()
    return Timed(time.perf_counter() - start_time, result)


def print_measurement(seconds: float, answer: float) -> None:
    """Prints the JSON object that `cargo xtask compare` reads."""
    print(json.dumps({"seconds": seconds, "answer": float(answer)}))
