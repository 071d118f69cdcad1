"""run.py MINIMAX [TEXT]: times the workloads whose titles contain TEXT, and prints a table.

This process imports no large library, because Linux includes its memory in each command's peak.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from workloads import WORKLOADS, Workload

TIMEOUT_SECONDS = 120
LARGE_SIZE_FACTOR = 10
SCRIPT_DIRECTORY = Path(__file__).parent
TABLE_HEADER = (
    "| job | small, s | usual, s | ten times, s | growth | peak, MiB |\n|---|---|---|---|---|---|"
)
STATUS_SUFFIXES = {0: "", 1: ", not converged", -signal.SIGKILL: ", stopped"}

minimax_path, *title_substrings = sys.argv[1:]


class Timing(NamedTuple):
    """The cost of one command or Python statement."""

    seconds: float
    peak_mebibytes: float | None = None
    status_suffix: str = ""

    def __str__(self) -> str:
        rounded_seconds = float(f"{self.seconds:.2g}")
        return f"{rounded_seconds:g}{self.status_suffix}"


def time_command(arguments: str, directory: str) -> Timing:
    """Runs minimax with the space-separated `arguments` in `directory`, until the timeout."""
    start_time = time.perf_counter()
    process = subprocess.Popen([minimax_path, *arguments.split(), "--quiet"], cwd=directory)
    timeout_timer = threading.Timer(TIMEOUT_SECONDS, process.kill)
    timeout_timer.start()
    _, wait_status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start_time
    timeout_timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(wait_status)
    status_suffix = STATUS_SUFFIXES.get(process.returncode, ", FAILED")
    return Timing(seconds, usage.ru_maxrss / 1024, status_suffix)


def run_script(script_name: str, arguments: list[str], directory: str) -> str:
    """Runs a script of the sweep in `directory`, and returns its standard output."""
    command = [sys.executable, str(SCRIPT_DIRECTORY / script_name), *arguments]
    process = subprocess.run(command, cwd=directory, check=True, stdout=subprocess.PIPE, text=True)
    return process.stdout


def time_workload(workload: Workload, size: int) -> list[Timing]:
    """Times the commands of `workload`, and then its statements, on an input of `size`."""
    with tempfile.TemporaryDirectory() as directory:
        run_script("inputs.py", [workload.input_expression, str(size)], directory)
        timings = [time_command(arguments, directory) for arguments in workload.commands]
        if workload.statements:
            output = run_script("calls.py", list(workload.statements), directory)
            timings += [Timing(float(line)) for line in output.split()]
        return timings


def measure_rows(workload: Workload) -> list[str]:
    """Times `workload` at three sizes, and returns its rows of the Markdown table."""
    sizes = [workload.small_size, workload.usual_size, LARGE_SIZE_FACTOR * workload.usual_size]
    labels = [f"`{command.replace(' --variables columns', '')}`" for command in workload.commands]
    labels += [f"Python: `{statement}`" for statement in workload.statements]
    size_cells = " | ".join(f"**{size:,}**" for size in sizes)
    rows = [f"| **{workload.title}** | {size_cells} | | |"]
    timings_by_size = [time_workload(workload, size) for size in sizes]
    for label, small, usual, large in zip(labels, *timings_by_size, strict=True):
        memory = "" if large.peak_mebibytes is None else f"{large.peak_mebibytes:,.0f}"
        growth = f"{large.seconds / usual.seconds:.0f}×"
        rows.append(f"| {label} | {small} | {usual} | {large} | {growth} | {memory} |")
    return rows


def main() -> None:
    """Prints the table. Its rows also go to standard error, to show progress."""
    print(TABLE_HEADER)
    for workload in WORKLOADS:
        if all(substring in workload.title for substring in title_substrings):
            text = "\n".join(measure_rows(workload))
            print(text, file=sys.stderr)
            print(text, flush=True)


main()
