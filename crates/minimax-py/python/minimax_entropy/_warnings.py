"""The warnings of jobs and operations, as Python warnings."""

import inspect
import warnings
from typing import Any


class MinimaxWarning(UserWarning):
    """A condition that the command would print as a warning.

    Attributes
    ----------
    code : str
        A stable identifier, such as "constant_variables". The message may change between releases.
    """

    def __init__(self, message: str = "", code: str = "") -> None:
        super().__init__(message)
        self.code = code


def emit_warnings(summary: dict[str, Any]) -> None:
    """Emits a `MinimaxWarning` for each warning in the `summary` of a job or operation."""
    for message, code in zip(summary["warnings"], summary["warning_codes"], strict=True):
        emit_warning(MinimaxWarning(message, code))


def emit_warning(warning: Warning) -> None:
    """Emits `warning` at the line that called into this package."""
    frame = inspect.currentframe()
    stack_level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        stack_level += 1
    warnings.warn(warning, stacklevel=stack_level)
