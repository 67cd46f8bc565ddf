"""The driver's side of a corpus job. It holds a little for each piece, and sees no row."""
from __future__ import annotations

import os
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import pyarrow as pa
from pyspark.sql import SparkSession

from .. import _files, _native, _options
from .._arrow import _lines, _pieces
from .._arrow._pieces import Cut, Piece
from .._arrow._storage import Folder, Place
from .._arrow._tally import Tally
from .._errors import FileError, UsageError
from . import _duplicates
from ._tasks import Outcome, Work, receiving_faults, sending_faults

T = TypeVar("T")
R = TypeVar("R")

_ERRANDS_PER_TASK = 100  # each is a few requests to the storage
_PIECES_PER_SHUFFLE_PARTITION = 4


def _folder(name: str) -> Folder:
    place = Place.of(name)
    own_name = place.name.rpartition("/")[2]
    if "." in own_name and _native.sieve_knows_name(own_name) and not place.exists():
        raise UsageError(f"{place.name} would be a folder of files; if that is meant, end it in /")
    return Folder(place)


def _piece_bytes(spark: SparkSession) -> int:
    """Spark has checked the setting, which is such as "128MB" or "134217728b"."""
    size = str(spark.conf.get("spark.sql.files.maxPartitionBytes")).lower()
    digits, unit = re.findall(r"(\d+)\s*([kmgtp]?)", size)[0]
    return max(1, int(digits) << 10 * ["", *"kmgtp"].index(unit))


def _spread(spark: SparkSession, items: list[T], per_task: int,
            run: Callable[[Iterable[T]], Iterable[R]]) -> list[R]:
    """What `run` gives for each item, in their order."""
    if not items:
        return []
    context = spark.sparkContext
    n_tasks = min(len(items), max(context.defaultParallelism, len(items) // per_task))
    results: list[R] = context.parallelize(items, n_tasks).mapPartitions(run).collect()
    return results


def _cut(spark: SparkSession, work: Work, files: list[Piece]) -> list[Piece]:
    """Looks at the start of every file, so that a bad one fails the job before the work begins."""
    piece_bytes = _piece_bytes(spark)

    def inspect(some: Iterable[Piece]) -> Iterator[list[Cut] | None]:
        with work.sieve() as sieve:
            for file in some:
                with sending_faults(file.file):
                    yield work.inspect(sieve, file, piece_bytes)

    def count(stretches: Iterable[tuple[Piece, int]]) -> Iterator[tuple[int, int]]:
        for file, start in stretches:
            with sending_faults(file.file):
                yield _lines.count(file.file, start, min(start + piece_bytes, file.size_bytes))

    inspected = list(zip(files, _spread(spark, files, _ERRANDS_PER_TASK, inspect)))
    counts = iter(_spread(spark, [(file, start) for file, cuts in inspected if cuts is None
                                  for start in range(0, file.size_bytes, piece_bytes)], 4, count))
    pieces = []
    for file, cuts in inspected:
        if cuts is None:
            own_counts = islice(counts, len(range(0, file.size_bytes, piece_bytes)))
            cuts = list(_lines.find_cuts(own_counts, file.size_bytes))
        pieces += _pieces.cut(file, cuts)
    return pieces


def _write(spark: SparkSession, work: Work, pieces: list[Piece]) -> list[Outcome]:
    def write(some: Iterable[Piece]) -> Iterator[Outcome]:
        for piece in some:
            with sending_faults(piece.file):
                yield work.write(piece, None)

    return _spread(spark, pieces, 1, write)


def _write_firsts(spark: SparkSession, work: Work, pieces: list[Piece]) -> list[Outcome]:
    """Runs each piece twice, which costs less than moving its rows and needs no room for them."""
    shared = spark.sparkContext.broadcast(pieces)

    def first_line_of(number: int) -> int:
        return int(shared.value[number].line)

    def keys_of(number: int) -> Iterator[bytes]:
        with sending_faults(shared.value[number].file):
            yield from (keys for _, keys, *_ in work.sift(shared.value[number]))

    def write(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number, firsts in _duplicates.by_piece(batches, first_line_of):
            with sending_faults(shared.value[number].file):
                outcome = work.write(shared.value[number], firsts)
            yield pa.record_batch([[number], [pickle.dumps(outcome)]], ["number", "outcome"])

    if spark.conf.get("spark.sql.shuffle.partitions", None) is None:
        spark.conf.set("spark.sql.shuffle.partitions", max(
            spark.sparkContext.defaultParallelism, len(pieces) // _PIECES_PER_SHUFFLE_PARTITION))
    firsts = _duplicates.find_firsts(spark, len(pieces), keys_of, first_line_of)
    written = firsts.mapInArrow(write, "number long, outcome binary").collect()
    return [pickle.loads(row.outcome) for row in sorted(written)]


def _publish(spark: SparkSession, work: Work, outcomes: list[Outcome]) -> None:
    def publish(some: Iterable[Outcome]) -> list[None]:
        for outcome in some:
            with sending_faults(work.output.place):
                work.publish(outcome)
        return []

    _spread(spark, outcomes, _ERRANDS_PER_TASK, publish)
    (work.output.place / "_SUCCESS").create().close()


class Job:
    """Making one checks the settings, the inputs and the outputs, and needs no Spark.

    Run it inside `with`, whose end removes the drafts. Stop Spark first, or a task may add one.
    """

    def __init__(self, inputs: list[str], settings: _options.Settings) -> None:
        settings = dict(settings)
        steps = settings.pop("steps", "")
        file_format = settings.get("format")
        if file_format == "parquet":
            del settings["format"]
        output = _folder(settings.pop("output"))
        rejects = (_folder(settings.pop("rejects")) if "rejects" in settings
                   else Folder(output.place.with_suffix(".rejects")))
        if rejects.place.path == output.place.path and rejects.place.system == output.place.system:
            raise UsageError("the rejects need a folder of their own")
        sieve = _native.new_sieve(steps, _options.to_native(settings))
        self._work = Work(steps, settings, _files.read(settings), output, rejects)
        for path in sorted(set(_files.named_in(settings)) - set(self._work.contents)):
            raise FileError(f"cannot send {path} to the executors: it is not a regular file")
        self._files, self._n_ignored = _pieces.list_files(inputs, file_format)
        _pieces.check_targets(self._files, output.place)
        for folder in output, rejects:
            if folder.place.is_local:
                folder.place = replace(folder.place, mode=_pieces.check_files(
                    sieve, self._files, filter(os.path.isdir, inputs), [folder.place.path]))

    def __enter__(self) -> Job:
        with ExitStack() as stack:
            stack.enter_context(self._work.output)
            stack.enter_context(self._work.rejects)
            self._folders = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._folders.close()

    def run(self, spark: SparkSession) -> str:
        """Gives the summary."""
        work = self._work
        with receiving_faults():
            pieces = _cut(spark, work, self._files)
            _pieces.check_targets(pieces, work.output.place)
            dedupes = work.settings.get("dedupe") == "true" or "dedupe-key" in work.settings
            outcomes = (_write_firsts if dedupes else _write)(spark, work, pieces)
            _publish(spark, work, outcomes)
        total = Tally()
        for outcome in outcomes:
            total.add(outcome.tally)
        return total.summary(work.rejects.place.name, len(self._files), self._n_ignored)
