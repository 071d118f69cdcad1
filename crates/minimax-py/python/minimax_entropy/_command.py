"""The entry point of the `minimax` command."""

import signal
import sys

from . import _core


def main() -> None:
    """Runs the command with the arguments of this process, and exits with its status."""
    # With Python's signal handler, Ctrl-C could not terminate the command while it reads.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.run_command(["minimax", *sys.argv[1:]]))
