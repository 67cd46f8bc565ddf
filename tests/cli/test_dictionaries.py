"""Dictionaries: large lists of words whose features conditions and hints ask for."""
import random

from harness import CommandTest

FEATURES = "language de\nfeature gender none m f n\n"
# Says the gender of the word after "1", or before "2".
RULES = "".join(
    f"rule r{n} x\n  match {n}\n  hint {hint}\n  say <none> ? | <m> m | <f> f | <n> n\n"
    for n, hint in ((1, "before _ {word:noun}"), (2, "after {word:noun} _")))


class Dictionaries(CommandTest):
    def compile(self, options, data, rules=RULES, rows=""):
        self.file("nouns.tsv", data)
        self.file("g.sayso",
                  f"{FEATURES}dictionary noun {options}\n{rows}  from nouns.tsv\n{rules}")
        self.output("compile", "g.sayso", "-o", "g.pack", "--depends", "g.d")

    def speak(self, texts):
        return self.output("speak", "--pack", "g.pack", stdin="\n".join(texts)).splitlines()

    def genders(self, words):
        """The same must come of looking to the right and to the left."""
        right = [line[0] for line in self.speak(f"1 {word}" for word in words)]
        self.assertEqual([line[-1] for line in self.speak(f"{word} 2" for word in words)], right)
        return "".join(right)

    def test_a_hundred_thousand_words_against_a_plain_lookup(self):
        rng = random.Random(1)

        def word(least, most):
            return "".join(rng.choices("аеиокнрстяёqé", k=rng.randint(least, most)))

        words = {word(3, 10): rng.choice("mfn") for _ in range(130000)}
        endings = {word(1, 4): rng.choice("mfn") for _ in range(300)}
        self.assertGreater(len(words), 100000)
        self.compile("compounds", "".join(f"{w}\t{g}\n" for w, g in words.items())
                     + "".join(f"-{e}\t{g}\n" for e, g in endings.items()))
        self.assertLess((self.dir / "g.pack").stat().st_size, 12 * len(words))

        def gender(w):
            for cut in range(len(w)):
                if cut and w[cut:] in endings:
                    return endings[w[cut:]]
                if cut != 1 and w[cut:] in words:
                    return words[w[cut:]]
            return "?"

        asked = rng.sample(sorted(words), 5000) + [word(1, 12) for _ in range(10000)]
        wanted = "".join(map(gender, asked))
        self.assertEqual(set(wanted), set("mfn?"))
        self.assertEqual(self.genders(asked), wanted)

    def test_without_endings_only_listed_words_are_known(self):
        self.compile("", "\ufeff# nouns\r\nTür E-Mail Roter_Platz\tf\r\n\r\nHund\tm\r\n")
        self.assertEqual(
            self.genders(["Tür", "TÜR", "Haustür", "Türe", "E-Mail", "Roter Platz", "hund"]),
            "ff??ffm")
        self.assertIn("nouns.tsv", (self.dir / "g.d").read_text())

    def test_capitals_and_compounds(self):
        self.compile("capitalized compounds", "Tür\tf\nEi\tn\nSchuh\tm\n-uh\tf\n")
        self.assertEqual(
            self.genders(["Haustür", "haustür", "tür", "Stür", "Partei", "Handschuh", "Kuh",
                          "A" * 70 + "tür"]), "f????mf?")

    def test_earlier_rows_are_preferred(self):
        self.compile("", "See\tf | m\nTeil\tm\nTeil\tn\n", rows="  Teil -> <n>\n",
                     rules=RULES + "extend dictionary noun\n  See -> <m>\n")
        self.assertEqual(self.genders(["See", "Teil"]), "mn")

    def test_learned_endings(self):
        self.compile("learn-endings",
                     "книга вода рука нога стена река гора зима весна\tf\nпапа\tm\n"
                     "имя время племя знамя пламя\tn\nземля неделя пуля воля доля капля\tf\n"
                     "-ока\tm\n")
        self.assertEqual(self.genders(["лампа", "папа", "семя", "цапля", "сорока", "стол"]),
                         "fmnfm?")

    def test_conditions_ask_for_features(self):
        self.compile("", "See\tm | f\nHund\tm\nDing\n-ung\tf\n", rules=(
            "rule a x\n  match 1\n  before _ {noun<f>}\n  not-after {noun} _\n  say yes\n"
            "rule b x\n  match \\p{Lu} \\w+ s\n  except {noun} s\n  say odd\n"))
        self.assertEqual(
            self.speak(["1 See", "1 Hund", "1 Ding", "1 Zeitung", "1 Zeitungen", "Hund 1 See",
                        "Hunds Bunds"]),
            ["yes See", "1 Hund", "yes Ding", "yes Zeitung", "1 Zeitungen", "Hund 1 See",
             "Hunds odd"])

    def test_words_that_run_into_their_neighbours(self):
        self.compile("", "명\tm\n本书\tf\n", rules=(
            "rule a x\n  match 1\n  hint before _? {word:noun} \\w*\n"
            "  say <none> ? | <m> m | <f> f\n"))
        self.assertEqual([line[0] for line in self.speak(["1 명이", "1本书很好", "1本人"])],
                         ["m", "f", "?"])

    def test_refusals(self):
        rule = "rule a x\n  match 1\n  before {noun}\n  say x\n"
        for data, source, message in [
            ("a\tm\nb\tq\n", rule, 'nouns.tsv:2: expected the value of a feature'),
            ("a\tm\tf\n", rule, "nouns.tsv:1: expected words, one tab"),
            ("a\tm f\n", rule, "nouns.tsv:1: \"m f\" leaves a feature no value"),
            (b"\xff\n", rule, "nouns.tsv:1: expected UTF-8"),
            ("a" * 65, rule, "nouns.tsv:1: a word has at most 64"),
            ("", rule, "g.sayso:3: expected some words"),
            ("a\n", "  from none.tsv\n", 'g.sayso:5: expected a file to read'),
            ("a\n", "rule a x\n  match {noun}\n  say x\n", "g.sayso:6: \"noun\" is a dictionary"),
            ("a\n", "rule a x\n  match (?<n>a)\n  say {n:noun}\n", "g.sayso:7: \"noun\" is a dict"),
            ("a\n", "words w\n  a\n" + rule.replace("noun", "w<m>"), "g.sayso:9: expected a dict"),
        ]:
            with self.subTest(message):
                self.file("nouns.tsv", data)
                self.file("g.sayso", f"{FEATURES}dictionary noun\n  from nouns.tsv\n{source}")
                self.assertIn(message, self.message("compile", "g.sayso", "-o", "g.pack", status=1))
