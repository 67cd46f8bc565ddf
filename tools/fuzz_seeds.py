"""The fuzzer's targets: the first cases of each, and the words of its dictionary."""
from __future__ import annotations

import gzip
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROWS_PER_CASE = 2
SCRIPTS = "İé 한 ക്ക க்ஷ ਕ੍ਰ ශ්\u200Dර ក្ក ລາ ئە ሠ 👩\u200D👧"


def written(name: str) -> Iterator[bytes]:
    """The cases in tests/fuzz/seeds, where {{path}} stands for a file of the project."""
    for case in Path(f"tests/fuzz/seeds/{name}.txt").read_bytes().split(b"\n====\n"):
        case = re.sub(rb"\{\{([\w/.-]+)\}\}", lambda m: Path(m[1].decode()).read_bytes(), case)
        yield case + b"\n" if b"\n-- " in case and not case.endswith(b"\n") else case


def examples(pattern: str) -> Iterator[tuple[str, str, str]]:
    """The language, the inputs and the expected texts of a few examples at a time."""
    for path in sorted(Path("lang").glob(pattern)):
        text = re.sub(r"\\u(?![dD][89a-fA-F]|000[9AD])([0-9A-Fa-f]{4})",
                      lambda m: chr(int(m[1], 16)), path.read_text("utf-8"))
        rows = [[*line.split("\t"), ""] for line in text.split("\n")
                if "\t" in line and not line.startswith("#")]
        for i in range(0, len(rows), ROWS_PER_CASE):
            some = rows[i:i + ROWS_PER_CASE]
            yield path.parent.name, " ".join(r[1] for r in some), " ".join(r[2] for r in some)


def languages(pattern: str) -> list[str]:
    return sorted(path.parent.name for path in Path("lang").glob(f"*/{pattern}"))


def speaking() -> Iterator[bytes]:
    extras = ["", "", "", " sentences=true offsets=true", " asr=true offsets=true"]
    for i, (tag, text, _) in enumerate(examples("*/examples.tsv")):
        yield f"run steps=speak lang={tag}{extras[i % len(extras)]}\n{text}".encode()
    for tag in languages("grammar.sayso"):
        yield f"run steps=speak lang={tag}\n-1.234,5% 3/4/2024 7:30 €21 5 km a@b.c".encode()


def reading() -> Iterator[bytes]:
    for i, (tag, text, spoken) in enumerate(examples("*/examples.tsv")):
        yield [f"run steps=write lang={tag}\n{spoken}",
               f"run steps=check lang={tag}\n{text}\t{spoken}",
               f"run steps=write lang={tag} native-digits=true\n{spoken} {text}",
               f"run steps=readings+explain lang={tag} fst={str(i % 8 == 3).lower()}\n{text}",
               ][i % 4].encode()
    for tag in languages("grammar.sayso"):
        yield f"number lang={tag}\n1021".encode()
        yield f"run steps=speak,write+readings+number lang={tag}\n321".encode()


def scripts() -> Iterator[bytes]:
    for i, (tag, text, _) in enumerate(examples("*/script.examples.tsv")):
        extra = " with=all" if i % 8 == 7 else ""
        yield f"run steps=clean+fold+graphemes lang={tag}{extra}\n{text}".encode()
    for tag in languages("script.sayso"):
        yield f"run steps=clean+fold+graphemes lang={tag}\n{SCRIPTS}".encode()


def grammars() -> Iterator[bytes]:
    yield from written("grammars")
    for path in sorted(Path("tests/grammars").glob("*.sayso")):
        text = path.with_suffix(".tsv").read_bytes()
        yield b"compile a.sayso steps=speak+write\n%s-- a.sayso --\n%s" % (text, path.read_bytes())


def saved_otherwise(name: str) -> Iterator[bytes]:
    """Each case, and the same with its last file as other programs would save it."""
    ways: list[Callable[[str], bytes]] = [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("windows-1252", "replace"),
        lambda text: b"\xff\xfe" + text.encode("utf-16-le"),
        lambda text: text.encode("utf-16-be"),
        lambda text: b"\xff\xfe\0\0" + text.encode("utf-32-le"),
        lambda text: gzip.compress(text.encode(), mtime=0) * 2,
        # A zstd frame of one block, stored as it is.
        lambda text: (b"\x28\xb5\x2f\xfd\0\0" + (len(text.encode()) * 8 + 1).to_bytes(3, "little")
                      + text.encode())]
    for i, case in enumerate(written(name)):
        yield case
        start, mark, last = case.rpartition(b" --\n")
        for way in (i, i + 3) if mark and b"repeat=" not in start else ():
            yield start + mark + ways[way % len(ways)](last.decode())


@dataclass(frozen=True)
class Target:
    cases: Callable[[], Iterator[bytes]]
    sources: str  # patterns of the files whose strings make the dictionary
    short_runs: int  # in the short pass, after the seeds
    max_len: int = 2048

    def seeds(self, most: int) -> list[bytes]:
        cases = list(self.cases())
        return cases if len(cases) <= most else random.Random(1).sample(cases, most)

    def dictionary(self) -> str:
        words: set[bytes] = set()
        for path in (path for pattern in self.sources.split() for path in Path().glob(pattern)):
            text = re.sub(rb"(?m)^#include.*", b"", path.read_bytes())
            if path.suffix == ".sayso":
                words.update(word for word in text.split() if len(word) < 16)
            else:
                found = re.findall(rb"""'(?:\\.|[^'\n])'|"(?:\\.|[^"\\\n])*\"""", text)
                words.update(unescape(word[1:-1]) for word in found if 2 < len(word) < 32)
        return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n'
                       for word in sorted(words))


def unescape(literal: bytes) -> bytes:
    def meaning(m: re.Match[bytes]) -> bytes:
        if m[1][:1] == b"u":
            return chr(int(m[1][1:], 16)).encode()
        if m[1][:1] == b"x":
            return bytes([int(m[1][1:], 16)])
        return {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"0": b"\0"}.get(m[1], m[1])
    return re.sub(rb"\\(u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|[^ux])", meaning, literal)


TARGETS = {
    "speak": Target(speaking, "lang/en/*.sayso src/core/steps/sentences.c", 1500),
    "readings": Target(reading, "lang/en/number-words.sayso src/core/steps/number.c", 1000, 512),
    "scripts": Target(scripts, "src/core/script/rewrite.c", 3000),
    "markup": Target(lambda: written("markup"),
                     "src/core/markup/*/*.c src/toolkit/scrub/*.c", 2000, 4096),
    "lexicons": Target(lambda: written("lexicons"), "src/core/lexicon/*.c src/toolkit/parse/*.c "
                       "src/toolkit/respell/habits.c src/compiler/*/p*_[ps]*.c", 1000, 4096),
    "grammars": Target(grammars, "src/compiler/*/*.c tests/fuzz/grammars/*", 50, 4096),
    "packs": Target(lambda: written("packs"), "tests/fuzz/grammars/*", 1000),
    "models": Target(lambda: written("models"), "src/toolkit/respell/tokens.c", 1000),
    "records": Target(lambda: saved_otherwise("records"), "src/toolkit/formats/*.c", 700),
    "scoring": Target(lambda: saved_otherwise("scoring"),
                      "src/toolkit/formats/*/*.c src/toolkit/score/*/*.c", 500),
    "training": Target(lambda: saved_otherwise("training"),
                       "src/toolkit/match/data.c src/toolkit/respell/train/sources.c", 100),
    "options": Target(lambda: written("options"),
                      "src/core/text/option_table.def src/core/steps/*.c "
                      "src/toolkit/score/scorer.c src/toolkit/corpus/filter/filters.c", 1000, 512),
}
