"""The README's examples, `speak` on awkward input, and the choice of a language."""
import json
import os
import re
import shlex

from harness import ROOT, CommandTest


class Readme(CommandTest):
    def test_its_examples_and_its_table_of_docs(self):
        readme = (ROOT / "README.md").read_text()
        examples = re.findall(r"^\$ sayso (.*)\n(.*)", readme, re.M)
        self.assertGreaterEqual(len(examples), 4)
        for command, result in examples:
            self.assertEqual(self.output(*shlex.split(command)), result + "\n")
        self.assertEqual(set(re.findall(r"\(docs/(\S*?\.md)", readme)),
                         {str(page.relative_to(ROOT / "docs"))
                          for page in ROOT.glob("docs/**/*.md")})


class AwkwardInput(CommandTest):
    def test_a_number_of_ten_thousand_digits(self):
        ten = "one two three four five six seven eight nine one"
        self.assertEqual(self.output("speak", stdin="1234567891" * 1000),
                         " ".join([ten] * 1000) + "\n")

    def test_long_unbroken_tokens_lose_nothing(self):
        for piece, word in [("1.", "one"), ("7,", "seven"), ("a7-", "seven"), ("$", "dollar"),
                            ("9/", "nine"), ("(5", "five")]:
            with self.subTest(piece):
                spoken = self.output("speak", stdin=piece * 20_000)
                self.assertNotRegex(spoken, r"[\d$]")
                self.assertGreaterEqual(spoken.count(word[:3]), 20_000)

    def test_a_long_line_reads_as_its_sentences_do(self):
        sentence = "Dr. Lee paid $5.50 for 2 kg on March 3, 2024. "
        self.assertEqual(self.output("speak", stdin=sentence * 30_000),
                         self.output("speak", stdin=sentence).rstrip("\n") * 30_000 + "\n")

    def test_nul_bytes_stay(self):
        self.assertEqual(self.output("speak", "--no-clean", stdin="5\0 6\0"), "five\0 six\0\n")

    def test_offsets_point_at_the_text_on_both_sides(self):
        row = json.loads(self.output("speak", "--json", "-t", "Né 5+é, $2 etc."))
        sides = [row["input"].encode(), row["output"].encode()]
        self.assertEqual([(sides[0][span["in_start"]:span["in_end"]].decode(),
                           sides[1][span["out_start"]:span["out_end"]].decode())
                          for span in row["spans"]],
                         [("5", "five"), ("+", "plus"), ("$2", "two dollars"),
                          ("etc", "et cetera")])


class Languages(CommandTest):
    def speak(self, tag, text, **more):
        return self.output("speak", "-l", tag, "-t", text, **more).rstrip("\n")

    def test_a_tag_falls_back_to_its_language_or_one_that_serves_it(self):
        self.assertEqual(self.speak("EN_us", "105"), "one hundred five")
        self.assertEqual(self.speak("en-Latn-US", "105"), "one hundred five")
        self.assertEqual(self.speak("es", "1,5"), "uno coma cinco")
        self.assertEqual(self.speak("es-MX", "1.5"), "uno punto cinco")

    def test_never_to_another_language_or_script(self):
        for tag in ("xx", "pa-Arab", "eng", "sa"):
            self.assertIn("there are: ", self.message("speak", "-l", tag, "-t", "1", status=2))

    def test_basic_grammars(self):
        for tag, text, spoken in [
            ("da", "12.03.1984, 1 h, 1.234,5 €", "tolvte marts nittenhundrede og fireogfirs, "
             "en time, tusind tohundrede og fireogtredive komma fem euro"),
            ("uk", "1 км, 22 км", "один кілометр, двадцять два кілометри"),
            ("fr", "1 200 m", "mille deux cents mètres"),
            ("tr", "%7", "yüzde yedi"),
            ("pt", "1100 e 2 h", "mil e cem e duas horas"),
        ]:
            with self.subTest(tag):
                self.assertEqual(self.speak(tag, text), spoken)

    def test_native_digits(self):
        self.assertEqual(self.output("write", "-l", "bn", "--native-digits", "-t", "পঁচিশ"), "২৫\n")

    def test_the_locale_and_time_zone_change_nothing(self):
        text = "INFO at 14:00 UTC on 2024-03-01: 1,234.5 km"
        env = {**os.environ, "LC_ALL": "tr_TR.UTF-8", "LANG": "de_DE", "TZ": "Asia/Tehran"}
        self.assertEqual(self.speak("en", text, env=env), self.speak("en", text))


class Signs(CommandTest):
    def test_a_sign_is_named_in_the_language_or_left_and_marked(self):
        for lang, text, spoken in (("de", "x ∑ ＋", "x Summenzeichen plus"),
                                   ("de-CH", "∞", "Unendlichkeitszeichen"),
                                   ("lt", "taip, ⎯ tarė", "taip, – tarė"),
                                   ("en", "⨌", "quadruple integral operator")):
            self.assertEqual(self.call("speak", "-l", lang, "-t", text)[0], spoken + "\n")
        for lang, text, spoken in (("de", "⨌", "⨌"), ("ak", "5%", "anum %")):
            result = json.loads(self.call("speak", "-l", lang, "--json", "-t", text)[0])
            self.assertEqual(result["output"], spoken)
            self.assertEqual([span.get("last_resort") for span in result["spans"]], [True])
