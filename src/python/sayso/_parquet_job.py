"""The way from `corpus`, the function and the command, to a job over Parquet.

pyarrow is an extra, so it is imported only once such a job has been asked for.
"""
from __future__ import annotations

import importlib.util
import os
import signal
import sys
from collections.abc import Callable, Iterable, Sequence

from . import _flags, _options
from ._errors import Error, UsageError
from ._progress import Progress


def has_parquet_name(name: str) -> bool:
    return name.lower().endswith((".parquet", ".pq"))


def starts_as_parquet(path: str) -> bool:
    """Only a regular file is looked into, since a pipe can be read only once."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(5) == b"PAR1\x15"


def _holds_parquet(path: str) -> bool:
    for _, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith((".", "_"))]
        if any(has_parquet_name(name) and not name.startswith((".", "_")) for name in names):
            return True
    return has_parquet_name(path) or starts_as_parquet(path)


def is_wanted(paths: Iterable[str], settings: _options.Settings) -> bool:
    if "format" in settings:
        return settings["format"] == "parquet"
    return any(map(_holds_parquet, paths))


def run(steps: str, paths: Sequence[str], settings: _options.Settings,
        progress: Callable[[Progress], object] | None = None) -> Progress:
    if not importlib.util.find_spec("pyarrow"):
        raise UsageError("Parquet needs pyarrow, which is the extra sayso[parquet]: "
                         "pip install pyarrow")
    from ._arrow._local import Job
    return Job(steps, paths, settings).run(progress)


def main(arguments: list[str]) -> int | None:
    """The exit status of `sayso corpus` with these arguments; None if they are the C program's."""
    try:
        paths, settings = _flags.Parser().read(arguments)
    except UsageError:
        return None
    if not is_wanted(paths, settings):
        return None
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the drafts are removed
    try:
        totals = run(settings.pop("steps", ""), paths, settings)
    except (Error, OSError) as error:
        return _flags.complain(error)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    if settings.get("quiet") != "true":
        print(totals.summary, end="", file=sys.stderr)
    return 0
