"""The wheel's `sayso` command. It stands outside the package, to start without importing that."""
import os
import signal
import sys


def main() -> None:
    if sys.argv[1:2] == ["corpus"]:
        from sayso import _parquet_job
        if (status := _parquet_job.main(sys.argv[2:])) is not None:
            sys.exit(status)
    program = os.path.join(os.path.dirname(__file__), "sayso", "_prefix", "bin", "sayso")
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # which Python ignores, as the program then would
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["sayso", *sys.argv[1:]])
