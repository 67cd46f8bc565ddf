"""The programs of examples/, with Piper and Whisper themselves, and a server on loopback."""
import json
import os
import sys
import threading
import wave
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import models
from piper import PiperVoice, SynthesisConfig

import sayso
from harness import BUILD, ROOT, CommandTest
from test_voices import ALONE, SPELLED

HEARD = "can I have twenty five dollars"
REPLY = "Yes, **$25** is ready at 9 AM."


class Models(BaseHTTPRequestHandler):
    """The three calls of OpenAI's API that an agent makes. It keeps what it was asked."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/transcriptions"):
            return self.answer("application/json", json.dumps({"text": HEARD}).encode())
        request = json.loads(body)
        if self.path.endswith("/speech"):
            self.server.said.append(request["input"])
            return self.answer("audio/pcm", b"\1\0" * 24000)
        self.server.asked.append(request["messages"][-1]["content"])
        chunks = [{"id": "1", "choices": [{"index": 0, "delta": {"content": c}}]} for c in REPLY]
        events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
        self.answer("text/event-stream", events.encode())

    def answer(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Programs(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.model = models.piper_voice()
        cls.voice = PiperVoice.load(cls.model)

    def example(self, name, *args, **more):
        return self.call(ROOT / "examples" / name, *args, program=sys.executable, **more)[0]

    def record(self, name, text):
        with wave.open(str(self.dir / name), "wb") as file:
            self.voice.synthesize_wav(text, file, SynthesisConfig(noise_scale=0, noise_w_scale=0))

    def seconds(self, name):
        with wave.open(str(self.dir / name)) as file:
            return file.getnframes() / file.getframerate()

    def test_piper_says_every_a_that_is_written_for_it(self):
        for voice, cases in ("plain", SPELLED), ("piper", SPELLED + ALONE):
            for text, n_letters in cases:
                phonemes = "".join(sum(self.voice.phonemize(sayso.speak(text, voice=voice)), []))
                self.assertEqual(phonemes.count("eɪ"), n_letters, phonemes)

    def test_a_reply_through_piper(self):
        said = self.example("piper_reply.py", self.model, "reply.wav", stdin=REPLY + " Bye.")
        self.assertEqual(said, "Yes, twenty five dollars is ready at nine eigh M.\nBye.\n")
        self.assertGreater(self.seconds("reply.wav"), 2)

    def test_whispers_words(self):
        self.record("call.wav", "The ticket costs twenty five dollars at the door.")
        whisper = models.whisper_model("tiny", BUILD / "voice-cache")
        lines = self.example("whisper_words.py", whisper, "call.wav").splitlines()
        times = {word: (float(start), float(end))
                 for start, end, word in (line.split("\t") for line in lines)}
        self.assertIn("$25", times)
        self.assertGreater(times["$25"][1] - times["$25"][0], 0.6)  # it has the time of three words

    def check_agent(self, name):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Models)
        server.asked, server.said = [], []
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.record("question.wav", HEARD + "?")
        shown = self.example(name, "question.wav", "reply.wav", env={
            **os.environ, "OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1",
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"})
        self.assertEqual(shown, f"user: can I have $25\nassistant: {REPLY}\n")
        self.assertEqual(set(server.asked), {"can I have $25"})
        self.assertEqual(server.said, ["Yes, twenty five dollars is ready at nine A-M."])
        self.assertGreater(self.seconds("reply.wav"), 0.5)

    def test_the_pipecat_agent(self):
        self.check_agent("pipecat_agent.py")

    def test_the_livekit_agent(self):
        self.check_agent("livekit_agent.py")
