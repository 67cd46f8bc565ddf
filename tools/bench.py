#!/usr/bin/env python3
"""Measure sayso's speed and memory, as ratios to other programs in the same run.

To add a section, write a function that takes a Bench and yields rows, and list it in SECTIONS.
Its docstring is its heading.
"""
from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]
Rows = Iterator[dict[str, str]]
MB = 1_000_000
ENV = {**os.environ, "LC_ALL": "C.UTF-8"}

WORDS = """the of and to in a was that for on with as by at from it is were which had their
    after before between about during council river station report market village team
    season company museum bridge school harbour journey opened moved found said built
    carried reached followed expected remained early northern small public several later
    new old second another people morning weather question government""".split()
NAMES = "Maria Okafor Lisbon Chen Ontario Patel Nairobi Dr. St. NASA FBI UK".split()
MONTHS = "January March June Sept. November".split()
SHAPES = ["{n}", "{n}", "{y}", "{y}", "{n},{t}", "{d}.{n}", "${n}", "${d}.{m}", "{d}%", "{n} km",
          "{d}.5 kg", "{month} {d}, {y}", "{h}:{m} pm", "{h}0th", "{y}-{y}", "555-0{t}",
          "example.com/{n}"]


def sentence(rng: random.Random) -> str:
    """About one word in twenty is a number, date or the like, and one in sixteen a name."""
    def word() -> str:
        kind = rng.random()
        if kind >= 0.05:
            return rng.choice(NAMES if kind < 0.11 else WORDS) + "," * (rng.random() < 0.05)
        return rng.choice(SHAPES).format(
            n=rng.randint(1, 999), y=rng.randint(1700, 2030), t=rng.randint(100, 999),
            d=rng.randint(1, 28), h=rng.randint(1, 9), m=rng.randint(10, 59),
            month=rng.choice(MONTHS))
    return " ".join(["The", *(word() for _ in range(rng.randint(6, 30))), "today."])


@dataclass
class Bench:
    sayso: str
    lang: str
    runs: int
    scratch: Path
    texts: list[Path]
    peers_python: str

    def speak(self, path: Path, *flags: str) -> Command:
        return [self.sayso, "speak", "-l", self.lang, *flags, path]

    def file(self, name: str, content: bytes) -> Path:
        path = self.scratch / name
        path.write_bytes(content)
        return path

    def seconds(self, command: Command, runs: int = 0) -> float:
        """The best wall-clock time of several runs."""
        best = float("inf")
        for _ in range(runs or self.runs):
            start = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, env=ENV, check=True)
            best = min(best, time.perf_counter() - start)
        return best

    def cpu_seconds(self, command: Command) -> float:
        """The mean of several runs."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.seconds(command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (sum(after[:2]) - sum(before[:2])) / self.runs

    def peak_mb(self, command: Command) -> str:
        """Peak resident memory, from /proc: getrusage() would count this program's in."""
        peak_kb = 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=ENV) as process:
            while process.poll() is None and Path("/proc/self").exists():
                for line in Path(f"/proc/{process.pid}/status").read_bytes().splitlines():
                    if line.startswith(b"VmHWM:"):
                        peak_kb = int(line.split()[1])
                time.sleep(0.0005)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return f"{peak_kb * 1024 / MB:.1f}" if peak_kb else "-"

    def compare(self, programs: list[tuple[str, Command, Path]]) -> Rows:
        """A row for each program and the file that it reads. The first is the baseline."""
        baseline = 0.0
        for name, command, path in programs:
            speed = path.stat().st_size / MB / self.seconds(command)
            baseline = baseline or speed
            yield {"program": name, "input MB": f"{path.stat().st_size / MB:.2f}",
                   "MB/s": f"{speed:.{0 if speed >= 10 else 3}f}",
                   "time per byte": f"{baseline / speed:.2f}x",
                   "peak MB": self.peak_mb(command)}


def peers(bench: Bench, path: Path) -> Iterator[tuple[str, Command]]:
    """Synthesizers' front ends, which find phonemes as well as words. t2p is flite's."""
    if bench.lang.split("-")[0] == "en" and shutil.which("t2p"):
        yield "flite (t2p)", ["t2p", " " + path.read_text("utf-8", "replace").replace("\0", " ")]
    if shutil.which("espeak-ng"):
        yield "espeak-ng -q -x", ["espeak-ng", "-q", "-x", "-v", bench.lang.lower(), "-f", path]


def speed(bench: Bench) -> Rows:
    """Speed of speak. The synthesizers get only the start of the text."""
    for path in bench.texts:
        start = bench.file("start.txt", path.read_bytes()[:20_000].rsplit(b" ", 1)[0])
        for row in bench.compare([
                ("wc -w", ["wc", "-w", path], path),
                ("sayso -j 1", bench.speak(path, "-j", "1"), path),
                (f"sayso, {os.cpu_count()} cores", bench.speak(path), path),
                ("sayso -j 1 --json", bench.speak(path, "-j", "1", "--json"), path),
                *((name, command, start) for name, command in peers(bench, start))]):
            yield {"text": path.name, **row}


def normalizers(bench: Bench) -> Rows:
    """speak and write beside the normalizers that --peers-python has. They get only the start of
the text, and their time to load is counted apart. Times are CPU time."""
    written = bench.texts[0]
    spoken = bench.file("spoken.txt", subprocess.check_output(bench.speak(written), env=ENV))
    for job, path in ("speak", written), ("write", spoken):
        command: Command = [bench.sayso, job, "-l", bench.lang, "-j", "1"]
        load = bench.cpu_seconds([*command, os.devnull])
        ours = path.stat().st_size / bench.cpu_seconds([*command, path])
        peers_figures = json.loads(subprocess.check_output(
            [bench.peers_python, Path(__file__).with_name("bench_peers.py"), job, bench.lang, path,
             Path(bench.sayso).with_name("peers")], env=ENV))
        for name, (seconds, speed) in {"sayso -j 1": (load, ours), **peers_figures}.items():
            ratio = ours / speed
            yield {"job": job, "program": name, "seconds to load": f"{seconds:.3f}",
                   "KB/s": f"{speed / 1000:,.1f}",
                   "time per byte": f"{ratio:,.{1 if ratio < 100 else 0}f}x"}


def startup(bench: Bench) -> Rows:
    """Time from start to exit, for one line."""
    path = bench.file("line.txt", b"On 2024-03-01 at 14:30 we paid $12.50 for 25 km, up 7%.\n")
    programs: list[tuple[str, Command]] = [
        ("wc -w", ["wc", "-w", path]), ("sayso", bench.speak(path)), *peers(bench, path)]
    times = {name: bench.seconds(command, 10 * bench.runs) for name, command in programs}
    for name, seconds in times.items():
        yield {"program": name, "ms": f"{1000 * seconds:.1f}",
               "time": f"{seconds / times['wc -w']:.2f}x"}


def lines(bench: Bench) -> Rows:
    """One very long line, beside the same text in ordinary lines."""
    text = bench.texts[0].read_bytes()[:MB].rsplit(b" ", 1)[0] + b"\n"
    flat = text.replace(b"\r", b" ").replace(b"\n", b" ")
    paths = {name: bench.file(name, piece * (size * MB // len(piece) + 1))
             for name, piece, size in (("ordinary lines", text, 10), ("10 MB line", flat, 10),
                                       ("100 MB line", flat, 100))}
    yield from bench.compare([(f"sayso -j 1, {name}", bench.speak(path, "-j", "1"), path)
                              for name, path in paths.items()])


JIWER = """import sys, jiwer
print(jiwer.wer(*(open(p, encoding="utf-8").read().split("\\n")[:-1] for p in sys.argv[1:])))"""


def jiwer_python() -> str | None:
    """The interpreter that has jiwer: the one beside its command, or else this one."""
    command = shutil.which("jiwer")
    for python in (*([Path(command).with_name("python")] if command else []), Path(sys.executable)):
        if python.exists() and not subprocess.run([python, "-c", "import jiwer"],
                                                  stderr=subprocess.DEVNULL).returncode:
            return str(python)
    return None


def transcripts(n: int) -> list[tuple[str, str]]:
    """Utterances of ten words with one in eight wrong, from a Zipfian vocabulary of 40,000."""
    rng = random.Random(1)
    rare = ["".join(rng.choices("etaoinshrdlucmp", k=rng.randint(4, 10))) for _ in range(40_000)]
    vocabulary = WORDS + rare
    words = iter(rng.choices(vocabulary, [1 / (i + 2) for i in range(len(vocabulary))], k=30 * n))
    pairs = []
    for _ in range(n):
        said = [next(words) for _ in range(rng.randint(5, 14))]
        heard = [word if rng.random() < 0.88 else rng.choice(["", f"{word} a", *[next(words)] * 4])
                 for word in said]
        if rng.random() < 0.1:
            said.append("in 1984")
            heard.append("in nineteen eighty four")
        pairs.append((" ".join(said).capitalize() + ".", " ".join(heard).capitalize() + "."))
    return pairs


def score(bench: Bench) -> Rows:
    """Word error rate, beside jiwer's unnormalized one if jiwer is on the PATH."""
    python, pairs = jiwer_python(), transcripts(16_000)
    for name, n, joint in (("16,000 utterances", 16_000, "\n"), ("9,000-word line", 900, " "),
                           ("90,000-word line", 9_000, " ")):
        files = [bench.file(f"side{i}.txt", (joint.join(side) + "\n").encode())
                 for i, side in enumerate(zip(*pairs[:n]))]
        ours: Command = [bench.sayso, "score", "--metrics", "wer", *files]
        programs: dict[str, Command] = {"jiwer": [python, "-c", JIWER, *files]} if python else {}
        programs |= {"sayso --normalize none": [*ours, "--normalize", "none"], "sayso": ours}
        baseline = 0.0
        for program, command in programs.items():
            seconds = bench.seconds(command)
            baseline = baseline or seconds
            yield {"input": name, "program": program, "ms": f"{1000 * seconds:.0f}",
                   "speed": f"{baseline / seconds:.2f}x", "peak MB": bench.peak_mb(command)}


def sample_rows(bench: Bench) -> tuple[bytes, bytes]:
    """About 20 MB of text as plain lines, and as a speech manifest."""
    rows = bench.texts[0].read_bytes()[:20 * MB].decode(errors="ignore").split("\n")
    rows *= max(1, 20 * MB // sum(len(row.encode()) + 1 for row in rows))
    manifest = (json.dumps({"audio_filepath": f"clips/{n:08}.wav", "duration": 3.25, "text": row},
                           ensure_ascii=False) for n, row in enumerate(rows))
    return "\n".join([*rows, ""]).encode(), "\n".join([*manifest, ""]).encode()


def corpus(bench: Bench) -> Rows:
    """corpus --steps clean,speak on the same text, by format, threads and flags."""
    plain, manifest = map(bench.file, ("rows.txt", "rows.jsonl"), sample_rows(bench))
    baseline = 0.0
    cases: list[tuple[str, Command]] = [
        ("plain lines, 1 thread", ["-j1", plain]),
        ("JSON Lines, 1 thread", ["-j1", manifest]),
        ("JSON Lines, 2 threads", ["-j2", manifest]),
        ("JSON Lines, 1 thread, --dedupe", ["-j1", "--dedupe", manifest]),
        ("JSON Lines, 1 thread, --report", ["-j1", "--report", os.devnull, manifest])]
    for name, flags in cases:
        command = [bench.sayso, "corpus", "-q", "-l", bench.lang, "--steps", "clean,speak",
                   "--rejects", os.devnull, *flags]
        seconds = bench.seconds(command, 2 * bench.runs)
        baseline = baseline or seconds
        yield {"input": name, "seconds": f"{seconds:.3f}", "time": f"{seconds / baseline:.2f}x",
               "peak MB": bench.peak_mb(command)}


def growth(bench: Bench) -> Rows:
    """corpus --steps scrub on JSON Lines, and on ten times as much."""
    piece = sample_rows(bench)[1]
    path = bench.scratch / "big.jsonl"
    baseline = 0.0
    for n_pieces in (n := -(-200 * MB // len(piece)), 10 * n):
        with path.open("wb") as file:
            file.writelines([piece] * n_pieces)
            file.flush()
            os.fsync(file.fileno())
        command: Command = [bench.sayso, "corpus", "-q", "--steps", "scrub", path]
        seconds = bench.seconds(command)
        baseline = baseline or seconds
        yield {"input MB": f"{path.stat().st_size / MB:.0f}", "seconds": f"{seconds:.2f}",
               "time": f"{seconds / baseline:.2f}x", "peak MB": bench.peak_mb(command)}
    path.unlink()


def stream(bench: Bench) -> Rows:
    """Streaming, in tokens of up to five letters. A word that is still arriving counts as held."""
    for path in bench.texts:
        for name, markup in ("plain", "none"), ("markdown", "markdown"):
            command: Command = [Path(bench.sayso).with_name("bench_stream"), path,
                                "lang", bench.lang, "markup", markup]
            figures = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            yield {"text": path.name, "read as": name, **dict(zip(
                ("median µs a token", "99th percentile", "mean words held", "most"),
                figures.split()))}


def lexicon(bench: Bench) -> Rows:
    """A generated lexicon of 100,000 words and phrases, beside none. Speed leaves out the start."""
    rng = random.Random(1)

    def word() -> str:
        return "".join(rng.choice("bcdfghlmnprstv") + rng.choice("aeiou")
                       for _ in range(rng.randint(3, 5)))
    phrases = (word() if i % 5 else f"{word()} {word()}".title() for i in range(100_000))
    rows = bench.file("lexicon.tsv", "".join(f"{p}\t{word()}\n" for p in phrases).encode())
    text = bench.texts[0].read_bytes().rstrip(b"\n") + b"\n"
    path = bench.file("long.txt", text * (20 * MB // len(text) + 1))
    line = bench.file("line.txt", b"A line.\n")
    baseline = 0.0
    cases: dict[str, list[str]] = {"none": [], "100,000 entries": ["--lexicon", str(rows)]}
    for name, flags in cases.items():
        start = bench.seconds(bench.speak(line, *flags))
        command = bench.speak(path, "-j", "1", *flags)
        speed = path.stat().st_size / MB / (bench.seconds(command) - start)
        baseline = baseline or speed
        yield {"lexicon": name, "start ms": f"{1000 * start:.0f}", "MB/s": f"{speed:.0f}",
               "time per byte": f"{baseline / speed:.2f}x", "peak MB": bench.peak_mb(command)}


def respell(bench: Bench) -> Rows:
    """Training and speed of respell, on 100,000 made-up words with Zipf's frequencies."""
    rng = random.Random(1)
    words = ["".join(rng.choice("bdfghklmnprstv") + rng.choice("aeiou") + rng.choice(["", "", "n"])
                     for _ in range(rng.randint(1, 2 + (rank > 300) + (rank > 3000))))
             for rank in range(100_000)]
    old_letters = {"s": "ſ", "k": "ck", "i": "y", "u": "v", "f": "v", "t": "th"}
    spellings = [[word, *("".join(old_letters.get(c, c) if rng.random() < 0.6 else c for c in word)
                          for _ in range(2))] for word in words]

    def sentences(n: int) -> list[list[list[str]]]:
        drawn = rng.choices(spellings, [(rank + 2) ** -1.1 for rank in range(len(words))], k=15 * n)
        return [drawn[i:i + 15] for i in range(0, len(drawn), 15)]

    pairs = bench.file("pairs.tsv", "".join(
        " ".join(map(rng.choice, s)) + "\t" + " ".join(w[0] for w in s) + "\n"
        for s in sentences(3000)).encode())
    text = bench.file("old.txt", "".join(
        " ".join(map(rng.choice, s)) + "\n" for s in sentences(60_000)).encode())
    model = bench.scratch / "respell.model"
    programs: list[tuple[str, Command, int]] = [
        ("wc -w", ["wc", "-w", text], 900_000),
        ("train respell", [bench.sayso, "train", "respell", "--pairs", pairs, "-o", model], 45_000),
        ("respell -j 1", [bench.sayso, "respell", "-m", model, "-j", "1", text], 900_000)]
    baseline = 0.0
    for name, command, n_words in programs:
        seconds = bench.seconds(command, 1 if name == "train respell" else 0)
        baseline = baseline or seconds / n_words
        yield {"program": name, "words": f"{n_words:,}", "seconds": f"{seconds:.2f}",
               "words/s": f"{n_words / seconds:,.0f}",
               "time per word": f"{seconds / n_words / baseline:.0f}x"}


def titles(bench: Bench) -> Rows:
    """Speed of match, on 3,000 made-up ids of 11 labels each, and of parse, on one thread."""
    rng = random.Random(1)
    letters = "".join(WORDS)  # as frequent as in English
    vocabulary = ["".join(rng.choices(letters, k=rng.randint(4, 11))) for _ in range(8000)]
    weights = list(itertools.accumulate(1 / (rank + 5) for rank in range(len(vocabulary))))

    def label(own: str) -> str:
        return " ".join([own, *rng.choices(vocabulary, cum_weights=weights, k=rng.randint(1, 3))])
    rows = [(i, label(word)) for i, word in enumerate(vocabulary[-3000:]) for _ in range(11)]
    taxonomy = bench.file("taxonomy.tsv", "".join(f"{i}\t{x}\n" for i, x in rows).encode())
    phrases = [f"Senior {text[:-1]} ({rng.choice(NAMES)})" for _, text in rng.sample(rows, 20_000)]
    requests = [f"Please turn on the kitchen lights for {rng.choice(['25 min', 'two hours'])}"
                for _ in phrases]
    paths = [bench.file(name, "\n".join(texts).encode())
             for name, texts in (("phrases.txt", phrases), ("requests.txt", requests))]
    model = bench.scratch / "match.model"
    lexicon = Path(__file__).resolve().parents[1] / "examples" / "home.lexicon"
    train: Command = [bench.sayso, "train", "match", "--taxonomy", taxonomy, "-o", model]
    programs: list[tuple[str, Command, Path, int]] = [
        ("train match", train, taxonomy, len(rows)),
        ("match --top 10", [bench.sayso, "match", "-m", model, "--top", "10", "-j", "1", paths[0]],
         paths[0], len(phrases)),
        ("parse", [bench.sayso, "parse", "-m", lexicon, "-j", "1", paths[1]],
         paths[1], len(requests))]
    for name, command, path, n_lines in programs:
        seconds = bench.seconds(command)
        yield {"program": name, "seconds": f"{seconds:.2f}", "lines/s": f"{n_lines / seconds:.0f}",
               "time over wc -w": f"{seconds / bench.seconds(['wc', '-w', path]):.0f}x",
               "peak MB": bench.peak_mb(command)}


def python(bench: Bench) -> Rows:
    """What calling speak from Python adds."""
    yield from json.loads(subprocess.check_output(
        [sys.executable, Path(__file__).with_name("bench_python.py"), Path(bench.sayso).parent,
         bench.lang, bench.texts[0], str(bench.runs)], env=ENV))


IN_NODE = """import { readFileSync } from "node:fs";
const [address, lang, path] = process.argv.slice(1);
const language = await (await import(address)).load(lang), text = readFileSync(path, "utf8");
const now = () => performance.now();
const times = [0, 0, 0, 0].map(() => -now() + (language.speak(text), now()));
console.log(Math.min(...times) / 1000);"""


def webassembly(bench: Bench) -> Rows:
    """speak in Node, from string to string, beside the command. `make js` builds the package."""
    package, path = Path(bench.sayso).resolve().parent / "js/index.js", bench.texts[0]
    if package.exists():
        native = bench.seconds(bench.speak(path, "-j", "1"))
        seconds = float(subprocess.check_output(
            ["node", "--input-type=module", "-e", IN_NODE, package.as_uri(), bench.lang, path]))
        for name, time_taken in (("sayso -j 1", native), ("Node", seconds)):
            yield {"program": name, "MB/s": f"{path.stat().st_size / MB / time_taken:.0f}",
                   "time": f"{time_taken / native:.2f}x"}


AWKWARD = {"digits": "1234567890", "marks": "\u0301\u0323", "1.1.1.": "1.", "brackets": "([{",
           "a/a/a/": "a/", "number words": "twenty one hundred and ", "quotes": "\"'", "<": "<",
           "*_": "*_", "addresses": "http://a.com/" + "4f07a91c-" * 100 + " "}


def awkward_jobs(bench: Bench) -> Iterator[tuple[str, int, Callable[[str], Command]]]:
    """A name, the most bytes that it is given, and what makes its command for a line."""
    root = Path(__file__).resolve().parents[1]

    def step(*words: str | Path, form: str = "{}") -> Callable[[str], Command]:
        def command(line: str) -> Command:
            escaped = line.replace("<", "&lt;") if "ssml" in words else line
            return [*words, bench.file("awkward.txt", form.replace("{}", escaped).encode() + b"\n")]
        return command

    def scoring(line: str) -> Command:
        other = bench.file("other.txt", f"a {line} b\n".encode())
        return step(bench.sayso, "score", other)(line)

    for name in ("speak", "write", "clean", "fold", "graphemes", "scrub"):
        yield name, MB, step(bench.sayso, name)
    for markup in "markdown", "ssml":
        yield markup, MB, step(bench.sayso, "speak", "--markup", markup)
    for name in "speak", "write":
        yield f"{name}, by the byte", MB, step(Path(bench.sayso).with_name("bench_stream"),
                                               "--bytes", name)
    yield "respell", MB, step(bench.sayso, "respell", "-m", root / "tests/stored/respell-1.model")
    yield "readings", 200_000, step(bench.sayso, "readings")
    yield "check", 200_000, step(bench.sayso, "check", form="{}\tone two")
    yield "score", 50_000, scoring
    yield "parse", 60_000, step(bench.sayso, "parse", "-m", root / "examples/home.lexicon")


def awkward(bench: Bench) -> Rows:
    """One line of awkward English: each step's worst case, and the most that it grows over a line
a tenth as long. Times are CPU time. A smaller size is what the step's limits allow."""
    def cost(command: Command) -> tuple[float, float]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        peak_mb = bench.peak_mb(command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(after[:2]) - sum(before[:2]), float(peak_mb.replace("-", "nan"))

    rng = random.Random(1)
    ordinary = " ".join(sentence(rng) for _ in range(10_000))
    for name, size, command in awkward_jobs(bench):
        baseline = cost(command(ordinary[:size]))[0]
        costs = {kind: [cost(command(piece * (n // len(piece.encode()))))
                        for n in (size // 10, size)] for kind, piece in AWKWARD.items()}
        slowest = max(costs, key=lambda kind: costs[kind][1][0])
        growths = [max((large[i] / small[i] for small, large in costs.values() if small[i] > 0),
                       default=0) for i in range(2)]
        yield {"step": name, "input MB": f"{size / MB:.2f}", "slowest on": slowest,
               "seconds": f"{costs[slowest][1][0]:.2f}",
               "over ordinary text": f"{costs[slowest][1][0] / baseline:.0f}x",
               "most time for 10x": f"{growths[0]:.1f}x",
               "peak MB": f"{max(large[1] for _, large in costs.values() if large[1] > 0):.0f}",
               "most memory for 10x": f"{growths[1]:.1f}x"}


def chains(bench: Bench) -> Rows:
    """speak on one long chain of digits and marks, such as 1-1-1-, in every full grammar: the
slowest chain, and its time over that of one a tenth as long."""
    listed = subprocess.run([bench.sayso, "languages", "--json"], capture_output=True, check=True)
    for language in map(json.loads, listed.stdout.splitlines()):
        if language["coverage"] != "full":
            continue
        times = {mark: [bench.seconds([bench.sayso, "speak", "-l", language["tag"],
                                       bench.file("chain.txt", f"1{mark}".encode() * n)], 1)
                        for n in (5_000, 50_000)] for mark in "-/:.,"}
        slowest = max(times, key=lambda mark: times[mark][1])
        short, long = times[slowest]
        yield {"language": language["tag"], "slowest on": f"1{slowest}" * 3,
               "seconds for 100 KB": f"{long:.3f}", "time for 10x": f"{long / short:.1f}x"}


SECTIONS: list[Callable[[Bench], Rows]] = [speed, normalizers, startup, lines, score, corpus,
                                           growth, stream, lexicon, respell, titles, python,
                                           webassembly, awkward, chains]


def print_table(rows: list[dict[str, str]]) -> None:
    table = [list(rows[0]), *(list(row.values()) for row in rows)] if rows else []
    widths = [max(map(len, column)) for column in zip(*table)]
    for cells in table:
        print("  " + "  ".join(map(str.ljust, cells, widths)).rstrip())


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE",
                        help="UTF-8 texts to measure on, in place of generated English")
    parser.add_argument("--sayso", default="build/sayso")
    parser.add_argument("-l", "--lang", default="en")
    parser.add_argument("--only", action="append", choices=[s.__name__ for s in SECTIONS])
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--peers-python", default=sys.executable, metavar="PYTHON",
                        help="the interpreter in which other normalizers are installed")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for path in args.files:
        if not path.is_file() or not path.stat().st_size:
            parser.error(f"{path} is not a file with text in it")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.sayso, args.lang, max(1, args.runs), Path(scratch), args.files,
                      args.peers_python)
        if not bench.texts:
            rng = random.Random(args.seed)
            text = "".join(sentence(rng) + "\n" for _ in range(160_000))
            bench.texts = [bench.file("generated", text.encode())]
        for section in SECTIONS:
            if not args.only or section.__name__ in args.only:
                print(section.__doc__, flush=True)
                try:
                    print_table(list(section(bench)))
                except (OSError, subprocess.CalledProcessError) as error:
                    sys.exit(f"{section.__name__}: {str(error)[-300:]}")
                print()
    return 0


if __name__ == "__main__":
    sys.exit(main())
