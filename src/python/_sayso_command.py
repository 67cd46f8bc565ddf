"""The wheel's `sayso` command. It stands outside the package, to start without importing that."""
import os
import signal
import sys


def _run_on_windows(program: str) -> int:
    """The libraries take vcruntime140.dll from Python's folder. Ctrl-C is for the program."""
    import subprocess
    signal.signal(signal.SIGINT, lambda number, frame: None)
    path = os.pathsep.join([sys.base_prefix, os.environ.get("PATH", "")])
    return subprocess.call([program, *sys.argv[1:]], env={**os.environ, "PATH": path},
                           close_fds=False)


def main() -> None:
    if sys.argv[1:2] == ["corpus"]:
        from sayso import _parquet_job
        if (status := _parquet_job.main(sys.argv[2:])) is not None:
            sys.exit(status)
    package = os.path.join(os.path.dirname(__file__), "sayso")
    if sys.platform == "win32":
        sys.exit(_run_on_windows(os.path.join(package, "sayso.exe")))
    program = os.path.join(package, "_prefix", "bin", "sayso")
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # which Python ignores, as the program then would
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["sayso", *sys.argv[1:]])
