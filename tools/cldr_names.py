#!/usr/bin/env python3
"""Write data/signs and data/emoji from CLDR's annotations.

    tools/cldr_names.py /usr/share/unicode/cldr/common data
"""
import gzip
import re
import sys
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

Names = dict[str, str]

CREDIT = "# From CLDR's annotations (Unicode, Inc., Unicode-DFS-2016), by tools/cldr_names.py.\n"
PUNCTUATION = ".,:;!?/\\-_*^%‰&#@§¶°′″"
INHERITED = "↑↑↑"
# CLDR keeps these languages under another code.
ALIASES = {"nb": "no", "kmr": "ku"}
# A sign that has no name takes that of one which means the same.
LOOK_ALIKES = {"≤": "⩽≦", "≥": "⩾≧", "→": "⟶", "←": "⟵", "↔": "⟷", "⇒": "⟹", "⇔": "⟺",
               "~": "∼", "≈": "≃≅≒", "×": "⨯∗⋅∙", "/": "∕⧸", ":": "∶"}
# People mean the mark, and not the button that it is drawn on.
BUTTONS = {"✅": "✔", "❎": "❌"}
# What gives away a name that was never translated.
ENGLISH = {"sign", "than", "superscript", "almost", "equal", "with"}


class Annotations:
    def __init__(self, common: Path) -> None:
        self.folder = common / "annotations"
        supplement = ElementTree.parse(common / "supplemental/supplementalData.xml")
        self.parents = {child: entry.attrib["parent"] for entry in supplement.iter("parentLocale")
                        for child in entry.attrib["locales"].split()}
        self.english = self.inherited("en")

    def inherited(self, locale: str) -> Names:
        if locale in ("", "root"):
            return {}
        names = self.inherited(self.parents.get(locale, locale.rpartition("_")[0]))
        if (path := self.folder / f"{locale}.xml").exists():
            names.update((entry.attrib["cp"], entry.text)
                         for entry in ElementTree.parse(path).iter("annotation")
                         if entry.get("type") == "tts" and entry.text and entry.text != INHERITED)
        return names

    def is_english(self, key: str, name: str) -> bool:
        """One word may well be the same in both languages, as "euro" is."""
        english = self.english.get(key, "")
        return (" " in name and name == english) or bool(
            ENGLISH & set(name.split()) & set(english.split()))

    def of(self, tag: str) -> Names:
        names = self.inherited(ALIASES.get(tag, tag).replace("-", "_"))
        return {key: tidy(name) for key, name in names.items()
                if tag.split("-")[0] == "en" or not self.is_english(key, name)}


def tidy(name: str) -> str:
    name = re.sub("[\u200b\u200e\u200f\u202a-\u202e]", "", name)
    return unicodedata.normalize("NFC", " ".join(name.split()))


def is_sign(key: str) -> bool:
    return len(key) == 1 and (key in PUNCTUATION or unicodedata.category(key) in ("Sm", "Sc"))


def signs_of(names: Names) -> Names:
    """A name that holds a digit or a sign could not be said either."""
    if "\u2010" in names:  # nobody says "hyphen-minus"
        names = {**names, "-": names["\u2010"]}
    names = {**{other: names[sign] for sign, others in LOOK_ALIKES.items() if sign in names
                for other in others}, **names}
    return {key: name.strip("-").replace("/", " ")
            for key, name in sorted(names.items()) if is_sign(key) and
            not any(unicodedata.category(c)[0] in "NS" or c in "%&#@()" for c in name)}


def emoji_of(names: Names) -> Names:
    """Sequences are named by their parts, which keeps the tables small."""
    names = {**names, **{button: names[mark] for button, mark in BUTTONS.items() if mark in names}}
    return {key: name for key, name in sorted(names.items()) if len(key) == 1 and
            (key in "©®‼⁉™ℹ" or key >= "↔" and unicodedata.category(key)[0] != "L") and
            (not is_sign(key) or key in "↔◻◼◽◾⤴⤵")}


def distinct(tables: dict[str, Names]) -> dict[str, str]:
    """Each table as text. A variant that adds nothing to its language is left out."""
    return {tag: "".join(f"{key}\t{name}\n" for key, name in names.items())
            for tag, names in tables.items()
            if names and names != tables.get(tag.rpartition("-")[0])}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    annotations, data = Annotations(Path(sys.argv[1])), Path(sys.argv[2])
    tags = {path.name for path in (data.resolve().parent / "lang").iterdir()}
    names = {tag: annotations.of(tag) for tag in tags}
    for tag, rows in distinct({tag: signs_of(names[tag]) for tag in tags}).items():
        (data / "signs" / f"{tag}.tsv").write_text(CREDIT + rows, encoding="utf-8")
    for tag, rows in distinct({tag: emoji_of(names[tag]) for tag in tags}).items():
        (data / "emoji" / f"{tag}.gz").write_bytes(gzip.compress(rows.encode(), mtime=0))


if __name__ == "__main__":
    main()
