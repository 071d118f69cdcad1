"""The context of a native call: its threads, its progress callback and its messages' syntax."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

Function: TypeAlias = Callable[..., Any]
ProgressCallback: TypeAlias = Callable[[str, int, int], object]
Progress: TypeAlias = bool | ProgressCallback

# The keyword that replaces an option, in a call that has no keyword with the option's name.
_KEYWORDS_BY_OPTION = {
    "count": "n",
    "from": "start",
    "sheet": "array",
    "step": "filters",
    "target": "y",
    "targets": "target",
    "to": "end",
}

# The Python equivalent of each command that has one. `classify` has none here, because messages
# suggest it for reading a libsvm file, and `MaxentClassifier` reads no files.
_COMMANDS = {
    "bin": "bin_spikes()",
    "embed": "SharedFeatures",
    "fit": "IsingNetwork or GaussianNetwork",
    "solve": "solve()",
    "texture": "texture()",
}

# A progress line is padded to this width, so that it overwrites the previous one.
_PROGRESS_LINE_WIDTH = 60


class Syntax(NamedTuple):
    """The Python names of options and commands. Messages omit a fix that needs any other."""

    keywords: dict[str, str]
    commands: dict[str, str]


class Context(NamedTuple):
    """The settings of a native call that do not affect its result."""

    syntax: Syntax
    threads: int | None
    progress: ProgressCallback | None

    def exclude_option(self, name: str) -> "Context":
        """Returns a copy whose messages do not suggest the option `name`."""
        keywords = self.syntax.keywords.copy()
        keywords.pop(name, None)
        return self._replace(syntax=self.syntax._replace(keywords=keywords))


def create_context(
    *functions: Function, threads: int | None = None, progress: Progress = False
) -> Context:
    """Creates the context of a call whose messages may name the keywords of `functions`."""
    if callable(progress):
        return Context(_create_syntax(*functions), threads, progress)
    return Context(_create_syntax(*functions), threads, _print_progress if progress else None)


# Inspecting a signature takes longer than a small fit.
@functools.cache
def list_keywords(function: Function) -> tuple[str, ...]:
    """Lists the names of the parameters of `function`, except `self`."""
    return tuple(name for name in inspect.signature(function).parameters if name != "self")


@functools.cache
def _create_syntax(*functions: Function) -> Syntax:
    keywords = {name: name for function in functions for name in list_keywords(function)}
    renamed = {
        option: keyword for option, keyword in _KEYWORDS_BY_OPTION.items() if keyword in keywords
    }
    return Syntax(renamed | keywords, _COMMANDS)


def _print_progress(stage: str, completed_work: int, total_work: int) -> None:
    amount = f"{completed_work / total_work:.0%}" if total_work else completed_work
    print(f"{stage} {amount}".ljust(_PROGRESS_LINE_WIDTH), end="\r", file=sys.stderr, flush=True)
