"""Keywords, by the library's table of options."""
from __future__ import annotations

import keyword
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from . import _lexicon, _native
from ._errors import OptionError, UsageError

F = TypeVar("F", bound=Callable[..., object])
FileName = str | os.PathLike[str]
OptionValue = (FileName | bool | float | Iterable[FileName] | Mapping[str, str | bool]
               | _lexicon.Lexicon | None)
Settings = dict[str, str]  # by the library's names, with values as the command takes them


class Option(NamedTuple):
    name: str
    argument: str | None
    fallback: str | None
    used_by: frozenset[str]
    help: str
    letter: str  # of its short flag, if it has one

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_") + "_" * keyword.iskeyword(self.name)

    @property
    def takes_list(self) -> bool:
        return ",..." in (self.argument or "")

    @property
    def takes_files(self) -> bool:
        return (self.argument or "").startswith(("FILE", "FOLDER"))


TABLE = {name: Option(name, argument, fallback, frozenset(used_by.split()), help_text, letter)
         for name, argument, fallback, used_by, help_text, letter in _native.option_table()}

# Flags that choose what the command prints. Here that is a matter of which function is called.
_OF_THE_COMMAND = {"text", "steps", "stream", "turns", "forms", "gold", "quiet", "color"}
_OF_JOBS = {"check", "inventory"}


def used_by(*users: str) -> set[str]:
    """The names of the options that these steps or commands read."""
    return {o.name for o in TABLE.values() if not o.used_by.isdisjoint(users)} - _OF_THE_COMMAND


def of_steps(steps: Iterable[str]) -> set[str]:
    """The names of the options of a pipeline, which reads no files of text."""
    names = tuple(steps)
    return (used_by(*names) - _OF_JOBS | {"lang", "invalid"}
            | ({"format"} if "respell" in names else set()))


def is_step(name: str) -> bool:
    return any(name in option.used_by for option in TABLE.values())


def split_steps(steps: str | Iterable[str]) -> tuple[str, ...]:
    joined = steps if isinstance(steps, str) else ",".join(steps)
    return tuple(step.strip() for step in joined.split(",")) if joined else ()


def _refuse(user: str, word: str, allowed: set[str]) -> OptionError:
    import difflib
    keywords = sorted(TABLE[name].keyword for name in allowed)
    is_known = word.rstrip("_").replace("_", "-") in TABLE
    near = difflib.get_close_matches(word, keywords, 1, 0.8 if is_known else 0.6)
    return OptionError(f"{user} {'does not use' if is_known else 'has no option'} {word!r}; "
                       + (f"did you mean {near[0]!r}?" if near
                          else f"it takes {', '.join(keywords)}"))


def _scalar(option: Option, value: object) -> str:
    if isinstance(value, bool):
        if {"yes", "no"} <= set((option.argument or "").split("|")):
            return "yes" if value else "no"
    elif isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    elif isinstance(value, numbers.Real) and not option.takes_files:
        return str(value) if isinstance(value, numbers.Integral) else (
            f"{float(value):.12f}".rstrip("0").rstrip("."))
    raise OptionError(f"{option.keyword} takes {option.argument}, not {value!r}")


def _spell(option: Option, value: object) -> str:
    if option.argument is None:
        if value not in (True, False, "true", "false"):
            raise OptionError(f"{option.keyword} takes True or False, not {value!r}")
        return value if isinstance(value, str) else "true" if value else "false"
    if isinstance(value, Mapping) and option.name == "lexicon":
        return _lexicon.table(value)
    if isinstance(value, Mapping) and "=" in option.argument:
        value = [f"{str(name).replace('_', '-')}="
                 f"{('no', 'yes')[choice] if isinstance(choice, bool) else choice}"
                 for name, choice in value.items()]
    if not option.takes_list or isinstance(value, (str, bytes, Mapping)):
        return _scalar(option, value)
    items = [_scalar(option, item) for item in (value if isinstance(value, Iterable) else [value])]
    for item in items:
        if "," in item:
            raise UsageError(f"an item of {option.keyword} cannot hold a comma, as {item!r} does")
    return ",".join(sorted(items) if isinstance(value, (set, frozenset)) else items)


def settle(user: str, allowed: set[str], keywords: Mapping[str, object]) -> Settings:
    """Checks a caller's keywords, and spells their values. None stands for the default."""
    settings = {}
    for word, value in keywords.items():
        name = word.rstrip("_").replace("_", "-")
        if name not in allowed:
            raise _refuse(user, word, allowed)
        if value is not None:
            settings[name] = _spell(TABLE[name], value)
            if "\0" in settings[name]:
                raise UsageError(f"{word} cannot hold a NUL character")
            if not settings[name] and TABLE[name].takes_list and not TABLE[name].fallback:
                del settings[name]
    return dict(sorted(settings.items()))


def paths(name: str, value: str) -> list[str]:
    """The files that a setting names. A folder stands for the packs in it."""
    option = TABLE[name]
    if option.argument == "FOLDER":
        return [os.path.join(value, entry) for entry in sorted(os.listdir(value))
                if entry.endswith((".pack", ".scripts"))] if os.path.isdir(value) else []
    if not option.takes_files or _lexicon.is_table(value):
        return []
    return value.split(",") if option.takes_list else [value]


def _native_setting(name: str, value: str) -> tuple[str, bytes] | tuple[str, bytes, bytes]:
    if name == "lexicon" and _lexicon.is_table(value):
        return name, _lexicon.NAME.encode(), value.encode()
    return name, os.fsencode(value) if TABLE[name].takes_files else value.encode()


def to_native(settings: Settings) -> _native.Options:
    return _native.new_options([_native_setting(*setting) for setting in settings.items()])


def documented(allowed: set[str]) -> Callable[[F], F]:
    """Lists these options in a function's docstring."""
    def add(function: F) -> F:
        function.__doc__ = (function.__doc__ or "").rstrip() + "\n\n    Options:" + "".join(
            f"\n        {o.keyword} ({o.argument or 'bool'}): {o.help}"
            for o in TABLE.values() if o.name in allowed)
        return function

    return add
