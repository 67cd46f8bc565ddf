"""Files and folders on any file system that Arrow reaches, and outputs that appear only whole."""
from __future__ import annotations

import bz2
import lzma
import os
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

from .._errors import FileError, UsageError

# The levels are the command's: a higher one would take longer than the steps.
_CODECS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": pa.Codec("gzip", 4).compress, ".zst": pa.Codec("zstd", 3).compress,
    ".zstd": pa.Codec("zstd", 3).compress, ".xz": lambda data: lzma.compress(data, preset=3),
    ".bz2": bz2.compress}
_DRAFTS = "_temporary"  # Spark's own name for them, which its readers pass over


@dataclass(frozen=True)
class Place:
    name: str  # as the user would write it
    system: fs.FileSystem
    path: str
    mode: int = 0o777  # the most that a local file made here may allow

    @staticmethod
    def of(name: str) -> Place:
        if not re.match(r"\w+://", name):
            return Place(name, fs.LocalFileSystem(), os.path.abspath(name))
        uri = quote(re.sub(r"^s3[an]:", "s3:", name), safe=":/?&=@%")
        # The name goes into messages and rejects, and these two parts may be secrets.
        name = re.sub(r"(?<=://)[^/@]*:[^/@]*@|\?.*", "", name)
        try:
            system, path = fs.FileSystem.from_uri(uri)
        except (OSError, pa.ArrowException) as error:
            raise FileError(f"cannot reach {name}: {str(error).replace(uri, name)}") from None
        return Place(name, system, path.rstrip("/"))

    def __truediv__(self, part: str) -> Place:
        return replace(self, name=posixpath.join(self.name, part),
                       path=posixpath.join(self.path, part))

    def with_suffix(self, suffix: str) -> Place:
        return replace(self, name=self.name.rstrip("/") + suffix, path=self.path + suffix)

    @property
    def is_local(self) -> bool:
        return isinstance(self.system, fs.LocalFileSystem)

    def info(self) -> fs.FileInfo:
        return self.system.get_file_info(self.path)

    def exists(self) -> bool:
        return bool(self.info().type != fs.FileType.NotFound)

    def entries(self, recursive: bool = False) -> list[fs.FileInfo]:
        return list(self.system.get_file_info(fs.FileSelector(self.path, recursive=recursive)))

    def open(self) -> pa.NativeFile:
        return self.system.open_input_file(self.path)

    def create(self) -> pa.NativeFile:
        if self.is_local and self.mode != 0o777:
            os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT, self.mode & 0o666))
        return self.system.open_output_stream(self.path, compression=None)


class Writer:
    """Writes a draft as a file of this name holds it. The draft is made by the first write."""

    ENDS = _CODECS.keys()

    def __init__(self, draft: Place | None, name: str) -> None:
        self._draft = draft
        self._codec = _CODECS.get(posixpath.splitext(name)[1].lower())
        self._file: pa.NativeFile | None = None

    def write(self, data: bytes) -> None:
        if not self._draft:
            return
        if self._file is None:
            self._file = self._draft.create()
        # Archives may follow one another in a file. Arrow's streams would take no level.
        self._file.write(self._codec(data) if self._codec else data)

    def __enter__(self) -> Writer:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._file is not None:
            self._file.close()


class Folder:
    """A folder of outputs. Tasks write drafts in it, which get their names when all are whole."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.is_new = not place.exists()
        if not self.is_new and place.info().type != fs.FileType.Directory:
            raise UsageError(f"{place.name} is a file, and the output of a Spark job is a folder")
        if not self.is_new and (entries := place.entries()):
            raise UsageError(f"{place.name} is not empty: it holds {entries[0].base_name}")

    def __enter__(self) -> None:
        self.place.system.create_dir((self.place / _DRAFTS).path)

    def draft(self, attempt: str) -> Place:
        return self.place / _DRAFTS / attempt

    def publish(self, attempt: str, name: str) -> None:
        draft, target = self.draft(attempt), self.place / name
        if not draft.exists() and target.exists():  # the task is being tried again
            return
        target.system.create_dir(posixpath.dirname(target.path))
        target.system.move(draft.path, target.path)

    def __exit__(self, *exception: object) -> None:
        """Removes the drafts, and a folder that was made for nothing."""
        if (self.place / _DRAFTS).exists():
            self.place.system.delete_dir((self.place / _DRAFTS).path)
        if self.is_new and self.place.exists() and not self.place.entries():
            self.place.system.delete_dir(self.place.path)
