#!/usr/bin/env python3
"""Draw the gender of German nouns from the articles before them in a text.

    german_nouns.py SENTENCES > lang/de/corpus-nouns.tsv

SENTENCES has one sentence a line, such as Common Voice's German ones. Nouns that lang/de/nouns.tsv
lists are left out.
"""
from __future__ import annotations

import argparse
import collections
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

LISTED = Path(__file__).resolve().parents[2] / "lang/de/nouns.tsv"
HEAD = """\
# German nouns with their gender, drawn by tools/words/german_nouns.py from the
# German sentences of Mozilla Common Voice (CC0 1.0)."""

# What a word before a noun shows: "mn" is masculine or neuter, and "fp" feminine or plural.
SHOWS = {word: shown for shown, words in {
    "m": "einen jeden Der",
    "f": "eine einer zur jede",
    "n": "das ins ans aufs fürs jedes",
    "mn": "ein kein mein dein dem im am vom zum beim einem diesem meinem seinem ihrem",
    "fp": "die diese keine meine deine seine ihre unsere",
    "pl": "zwei drei vier fünf viele vielen mehrere mehreren einige alle allen beide beiden",
}.items() for word in words.split()}
DATIVE = {"in", "mit", "von", "bei", "nach", "aus", "an", "auf", "vor", "seit", "unter"}
# An article, any adjectives, and a noun that no other capitalized word follows.
PHRASE = re.compile(r"\w+ ((?:[a-zäöüß]{3,}e[mnrs]? )*)([A-ZÄÖÜ][a-zäöüß]{2,})\b(?!-| [A-ZÄÖÜ])")
NO_ADJECTIVE = {*SHOWS, *"""eines ohne gegen unter über oder aber wegen seinen ihren seiner ihrer
    diesen dieser dieses immer wieder haben""".split()}
NAMES = {"m": "masculine", "f": "feminine", "n": "neuter", "pl": "plural", "|": "|"}
UMLAUTS = str.maketrans("äöüÄÖÜ", "aouAOU")


def evidence(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each noun that follows a telling word, with what that word shows."""
    for line in lines:
        words = line.split()
        for at, word in enumerate(words):
            match = PHRASE.match(" ".join(words[at:at + 6]))
            if not match or NO_ADJECTIVE.intersection(match[1].split()):
                continue
            previous = words[at - 1].lower() if at else ""
            shown = SHOWS.get(word) or SHOWS.get(word.lower())
            if word == "der" and previous in DATIVE:
                shown = "f"
            elif word == "den" and not match[2].endswith(("n", "s")):
                shown = "m"
            elif shown == "mn" and match[1].endswith(("er ", "es ")):
                shown = "m" if match[1].endswith("er ") else "n"
            # After a comma, "das" and "die" are relative pronouns.
            if shown and not (previous.endswith(",") and word in ("das", "die", "dem", "den")):
                yield match[2], shown


def singular_gender(seen: collections.Counter[str]) -> str | None:
    """Of the genders that the evidence names, the one that most of it allows."""
    support = {"m": seen["m"] + seen["mn"], "n": seen["n"] + seen["mn"],
               "f": seen["f"] + seen["fp"]}
    ranked = sorted((gender for gender in support if seen[gender]), key=lambda g: -support[g])
    if not ranked or ranked[1:] and support[ranked[0]] == support[ranked[1]]:
        return None
    return ranked[0]


def is_plural_of(noun: str, singulars: set[str]) -> bool:
    stems = {noun[:-len(end)] for end in ("e", "er", "en", "n", "s") if noun.endswith(end)}
    return any(stem in singulars or stem.translate(UMLAUTS) in singulars for stem in stems)


def readings(seen: dict[str, collections.Counter[str]], listed: set[str]) -> dict[str, str]:
    genders = {noun: singular_gender(counts) for noun, counts in seen.items()}
    singulars = listed | {noun for noun, counts in seen.items() if genders[noun] or counts["mn"]}
    found = {}
    for noun, counts in seen.items():
        gender = genders[noun]
        if gender:
            same_plural = gender != "f" and noun.endswith(("er", "el", "en"))
            found[noun] = f"{gender} | pl" if same_plural else gender
        elif not counts["mn"] and (counts["pl"] or counts["fp"] and is_plural_of(noun, singulars)):
            if not noun.endswith(("er", "el")) or is_plural_of(noun, singulars):
                found[noun] = "pl"
        elif counts["fp"] and not counts["mn"] and not noun.endswith(("n", "s", "er", "el", "e")):
            found[noun] = "f"
    return {noun: reading for noun, reading in found.items() if noun not in listed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sentences", type=Path)
    seen: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for noun, shown in evidence(parser.parse_args().sentences.read_text("utf-8").splitlines()):
        seen[noun][shown] += 1
    listed = {word for row in LISTED.read_text("utf-8").splitlines() if not row.startswith("#")
              for word in row.split("\t")[0].split()}
    found = readings(seen, listed)
    print(HEAD)
    for reading in sorted(set(found.values())):
        nouns = " ".join(sorted(noun for noun in found if found[noun] == reading))
        for row in textwrap.wrap(nouns, 100):
            print(row, " ".join(NAMES[part] for part in reading.split()), sep="\t")


if __name__ == "__main__":
    main()
