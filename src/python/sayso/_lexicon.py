"""A lexicon that is given as a dict. Its setting is the table itself, in place of a file's name, so
it goes wherever settings go: into a cache's key, a pickle or a task."""
from __future__ import annotations

import re
from collections.abc import Mapping

from ._errors import OptionError

Spoken = str | tuple[str, str]  # the second is its flags
Lexicon = Mapping[str, Spoken] | Mapping[re.Pattern[str], Spoken] | Mapping[
    str | re.Pattern[str], Spoken]

NAME = "<dict>"  # errors name a row by this and the number of its item
_LAST_LINE = "\n# from a dict\n"


def is_table(setting: str) -> bool:
    return setting.endswith(_LAST_LINE)


def _cell(text: object, key: object) -> str:
    if not isinstance(text, str) or re.search("[\t\r\n\ud800-\udfff]", text):
        raise OptionError(f"the lexicon's item {key!r} needs text without tabs or line breaks, "
                          f"not {text!r}")
    return '"' + text.replace('"', '""') + '"'


def _row(key: object, value: object) -> str:
    spoken, flags = value if isinstance(value, tuple) and len(value) == 2 else (value, "")
    written = key
    if isinstance(key, re.Pattern):
        if key.flags & ~(re.IGNORECASE | re.UNICODE | re.MULTILINE):
            raise OptionError(f"the lexicon's pattern {key!r} can have no flag but re.IGNORECASE")
        written, flags = key.pattern, f"{flags} pattern" + " any-case" * bool(key.flags & re.I)
    cells = [_cell(text, key) for text in (written, spoken, f"{flags} 0")]
    if {cell.strip('" ').lower() for cell in cells[:2]} == {"written", "spoken"}:
        raise OptionError(f"the lexicon's item {key!r} would be taken for a table's header")
    return "\t".join(cells)


def table(lexicon: Mapping[object, object]) -> str:
    return "\n".join(_row(*item) for item in lexicon.items()) + _LAST_LINE
