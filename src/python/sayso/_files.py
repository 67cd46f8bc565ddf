"""The files that options name: telling when they change, and taking them to another machine."""
from __future__ import annotations

import os
import shutil
import tempfile
import time
import weakref
from collections.abc import Iterable

from . import _options

Contents = dict[str, bytes]  # by path
Stamps = list[tuple[int, ...]]

_SECOND_NS = 10**9
_TICK_NS = 20 * 10**6  # the kernel dates files by a coarse clock


def named_in(settings: _options.Settings) -> list[str]:
    return [path for name, value in settings.items() for path in _options.paths(name, value)]


def stamp(paths: Iterable[str]) -> Stamps | None:
    """Something that differs once a file has changed; None if one is missing."""
    try:
        return [(s.st_ctime_ns, s.st_mtime_ns, s.st_size, s.st_ino, s.st_dev)
                for s in map(os.stat, paths)]
    except OSError:
        return None


def is_settled(stamps: Stamps) -> bool:
    """Whether the files are old enough that another change would get another date."""
    now_ns = time.time_ns()
    return all(abs(now_ns - changed_ns) > (_TICK_NS if changed_ns % _SECOND_NS else 2 * _SECOND_NS)
               for changed_ns, *_ in stamps)


def read(settings: _options.Settings) -> Contents:
    """It leaves a missing file for the library to report, and a pipe for it to read."""
    contents = {}
    for path in named_in(settings):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            with open(path, "rb") as file:
                contents[path] = file.read()
    return contents


def _remove(folder: str, maker_pid: int) -> None:
    if os.getpid() == maker_pid:
        shutil.rmtree(folder, ignore_errors=True)


def _gather_packs(original: str, copies: dict[str, str], folder: str) -> str:
    """A folder in which the copies of another's files have their own names again."""
    names = {os.path.basename(path): copy for path, copy in copies.items()
             if path == os.path.join(original, os.path.basename(path))}
    if not names:
        return original
    gathered = os.path.join(folder, "packs")
    os.mkdir(gathered)
    for name, copy in names.items():
        shutil.copyfile(copy, os.path.join(gathered, name))
    return gathered


class Copies:
    """Contents as files in a temporary folder, and the settings with those in place of their own.

    They go when this object does. A forked child leaves them to its parent.
    """

    def __init__(self, settings: _options.Settings, contents: Contents) -> None:
        self.settings = settings
        if not contents:
            return
        folder = tempfile.mkdtemp(prefix="sayso-")
        weakref.finalize(self, _remove, folder, os.getpid())
        copies = {}
        for i, (path, data) in enumerate(contents.items()):
            # A file's name tells its format.
            copies[path] = os.path.join(folder, f"{i}-{os.path.basename(path)}")
            with open(copies[path], "wb") as file:
                file.write(data)
        self.settings = {
            name: ",".join(copies.get(path, path) for path in _options.paths(name, value)) or value
            for name, value in settings.items() if name != "packs"}
        if "packs" in settings:
            self.settings["packs"] = _gather_packs(settings["packs"], copies, folder)
