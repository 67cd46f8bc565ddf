"""Draws the gender and number of nouns and adjectives from sentences in a Romance language.

    romance_nouns.py es sentences.txt lang/es/word-classes.tsv > lang/es/nouns.tsv

A word takes the gender and number of the determiners that stand before it, if they nearly all
agree. Words of the language's own list (the third argument) are left to that list.
"""
import argparse
import re
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

READINGS = ("masculine one", "feminine one", "masculine other", "feminine other")

# The determiners of each reading. Those that are also pronouns or prepositions are left out where
# they would let verbs in: "la mira", "a fazer".
DETERMINERS = {
    "es": ("el del un este ese aquel nuestro algún ningún",
           "una esta esa aquella nuestra alguna ninguna de_la en_la a_la con_la por_la",
           "unos estos esos aquellos nuestros algunos muchos varios los",
           "unas estas esas aquellas nuestras algunas muchas varias las"),
    "pt": ("um do no pelo num meu seu nosso neste nesse algum nenhum",
           "uma da na pela numa minha sua nossa nesta nessa alguma nenhuma",
           "os dos aos pelos uns meus seus nossos alguns muitos vários dois",
           "as das nas pelas umas minhas suas nossas algumas muitas várias duas"),
    # French plural determiners show no gender, so the plurals come from the singulars.
    "fr": ("un du au ce cet aucun", "une cette ma sa ta aucune de_la à_la dans_la sur_la par_la",
           "tous_les certains", "toutes_les certaines"),
    "it": ("il un uno del nel dal sul al quel", "una della nella dalla sulla alla",
           "i dei nei dai sui ai degli negli agli", "delle nelle dalle sulle alle"),
}

# A singular's ending and its plural's; the first that fits counts.
PLURALS = {
    "es": (("ón", "ones"), ("ín", "ines"), ("án", "anes"), ("z", "ces"), ("a", "as"), ("e", "es"),
           ("o", "os"), ("d", "des"), ("l", "les"), ("r", "res")),
    "pt": (("ção", "ções"), ("são", "sões"), ("ão", ""), ("m", "ns"), ("al", "ais"), ("a", "as"),
           ("e", "es"), ("o", "os"), ("r", "res"), ("z", "zes")),
    "fr": (("eau", "eaux"), ("eu", "eux"), ("al", "aux"), ("s", "s"), ("x", "x"), ("z", "z"),
           ("", "s")),
    "it": (),
}

# A feminine noun with a stressed first a takes a masculine article in Spanish: el agua.
MISLEADING = {"es": re.compile(r"h?[aá]\w*[ae]")}

AGREEMENT = 0.8


def fits_number(language: str, word: str, reading: str) -> bool:
    """Italian alone does not make its plurals with s."""
    return language == "it" or word.endswith("s") == reading.endswith("other")


def count_readings(language: str, text: str) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    misleading = MISLEADING.get(language)
    for reading, determiners in zip(READINGS, DETERMINERS[language]):
        either = determiners.replace(" ", "|").replace("_", " ")
        for word in re.findall(rf"\b(?i:{either}) (?=([^\W\d_]{{3,}})\b)", text):
            if not word.islower() or not fits_number(language, word, reading):
                continue
            if not (reading == "masculine one" and misleading and misleading.fullmatch(word)):
                counts[word][reading] += 1
    return counts


def settled(counts: dict[str, Counter[str]]) -> dict[str, str]:
    """Each word's reading, where the evidence is clear. Nouns for people may have both genders, and
    a group of them is masculine, so a word in -nte or -ista is never taken for feminine."""
    words = {}
    for word, seen in counts.items():
        reading, times = seen.most_common(1)[0]
        common_gender = reading.startswith("feminine") and re.search("(nte|ista)s?$", word)
        if times >= AGREEMENT * sum(seen.values()) and not common_gender:
            words[word] = reading
    return words


def plural_of(language: str, word: str) -> str | None:
    for singular, plural in PLURALS[language]:
        if word.endswith(singular):
            return word.removesuffix(singular) + plural if plural else None
    return None


def against_its_ending(word: str, reading: str) -> bool:
    """A feminine in -o or a masculine in -a is mostly a slip; the real ones are listed."""
    return word.removesuffix("s").endswith("o" if reading.startswith("feminine") else "a") \
        and not word.endswith("ão")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", choices=DETERMINERS)
    parser.add_argument("sentences", type=Path, help="Common Voice's sentences, one a line")
    parser.add_argument("listed", type=Path, help="the language's own list of words")
    args = parser.parse_args()

    listed = {word for line in args.listed.read_text(encoding="utf-8").splitlines()
              if not line.startswith("#") for word in line.split("\t")[0].split()}
    words = settled(count_readings(args.language, args.sentences.read_text(encoding="utf-8")))
    for word, reading in list(words.items()):
        plural = plural_of(args.language, word)
        if plural and reading.endswith("one") and word not in listed:
            words.setdefault(plural, reading.replace("one", "other"))

    print("# Made by tools/words/romance_nouns.py from Mozilla Common Voice (CC0).")
    for reading in READINGS:
        group = sorted(word for word in words if words[word] == reading and word not in listed
                       and (args.language == "fr" or not against_its_ending(word, reading)))
        for line in textwrap.wrap(" ".join(group), 100):
            print(f"{line}\t{reading} counting")


if __name__ == "__main__":
    main()
