"""Stand-ins for jiwer, Whisper's normalizers and NeMo's, for those who switch.

They take the usual arguments, so that only the import changes. See docs/api/python.md.
"""
from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping

from . import _answers, _native, _nemo_sentences, _options, _score, _texts
from ._jiwer import AlignmentChunk, WordOutput, cer, mer, process_words, wer, wil, wip
from ._jobs import run_files
from ._pipeline import Pipeline

__all__ = ["AlignmentChunk", "BasicTextNormalizer", "EnglishTextNormalizer", "InverseNormalizer",
           "Normalizer", "WordOutput", "cer", "mer", "process_words", "wer", "wil", "wip"]

# ---- Whisper ----

# From an opening bracket to a closing one. A match that ends with the text is left as it is.
_BRACKETED = (re.compile(r"[<[][^]>]*([]>])?"), re.compile(r"\([^)]+(\))?"))


class _Plain(dict[int, str]):
    """What each character of NFKD becomes without diacritics."""

    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        plain = "" if category == "Mn" else " " if category[0] in "MPS" else chr(code)
        return self.setdefault(code, plain)


# The letters that Whisper counts as having diacritics, though Unicode does not take them apart.
_PLAIN = _Plain(zip(map(ord, "æÆœøßðđþł"), "ae ae oe o ss d d th l".split()))


def _whisper(text: str, lang: str) -> str:
    with _score.scorers.get({"normalize": "whisper", "lang": lang}).borrow() as scorer:
        return _native.normalize(scorer, _texts.mend(_texts.one(text), False).encode())


def _without_diacritics(text: str) -> str:
    text = _texts.one(text).lower()
    for pattern in _BRACKETED:
        text = pattern.sub(lambda found: "" if found[1] else found[0], text)
    return unicodedata.normalize("NFKD", text).translate(_PLAIN).lower()


class BasicTextNormalizer:
    """Whisper's normalizer for other languages than English, faults included."""

    def __init__(self, remove_diacritics: bool = False, split_letters: bool = False) -> None:
        self.remove_diacritics = remove_diacritics
        self.split_letters = split_letters

    def __call__(self, s: str) -> str:
        s = _without_diacritics(s) if self.remove_diacritics else _whisper(s, "und")
        if self.split_letters:
            s = " ".join(_answers.graphemes(s, unicode=True))
        return re.sub(r"\s+", " ", s)


class EnglishTextNormalizer:
    """Whisper's English normalizer. The class of that name in Transformers takes a mapping of
    spellings, which is here applied after the built-in one."""

    def __init__(self, english_spelling_mapping: Mapping[str, str] | None = None) -> None:
        self.english_spelling_mapping = english_spelling_mapping or {}

    def __call__(self, s: str) -> str:
        s = _whisper(s, "en")
        if mapping := self.english_spelling_mapping:
            s = " ".join(mapping.get(word, word) for word in s.split(" "))
        return s


# ---- NeMo ----

def _nemo_pipeline(step: str, input_case: str, lang: str,
                   whitelist: _options.FileName | None) -> Pipeline:
    if input_case not in ("cased", "lower_cased"):
        raise ValueError(f"input_case is 'cased' or 'lower_cased', not {input_case!r}")
    return Pipeline(step, lang=lang, lexicon=whitelist or None)


class Normalizer:
    """NeMo's Normalizer, by `speak`. The whitelist is a lexicon, and the arguments that tune
    NeMo's caches, search and punctuation have nothing to do here."""

    _step = "speak"

    def __init__(self, input_case: str = "cased", lang: str = "en", deterministic: bool = True,
                 cache_dir: _options.FileName | None = None, overwrite_cache: bool = False,
                 whitelist: _options.FileName | None = None, lm: bool = False,
                 post_process: bool = True,
                 max_number_of_permutations_per_split: int = 729) -> None:
        self.input_case = input_case
        self.lang = lang
        self._whitelist = whitelist
        self._pipeline = _nemo_pipeline(self._step, input_case, lang, whitelist)

    def normalize(self, text: str, verbose: bool = False, punct_pre_process: bool = False,
                  punct_post_process: bool = False) -> str:
        return self._pipeline(_texts.one(text)).strip()

    def normalize_list(self, texts: Iterable[str], verbose: bool = False,
                       punct_pre_process: bool = False, punct_post_process: bool = False,
                       batch_size: int = 1, n_jobs: int = 1) -> list[str]:
        if isinstance(texts, str):
            raise TypeError("the texts must be a list, not a str")
        return [text.strip() for text in self._pipeline(texts)]

    def normalize_manifest(self, manifest: _options.FileName, n_jobs: int = 1,
                           punct_pre_process: bool = False, punct_post_process: bool = False,
                           batch_size: int = 1, output_filename: _options.FileName | None = None,
                           text_field: str = "text", verbose: bool = False,
                           output_field: str = "normalized") -> None:
        """Adds a field to each row of `x.json`, by default in `x_normalized.json`."""
        name = os.fsdecode(manifest)
        stem, dot, extension = name.rpartition(".json")
        if output_filename is None:
            output_filename = f"{stem}_normalized{dot}{extension}" if dot else f"{name}_normalized"
        run_files(self._step, name, output_filename, format="jsonl", field=text_field,
                  into=output_field, lang=self.lang, lexicon=self._whitelist or None)

    def split_text_into_sentences(self, text: str, additional_split_symbols: str = "") -> list[str]:
        return _nemo_sentences.split(text, self.lang, additional_split_symbols)


class InverseNormalizer(Normalizer):
    """NeMo's InverseNormalizer, by `write`."""

    _step = "write"

    def __init__(self, input_case: str = "lower_cased", lang: str = "en",
                 whitelist: _options.FileName | None = None,
                 cache_dir: _options.FileName | None = None, overwrite_cache: bool = False,
                 max_number_of_permutations_per_split: int = 729) -> None:
        self.input_case = input_case
        self.lang = lang
        self._whitelist = whitelist
        self._pipeline = _nemo_pipeline(self._step, input_case, lang, whitelist)

    def inverse_normalize(self, text: str, verbose: bool = False) -> str:
        return self.normalize(text)

    def inverse_normalize_list(self, texts: Iterable[str], verbose: bool = False) -> list[str]:
        return self.normalize_list(texts)
