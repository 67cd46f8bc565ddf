"""For bench.py: times the normalizers that this interpreter has, a line at a time.

    pip install nemo-text-processing wetext text2num num2words spokenform
    bench_peers.py speak|write LANGUAGE FILE CACHE

It prints JSON: for each, the CPU seconds that it takes to load and the bytes that it does in one.
NeMo takes minutes to compile a grammar, which is then kept in the folder CACHE.
"""
import contextlib
import importlib
import importlib.metadata
import json
import re
import sys
import time
from pathlib import Path

from compare_normalizers import PEERS, Normalize, Peer

SECONDS = 3


def text2num(job: str, lang: str, cache: Path) -> Normalize:
    module = importlib.import_module("text_to_num")
    return lambda text: str(module.alpha2digit(text, lang))


def num2words(job: str, lang: str, cache: Path) -> Normalize:
    """It knows only numbers, so it gets each run of digits."""
    spell = importlib.import_module("num2words").num2words
    digits = re.compile("[0-9]{1,15}")
    return lambda text: digits.sub(lambda match: str(spell(int(match[0]), lang=lang)), text)


def spokenform(job: str, lang: str, cache: Path) -> Normalize:
    module = importlib.import_module("spokenform")
    return lambda text: str(module.prepare(text, language=lang, use_spacy=False).spoken_text)


TIMED = [*PEERS.values(),
         Peer("text2num", text2num, {"speak": "", "write": "de en es fr it nl pt"}),
         Peer("num2words", num2words,
              {"speak": "ar de en es fr it ja ko lt nl pl pt ru vi", "write": ""}),
         Peer("spokenform", spokenform, {"speak": "de en es fr it pt", "write": ""})]


def figures(peer: Peer, job: str, lang: str, path: Path, cache: Path) -> tuple[float, float]:
    """The first line counts as loading, since some peers put that off until then. A line on which a
    peer fails counts as done."""
    with path.open(encoding="utf-8", errors="replace") as file:
        start = time.process_time()
        normalize = peer.load(job, lang, cache)
        normalize(file.readline().rstrip("\n"))
        loaded = time.process_time()
        file.seek(0)
        n_bytes = 0
        for line in file:
            with contextlib.suppress(Exception):
                normalize(line.rstrip("\n"))
            n_bytes += len(line.encode())
            if time.process_time() - loaded > SECONDS:
                break
    return loaded - start, n_bytes / (time.process_time() - loaded)


def main() -> None:
    job, tag, path, cache = sys.argv[1:]
    lang = tag.split("-")[0]
    results = {}
    for peer in (peer for peer in TIMED if lang in peer.languages[job].split()):
        try:
            name = f"{peer.package} {importlib.metadata.version(peer.package)}"
        except importlib.metadata.PackageNotFoundError:
            print(f"{peer.package} is not installed", file=sys.stderr)
            continue
        try:
            with contextlib.redirect_stdout(sys.stderr):
                results[name] = figures(peer, job, lang, Path(path), Path(cache))
        except Exception as error:
            print(f"{name} failed: {error!r}", file=sys.stderr)
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
