"""The grammar notation: what compiles, what it then says, and what is refused."""
import json

from harness import ROOT, CommandTest

NUMBERS = """language en
number cardinal
  0: zero, one, two, three, four, five, six, seven, eight, nine
"""


class GrammarTest(CommandTest):
    def compile(self, source):
        self.output("compile", "-I", ROOT, self.file("g.sayso", source).name, "-o", "g.pack")

    def run_step(self, step, text, *flags):
        return self.output(step, "--pack", "g.pack", *flags, "-t", text).rstrip("\n")

    def refusal(self, source):
        self.file("g.sayso", source)
        message = self.message("compile", "g.sayso", "-o", "g.pack", status=1)
        self.assertFalse((self.dir / "g.pack").exists())
        return message


class Notation(GrammarTest):
    def test_the_short_grammars_work_both_ways(self):
        sources = sorted((ROOT / "tests" / "grammars").glob("*.sayso"))
        self.assertGreaterEqual(len(sources), 5)
        for source in sources:
            with self.subTest(source.name):
                self.output("compile", "-I", ROOT, source, "-o", "g.pack")
                report = self.output("test", "--pack", "g.pack", source.with_suffix(".tsv"))
                self.assertRegex(report, r"[1-9]\d* passed, 0 failed")

    def test_explain_names_each_piece_from_another_file(self):
        self.file("base.sayso", NUMBERS + "table unit\n  m -> metres\ntable any-unit\n  {unit}\n"
                  'map sign = "plus"\nmap unused = "x"\n'
                  "rule a x\n  match (?<n>\\d)(?<u>{any-unit})\n"
                  "  say {sign} {n:cardinal} {u:any-unit}\n"
                  "rule b x\n  match (?<n>\\d)\n  say {n:cardinal}\n")
        self.compile('include base.sayso\nreplace map unused = "y"\nreplace map sign = "just"\n'
                     "extend table unit\n  g -> grams\nextend rule a\n  not-after x\n")
        lines = [line.strip() for line in self.run_step("explain", "5g 7").split("\n")]
        self.assertEqual([line for line in lines[1:] if not line.startswith(("lost", "at "))],
                         ['won  "5g"  a (x, base.sayso:10) says "just five grams"',
                          "g.sayso:7: not-after", "g.sayso:4: extend table unit",
                          "g.sayso:3: replace map sign",
                          'won  "7"  b (x, base.sayso:13) says "seven"'])

    def test_the_longest_match_wins_whatever_the_order_of_alternatives(self):
        self.compile(NUMBERS + "rule a x\n  match (?<n>\\d)(m|mi|min)\n  say {n:cardinal} long\n"
                     "rule b x\n  match (?<n>\\d)min\n  say {n:cardinal} later\n")
        self.assertEqual(self.run_step("speak", "5min"), "five long")

    def test_the_scanner_passes_no_accented_word_that_a_rule_reads(self):
        self.compile("language lt\nwords w\n  ąžuolas tečka aaaaaaaž\n"
                     "rule a x\n  match {w} | k[čš]+o\n  say X\n")
        for word in "ąžuolas", "tečka", "aaaaaaaž", "kčšo":
            lines = ["žž " + "a" * n + " {} " + "šešių " * 9 for n in range(1, 40)]
            self.assertEqual(self.run_step("speak", "".join(lines).replace("{}", word)),
                             "".join(lines).replace("{}", "X"))

    def test_a_rule_without_a_path_gives_way(self):
        self.compile(NUMBERS + "rule a x\n  match (?<n>\\d+)\n  say {n:cardinal}\n  partial\n"
                     "rule b x\n  match \\d+\n  say many\n")
        self.assertEqual(self.run_step("speak", "7 77"), "seven many")
        self.assertRegex(self.run_step("explain", "77"), r'lost "77"  a .* no way to say it')

    def test_a_write_only_rule_never_speaks(self):
        rule = "rule a x\n  match (?<n>\\d)\n  write-only\n  say {n:cardinal}\n"
        self.assertIn('expected a "write" line', self.refusal(NUMBERS + rule))
        self.compile(NUMBERS + rule + "  write {n}\n")
        self.assertEqual(self.run_step("speak", "7"), "7")
        self.assertEqual(self.run_step("write", "seven"), "7")

    def test_conditions_stop_at_the_edge_of_a_word(self):
        self.compile(NUMBERS + "rule a x\n  match \\d\n  after (^|an) _?\n  not-before _ kg\n"
                     "  say yes\nrule b x\n  match \\d\n  say no\n")
        self.assertEqual(self.run_step("speak", "1 an 2 ban 3 an 4 kg an 5 kgs"),
                         "yes an yes ban no an no kg an yes kgs")

    def test_a_rule_may_end_inside_a_word_that_it_joins(self):
        self.compile("language en\nrule a x\n  match \\d h?\n  joins \\d+ m?\n  say hour\n"
                     "rule b x\n  match \\d\\d m\n  say minutes\n")
        self.assertEqual(self.run_step("speak", "3h30m 3h30s 3h 34"), "hour minutes 3h30s hour 34")
        self.compile("language en\nrule a x\n  match no\n  joins \\w+\n  say number\n")
        self.assertEqual(self.run_step("speak", "no5 note"), "number 5 note")

    def test_one_cue_is_enough(self):
        self.compile("language en\nrule a x\n  match \\d\n  not-before !\n  cue-after on _\n"
                     "  cue-before _ kg\n  cue-is 7\n  say yes\n")
        self.assertEqual(self.run_step("speak", "on 1, 2 kg, 7, 3, on 4!"),
                         "on yes, yes kg, yes, 3, on 4!")
        self.assertIn("has none of the cues at g.sayso:5", self.run_step("explain", "3"))

    def test_a_rule_that_guesses_is_marked_unless_it_has_a_cue(self):
        rules = ("language en\nrule a x\n  match [12]\n  {}\n  say one\n"
                 "rule b y\n  match \\d\n  say other\nrule c z\n  match 3\n  say third\n")
        for lines, marks in (("guess z\n  cue-after on _", [None, "z", None]),
                             ("partial", ["y", "y", "z"])):
            self.compile(rules.format(lines))
            spans = json.loads(self.run_step("speak", "on 1, 2, 3", "--json"))["spans"]
            self.assertEqual([span.get("ambiguous_with") for span in spans], marks)
        (self.dir / "g.pack").unlink()
        self.assertIn('g.sayso:4: expected the class of some rule, but found "w"',
                      self.refusal(rules.format("guess w")))

    def test_a_dot_that_ends_the_sentence_stays(self):
        self.compile("language en\npattern sentence-end = $ | _ \\p{Lu}\\w*\n"
                     "rule a x\n  match etc\\.\n  say and so on\n")
        self.assertEqual(self.run_step("speak", "etc. or etc. Then etc."),
                         "and so on or and so on. Then and so on.")

    def test_styles_choose_forms_and_rules(self):
        self.compile("language en\nstyle zero oh nil\n"
                     "rule a x\n  match 00\n  when <nil>\n  say nothing\n"
                     "rule b x\n  match 00?\n  say (<oh> oh | <nil> nil)\n")
        self.assertEqual(self.run_step("speak", "0 00"), "oh oh")
        self.assertEqual(self.run_step("speak", "0 00", "--style", "zero=nil"), "nil nothing")
        self.assertIn("zero=oh|nil", self.message("speak", "--pack", "g.pack", "--style", "zero=x",
                                                  "-t", "0", status=2))

    def test_a_divisor_that_is_not_a_power_of_ten(self):
        self.compile(NUMBERS + "  10: ten[ {rest}]\n  20/20: {lead} score[ and {rest}]\n  100: -\n"
                     "rule a x\n  match (?<n>[1-9]\\d)\n  say {n:cardinal}\n  write {n}\n")
        self.assertEqual(self.run_step("speak", "87 40"), "four score and seven two score")
        self.assertEqual(self.run_step("write", "three score and ten one"), "71")

    def test_replace_extend_and_remove(self):
        self.file("base.sayso", "language en\ntable t\n  x -> old\n  y -> why\n"
                  "rule a x\n  match {k:t}\n  say {k:t}\nrule b x\n  match z\n  say zed\n"
                  "rule c x\n  match w\n  say gone\n")
        self.compile("include base.sayso\nextend table t\n  x -> new\n"
                     "replace rule b x\n  match z\n  say zee\nremove rule c\n")
        self.assertEqual(self.run_step("speak", "x y z w"), "new why zee w")

    def test_words_from_cldr(self):
        self.compile("language de\nfeature count\n  one 1\n  other .+\n"
                     "table unit\n  h -> {cldr unit hour}\n"
                     "rule a x\n  match (?<n>\\d) {u:unit}\n  say {u:unit<count=n>} {n:drop /./}"
                     "{cldr month 3}\n")
        self.assertEqual(self.run_step("speak", "1h 2h"), "Stunde März Stunden März")

    def test_a_grammar_saved_on_windows(self):
        source = NUMBERS + "rule a x\n\tmatch (?<n>\\d)\n\tsay {n:cardinal}"
        self.compile("\ufeff" + source.replace("\n", "\r\n"))
        self.assertEqual(self.run_step("speak", "3"), "three")


class Room(GrammarTest):
    def test_a_thousand_tables(self):
        """Tables 128 apart share a bit of the filter, and those past 255 have named callouts."""
        n = 1000
        keys = ["k" + "".join(chr(97 + int(d)) for d in str(i)) for i in range(n)]
        self.compile("language en\n" + "".join(
            f"words t{i}\n  {key}\nrule r{i} x\n  match {i}: (?<k>{{t{i}}})\n"
            f"  not-after {{t{(i + 128) % n}}} _\n  say yes {{k}}\n" for i, key in enumerate(keys)))
        texts, wanted = [], []
        for i, key in enumerate(keys):
            twin = keys[(i + 128) % n]
            texts += [f"{key} {i}:{key}", f"{i}:{twin}", f"{twin} {i}:{key}"]
            wanted += [f"{key} yes {key}", *texts[-2:]]
        self.assertEqual(self.run_step("speak", "\n".join(texts)).splitlines(), wanted)
        self.assertIn("at most 1024 tables", self.message(
            "compile", "-o", "h.pack", self.file("h.sayso", "language en\n" + "".join(
                f"words t{i}\n  k\nrule r{i} x\n  match {{t{i}}}\n  say x\n"
                for i in range(1025))),
            status=1))

    def test_two_hundred_values_of_features(self):
        features = "".join(f"feature {f} {' '.join(f'{f}{i}' for i in range(50))}\n"
                           for f in "abcd")
        self.assertIn("256 in all", self.refusal(
            f"language en\n{features}feature e {' '.join(f'e{i}' for i in range(20))}\n"))
        self.compile(
            f"language en\n{features}style tone plain loud\n"
            "table form\n  1 -> <a49 d0> first | <b7 d49> second | <c3 d20 loud> third\n"
            "table noun\n  x -> <d0> ex\n  y -> <d49> why\n  z -> <d20> zed\n  w -> <b8 d49> w\n"
            "numeral form = form\n"
            "rule a x\n  match {n:form} {u:noun}\n  say {n:form} {u:noun}\n  write {n}{u}\n")
        self.assertEqual(self.run_step("speak", "1x 1y 1z 1w"), "first ex second why third zed 1w")
        self.assertEqual(self.run_step("write", "second why, first why"), "1y, first why")
        self.assertEqual(self.run_step("number", "1", "--form", "d49"), "second")


class Refusals(GrammarTest):
    def test_errors_give_file_line_and_what_was_expected(self):
        rule = "rule a x\n  match (?<n>\\d)\n"
        for source, line, words in [
            ("rul a x\n", 4, "expected language, serves"),
            (rule + "  sya x\n", 6, 'found "sya"'),
            (rule + "  say {n:nothing}\n", 6, '"nothing" is not defined'),
            (rule + "  say {m:cardinal}\n", 6, 'no "m"'),
            (rule + "  say {cardinal}\n", 6, "expected a field"),
            (rule + "  say {n:cardinal<gen>}\n", 6, "expected the value of a feature"),
            (rule + "  say ({n:cardinal}\n", 6, 'expected ")"'),
            (rule + '  say {n:cardinal "x"*}\n', 6, "repeat without reading"),
            (rule, 4, 'expected a "say" line'),
            ("rule a x\n  match (?=a)\n", 5, "lookaround"),
            ("rule a x\n  match (a)\\1\n", 5, "after the backslash"),
            ("pattern p = a{p}\nrule a x\n  match {p}\n  say x\n", 4, "made of itself"),
            ("number cardinal\n", 4, "defined already, at g.sayso:2"),
            ("  5: five\n", 4, "expected rising numbers"),
            ("include none.sayso\n", 4, 'no "none.sayso"'),
        ]:
            with self.subTest(source):
                message = self.refusal(NUMBERS + source)
                self.assertTrue(message.startswith(f"g.sayso:{line}: "), message)
                self.assertIn(words, message)

    def test_a_pattern_that_matches_what_its_template_cannot_say(self):
        message = self.refusal(NUMBERS + "rule a x\n  match (?<n>\\d|1\\d)\n  say {n:cardinal}\n")
        self.assertIn('g.sayso:4: the rule "a" can match what it cannot say: "10"', message)

    def test_a_field_that_no_template_says(self):
        message = self.refusal(
            NUMBERS + "rule a x\n  match (?<sign>-)?(?<n>\\d)\n  say {n:cardinal}\n")
        self.assertIn("fields are: sign, n", message)

    def test_a_pack_brings_its_language_unless_another_is_given(self):
        self.compile(NUMBERS.replace("language en", "language ur")
                     + "rule a x\n  match (?<n>\\d)\n  say {n:cardinal}\n")
        arabic, urdu = "\u0643\u062a\u0627\u0628", "\u06a9\u062a\u0627\u0628"
        self.assertEqual(self.run_step("speak", "1 " + arabic), "one " + urdu)
        self.assertEqual(self.run_step("speak", "1 " + arabic, "-l", "en"), "one " + arabic)
        self.file("ref.txt", urdu + "\n")
        self.assertIn("|lang:ur|",
                      self.output("score", "--pack", "g.pack", "--json", "ref.txt", "ref.txt"))
        self.file("rows.txt", urdu + "\nbook\n")
        kept, _ = self.call("corpus", "--steps", "speak", "--pack", "g.pack",
                            "--min-script", "0.5", "rows.txt")
        self.assertEqual(kept, urdu + "\n")

    def test_a_damaged_pack(self):
        self.compile(NUMBERS + "rule a x\n  match (?<n>\\d)\n  say {n:cardinal}\n")
        whole = (self.dir / "g.pack").read_bytes()
        for content, words in [(whole[:-9], "cut short"), (b"language en\n", "not a pack"),
                               (whole[:-9] + b"x" * 9, "checksum"),
                               (whole[:8] + b"\x63" + whole[9:], "newer")]:
            self.file("bad.pack", content)
            self.assertIn(words, self.message("speak", "--pack", "bad.pack", "-t", "1", status=1))
