#!/usr/bin/env python3
"""Measure sayso against gold data, and hold the figures against goals.tsv.

    measure.py JOB [GLOB ...] --data DIR      one job, on the sets whose names match
    measure.py speak 'en/*' -m 20 --data DIR  the same, showing 20 misses of each set

Run it from the project's root. It exits 1 if a goal falls short.

The gold data is not part of the project. Its files are UTF-8 and tab-separated, without
quoting. In an expected text ⟨a|b⟩ means either, and further columns are alternatives.

    DIR/speak/LANG/SET.tsv      class, written, spoken
    DIR/write/LANG/SET.tsv      class, spoken, written
    DIR/clean/SET.tsv           language, kind, input, expected
    DIR/graphemes/LANG/SET.tsv  word, its graphemes
    DIR/pairs/SET.tsv           same or differ, language, kind, two texts
    DIR/score/LANG/SET.tsv      id, reference, a system's output
    DIR/homophones/LANG/SET.tsv the same
    DIR/latin/LANG/SET.tsv      a word as typed in Latin letters, the word in its own
    DIR/romanize/LANG/SET.tsv   a word, its ISO 15919
    DIR/cases/SET.toml          tables of files, run (a shell command), has and lacks
    DIR/text/LANG.txt           running text
"""
from __future__ import annotations

import argparse
import collections
import fnmatch
import functools
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Row = list[str]
Figures = dict[str, float]
Results = Iterator[tuple[str, Figures]]

NUMBER_WORDS = """one two three four five six seven eight nine ten eleven twelve
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty
    forty fifty sixty seventy eighty ninety""".split()
CONFUSABLE = [NUMBER_WORDS, ["thousand", "million", "billion"], ["minus", "plus"],
              ["dollars", "pounds", "euros", "percent"],
              ["kilometers", "meters", "millimeters", "kilograms", "milligrams"]]
AND_IN_NUMBER = re.compile(
    r"\band (?=(?:%s|first|second|third|fifth|eighth|ninth|twelfth))"
    % "|".join(NUMBER_WORDS))
# Several sets leave these unexpanded, so there either form is right.
TITLES = {"mr": "mister", "mrs": "missus", "dr": "doctor", "st": "saint|street",
          "jr": "junior", "vs": "versus", "etc": "et cetera", "co": "company"}
LOOKALIKES = str.maketrans("يىكہھۀةۃ", "ییکههههه")
# One word, spelled in more than one accepted way.
SPELLINGS = str.maketrans(
    "أإآँঁ", "اااंং", "\u093c\u09bc\u0a3c\u0654\u064b\u064e\u064f\u0650\u0651\u0652")
ETHIOPIC = {start + order: same + order for order in range(7) for start, same in
            ((0x1220, 0x1230), (0x1340, 0x1338), (0x1280, 0x1200),
             (0x1210, 0x1200), (0x12D0, 0x12A0))}
ETHIOPIC.update({ord(a): ord(b) for a, b in zip("ሃሓኃኣዓ", "ሀሀሀአአ")})
CHOICE = re.compile("⟨(.*?)⟩")
DECIMAL_COMMA = "de es fr it nl pl pt ru sv vi".split()
# What a case may call beside sayso: the word errors, as "1 of 5", or else score's message.
CASE_PRELUDE = """errors() { sayso score --json "$@" | python3 -c 'import json, sys
for line in sys.stdin: print("%(word_errors)d of %(words)d" % json.loads(line)["systems"][0])'; }
"""


class Bench:
    """The command under test, the data, and what the caller asked to see."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.sayso: str = args.sayso
        self.data: Path = args.data
        self.globs: list[str] = args.glob or ["*"]
        self.max_misses: int = args.misses
        self.seed: int = args.seed
        self.scratch = scratch

    @functools.cached_property
    def languages(self) -> list[str]:
        """The tags that have a grammar."""
        rows = map(str.split, self.run("languages").splitlines()[1:])
        return [row[0] for row in rows if "speak" in row]

    def speaks(self, lang: str) -> bool:
        return lang.split("-")[0] in self.languages

    def wanted(self, name: str) -> bool:
        return any(fnmatch.fnmatch(name, glob) for glob in self.globs)

    def sets(self, folder: str, pattern: str) -> Iterator[tuple[str, Path]]:
        root = self.data / folder
        for path in sorted(root.glob(pattern)):
            name = path.relative_to(root).with_suffix("").as_posix()
            if self.wanted(name):
                yield name, path

    def file(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / name
        path.write_bytes("".join(line + "\n" for line in lines).encode())
        return path

    def run(self, *args: object, stdin: str = "") -> str:
        command = [self.sayso, *map(str, args)]
        done = subprocess.run(command, input=stdin.encode(), capture_output=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)}: exit {done.returncode}: "
                     f"{done.stderr.decode(errors='replace').strip()[-300:]}")
        return done.stdout.decode()

    def map(self, lines: list[str], *args: object) -> list[str]:
        out = self.run(*args, stdin="".join(x + "\n" for x in lines)).split("\n")[:-1]
        if len(out) != len(lines):
            sys.exit(f"{args[0]}: {len(lines)} lines in, {len(out)} out")
        return out

    def score(self, lang: str, refs: list[str], hyps: list[str],
              *flags: object) -> Any:
        out = self.run("score", "-l", lang, "--format", "text", "--json", *flags,
                       self.file("ref.txt", refs), self.file("hyp.txt", hyps))
        return json.loads(out)["systems"][0]

    def errors(self, lang: str, refs: list[str], hyps: list[str],
               *flags: object) -> list[int]:
        log = self.scratch / "utterances.jsonl"
        self.score(lang, refs, hyps, "--utterances", log, *flags)
        return [json.loads(line)["word_errors"] for line in lines_of(log)]

    def share(self, oks: list[bool], *columns: list[str]) -> float:
        """Percent true; prints the first misses, one column a line."""
        misses = [i for i, ok in enumerate(oks) if not ok]
        for i in misses[:self.max_misses]:
            print("\n".join("    " + column[i] for column in columns), end="\n\n")
        return 100 * sum(oks) / len(oks)


def lines_of(path: Path) -> list[str]:
    return path.read_bytes().decode().split("\n")[:-1]


def rows_of(path: Path) -> list[Row]:
    return [line.split("\t") for line in lines_of(path)]


def column(rows: list[Row], index: int) -> list[str]:
    return [row[index] for row in rows]


def language(name: str) -> str:
    return name.split("/")[0]


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def strict(text: str) -> str:
    """The words, without case or punctuation. Digits and symbols stay."""
    text = re.sub("['’\u200b-\u200f]", "", nfc(text).lower())
    return " ".join("".join(
        " " if c == "`" or (unicodedata.category(c)[0] == "P" and c not in "%&@")
        else c for c in text).split())


def fair(text: str, lang: str) -> str:
    """strict(), and blind to house style: spacing, "and", oh or zero, spelling."""
    text = strict(text)
    if lang[:2] == "en":
        text = re.sub(r"\b(oh|zero)\b", "o", AND_IN_NUMBER.sub("", text))
        text = text.replace("misses", "missus")
    else:
        text = text.replace("مائة", "مئة").translate(LOOKALIKES).translate(SPELLINGS)
    return (text.translate(ETHIOPIC) if lang in ("am", "ti") else text).replace(" ", "")


def readings(row: Row) -> list[str]:
    """Every accepted reading of a speak row, the usual one first."""
    found: list[str] = []
    for text in row[2:]:
        parts = [part.split("|") if i % 2 else [part]
                 for i, part in enumerate(CHOICE.split(text))]
        found += map("".join, itertools.islice(itertools.product(*parts), 2000))
    return found


def with_titles(row: Row) -> Row:
    def either(word: re.Match[str]) -> str:
        return f"⟨{word[0]}|{TITLES[word[0].lower()]}⟩"
    title = re.compile(r"\b(%s)\b(?![^⟨]*⟩)" % "|".join(TITLES), re.I)
    return row[:2] + [title.sub(either, text) for text in row[2:]]


def corrupted(rows: list[Row]) -> list[tuple[str, str, str]]:
    """(written, right reading, the same with one number, unit or sign swapped)."""
    rng, found = random.Random(1), []
    for row in rows:
        words, kept = strict(readings(row)[0]).split(), strict(row[1]).split()
        swaps = [(i, others) for i, word in enumerate(words) if word not in kept
                 for group in CONFUSABLE if word in group
                 if (others := [w for w in group if w not in words])]
        if swaps:
            at, others = rng.choice(swaps)
            wrong = [*words[:at], rng.choice(others), *words[at + 1:]]
            found.append((row[1], " ".join(words), " ".join(wrong)))
    return found


def judged(lang: str, rows: list[Row], got: list[str]) -> tuple[list[bool], list[bool]]:
    """Which outputs are right, by the strict and by the fair rule."""
    def words(text: str) -> list[str]:
        return ["o" if word == "oh" else word for word in strict(text).split()]

    gold = [readings(with_titles(r) if lang == "en" else r) for r in rows]
    exact = [words(out) in map(words, golds) for out, golds in zip(got, gold)]
    return exact, [
        ok or (row[0] != "keep" and fair(out, lang) in (fair(g, lang) for g in golds))
        for row, out, golds, ok in zip(rows, got, gold, exact)]


def speak(bench: Bench) -> Results:
    """Percent of sentences read entirely right, by the fair and the strict rule."""
    for name, path in bench.sets("speak", "*/*.tsv"):
        lang, rows = language(name), rows_of(path)
        got = bench.map(column(rows, 1), "speak", "-l", lang) if bench.speaks(lang) \
            else column(rows, 1)
        exact, oks = judged(lang, rows, got)
        yield name, {"rows": len(rows), "strict": 100 * sum(exact) / len(rows),
                     "fair": bench.share(oks, column(rows, 1), got, column(rows, 2))}


def guesses(bench: Bench) -> Results:
    """Percent of misread sentences in which a span is marked as a guess, and of the others."""
    for name, path in bench.sets("speak", "*/*.tsv"):
        lang, rows = language(name), rows_of(path)
        if not bench.speaks(lang):
            continue
        got = list(map(json.loads, bench.map(column(rows, 1), "speak", "-l", lang, "--json")))
        oks = judged(lang, rows, [x["output"] for x in got])[1]
        marks = [any("ambiguous_with" in span or "last_resort" in span for span in x["spans"])
                 for x in got]
        wrong = [mark for mark, ok in zip(marks, oks) if not ok]
        right = [mark for mark, ok in zip(marks, oks) if ok]
        if wrong and right:
            yield name, {"misread": len(wrong), "caught": 100 * statistics.mean(wrong),
                         "alarms": 100 * statistics.mean(right)}


def values(bench: Bench) -> Results:
    """Probes that need no gold, in every language that speaks. Percent of them in which:
    apart, two different values are not said alike; whole, no sign is left between two
    spoken numbers and a grouping space changes nothing; native, no English name of a sign
    is said; back, write restores the digits or leaves the words."""
    def comes_back(number: str, text: str) -> bool:
        runs = ["".join(str(int(c)) for c in run) for run in re.findall(r"\d+", text)]
        return "".join(runs) == number.replace(":", "") or set(runs) <= set(number.split(":"))

    rng = random.Random(bench.seed)
    a, b, c = rng.sample(range(2, 10), 3)
    raised = "⁰¹²³⁴⁵⁶⁷⁸⁹"[a]
    amounts = [form.format(a=a, b=b, c=c) for form in (
        "{a}", "{a}{b}", "0.{a}", "{a},{b}", "{a} °C", "{a}%", "${a}", "€{a}00", "{a} kg",
        "{a}k", "{a}.{b}M", "{a}x", "{a}0s", "½", "3/4", "{a} 1/2", "{a}{b}{c}{a}{b}")]
    unlike = [(sign + x, x) for sign in "-−–" for x in amounts] + [
        (f"{a}{sign}{b}{unit}", f"{a} {b}{unit}") for sign in ".," for unit in (" mg", "%")
    ] + [(f"{a}.{b}", f"{a} {b}"), (f"10⁻{raised}", f"10{raised}"), (f"{a}²", f"{a} 2")]
    tokens = [x for x in amounts if not x.isdecimal()] + [
        f"{a}.{b}", f"{a}.{b}{c}", f"{a}{b},{c}", f"{a}.{b}{c}{a}", f"{a},{b}{c}{a}", f"{a}.{b}%",
        f"1.{a}00.000", f"1,{a}00,000", f"{a}{b}/{c}{a}", f"{a}:{b}", f"1{a}.30", f"{a}~{b}",
        f"10⁻{raised}", f"±{a}", f"{a}×{b}", f"{a}‰", f"≈{a}", f"≤{a}", f"{a}+"]
    grouped = [(f"{a}00{space}000", f"{a}00000") for space in " \u00a0\u202f"]
    numbers = [str(n) for n in (*range(11, 21), *rng.sample(range(21, 10000), 40)) if n % 100] + [
        f"{rng.randrange(1, 13)}:{rng.randrange(10, 60)}" for _ in range(30)]
    english = re.compile(r"\b(sign|superscript|solidus|operator|vulgar|almost|than)\b")

    for lang in filter(bench.wanted, bench.languages):
        def say(texts: Iterable[str]) -> list[str]:
            spoken = bench.map([f"… {x} …" for x in texts], "speak", "-l", lang)
            return [x.strip("… ") for x in spoken]

        one, other = (say(side) for side in zip(*unlike))
        apart = [fair(x, lang) != fair(y, lang) for x, y in zip(one, other)]
        said, (spaced, plain) = say(tokens), (say(side) for side in zip(*grouped))
        whole = [not re.search(r"\S[.,:/]\S", x) for x in said] + [
            fair(x, lang) == fair(y, lang) for x, y in zip(spaced, plain)]
        written = bench.map(say(numbers), "write", "-l", lang)
        yield lang, {
            "apart": bench.share(apart, [x for x, _ in unlike], one),
            "whole": bench.share(whole, tokens + [x for x, _ in grouped], said + spaced),
            "native": 100 if lang[:2] == "en" else
            bench.share([not english.search(x) for x in said], tokens, said),
            "back": bench.share(list(map(comes_back, numbers, written)), numbers, written)}


def cases(bench: Bench) -> Results:
    """Percent of small command-line cases whose output, in lower case and with single
    spaces, matches every pattern of `has` and none of `lacks`."""
    path_variable = f"{Path(bench.sayso).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    for name, path in bench.sets("cases", "*.toml"):
        table, oks, outputs = tomllib.loads(path.read_text(encoding="utf-8")), [], []
        for case in table.values():
            folder = Path(tempfile.mkdtemp(dir=bench.scratch))
            for file, text in case.get("files", {}).items():
                (folder / file).parent.mkdir(exist_ok=True)
                (folder / file).write_bytes(text.encode())
            done = subprocess.run(
                ["bash", "-c", CASE_PRELUDE + case["run"]], cwd=folder, stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT, env={**os.environ, "PATH": path_variable})
            out = " ".join(done.stdout.decode(errors="replace").lower().split())
            outputs.append(out[:400])
            oks.append(all(re.search(x, out) for x in case.get("has", [])) and
                       not any(re.search(x, out) for x in case.get("lacks", [])) and
                       ("has" in case or done.returncode == 0))
        yield name, {"rows": len(oks), "right": bench.share(oks, list(table), outputs)}


def unread(bench: Bench) -> Results:
    """Lines of running text that keep a digit or a symbol after speak, or lose words."""
    def is_symbol(c: str) -> bool:
        return c in "%&°#@" or (
            c not in "|〇" and unicodedata.category(c) in ("Nd", "Nl", "No", "Sc", "Sm"))

    def letters(line: str) -> int:
        return sum(map(str.isalpha, line))

    for lang, path in bench.sets("text", "*.txt"):
        if not (bench.speaks(lang) and (bench.data / "speak" / lang).exists()):
            continue
        text = lines_of(path)
        got = bench.map(text, "speak", "-l", lang)
        oks = [not any(map(is_symbol, out)) and letters(out) >= 0.8 * letters(line)
               for line, out in zip(text, got)]
        bench.share(oks, text, got)
        yield lang, {"rows": len(text), "lines": oks.count(False)}


def write(bench: Bench) -> Results:
    """Percent of sentences written right, ignoring case, spaces, commas, end dots.
    In the sets written for this project, a space between two numbers counts."""
    def key(text: str) -> str:
        if name.endswith(("daily", "reported")):
            text = re.sub(r"(?<=\d),?\s+(?=\.?\d)(?!\d{3}(?!\d))", "_", text)
        if language(name) in DECIMAL_COMMA:
            text = text.translate(str.maketrans(".,", ",."))
        text = re.sub(r"\.(?!\d)|[\s,]", "", nfc(text).lower())
        return "".join(str(unicodedata.decimal(c, c)) for c in text)

    def accepts(gold: str, out: str) -> bool:
        if name.endswith(("daily", "reported")):
            return key(out) in map(key, readings(["", "", gold]))
        pattern = "".join(
            "(?:%s)" % "|".join(re.escape(key(x)) for x in part.split("|"))
            if i % 2 else re.escape(key(part))
            for i, part in enumerate(CHOICE.split(gold)))
        return re.fullmatch(pattern, key(out)) is not None

    for name, path in bench.sets("write", "*/*.tsv"):
        rows = rows_of(path)
        got = bench.map(column(rows, 1), "write", "-l", language(name))
        oks = [any(accepts(g, out) for g in row[2:]) for row, out in zip(rows, got)]
        yield name, {"rows": len(rows),
                     "right": bench.share(oks, column(rows, 1), got, column(rows, 2))}


def check(bench: Bench) -> Results:
    """Percent of gold readings accepted; of those, once corrupted, rejected and put right."""
    for name, path in bench.sets("speak", "*/*.tsv"):
        lang, rows = language(name), rows_of(path)
        good = [f"{row[1]}\t{readings(row)[0]}" for row in rows]
        got = bench.map(good, "check", "-l", lang)
        oks = [x.startswith("ok\t") for x in got]
        figures = {"rows": len(rows), "accepted": bench.share(oks, good, got)}
        if lang == "en" and (cases := corrupted(list(itertools.compress(rows, oks)))):
            bad = [f"{written}\t{wrong}" for written, _, wrong in cases]
            got = bench.map(bad, "check", "-l", lang)
            figures["rejected"] = bench.share([x.startswith("fixed\t") for x in got], bad)
            figures["repaired"] = 100 * statistics.mean(
                fair(out.partition("\t")[2], lang) == fair(right, lang)
                for out, (_, right, _) in zip(got, cases))
        yield name, figures


def clean(bench: Bench) -> Results:
    """Percent of rows repaired as expected.

    In rows of the kind `visual`, the gold may keep a foreign yeh, kaf or heh that
    clean rightly replaces; there input and gold must clean to the same text.
    """
    for name, path in bench.sets("clean", "*.tsv"):
        rows, got, oks = sorted(rows_of(path)), [], []
        for lang, group in itertools.groupby(rows, key=lambda row: row[0]):
            part = list(group)
            outs = bench.map(column(part, 2), "clean", "-l", lang)
            again = bench.map(column(part, 3), "clean", "-l", lang)
            got += outs
            oks += [out == row[3] or (
                row[1] == "visual" and out == settled and
                out.translate(LOOKALIKES) == row[3].translate(LOOKALIKES))
                for row, out, settled in zip(part, outs, again)]
        shown = [[ascii(x) + " " + x for x in texts]
                 for texts in (column(rows, 2), got, column(rows, 3))]
        yield name, {"rows": len(rows), "right": bench.share(oks, column(rows, 0), *shown)}


def untouched(bench: Bench) -> Results:
    """Percent of the words of edited text that clean changes beyond NFC."""
    for lang, path in bench.sets("text", "*.txt"):
        text = lines_of(path)
        before = collections.Counter(nfc(" ".join(text)).split())
        after = collections.Counter(" ".join(bench.map(text, "clean", "-l", lang)).split())
        changed = before - after
        for word, count in changed.most_common(bench.max_misses):
            print(f"    {count} {word} {ascii(word)}")
        yield lang, {"changed": 100 * changed.total() / before.total()}


def graphemes(bench: Bench) -> Results:
    """Percent of words split as expected."""
    for name, path in bench.sets("graphemes", "*/*.tsv"):
        rows = rows_of(path)
        got = bench.map(column(rows, 0), "graphemes", "-l", language(name),
                        "--separator", " ")
        oks = [nfc(out) == nfc(row[1]) for row, out in zip(rows, got)]
        yield name, {"rows": len(rows), "right": bench.share(oks, got, column(rows, 1))}


def pairs(bench: Bench) -> Results:
    """Percent of `same` pairs scored as equal, and of `differ` pairs as unequal."""
    for name, path in bench.sets("pairs", "*.tsv"):
        rows, errors = sorted(rows_of(path), key=lambda row: row[1]), []
        for lang, group in itertools.groupby(rows, key=lambda row: row[1]):
            part = list(group)
            errors += bench.errors(lang, column(part, 3), column(part, 4))
        oks = [(n == 0) == (row[0] == "same") for row, n in zip(rows, errors)]
        yield name, {"rows": len(rows),
                     "right": bench.share(oks, ["\t".join(row) for row in rows])}


def respacing(bench: Bench) -> Results:
    """Percent of real lines charged an error once a space is lost or put inside a word."""
    for lang, path in bench.sets("text", "*.txt"):
        if lang in ("zh", "ja", "ko"):  # spacing is absent, or free
            continue
        rng, refs, hyps = random.Random(bench.seed), [], []
        for line in lines_of(path)[:400]:
            words = strict(line).split()
            at = rng.randrange(max(len(words) - 1, 1))
            pair = words[at:at + 2]
            cuts = [i for i, c in enumerate("".join(pair[:1])) if i > 1 and c.isalpha()]
            if len(pair) == 2 and cuts and not any(map(str.isdigit, "".join(pair))):
                cut = rng.choice(cuts)
                wrong = rng.choice(["".join(pair), f"{pair[0][:cut]} {pair[0][cut:]} {pair[1]}"])
                refs.append(" ".join(words))
                hyps.append(" ".join([*words[:at], wrong, *words[at + 2:]]))
        oks = [n > 0 for n in bench.errors(lang, refs, hyps)]
        yield lang, {"rows": len(oks), "charged": bench.share(oks, refs, hyps)}


def latin(bench: Bench) -> Results:
    """With --forgive scripts: percent of words matched with their Latin spelling, and of
    those charged against the Latin spelling of the next word in order."""
    for name, path in bench.sets("latin", "*/*.tsv"):
        lang, rows = language(name), sorted({r[1]: r for r in rows_of(path)}.values())
        roman, native = column(rows, 0), column(rows, 1)
        same = bench.errors(lang, native, roman, "--forgive", "scripts")
        other = bench.errors(lang, native, roman[1:] + roman[:1], "--forgive", "scripts")
        yield name, {"rows": len(rows),
                     "matched": bench.share([n == 0 for n in same], native, roman),
                     "charged": 100 * statistics.mean(n > 0 for n in other)}


def romanize(bench: Bench) -> Results:
    """Percent of words romanized as ISO 15919 has them, and of real words that come back."""
    for name, path in bench.sets("romanize", "*/*.tsv"):
        lang, rows = language(name), rows_of(path)
        there, back = (("transliterate", "-l", lang, flag, "Latn") for flag in ("--to", "--from"))
        got = bench.map(column(rows, 0), *there)
        oks = [nfc(out) == nfc(row[1]) for out, row in zip(got, rows)]
        figures = {"rows": len(rows), "right": bench.share(oks, got, column(rows, 1))}
        if (text := bench.data / "text" / f"{lang}.txt").exists():
            words = sorted({word for line in bench.map(lines_of(text), "clean", "-l", lang)
                            for word in line.split()
                            if all(c > "ɏ" and unicodedata.category(c)[0] in "LM" for c in word)})
            again = bench.map(bench.map(words, *there), *back)
            figures["back"] = bench.share([x == y for x, y in zip(words, again)], words, again)
        yield name, figures


def floor(bench: Bench) -> Results:
    """WER of a perfect recognizer (written reference, gold reading as hypothesis),
    and the percent of swapped numbers and units that are charged as an error."""
    for name, path in bench.sets("speak", "*/*.tsv"):
        lang, rows = language(name), rows_of(path)
        spoken = [readings(row)[0] for row in rows]
        figures = {"rows": len(rows),
                   "wer": bench.score(lang, column(rows, 1), spoken)["wer"]}
        oks = [n == 0 for n in bench.errors(lang, column(rows, 1), spoken)]
        bench.share(oks, column(rows, 1), spoken)
        if lang == "en" and (cases := corrupted(list(itertools.compress(rows, oks)))):
            written, wrong = [c[0] for c in cases], [c[2] for c in cases]
            errors = bench.errors(lang, written, wrong)
            figures["caught"] = bench.share([n > 0 for n in errors], written, wrong)
        yield name, figures


def wer(bench: Bench) -> Results:
    """Unnormalized totals that differ from jiwer's and sacreBLEU's; then our own WER."""
    head, *table = rows_of(bench.data / "score" / "expected.tsv")
    expected = {row[0]: dict(zip(head, row)) for row in table}
    for name, path in bench.sets("score", "*/*.tsv"):
        lang, rows, want = language(name), rows_of(path), expected.get(name, {})
        refs, hyps = column(rows, 1), column(rows, 2)
        raw = bench.score(lang, refs, hyps, "--normalize", "none",
                          "--metrics", "wer,cer,bleu,chrf")
        keys = ["words", "word_errors", "chars", "char_errors", "bleu", "chrf"] if want else []
        oks = [abs(raw[key] - float(want[key])) < 0.01 for key in keys]
        if want:
            bench.share(oks, [f"{key}: {raw[key]}, not {want[key]}" for key in keys])
        yield name, {"mismatches": oks.count(False), "raw": raw["wer"],
                     "wer": bench.score(lang, refs, hyps)["wer"],
                     "whisper": float(want.get("whisper_wer", "nan"))}


def homophones(bench: Bench) -> Results:
    """BLEU of translations without punctuation, and what fold adds to it."""
    for name, path in bench.sets("homophones", "*/*.tsv"):
        lang, rows = language(name), rows_of(path)
        refs, hyps = ([strict(x) for x in column(rows, i)] for i in (1, 2))
        folded = [bench.map(side, "fold", "-l", lang) for side in (refs, hyps)]
        before, after = (
            bench.score(lang, r, h, "--normalize", "none", "--metrics", "bleu")["bleu"]
            for r, h in ((refs, hyps), folded))
        yield name, {"bleu": before, "gain": after - before}


def respell(bench: Bench) -> Results:
    """chrF after respelling, its lead over the published model on the same rows,
    and the percent of already standard words that are kept."""
    for pair, folder in bench.sets("respell", "*"):
        lang, _, dominant = pair.partition("-from-")
        model = bench.scratch / "model"
        bench.run("train", "respell", "-l", lang, "--from", dominant, "-o", model,
                  "--pairs", folder / "train.tsv", "--clean", folder / "standard.txt",
                  "--words", folder / "words.txt")
        for path in sorted(folder.glob("test*.tsv")):
            rows = rows_of(path)
            gold = column(rows, 1)
            got = bench.map(column(rows, 0), "respell", "-m", model)
            bench.share([a == b for a, b in zip(got, gold)], column(rows, 0), got, gold)
            flags = ("--normalize", "none", "--metrics", "wer,bleu,chrf")
            ours = bench.score(lang, gold, got, *flags)
            same = bench.score(lang, gold, bench.map(gold, "respell", "-m", model), *flags)
            figures = {"rows": len(rows), "bleu": ours["bleu"], "chrf": ours["chrf"],
                       "kept": 100 - same["wer"]}
            if len(rows[0]) > 2:
                peer = bench.score(lang, gold, column(rows, 2), *flags)
                figures["lead"] = ours["chrf"] - peer["chrf"]
            yield f"{pair}/{path.stem}", figures


def tokens(bench: Bench) -> Results:
    """Word accuracy, error reduction rate, and the ERR gained over a lookup table."""
    for name, folder in bench.sets("tokens", "*/*"):
        model, words = bench.scratch / "model", folder / "words.txt"
        bench.run("train", "respell", "-l", name.split("/")[1][:2], "--format", "conll",
                  "--pairs", folder / "train.tsv", "-o", model,
                  *(("--words", words) if words.exists() else ()))
        test = rows_of(folder / "test.tsv")
        out = bench.map(column(test, 0), "respell", "-m", model, "--format", "conll")
        got = [line.partition("\t")[2] for line, row in zip(out, test) if len(row) == 2]
        test = [row for row in test if len(row) == 2]
        seen: dict[str, collections.Counter[str]] = {}
        for row in rows_of(folder / "train.tsv"):
            seen.setdefault(row[0], collections.Counter())[row[-1]] += 1
        lookup = sum((seen[raw].most_common(1)[0][0] if raw in seen else raw) == gold
                     for raw, gold in test)
        oks = [a == b for a, b in zip(got, column(test, 1))]
        same = sum(raw == gold for raw, gold in test)
        yield name, {"accuracy": bench.share(oks, column(test, 0), got, column(test, 1)),
                     "err": 100 * (sum(oks) - same) / (len(test) - same),
                     "gain": 100 * (sum(oks) - lookup) / (len(test) - same)}


def titles(bench: Bench) -> Results:
    """Recall at 1, 5 and 10 ids, from the taxonomy alone and with labelled pairs."""
    folder, model = bench.data / "titles", bench.scratch / "model"
    rows = rows_of(folder / "test.tsv")
    for name, flags in (("alone", ()), ("pairs", ("--pairs", folder / "train.tsv"))):
        if bench.wanted(name):
            bench.run("train", "match", "--taxonomy", folder / "taxonomy.tsv",
                      "-o", model, *flags)
            got = bench.map(column(rows, 0), "match", "-m", model, "--top", 10, "--json")
            ids = [[m["id"] for m in json.loads(line)["matches"]] for line in got]
            yield name, {f"r{k}": 100 * statistics.mean(
                row[1] in found[:k] for row, found in zip(rows, ids)) for k in (1, 5, 10)}


def seconds(command: list[str], runs: int) -> float:
    best = float("inf")
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True,
                       env={**os.environ, "LC_ALL": "C.UTF-8"})
        best = min(best, time.perf_counter() - start)
    return best


def speed(bench: Bench) -> Results:
    """One thread's time over that of `wc -w` on the same 16 MB (start/: one line)."""
    wikipedia = rows_of(bench.data / "speak" / "en" / "google.tsv")
    for name in """speak/en speak/lt speak/hi speak/ar speak/de speak/ru speak/zh
                   write/en clean/bn clean/fa fold/am graphemes/bn
                   start/en start/lt""".split():
        if not bench.wanted(name):
            continue
        step, lang = name.split("/")
        text = (column(wikipedia, 2 if step == "write" else 1) if lang == "en"
                else lines_of(bench.data / "text" / f"{lang}.txt"))
        if step == "start":
            step, text, runs = "speak", ["2024-03-01, 14:30, 25 km, 12 €, 7%"], 30
        else:
            text, runs = text * (16_000_000 // len("\n".join(text).encode())), 3
        path = bench.file("input.txt", text)
        ours = seconds([bench.sayso, step, "-l", lang, "-j", "1", str(path)], runs)
        yield name, {"ms": 1000 * ours, "MB/s": path.stat().st_size / ours / 1e6,
                     "ratio": ours / seconds(["wc", "-w", str(path)], runs)}


JOBS: dict[str, Callable[[Bench], Results]] = {job.__name__: job for job in (
    speak, guesses, values, cases, unread, write, check, clean, untouched, graphemes,
    pairs, respacing, latin, romanize, floor, wer, homophones, respell, tokens, titles, speed)}


def shortfalls(job: str, results: dict[str, Figures]) -> list[str]:
    """A goal holds for the mean of the measured sets that it names, or for `each`."""
    short = []
    for goal_job, globs, figure, goal, _ in rows_of(HERE / "goals.tsv")[1:]:
        values = [figures[figure] for name, figures in results.items()
                  if goal_job == job and figure in figures
                  and any(fnmatch.fnmatch(name, glob) for glob in globs.split())]
        if values:
            *each, sign, target = goal.split()
            worst = min if sign == ">=" else max
            value = worst(values) if each else statistics.mean(values)
            if value < float(target) if sign == ">=" else value > float(target):
                short.append(f"{globs} {figure} {value:.2f}, goal {goal}")
    return short


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="\n".join(f"{name}: {job.__doc__}" for name, job in JOBS.items()))
    parser.add_argument("job", choices=JOBS, metavar="JOB")
    parser.add_argument("glob", nargs="*", metavar="GLOB")
    parser.add_argument("--sayso", default="build/sayso")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR",
                        help="the folder of gold sets")
    parser.add_argument("-m", "--misses", type=int, default=0, metavar="N")
    parser.add_argument("--seed", type=int, default=1, help="of the generated probes")
    args = parser.parse_args()
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        for name, figures in JOBS[args.job](bench):
            results[name] = figures
            print(f"{name:28}", *(f"{k} {round(v, 2):<8g}" for k, v in figures.items()))
    if not results:
        sys.exit(f"{args.job}: no set matches")
    short = shortfalls(args.job, results)
    print(f"{args.job}: " + ("short: " + "; ".join(short) if short else "no goal falls short"))
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
