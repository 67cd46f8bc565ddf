#!/usr/bin/env python3
"""Count where sayso's stand-ins differ from the packages that they stand in for.

    compare_peers.py whisper FILE...    every line, or tab-separated cell, as Whisper normalizes it
    compare_peers.py jiwer FILE...      process_words on rows of id, reference and hypothesis
    compare_peers.py kaldialign FILE... the errors of `--normalize leaderboard` on the same rows
    compare_peers.py meeteval FILE...   cpWER and tcpWER of meetings made up from the same rows

It needs that package from PyPI (openai-whisper will do without its dependencies, but for regex and
more-itertools), and build/python on PYTHONPATH. It exits 1 if anything differs.
"""
import dataclasses
import importlib
import importlib.util
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sayso = importlib.import_module("sayso")  # from the build, which the linters do not have
compat = importlib.import_module("sayso.compat")

Comparison = tuple[str, object, object, object]  # what was compared, on what, theirs and ours
MOST_SHOWN = 10


def rows_of(paths: list[Path]) -> list[list[str]]:
    return [line.split("\t") for path in paths
            for line in path.read_bytes().decode().split("\n") if line]


def pairs_of(paths: list[Path]) -> list[tuple[str, str]]:
    return [(row[1], row[2]) for row in rows_of(paths) if len(row) > 2]


def whisper(paths: list[Path]) -> Iterator[Comparison]:
    spec = importlib.util.find_spec("whisper")
    if not spec or not spec.origin:
        sys.exit("openai-whisper is not installed")
    sys.path.append(str(Path(spec.origin).parent))  # the package itself would import torch
    real = importlib.import_module("normalizers")
    texts = sorted({cell for row in rows_of(paths) for cell in row})
    for name, flag in (("EnglishTextNormalizer", ""), ("BasicTextNormalizer", ""),
                       ("BasicTextNormalizer", "remove_diacritics"),
                       ("BasicTextNormalizer", "split_letters")):
        options = {flag: True} if flag else {}
        theirs, ours = (getattr(module, name)(**options) for module in (real, compat))
        for text in texts:
            yield f"{name} {flag}", text, theirs(text), ours(text)


def jiwer(paths: list[Path]) -> Iterator[Comparison]:
    real = importlib.import_module("jiwer")
    for pair in pairs_of(paths):
        theirs, ours = (dataclasses.asdict(module.process_words(*pair))
                        for module in (real, compat))
        yield "process_words", pair, theirs, ours


def kaldialign(paths: list[Path]) -> Iterator[Comparison]:
    real = importlib.import_module("kaldialign")
    for pair in pairs_of(paths):
        ours = sayso.score(*pair, normalize="leaderboard", metrics="wer")
        sides = [" ".join(edit[side] for edit in ours.alignments[0].edits).split()
                 for side in (1, 2)]
        if ours.words:
            yield ("word errors", pair, real.edit_distance(*sides, merge_compounds=True)["total"],
                   ours.word_errors)


def make_meeting(pairs: list[tuple[str, str]], rng: random.Random) -> list[list[dict[str, Any]]]:
    """Turns overlap, and the system is off in its times and mistakes some speakers."""
    sides: list[list[dict[str, Any]]] = [[], []]
    n_speakers = [rng.randint(1, 6), rng.randint(1, 6)]
    start = 3.0
    for pair in pairs:
        speaker = rng.randrange(6)
        length = rng.uniform(0, 6)
        for side, text in enumerate(pair):
            begins = start + side * rng.uniform(-3, 3)
            speaker = rng.randrange(6) if rng.random() < 0.1 else speaker
            sides[side].append({
                "session_id": "m", "speaker": f"s{speaker % n_speakers[side]}", "words": text,
                "start_time": round(begins, 1), "end_time": round(begins + length, 1)})
        start += length * rng.uniform(0.2, 1.5)
    return sides


def meeteval(paths: list[Path]) -> Iterator[Comparison]:
    real = importlib.import_module("meeteval.wer.api")
    pairs = pairs_of(paths)
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ref.json", "hyp.json")]
        for trial in range(200):
            for path, side in zip(files, make_meeting(rng.sample(pairs, rng.randint(1, 60)), rng)):
                path.write_text(json.dumps(side))
            collar = rng.choice([0, 1, 5])
            ours, = sayso.evaluate(*files, normalize="none", metrics="cpwer,tcpwer",
                                   collar=collar).systems
            for metric, options in (("cpwer", {}), ("tcpwer", {"collar": collar})):
                theirs = getattr(real, metric)(*map(str, files), **options)["m"]
                yield (metric, trial, theirs.errors,
                       round(getattr(ours, metric) * theirs.length / 100))


def main() -> int:
    jobs = {job.__name__: job for job in (whisper, jiwer, kaldialign, meeteval)}
    if len(sys.argv) < 3 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    totals: dict[str, list[int]] = {}
    for name, given, theirs, ours in jobs[sys.argv[1]]([Path(name) for name in sys.argv[2:]]):
        total = totals.setdefault(name, [0, 0])
        total[0] += theirs != ours
        total[1] += 1
        if theirs != ours and total[0] <= MOST_SHOWN:
            print(f"{name}: {given!r:.300}\n  theirs {theirs!r:.300}\n  ours   {ours!r:.300}")
    for name, (n_different, n) in totals.items():
        print(f"{name.strip()}: {n_different} of {n} differ")
    return not totals or any(n_different for n_different, _ in totals.values())


if __name__ == "__main__":
    sys.exit(main())
