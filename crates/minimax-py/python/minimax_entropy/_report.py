"""The HTML report of a model."""

import functools
import html

from . import _core
from ._paths import FilePath


class Report:
    """A page of checks and figures, which a notebook displays."""

    def __init__(self, report: _core.Report) -> None:
        self._report = report

    @functools.cached_property
    def html(self) -> str:
        """The self-contained HTML page."""
        return self._report.render_html()

    def save(self, path: FilePath, figures: FilePath | None = None) -> None:
        """Writes the page to `path`, and each figure as SVG, PNG and CSV to directory `figures`."""
        self._report.save(path, figures)

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 48rem; border: 0"
        return f'<iframe srcdoc="{html.escape(self.html)}" style="{style}"></iframe>'
