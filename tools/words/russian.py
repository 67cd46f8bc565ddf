#!/usr/bin/env python3
"""Prints lang/ru/words.tsv: the part of speech, gender and forms of Russian words.

Usage: russian.py HUNSPELL_STEM SENTENCES COPYRIGHT

HUNSPELL_STEM is the path of Alexander Lebedev's ru_RU.dic and ru_RU.aff (Debian's hunspell-ru)
without the suffix. SENTENCES is Common Voice's Russian text, which tells the common words.
COPYRIGHT is the dictionary's licence, which goes at the head of the table.
"""
import re
import sys
from collections import defaultdict
from pathlib import Path

from slavic_endings import Readings, label, print_table, shrink, word_counts

HEAD = """Made by tools/words/russian.py. Words were chosen by their counts in Common Voice (CC0).
This is a modified version of Alexander I. Lebedev's spelling dictionary, under this licence:

"""
NOUN_FLAGS = set("FGHIJKNO")
SHOW_GENDER = {"nom-sg", "gen-sg", "acc-sg"}  # the forms that follow 1 and 2
MEN = set("мужчина папа дядя дедушка юноша судья коллега староста старшина слуга".split())

# The first ending that fits gives the forms.
PLURAL = [("[аяь]ми", "ins-pl"), ("[ая]х", "loc-pl"), ("[ая]м", "dat-pl")]
IN_A = PLURAL + [("ии", "gen-sg dat-sg loc-sg nom-pl acc-pl"), ("[ыи]", "gen-sg nom-pl acc-pl"),
                 ("е", "dat-sg loc-sg"), ("[оеё][йю]", "ins-sg"), ("[ую]", "acc-sg")]
IN_SOFT_SIGN = PLURAL + [("и", "gen-sg dat-sg loc-sg nom-pl acc-pl"), ("ью", "ins-sg")]
MASCULINE = PLURAL + [("[ая]", "gen-sg"), ("[ую]", "dat-sg loc-sg"), ("[оеё]м", "ins-sg"),
                      ("е|ии", "loc-sg"), ("[ыи]", "nom-pl acc-pl")]
NEUTER = [("[ая]", "gen-sg nom-pl acc-pl"), ("[ую]", "dat-sg")] + MASCULINE
ADJECTIVE = [("[ыи]ми", "ins-pl"), ("[ыи]х", "gen-pl loc-pl"), ("[ыи]м", "ins-sg dat-pl"),
             ("[ыи]е", "nom-pl acc-pl"), ("[ое]го", "gen-sg"), ("[ое]му", "dat-sg"),
             ("[ое]м", "loc-sg"), ("[ыи]й", "m nom-sg acc-sg"), ("[ая]я", "f nom-sg"),
             ("[ую]ю", "f acc-sg"), ("[ое]е", "n nom-sg acc-sg"),
             ("[ое]й", "nom-sg gen-sg dat-sg acc-sg ins-sg loc-sg")]


def forms_of(word: str, endings: list[tuple[str, str]], otherwise: str) -> list[str]:
    return next((forms for ending, forms in endings if re.search(f"({ending})$", word)),
                otherwise).split()


def reading(word: str, lemma: str, flags: str) -> tuple[str, list[str]]:
    if "A" in flags:
        forms = forms_of(word.removesuffix("ся"), ADJECTIVE, "")
        if forms and len(forms[0]) == 1:
            return f"adjective {forms[0]}", forms[1:]
        return ("adjective" if forms else "other"), forms
    if not NOUN_FLAGS & set(flags):
        return ("verb" if "L" in flags else "other"), []
    if lemma[-1] in "ыи":
        plural = "nom-pl acc-pl" if word == lemma else " ".join(forms_of(word, PLURAL, "gen-pl"))
        return "noun", plural.split()
    if lemma[-1] in "ая":
        gender, endings = "m" if lemma in MEN else "f", IN_A
    elif lemma[-1] == "ь" and set("FN") & set(flags):
        gender, endings = "f", IN_SOFT_SIGN
    else:
        gender, endings = ("n", NEUTER) if lemma[-1] in "оеё" else ("m", MASCULINE)
    if word == lemma:
        return f"noun {gender}", ["nom-sg"] + ["acc-sg"] * (endings is not IN_A)
    return f"noun {gender}", forms_of(word, endings, "gen-pl")


def gender_of_genitive(word: str, lemmas: dict[str, str]) -> str:
    """The dictionary lists a genitive plural such as "недель" or "окон" as a word of its own."""
    stems = [word.removesuffix("ь")]
    if word[-2] in "оеё":
        stems += [word[:-2] + word[-1], word[:-2] + "ь" + word[-1]]
    return next((gender for ending, gender in (("а", "f"), ("я", "f"), ("о", "n")) for stem in stems
                 if NOUN_FLAGS & set(lemmas.get(stem + ending, ""))), "")


def main(stem: str, sentences: str, licence: str) -> None:
    suffixes = defaultdict(list)
    for line in Path(stem + ".aff").read_text(encoding="utf-8").splitlines():
        if len(row := line.split()) >= 5 and row[0] == "SFX":
            _, flag, cut, added, condition = row[:5]
            suffixes[flag].append((cut.strip("0"), added.strip("0"), re.compile(condition + "$")))
    counts = word_counts(Path(sentences))
    found: dict[str, list[tuple[float, str, list[str]]]] = defaultdict(list)
    lines = Path(stem + ".dic").read_text(encoding="utf-8").splitlines()[1:]
    lemmas = {lemma: flags for lemma, _, flags in (line.partition("/") for line in lines)}
    for place, (lemma, flags) in enumerate(lemmas.items()):
        if not flags and counts[lemma] < 50 and len(lemma) > 3:
            if gender := gender_of_genitive(lemma, lemmas):
                found[lemma].append((2 + counts[lemma], f"noun {gender}", ["gen-pl"]))
            if gender or re.search("(ов|ев|ей|[ая](х|м|ми)|[кц][ауи])$", lemma):
                continue
        is_noun = bool(NOUN_FLAGS & set(flags)) and "A" not in flags
        # Other words end regularly, so the common ones and a sample of the rest will do.
        if not lemma.islower() or not (is_noun or counts[lemma] or flags and place % 8 == 0):
            continue
        words = {lemma} | {lemma.removesuffix(cut) + added for flag in flags
                           for cut, added, fits in suffixes[flag]
                           if lemma.endswith(cut) and fits.search(lemma)}
        seen = sum(counts[word] for word in words)
        for word in words:
            weight = (1 + seen if is_noun else 1 + counts[word]) if seen else 0.3
            if not flags and seen >= 20:
                weight *= 10
            kind, forms = reading(word, lemma, flags)
            if not seen and is_noun and len(lemma) <= 11 and SHOW_GENDER & set(forms):
                weight = 1.0
            for spelling in {word, word.replace("ё", "е")}:
                found[spelling].append((weight, kind, forms))
    labelled = {}
    for word, entries in found.items():
        entries.sort(reverse=True)
        readings: Readings = {}
        for weight, kind, forms in entries:
            if weight * 3 > entries[0][0]:
                readings.setdefault(kind, set()).update(forms)
        labelled[word] = label(readings), entries[0][0]
    print_table(HEAD + Path(licence).read_text(encoding="utf-8"), shrink(labelled, 1))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
