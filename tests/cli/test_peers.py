"""Subtitles and NIST's files, held against the programs that users make and read them with.

`make test-all` installs those. A test is skipped where its peer is missing."""
import json
import random
import re
import shutil
import subprocess
import unittest
from typing import Any

from harness import HANG_SECONDS, CommandTest

DEBIAN_PYTHON = "/usr/bin/python3"

# Each cue's text, and what speak makes of it.
CUES = [("It cost $5\nmillion.", "It cost five million\ndollars."),
        ("-20 bucks?\n-Yes.", "-twenty bucks?\n-Yes."),
        ("42", "forty two"),
        ("<i>Café for 2</i>", "<i>Café for two</i>"),
        ("We are\n7", "We are\nseven")]
WRITTEN, SPOKEN = ([cue[side] for cue in CUES] for side in (0, 1))


def has_module(name: str) -> bool:
    return bool(shutil.which(DEBIAN_PYTHON)) and not subprocess.run(
        [DEBIAN_PYTHON, "-c", f"import {name}"], capture_output=True).returncode


def subrip(texts: list[str]) -> str:
    return "".join(f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n"
                   for n, text in enumerate(texts))


class PeerTest(CommandTest):
    def peer(self, *command: str) -> str:
        return subprocess.run(command, cwd=self.dir, stdout=subprocess.PIPE, encoding="utf-8",
                              stdin=subprocess.DEVNULL, timeout=HANG_SECONDS, check=True).stdout

    def scores(self, *args: str) -> Any:
        return json.loads(self.output("score", "--json", *args))["systems"][0]


@unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
class Ffmpeg(PeerTest):
    def converted(self, name: str, form: str) -> str:
        return self.peer("ffmpeg", "-v", "error", "-i", name, "-f", form, "-")

    def test_it_reads_back_what_speak_makes_of_its_files(self) -> None:
        self.file("written.srt", subrip(WRITTEN))
        self.file("spoken.srt", subrip(SPOKEN))
        for form, name in ("srt", "a.srt"), ("webvtt", "a.vtt"):
            self.peer("ffmpeg", "-v", "error", "-i", "written.srt", "-f", form, name)
            self.call("speak", name, "-o", "out-" + name)
            self.assertEqual(self.converted("out-" + name, "srt"),
                             self.converted("spoken.srt", "srt"))

    def test_rolling_captions_that_it_converted_count_once(self) -> None:
        self.file("a.vtt", "WEBVTT\nKind: captions\n\n"
                  "00:00.000 --> 00:02.000 align:start\n \nwe<00:00.500><c> keep</c>\n\n"
                  "00:02.000 --> 00:02.010 align:start\nwe keep\n \n\n"
                  "00:02.010 --> 00:04.000 align:start\nwe keep\n9<00:03.000><c> hens</c>\n")
        self.file("ref.txt", "we keep nine hens\n")
        for form, name in ("srt", "b.srt"), ("webvtt", "b.vtt"):
            self.peer("ffmpeg", "-v", "error", "-i", "a.vtt", "-f", form, name)
            found = self.scores("ref.txt", name)
            self.assertEqual((found["word_errors"], found["words"]), (0, 4))


class Packages(PeerTest):
    def python(self, code: str, value: object = None) -> Any:
        return json.loads(self.peer(DEBIAN_PYTHON, "-X", "utf8", "-c",
                                    f"import json, sys; value = json.loads(sys.argv[1]); {code}",
                                    json.dumps(value)) or "null")

    @unittest.skipUnless(has_module("srt"), "needs python3-srt")
    def test_srt(self) -> None:
        self.python("import srt; from datetime import timedelta as t;"
                    "cues = [srt.Subtitle(n + 1, t(seconds=n), t(seconds=n + 1), text)"
                    "        for n, text in enumerate(value)];"
                    "open('a.srt', 'w').write(srt.compose(cues, strict=False))",
                    WRITTEN + ["1 hen\n\n2 goats"])
        self.call("speak", "a.srt", "-o", "b.srt")
        self.assertEqual(
            self.python("import srt; cues = srt.parse(open('b.srt').read());"
                        "print(json.dumps([cue.content for cue in cues]))"),
            SPOKEN + ["one hen\n\ntwo goats"])

    @unittest.skipUnless(has_module("webvtt"), "needs python3-webvtt")
    def test_webvtt(self) -> None:
        self.python("from webvtt import Caption, WebVTT; file = WebVTT();"
                    "file.captions.extend(Caption(f'00:00:0{n}.000', f'00:00:0{n}.900', text)"
                    "                     for n, text in enumerate(value)); file.save('a.vtt')",
                    WRITTEN)
        self.call("speak", "a.vtt", "-o", "b.vtt")
        self.assertEqual(
            self.python("import webvtt;"
                        "print(json.dumps([cue.raw_text for cue in webvtt.read('b.vtt')]))"),
            SPOKEN)


def utterance(chance: random.Random) -> tuple[str, list[str]]:
    """A reference with NIST's markup, and what a system heard. No word comes twice and errors
    stand apart, so that sclite's weights cannot change the alignment."""
    words = (f"w{n}" for n in range(100))
    ref, hyp = [], []
    for _ in range(chance.randint(1, 5)):
        a, b, c, anchor = (next(words) for _ in range(4))
        said, heard = chance.choice([
            (a, a), (a, a.upper()), (a, b), (a, ""), ("", b), (f"({a})", a), (f"({a})", ""),
            ("%HESITATION", b), (f"{{ {a} / @ }}", ""), (f"{{ @ / {a} }}", a),
            (f"{{ {a} / {b} {c} }}", f"{b} {c}"), (f"{{ {a} {b} / {c} }}", c)])
        ref += [said, anchor, anchor + "x"]
        hyp += [*heard.split(), anchor, anchor + "x"]
    return " ".join(ref), hyp


@unittest.skipUnless(shutil.which("sctk"), "needs sctk")
class Sclite(PeerTest):
    def assert_agrees(self, ref: str, hyp: str, *flags: str) -> None:
        report = self.peer("sctk", "sclite", "-r", ref, ref[-3:], "-h", hyp, hyp[-3:], *flags, "-D",
                           "-o", "rsum", "stdout")
        sums = [int(n) for n in re.findall(r"\d+", report.split("| Sum")[1])]
        found = self.scores("--normalize", "sclite", ref, hyp)
        self.assertGreater(found["word_errors"], 20)
        self.assertEqual([found[name] for name in ("utterances", "words", "hits", "substitutions",
                                                   "deletions", "insertions", "word_errors")],
                         sums[:7])

    def test_trn(self) -> None:
        rows = list(enumerate(utterance(random.Random(seed)) for seed in range(200)))
        self.file("r.trn", "".join(f"{ref} (s_{n})\n" for n, (ref, _) in rows))
        self.file("h.trn", "".join(f"{' '.join(hyp)} (s_{n})\n" for n, (_, hyp) in rows[::-1]))
        self.assert_agrees("r.trn", "h.trn", "-i", "spu_id")

    def test_stm_and_ctm_with_odd_times(self) -> None:
        stm, ctm = ";; a comment\n", ""
        for n in range(200):
            chance = random.Random(n)
            ref, hyp = utterance(chance)
            place, start = f"rec{n // 100} {'AB'[n // 50 % 2]}", n % 50 * 40
            ref = ref if n % 17 else "IGNORE_TIME_SEGMENT_IN_SCORING"
            stm += f"{place} spk{n % 3} {start} {start + 30} {ref}\n"
            # Some words start before their segment, in the gap after the last one.
            for time, word in enumerate(hyp, start - 2):
                form = chance.choice(["{}", "{:.2f}", "{:e}"])
                duration = chance.choice(["0.5", ".25", "0", "-0.01", "1e-01"])
                ctm += f"{place} {form.format(time)} {duration} {word}\n"
        # A choice whose words lie in two segments.
        stm += "rec9 A spk0 0 2 we go\nrec9 A spk0 2 4 to town\n"
        ctm += "".join(f"rec9 A {line}\n" for line in (
            "0 1 we", "1 .5 go", "* * <ALT_BEGIN>", "1.6 .2 two", "* * <ALT>", "2.1 .2 to",
            "* * <ALT_END>", "3 1 town"))
        self.file("r.stm", stm)
        self.file("h.ctm", ctm)
        self.assert_agrees("r.stm", "h.ctm")
