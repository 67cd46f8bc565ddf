"""The flags of `sayso corpus`, its messages and its exit status, for the jobs that Python runs."""
from __future__ import annotations

import argparse
import sys
from collections.abc import Collection, Mapping
from typing import NoReturn

from . import _options
from ._errors import EncodingError, UsageError

_NOT_STEPS = {"score", "audit", "test", "languages", "train-respell", "train-match"}


class Parser(argparse.ArgumentParser):
    """`helps` replaces the argument and the help of some flags."""

    def __init__(self, usage: str = "", description: str = "", inputs_help: str = "",
                 hidden: Collection[str] = (),
                 helps: Mapping[str, tuple[str, str]] | None = None) -> None:
        super().__init__(usage=usage, description=description, allow_abbrev=False,
                         argument_default=argparse.SUPPRESS, add_help=bool(usage))
        self.add_argument("inputs", nargs="+", metavar="INPUT", help=inputs_help)
        for option in _options.TABLE.values():
            if not option.used_by <= _NOT_STEPS:
                argument, text = (helps or {}).get(option.name, (option.argument, option.help))
                self._add(option, argument,
                          argparse.SUPPRESS if option.name in hidden else text.replace("%", "%%"))

    def _add(self, option: _options.Option, argument: str | None, text: str) -> None:
        flags = [f"-{option.letter}"] * len(option.letter) + [f"--{option.name}"]
        if argument:
            self.add_argument(*flags, dest=option.name, action="append", metavar=argument,
                              help=text)
            return
        for spellings, value in (flags, "true"), ([f"--no-{option.name}"], "false"):
            self.add_argument(*spellings, dest=option.name, action="append_const", const=value,
                              help=argparse.SUPPRESS if value == option.fallback else
                              text if value == "true" else f"do not {text}")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; --help lists the flags")

    def read(self, arguments: list[str]) -> tuple[list[str], _options.Settings]:
        """The inputs and the settings. A flag that takes a list may be given more than once."""
        given = vars(self.parse_intermixed_args(arguments))
        return given.pop("inputs"), {
            name: ",".join(values) if _options.TABLE[name].takes_list else values[-1]
            for name, values in given.items()}


def complain(error: Exception) -> int:
    """Gives the exit status."""
    print(f"sayso: {error}", file=sys.stderr)
    if isinstance(error, EncodingError):
        print("sayso: name the encoding with --encoding, or read past such bytes with "
              "--invalid replace", file=sys.stderr)
    return 2 if isinstance(error, UsageError) else 1
