"""Streams, Markdown, SSML and sentences on the command line, and the examples of their guide."""
import json
import os
import re
import select

from harness import BUILD, HANG_SECONDS, ROOT, CommandTest


class Live(CommandTest):
    def speak(self, *flags, text, **more):
        return self.output("speak", *flags, stdin=text, **more)

    def test_the_examples_of_the_manual(self):
        manual = (ROOT / "docs/guides/tts.md").read_text("utf-8")
        self.file("stream.c", re.search(r"^```c\n(.*?)^```", manual, re.S | re.M)[1])
        # A program built without the sanitizers cannot load a library built with them.
        env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "SAYSO": str(self.dir)}
        (self.dir / "src").symlink_to(ROOT / "src")
        (self.dir / "build").symlink_to(BUILD.parent if BUILD.name == "asan" else BUILD)
        examples = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", manual, re.M)
        self.assertGreater(len(examples), 9)
        for command, expected in examples:
            self.assertEqual(self.output("-c", command, program="sh", env=env), expected, command)

    def test_a_stream_answers_before_its_line_ends(self):
        for flags in [], ["--markup", "markdown"], ["--markup", "ssml"]:
            process = self.start("speak", "--stream", *flags)
            process.stdin.write(b"We paid t")
            self.assertTrue(select.select([process.stdout], [], [], HANG_SECONDS)[0])
            self.assertEqual(process.stdout.read(99), b"We paid ")
            self.assertEqual(process.communicate(b"hem $1,250\r\n5")[0],
                             b"them one thousand two hundred fifty dollars\nfive\n")

    def test_unwrap_joins_the_lines_of_a_paragraph(self):
        for written, spoken in (
                ("on March \r\n  3, Mr.\r\nLee\r\n\r\nNext", "on March third, Mister Lee\n\nNext"),
                ("well-\nknown -\nyes", "well-known - yes"),
                ("on March\n3. Then", "on March third. Then"),
                ("Do:\n1. mix\nwell\n2. bake\n- a\n| b |\nc",
                 "Do:\none. mix well\ntwo. bake\n- a\n| b |\nc"),
                ("# May\n5 of us", "May\nfive of us")):
            self.assertEqual(self.speak("--unwrap", text=written + "\n"), spoken + "\n")
        self.assertEqual(self.speak("--unwrap", "--markup=markdown", text="- *Mr.\n  Lee*\n- b\n"),
                         "Mister Lee.\nb.\n")
        self.assertIn('"unwrap"', self.message("speak", "--unwrap", "--markup=ssml", "-t", "a",
                                               status=2))

    def test_code_addresses_and_emoji_go_as_the_user_chooses(self):
        text = "~~~~\n**1**\n~~~\n~~~~\nGo 👍🏽 to http://a.com/b, now"
        for choice, spoken in (("drop", "Go to, now"),
                               ("name", "Kodas. Go thumbs up to a dot com, now"),
                               ("read", "**one** .*Go 👍🏽 to H T T P .* slash b, now")):
            flags = [f"--{name}={choice}" for name in ("code", "urls", "emoji")]
            out = self.speak("--markup=markdown", "--code-name=Kodas", *flags, text=text)
            self.assertRegex(" ".join(out.split()), "^" + spoken.replace("**", r"\*\*") + "$")

    def test_the_emoji_of_plain_text_stay_unless_asked(self):
        text = "```\n*Go* 👍🏽,\t2 🎉 www.a.com/b 🎉\n"
        rest = "W W W dot a dot com slash b"
        for choice, spoken in (
                ("auto", f"*Go* 👍🏽,\ttwo 🎉 {rest} 🎉"),
                ("drop", f"*Go*,\ttwo {rest}"),
                ("name", f"*Go* thumbs up,\ttwo party popper {rest} party popper")):
            self.assertEqual(self.speak(f"--emoji={choice}", text=text), f"```\n{spoken}\n")

    def test_an_emoji_is_named_in_the_language_or_left_and_marked(self):
        for lang, spoken in (("de", "Daumen hoch"), ("de-AT", "Daumen hoch"), ("zh-TW", "讚"),
                             ("ja", "サムズアップ"), ("ak", "👍🏽")):
            result = json.loads(self.speak("--emoji=name", "--json", "-l", lang, text="👍🏽"))
            self.assertEqual(result["output"], spoken)
            self.assertEqual([span.get("last_resort", False) for span in result["spans"]],
                             [lang == "ak"])

    def test_a_fence_holds_across_blocks_but_not_across_files_or_rows(self):
        self.file("a.md", "```\n" + "x = 1\n" * 50_000)
        self.file("b.md", "\ufeff# 2\r\n")
        self.assertEqual(self.output("speak", "--markup=markdown", "-j4", "a.md", "b.md"),
                         "Code block.\n" + "\n" * 50_000 + "two.\n")
        self.file("c.jsonl", '{"text": "```"}\n{"text": "*3*"}\n')
        self.assertIn('"three"', self.output("speak", "--markup=markdown", "c.jsonl"))

    def test_sentences_stay_in_their_rows(self):
        self.file("a.jsonl", '{"text": "Go on. Stop."}\n{"text": ""}\n')
        rows = self.output("speak", "--sentences", "a.jsonl").splitlines()
        self.assertEqual([json.loads(row)["text"] for row in rows], ["Go on.\nStop.", ""])

    def test_sentences_in_other_scripts(self):
        self.assertEqual(self.speak("--sentences", "-l", "hi", text="वह आया। 2 गए।\n\n好。走吧"),
                         "वह आया।\nदो गए।\n好。\n走吧\n")

    def test_an_item_keeps_its_number(self):
        self.assertEqual(self.speak("--sentences", "--markup=markdown", text="1. Take 2. Go"),
                         "one. Take two.\nGo.\n")

    def test_a_format_is_read_as_the_language_or_its_parent_would(self):
        text = '<say-as interpret-as="date" format="dm">0304</say-as>'
        for tag, spoken in ("en-GB", "the third of April"), ("nn", "april$"), ("ja", "四月三日"):
            self.assertRegex(self.speak("--markup=ssml", "-l", tag, text=text), spoken)

    def test_an_element_may_have_a_prefix(self):
        text = '<s:speak xmlns:s="x"><s:sub alias="the web">WWW</s:sub> 5</s:speak>'
        self.assertEqual(self.speak("--markup=ssml", text=text),
                         '<s:speak xmlns:s="x">the web five</s:speak>\n')

    def test_ssml_leaves_what_the_voice_must_read_and_escapes_the_rest(self):
        text = ('<speak><phoneme ph="a">R2 &lt;</phoneme><s xml:lang="tlh">2</s>\n<x:y z="1">'
                '<say-as interpret-as="bleep">4</say-as></x:y></speak>\n<speak/>\n')
        self.assertEqual(self.speak("--markup=ssml", text=text), text)
        self.file("words.tsv", "tag\t<b>\tpattern\n<b>\t\tprotect\n")
        self.assertEqual(self.speak("--markup=ssml", "--lexicon=words.tsv", text="<![CDATA[<b>]]>"),
                         "&lt;b&gt;\n")

    def test_offsets_pass_through_ssml(self):
        text = '<speak>&#53; <sub alias="big deal">BD</sub>\n<s>é 2 kg</s></speak>'
        result = json.loads(self.speak("--markup=ssml", "--offsets", "--json", text=text))
        sub = '<sub alias="big deal">BD</sub>'
        words = [span for span in result["spans"] if span["class"] == "word"]
        self.assertEqual([(word["input"], word["output"]) for word in words],
                         [("&#53;", "five"), (sub, "big"), (sub, "deal"), ("é", "é"),
                          ("2 kg", "two"), ("2 kg", "kilograms")])

    def test_bad_ssml_names_its_line_and_leaves_no_file(self):
        for text, expected in (
                ("<speak>\n<a></b>", ":2: SSML: mismatched tag"),
                ("a\nb\nR&D dept", ":3: .*&amp;"),
                ("<speak>\n1", ":2: SSML: an element is never closed"),
                ('<!DOCTYPE a [<!ENTITY e SYSTEM "e.txt">]><a>&e;</a>', ":1: .*DOCTYPE"),
                ('<!DOCTYPE a SYSTEM "a.dtd"><a>&e;</a>', ":1: .*undefined entity"),
                ("<a>" * 300, ":1: .*nested"),
                (f"<a b='{'c' * 70_000}'/>", ":1: .*64 KB"),
                (b"a\nb\xe9 c", ":2: invalid UTF-8 .* byte 2")):
            self.assertRegex(self.message("speak", "--markup=ssml", "-o", "out", stdin=text,
                                          status=1), expected)
            self.assertFalse((self.dir / "out").exists())

    def test_wrong_usage(self):
        for flags in ["--markup=ssml", "--sentences"], ["--sentences", "--max-sentence=0"]:
            self.assertIn("sentence", self.message("speak", *flags, status=2))
