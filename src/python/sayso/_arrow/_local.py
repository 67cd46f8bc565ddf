"""A corpus job over Parquet on one machine. One sieve sees every row, in order."""
from __future__ import annotations

import errno
import os
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace

from .. import _native, _options
from .._errors import Error, FileError, UsageError
from .._parquet_job import has_parquet_name
from .._progress import Progress
from . import _lines, _parquet, _pieces
from ._pieces import Piece
from ._storage import Place, Writer
from ._tally import Tally

_REFUSED = ("check", "dry-run", "inventory", "json", "report", "resume", "stream", "text",
            "turns")
_REJECTS_END = ".rejects"


@contextmanager
def _whole(path: str, mode: int, is_needed: Callable[[], bool] = lambda: True) -> Iterator[Place]:
    """A draft that takes the path's place at the end. If it is not needed, neither is left."""
    target = os.path.realpath(path)
    exists = os.path.exists(target)
    if exists and not os.path.isfile(target):  # such as /dev/null
        yield Place.of(target)
        return
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = os.path.join(os.path.dirname(target), f".sayso-{uuid.uuid4().hex}.part")
    mode &= os.stat(target).st_mode if exists else 0o666
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None
    try:
        yield Place.of(draft)
        if is_needed():
            os.fsync(descriptor)
            os.replace(draft, target)
        elif exists:
            os.unlink(path)
    finally:
        os.close(descriptor)
        with suppress(FileNotFoundError):
            os.unlink(draft)


def _has_text_name(path: str) -> bool:
    name = os.path.basename(path)
    return "." in name and _native.sieve_knows_name(name)


class Job:
    """Making one checks the settings, the inputs and the outputs."""

    def __init__(self, steps: str, paths: Sequence[str], settings: _options.Settings) -> None:
        self._settings = settings = dict(settings)
        for name in _REFUSED:
            if settings.get(name, "false") != "false":
                raise UsageError(f"a job over Parquet has no --{name}")
        self._output, self._rejects = settings.pop("output", "-"), settings.pop("rejects", None)
        if {"-", ""} & {self._output, self._rejects, *paths}:
            raise UsageError("a job over Parquet reads files, and needs -o with a file or a folder")
        file_format = settings.pop("format", None)
        self._sieve = _native.new_sieve(steps, _options.to_native(settings))
        _native.sieve_drop_duplicates(self._sieve)

        self._folders = [path for path in paths if os.path.isdir(path)]
        self._mirrors = os.path.isdir(self._output) or self._output.endswith("/") or (
            bool(self._folders) and not os.path.exists(self._output)
            and not has_parquet_name(self._output) and not _has_text_name(self._output))
        self._files, self._n_ignored = _pieces.list_files(paths, file_format, self._output)
        if not self._mirrors:
            self._check_joining()
        targets = list(map(self._target, self._files)) if self._mirrors else [self._output]
        self._mode = self._check_files(self._files, [
            *targets, *filter(None, [self._rejects]),
            *(target + _REJECTS_END for target in targets if self._mirrors or not self._rejects)])
        for file in self._files:  # a bad one fails the job before the work begins
            if file.is_parquet:
                _parquet.find_cuts(file, settings, file.size_bytes)

        self._tally = Tally()
        self._n_done = self._n_done_bytes = 0
        self._n_bytes = sum(file.size_bytes for file in self._files)

    def _check_joining(self) -> None:
        for file in self._files:
            if not file.is_parquet:
                raise UsageError(f"{file.file.name} is not Parquet, so it cannot share an output "
                                 "with Parquet; give -o a folder")
        if os.path.exists(self._output) and not os.path.isfile(self._output) and not self._rejects:
            raise UsageError(f"the rejects cannot lie beside {self._output}; give --rejects")
        if _has_text_name(self._output) or os.path.splitext(self._output)[1] in Writer.ENDS:
            raise UsageError(f"{self._output} would hold Parquet: formats are not converted")

    def _check_files(self, files: list[Piece], outputs: list[str]) -> int:
        return _pieces.check_files(self._sieve, files, self._folders, outputs)

    def _target(self, file: Piece) -> str:
        return os.path.join(self._output, file.target)

    def _totals(self) -> Progress:
        tally = self._tally
        return Progress(self._n_done_bytes, self._n_bytes, len(self._files), self._n_done, 0,
                        tally.n_rows, tally.n_rows - tally.n_rejects, tally.n_changed,
                        tally.n_rejects)

    def _write(self, files: list[Piece], target: str, asked_rejects: Writer) -> Iterator[None]:
        """Writes one output and its rejects, and pauses after each batch of rows."""
        mode = self._check_files(files, [target])
        n_earlier = self._tally.n_rejects
        with ExitStack() as stack:
            draft = stack.enter_context(_whole(target, mode))
            beside = None
            if self._mirrors or not self._rejects:
                beside = stack.enter_context(_whole(target + _REJECTS_END, mode,
                                                    lambda: self._tally.n_rejects > n_earlier))
            own_rejects = stack.enter_context(Writer(beside, ""))
            table = stack.enter_context(_parquet.Output(draft))
            for file in files:
                harvests = (_parquet.sift(self._sieve, file, None, table, self._settings)
                            if file.is_parquet else _lines.sift(self._sieve, file, None, draft))
                for harvest in harvests:
                    self._tally.add_harvest(file.file.name, harvest)
                    if harvest[0]:
                        own_rejects.write(harvest[0])
                        asked_rejects.write(harvest[0])
                    yield
                self._n_done += 1
                self._n_done_bytes += file.size_bytes

    def _write_all(self) -> Generator[None, None, None]:
        if self._mirrors:
            os.makedirs(self._output, self._check_files([], [self._output]), exist_ok=True)
        with ExitStack() as stack:
            name = self._rejects or ""
            draft = stack.enter_context(_whole(name, self._mode)) if name else None
            rejects = stack.enter_context(Writer(draft, name))
            rejects.write(b"")
            if not self._mirrors:
                yield from self._write(self._files, self._output, rejects)
                return
            for file in self._files:
                os.makedirs(os.path.dirname(self._target(file)), exist_ok=True)
                yield from self._write([file], self._target(file), rejects)

    def run(self, progress: Callable[[Progress], object] | None) -> Progress:
        work = self._write_all()
        with closing(work):
            while _advance(work):
                if progress:
                    progress(self._totals())
        rejects = self._rejects or (f"files named *{_REJECTS_END}, beside their outputs"
                                    if self._mirrors else self._output + _REJECTS_END)
        return replace(self._totals(),
                       summary=self._tally.summary(rejects, len(self._files), self._n_ignored))


def _advance(work: Iterator[None]) -> bool:
    try:
        return next(work, False) is None
    except Error:
        raise
    except OSError as error:
        raise FileError(str(error)) from None
