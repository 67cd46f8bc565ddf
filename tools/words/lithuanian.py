#!/usr/bin/env python3
"""Prints lang/lt/verbs.tsv: forms of Lithuanian verbs, and the case of a number after each.

Usage: lithuanian.py WORD_LIST

lithuanian-verbs.txt, beside this tool, has the common verbs with their cases. WORD_LIST is
lt_LT.dic of Debian's hunspell-lt. It supplies the present and future of all other verbs, which no
ending tells from a noun; the class of such a verb suggests its case.
"""
import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Iterator

HEAD = """# Made by tools/words/lithuanian.py. The cases are model-written.
# The rarer verbs are from ispell-lt, copyright 2000-2013 Albertas Agejevas, under the BSD licence
# in data/LICENSE-ispell-lt."""

# The end of an infinitive, and those of its present and its past.
REGULAR = (("uoti", "uoja", "avo"), ("auti", "auja", "avo"), ("inti", "ina", "ino"),
           ("enti", "ena", "eno"), ("oti", "oja", "ojo"), ("ėti", "ėja", "ėjo"), ("yti", "o", "ė"))

# The end of a noun or an adjective, and its other endings that a verb may have too.
DECLINED = (("as", "as a o os u us ai i"), ("is", "is i ė ės ys ia"), ("ys", "ys is ia"),
            ("us", "us i aus ia ios"), ("a", "a os as"), ("ė", "ė ės es"))

# The grammar looks a verb up under these, so a prefixed form of a listed verb needs no row.
PREFIXES = ("ne ap api at ati į iš nu pa par per pra pri su už apsi atsi įsi išsi nusi pasi persi "
            "prisi susi užsi").split()


def principal_parts(entry: str) -> tuple[str, str, str]:
    if "," in entry:
        infinitive, present, past = entry.split(",")
        return infinitive, present, past
    plain = entry.removesuffix("s")
    reflexive = "si" if plain != entry else ""
    for end, present, past in REGULAR:
        if plain.endswith(end):
            stem = plain.removesuffix(end)
            return entry, stem + present + reflexive, stem + past + reflexive
    sys.exit(f"lithuanian-verbs.txt: {entry} needs its present and its past")


def softened(stem: str) -> str:
    """A stem before -iau and -iu: mat- gives mačiau."""
    return re.sub("d$", "dž", re.sub("t$", "č", stem)) + "i"


def future_stem(infinitive: str) -> str:
    stem = re.sub("ž$", "š", infinitive.removesuffix("ti"))
    return stem if stem[-1] in "sš" else stem + "s"


def third_person(infinitive: str, present: str, past: str) -> list[str]:
    """The forms that may have the number for their subject."""
    if infinitive.endswith("tis"):
        stem = infinitive.removesuffix("tis")
        return [present, past, future_stem(stem + "ti") + "is", stem + "tųsi", stem + "davosi"]
    stem = infinitive.removesuffix("ti")
    return [present, past, future_stem(infinitive), stem + "tų", stem + "davo"]


def other_forms(infinitive: str, present: str, past: str) -> list[str]:
    if infinitive.endswith("tis"):
        now, then = present.removesuffix("si"), past.removesuffix("si")
        return [infinitive, now + "mės", now + "tės", then + "mės"]
    stem, now, then = infinitive.removesuffix("ti"), present[:-1], past[:-1]
    future, order = future_stem(infinitive), re.sub("[gk]$", "", stem) + "k"
    i_do = {"a": now + "u", "o": now + "au", "i": softened(now) + "u"}[present[-1]]
    i_did = (softened(then) if past.endswith("ė") else then) + "au"
    return [infinitive, i_do, present + "me", present + "te", i_did, past + "me", past + "te",
            then + ("ei" if past.endswith("ė") else "ai"), future + "iu", future + "i",
            future + "ime", future + "ite", order, order + "ite", order + "ime", stem + "čiau",
            stem + "davau", stem + "damas", stem + "dama", stem + "dami", then + "ęs", then + "ę",
            then + "usi", then + "us", now + ("int" if present.endswith("i") else "ant")]


def listed_forms(path: Path, nominal: set[str]) -> Iterator[tuple[str, str]]:
    case = ""
    for entry in re.sub("#.*", "", path.read_text("utf-8")).split():
        if entry.endswith(":"):
            case = entry[:-1]
            continue
        parts = principal_parts(entry)
        yield from ((form, case) for form in third_person(*parts))
        # "I have lived" has its subject already. An infinitive shares that of the verb before it.
        yield from ((form, "acc" if case == "nom" and form != parts[0] else case)
                    for form in other_forms(*parts) if form[-1] != "u" or form not in nominal)
        if case == "ins" and parts[0].endswith("ti"):
            yield from ((parts[0][:-1] + end, case) for end in ("a", "as", "os"))


def nominal_forms(entries: list[tuple[str, str]]) -> set[str]:
    """Forms of nouns and adjectives, and words that do not inflect: "metu" is seldom "I throw"."""
    return {word.removesuffix(end) + other
            for word, flags in entries if set(flags) & set("DBIKHV")
            for end, others in DECLINED if word.endswith(end) for other in others.split()
            } | {word for word, flags in entries if flags in ("", "N")}


def rarer_forms(entries: list[tuple[str, str]], nominal: set[str]) -> Iterator[tuple[str, str]]:
    for word, flags in entries:
        if "T" in flags and word.endswith("ti"):
            form, has_no_object = future_stem(word), word.endswith(("auti", "ėti"))
        elif "E" in flags:
            form, has_no_object = word, word.endswith(("sta", "šta", "auja", "ėja", "ioja"))
        else:
            continue
        if form not in nominal and len(form) > 4 and form.islower():
            yield form, "nom" if has_no_object else "acc"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = Path(sys.argv[1]).read_text("iso8859-13").split()[1:]
    entries = [line.partition("/")[::2] for line in lines]
    nominal = nominal_forms(entries)
    listed = dict(listed_forms(Path(__file__).with_name("lithuanian-verbs.txt"), nominal))
    cases = {form: case for form, case in rarer_forms(entries, nominal)
             if not any(form.removeprefix(prefix) in listed for prefix in PREFIXES)} | listed
    by_case = defaultdict(list)
    for form, case in sorted(cases.items()):
        by_case[case].append(form)
    print(HEAD)
    for case, forms in sorted(by_case.items()):
        for line in textwrap.wrap(" ".join(forms), 110):
            print(f"{line}\t{case}")


if __name__ == "__main__":
    main()
