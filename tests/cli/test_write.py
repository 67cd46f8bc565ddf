"""`write` for voice agents: its flags, and the formats that give each word its time."""
import json
import unittest
from typing import Any

from harness import CommandTest


def timed(*words: str) -> list[dict[str, Any]]:
    """Each word takes a second, and is less sure than the one before."""
    return [{"word": word, "start": i, "end": i + 1, "probability": (99 - i) / 100}
            for i, word in enumerate(words)]


def ctm(*words: str, channel: str = "A", start: float = 0) -> str:
    return "".join(f"f {channel} {start + i:.2f} 1.00 {word}\n" for i, word in enumerate(words))


class Write(CommandTest):
    def test_a_flag_needs_words_in_the_grammar(self) -> None:
        self.file("a.sayso", "language en\nrule one cardinal\n  match 1\n  say one\n  write 1\n")
        self.call("compile", "a.sayso", "-o", "a.pack")
        for flag, mode in (("--dictation", "dictation"), ("--drop-fillers", "fillers"),
                           ("--expect=date", "date")):
            self.assertIn(f'no words for "{mode}"',
                          self.message("write", "--pack", "a.pack", flag, "-t", "one", status=2))
        self.assertIn("telephone|email", self.message("write", "--expect=name", status=2))

    def test_a_mode_is_checked(self) -> None:
        for line, fault in (("write-mode phone", "a.sayso:6: expected fillers, dictation, "),
                            ("write-attach left", 'expected "write-mode dictation"')):
            self.file("a.sayso", f"language en\nrule a b\n match 1\n say a\n write 1\n {line}\n")
            self.assertIn(fault, self.message("compile", "a.sayso", "-o", "a.pack", status=1))

    def test_a_stream_answers_before_the_line_ends(self) -> None:
        process = self.start("write", "--stream")
        process.stdin.write(b"it costs five dollars for each of them ")
        out = b""
        while b"$5" not in out:
            out += process.stdout.read(1)
        self.assertEqual(out, b"it costs $5")

    def test_a_dictated_line_stays_in_its_row(self) -> None:
        self.file("a.jsonl", '{"text":"yes new line no"}\n{"text":"ten"}\n')
        self.assertEqual(self.output("write", "--dictation", "a.jsonl"),
                         '{"text":"yes\\nno"}\n{"text":"10"}\n')


class Ctm(CommandTest):
    def written(self, text: str, *flags: str) -> str:
        self.file("a.ctm", text)
        return self.output("write", "a.ctm", *flags)

    def test_words_merge(self) -> None:
        self.assertEqual(self.written(";; x\n" + ctm("pay", "twenty", "five", "dollars", "now")),
                         ";; x\nf A 0.00 1.00 pay\nf A 1.00 3.00 $25\nf A 4.00 1.00 now\n")
        self.assertEqual(self.written("f\tA\t0.125\t0.5\tten\r\nf\tA\t0.625\t0.25\tpercent\r\n"),
                         "f\tA\t0.125\t0.75\t10%\r\n")

    def test_nothing_merges_across_a_channel_or_a_pause(self) -> None:
        for other in ctm("dollars", channel="B", start=1), ctm("dollars", start=3):
            self.assertEqual(self.written(ctm("twenty") + other), ctm("20") + other)

    def test_fillers_go_and_marks_join_their_word(self) -> None:
        said = ctm("um", "twenty", "uh", "five", "um", "hens", "comma", "um")
        self.assertEqual(self.written(said, "--drop-fillers", "--dictation"),
                         "f A 1.00 3.00 25\nf A 5.00 2.00 hens,\n")

    def test_a_long_file_is_heard_across_its_blocks(self) -> None:
        lines = self.written(ctm(*["twenty", "five", "hens"] * 20000)).splitlines()
        self.assertEqual([line.split()[4] for line in lines], ["25", "hens"] * 20000)

    def test_faults_are_named(self) -> None:
        self.file("a.ctm", ctm("ten") + "f A soon 1 ten\n")
        self.assertIn("a.ctm:2: a ctm line needs", self.call("write", "a.ctm", status=1)[1])
        self.assertIn("for write alone",
                      self.message("speak", "--format=ctm", stdin=ctm("5"), status=2))


class Whisper(CommandTest):
    def written(self, document: object, *flags: str, indent: int | None = None) -> Any:
        self.file("a.json", json.dumps(document, indent=indent))
        return json.loads(self.output("write", "a.json", *flags))

    def test_texts_and_words_change_alike(self) -> None:
        said = " Um, pay twenty-five dollars, José."
        words = timed(" Um,", " pay", " twenty", "-five", " dollars,", " José.")
        document = {"text": said, "language": "ten",
                    "segments": [{"text": said, "words": words}, {"text": "", "words": []}]}
        expected = {"text": " Pay $25, José.", "language": "ten", "segments": [
            {"text": " Pay $25, José.", "words": [
                {**words[1], "word": " Pay"},
                {"word": " $25,", "start": 2, "end": 5, "probability": 0.95}, words[5]]},
            {"text": "", "words": []}]}
        for indent in None, 0, 2:
            self.assertEqual(self.written(document, "--drop-fillers", indent=indent), expected)

    def test_bare_words_and_odd_items(self) -> None:
        words = [*timed("ten", "percent"), None, {"word": "two"}, {"word": "volts"}, {"end": 9}]
        self.assertEqual(self.written({"result": words})["result"], [
            {"word": "10%", "start": 0, "end": 2, "probability": 0.98}, None, {"word": "2 V"},
            {"end": 9}])
        self.assertEqual(self.written({"words": timed("um")}, "--drop-fillers"), {"words": []})

    def test_all_else_is_copied(self) -> None:
        text = '{\n "text" : "caf\\u00e9",\n "words":[ {"word":"caf\\u00e9", "end":1.50} ]\n}\n'
        self.assertEqual(self.output("write", "--format=whisper", stdin=text), text)

    def test_faults_are_named(self) -> None:
        for text, fault in ('{\n"text": "a",\n}', "invalid JSON"), ('{\n"a": 1\n}', 'no "text"'):
            self.file("a.json", text)
            self.assertRegex(self.message("write", "a.json", status=1), "a.json:1: .*" + fault)


if __name__ == "__main__":
    unittest.main()
