#!/usr/bin/env python3
"""Print data/unicode.def: the properties of characters that the core needs and utf8proc lacks."""
from __future__ import annotations

import argparse
import re
from pathlib import Path


def having(path: Path, *values: str) -> set[int]:
    """The characters that have any of the values, in a file of the Unicode Character Database."""
    found: set[int] = set()
    for first, last, given in re.findall(r"^(\w+)(?:\.\.(\w+))? *;([^#]*)",
                                         path.read_text("utf-8"), re.M):
        if set(given.split()) & set(values):
            found.update(range(int(first, 16), int(last or first, 16) + 1))
    return found


def properties(ucd: Path) -> dict[str, set[int]]:
    emoji = ucd / "emoji/emoji-data.txt"
    return {
        "CASED": having(ucd / "DerivedCoreProperties.txt", "Cased"),
        "EMOJI": having(emoji, "Emoji"),
        "EMOJI_PRESENTATION": having(emoji, "Emoji_Presentation"),
        "SENTENCE_TERMINAL": having(ucd / "PropList.txt", "Sentence_Terminal"),
        "TERMINAL_PUNCTUATION": having(ucd / "PropList.txt", "Terminal_Punctuation"),
        "UNSPACED": (having(ucd / "Scripts.txt", "Han", "Hiragana", "Katakana")
                     | having(ucd / "ScriptExtensions.txt", "Hani", "Hira", "Kana")
                     | having(ucd / "LineBreak.txt", "SA")),
        "WHITE_SPACE": having(ucd / "PropList.txt", "White_Space"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ucd", type=Path, help="the database's folder: /usr/share/unicode")
    ucd = parser.parse_args().ucd
    version = re.findall(r"PropList-([\d.]+)\.txt", (ucd / "PropList.txt").read_text("utf-8"))[0]
    print(f"""\
/* Runs of characters with the same properties: the first of each, and what holds up to the next.
 * From the Unicode Character Database {version} (Unicode licence), by tools/unicode_tables.py. */
""")
    sets = properties(ucd)
    edges = {0} | {edge for chars in sets.values() for edge in chars ^ {c + 1 for c in chars}}
    for c in sorted(edges):
        names = " | ".join(f"UNICODE_{name}" for name, chars in sets.items() if c in chars)
        print(f"RUN(0x{c:04X}, {names or 0})")


if __name__ == "__main__":
    main()
