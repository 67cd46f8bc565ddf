#!/usr/bin/env python3
"""Have Piper say sentences raw, after NeMo and after sayso, and count what Whisper hears of them.

`make bench-voice` runs this. What was heard is kept by its text, so a second run says only what
has changed.
"""
from __future__ import annotations

import argparse
import functools
import hashlib
import json
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import models
import numpy
import onnxruntime
import soxr
from faster_whisper import WhisperModel
from piper import PiperVoice, SynthesisConfig

SENTENCES = Path(__file__).with_name("sentences.tsv")
WHISPER_HZ = 16000
PER_PASSAGE = 4


def remembered(path: Path, function: Callable[[str], str]) -> Callable[[str], str]:
    """The function, with its answers kept in a file of JSON Lines."""
    known: dict[str, str] = dict(
        map(json.loads, path.read_bytes().splitlines()) if path.exists() else [])

    def answer(text: str) -> str:
        if text not in known:
            known[text] = function(text)
            with path.open("a") as file:
                print(json.dumps([text, known[text]]), file=file)
        return known[text]

    return answer


def listener(size: str, cache: Path) -> Callable[[str], str]:
    """From some lines to what is heard of them. Neither model draws random numbers."""
    model = models.piper_voice()
    voice = PiperVoice.load(model)
    one_thread = onnxruntime.SessionOptions()
    one_thread.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(model, one_thread)
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    pause = numpy.zeros(WHISPER_HZ // 3, numpy.float32)
    whisper = WhisperModel(str(models.whisper_model(size, cache)), "cpu", cpu_threads=1)

    def say(line: str) -> Any:
        path = cache / f"{hashlib.sha256(line.encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            sound = numpy.concatenate([c.audio_float_array for c in voice.synthesize(line, steady)])
            numpy.save(path, soxr.resample(sound, voice.config.sample_rate, WHISPER_HZ))
        return numpy.concatenate([numpy.load(path), pause])

    def hear(text: str) -> str:
        segments, _ = whisper.transcribe(
            numpy.concatenate([say(line) for line in text.split("\n")]), language="en",
            beam_size=1, temperature=0, without_timestamps=True, max_new_tokens=160)
        return " ".join("".join(segment.text for segment in segments).split())

    return remembered(cache / f"heard-{size}.jsonl", hear)


def passages() -> list[tuple[str, list[str]]]:
    """A few sentences of one kind, since Whisper takes as long for one as for half a minute."""
    by_kind = defaultdict(list)
    for line in SENTENCES.read_text(encoding="utf-8").splitlines()[1:]:
        kind, sentence = line.split("\t")
        by_kind[kind].append(sentence)
    return [(kind, sentences[start:start + PER_PASSAGE])
            for start in range(0, max(map(len, by_kind.values())), PER_PASSAGE)
            for kind, sentences in by_kind.items() if sentences[start:]]


def nemo(cache: Path) -> Callable[[str], str]:
    @functools.cache
    def normalizer() -> Any:
        from nemo_text_processing.text_normalization.normalize import Normalizer
        return Normalizer(input_case="cased", lang="en", cache_dir=str(cache / "nemo"))

    return remembered(cache / "nemo.jsonl",
                      lambda text: str(normalizer().normalize(text, punct_post_process=True)))


def run(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, encoding="utf-8", stdout=subprocess.PIPE,
                          check=True).stdout


def report(sayso: str, rows: list[dict[str, str]], names: list[str]) -> None:
    n_sentences = sum(len(row["raw"].splitlines()) for row in rows)
    print(f"{n_sentences} sentences; numbers, amounts and dates that came through, and WER")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        for name in names:
            system, = json.loads(run([
                sayso, "score", "--json", "--metrics", "wer,entities", "--by", "kind", "--field",
                "text", "--hyp-field", f"{name} heard", str(path)]))["systems"]
            groups = sorted((group["name"], group) for group in system["groups"])
            print(f"{name:6}", *(
                f"{kind} {part['right_entities']}/{part['all_entities']} {part['entities']:.1f}%  "
                for kind, part in [*groups, ("all", system)]),
                f"WER {system['wer']:.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sayso", default="build/sayso")
    parser.add_argument("--cache", type=Path, default=Path("build/voice-cache"),
                        help="for models and transcripts; rows.jsonl there has every passage")
    parser.add_argument("--whisper", default="tiny", help="its size: tiny, base or small")
    parser.add_argument("--passages", type=int, metavar="N", help="take only the first N")
    parser.add_argument("--cpu-seconds", type=float, default=float("inf"), metavar="N",
                        help="take no further passage after this much CPU time")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    hear = listener(args.whisper, args.cache)
    normalizers: dict[str, Callable[[str], str]] = {
        "raw": str, "NeMo": nemo(args.cache),
        "sayso": lambda text: run([args.sayso, "speak", "--voice", "piper"], text).strip()}
    rows = []
    for kind, sentences in passages()[:args.passages]:
        row = {"kind": kind, "text": " ".join(sentences)}
        for name, normalize in normalizers.items():
            row[name] = "\n".join(map(normalize, sentences))
            row[f"{name} heard"] = hear(row[name])
        rows.append(row)
        if time.process_time() > args.cpu_seconds:
            break
    (args.cache / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    report(args.sayso, rows, list(normalizers))


if __name__ == "__main__":
    main()
