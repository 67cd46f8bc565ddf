#!/usr/bin/env python3
"""Draw what the English grammar needs to know of words from WordNet and CMUdict.

    english.py WORDNET CMUDICT SENTENCES > data/words/en.tsv

WORDNET is the folder of WordNet 3.0's database, such as /usr/share/wordnet, and CMUDICT is
cmudict.dict. SENTENCES has one sentence a line, such as Common Voice's English ones; it only shows
which words are in use.
"""
from __future__ import annotations

import argparse
import collections
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEAD = """\
# English words and their kinds, drawn by tools/words/english.py from WordNet 3.0 (Princeton
# University, data/LICENSE-WordNet) and CMUdict (Carnegie Mellon University, data/LICENSE-CMUdict).
# The English sentences of Mozilla Common Voice (CC0 1.0) show which words are in use."""

PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# WordNet's lexicographer files: act, artifact, communication, event, group, location, object and
# possession; food, plant and substance; person.
THING_FILES = {4, 6, 10, 11, 14, 15, 17, 21}
STUFF_FILES = {13, 20, 27}
PERSON_FILE = 18
STUFF_ROOTS = {"drug", "fabric", "building_material", "cash"}
LETTER_SOUNDS = dict(zip("abcdefghijklmnopqrstuvwxyz", """EY,B IY,S IY,D IY,IY,EH F,JH IY,EY CH,AY,\
JH EY,K EY,EH L,EH M,EH N,OW,P IY,K Y UW,AA R,EH S,T IY,Y UW,V IY,D AH B AH L Y UW,EH K S,W AY,\
Z IY""".split(",")))
# WordNet knows these only as rare nouns: "a" is an angstrom, and "or" an operating room.
GRAMMAR_WORDS = set("are was has his its who why may can will might must does being".split())


class Synset(NamedTuple):
    file: int
    lemmas: list[str]
    parents: list[str]
    is_instance: bool


def records(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as file:
        yield from (line.split("|")[0].split() for line in file if not line.startswith(" "))


def read_synsets(wordnet: Path) -> dict[str, Synset]:
    synsets = {}
    for row in records(wordnet / "data.noun"):
        lemmas = row[4:4 + 2 * int(row[3], 16):2]
        parents = [row[at + 1] for at, sign in enumerate(row) if sign == "@"]
        synsets[row[0]] = Synset(int(row[1]), lemmas, parents, "@i" in row)
    return synsets


def read_sounds(path: Path) -> dict[str, list[str]]:
    sounds = collections.defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        word, _, phones = line.split(" #")[0].partition(" ")
        sounds[word.split("(")[0]].append(re.sub(r"\d", "", phones))
    return sounds


def is_stuff(synset: Synset, synsets: dict[str, Synset]) -> bool:
    return synset.file in STUFF_FILES or synset.lemmas[0] in STUFF_ROOTS or any(
        is_stuff(synsets[parent], synsets) for parent in synset.parents)


def common_words(wordnet: Path, synsets: dict[str, Synset]) -> Iterator[tuple[str, str, int]]:
    """Each word in lower case, the kind of its commonest use, and how often WordNet saw it."""
    seen: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for key, _, count in records(wordnet / "cntlist.rev"):
        word, _, sense = key.partition("%")
        seen[word][PARTS[sense[0]]] += int(count)
    kinds: dict[str, dict[str, tuple[int, str]]] = collections.defaultdict(dict)
    for part, kind in {"noun": "", "adj": "quality", "verb": "action", "adv": "manner"}.items():
        for row in records(wordnet / f"index.{part}"):
            word, senses = row[0], row[-int(row[2]):]
            if part == "noun":
                first = next((synsets[s] for s in senses if word in synsets[s].lemmas), None)
                if not first:
                    continue
                kind = ("stuff" if is_stuff(first, synsets)
                        else "thing" if first.file in THING_FILES else "other-noun")
            kinds[word][part] = len(senses), kind
    for word, uses in kinds.items():
        part = max(uses, key=lambda part: (seen[word][part], uses[part][0]))
        # After an amount, "walk" and "increase" are nouns, though they are verbs more often.
        if part == "verb" and "noun" in uses and seen[word]["noun"] * 8 >= seen[word]["verb"]:
            part = "noun"
        yield word, uses[part][1], sum(seen[word].values())


def given_names(synsets: dict[str, Synset]) -> collections.Counter[str]:
    """The first words of people's names. One before a Roman numeral counts for many."""
    names: collections.Counter[str] = collections.Counter()
    for synset in synsets.values():
        if synset.is_instance and synset.file == PERSON_FILE:
            for first, *rest in (lemma.split("_") for lemma in synset.lemmas):
                if rest and re.fullmatch("[A-Z][a-z]{2,}", first):
                    names[first.lower()] += 5 if re.fullmatch("[IVX]+", rest[0]) else 1
    return names


def is_odd(word: str) -> bool:
    """Whether it is short and has a cluster for which its capitals might be taken for initials."""
    return len(word) in (4, 5, 6) and bool(re.search("^[^aeiou]{3}|^[gp][hns]|[^aeiou]{3}$", word))


def kinds_of_words(wordnet: Path, cmudict: Path, sentences: Path) -> dict[str, list[str]]:
    synsets, sounds = read_synsets(wordnet), read_sounds(cmudict)
    in_use = collections.Counter(re.findall(r"\b[a-z]+", sentences.read_text(encoding="utf-8")))
    spelled = {word for word, ways in sounds.items() if re.fullmatch("[a-z]{3,6}", word)
               and ways[0] == " ".join(map(LETTER_SOUNDS.__getitem__, word))}
    found: dict[str, list[str]] = collections.defaultdict(list)
    for word, kind, count in common_words(wordnet, synsets):
        if (re.fullmatch("(?=.*[aeiouy])[a-z]{3,14}", word) and word in sounds
                and word not in spelled and word not in GRAMMAR_WORDS
                and (count + in_use[word] + in_use[word + "s"] > 2 or is_odd(word))):
            found[word].append(kind)
    for name, count in given_names(synsets).items():
        if count >= 5 or name not in found:
            found[name].append("given-name")
    for word in spelled:
        if len(word) > 3 and re.search("[aeiouy]", word):
            found[word] = ["initials"]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in "wordnet", "cmudict", "sentences":
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    rows = collections.defaultdict(list)
    for word, kinds in sorted(kinds_of_words(args.wordnet, args.cmudict, args.sentences).items()):
        rows[" | ".join(kinds)].append(word)
    print(HEAD)
    for readings, words in sorted(rows.items()):
        for line in textwrap.wrap(" ".join(words), 100):
            print(f"{line}\t{readings}")


if __name__ == "__main__":
    main()
