"""The record formats, as every step command reads and writes them."""
import csv
import bz2
import gzip
import io
import json
import lzma
import random
import select

from harness import HANG_SECONDS, CommandTest

# Each is what the file holds before and after speak, with the text at "@".
SAMPLES = {
    "a.jsonl": '{"id":1e0, "n":{"text":"$1"} ,"text" : "@", "u":"\\u00e9"}\n\n{"text":"\\/"}\n',
    "a.csv": 'Exported $1,,\n\nID,Text ,Price\n1,"a, ""@""\nb",$1\n,,\n2,@,"$\n1"\n',
    "b.csv": "sep=;\nid;sentence\n1,5;a, @\n",
    "metadata.csv": 'LJ1|"Open @|$1\nLJ2|shut"|$1\n',
    "a.tsv": 'client_id\tsentence\tup\n1\t"Open @\t1\n2\t"Hi," @"\t2\n',
    "text": "u1 @\nu2\n\nu3\tand @ \n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>@</i> é\n@\n\n"
             "2\n00:00:02,000 --> 00:00:03,000\n@\n",
    "a.vtt": "WEBVTT\n\nNOTE $1\n\nc1\n00:01.000 --> 00:02.000 line:90%\n<v Al 2>@<00:01.500> a\n"}


class Formats(CommandTest):
    def speak(self, name, content, *flags):
        self.file(name, content)
        return self.output("speak", name, *flags)

    def test_only_the_text_changes_however_the_file_was_saved(self):
        for name, sample in SAMPLES.items():
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
                for end in ("\n", "\r\n", "\r"):
                    with self.subTest(name=name, encoding=encoding, end=end):
                        saved = sample.replace("@", "$5").replace("\n", end).encode(encoding)
                        out = self.speak(name, saved).lstrip("\ufeff").replace("\r\n", "\n")
                        self.assertEqual(out, sample.replace("@", "five dollars"))

    def test_a_table_keeps_its_mark_and_line_ends(self):
        self.assertEqual(self.speak("a.csv", '\ufefftext,b\r\n$5,"x\r\ny"\r\n', "--into", "c"),
                         '\ufefftext,b,c\r\n$5,"x\r\ny",five dollars\r\n')

    def test_rows_that_end_in_cr_may_hold_lf(self):
        self.assertEqual(self.speak("a.csv", 'id,text\r1,"a\n$5"\r2,b\r'),
                         'id,text\n1,"a\nfive dollars"\n2,b\n')

    def test_the_content_tells_the_format_only_when_records_are_asked_for(self):
        for name in ("a.jsonl", "a.tsv", "a.srt", "a.vtt"):
            self.assertEqual(self.output("corpus", "-q", "--steps", "speak",
                                         stdin=SAMPLES[name].replace("@", "$5")),
                             SAMPLES[name].replace("@", "five dollars"))
        self.assertEqual(self.output("fold", stdin='{"text":"A"}'), "text a\n")
        self.assertEqual(self.output("fold", "--field", "a", stdin='{"a":"A"}'), '{"a":"a"}\n')
        self.file("a.jsonl", '{"text":"A"}')
        self.assertEqual(self.output("fold", "--format", "text", "a.jsonl"), "text a\n")

    def test_check_keeps_its_tabs(self):
        self.file("a.tsv", "$5\tfive dollars\n")
        self.assertEqual(self.output("check", "a.tsv"), "ok\tfive dollars\n")

    def test_nested_fields_and_new_ones(self):
        row = '{"a": [{"b": "$5"}], "c": {}, "d": null}\n'
        for into, expected in (("x", '{"a": [{"b": "$5"}], "c": {}, "d": null, "x": @}\n'),
                               ("c.x", '{"a": [{"b": "$5"}], "c": {"x": @}, "d": null}\n'),
                               ("d", '{"a": [{"b": "$5"}], "c": {}, "d": @}\n')):
            self.assertEqual(self.speak("a.json", row, "--field", "a.0.b", "--into", into),
                             expected.replace("@", '"five dollars"'))

    def test_columns_by_number_and_short_rows(self):
        rows = "1\t$5\t2\n3\t$5\t4\n5\t$5\n"
        self.assertEqual(self.speak("a.tsv", rows, "--field=2", "--into=x"),
                         "1\t$5\t2\t@\n3\t$5\t4\t@\n5\t$5\t\t@\n".replace("@", "five dollars"))
        self.assertEqual(self.speak("a.csv", "n1,n2\n1,2\n", "--field=2", "--header=yes"),
                         "n1,n2\n1,two\n")

    def test_any_text_stays_one_value(self):
        rng = random.Random(1)
        texts = ["x" + "".join(rng.choices('ab ,;\t"\n\\é😀', k=rng.randrange(9)))
                 for _ in range(20000)]
        self.file("a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
        out = self.output("scrub", "a.jsonl", "--into", "copy")
        self.assertEqual([json.loads(line)["copy"] for line in out.splitlines()], texts)
        for delimiter in ",;\t":
            table = io.StringIO()
            csv.writer(table, delimiter=delimiter).writerows([("n", "text"), *enumerate(texts)])
            self.file("a.csv", table.getvalue())
            out = self.output("scrub", "a.csv", "--into", "copy", "--quoting", "csv")
            self.assertEqual([row["copy"] for row in
                              csv.DictReader(io.StringIO(out), delimiter=delimiter)], texts)

    def test_a_subtitle_stays_a_subtitle(self):
        cue = "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n\n00:02.000 --> 00:03.000\nb\n"
        self.file("a.vtt", cue.format("...\nA\n...\nB\n..."))
        self.assertEqual(self.output("fold", "a.vtt"), cue.format("a\nb"))
        self.file("a.vtt", cue.format("CafÃ© &amp; a &lt; b"))
        self.assertEqual(self.output("scrub", "a.vtt"), cue.format("Café &amp; a &lt; b"))
        for time in "<00:01.500>", "<1:00:01.500>", "<100:00:01.500>":
            self.assertEqual(self.speak("a.vtt", cue.format(f"2 {time}cats")),
                             cue.format(f"two {time}cats"))

    def test_lists_and_json_are_of_the_field(self):
        self.file("a.csv", "id,text\n1,aa\n2,b\u200b\n")
        self.assertRegex(self.call("clean", "--check", "a.csv", status=1)[0], r"^a.csv:3:")
        self.assertRegex(self.output("graphemes", "--inventory", "a.csv"), r"^a\t2\nb")
        self.assertEqual(json.loads(self.output("speak", "--json", "a.csv").split("\n")[0]),
                         {"input": "aa", "output": "aa", "spans": []})

    def test_what_cannot_be_read_is_named(self):
        for name, content, flags, expected in (
                ("a.jsonl", '\n{"text": "a",}\n', [], "a.jsonl:2: invalid JSON at byte 14"),
                ("a.jsonl", '{"text": "a", "b": [1 2]}', [], "byte 23: expected , or ]"),
                ("a.jsonl", '{"text": "a}', [], "byte 10: a string is not closed"),
                ("a.jsonl", '{"text": "a"} {', [], "byte 15: more follows its end"),
                ("a.jsonl", '{"text": "\\ud800"}', [], "half a surrogate pair"),
                ("a.jsonl", '{"text": ["a"]}', [], "holds an array"),
                ("a.jsonl", '{"a":' + "[" * 600 + "]" * 600 + "}", [], "nested too deeply"),
                ("a.json", '[\n{"text": "a"}\n]', [], "one JSON document"),
                ("a.csv", "a,b,c\n1,2,3\n", [], "--field"),
                ("a.csv", "a,b,c\n1,2,3\n", ["--field", "d"], 'columns are "a", "b", "c"'),
                ("a.jsonl", '{"a":1,"b":2}\n' * 2, [], 'give --field; the first has "a", "b"'),
                ("a.xz", b"\xfd7zXZ\0", [], "cut short")):
            self.file(name, content)
            self.assertIn(expected, self.call("speak", name, *flags, status=1)[1])
        self.assertIn("no fields", self.message("speak", "--into", "a", stdin="b", status=2))

    def test_a_row_from_a_pipe_is_answered_at_once(self):
        for form, head, row in (("jsonl", b"", b'{"text":"$5"}\n'), ("csv", b"text,a\n", b"$5,\n")):
            process = self.start("corpus", "--steps", "speak", "--format", form)
            process.stdin.write(head)
            for expected in [head] * bool(head) + [row.replace(b"$5", b"five dollars")] * 2:
                process.stdin.write(row)
                self.assertTrue(select.select([process.stdout], [], [], HANG_SECONDS)[0])
                self.assertEqual(process.stdout.readline(), expected)


class Encodings(CommandTest):
    def test_a_legacy_encoding_is_read_only_if_it_is_named(self):
        for encoding, name, text in (
                ("cp1252", "windows-1252", "Le café est très près de l’école, à côté du musée."),
                ("cp1251", "windows-1251", "Сегодня на улице очень хорошая погода, и мы гуляем."),
                ("sjis", "Shift_JIS", "今日はとても良い天気ですので、公園へ散歩に行きます。")):
            content = f"id,text\n1,\"{text}\"\n" + f"2,\"{text}\"\n" * 3000
            self.file("a.csv", content.encode(encoding))
            self.assertTrue(self.output("scrub", "--encoding", name, "a.csv") == content)
            for command in ("scrub", "corpus"):
                self.assertRegex(self.call(command, "a.csv", status=1)[1],
                                 "a.csv:2: .*\n.*--encoding")

    def test_utf_16_without_a_mark_is_not_taken_for_utf_8(self):
        for encoding in "utf-16le", "utf-16be":
            self.file("a", "pay $5\n".encode(encoding))
            for command in ["speak", "a"], ["score", "a", "a"]:
                self.assertRegex(self.message(*command, status=1), "a:1: .*NUL.*\n.*--encoding")
            self.assertEqual(self.output("speak", "--encoding", encoding, "a"),
                             "pay five dollars\n")

    def test_a_wrong_name_or_byte_is_an_error(self):
        self.assertIn("no encoding", self.message("speak", "--encoding", "runes", status=2))
        self.assertIn("standard input:2: bytes that",
                      self.call("speak", "--encoding", "sjis", stdin=b"a\n\x81\n", status=1)[1])


class Archives(CommandTest):
    ROWS = "".join(f'{{"n": {n}, "text": "row"}}\n' for n in range(30000))

    def test_archives_are_those_of_other_tools(self):
        for end, tool in ("gz", gzip), ("xz", lzma), ("bz2", bz2):
            whole, empty = tool.compress(self.ROWS.encode()), tool.compress(b"")
            self.file(f"a.jsonl.{end}", empty + whole + empty + whole + bytes(100))
            self.output("speak", f"a.jsonl.{end}", "-o", f"b.jsonl.{end}")
            self.assertTrue(tool.decompress((self.dir / f"b.jsonl.{end}").read_bytes()).decode()
                            == self.ROWS * 2)
            self.output("speak", "-o", f"none.{end}", stdin=empty)
            self.assertEqual(tool.decompress((self.dir / f"none.{end}").read_bytes()), b"")

    def test_an_archive_is_read_whole_or_not_at_all(self):
        self.file("a.jsonl", self.ROWS)
        for name, magic in (("b.jsonl.gz", b"\x1f\x8b"), ("b.jsonl.zst", b"\x28\xb5\x2f\xfd"),
                            ("b.jsonl.xz", b"\xfd7zXZ"), ("b.jsonl.bz2", b"BZh")):
            self.output("speak", "a.jsonl", "-o", name)
            packed = (self.dir / name).read_bytes()
            self.assertTrue(packed.startswith(magic))
            self.assertTrue(self.output("speak", "--format=jsonl", stdin=packed * 2)
                            == self.ROWS * 2)
            for content, expected in ((packed[:len(packed) // 2], "cut short"),
                                      (packed[:-1], "cut short"),
                                      (packed[:-4] + b"oops", "damaged")):
                self.file(name, content)
                self.assertIn(expected, self.message("corpus", name, "-o", "out", status=1))
                self.assertFalse((self.dir / "out").exists())


class Header(CommandTest):
    def test_invalid_bytes_above_the_rows_are_refused_or_replaced(self):
        self.file("a.csv", b"A title\nid,text,n\xffo\na,b 5,c\n")
        self.assertIn("a.csv:2: invalid UTF-8", self.message("speak", "a.csv", status=1))
        self.assertEqual(self.output("speak", "a.csv", "--invalid", "replace"),
                         "A title\nid,text,n\ufffdo\na,b five,c\n")
