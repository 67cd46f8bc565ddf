#!/usr/bin/env python3
"""Print data/formats.def: each language's months, partial dates, decimal sign, yes and no.

    tools/cldr_formats.py /usr/share/unicode/cldr/common >data/formats.def
"""
import functools
import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

HEAD = """\
/* A language's tag, its decimal sign, its patterns for a month with a year and with a day, its
 * months in a date and alone, and its yes and no. No months alone means the same as in a date.
 * From CLDR (Unicode, Inc., Unicode-DFS-2016), by tools/cldr_formats.py. */
"""
CALENDAR = "dates/calendars/calendar[@type='gregorian']/"
SURE = (None, "approved", "contributed")


class Locales:
    def __init__(self, common: Path) -> None:
        self.folder = common / "main"
        supplement = ElementTree.parse(common / "supplemental/supplementalData.xml")
        self.parents = {child: entry.attrib["parent"] for entry in supplement.iter("parentLocale")
                        for child in entry.attrib["locales"].split()}

    @functools.lru_cache(maxsize=8)
    def tree(self, locale: str) -> ElementTree.Element:
        path = self.folder / f"{locale}.xml"
        return ElementTree.parse(path).getroot() if path.exists() else ElementTree.Element("ldml")

    def find(self, locale: str, path: str) -> str:
        """From the language or its nearest parent, short of the root, which has placeholders."""
        if locale in ("", "root"):
            return ""
        for entry in self.tree(locale).iterfind(path):
            if entry.text not in (None, "↑↑↑") and entry.get("draft") in SURE and (
                    "alt" not in entry.attrib):
                return entry.text or ""
        return self.find(self.parents.get(locale, locale.rpartition("_")[0]), path)

    def months(self, locale: str, context: str) -> list[str]:
        return [self.find(locale, f"{CALENDAR}months/monthContext[@type='{context}']/"
                          f"monthWidth[@type='wide']/month[@type='{n}']") for n in range(1, 13)]

    def answers(self, locale: str) -> list[str]:
        """Some locales have English here, or a look-alike of the colon before the short form."""
        words = [re.split("[:ः៖]", self.find(locale, f"posix/messages/{name}"))[0]
                 .strip("\u200b").lower() for name in ("yesstr", "nostr")]
        return ["", ""] if words[0] == "yes" and locale.split("_")[0] != "en" else words

    def row(self, tag: str) -> list[str]:
        locale = tag.replace("-", "_")
        in_date = self.months(locale, "format")
        alone = [a or b for a, b in zip(self.months(locale, "stand-alone"), in_date)]
        pattern = CALENDAR + "dateTimeFormats/availableFormats/dateFormatItem[@id='%s']"
        return [self.find(locale, "numbers/symbols[@numberSystem='latn']/decimal") or ".",
                self.find(locale, pattern % "yMMMM") or "MMMM y",
                self.find(locale, pattern % "MMMMd") or "d MMMM",
                "|".join(in_date) if all(in_date) else "",
                "|".join(alone) if all(alone) and alone != in_date else "",
                *self.answers(locale)]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    locales = Locales(Path(sys.argv[1]))
    tags = {path.stem for path in locales.folder.iterdir() if "_" not in path.stem} - {"root"}
    tags |= {path.name for path in (Path(__file__).resolve().parents[1] / "lang").iterdir()}
    rows = {tag: locales.row(tag) for tag in sorted(tags)}
    print(HEAD)
    for tag, row in rows.items():
        if row != rows.get(tag.rpartition("-")[0], locales.row("root")):
            print(f"FORMATS({json.dumps([tag, *row], ensure_ascii=False)[1:-1]})")


if __name__ == "__main__":
    main()
