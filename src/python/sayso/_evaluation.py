"""A test set in the library, read from files or copied from lists."""
from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from . import _native, _options, _score, _texts
from ._errors import UsageError
from ._worker import wait_for

Texts = os.PathLike[str] | Iterable[str]


def _read(settings: _options.Settings, sides: Sequence[os.PathLike[str]],
          holds_both: bool) -> _native.Evaluation:
    evaluation = _native.new_evaluation(_options.to_native(settings))
    first, *others = map(os.fsencode, sides)
    wait_for(lambda: _native.evaluation_read(evaluation, first, tuple(others), holds_both))
    return evaluation


def _copy(settings: _options.Settings, sides: Sequence[Iterable[str | Iterable[str]]],
          groups: Iterable[object] | None) -> _native.Evaluation:
    for name in sorted(_score.OF_FILES & set(settings)):
        raise UsageError(f"{_options.TABLE[name].keyword} is for files, and these texts are lists")
    columns = [(side,) if isinstance(side, str) else _texts.as_tuple(side) for side in sides]
    labels = None if groups is None else [str(g) for g in _texts.as_tuple(groups, "the groups")]
    lengths = [len(column) for column in (*columns, *([] if labels is None else [labels]))]
    if len(set(lengths)) > 1 or not lengths[0]:
        raise UsageError(f"the lists must be of one length, and not empty; they have {lengths}")
    evaluation = _native.new_evaluation(_options.to_native(
        {**settings, **({"by": "group"} if labels else {})}))
    replaces = settings.get("invalid") == "replace"
    for i, (reference, *others) in enumerate(zip(*columns)):
        _native.evaluation_add(
            evaluation, i, str(i), labels[i] if labels else None,
            tuple(_texts.mend(text, replaces, i) for text in _score.references_of(reference, i)),
            tuple(_texts.mend(text, replaces, i) for text in others))
    return evaluation


def load(settings: _options.Settings,
         sides: Sequence[os.PathLike[str] | Iterable[str | Iterable[str]]], *,
         holds_both: bool = False, groups: Iterable[object] | None = None) -> _native.Evaluation:
    """The first side is the reference. `holds_both` says that a lone file has a hypothesis too."""
    paths = [side for side in sides if isinstance(side, os.PathLike)]
    lists = [side for side in sides if not isinstance(side, os.PathLike)]
    if paths and lists:
        raise TypeError("give every side as a pathlib.Path, or every side as texts")
    if paths and groups is not None:
        raise UsageError("groups is for lists; with files, name the field with `by`")
    return _read(settings, paths, holds_both) if paths else _copy(settings, lists, groups)


def report(evaluation: _native.Evaluation, kind: str) -> str:
    return wait_for(lambda: _native.evaluation_report(evaluation, kind),
                    cancel=lambda: _native.evaluation_cancel(evaluation))
