#!/usr/bin/env python3
"""Say a reply with Piper while it is still arriving, and save it as a WAV file.

    pip install . piper-tts && python3 -m piper.download_voices en_US-ljspeech-medium
    echo '**$5.50** is due at 9 AM.' | examples/piper_reply.py en_US-ljspeech-medium.onnx reply.wav
"""
import sys
import wave

from piper import PiperVoice

import sayso

model, path = sys.argv[1:]
voice = PiperVoice.load(model)
speak = sayso.Pipeline("speak", voice="piper", markup="markdown", sentences=True)
tokens = iter(lambda: sys.stdin.read(1), "")  # or the deltas of a chat API

with wave.open(path, "wb") as reply:
    reply.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
    for sentences in speak.stream(tokens):
        for sentence in sentences.splitlines():
            print(sentence, flush=True)
            for chunk in voice.synthesize(sentence):
                reply.writeframes(chunk.audio_int16_bytes)
