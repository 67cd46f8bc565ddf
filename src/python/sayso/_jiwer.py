"""The functions of jiwer, for sayso.compat."""
from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from . import _score, _texts

_Sentences = str | Iterable[str]
_Transform = Callable[[Any], Sequence[Sequence[str]]]


def _jiwer_words(sentences: list[str]) -> list[list[str]]:
    """jiwer parts words at spaces and runs of white space, but not at a lone tab."""
    return [[word for word in re.sub(r"\s\s+", " ", s).strip().split(" ") if word]
            for s in sentences]


def _jiwer_characters(sentences: list[str]) -> list[str]:
    return [sentence.strip() for sentence in sentences]


def _sentences(side: _Sentences | None, what: str) -> list[str]:
    if side is None:
        raise ValueError(f"the {what} is missing")
    return [side] if isinstance(side, str) else [
        _texts.one(s, f"an item of the {what}") for s in _texts.as_tuple(side, f"the {what}")]


class _Numbering(dict[str, str]):
    """A word for each token, since a token may be or hold white space."""

    def __missing__(self, token: str) -> str:
        return self.setdefault(token, f"{len(self):x}")


def _error_rate(references: list[str], hypotheses: list[str],
                transforms: Sequence[_Transform | None], default: _Transform, metric: str) -> float:
    # Text whose only white space is single spaces has the same tokens here as in jiwer.
    if any(transforms) or not all(s.isprintable() and "  " not in s
                                  for side in (references, hypotheses) for s in side):
        word_for = _Numbering().__getitem__
        references, hypotheses = (
            [" ".join(map(word_for, tokens)) for tokens in _tokens(transform or default, side)]
            for transform, side in zip(transforms, (references, hypotheses)))
        metric = "wer"
    found = _score.score(references or [""], hypotheses or [""], alignments=False,
                         normalize="none", metrics=metric)
    if metric == "wer":
        return found.word_errors / max(found.words, 1)
    return found.char_errors / max(found.chars, 1)


def _tokens(transform: _Transform, sentences: list[str]) -> Sequence[Sequence[str]]:
    tokens = transform(sentences)
    if transform is not _jiwer_characters and any(isinstance(item, str) for item in tokens):
        raise ValueError("a transform must give a list of lists of strings")
    return tokens


def wer(reference: _Sentences | None = None, hypothesis: _Sentences | None = None,
        reference_transform: _Transform | None = None,
        hypothesis_transform: _Transform | None = None, *, truth: _Sentences | None = None,
        truth_transform: _Transform | None = None) -> float:
    """jiwer's word error rate: a fraction, of the texts as they are. `truth` is its old name."""
    return _error_rate(_sentences(truth if reference is None else reference, "reference"),
                       _sentences(hypothesis, "hypothesis"),
                       (reference_transform or truth_transform, hypothesis_transform),
                       _jiwer_words, "wer")


def cer(reference: _Sentences | None = None, hypothesis: _Sentences | None = None,
        reference_transform: _Transform | None = None,
        hypothesis_transform: _Transform | None = None, *, truth: _Sentences | None = None,
        truth_transform: _Transform | None = None) -> float:
    """jiwer's character error rate: a fraction, of the texts as they are."""
    return _error_rate(_sentences(truth if reference is None else reference, "reference"),
                       _sentences(hypothesis, "hypothesis"),
                       (reference_transform or truth_transform, hypothesis_transform),
                       _jiwer_characters, "cer")


_CHUNK_TYPES = {"C": "equal", "S": "substitute", "D": "delete", "I": "insert"}


@dataclass
class AlignmentChunk:
    """A run of words that are `equal`, or to `substitute`, `delete` or `insert`."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int


@dataclass
class WordOutput:
    """What `process_words` gives. The rates are fractions."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    wer: float
    mer: float
    wil: float
    wip: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


def _chunks(kinds: str) -> list[AlignmentChunk]:
    chunks = []
    said = heard = 0
    for kind, run in groupby(kinds):
        n = len(list(run))
        chunks.append(AlignmentChunk(_CHUNK_TYPES[kind], said, said := said + n * (kind != "I"),
                                     heard, heard := heard + n * (kind != "D")))
    return chunks


def process_words(reference: _Sentences | None, hypothesis: _Sentences | None,
                  reference_transform: _Transform | None = None,
                  hypothesis_transform: _Transform | None = None) -> WordOutput:
    """jiwer's alignments, counts and rates."""
    references, hypotheses = (
        [list(words) for words in _tokens(transform or _jiwer_words, _sentences(side, what))]
        for transform, side, what in ((reference_transform, reference, "reference"),
                                      (hypothesis_transform, hypothesis, "hypothesis")))
    word_for = _Numbering().__getitem__
    left, right = ([" ".join(map(word_for, words)) for words in side]
                   for side in (references, hypotheses))
    kinds = _score.edit_kinds(_score.score(left, right, normalize="none", metrics="wer"))
    total = Counter("".join(kinds))
    hits, errors = total["C"], total["S"] + total["D"] + total["I"]
    n_said, n_heard = sum(map(len, references)), sum(map(len, hypotheses))
    kept = (hits / n_said) * (hits / n_heard) if hits else float(not errors)
    return WordOutput(references, hypotheses, list(map(_chunks, kinds)), errors / max(n_said, 1),
                      errors / max(hits + errors, 1), 1 - kept, kept, hits, total["S"], total["I"],
                      total["D"])


def mer(reference: _Sentences | None = None, hypothesis: _Sentences | None = None,
        reference_transform: _Transform | None = None,
        hypothesis_transform: _Transform | None = None) -> float:
    """jiwer's match error rate: a fraction."""
    return process_words(reference, hypothesis, reference_transform, hypothesis_transform).mer


def wil(reference: _Sentences | None = None, hypothesis: _Sentences | None = None,
        reference_transform: _Transform | None = None,
        hypothesis_transform: _Transform | None = None) -> float:
    """jiwer's word information lost: a fraction."""
    return process_words(reference, hypothesis, reference_transform, hypothesis_transform).wil


def wip(reference: _Sentences | None = None, hypothesis: _Sentences | None = None,
        reference_transform: _Transform | None = None,
        hypothesis_transform: _Transform | None = None) -> float:
    """jiwer's word information preserved: a fraction."""
    return process_words(reference, hypothesis, reference_transform, hypothesis_transform).wip
