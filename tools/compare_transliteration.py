#!/usr/bin/env python3
"""Holds `sayso transliterate` against Aksharamukha (pip install aksharamukha), word by word.

    tools/compare_transliteration.py build/sayso hi hindi.txt [--to bn]

It prints the percent of the text's distinct words on which the two agree, and the commonest ways in
which they differ."""
import argparse
import collections
import difflib
import importlib
import subprocess
import unicodedata
from pathlib import Path

SCRIPTS = {"hi": "Devanagari", "mr": "Devanagari", "ne": "Devanagari", "bn": "Bengali",
           "as": "Assamese", "pa": "Gurmukhi", "gu": "Gujarati", "or": "Oriya", "ta": "Tamil",
           "te": "Telugu", "kn": "Kannada", "ml": "Malayalam", "si": "Sinhala", "Latn": "ISO"}


def run(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, encoding="utf-8", stdout=subprocess.PIPE,
                          check=True).stdout


def is_native(word: str) -> bool:
    return all(c in "\u200c\u200d" or "\u0900" <= c < "\u0e00" and
               unicodedata.category(c)[0] in "LM" for c in word)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sayso")
    parser.add_argument("lang", choices=SCRIPTS)
    parser.add_argument("text", type=Path)
    parser.add_argument("--to", choices=SCRIPTS, default="Latn")
    args = parser.parse_args()
    peer = importlib.import_module("aksharamukha.transliterate")

    cleaned = run([args.sayso, "clean", "-l", args.lang], args.text.read_text("utf-8"))
    words = "\n".join(sorted(set(filter(is_native, cleaned.split()))))
    ours = run([args.sayso, "transliterate", "-l", args.lang, "--to", args.to], words).splitlines()
    theirs = unicodedata.normalize(
        "NFC", peer.process(SCRIPTS[args.lang], SCRIPTS[args.to], words)).splitlines()
    pairs = list(zip(ours, theirs, strict=True))
    differences = collections.Counter(
        (a[i:j], b[k:m]) for a, b in pairs if a != b
        for kind, i, j, k, m in difflib.SequenceMatcher(None, a, b).get_opcodes()
        if kind != "equal")
    share = 100 * sum(a == b for a, b in pairs) / len(pairs)
    print(f"{args.lang} to {args.to}: {share:.1f}% of {len(pairs)} words agree")
    for (a, b), count in differences.most_common(6):
        print(f"  {count} {a!r} for {b!r}")


if __name__ == "__main__":
    main()
