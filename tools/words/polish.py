#!/usr/bin/env python3
"""Prints lang/pl/words.tsv: the part of speech, gender, animacy and forms of Polish words.

Usage: polish.py WORD_LIST SENTENCES...

The facts are SGJP's, from the package morfeusz2. SENTENCES say which words matter most: Common
Voice's Polish text, and polish-nouns.txt beside this tool. WORD_LIST is pl_PL.dic of Debian's
hunspell-pl, whose rarer nouns teach the endings.
"""
import importlib
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from slavic_endings import FORMS, Readings, label, print_table, shrink, word_counts

HEAD = """Made by tools/words/polish.py. Words were chosen by their counts in Common Voice (CC0),
and from the word list of sjp.pl by Marek Futrega (Apache License 2.0).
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
    return (not tag.startswith(("ign", "depr", "brev", "adjp"))
            and names in ([], ["nazwa_pospolita"])
            and not any(mark in note for note in notes for mark in OUTDATED))


def main(word_list: str, paths: list[str]) -> None:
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
    common = {word for word, _, _ in entries}
    for line in Path(word_list).read_text(encoding="iso-8859-2").splitlines():
        word, _, flags = line.partition("/")
        if (flags and word.islower() and len(word) <= 11 and word not in common
                and not word.endswith(("ć", "y", "i", "nie", "cie", "ość"))):
            for entry in morfeusz.generate(word):
                if entry[2].startswith("subst") and is_usual(entry) and entry[0] not in common:
                    lemmas[entry[1]] = 1
                    entries.add(entry[:3])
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
        # After a number, only the genitive plural shows that a noun is for men.
        is_men = len(word) <= 10 and "gen-pl" in readings.get("noun m person", ())
        shows_gender = any({"nom-sg", "nom-pl"} & forms for forms in readings.values())
        # "Dwa" or "dwie" turns on the nominative plural, whose ending tells little.
        follows_two = len(word) <= 9 and any("nom-pl" in forms for forms in readings.values())
        weight = (1 + min(counts[word], 9) if word in common
                  else 1 if is_men or follows_two else 0.34 if shows_gender else 0.08)
        labelled[word] = label(readings), weight
    print_table(HEAD + morfeusz.dict_copyright(), shrink(labelled, 1))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
