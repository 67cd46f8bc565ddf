"""Scoring texts that are in memory."""
from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from operator import length_hint
from typing import NamedTuple

from . import _html, _native, _options, _texts
from ._cache import Cache
from ._errors import UsageError, at_index
from ._worker import wait_for

_USUAL_METRICS = ("wer", "cer", "ser", "mer", "wil", "bleu", "chrf")
METRICS = (*_USUAL_METRICS, "entities", "recall", "precision", "punctuation", "case")
References = str | Iterable[str | Iterable[str]]
_Rows = tuple[tuple[str, ...], ...]  # each is its references, and then its hypothesis

_MOST_SHOWN = 50
_LONG_CHARS = 20_000  # a shorter utterance is scored before anyone could press Ctrl-C
_EQUIVALENCES = ("accents", "spellings", "contractions", "fillers", "readings", "compounds",
                 "acronyms", "tags", "spacing", "scripts", "equivalents")
_FIRST_FORGIVEN = 43  # SAYSO_COUNT_FORGIVEN


class Edit(NamedTuple):
    """A step of an alignment, between normalized words. `kind` is "C", "S", "D" or "I"."""

    kind: str
    reference: str
    hypothesis: str
    class_name: str


@dataclass(frozen=True, slots=True)
class Alignment:
    """One utterance: its texts, how their words pair up, and its own score."""

    references: tuple[str, ...]
    hypothesis: str
    edits: tuple[Edit, ...]
    score: Score

    def __repr__(self) -> str:
        words = " ".join(e.reference if e.kind == "C" else f"[{e.reference} -> {e.hypothesis}]"
                         for e in self.edits)
        return f"<Alignment {words!r}>"

    def _repr_html_(self) -> str:
        return f"<p>{_html.edits(self.edits)}</p>"


class _Count:
    """A field of a score, at its place in sayso.h's SAYSO_COUNT_*."""

    def __init__(self, place: int) -> None:
        self._place = place

    def __get__(self, score: Score, owner: object = None) -> int:
        return score.counts[self._place]


class _Rate:
    """A metric of a score, by the name of its field."""

    def __set_name__(self, owner: object, name: str) -> None:
        self._name = name

    def __get__(self, score: Score, owner: object = None) -> float:
        if self._name not in score.metrics:
            raise AttributeError(f"this score has no {self._name}; ask for it with "
                                 f"metrics={self._name!r}")
        return _native.metric(score.counts, self._name)


class Score:
    """Counts, and the rates that follow from them, in percent.

    Scores add: `a + b` and `sum(scores)` are the score of all the utterances together. Where only
    numbers can travel, sum `counts` place by place, and call `Score(counts, signature, metrics)`.
    """

    __slots__ = ("counts", "signature", "metrics", "_rows", "_packed", "_alignments")

    wer = _Rate()
    cer = _Rate()
    ser = _Rate()
    mer = _Rate()
    wil = _Rate()
    bleu = _Rate()
    chrf = _Rate()
    entities = _Rate()
    recall = _Rate()
    precision = _Rate()
    punctuation = _Rate()
    case = _Rate()
    utterances = _Count(0)
    wrong_utterances = _Count(1)
    words = _Count(2)
    word_errors = _Count(3)
    hits = _Count(4)
    substitutions = _Count(5)
    deletions = _Count(6)
    insertions = _Count(7)
    chars = _Count(8)
    char_errors = _Count(9)

    def __init__(self, counts: Iterable[int], signature: str,
                 metrics: Iterable[str] = ("wer", "cer")) -> None:
        self.counts = tuple(map(int, counts))
        self.signature = signature
        self.metrics = tuple(metrics)
        if len(self.counts) != _native.SAYSO_N_COUNTS or min(self.counts) < 0:
            raise UsageError(f"a score has {_native.SAYSO_N_COUNTS} counts, none of them negative")
        self._rows: _Rows = ()
        self._packed = b""  # see write_alignment() in score.c
        self._alignments: tuple[Alignment, ...] | None = None

    def _align(self) -> Iterator[Alignment]:
        start = 0
        for row in self._rows:
            end = self._packed.index(b"\n\n", start)
            head, *lines = self._packed[start:end].decode().split("\n")
            start = end + 2
            counts = [*map(int, head.split("\t")), *[0] * _native.SAYSO_N_COUNTS]
            yield Alignment(row[:-1], row[-1], tuple(Edit(*line.split("\t")) for line in lines),
                            Score(counts[:_native.SAYSO_N_COUNTS], self.signature, self.metrics))

    @property
    def forgiven(self) -> dict[str, int]:
        """For each equivalence that made a difference, the word errors that it saved."""
        return {name: n for name, n in zip(_EQUIVALENCES, self.counts[_FIRST_FORGIVEN:]) if n}

    @property
    def alignments(self) -> tuple[Alignment, ...]:
        """One for each utterance. A sum has none, nor has a score made with alignments=False."""
        if self._alignments is None:
            self._alignments = tuple(self._align())
        return self._alignments

    def __add__(self, other: Score) -> Score:
        if not isinstance(other, Score):
            return NotImplemented
        if (self.signature, self.metrics) != (other.signature, other.metrics):
            raise UsageError("scores add only if they were made alike, unlike " + " and ".join(
                f"{score.signature} ({','.join(score.metrics)})" for score in (self, other)))
        return Score(map(int.__add__, self.counts, other.counts), self.signature, self.metrics)

    def __radd__(self, other: int) -> Score:
        if other != 0:
            return NotImplemented
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Score) and ((self.counts, self.signature, self.metrics)
                                             == (other.counts, other.signature, other.metrics))

    def __hash__(self) -> int:
        return hash(self.counts)

    def _figures(self) -> dict[str, str]:
        figures = {name: f"{getattr(self, name):.2f}" for name in self.metrics}
        aligns = not {"bleu", "chrf", "punctuation", "case"}.issuperset(self.metrics)
        for name in ("words", "substitutions", "deletions", "insertions") * aligns:
            figures[name] = str(getattr(self, name))
        return {**figures, "utterances": str(self.utterances)}

    def __repr__(self) -> str:
        return f"<Score {' '.join(f'{name}={value}' for name, value in self._figures().items())}>"

    def _repr_html_(self) -> str:
        figures = self._figures()
        wrong = list(islice(((i, a) for i, a in enumerate(self._align()) if a.score.word_errors),
                            _MOST_SHOWN))
        n_more = self.wrong_utterances - len(wrong) if wrong else 0
        return (_html.table([name.upper() if name in _USUAL_METRICS else name for name in figures],
                            [figures.values()])
                + _html.alignments((i, a.edits) for i, a in wrong)
                + _html.note(f"{n_more} more with errors" if n_more else "")
                + _html.note(self.signature))


def edit_kinds(found: Score) -> list[str]:
    """For each utterance the kinds of its edits, such as "CCS", without the cost of its Edits."""
    return ["".join(line[0] for line in utterance.split("\n")[1:])
            for utterance in found._packed.decode().split("\n\n")[:-1]]


class Scorers:
    """Scorers that are all alike. A thread borrows one, and another is made if none is free."""

    def __init__(self, settings: _options.Settings) -> None:
        self._options = _options.to_native(settings)
        first, self.signature = _native.new_scorer(self._options)
        self._free = [first]
        self.replaces = settings.get("invalid") == "replace"
        asked = settings.get("metrics", _options.TABLE["metrics"].fallback or "").split(",")
        asked += _USUAL_METRICS * ("all" in asked) + ("recall", "precision") * ("terms" in settings)
        self.metrics = tuple(name for name in METRICS if name in asked)

    @contextmanager
    def borrow(self) -> Iterator[_native.Scorer]:
        try:
            scorer = self._free.pop()
        except IndexError:
            scorer, _ = _native.new_scorer(self._options)
        try:
            yield scorer
        finally:
            self._free.append(scorer)

    def compare(self, rows: _Rows, aligns: bool) -> tuple[list[int], bytes]:
        if max(map(length_hint, chain.from_iterable(rows)), default=0) < _LONG_CHARS:
            with self.borrow() as scorer:
                return _native.compare(scorer, rows, aligns)
        own, _ = _native.new_scorer(self._options)  # once cancelled, it is of no more use
        return wait_for(lambda: _native.compare(own, rows, aligns),
                        cancel=lambda: _native.scorer_cancel(own))


# The options of `sayso score` that are about files and reports, not about comparing two texts.
OF_FILES = {"references", "format", "hyp-format", "field", "hyp-field", "encoding", "delimiter",
            "header", "quoting", "collar", "by", "pair-by"}
OF_REPORTS = {"bootstrap", "seed", "confusions", "alignments"}
OF_OUTPUT = {"output", "json", "utterances", "html"}

scorers = Cache("score", _options.used_by("score") - OF_FILES - OF_REPORTS - OF_OUTPUT, Scorers)


def references_of(item: str | Iterable[str], index: int) -> tuple[str, ...]:
    """One utterance's references."""
    if isinstance(item, str):
        return (item,)
    references = _texts.as_tuple(item, f"item {index}: a reference")
    if not references:
        raise at_index(UsageError, "there is no reference", index)
    return references


def _pair(references: References, hypotheses: str | Iterable[str]) -> _Rows:
    if isinstance(hypotheses, str):
        return ((*references_of(references, 0), hypotheses),)  # type: ignore[arg-type]
    left = (references,) if isinstance(references, str) else (
        _texts.as_tuple(references, "the references"))
    right = _texts.as_tuple(hypotheses, "the hypotheses")
    if len(left) != len(right):
        raise UsageError(f"there are references for {len(left)} utterances, and hypotheses for "
                         f"{len(right)}")
    return tuple((a, b) if isinstance(a, str) else (*references_of(a, i), b)
                 for i, (a, b) in enumerate(zip(left, right)))


@_options.documented(scorers.allowed)
def score(references: References, hypotheses: str | Iterable[str], *, alignments: bool = True,
          **options: _options.OptionValue) -> Score:
    """Scores one hypothesis, or a list of them, as `sayso score` does.

    An utterance's reference is a str, or a list of them if it has several. With
    `alignments=False` the score keeps only its counts. For files, several systems or confidence
    intervals, see `evaluate`.
    """
    alike = scorers.get(options)
    rows = _pair(references, hypotheses)
    try:
        counts, packed = alike.compare(rows, alignments)
    except UnicodeEncodeError:
        rows = tuple(tuple(_texts.mend(text, alike.replaces, i) for text in row)
                     for i, row in enumerate(rows))
        counts, packed = alike.compare(rows, alignments)
    result = Score(counts, alike.signature, alike.metrics)
    if alignments:
        result._rows, result._packed = rows, packed
    return result
