"""A job's input files in order, and the pieces that they are cut into: one for each task."""
from __future__ import annotations

import os
import posixpath
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace

from pyarrow import fs

from .. import _native
from .._errors import FileError, UsageError
from .._parquet_job import has_parquet_name, starts_as_parquet
from ._storage import Place


@dataclass(frozen=True)
class Piece:
    """The rows of a file from `line` up to `end_line`. In Parquet, a line is a row."""

    file: Place
    size_bytes: int  # of the whole file
    is_parquet: bool
    target: str  # its output, within the folder
    start: int = 0  # the byte at which `line` starts; in Parquet, the row group
    line: int = 1
    end_line: int = sys.maxsize


Cut = tuple[int, int]  # the `start` and `line` of a piece


def _walk(folder: Place, output: str | None) -> tuple[list[tuple[str, int]], int]:
    """The names and sizes of its files in the command's order, and the number of other kinds."""
    found, n_ignored = [], 0
    # A folder of outputs may lie within it.
    outputs = output and os.path.relpath(os.path.realpath(output), os.path.realpath(folder.path))
    for entry in folder.entries(recursive=True):
        name = posixpath.relpath(entry.path, folder.path)
        if not entry.is_file or any(part.startswith(".") for part in name.split("/")):
            continue
        if outputs and name.startswith(f"{outputs}/"):
            continue
        is_data = not any(part.startswith("_") for part in name.split("/"))  # as Spark has it
        if is_data and (has_parquet_name(name) or _native.sieve_knows_name(name)):
            found.append((name, entry.size))
        elif entry.base_name != "_SUCCESS":
            n_ignored += 1
    if not found:
        raise FileError(f"{folder.name} has no file of a known format")
    return sorted(found, key=lambda file: file[0].split("/")), n_ignored


def list_files(operands: Iterable[str], file_format: str | None, output: str | None = None
               ) -> tuple[list[Piece], int]:
    """Each file as one piece, and the number of files that were passed over."""
    def whole(file: Place, size: int, target: str) -> Piece:
        is_parquet = file_format == "parquet" if file_format else (
            has_parquet_name(file.path) or file.is_local and starts_as_parquet(file.path))
        return Piece(file, size, is_parquet, target)

    places = [(place, place.info()) for place in map(Place.of, operands)]
    n_folders = sum(info.type == fs.FileType.Directory for _, info in places)
    files, n_ignored = [], 0
    for place, info in places:
        own_name = posixpath.basename(place.path)
        if info.is_file:
            files.append(whole(place, info.size, own_name))
        elif info.type == fs.FileType.Directory:
            found, n_others = _walk(place, output)
            within = own_name if n_folders > 1 else ""
            files += [whole(place / name, size, posixpath.join(within, name))
                      for name, size in found]
            n_ignored += n_others
        else:
            raise FileError(f"cannot read {place.name}: there is no such file or folder")
    return files, n_ignored


def check_files(sieve: _native.Sieve, files: Iterable[Piece], folders: Iterable[str],
                outputs: Iterable[str]) -> int:
    """Refuses local outputs that would harm a file. Gives the permissions that they may have."""
    inputs = set(folders)
    roots = tuple(os.path.join(os.path.abspath(folder), "") for folder in inputs)
    for path in (file.file.path for file in files if file.file.is_local):
        while path not in inputs:  # and the folders that it was found in
            inputs.add(path)
            if os.path.dirname(path).startswith(roots):
                path = os.path.dirname(path)
    return _native.sieve_check_files(sieve, list(map(os.fsencode, inputs)),
                                     list(map(os.fsencode, outputs)))


def check_targets(pieces: Iterable[Piece], output: Place) -> None:
    taken = set()
    for piece in pieces:
        if piece.target in taken:
            raise UsageError(f"two outputs would be written to {(output / piece.target).name}")
        taken.add(piece.target)


def cut(file: Piece, cuts: list[Cut]) -> list[Piece]:
    """The pieces of "a.jsonl" go to "a-00000.jsonl" and so on."""
    if not cuts:
        return [file]
    stem, extension = posixpath.splitext(file.target)
    n_digits = max(5, len(str(len(cuts))))
    end_lines = [line for _, line in cuts] + [file.end_line]
    return [replace(file, target=f"{stem}-{index:0{n_digits}}{extension}", start=start, line=line,
                    end_line=end_lines[index])
            for index, (start, line) in enumerate([(0, 1), *cuts])]
