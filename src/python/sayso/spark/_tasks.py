"""What an executor does with one piece, and how its failure reaches the driver."""
from __future__ import annotations

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .. import _errors, _files, _native, _options
from .._arrow import _lines, _parquet
from .._arrow._pieces import Cut, Piece
from .._arrow._storage import Folder, Place, Writer
from .._arrow._tally import Tally
from .._errors import Error

FAULTS = (Error, OSError)  # of the input or the storage: for a user, these need no traceback
_FAULT_MARK = "sayso: "


@contextmanager
def sending_faults(place: Place) -> Iterator[None]:
    """Only the text of a task's exception reaches the driver, so that says all."""
    try:
        yield
    except Error as error:
        raise RuntimeError(_FAULT_MARK + json.dumps([type(error).__name__, str(error)])) from None
    except OSError as error:
        message = f"{place.name}: {error}"
        raise RuntimeError(_FAULT_MARK + json.dumps(["FileError", message])) from None


@contextmanager
def receiving_faults() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if found := re.search(rf'{_FAULT_MARK}(\["\w+Error", ".*"\])$', str(error), re.M):
            kind, message = json.loads(found[1])
            raise getattr(_errors, kind, Error)(message) from None
        raise


@dataclass(frozen=True)
class Outcome:
    """A piece that has been written."""

    target: str
    attempt: str  # names its drafts, since Spark may run one task twice at once
    tally: Tally


@dataclass(frozen=True)
class Work:
    """All that a task must know. The files that the settings name travel in `contents`."""

    steps: str
    settings: _options.Settings
    contents: _files.Contents
    output: Folder
    rejects: Folder

    @contextmanager
    def sieve(self) -> Iterator[_native.Sieve]:
        """The files stay for as long as it does, since a row may name another language."""
        copies = _files.Copies(self.settings, self.contents)
        yield _native.new_sieve(self.steps, _options.to_native(copies.settings))

    def inspect(self, sieve: _native.Sieve, file: Piece, piece_bytes: int) -> list[Cut] | None:
        """Where to cut a file, or None if its lines must be counted first."""
        if file.is_parquet:
            return _parquet.find_cuts(file, self.settings, piece_bytes)
        return None if _lines.can_be_cut(sieve, file) and file.size_bytes > piece_bytes else []

    def sift(self, piece: Piece, firsts: bytes | None = None,
             draft: Place | None = None) -> Iterator[_native.Harvest]:
        with self.sieve() as sieve:
            if piece.is_parquet and draft:
                with _parquet.Output(draft) as output:
                    yield from _parquet.sift(sieve, piece, firsts, output, self.settings)
            elif piece.is_parquet:
                yield from _parquet.sift(sieve, piece, firsts, None, self.settings)
            else:
                yield from _lines.sift(sieve, piece, firsts, draft)

    def write(self, piece: Piece, firsts: bytes | None) -> Outcome:
        """`firsts` is the lines that are no duplicates, as sorted int64."""
        attempt, tally = uuid.uuid4().hex, Tally()
        rows = self.output.draft(attempt)
        with Writer(self.rejects.draft(attempt), "") as writer:
            for harvest in self.sift(piece, firsts, rows):
                if harvest[0]:
                    writer.write(harvest[0])
                tally.add_harvest(piece.file.name, harvest)
        return Outcome(piece.target, attempt, tally)

    def publish(self, outcome: Outcome) -> None:
        if outcome.tally.reasons:
            self.rejects.publish(outcome.attempt, outcome.target + ".rejects")
        self.output.publish(outcome.attempt, outcome.target)
