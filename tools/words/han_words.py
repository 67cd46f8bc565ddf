#!/usr/bin/env python3
"""Makes the tables of Chinese and Japanese words that merely hold a number, for `write` to leave.

    han_words.py zh JIEBA/dict.txt OPENCC/dictionary
    han_words.py ja naist-jdic.csv

Run it from the project's root. A word is listed only if `write` could take part of it for a
number, so the tables are made again when a language's counters change.
"""
import argparse
import csv
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

FIGURE = "[一二三四五六七八九两]"
NUMERAL = "[零〇一二三四五六七八九两十百千万亿億兆]"
GROUP = f"(?:{FIGURE}?千)?零?(?:{FIGURE}?百)?零?(?:{FIGURE}?十)?{FIGURE}?"
NUMBER = f"(?={NUMERAL})(?:{GROUP}[万亿億兆]+)*{GROUP}"
JIEBA = "jieba 0.42.1's dict.txt (MIT licence, Sun Junyi)"
OPENCC = "OpenCC's dictionaries (Apache licence 2.0, Carbo Kuo and others)"
NAIST = ("the NAIST Japanese Dictionary 0.6.3b (BSD licence, Nara Institute of\n"
         "# Science and Technology)")
RAREST_CHINESE = 3  # jieba gives 2 and 3 to what it never counted
RAREST_CHARACTER = 150


def listed(path: str, *names: str) -> set[str]:
    """The keys of some `words` statements of a grammar file."""
    text = Path(path).read_text(encoding="utf-8")
    bodies = (re.findall(rf"^words {name}\n((?:  .*\n)+)", text, re.M)[0] for name in names)
    return {word for body in bodies for word in body.split() if not word.startswith("{")}


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words)) + ")"


def at_risk(words: Iterable[str], language: str) -> set[str]:
    """The words with something that reads as a number, less those that are just an amount."""
    counter = any_of(listed(f"lang/{language}/counters.sayso", "unit-word", "counter"))
    risk = re.compile(f"{NUMERAL}(?:{counter}|{NUMERAL})|.{NUMERAL}$")
    amount = re.compile("(?:第|百分之|千分之|零下|[约近約年月時])?"
                        f"(?:{NUMBER}[多余几]?(?:{counter}|分之|点|比){{0,2}})+"
                        "[半间間前後后目份钟级生内整]?")
    saying = re.compile(f"(?:{NUMERAL}[^点分年月时時块元比十百千万零]){{2}}")
    is_digits = re.compile("[零〇一二三四五六七八九]+年?")
    return {word for word in words if risk.search(word) and not is_digits.fullmatch(word)
            and (not amount.fullmatch(word) or saying.fullmatch(word))}


def chinese_words(path: Path) -> Iterator[str]:
    for line in path.read_text(encoding="utf-8").splitlines():
        word, count, kind = line.split()
        is_amount = kind in ("m", "mq", "q", "t") and re.search(f"{NUMERAL}{{2}}", word)
        if not is_amount and (int(count) > RAREST_CHINESE or kind == "i"):
            yield word


def japanese_words(path: Path) -> Iterator[str]:
    with path.open(encoding="euc_jis_2004", newline="") as rows:
        for row in csv.reader(rows):
            # Streets and wards are often numbered, and given names end in a number by the thousand.
            is_numbered = row[6] == "地域" and re.search("[条線区号番丁]|地割", row[0])
            if row[5] != "数" and row[9] in ("*", "基本形") and not is_numbered and len(row[0]) <= 6:
                yield row[0]


def table(name: str, words: Iterable[str]) -> str:
    lines = textwrap.wrap(" ".join(sorted(words)), 38)
    return f"\ntable {name}\n" + "".join(f"  word -> {' | '.join(x.split())}\n" for x in lines)


def save(path: str, summary: str, sources: str, body: str) -> None:
    head = f"# {summary}\n# Made by tools/words/han_words.py from {sources}.\n"
    Path(path).write_text(head + body, encoding="utf-8")


def save_words(path: str, sources: str, words: set[str]) -> None:
    closing = {word for word in words if re.search(f"[{NUMERAL[1:-1]}兩萬]$", word)}
    in_one = {word for word in closing if word.endswith("一")}
    save(path, "Words that merely hold a number: inside, at their end, and a final 一.", sources,
         table("kept-word", words - closing) + table("closing-word", closing - in_one)
         + table("word-in-one", in_one))


def conversions(path: Path) -> dict[str, list[str]]:
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1:] for row in rows}


def make_chinese(jieba: Path, opencc: Path) -> None:
    words = at_risk(chinese_words(jieba), "zh")
    save_words("lang/zh/kept-words.sayso", JIEBA, words)
    characters = conversions(opencc / "STCharacters.txt")
    phrases = conversions(opencc / "STPhrases.txt")
    taiwan = conversions(opencc / "TWVariants.txt")
    traditional = {phrases[word][0] if word in phrases else
                   "".join(characters.get(c, [c])[0] for c in word) for word in words}
    traditional |= {"".join(taiwan.get(c, [c])[0] for c in word) for word in traditional}
    save_words("lang/zh-Hant/kept-words.sayso", f"{JIEBA}\n# and {OPENCC}", traditional)

    counts: dict[str, int] = {}
    for line in jieba.read_text(encoding="utf-8").splitlines():
        word, count, _ = line.split()
        for character in word:
            counts[character] = counts.get(character, 0) + int(count)
    seen = set(characters) | set("萬億")  # `write` copies these two
    lines = []
    for plain, forms in characters.items():
        others = [form for form in forms if form not in seen]
        if others and counts.get(plain, 0) >= RAREST_CHARACTER:
            seen.update(others)
            lines.append(f"same {plain} {' '.join(others)}\n")
    save("lang/zh/variants.sayso",
         "Conditions see traditional characters as simplified ones, so a cue is listed once.",
         OPENCC, "\n" + "".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=["zh", "ja"])
    parser.add_argument("words", type=Path)
    parser.add_argument("opencc", type=Path, nargs="?")
    args = parser.parse_args()
    if args.language == "ja":
        save_words("lang/ja/kept-words.sayso", NAIST, at_risk(japanese_words(args.words), "ja"))
    elif args.opencc:
        make_chinese(args.words, args.opencc)
    else:
        parser.error("zh needs OpenCC's folder too")


if __name__ == "__main__":
    main()
