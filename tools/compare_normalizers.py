#!/usr/bin/env python3
"""Runs sayso and other normalizers on the same gold rows, and judges all as measure.py does.

    pip install nemo-text-processing wetext rutextnorm
    tools/compare_normalizers.py speak '*/daily' '*/agreement' --data DIR --cache DIR

For each set it prints the percent of sentences that each system gets entirely right. The peers
run with their default options. NeMo takes minutes to compile a grammar, so its grammars and every
peer's outputs are kept in the cache."""
import argparse
import collections
import concurrent.futures
import hashlib
import importlib
import importlib.metadata
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import measure

Normalize = Callable[[str], str]


def nemo(job: str, lang: str, cache: Path) -> Normalize:
    folder = str(cache / "nemo" / job / lang)
    if job == "write":
        module = importlib.import_module("nemo_text_processing.inverse_text_normalization")
        writer = module.InverseNormalizer(lang=lang, cache_dir=folder)
        return lambda text: str(writer.inverse_normalize(text, verbose=False))
    # Its Russian grammar only lists readings; this takes the one of least weight.
    module = importlib.import_module("nemo_text_processing.text_normalization")
    speaker = module.Normalizer("cased", lang=lang, deterministic=lang != "ru", cache_dir=folder)
    return lambda text: str(speaker.normalize(text))


def wetext(job: str, lang: str, cache: Path) -> Normalize:
    normalizer = importlib.import_module("wetext").Normalizer(
        lang=lang, operator="tn" if job == "speak" else "itn")
    return lambda text: str(normalizer.normalize(text))


def rutextnorm(job: str, lang: str, cache: Path) -> Normalize:
    module = importlib.import_module("rutextnorm")
    return lambda text: str(module.normalize_russian(text))


class Peer(NamedTuple):
    package: str
    load: Callable[[str, str, Path], Normalize]
    languages: dict[str, str]


PEERS = {
    "nemo": Peer("nemo-text-processing", nemo, {
        "speak": "ar de en es fr hi hu hy it ja ko pt ru rw sv vi zh",
        "write": "ar de en es fr he hi hy ja ko mr pt ru sv vi zh"}),
    "wetext": Peer("wetext", wetext, {"speak": "en ja zh", "write": "en ja zh"}),
    "rutextnorm": Peer("rutextnorm", rutextnorm, {"speak": "ru", "write": ""}),
}
FIGURES = {"speak": "fair", "write": "right"}


def outputs_of(peer: Peer, job: str, lang: str, lines: list[str], cache: Path,
               cpu_seconds: int) -> list[str]:
    """Runs in a process of its own. A line on which the peer fails stays as it is."""
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
    normalize = peer.load(job, lang, cache)
    outputs = []
    for line in lines:
        try:
            outputs.append(normalize(line).replace("\n", " "))
        except Exception as error:
            print(f"{peer.package} {job} {lang}: {error!r} on {line!r}", file=sys.stderr)
            outputs.append(line)
    return outputs


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


class PeerBench(measure.Bench):
    """measure.py's bench, with a peer in sayso's place."""

    def __init__(self, args: argparse.Namespace, scratch: Path, peer: Peer) -> None:
        super().__init__(args, scratch)
        self.peer = peer
        self.cache: Path = args.cache
        limit: float = args.cpu_seconds
        self.seconds_left: dict[str, float] = collections.defaultdict(lambda: limit)

    def speaks(self, lang: str) -> bool:
        return True

    def map(self, lines: list[str], *args: object) -> list[str]:
        job, _, lang = map(str, args)
        version = importlib.metadata.version(self.peer.package)
        digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
        path = self.cache / f"{self.peer.package}-{version}-{job}-{lang}-{digest}.txt"
        if not path.exists():
            limit, start = max(1, round(self.seconds_left[lang])), children_seconds()
            try:
                with concurrent.futures.ProcessPoolExecutor(1) as pool:
                    outputs = pool.submit(
                        outputs_of, self.peer, job, lang, lines, self.cache, limit).result()
            finally:
                self.seconds_left[lang] -= children_seconds() - start
            path.write_bytes("".join(line + "\n" for line in outputs).encode())
        return measure.lines_of(path)


def figure(bench: measure.Bench, job: str, name: str) -> str:
    bench.globs = [name]
    try:
        [(_, figures)] = measure.JOBS[job](bench)
    except concurrent.futures.BrokenExecutor:
        return "stopped"
    return f"{figures[FIGURES[job]]:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=FIGURES)
    parser.add_argument("glob", nargs="*", metavar="GLOB", help="the sets, such as 'de/*'")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR",
                        help="the folder of gold sets, laid out as for measure.py")
    parser.add_argument("--cache", type=Path, required=True, metavar="DIR")
    parser.add_argument("--sayso", default="build/sayso")
    parser.add_argument("--only", action="append", choices=["sayso", *PEERS],
                        help="run only this system; may be repeated")
    parser.add_argument("--cpu-seconds", type=int, default=180, metavar="N",
                        help="a peer that needs more for one language is shown as stopped (180)")
    parser.add_argument("-m", "--misses", type=int, default=0, metavar="N")
    parser.set_defaults(seed=1)
    args = parser.parse_args()
    systems = args.only or ["sayso", *PEERS]
    if "sayso" in systems and not shutil.which(args.sayso):
        sys.exit(f"{args.sayso}: no such program; run make, or give --sayso")
    for peer in (PEERS[system] for system in systems if system in PEERS):
        try:
            importlib.metadata.version(peer.package)
        except importlib.metadata.PackageNotFoundError:
            sys.exit(f"{peer.package} is not installed: install it with pip, or give --only")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sets = list(measure.Bench(args, scratch).sets(args.job, "*/*.tsv"))
        if not sets:
            sys.exit(f"{args.data / args.job}: no set matches")
        args.cache.mkdir(parents=True, exist_ok=True)
        sets.sort(key=lambda found: (measure.language(found[0]), found[1].stat().st_size))
        benches = {system: PeerBench(args, scratch, PEERS[system]) if system in PEERS
                   else measure.Bench(args, scratch) for system in systems}
        for name, path in sets:
            cells = [f"rows {len(measure.rows_of(path))}"]
            cells += [f"{system} {figure(bench, args.job, name)}"
                      for system, bench in benches.items() if system not in PEERS
                      or measure.language(name) in PEERS[system].languages[args.job].split()]
            print(f"{name:20}", *(f"{cell:16}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
