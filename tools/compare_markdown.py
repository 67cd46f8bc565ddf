#!/usr/bin/env python3
"""Hold the Markdown reader against cmark-gfm, on the examples of a specification.

    tools/compare_markdown.py [--sayso build/sayso] [--show] SPEC...

A SPEC is the spec.txt of CommonMark or GFM, perhaps under gzip. Debian's cmark-gfm has the latter:
/usr/share/doc/cmark-gfm/spec.txt.gz. An example agrees if its letters and digits are those that
cmark-gfm shows, in order, and no sign of markup is left that it does not show. Code and addresses
are read, and a grammar without rules keeps the words as they are written.
"""
import argparse
import collections
import gzip
import html.parser
import json
import re
import subprocess
import tempfile
from pathlib import Path

EXAMPLE = re.compile(r"^`{32} example[^\n]*\n(.*?)^\.\n.*?^`{32}$|^#+ ([^\n]*)$", re.S | re.M)
# Tags that are not HTML's pass through for the voice. Brackets and pauses are not heard.
TAG = re.compile(r"""</?[A-Za-z][\w:-]*(?: +[\w:-]+(?: *= *(?:"[^"<]*"|'[^'<]*'|[^ <>]+))?)* */?>"""
                 r"|<[!?][^<>]*>")
SIGNS = "#*<=>\\_`|~&"
KINDS = ("agree", "words lost", "markup left")
UNSEEN = ("script", "style")


class Shown(html.parser.HTMLParser):
    """The text of a page, with the descriptions of its images and the numbers of its items."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.text = ""
        self.feed(page)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "img":
            self.text += dict(attrs).get("alt") or ""
        elif tag in ("br", "td", "th", "div", "p", "li"):
            self.text += " "

    def handle_data(self, data: str) -> None:
        if getattr(self, "cdata_elem") not in UNSEEN:
            self.text += data


def examples(path: Path) -> list[tuple[str, str]]:
    """The section and the Markdown of each."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    found, section = [], ""
    for match in EXAMPLE.finditer(data.decode()):
        section = match[2] or section
        if not match[2]:
            found.append((section, match[1].replace("→", "\t")))
    return found


def shown(markdown: str) -> str:
    flags = ["--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tasklist"]
    return Shown(subprocess.run(["cmark-gfm", *flags], input=markdown, encoding="utf-8", check=True,
                                stdout=subprocess.PIPE).stdout).text


def said(sayso: str, texts: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        grammar, pack, rows = (Path(folder, name) for name in ("a.sayso", "a.pack", "a.jsonl"))
        grammar.write_text("language en\nrule none symbol\n  match \\x{2603}\n  say snow\n")
        rows.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        subprocess.run([sayso, "compile", grammar, "-o", pack], check=True)
        out = subprocess.run([sayso, "speak", "--pack", pack, "--markup=markdown", "--code=read",
                              "--urls=read", "--emoji=read", "--no-clean", rows],
                             encoding="utf-8", check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line)["text"] for line in out.split("\n")[:-1]]


def fault(theirs: str, ours: str) -> str | None:
    """The numbers of items, and the words for task boxes and struck text, are said on purpose."""
    theirs, ours = TAG.sub(" ", theirs), TAG.sub(" ", re.sub("Done:|To do:|crossed out:", "", ours))
    words = [re.findall(r"[^\W_]", re.sub(r"\b\d{1,3}[.)](?!\S)", "", text))
             for text in (theirs, ours)]
    rest = iter(words[1])
    if not all(letter in rest for letter in words[0]):
        return "words lost"
    if words[0] != words[1] or any(ours.count(sign) > theirs.count(sign) for sign in SIGNS):
        return "markup left"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("specs", nargs="+", type=Path, metavar="SPEC")
    parser.add_argument("--sayso", default="build/sayso")
    parser.add_argument("--show", action="store_true", help="print each example that differs")
    args = parser.parse_args()
    for path in args.specs:
        cases = examples(path)
        counts: collections.Counter[str] = collections.Counter()
        for n, ((section, text), ours) in enumerate(
                zip(cases, said(args.sayso, [text for _, text in cases])), 1):
            theirs = shown(text)
            kind = fault(theirs, ours)
            counts[kind or "agree"] += 1
            if kind and args.show:
                print(f"{n} {section}: {kind}: {text!r}")
                print(f"    {theirs.strip()!r}, not {ours.strip()!r}")
        print(f"{path.name}: {len(cases)} examples;",
              ", ".join(f"{kind} {counts[kind]}" for kind in KINDS))


if __name__ == "__main__":
    main()
