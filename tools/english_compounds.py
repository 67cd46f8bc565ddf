#!/usr/bin/env python3
"""Print lang/en/scoring/compounds.txt: the words that are also written as two.

    english_compounds.py /usr/share/wordnet >lang/en/scoring/compounds.txt

The folder holds WordNet 3.0's data files; Debian's wordnet-base has them.
"""
import collections
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

HEAD = """\
# English compounds that are written both closed and open. Made by tools/english_compounds.py from
# WordNet 3.0, under its licence, which is in data/LICENSE-WordNet.
# WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved.

[compounds]"""

# Beside one of these a word is a phrase of its own: "not able", "the rapist", "for tune".
GRAMMAR_WORDS = set("""
    the and for not are was has had have his her him its our you she who how why can may will any
    all but nor per than that this them then there here with some one ones out off over under down
    able age ant ate ion ism ist ing ent ers ess est let ted ten""".split())


def synsets(folder: Path) -> Iterator[tuple[list[str], str]]:
    """The words of each sense, and its definition."""
    for part in "noun", "verb", "adj", "adv":
        for line in (folder / f"data.{part}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                head, _, gloss = line.partition(" | ")
                fields = head.split()
                words = fields[4:4 + 2 * int(fields[3], 16):2]
                yield [re.sub(r"\(.*", "", word) for word in words], gloss.partition('"')[0]


def compounds(folder: Path) -> set[tuple[str, str]]:
    """A word is a compound if one sense has it in both forms, or if it falls into two words and
    its definition uses one of them: a notebook is a book, but a carpet is no pet."""
    senses = list(synsets(folder))
    known = {word for words, _ in senses for word in words if re.fullmatch("[a-z]{3,}", word)}
    described: dict[str, set[str]] = collections.defaultdict(set)
    found = set()
    for words, gloss in senses:
        lower = [word.lower() for word in words]
        for word in lower:
            parts = re.fullmatch("([a-z]{2,})[-_]([a-z]{2,})", word)
            if parts and parts[1] + parts[2] in lower:
                found.add((parts[1], parts[2]))
        for word in known.intersection(words):
            described[word].update(re.findall("[a-z]+", " ".join([gloss, *lower])))
    uses = collections.Counter(word for words in described.values() for word in words)
    for word, used in described.items():
        for cut in range(3, len(word) - 2):
            halves = word[:cut], word[cut:]
            if (all(half in known and uses[half] >= 20 for half in halves)
                    and GRAMMAR_WORDS.isdisjoint(halves)
                    and any(half + ending in used for half in halves for ending in ("", "s"))):
                found.add(halves)
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(HEAD)
    print(textwrap.fill(" ".join(sorted(map("+".join, compounds(Path(sys.argv[1]))))), 100))
