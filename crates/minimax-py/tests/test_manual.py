"""Runs the commands and the Python code of the manual verbatim, and checks its links."""

import os
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

import dask.array as da
import manual_files
import pytest
from dask.distributed import LocalCluster

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# These commands build or test the project, so its tests cannot run them. Each has the reason.
SKIPPED_COMMANDS = {
    "tests/run": "it runs this test",
    "pip install": "tests/run installs the package",
    "cargo install": "cargo xtask package tests it",
    "cargo xtask package": "it builds everything three times, and is run before a release",
    "cargo xtask figures": "xtask/tests tests it",
    "cargo xtask compare": "it is a benchmark, which rewrites its page",
    "cargo xtask sweep": "it is a benchmark, which rewrites its page",
    "READER=table cargo fuzz": "it does not terminate; .ci/run compiles it",
}


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def find_commands(page):
    """Finds the lines of the shell blocks, and the commands in tables that name a file."""
    lines = [line for block in find_code_blocks(page, "sh") for line in block.splitlines()]
    lines += re.findall(r"\| `((?:xzcat|minimax) [^`]*\.\w[^`]*)`", page.read_text())
    lines = [
        line.replace(r"\|", "|").replace("cargo run --release --", "minimax") for line in lines
    ]
    return [line for line in lines if not line.startswith(tuple(SKIPPED_COMMANDS))]


def parametrize_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def input_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("manual")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(directory)
        manual_files.write_all_files()
    return directory


@pytest.fixture
def page_directory(page, input_directory, tmp_path, monkeypatch):
    """A new current directory with a copy of the input files. That of the tutorials is empty."""
    if page.name != "tutorials.md":
        shutil.copytree(input_directory, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@parametrize_pages([page for page in PAGES if find_commands(page)])
@pytest.mark.usefixtures("page_directory")
def test_commands_succeed(page):
    for line in find_commands(page):
        process = subprocess.run(
            ["bash", "-o", "pipefail", "-c", line], capture_output=True, check=False
        )
        assert process.returncode == 0, f"{line}\n{process.stderr.decode()}"


class MockSlurmCluster(LocalCluster):
    """A local cluster with the interface of `dask_jobqueue.SLURMCluster`."""

    def __init__(self, **_):
        super().__init__(n_workers=0, processes=False, dashboard_address=None)

    def scale(self, jobs):
        return super().scale(min(jobs, 1))


@parametrize_pages([page for page in PAGES if find_code_blocks(page, "python")])
@pytest.mark.usefixtures("page_directory")
@pytest.mark.filterwarnings("ignore::minimax_entropy.MinimaxWarning")
def test_python_blocks_run(page, monkeypatch, raster, traces):
    mock_module = types.SimpleNamespace(SLURMCluster=MockSlurmCluster)
    monkeypatch.setitem(sys.modules, "dask_jobqueue", mock_module)
    monkeypatch.setattr(da, "from_zarr", lambda _: da.from_array(raster, chunks=(500, -1)))
    namespace = {"raster": raster, "traces": traces, "recordings": [raster, raster]}
    for block in find_code_blocks(page, "python"):
        exec(block, namespace)  # noqa: S102 (the code is the manual's)
        for name in "client", "cluster":
            if name in namespace:
                namespace.pop(name).close()
    assert namespace["model"].information_bits_ > 0


@parametrize_pages(PAGES)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        anchors = [
            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
        ]
        assert anchor in ["", *anchors], f"{path}#{anchor}"
