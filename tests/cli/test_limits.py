"""The refusals that the limits call for, each tried for real in a small address space."""
import gzip
import re
import resource
import struct
import subprocess
import unittest

from harness import HANG_SECONDS, ROOT, SAYSO, CommandTest

MB = 1 << 20
# A sanitizer reserves terabytes of addresses, so it runs without the cap.
IS_SANITIZED = b"__asan_init" in SAYSO.read_bytes()
HOME = ROOT / "examples" / "home.lexicon"
LAYER = "version 1\nlayer words\n"
END = "\nlayer end\ngo = A\n"


def capped(address_mb, stack_kb=8192):
    def apply():
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (address_mb * MB,) * 2)
            resource.setrlimit(resource.RLIMIT_STACK, (stack_kb * 1024,) * 2)
    return apply


def zstd_frame(byte, n_blocks, window_log=17):
    """A frame of blocks that each repeat one byte 128 KB times (RFC 8878, section 3.1.1)."""
    blocks = (struct.pack("<I", 2 ** 17 << 3 | 2 | (i == n_blocks - 1))[:3] + byte
              for i in range(n_blocks))
    return b"\x28\xB5\x2F\xFD\0" + bytes([window_log - 10 << 3]) + b"".join(blocks)


class Limited(CommandTest):
    def refusal(self, *args, status=1, address_mb=1000):
        """The message of a run that must fail, and leave no file behind."""
        before = set(self.dir.iterdir())
        message = self.call(*args, status=status, preexec_fn=capped(address_mb))[1]
        self.assertEqual(set(self.dir.iterdir()), before)
        return message

    def check_files(self, cases):
        """A case is a file's name and content, a command in which {} names it, and the message."""
        for name, content, command, expected in cases:
            with self.subTest(expected):
                self.file(name, content)
                self.assertRegex(self.refusal(*command.replace("{}", name).split()),
                                 re.escape(name) + expected)


class Refusals(Limited):
    def test_lines(self):
        self.file("jobs.tsv", "a\tbaker\n")
        self.call("train", "match", "--taxonomy", "jobs.tsv", "-o", "m")
        self.file("home", HOME.read_bytes())
        ssml = "speak --markup ssml {} -o out"
        self.check_files(("in.txt", "a\tb\n" + line, command, ":2: .*" + expected)
                         for line, command, expected in [
            ("a " * (2 * MB + 1), "readings {} -o out", "longer than 4 MB"),
            ("<" * 2 * MB, "readings {} -o out", "more than 2000000 words"),
            ("a\t" + "b" * (16 * MB + 1), "check {} -o out", "candidates are longer than 16 MB"),
            ("\u0301" * (8 * MB + 1), "clean {} -o out", "at most 16 MB"),
            ("a" * 65537, "match -m m {} -o out", "over 65536 bytes"),
            ("a" * 65537, "parse -m home {} -o out", "over 65536 bytes"),
            ("<s>" * 257, ssml, "nested too deeply"),
            ("<!--" + "a" * MB, ssml, "over 64 KB"),
            ("<sub alias='a'>" + "a" * MB, ssml, "over 64 KB")])

    def test_rows(self):
        tags = (f"en-x-a{n}" for n in range(2001))
        self.check_files([
            ("a.jsonl", '{"text":"a"}\n{"text":"a","b":' + "[" * MB, "fold {} -o out",
             ":2: invalid JSON .*nested too deeply"),
            ("a.jsonl", '{"text":"a"}\n{"b":' + "[" * 600 + "]" * 600 + "}", "fold {} -o out",
             ":2: .*nested too deeply"),
            ("a.csv", "text,lang\n" + "".join(f"a,{tag}\n" for tag in tags),
             "scrub --lang-field lang {} -o out", ":2002: .*more than 2000 languages")])

    def test_scoring(self):
        self.file("b.txt", "a\nb\n")
        self.file("tags.txt", "a\n" + "[noise]" * 8000 + "b\n")
        self.check_files(("a.txt", "a\n" + line + "\n", command, ":2: .*" + expected)
                         for line, command, expected in [
            ("a " * 200_001, "score {} b.txt", "more than 200000 words"),
            ("a" * (4 * MB + 1), "score {} b.txt", "longer than 4 MB"),
            ("a" * 200_001, "audit {} b.txt", "more than 200000 characters"),
            ("[noise]" * 8000 + "c", "score {} tags.txt", "too many readings")])

    def test_web_addresses_are_scored_in_little_memory(self):
        line = f"http://a.com/{'4f07a91c-' * 100} " * 27
        self.file("a.txt", f"{line}\n")
        self.file("b.txt", line.replace("c-4f07a91c", "c-4f07a91d") + "\n")
        self.call("score", "--metrics", "wer", "a.txt", "b.txt", preexec_fn=capped(300))

    def test_lexicons(self):
        speak, parse = "speak --lexicon {} -t a", "parse -m {} -t a"
        growing = "".join(f"layer l{n}\n<a{n + 1}> = <a{n}> -> {f'<a{n}>' * 9}\n"
                          for n in range(12))
        self.check_files([
            ("l.tsv", "a\tb\tpattern\n" * 1001, speak, ":1001: .*at most 1000 patterns"),
            ("l.tsv", "".join(f"a\tb{n}\n" for n in range(65)), speak, ":65: .*64"),
            ("l.tsv", "a\tb\n" + "\u0301\u0323" * MB + "\tb\n", speak, ":2: .*1024"),
            ("l.tsv", "(?<=a{41})b\tc\tpattern\n", speak, ":1: .*at most 40 characters"),
            ("l", LAYER + "A = a\n" + "".join(f"layer l{n}\nB{n} = A\n" for n in range(16)), parse,
             ":34: .*over 16 layers"),
            ("l", LAYER + "A = " + "(a|b)" * 40 + END, parse, ":3: .*over 1000000 wordings"),
            ("l", LAYER + "A = " + "(a)" * 101 + END, parse, ":3: .*over 100 brackets"),
            ("l", LAYER + "A = " + "a" * 1025 + END, parse, ":3: .*over 1024 bytes"),
            ("l", LAYER + "".join(f"A{n} = a\n" for n in range(65)) + END, parse,
             ":67: .*64 meanings"),
            ("l", LAYER + "".join(f"<a{n}> = @text\n" for n in range(65)) + END, parse,
             ":67: .*64 uses"),
            ("l", LAYER + "A = a\nlayer b\nB = " + "A " * 65, parse, ":5: .*over 64 parts"),
            ("l", LAYER + "A = " + "a" * 64 * MB, parse, ":3: .*over 64 MB")])
        self.file("l", LAYER + "<a0> = a\n" + growing + "layer end\ngo = <a12>\n")
        self.assertIn(":1: the values of the line are over 64 MB",
                      self.refusal("parse", "-m", "l", "-t", "a"))

    def test_training(self):
        self.file("words.txt", "a\n")
        self.check_files([
            ("t.tsv", "a\tb\nc\t" + "d" * 65537, "train match --taxonomy {} -o out",
             ":2: .*over 65536 bytes"),
            ("t.tsv", "a\tb\nc\t" + "d" * 8193, "train respell --pairs {} -o out",
             ":2: .*over 8192 bytes"),
            ("t.tsv", "en\ta\tb\n" * 1001, "misspell --from en --letters {} -t a",
             ":1001: .*over 1000 rules")])

    def test_options(self):
        self.file("a", "a\n")
        for status, expected, *args in [
                (1, "at most 15 steps", "run", "--steps", ",".join(["scrub"] * 16), "a"),
                (1, "more than 32 references", "score", "a", "a", "--references", "a" + ",a" * 31),
                (2, "100000", "score", "a", "a", "--bootstrap", "100001"),
                (2, "10000", "readings", "-n", "10001", "a"),
                (2, "10000", "speak", "--sentences", "--max-sentence", "10001", "a")]:
            with self.subTest(expected):
                self.assertIn(expected, self.refusal(*args, status=status))

    def test_grammars(self):
        def rule(pattern, say="a", more=""):
            return f"language xx\n{more}rule a a\n  match {pattern}\n  say {say}\n"
        tables = "".join(f"words t{n}\n  w{n}\n" for n in range(1025))
        self.check_files(("g.sayso", grammar, "compile {} -o out", r":\d+.*" + expected)
                         for grammar, expected in [
            (rule("a", more="".join(f"feature f{n} a{n} b{n}\n" for n in range(90))), "256"),
            (tables + "".join(f"rule r{n} a\n  match {{t{n}}}\n  say a\n" for n in range(1025))
             + "language xx\n", "1024 tables"),
            (rule(" ".join(f"(?<f{n}>a)" for n in range(33))), "32 fields"),
            (rule("(?<f>a) " + "{t0} " * 255, "{f}", more=tables), "255 fields and tables"),
            (rule("(?<f>a)", "{f} " * 1001), "1000"),
            (rule("(" * 5000 + "a" + ")" * 5000), "nest"),
            (rule("a{1025}"), "1024"),
            (rule("[ab]* a [ab]{40}"), "states"),
            (rule("((a{1000}){1000}){1000}"), "states"),
            (rule("(?<f>a)", "{f:m}", "map m = /[ab]* a [ab]{40}/\n"), "states")])
        self.file("g.sayso", rule("|".join(chr(0x4E00 + n) * 2 for n in range(300))))
        self.assertIn("g.sayso: the patterns tell too many characters apart",
                      self.refusal("compile", "g.sayso", "-o", "out"))


class Archives(Limited):
    def test_an_endless_line_is_refused_wherever_it_would_be_held(self):
        for name in "bomb.zst", "bomb.json.zst", "bomb.jsonl.zst":
            self.file(name, zstd_frame(b"a", 80_000))
        self.file("bomb.gz", gzip.compress(b"a" * 10 * MB) * 100)
        for command in ("speak --json bomb.zst -o out", "fold bomb.jsonl.zst -o out",
                        "readings bomb.gz -o out", "speak --lexicon bomb.zst -t a",
                        "score --format whisper bomb.json.zst bomb.json.zst"):
            with self.subTest(command):
                self.assertRegex(self.refusal(*command.split()),
                                 r"bomb\S+ (the line )?is longer than 256 MB")

    def test_an_endless_line_is_streamed_elsewhere(self):
        self.file("bomb.zst", zstd_frame(b"a", 2400))
        self.call("scrub", "bomb.zst", "-o", "/dev/null", preexec_fn=capped(200))

    @unittest.skipIf(IS_SANITIZED, "needs a cap on addresses")
    def test_a_window_that_does_not_fit(self):
        self.file("a.zst", zstd_frame(b"a", 1, window_log=31))
        self.assertIn("out of memory", self.refusal("fold", "a.zst", "-o", "out"))

    def test_a_window_past_the_limit(self):
        self.file("a.zst", zstd_frame(b"a", 1, window_log=32))
        self.assertIn("a.zst", self.refusal("fold", "a.zst", "-o", "out"))

    def test_members_frames_and_what_trails_them(self):
        member, frame = gzip.compress(b"A\n"), b"\x28\xB5\x2F\xFD\x20\2\x11\0\0A\n"
        skipped = [bytes([first]) + b"\x2A\x4D\x18\2\0\0\0hi" for first in (0x50, 0x5E)]
        for archive in (member + gzip.compress(b"") + member + bytes(512), frame * 2,
                        *(s + frame + s + frame + s for s in skipped)):
            self.assertEqual(self.output("fold", stdin=archive), "a\na\n")
        for archive, expected in ((member + b"more", "damaged"), (frame + b"more", "damaged"),
                                  (member[:-1], "cut short"), (frame[:-1], "cut short"),
                                  (b"BZh11AY&SY", "cut short")):
            self.assertIn(expected, self.call("fold", stdin=archive, status=1)[1])


class AwkwardText(Limited):
    """Any of these would outlast the guard against hangs, if its cost were quadratic."""

    def test_a_span_with_too_many_readings_keeps_its_default(self):
        address = "https://example.com/" + "1" * 980
        spoken = self.output("speak", "-l", "lt", "-t", address).strip()
        self.assertEqual(self.output("check", "-l", "lt", "-t", f"{address}\t{spoken}"),
                         f"ok\t{spoken}\n")

    def test_whispers_rules_on_a_run_of_marks(self):
        self.file("a.txt", "a" + "\u0301\u0323" * (MB // 2) + " b\n")
        for lang in "en", "vi":
            self.assertIn('"word_errors":0', self.output(
                "score", "-l", lang, "--normalize", "whisper", "--json", "a.txt", "a.txt"))


@unittest.skipIf(IS_SANITIZED, "needs a cap on addresses")
class Scarcity(Limited):
    def setUp(self):
        super().setUp()
        self.file("in.txt", "It costs $5.50 on March 3, 2024.\n" * 20_000)
        self.expected = self.output("speak", "--json", "-j", "1", "in.txt")

    def least_mb(self):
        """What the program needs to start."""
        return SAYSO.stat().st_size // MB + 50

    def test_memory_may_run_out_anywhere(self):
        outcomes = set()
        for address_mb in (self.least_mb() + more for more in (*range(0, 60, 4), 100, 1000)):
            self.file("out", "as it was")
            done = subprocess.run([SAYSO, "speak", "--json", "-j", "8", "in.txt", "-o", "out"],
                                  cwd=self.dir, capture_output=True, timeout=HANG_SECONDS,
                                  preexec_fn=capped(address_mb, stack_kb=1024))
            outcomes.add(done.returncode)
            self.assertEqual((self.dir / "out").read_text(),
                             "as it was" if done.returncode else self.expected)
        self.assertEqual(outcomes, {0, 1})

    def test_threads_that_cannot_start_are_done_without(self):
        self.assertEqual(self.expected, self.output(
            "speak", "--json", "-j", "8", "in.txt", preexec_fn=capped(500, stack_kb=1 << 20)))

    def test_a_small_stack_will_do(self):
        self.file("in.txt", "".join(f"www.a.com/{piece * 500}\n" for piece in ("1", "a.", "1/"))
                  + "one " * 300 + "\n" + "one hundred and " * 100 + "\n")
        for step in "speak", "write", "readings":
            self.assertEqual(self.output(step, "in.txt", preexec_fn=capped(500, stack_kb=256)),
                             self.output(step, "in.txt"))
        self.file("a.jsonl", '{"text":"A","b":' + "[" * 500 + "]" * 500 + "}\n")
        self.assertIn('"text":"a"', self.output("fold", "a.jsonl", preexec_fn=capped(500, 256)))
