"""The steps that turn text into text, each as a function."""
from __future__ import annotations

import numbers
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Protocol, SupportsFloat, cast, overload

from . import _options, _texts
from ._cache import Cache
from ._engine import Engine
from ._options import OptionValue


def engines(step: str, *, spans: bool, without: Iterable[str] = ()) -> Cache[Engine]:
    """What a step's function runs, for each choice of options."""
    return Cache(step, _options.of_steps([step]).difference(without),
                 lambda settings: Engine((step,), settings, spans))


class _TextStep(Protocol):
    @overload
    def __call__(self, text: str, **options: OptionValue) -> str: ...  # type: ignore[misc]

    @overload
    def __call__(self, text: Iterable[str], **options: OptionValue) -> list[str]: ...


def _text_step(name: str, summary: str) -> _TextStep:
    cache = engines(name, spans=False, without=["offsets"])
    find = cache.get

    def step(text: str | Iterable[str], **options: OptionValue) -> str | list[str]:
        return find(options).run(text)

    step.__name__ = step.__qualname__ = name
    step.__doc__ = f"{summary}\n\n    It takes a str, or a list of them.\n    "
    return cast(_TextStep, _options.documented(cache.allowed)(step))


speak = _text_step("speak", "Turns written text into the words that are said.")
write = _text_step("write", "Turns spoken words into written text.")
explain = _text_step("explain", "Tells which rule reads each span, and which rules lost.")
clean = _text_step("clean", "Repairs the encoding of text, and keeps what it says.")
fold = _text_step("fold", "Makes a lossy key for comparing and searching.")
transliterate = _text_step("transliterate", "Writes text in another script.")
scrub = _text_step("scrub", "Takes mojibake, HTML entities and tags out of text.")
respell = _text_step("respell", "Puts noisy or old text into standard spelling, by a model.")
misspell = _text_step("misspell", "Types standard text with another language's letters.")

_numbers = engines("number", spans=False)


def _digits(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, (numbers.Real, Decimal)):
        raise TypeError(f"a number or its digits is needed, not {type(value).__name__}")
    if isinstance(value, numbers.Rational):
        return str(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(Decimal(str(value))))
    return format(Decimal(str(value)), "f")  # without an exponent


@overload
def number(value: str | SupportsFloat, **options: OptionValue) -> str: ...  # type: ignore[misc]


@overload
def number(value: Iterable[str | SupportsFloat], **options: OptionValue) -> list[str]: ...


@_options.documented(_numbers.allowed)
def number(value: Any, **options: OptionValue) -> str | list[str]:
    """Spells a number, or a list of them, in the kind and form that `form` names."""
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    return _numbers.get(options).run(
        _digits(value) if is_one else map(_digits, _texts.as_tuple(value, "the value", "a number")))
