"""The script's flags, which are those of `sayso corpus`, its messages and its exit status."""
from __future__ import annotations

import signal
import sys

from pyspark.sql import SparkSession

from .. import _flags, _options
from .._errors import UsageError
from ._job import Job
from ._tasks import FAULTS

_ON_A_SAMPLE = "try it on a sample with `sayso corpus`"
_NO_ROWS = "it does not give rows"
_REFUSED = {"dry-run": _ON_A_SAMPLE, "report": _ON_A_SAMPLE, "text": _ON_A_SAMPLE,
            "color": "nothing is shown in colour", "threads": "Spark's settings choose the cores",
            "resume": "Spark tries a failed task again, and a failed job leaves nothing",
            "stream": "rows are taken whole", "turns": "rows are taken whole",
            "json": _NO_ROWS, "check": _NO_ROWS,
            "inventory": _NO_ROWS, "gold": _NO_ROWS, "forms": _NO_ROWS}
_HELP = {"output": ("FOLDER", "write the rows here; it must be new or empty"),
         "rejects": ("FOLDER", "list the dropped rows here (default: -o's name and .rejects)"),
         "format": ("NAME", "parquet, " + _options.TABLE["format"].help)}


def _parser() -> _flags.Parser:
    return _flags.Parser("spark-submit [SPARK'S FLAGS] %(prog)s [FLAG...] INPUT... -o FOLDER",
                         "Does what `sayso corpus` does, on a cluster.",
                         "a file or folder: a path that every machine has, or a URI such as "
                         "s3://bucket/folder", _REFUSED, _HELP)


def parse(arguments: list[str]) -> tuple[list[str], _options.Settings]:
    inputs, settings = _parser().read(arguments)
    for name in sorted(settings.keys() & _REFUSED.keys()):
        raise UsageError(f"a Spark job has no --{name}: {_REFUSED[name]}")
    if "-" in inputs or settings.get("output", "-") in ("-", ""):
        raise UsageError("a Spark job reads files, and needs -o FOLDER to write to")
    return inputs, settings


def main(arguments: list[str]) -> int:
    try:
        inputs, settings = parse(arguments)
        job = Job(inputs, settings)  # most mistakes show here, before Spark is started
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the drafts are removed
        with job, SparkSession.builder.appName("sayso corpus").getOrCreate() as spark:
            summary = job.run(spark)
    except FAULTS as error:
        return _flags.complain(error)
    if settings.get("quiet") != "true":
        print(summary, end="", file=sys.stderr)
    return 0
