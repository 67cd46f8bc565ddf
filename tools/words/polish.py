#!/usr/bin/env python3
"""Prints lang/pl/words.tsv: the part of speech, gender, animacy and forms of Polish words.

Usage: polish.py SENTENCES...

The facts are SGJP's, from the package morfeusz2. The files say which words matter: Common Voice's
Polish text, and polish-nouns.txt beside this tool.
"""
import importlib
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from slavic_endings import FORMS, Readings, label, print_table, shrink, word_counts

HEAD = """Made by tools/words/polish.py. Words were chosen by their counts in Common Voice (CC0).
The facts are from the Grammatical Dictionary of Polish (SGJP) in Morfeusz 2, under this licence:

"""
GENDERS = {"m1": "m person", "m2": "m animal", "m3": "m thing", "f": "f thing", "n": "n thing"}
OUTDATED = ("daw", "arch", "przest", "gwar")
VERBS = {"fin", "praet", "impt", "imps", "inf", "bedzie", "pcon", "winien"}


def reading(tag: str) -> tuple[str, set[str]]:
    part, *rest = tag.split(":")
    if part not in ("subst", "ger", "adj", "ppas", "pact"):
        return "verb" if part in VERBS else "other", set()
    forms = {f"{case[:3]}-{number}" for number in rest[0].split(".") for case in rest[1].split(".")}
    forms &= set(FORMS)
    if part not in ("subst", "ger"):
        return "adjective", forms
    collective = " collective" if rest[3:] in (["col"], ["pt"]) else ""
    return f"noun {GENDERS[rest[2].split('.')[0]]}{collective}", forms


def is_usual(entry: Any) -> bool:
    _, _, tag, names, notes = entry
    return (not tag.startswith(("ign", "depr", "brev")) and names in ([], ["nazwa_pospolita"])
            and not any(mark in note for note in notes for mark in OUTDATED))


def main(paths: list[str]) -> None:
    morfeusz = importlib.import_module("morfeusz2").Morfeusz()
    counts = sum((word_counts(Path(path)) for path in paths), Counter[str]())
    lemmas: dict[str, float] = defaultdict(float)
    entries = set()
    for word, count in counts.items():
        usual = [entry for _, _, entry in morfeusz.analyse(word)
                 if is_usual(entry) and entry[0] == word]
        names = {entry[1] for entry in usual}
        for name in names:
            lemmas[name] += count / len(names) ** 3
        entries |= {entry[:3] for entry in usual}
    for name in {name for _, name, tag in entries if tag.startswith("subst")}:
        entries |= {entry[:3] for entry in morfeusz.generate(name) if is_usual(entry)}
    found = defaultdict(list)
    for word, name, tag in entries:
        kind, forms = reading(tag)
        if word.isalpha() and (forms or kind in ("verb", "other")):
            weight = lemmas[name] * (20 if kind == "other" else 1)
            found[word].append((-weight, kind, sorted(forms)))
    labelled = {}
    for word, choices in found.items():
        choices.sort()
        readings: Readings = {}
        for weight, kind, listed in choices:
            if weight * 5 < choices[0][0]:
                readings.setdefault(kind, set()).update(listed)
        labelled[word] = label(readings), 1.0 + min(counts[word], 9)
    print_table(HEAD + morfeusz.dict_copyright(), shrink(labelled, 1))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
