#!/usr/bin/env python3
"""Print lang/en/scoring/whisper-spellings.txt: the words that Whisper's normalizer respells.

    whisper_spellings.py whisper/normalizers/english.json >lang/en/scoring/whisper-spellings.txt

The file is in PyPI's openai-whisper.
"""
import json
import sys
import textwrap
from pathlib import Path

HEAD = """\
# The words that Whisper's English normalizer respells, mistakes included. Made by
# tools/whisper_spellings.py from openai-whisper 20250625, under the MIT License, which is in
# whisper-licence beside this file. Copyright (c) 2022 OpenAI.

[whisper-spellings]"""


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    spellings = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    # An entry with a space in it never matches, since Whisper looks up one word at a time.
    rows = [f"{word}>{respelled}" for word, respelled in spellings.items() if " " not in word]
    print(HEAD)
    for line in textwrap.wrap(" ".join(row.replace(" ", "_") for row in rows), 98):
        print("{" + line.replace(" ", ",").replace("_", " ") + "}")


if __name__ == "__main__":
    main()
