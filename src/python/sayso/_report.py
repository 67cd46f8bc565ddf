"""Comparing systems on a test set, with groups and confidence intervals."""
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from . import _evaluation, _html, _options, _score


@dataclass(frozen=True, slots=True, repr=False)
class Figures:
    """Rates in percent, and counts. Those that `metrics` did not call for are None."""

    wer: float | None
    cer: float | None
    ser: float | None
    mer: float | None
    wil: float | None
    bleu: float | None
    chrf: float | None
    utterances: int
    wrong_utterances: int | None
    words: int | None
    word_errors: int | None
    hits: int | None
    substitutions: int | None
    deletions: int | None
    insertions: int | None
    chars: int | None
    char_errors: int | None
    entities: float | None
    recall: float | None
    precision: float | None
    punctuation: float | None
    case: float | None
    cpwer: float | None
    tcpwer: float | None

    def __repr__(self) -> str:
        name = f"{self.name!r} " if isinstance(self, System) else ""
        rates = "".join(f"{metric}={rate:.2f} "
                        for metric in (*_score.METRICS, "cpwer", "tcpwer")
                        if (rate := getattr(self, metric)) is not None)
        return f"<{type(self).__name__} {name}{rates}utterances={self.utterances}>"


class Interval(NamedTuple):
    """A 95% interval. `p` tests the difference from the first system, which itself has none."""

    low: float
    high: float
    p: float | None


class ClassErrors(NamedTuple):
    """The reference's words in one class, such as money, and the errors among them."""

    words: int
    word_errors: int


@dataclass(frozen=True, slots=True, repr=False)
class System(Figures):
    """One system's figures, and their breakdowns."""

    name: str
    missing: int
    extra: int
    paired_by: str  # "position", "time", or the names of fields
    intervals: dict[str, Interval]  # by metric
    groups: dict[str, Figures]
    classes: dict[str, ClassErrors]
    confusions: dict[tuple[str, str], int]  # by the reference's word and the hypothesis's
    unfolded: Figures | None


@dataclass(frozen=True, slots=True)
class Report:
    """`str()` of it is the command's table. A notebook shows that, or the page `html`."""

    systems: tuple[System, ...]
    signature: str = field(repr=False)
    table: str = field(repr=False)
    html: str | None = field(repr=False)

    def __str__(self) -> str:
        return self.table

    def _repr_html_(self) -> str:
        return _html.page(self.html) if self.html else _html.preformatted(self.table)


def _figures(found: dict[str, Any]) -> list[Any]:
    return [found.get(f.name) for f in fields(Figures)]


def _system(found: dict[str, Any]) -> System:
    return System(*_figures(found), **{
        "name": found["name"], "missing": found["missing"], "extra": found["extra"],
        "paired_by": found["paired_by"],
        "intervals": {metric: Interval(i["low"], i["high"], i.get("p"))
                      for metric, i in found.get("intervals", {}).items()},
        "groups": {g["name"]: Figures(*_figures(g)) for g in found["groups"]},
        "classes": {c["name"]: ClassErrors(c["words"], c["word_errors"]) for c in found["classes"]},
        "confusions": {(c["reference"], c["hypothesis"]): c["count"] for c in found["confusions"]},
        "unfolded": Figures(*_figures(found["unfolded"])) if "unfolded" in found else None})


_ALLOWED = _options.used_by("score") - _score.OF_OUTPUT


@_options.documented(_ALLOWED)
def evaluate(references: os.PathLike[str] | Iterable[str | Iterable[str]],
             *systems: _evaluation.Texts, groups: Iterable[object] | None = None,
             html: bool = False, **options: _options.OptionValue) -> Report:
    """Scores one or more systems on a test set, as `sayso score` does.

    Each side is a list of texts, or a `pathlib.Path` of a file or folder in any of the command's
    formats. A lone file holds both sides. `groups` has a label for each utterance of a list, such
    as its speaker. With `html=True` the report has the command's page, too.
    """
    if any(isinstance(side, str) for side in (references, *systems)):
        raise TypeError("evaluate takes a list of texts, or a file as a pathlib.Path, not a str")
    if not isinstance(html, bool):
        raise TypeError("html takes True or False; the page is then the report's `html`")
    evaluation = _evaluation.load(_options.settle("evaluate", _ALLOWED, options),
                                  (references, *systems), holds_both=not systems, groups=groups)
    page = _evaluation.report(evaluation, "html") if html else None
    found = json.loads(_evaluation.report(evaluation, "json"))
    return Report(tuple(map(_system, found["systems"])), found["signature"],
                  _evaluation.report(evaluation, "table"), page)
