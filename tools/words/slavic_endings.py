"""Shrinks a full list of word forms to the endings and exceptions that predict it.

russian.py and polish.py share it. A form's label is its readings, as a dictionary's row has them.
"""
import re
from collections import Counter, defaultdict
from pathlib import Path

FORMS = [f"{case}-{number}" for number in ("sg", "pl")
         for case in ("nom", "gen", "dat", "acc", "ins", "loc")]
WORDS_IN_ROW = 40

# For each kind of word, such as "noun f", the forms that a spelling can be.
Readings = dict[str, set[str]]


def word_counts(path: Path) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d_]+", path.read_text(encoding="utf-8").lower()))


def label(readings: Readings) -> str:
    """A noun's gender is also a reading by itself, for a number that does not govern its form."""
    full = [f"{kind} form={'|'.join(f for f in FORMS if f in forms)}" if forms else kind
            for kind, forms in readings.items()]
    nouns = [kind.replace("noun", "any-form") for kind in readings if kind.startswith("noun")]
    return " | ".join(full + nouns[:1])


def shrink(words: dict[str, tuple[str, float]], least_gain: float) -> dict[str, str]:
    """Takes each word's label and weight. A row is kept if it puts `least_gain` of weight right."""
    rows: dict[str, str] = {}

    def descend(group: list[str], length: int, inherited: str) -> None:
        weights: dict[str, float] = defaultdict(float)
        for word in group:
            weights[words[word][0]] += words[word][1] ** 0.5
        wrong = sum(words[word][1] for word in group if words[word][0] != inherited)
        if wrong < least_gain:
            return
        best = max(sorted(weights), key=lambda name: weights[name])
        agreeing = [word for word in group if words[word][0] == best]
        if (length and len(agreeing) >= 3 and weights[best] > 1.3 * weights[inherited]
                and sum(words[word][1] for word in agreeing) >= least_gain):
            rows["-" + group[0][-length:]] = inherited = best
        longer = defaultdict(list)
        for word in group:
            if len(word) > length + 1:
                longer[word[-length - 1]].append(word)
        for subgroup in longer.values():
            descend(subgroup, length + 1, inherited)

    descend(sorted(words), 0, "")
    for word, (name, weight) in words.items():
        # Whether or not an ending may be the whole word, the word must come out right.
        guesses = {next((rows["-" + word[i:]] for i in range(start, len(word))
                         if "-" + word[i:] in rows), "") for start in (0, 1)}
        if weight >= least_gain and guesses != {name}:
            rows[word] = name
    return rows


def print_table(head: str, rows: dict[str, str]) -> None:
    print("\n".join(f"# {line}".rstrip() for line in head.strip().splitlines()))
    by_label = defaultdict(list)
    for key, name in rows.items():
        by_label[name].append(key)
    for name, keys in sorted(by_label.items()):
        keys.sort()
        for start in range(0, len(keys), WORDS_IN_ROW):
            print(" ".join(keys[start:start + WORDS_IN_ROW]), name, sep="\t")
