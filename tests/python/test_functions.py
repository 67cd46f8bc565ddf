"""The module's functions, their keywords and errors, and the manual's examples."""
import doctest
import json
import os
import pickle
import re
import time
import typing
from fractions import Fraction
from pathlib import Path

from harness import ROOT
from support import PackageTest

import sayso

TEXTS = ["Dr. Lee paid $5.50 for 2 kg.", "", "twenty five  percent", "CafÃ© <b>ﬁne</b> 😀\0 x"]


class Steps(PackageTest):
    def test_the_manual(self):
        manual = (ROOT / "docs/api/python.md").read_text("utf-8")
        blocks = re.findall(r"```pycon\n(.*?)```", manual, re.S)
        examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
        failures = []
        outcome = doctest.DocTestRunner(verbose=False).run(examples, out=failures.append)
        self.assertEqual("".join(failures), "")
        self.assertGreater(outcome.attempted, 25)

    def test_each_gives_what_the_command_does(self):
        sayso.train_respell("m", pairs=[("twenty", "score")] * 9, words=["score", "five"])
        for step, options in [("speak", {"asr": True}), ("write", {}), ("clean", {}), ("fold", {}),
                              ("scrub", {}), ("respell", {"model": "m"}),
                              ("transliterate", {"lang": "hi", "from": "Latn"}),
                              ("misspell", {"lang": "ckb", "from": "fa"})]:
            with self.subTest(step):
                flags = [f"--{name}={str(value).lower()}" for name, value in options.items()]
                lines = self.output(step, *flags, stdin="\n".join(TEXTS)).split("\n")[:-1]
                function = getattr(sayso, step)
                self.assertEqual(function(TEXTS, **options), lines)
                self.assertEqual([function(text, **options) for text in TEXTS], lines)
        self.assertEqual(sayso.explain("5 kg") + "\n", self.output("explain", "-t", "5 kg"))

    def test_every_step_of_the_library_is_a_function(self):
        with self.assertRaisesRegex(sayso.UsageError, "no step") as caught:
            sayso.Pipeline("speek", markup="ssml")
        steps = str(caught.exception).split("the steps are ")[1].split(", ")
        self.assertGreater(len(steps), 10)
        self.assertEqual(set(steps) - set(sayso.__all__), set())

    def test_numbers(self):
        self.assertEqual(sayso.number([1, "2", 1e6], form="ordinal"),
                         ["first", "second", "one millionth"])
        self.assertEqual(sayso.number(Fraction(4, 2)), "two")
        self.assertIn("gen", sayso.number_forms(lang="lt")["ordinal"]["case"])
        self.assertRaisesRegex(sayso.FormatError, "2.5", sayso.number, 2.5, form="ordinal")
        self.assertRaises(TypeError, sayso.number, True)

    def test_readings_and_faults_have_offsets_in_characters(self):
        text = "😀 é\tin 2024,\nfor $3"
        year, money = sayso.readings(text, max_readings=2)
        self.assertEqual((text[year.start:year.end], year.readings[0], year.more),
                         ("2024", "twenty twenty four", True))
        answer = sayso.check(text, ["no", "é in two thousand twenty four for three\npounds"])
        fault, = answer.faults
        self.assertEqual((bool(answer), fault.start, fault.end, fault.candidate, fault.reading),
                         (False, money.start, money.end, "three pounds", "three dollars"))
        self.assertEqual(sayso.check("$2", ["x", "two dollars"]),
                         sayso.Check(True, "two dollars", ()))
        self.assertRaises(sayso.UsageError, sayso.check, "$2", [])

    def test_graphemes_join_to_the_text(self):
        pieces = ["রা", "ষ্ট্র", "|", "\r\n", "\n", "👩‍🔬"]
        self.assertEqual(sayso.graphemes("".join(pieces)), pieces)
        self.assertEqual(sayso.graphemes(""), [])

    def test_parse(self):
        model = ROOT / "examples/home.lexicon"
        self.assertEqual(sayso.parse("kitchen light on\nfor 25 min", model=model).commands,
                         (("lamp.on", {"duration": "25 min", "room": "kitchen"}),))
        answer = sayso.parse("zebra on", model=model)
        self.assertEqual((bool(answer), answer.unknown), (False, ("zebra",)))
        self.assertFalse(sayso.parse("", model=model))

    def test_languages_are_the_commands(self):
        listed = [json.loads(line) for line in self.output("languages", "--json").splitlines()]
        languages = sayso.languages()
        self.assertEqual(list(languages), [language["tag"] for language in listed])
        self.assertEqual(languages["en"].styles["zero"], ("oh", "zero"))

    def test_public_names_can_be_pickled_and_their_types_read(self):
        self.assertEqual({name for name in vars(sayso) if name[0] != "_"} - {"compat", "spark"},
                         set(sayso.__all__))
        for name in sayso.__all__:
            self.assertIs(pickle.loads(pickle.dumps(getattr(sayso, name))), getattr(sayso, name))
            typing.get_type_hints(getattr(sayso, name))
        self.assertEqual(f"sayso {sayso.__version__}\n", self.output("--version"))


class Keywords(PackageTest):
    def test_values_of_each_kind(self):
        lexicon = self.file("my, wörds.tsv", "nginx\tengine x\n")
        self.assertEqual(sayso.speak("nginx", lexicon=lexicon, pack=None), "engine x")
        for classes in "date,money", ["date", "money"], {"money"}, iter(["money"]):
            self.assertEqual(sayso.speak("$5 2", keep_classes=classes), "$5 two")
        self.assertEqual(sayso.speak("$5", keep_classes=[]), "five dollars")
        self.assertEqual(sayso.speak("3/4/2024", style={"date_order": "dmy"}),
                         sayso.speak("3/4/2024", style="date-order=dmy"))
        self.assertEqual(sayso.fold("A, b", skip="all", with_="case"), "a, b")
        self.assertEqual(sayso.Pipeline("fold", clean=False).options, {"clean": False})

    def test_mistakes(self):
        for kind, message, options in [
                (TypeError, "no option 'language'; did you mean 'lang'", {"language": "hi"}),
                (TypeError, "speak does not use 'model'; it takes asr", {"model": "m"}),
                (TypeError, "does not use 'threads'", {"threads": 2}),
                (TypeError, "asr takes True or False", {"asr": "no"}),
                (TypeError, "lang takes TAG", {"lang": ["en"]}),
                (TypeError, "pack takes FILE", {"pack": {"a": "b"}}),
                (ValueError, "NUL", {"lang": "en\0"}),
                (ValueError, "takes none|markdown|ssml", {"markup": "html"}),
                (sayso.LanguageError, 'no grammar for "xx"', {"lang": "xx"}),
                (OSError, "cannot read nope", {"lexicon": "nope"}),
                (sayso.FormatError, "bad.pack", {"pack": self.file("bad.pack", "x")})]:
            for call in (lambda: sayso.speak("5", **options),
                         lambda: sayso.Pipeline("speak", **options)):
                with self.subTest(message), self.assertRaisesRegex(kind, message) as caught:
                    call()
                self.assertIsInstance(caught.exception, sayso.Error)

    def test_what_is_not_text(self):
        for text in None, 5, b"5", {"text": "5"}, {"5"}, ["5", None], [["5"]]:
            self.assertRaises(TypeError, sayso.speak, text)

    def test_an_error_names_its_item_and_survives_a_pickle(self):
        for kind, call in [(sayso.EncodingError, lambda: sayso.speak(["5"] * 5000 + ["a\udc80"])),
                           (sayso.FormatError, lambda: sayso.number([5] * 5000 + ["x"]))]:
            with self.assertRaisesRegex(kind, "^item 5000: ") as caught:
                call()
            copy = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual((type(copy), str(copy), copy.index),
                             (kind, str(caught.exception), 5000))
        self.assertEqual(sayso.scrub(["a\ud83d\ude00"], invalid="replace"), ["a\ufffd\ufffd"])


class Files(PackageTest):
    def test_an_edited_lexicon_is_read_again(self):
        for i, word in enumerate(["aa", "bb", "cc", "dd"] * 5):
            Path("words.tsv").write_text(f"nginx\t{word}\n")
            os.utime("words.tsv", (1, 1))
            time.sleep(0.03 if i % 4 == 0 else 0)  # so that some are old enough to be kept
            self.assertEqual([sayso.speak("nginx", lexicon="words.tsv") for _ in "12"], [word] * 2)
        os.remove("words.tsv")
        self.assertRaises(sayso.FileError, sayso.speak, "nginx", lexicon="words.tsv")

    def test_a_retrained_model_is_read_again(self):
        for i in range(3):
            sayso.train_match("m", taxonomy=[(i, "head\tchef"), ("x", "driver")])
            time.sleep(0.03)
            self.assertEqual(sayso.match("chef", model="m")[0].id, str(i))

    def test_rows_train_the_same_model_as_files(self):
        taxonomy = [("1", "lorry driver"), ("2", "chef")]
        pairs = [("trucker", "1", "roads"), ("cook", "2", "")]
        paths = [self.file(name, "".join("\t".join(row) + "\n" for row in rows))
                 for name, rows in (("t.tsv", taxonomy), ("p.tsv", pairs))]
        self.call("train", "match", "--taxonomy", paths[0], "--pairs", paths[1], "-o", "a")
        sayso.train_match("b", taxonomy=paths[0], pairs="p.tsv")
        sayso.train_match(Path("c"), taxonomy=dict(taxonomy), pairs=iter(pairs))
        self.assertEqual(len({Path(name).read_bytes() for name in "abc"}), 1)
        found = json.loads(self.output("match", "-m", "a", "--json", "-k", "2", "--min-score", "0",
                                       "-t", "cook driver\troads"))["matches"]
        matches = sayso.match("cook driver", context="roads", model="a", top=2, min_score=1e-20)
        self.assertEqual([match._asdict() for match in matches], found)
        self.assertEqual(sayso.evaluate_match([("cook", 2), ("cook", 1)], model="a").at_1, 50)

    def test_bad_rows(self):
        for rows in ["ab"], [("a",)], [(None, "b")], [{"id": 1, "label": "b"}]:
            self.assertRaisesRegex(sayso.FormatError, "item 0: a row of taxonomy",
                                   sayso.train_match, "m", taxonomy=rows)
        self.assertEqual(os.listdir(), [])

    def test_jobs_write_what_the_command_does(self):
        self.file("in.csv", "id,text\n1,$5\n2,5 dollars\n3,x\n")
        self.call("corpus", "--steps=speak", "--dedupe", "--min-length=2", "in.csv", "-o", "a.csv")
        seen = []
        totals = sayso.corpus(["speak"], Path("in.csv"), "b.csv", dedupe=True, min_length=2,
                              progress=seen.append)
        for end in "", ".rejects":
            self.assertEqual(Path(f"b.csv{end}").read_bytes(), Path(f"a.csv{end}").read_bytes())
        self.assertEqual((totals.rows_in, totals.rows_out, totals.rows_rejected), (3, 1, 2))
        self.assertEqual(seen[-1], totals)
        self.assertIn("3 rows in", totals.summary)
        sayso.run_files("speak", ["in.csv"], "c.csv", into="spoken", header=True)
        self.assertEqual(Path("c.csv").read_text(), self.output("speak", "--into=spoken", "in.csv"))
        self.assertRaisesRegex(sayso.UsageError, "output", sayso.corpus, "speak", "in.csv")
        self.assertRaises(sayso.FileError, sayso.run_files, "speak", "nope.txt", "out")

    def test_an_exception_cancels_a_job_and_leaves_its_output(self):
        def interrupt(progress):
            raise KeyboardInterrupt

        self.file("out", "old")
        many = [self.file("in", "On 3/4/2024 it cost $5.\n" * 50_000)] * 5000
        self.assertRaises(KeyboardInterrupt, sayso.run_files, "readings", many, "out", threads=1,
                          progress=interrupt)
        self.assertEqual((Path("out").read_text(), sorted(os.listdir())), ("old", ["in", "out"]))
