"""The `funjin` command."""

import signal
import sys

from ._funjin import run_command


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's handler only sets a flag, which nobody reads until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["funjin", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
