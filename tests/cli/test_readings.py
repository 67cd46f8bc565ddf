"""The commands readings, check and number."""
import json
import random
import subprocess
import tempfile
import unicodedata
from pathlib import Path

from harness import SAYSO, CommandTest

GRAMMAR = r"""language en
feature case  nom gen
feature gender  m f
style zero  oh zero
style order  mdy dmy

number cardinal
  0: zero, one, two, three, four, five, six, seven, eight, nine
  10: -
  20: twenty[ {rest}]
  30: -
  100: {lead} hundred[ (|and ){rest}]
  1000: {lead} thousand[ (|and ){rest}]
number pairs
  2000/100: {lead:cardinal} {rest:cardinal}
paradigm ending case
  <m>  as  o
  <f>  a   os
number ordinal
  1: pirm{ending}
  2: <nom m> antras
  3: -
numeral cardinal = cardinal
numeral ordinal = ordinal

map digit = '0' (<zero=oh> "oh" | <zero=zero> "zero") | /[1-9]/ >> cardinal
table unit
  kg -> kilograms
  mėn. -> mėnesių
table noun
  knyga  -> <nom f>

rule year date
  match  (?<n>202\d)
  after  in _
  say    {n:pairs}
rule cardinal cardinal
  match  (?<sign>-)? (?<n>[1-9]\d*)
  say    [{sign:drop /-/}minus ]{n:cardinal}
  partial
rule measure measure
  match  (?<n>\d) _ {u:unit}
  say    {n:cardinal} {u:unit}
rule ordinal ordinal
  match  (?<n>1) º
  hint   before _ {word:noun}
  say    {n:ordinal}
rule month-first date
  match  (?<a>\d) / (?<b>\d)
  when   <order=mdy>
  say    month {a:cardinal} day {b:cardinal}
rule day-first date
  match  (?<a>\d) / (?<b>\d)
  when   <order=dmy>
  say    month {b:cardinal} day {a:cardinal}
rule fused code
  match  x (?<n>\d+)
  say    {n:digit+}
rule phone telephone
  match  (?<a>0\d) - (?<b>\d)
  say    {a:(digit " ")+}, {b:digit}
  say    {a:(digit " ")+} {b}
  say    {a:(digit " ")+} {b:digit}
rule title abbreviation
  match  Dr\.
  say    Doctor|Drive
rule shield word
  match  (?<w>NATO)
  say    {w}
rule letters letters
  match  (?<w>[A-Z]{3,4})
  say    {w:(/[A-Z]/ " ")+}
rule slash symbol
  match  /
  say    slash
rule digits code
  match  (?<n>\d+)
  say    {n:(digit " ")+}
  last-resort
"""


class ReadingsTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        source, cls.pack = Path(scratch.name) / "g.sayso", Path(scratch.name) / "g.pack"
        source.write_text(GRAMMAR)
        subprocess.run([SAYSO, "compile", source, "-o", cls.pack], check=True)

    def line(self, command, text, *flags):
        return self.output(command, "--pack", self.pack, *flags, stdin=text + "\n")[:-1]

    def spans(self, command, text, *flags):
        return json.loads(self.line(command, text, "--json", *flags))["spans"]


class Readings(ReadingsTest):
    def test_every_rule_of_the_same_extent_counts_if_its_conditions_hold(self):
        self.assertEqual(
            self.line("readings", "in 2024, or 2024"),
            "in {twenty twenty four|two thousand twenty four|two thousand and twenty four}, "
            "or {two thousand twenty four|two thousand and twenty four}")
        self.assertEqual(self.line("readings", "5 kg"), "{five kilograms}")

    def test_hints_and_styles_only_choose_the_default(self):
        self.assertEqual(self.line("readings", "1º knyga"), "{pirma|pirmas|pirmo|pirmos} knyga")
        self.assertEqual(self.line("readings", "07", "--style", "zero"), "{zero seven|oh seven}")

    def test_a_rule_for_another_style_does_not_count(self):
        self.assertEqual(self.line("readings", "3/4"), "{month three day four}")

    def test_only_letters_may_stay_as_written(self):
        self.assertEqual(self.line("readings", "Dr. Lee / FBI"),
                         "{Doctor|Drive|Dr.} Lee {slash} {F B I|FBI}")
        self.assertEqual(self.line("readings", "01-2"), "{oh one, two|zero one, two}")

    def test_a_shielded_word_is_plain_and_plain_braces_are_escaped(self):
        self.assertEqual(self.line("readings", r"NATO {a|b\}"), r"NATO \{a\|b\\\}")

    def test_a_list_is_bounded_and_says_so(self):
        self.assertEqual(self.line("readings", "00", "-n", "1"), "{oh oh|...}")
        rule = "rule free x\n  match y(?<n>0+)\n  say {n:('0' (\"oh \"|\"zero \"))+}\n" \
               "rule joined x\n  match z(?<n>0+)\n  say {n:('0' (\"〇\"|\"零\"))+}\n"
        self.output("compile", self.file("g.sayso", GRAMMAR + rule), "-o", "g.pack")
        self.pack = "g.pack"
        for text, n, more in (("y0000", 16, False), ("y" + "0" * 400, 100, True),
                              ("z0000", 16, False), ("z" + "0" * 400, 100, True)):
            (span,) = self.spans("readings", text, "--max-readings", "100")
            self.assertEqual((len(set(span["readings"])), span["more"]), (n, more))
            self.assertLess(self.line("readings", text, "--fst").count("\n"), 3 * 400)
        self.assertEqual(span["readings"][0], "〇" * 400)
        self.assertRegex(self.line("check", "z" + "0" * 400 + "\t" + "〇零" * 200), "^ok")
        self.assertRegex(self.line("check", "z" + "0" * 400 + "\t" + "〇零" * 199), "^fixed")
        self.assertIn("from 1 to", self.message("readings", "-n", "0", "-t", "1", status=2))

    def test_the_lattice_is_read_by_openfst(self):
        text = self.line("readings", "Don't, in 2024!", "--fst")
        words = ["<eps>", *sorted({row.split("\t")[2] for row in text.splitlines()[:-1]})]
        self.file("words", "".join(f"{word} {i}\n" for i, word in enumerate(words)))
        self.file("lattice", text)
        best = self.output("-c", "fstcompile --isymbols=words --osymbols=words lattice | "
                           "fstshortestpath | fsttopsort | fstprint --osymbols=words", program="sh")
        self.assertEqual([row.split("\t")[3] for row in best.splitlines()[:-1]],
                         ["don't", "in", "twenty", "twenty", "four"])
        self.assertIn("thousand", words)


class Check(ReadingsTest):
    def test_case_punctuation_spacing_and_encoding_do_not_matter(self):
        for written, candidate in (
                ("In 2024, the FBI", "in TWO-thousand and twenty-four the f.b.i."),
                ("FBI's Dr. Lee", "fbis dr lee"), ("x101", "one oh one"), ("", ""), ("…", ""),
                ("5 mėn.", "five MĖNESIŲ"), ("Straße", "STRASSE"),
                ("don’t 2", "don't\u00a0two"), ("5 ☺", "five"), ("5 ☺", "five ☺")):
            self.assertEqual(self.line("check", f"{written}\t{candidate}"), "ok\t" + candidate)

    def test_both_sides_are_repaired(self):
        pair = unicodedata.normalize("NFD", "5 mėn.\tfive mėnesių")
        self.assertEqual(self.line("check", pair), "ok\tfive mėnesių")
        pair = "5 mėn.\t" + unicodedata.normalize("NFD", "five mėnesių")
        self.assertRegex(self.line("check", pair, "--no-clean"), "^ok")
        self.assertRegex(self.output("check", "-l", "hi", "-t", "8\tअाठ"), "^ok\tआठ")

    def test_what_changes_a_value_or_leaves_it_unread_is_fixed(self):
        for written, candidate, right in (
                ("2", "three", "two"), ("2", "2", "two"), ("2", "two $", "two"), ("2", "", "two"),
                ("2", "two %", "two"), ("-5", "five", "minus five"), ("-5", "-five", "minus five"),
                ("5", "minus five", "five"), ("6", "sixty", "six"),
                ("5 kg", "five kg", "five kilograms"), ("a/b", "a/b", "a slash b"),
                ("01-2", "oh one 2", "oh one, two"), ("a b", "a", "a b"), ("", "a", "")):
            self.assertEqual(self.line("check", f"{written}\t{candidate}"), "fixed\t" + right)

    def test_the_nearest_reading_keeps_the_written_words_and_ties_go_to_the_default(self):
        self.assertEqual(self.line("check", "So, in 2024!\tuh in two thousand and twenty five"),
                         "fixed\tSo, in two thousand and twenty four!")
        self.assertEqual(self.line("check", "in 2024\tin two twenty four"),
                         "fixed\tin twenty twenty four")

    def test_several_candidates(self):
        self.assertEqual(self.line("check", "07\tseven\tzero seven\toh seven"), "ok\tzero seven")
        self.assertEqual(self.line("check", "007\tsix\tzero zero six\toh six"),
                         "fixed\tzero zero seven")

    def test_punctuate_gives_the_written_text_as_it_was_said(self):
        self.assertEqual(self.line("check", "Ask Dr. Lee, 07.\task drive lee zero seven",
                                   "--punctuate"), "ok\tAsk Drive Lee, zero seven.")

    def test_json_names_only_the_spans_at_fault(self):
        spans = self.spans("check", "Buy 2 or 5 kg or 3, Ann\tbuy two or five pounds or three bob")
        self.assertEqual(
            [(s["class"], s["in_start"], s["input"], s["output"], s["candidate"], s["errors"])
             for s in spans], [("measure", 9, "5 kg", "five kilograms", "five pounds", 1),
                               ("plain", 18, ", Ann", ", Ann", "bob", 1)])
        (span,) = self.spans("check", "it is 5 now\tit is minus five now")
        self.assertEqual((span["input"], span["candidate"]), ("5", "minus five"))
        self.assertEqual(self.spans("check", "2\ttwo"), [])

    def test_a_line_without_a_tab_names_its_place(self):
        self.file("pairs.tsv", "2\ttwo\n3 three\n")
        out, err = self.call("check", "--pack", self.pack, "pairs.tsv", status=1)
        self.assertEqual(out, "ok\ttwo\n")
        self.assertIn("pairs.tsv:2: there is no tab", err)

    def test_long_lines_with_many_faults_and_long_gaps(self):
        rng = random.Random(1)
        digits = "one two three four five six seven eight nine".split()
        picks = [(*rng.choices(range(9), k=2), rng.choice(["", "and "])) for _ in range(5000)]
        written = " ".join(f"w{'abcdefghi'[a]} {a + 1}0{b + 1}" for a, b, _ in picks)
        right = [f"w{'abcdefghi'[a]} {digits[a]} hundred {word}{digits[b]}" for a, b, word in picks]
        whole = " ".join(right)
        self.assertEqual(self.line("check", f"{written}\t{whole}"), "ok\t" + whole)
        wrong = whole.replace("hundred", "million")
        self.assertEqual(self.line("check", f"{written}\t{wrong}"), "fixed\t" + whole)
        added = " ".join(right[:100] + ["blah"] * 40 + right[100:])
        self.assertEqual(self.line("check", f"{written}\t{added}"), "fixed\t" + whole)

    def test_a_passage_that_the_candidate_skips(self):
        rng = random.Random(2)
        words = ["".join(rng.choices("abcdefgh", k=5)) for _ in range(2000)]
        written = " ".join(words + ["07"] + words[:500])
        candidate = " ".join(words[:300] + words[1300:] + ["zero seven"] + words[:500])
        (span,) = self.spans("check", f"{written}\t{candidate}")
        self.assertEqual((span["class"], span["errors"]), ("plain", 1000))

    def test_a_web_address_as_long_as_a_span(self):
        address = "http://a.com/?q=" + "".join(random.Random(1).choices("abcdef0123456789", k=1000))
        spoken = self.output("speak", "-t", address)
        self.assertEqual(self.output("check", stdin=f"{address}\t{spoken}"), "ok\t" + spoken)


class Number(ReadingsTest):
    def test_numbers_are_arguments_or_lines(self):
        self.assertEqual(self.output("number", "--pack", self.pack, "21", "٣"),
                         "twenty one\nthree\n")
        self.assertEqual(self.line("number", " 105\t\r\n\n2"), "one hundred five\n\ntwo")

    def test_forms(self):
        for form, words in (("ordinal", "pirmas"), ("ordinal,f", "pirma"),
                            ("case=gen,ordinal,f", "pirmos"), ("gen", "one")):
            self.assertEqual(self.line("number", "1", "--form", form), words)
        self.assertEqual(self.output("number", "--pack", self.pack, "--forms"),
                         "cardinal\nordinal case=nom|gen gender=m|f\n")
        self.assertEqual(self.output("number", "--pack", self.pack, "--forms", "--json"),
                         '{"kind":"cardinal","features":{}}\n'
                         '{"kind":"ordinal","features":'
                         '{"case":["nom","gen"],"gender":["m","f"]}}\n')

    def test_what_cannot_be_said(self):
        for form, number, status, message in (
                ("ordinal,gen", "2", 1, 'the ordinal 2 has no form "ordinal,gen" in en'),
                ("ordinal", "3", 1, 'en has no ordinal for "3"'),
                ("cardinal", "-5", 1, 'en has no cardinal for "-5"'),
                ("cardinal", "five", 1, 'en has no cardinal for "five"'),
                ("dual", "2", 2, 'no kind or form "dual"'),
                ("nom,gen", "2", 2, '"gen" contradicts'),
                ("cardinal,ordinal", "2", 2, '"ordinal" contradicts')):
            self.assertIn(message, self.message("number", "--pack", self.pack, "--form", form,
                                                number, status=status))
