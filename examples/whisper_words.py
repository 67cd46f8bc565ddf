#!/usr/bin/env python3
"""Transcribe a recording with Whisper, and print its words, written up, with their times.

    pip install . faster-whisper
    examples/whisper_words.py tiny call.wav

The model is a size or a folder. Words that become one, as "five dollars" becomes "$5", take the
start of the first and the end of the last.
"""
import dataclasses
import json
import sys
import tempfile
from pathlib import Path

from faster_whisper import WhisperModel

import sayso

model, recording = sys.argv[1:]
whisper = WhisperModel(model, compute_type="int8")
# Whisper writes some numbers itself, each in its own way. Without digits it says what it heard.
digits = [token for text, token in whisper.hf_tokenizer.get_vocab().items()
          if text.isprintable() and set(text) & set("0123456789$%") and not text.startswith("<|")]
segments, _ = whisper.transcribe(recording, language="en", word_timestamps=True, temperature=0,
                                 suppress_tokens=[-1, *digits])

with tempfile.TemporaryDirectory() as folder:
    heard, written = Path(folder, "heard.json"), Path(folder, "written.json")
    heard.write_text(json.dumps({"segments": [dataclasses.asdict(part) for part in segments]}))
    sayso.run_files("write", heard, written)
    for segment in json.loads(written.read_bytes())["segments"]:
        for word in segment["words"]:
            print(f"{word['start']:.2f}\t{word['end']:.2f}\t{word['word'].strip()}")
